//! Cuts long texts into shorter documents.

use std::num::NonZeroUsize;
use std::str::FromStr;

use textem_corpus::internal::find_column;
use textem_corpus::{Body, Cell, Error, Record, SettingError, word_ranges};

/// A line this long was not wrapped by hand, so it is a paragraph.
const UNWRAPPED: usize = 200;

/// How to split a text. Each part keeps the label and the columns, and its id gets `#1`, `#2` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// At blank lines; or at every line break, in a text of long lines with no blank ones.
    Paragraphs,
    /// Into runs of so many words.
    Words(NonZeroUsize),
}

impl FromStr for Split {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_lowercase().as_str() {
            "paragraphs" | "paragraph" => Ok(Self::Paragraphs),
            words => words.parse().map(Self::Words).map_err(|_| {
                let range = "`paragraphs`, or a number of words".into();
                SettingError::OutOfRange { setting: "split", range, given: words.into() }.into()
            }),
        }
    }
}

impl Split {
    pub(super) fn apply(self, mut record: Record) -> Vec<Record> {
        let Body::Text(text) = std::mem::replace(&mut record.body, "".into()) else { return Vec::new() };
        // The columns that held the text would repeat all of it in every part.
        let holds_text = |cell: &Cell| matches!(cell.plain(), Cell::Text(cell) if *cell == text || cell.len() > UNWRAPPED && text.contains(cell.as_str()));
        let text_cells: Vec<usize> =
            (0..record.fields.cells.len()).filter(|&column| holds_text(&record.fields.cells[column])).collect();
        text_cells.iter().for_each(|&column| record.fields.cells[column] = Cell::Empty);

        let mut parts = self.parts(&text);
        parts.resize(parts.len().max(1), String::new());
        let part = |(number, text): (usize, String)| {
            let mut part = record.clone().with_id(format!("{}#{number}", record.id));
            let id_column = part.fields.columns.as_deref().and_then(|columns| find_column(columns, "id"));
            id_column.into_iter().for_each(|column| part.fields.cells[column] = part.id.clone());
            text_cells.first().into_iter().for_each(|&column| part.fields.cells[column] = text.as_str().into());
            Record { body: text.into(), continues: number > 1, ..part }
        };
        (1..).zip(parts).map(part).collect()
    }

    fn parts(self, text: &str) -> Vec<String> {
        match self {
            Self::Paragraphs => {
                let text = text.replace("\r\n", "\n");
                let lines: Vec<&str> = text.trim().split(['\n', '\r', '\u{2029}']).map(str::trim).collect();
                if lines.contains(&"") || lines.iter().all(|line| line.len() < UNWRAPPED) {
                    lines
                        .split(|line| line.is_empty())
                        .filter(|run| !run.is_empty())
                        .map(|run| run.join("\n"))
                        .collect()
                } else {
                    lines.into_iter().map(str::to_owned).collect()
                }
            }
            Self::Words(words) => {
                let cuts = word_ranges(text).into_iter().step_by(words.get()).skip(1).map(|word| word.start);
                let cuts: Vec<usize> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
                cuts.windows(2).map(|cut| text[cut[0]..cut[1]].trim().to_owned()).collect()
            }
        }
    }
}
