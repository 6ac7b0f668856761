//! The five arrays that pyLDAvis takes.

use std::io::{self, Write};
use std::path::Path;

use textem_corpus::OutputFile;

use super::Files;
use crate::Result;

/// pyLDAvis takes logarithms, so no probability may be 0.
const LEAST: f64 = 1e-15;

pub(super) fn export(files: &mut Files<'_>, path: &Path) -> Result<()> {
    let (model, failed) = (files.model, textem_corpus::Error::io(path));
    let (topics, words) = (model.topics(), model.vocabulary().len() as u32);
    let (mut file, mut lengths) = (OutputFile::create(path)?, Vec::new());
    let mut write_document = |shares: &[f32], length: f64| -> io::Result<()> {
        file.write_all(if lengths.is_empty() { b"{\"doc_topic_dists\":[" } else { b",\n" })?;
        lengths.push(length.round() as u64);
        Ok(serde_json::to_writer(&mut file, shares)?)
    };
    match files.documents.take() {
        Some(documents) => model.infer_each(documents, files.job, |document| {
            Ok(write_document(&document.shares, document.counts.row().length()).map_err(&failed)?)
        })?,
        None => {
            for (topic, total) in model.totals.iter().enumerate() {
                let shares: Vec<f32> = (0..topics).map(|other| f32::from(other == topic)).collect();
                write_document(&shares, total.max(1.0)).map_err(&failed)?;
            }
        }
    }
    if lengths.is_empty() {
        return Err(crate::Error::no_documents());
    }

    let frequency = |word| model.word_counts(word).iter().map(|&count| f64::from(count)).sum::<f64>().round() as u64;
    let mut write_rest = || -> io::Result<()> {
        write!(file, "],\n\"doc_lengths\":{}", serde_json::to_string(&lengths)?)?;
        write!(file, ",\n\"vocab\":{}", serde_json::to_string(&model.vocabulary().iter().collect::<Vec<_>>())?)?;
        write!(
            file,
            ",\n\"term_frequency\":{}",
            serde_json::to_string(&(0..words).map(frequency).collect::<Vec<_>>())?
        )?;
        for (topic, probabilities) in model.each_topic().enumerate() {
            file.write_all(if topic == 0 { b",\n\"topic_term_dists\":[" } else { b",\n" })?;
            let row: Vec<f32> = probabilities.iter().map(|probability| probability.max(LEAST) as f32).collect();
            serde_json::to_writer(&mut file, &row)?;
        }
        writeln!(file, "]}}")
    };
    write_rest().map_err(&failed)?;
    files.finished.push(file);
    Ok(())
}
