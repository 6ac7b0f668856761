//! The file beside an input in which a labeling session keeps its answers. An answer belongs to a text, not to a row number,
//! so it survives sorting and editing of the input.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use textem_corpus::{Cell, Error, Record, Result, class_key, write_file};
use textem_read::{Guard, ReadOptions, read_lines};

use crate::training::is_empty_list;

const SUFFIX: &str = ".labels.jsonl";

/// What a user said of a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The document's id, for the user's own use.
    #[serde(default)]
    pub id: Cell,
    /// Empty if the document was skipped.
    #[serde(default)]
    pub label: Cell,
    /// The label that the input gave it, if this corrects or confirms one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Cell>,
    /// The whole text.
    pub text: String,
}

impl Answer {
    pub(super) fn labels(&self) -> Vec<Cell> {
        self.label.items().unwrap_or_else(|| vec![self.label.clone()])
    }

    /// Whether it speaks of a document with its text: one that has no label, or still the one that it replaces.
    pub(super) fn applies_to(&self, record: &Record) -> bool {
        record.label.as_ref().is_none_or(|own| {
            is_empty_list(own) || self.replaces.as_ref().is_some_and(|old| class_key(old) == class_key(own))
        })
    }
}

/// A file of answers, one JSON object a line. Several sessions may share it.
#[derive(Clone, Debug)]
pub struct AnswerFile(PathBuf);

impl AnswerFile {
    /// The one that belongs to an input, whether it exists or not.
    pub fn beside(input: &Path) -> Self {
        let whole = input.file_name().is_none().then(|| input.canonicalize().ok()).flatten();
        let mut name = whole.unwrap_or_else(|| input.components().collect()).into_os_string();
        name.push(SUFFIX);
        Self(name.into())
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Its answers, in the order in which they were given.
    pub fn read(&self) -> Result<Vec<Answer>> {
        let lines = (1..).zip(self.lines()?).filter(|(_, line)| !line.is_empty());
        let parse = |(number, line): (u64, String)| {
            serde_json::from_str(&line).map_err(|error| {
                Error::input(&self.0, number, format!("not an answer ({error}); fix or delete the line"))
            })
        };
        lines.map(parse).collect()
    }

    pub(super) fn add(&self, answer: &Answer) -> Result<()> {
        self.edit(|lines| lines.push(serde_json::to_string(answer).expect("plain data serializes")))
    }

    /// Removes the last line that has this answer.
    pub(super) fn remove(&self, answer: &Answer) -> Result<()> {
        self.edit(|lines| {
            let place =
                lines.iter().rposition(|line| serde_json::from_str::<Answer>(line).is_ok_and(|own| own == *answer));
            place.map(|place| lines.remove(place));
        })
    }

    /// Changes the file as it is now, since another loop or an editor may have added to it.
    fn edit(&self, change: impl FnOnce(&mut Vec<String>)) -> Result<()> {
        let _turn = Turn::wait(self.0.with_added_extension("lock"))?;
        let mut lines = self.lines()?;
        change(&mut lines);
        write_file(&self.0, |file| lines.iter().try_for_each(|line| writeln!(file, "{line}")))
    }

    fn lines(&self) -> Result<Vec<String>> {
        if self.0.exists() { read_lines(&self.0, &ReadOptions::default()) } else { Ok(Vec::new()) }
    }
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
    /// The answer files, each with its number of labels.
    pub files: Vec<(PathBuf, usize)>,
    labels: HashMap<String, Answer>,
    /// The inputs' own labels that an answer has changed so far.
    pub corrected: usize,
}

impl Answered {
    /// Reads the answer file of each input that has one.
    pub fn find(inputs: &[PathBuf], guard: &Guard) -> Result<Self> {
        let (mut files, mut labels) = (Vec::new(), HashMap::new());
        for file in inputs.iter().map(|input| AnswerFile::beside(input)).filter(|file| file.0.is_file()) {
            let mut answers = guard.reads(&file.0).and_then(|()| file.read())?;
            answers.retain(|answer| !answer.label.is_blank());
            files.push((file.0, answers.len()));
            labels.extend(answers.into_iter().map(|mut answer| (std::mem::take(&mut answer.text), answer)));
        }
        let is_answers = |input: &PathBuf| files.iter().any(|(file, _)| Guard::is_same_file(file, input));
        Ok(Self {
            inputs: inputs.iter().filter(|input| !is_answers(input)).cloned().collect(),
            files,
            labels,
            corrected: 0,
        })
    }

    /// Gives each answer to the first document with its text, unless that has another label of its own by now.
    pub fn apply(
        &mut self,
        records: impl Iterator<Item = Result<Record>> + Send,
    ) -> impl Iterator<Item = Result<Record>> + Send {
        records.map(|record| {
            let mut record = record?;
            if !self.labels.is_empty() {
                let answer = self.labels.remove(&*record.body.text()).filter(|answer| answer.applies_to(&record));
                let changes =
                    |(own, answer): (&Cell, &Answer)| !is_empty_list(own) && class_key(own) != class_key(&answer.label);
                self.corrected += usize::from(record.label.as_ref().zip(answer.as_ref()).is_some_and(changes));
                record.label = answer.map(|answer| answer.label).or(record.label);
            }
            Ok(record)
        })
    }

    /// The label that was given for a document, if any.
    pub fn label_of(&self, record: &Record) -> Option<&Cell> {
        (!self.labels.is_empty()).then(|| self.labels.get(&*record.body.text()))?.map(|answer| &answer.label)
    }

    /// The number of answers that have matched no document so far.
    pub fn unused(&self) -> usize {
        self.labels.len()
    }
}
