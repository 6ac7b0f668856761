//! The files of lda-c.

use std::io::Write;
use std::path::Path;

use textem_corpus::{Error as Fault, Vocabulary, limits};
use textem_math::Table;
use textem_read::{ReadOptions, for_each_line, read_lines};

use super::{Files, number};
use crate::model::{Info, TOKENS_PER_TOPIC};
use crate::vem::LOG_OF_ZERO;
use crate::{LdaModel, Origin, Result};

pub(super) const FILES: [&str; 5] = ["final.beta", "final.other", "vocab.txt", "final.gamma", "word-assignments.dat"];

pub(super) fn export(files: &mut Files<'_>, folder: &Path) -> Result<()> {
    let [beta, other, vocabulary, gamma, assignments] = FILES.map(|name| folder.join(name));
    let model = files.model;
    let (topics, words, alpha_sum) = (model.topics(), model.vocabulary().len(), model.alpha().iter().sum::<f64>());
    files.write(beta, |file| {
        model.each_topic().try_for_each(|topic| {
            topic.iter().try_for_each(|probability| write!(file, " {:.10}", probability.ln().max(LOG_OF_ZERO)))?;
            writeln!(file)
        })
    })?;
    files.write(other, |file| {
        writeln!(file, "num_topics {topics}\nnum_terms {words}\nalpha {:.10}", alpha_sum / topics as f64)
    })?;
    files.write_words(vocabulary)?;
    files.write_documents([gamma, assignments], |files, document| {
        let (counts, shares) = (document.counts.row(), &document.shares);
        let gamma: Vec<String> =
            shares.iter().map(|&share| format!("{:.10}", f64::from(share) * (counts.length() + alpha_sum))).collect();
        writeln!(files[0], "{}", gamma.join(" "))?;
        write!(files[1], "{:03}", counts.ids.len())?;
        for &word in counts.ids {
            let weights =
                shares.iter().enumerate().map(|(topic, &share)| f64::from(share) * model.probability(topic, word));
            write!(files[1], " {word:04}:{:02}", textem_math::best(weights))?;
        }
        writeln!(files[1])
    })
}

pub(super) fn import(beta: &Path, vocabulary: Option<&Path>, options: &ReadOptions) -> Result<LdaModel> {
    let other = beta.with_extension("other");
    let lines = read_lines(&other, options)?;
    let setting = |name: &str| {
        let value = lines.iter().find_map(|line| number(line.strip_prefix(name)?).ok());
        value.ok_or_else(|| Fault::input(&other, None, format!("has no line `{name} N`; is it lda-c's?")))
    };
    let (topics, words, alpha) = (setting("num_topics")?, setting("num_terms")?, setting("alpha")?);

    let mut rows: Vec<Vec<f32>> = Vec::new();
    for_each_line(beta, options, |line| {
        let count = |log: f64| if log <= LOG_OF_ZERO { 0.0 } else { (TOKENS_PER_TOPIC * log.exp()) as f32 };
        let row = line.split_whitespace().map(|log| number(log).map(count)).collect::<Result<Vec<_>, _>>()?;
        match row.len() {
            0 => {}
            length if length as f64 == words && rows.len() < limits::TOPICS => rows.push(row),
            length => {
                return Err(format!("{length} values, but {} says {topics} topics of {words} words", other.display()));
            }
        }
        Ok(())
    })?;
    if rows.is_empty() || rows.len() as f64 != topics {
        return Err(
            Fault::input(beta, None, format!("{} topics, but {} says {topics}", rows.len(), other.display())).into()
        );
    }

    let (topics, words, beside) = (rows.len(), rows[0].len(), beta.with_file_name("vocab.txt"));
    let vocabulary = match vocabulary.or(beside.is_file().then_some(&*beside)) {
        None => Vocabulary::numbered(words),
        // lda-c stops at the largest id in use, so the list may be longer.
        Some(path) => match read_lines(path, options)? {
            list if list.len() >= words => list.into_iter().take(words).collect(),
            list => {
                return Err(Fault::input(path, None, format!("{} words, but the model has {words}", list.len())).into());
            }
        },
    };
    let counts = Table::from_fn(words, topics, |word, row| {
        row.iter_mut().zip(&rows).for_each(|(count, topic)| *count = topic[word])
    });
    LdaModel::imported(vocabulary, counts, Info::new(Origin::Vem, vec![alpha; topics], 0.0, 0, &[]))
}
