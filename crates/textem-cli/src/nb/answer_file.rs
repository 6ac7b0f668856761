//! The file beside an input in which `nb label` keeps its answers. An answer belongs to a text, not to a row number,
//! so it survives sorting and editing of the input.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use textem_corpus::{Cell, Error, ReadOptions, Record, Result, read_lines, write_file};

use crate::Terminal;

const SUFFIX: &str = ".labels.jsonl";

/// A skipped document has no label.
#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    #[serde(default)]
    pub id: Cell,
    #[serde(default)]
    pub label: Cell,
    pub text: String,
}

pub fn beside(input: &Path) -> PathBuf {
    let whole = input.file_name().is_none().then(|| input.canonicalize().ok()).flatten();
    let mut name = whole.unwrap_or_else(|| input.components().collect()).into_os_string();
    name.push(SUFFIX);
    name.into()
}

pub fn read(path: &Path) -> Result<Vec<Answer>> {
    let lines = (1..).zip(read_lines(path, &ReadOptions::default())?).filter(|(_, line)| !line.is_empty());
    let parse = |(number, line): (u64, String)| {
        serde_json::from_str(&line)
            .map_err(|error| Error::input(path, number, format!("not an answer ({error}); fix or delete the line")))
    };
    lines.map(parse).collect()
}

pub fn write<'a>(path: &Path, mut answers: impl Iterator<Item = &'a Answer>) -> Result<()> {
    write_file(path, |file| answers.try_for_each(|answer| writeln!(file, "{}", serde_json::to_string(answer)?)))
}

/// Inputs, and the answers that were given for them.
pub struct Answered {
    /// The inputs, less any answer file of another input.
    pub inputs: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
    labels: HashMap<String, Cell>,
}

impl Answered {
    pub fn find(inputs: &[PathBuf], terminal: &Terminal) -> Result<Self> {
        let files: Vec<PathBuf> = inputs.iter().map(|input| beside(input)).filter(|file| file.is_file()).collect();
        let mut labels = HashMap::new();
        for file in &files {
            let mut answers = read(file)?;
            answers.retain(|answer| !answer.label.is_blank());
            terminal.note(format!("using the {} answers in {}", answers.len(), file.display()));
            labels.extend(answers.into_iter().map(|answer| (answer.text, answer.label)));
        }
        let resolved: Vec<PathBuf> = files.iter().filter_map(|file| file.canonicalize().ok()).collect();
        let is_answers = |input: &PathBuf| input.canonicalize().is_ok_and(|input| resolved.contains(&input));
        Ok(Self { inputs: inputs.iter().filter(|input| !is_answers(input)).cloned().collect(), files, labels })
    }

    /// Gives each answer to the first document with its text, unless that has a label of its own by now.
    pub fn apply(
        &mut self,
        records: impl Iterator<Item = Result<Record>> + Send,
    ) -> impl Iterator<Item = Result<Record>> + Send {
        records.map(|record| {
            let mut record = record?;
            if !self.labels.is_empty() {
                let answer = self.labels.remove(&*record.body.text());
                record.label = record.label.or(answer);
            }
            Ok(record)
        })
    }

    pub fn warn_of_unused(&self, terminal: &Terminal) {
        if !self.labels.is_empty() {
            terminal.warn(format!(
                "{} answers match no document and were not used; read the input with the options that `nb label` had",
                self.labels.len()
            ));
        }
    }
}
