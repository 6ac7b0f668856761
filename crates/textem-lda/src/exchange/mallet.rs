//! The files of MALLET's `train-topics`.

use std::io::Write;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use textem_corpus::{Error as Fault, limits};
use textem_math::Table;
use textem_read::{ReadOptions, for_each_line};

use super::{Files, number, one_field};
use crate::model::Info;
use crate::params::PRIORS;
use crate::{DataError, LdaModel, Origin, Result};

/// MALLET's defaults.
pub(super) const TOKEN_PATTERN: &str = r"\p{L}[\p{L}\p{P}]+\p{L}";
const ALPHA_SUM: f64 = 5.0;
const BETA: f64 = 0.01;
const KEY_WORDS: usize = 20;

pub(super) const FILES: [&str; 3] = ["topic-keys.txt", "topic-word-weights.txt", "doc-topics.txt"];

pub(super) fn export(files: &mut Files<'_>, folder: &Path) -> Result<()> {
    let [keys, weights, documents] = FILES.map(|name| folder.join(name));
    let model = files.model;
    files.write(keys, |file| {
        model.listed_words(KEY_WORDS, Some(1.0)).iter().zip(model.alpha()).enumerate().try_for_each(
            |(topic, (words, alpha))| {
                let words: String = words.iter().map(|word| one_field(word) + " ").collect();
                writeln!(file, "{topic}\t{}\t{words}", (alpha * 1e5).round() / 1e5)
            },
        )
    })?;
    let words: Vec<String> = model.vocabulary().iter().map(one_field).collect();
    files.write(weights, |file| {
        (0..model.topics()).try_for_each(|topic| {
            let weight = |word| model.word_counts(word)[topic] + model.eta() as f32;
            (0..).zip(&words).try_for_each(|(id, word)| writeln!(file, "{topic}\t{word}\t{:?}", weight(id)))
        })
    })?;
    let mut numbers = 0..;
    files.write_documents([documents], |files, document| {
        write!(files[0], "{}\t{}", numbers.next().unwrap_or(0_u64), one_field(&document.record.id.text()))?;
        document.shares.iter().try_for_each(|share| write!(files[0], "\t{share:?}"))?;
        writeln!(files[0])
    })
}

#[derive(PartialEq)]
enum Kind {
    State,
    Weights,
    Counts,
    Keys,
}

/// Tells a file by its first lines.
fn kind(path: &Path, options: &ReadOptions) -> Option<Kind> {
    let (mut kind, mut words) = (None, 0);
    // Failing is how the reading is stopped.
    let _ = for_each_line(path, options, |line| {
        kind = match line.split('\t').collect::<Vec<_>>()[..] {
            [header] if header.starts_with("#doc source pos") => Some(Kind::State),
            ["0", alpha, words] if words.contains(' ') && number(alpha).is_ok() => Some(Kind::Keys),
            ["0", _, weight] if number(weight).is_ok() => Some(Kind::Weights),
            [line]
                if line.starts_with(&format!("{words} "))
                    && let Ok((word, counts)) = topic_counts(line) =>
            {
                // A word such as `10:30` makes the line look like a document's counts, so a later one has to tell.
                if counts.is_empty() || word.split_once(':').is_some_and(|(id, _)| id.parse::<u32>().is_ok()) {
                    words += 1;
                    return Ok(());
                }
                Some(Kind::Counts)
            }
            _ => None,
        };
        Err(String::new())
    });
    kind
}

/// Weights as they are read, one list a topic.
#[derive(Default)]
struct Weights {
    ids: HashMap<String, usize>,
    words: Vec<String>,
    topics: Vec<Vec<f32>>,
}

impl Weights {
    fn add(&mut self, topic: &str, word: &str, weight: f64) -> Result<(), String> {
        let topic =
            topic.parse().ok().filter(|&topic: &usize| topic < limits::TOPICS).ok_or("expected a topic's number")?;
        let id = self.ids.get(word).copied().unwrap_or_else(|| {
            self.words.push(word.to_owned());
            *self.ids.entry(word.to_owned()).or_insert(self.words.len() - 1)
        });
        self.topics.resize(self.topics.len().max(topic + 1), Vec::new());
        let weights = &mut self.topics[topic];
        weights.resize(weights.len().max(id + 1), 0.0);
        weights[id] += weight as f32;
        Ok(())
    }

    /// Each weight is a count plus `included`.
    fn into_model(mut self, alpha: Option<Vec<f64>>, eta: f64, included: f32) -> Result<LdaModel> {
        let topics = self.topics.len();
        let alpha = alpha.unwrap_or_else(|| vec![ALPHA_SUM / topics as f64; topics]);
        // The last topics may have no token. Full weights name every topic, so those must agree.
        if included == 0.0 {
            self.topics.resize(topics.max(alpha.len().min(limits::TOPICS + 1)), Vec::new());
        }
        let counts = Table::from_fn(self.words.len(), self.topics.len(), |word, row| {
            row.iter_mut()
                .zip(&self.topics)
                .for_each(|(count, weights)| *count = weights.get(word).map_or(0.0, |weight| weight - included));
        });
        // Five decimals can round a topic's α to 0.
        let alpha = alpha.into_iter().map(|alpha| alpha.max(*PRIORS.start())).collect();
        let info = Info::new(Origin::Collapsed, alpha, eta.max(*PRIORS.start()), 0, &[]);
        LdaModel::imported(self.words.into_iter().collect(), counts, info)
    }
}

pub(super) fn import(files: &[PathBuf], options: &ReadOptions) -> Result<LdaModel> {
    let find = |wanted: Kind| files.iter().find(|file| kind(file, options).as_ref() == Some(&wanted));
    let keys = || find(Kind::Keys).map(|keys| read_alpha(keys, options)).transpose();
    if let Some(state) = find(Kind::State) {
        from_state(state, options)
    } else if let Some(weights) = find(Kind::Weights) {
        from_weights(weights, keys()?, options)
    } else if let Some(counts) = find(Kind::Counts) {
        from_counts(counts, keys()?, options)
    } else {
        Err(DataError::NoModel.into())
    }
}

fn read_alpha(keys: &Path, options: &ReadOptions) -> Result<Vec<f64>> {
    let mut alpha = Vec::new();
    for_each_line(keys, options, |line| {
        line.split('\t').nth(1).map_or(Ok(()), |value| number(value).map(|value| alpha.push(value)))
    })?;
    Ok(alpha)
}

/// A word, and its count in each of some topics.
type WordCounts<'a> = (&'a str, Vec<(&'a str, f64)>);

/// A line of `id word topic:count ...`.
fn topic_counts(line: &str) -> Result<WordCounts<'_>, String> {
    let (mut fields, expected) = (line.split_ascii_whitespace(), "expected `id word topic:count ...`");
    let word = fields.nth(1);
    let counts = fields.map(|pair| {
        let (topic, count) = pair.split_once(':').ok_or(expected)?;
        Ok((topic, number(count)?))
    });
    Ok((word.ok_or(expected)?, counts.collect::<Result<_, String>>()?))
}

fn from_counts(path: &Path, alpha: Option<Vec<f64>>, options: &ReadOptions) -> Result<LdaModel> {
    let mut weights = Weights::default();
    for_each_line(path, options, |line| {
        if line.trim().is_empty() {
            return Ok(());
        }
        let (word, counts) = topic_counts(line)?;
        counts.into_iter().try_for_each(|(topic, count)| weights.add(topic, word, count))
    })?;
    weights.into_model(alpha, BETA, 0.0)
}

fn from_state(path: &Path, options: &ReadOptions) -> Result<LdaModel> {
    let (mut weights, mut alpha, mut eta) = (Weights::default(), Vec::new(), 0.0);
    for_each_line(path, options, |line| {
        if let Some(values) = line.strip_prefix("#alpha :") {
            alpha = values.split_whitespace().take(limits::TOPICS + 1).map(number).collect::<Result<_, _>>()?;
        } else if let Some(value) = line.strip_prefix("#beta :") {
            eta = number(value)?;
        } else if !line.starts_with('#') && !line.is_empty() {
            let mut fields = line.rsplitn(3, ' ');
            let (topic, word) =
                fields.next().zip(fields.next()).ok_or("expected `doc source pos typeindex type topic`")?;
            weights.add(topic, word, 1.0)?;
        }
        Ok(())
    })?;
    weights.into_model(Some(alpha), eta, 0.0)
}

fn from_weights(path: &Path, alpha: Option<Vec<f64>>, options: &ReadOptions) -> Result<LdaModel> {
    let mut weights = Weights::default();
    for_each_line(path, options, |line| match line.split('\t').collect::<Vec<_>>()[..] {
        [topic, word, weight] => weights.add(topic, word, number(weight)?),
        [""] => Ok(()),
        _ => Err("expected a topic, a word and a weight, with tabs between".into()),
    })?;
    if weights.topics.iter().any(|topic| topic.len() != weights.words.len()) {
        return Err(Fault::input(path, None, "some topics lack some words; is the file whole?").into());
    }
    // The smallest weight is that of a word with no count.
    let eta = weights.topics.iter().flatten().fold(f32::INFINITY, |least, &weight| least.min(weight)).max(0.0);
    weights.into_model(alpha, eta.into(), eta)
}
