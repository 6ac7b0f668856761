//! The file beside an input in which `nb label` keeps its answers. An answer belongs to a text, not to a row number,
//! so it survives sorting and editing of the input.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use textem_corpus::{Cell, Error, Guard, ReadOptions, Record, Result, read_lines, write_file};

use crate::Terminal;

const SUFFIX: &str = ".labels.jsonl";

/// A skipped document has no label.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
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

pub fn add(path: &Path, answer: &Answer) -> Result<()> {
    edit(path, |lines| lines.push(serde_json::to_string(answer).expect("plain data serializes")))
}

/// Removes the last line that has this answer.
pub fn remove(path: &Path, answer: &Answer) -> Result<()> {
    edit(path, |lines| {
        let place = lines.iter().rposition(|line| serde_json::from_str::<Answer>(line).is_ok_and(|own| own == *answer));
        place.map(|place| lines.remove(place));
    })
}

/// Changes the file as it is now, since another loop or an editor may have added to it.
fn edit(path: &Path, change: impl FnOnce(&mut Vec<String>)) -> Result<()> {
    let _turn = Turn::wait(path.with_added_extension("lock"))?;
    let mut lines = if path.exists() { read_lines(path, &ReadOptions::default())? } else { Vec::new() };
    change(&mut lines);
    write_file(path, |file| lines.iter().try_for_each(|line| writeln!(file, "{line}")))
}

/// A lock on a file of its own, which is there only meanwhile.
struct Turn {
    path: PathBuf,
    _locked: same_file::Handle,
}

impl Turn {
    fn wait(path: PathBuf) -> Result<Self> {
        loop {
            let locked = File::create(&path).and_then(|file| file.lock().and(same_file::Handle::from_file(file)));
            let locked = locked.map_err(Error::io(&path))?;
            // Whoever had the lock before has removed its file.
            if same_file::Handle::from_path(&path).is_ok_and(|current| current == locked) {
                return Ok(Self { path, _locked: locked });
            }
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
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
            terminal.guard.reads(file)?;
            let mut answers = read(file)?;
            answers.retain(|answer| !answer.label.is_blank());
            terminal.note(format!("using the {} answers in {}", answers.len(), file.display()));
            labels.extend(answers.into_iter().map(|answer| (answer.text, answer.label)));
        }
        let is_answers = |input: &PathBuf| files.iter().any(|file| Guard::is_same_file(file, input));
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
