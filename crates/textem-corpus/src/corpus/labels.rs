//! Classes, and which documents belong to them.

use std::cmp::Reverse;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::message::{listed, quoted};
use crate::{Cell, DataError, Message, Result, limits, message};

/// What may stand between several labels in one cell, the least ambiguous first.
pub const LABEL_SEPARATORS: [char; 4] = [';', '|', ',', '#'];
const UNLABELED: u32 = u32::MAX;
const PLACEHOLDERS: [&str; 16] = [
    "?",
    "??",
    "???",
    "-",
    "--",
    "n/a",
    "na",
    "#n/a",
    "nan",
    "null",
    "none",
    "unknown",
    "unlabeled",
    "unlabelled",
    "tbd",
    "todo",
];

/// What is left of a label without its letter case, spacing and Unicode form. Labels with one key are one class.
/// `1.0` is `1`, since that is how a column of numbers with gaps is often saved.
pub fn class_key(label: &Cell) -> String {
    let text = label.text().nfkc().collect::<String>().to_lowercase();
    let key = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match key.strip_suffix(".0").unwrap_or(&key).parse::<i64>() {
        Ok(integer) if !key.starts_with('0') || key == "0.0" => integer.to_string(),
        _ => key,
    }
}

/// A class or topic, with words that stand for it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct WordGroup {
    /// The class's or topic's name.
    pub name: String,
    /// The words as they were typed.
    pub words: Vec<String>,
}

/// The labels of a corpus. A cell or a list with several labels is one class here, and a classifier takes it apart.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    classes: Vec<Cell>,
    sizes: Vec<usize>,
    /// Ends at the last labeled document.
    of_document: Vec<u32>,
    /// Each labeled document with the mark of its body, in order.
    marks: Vec<(usize, u64)>,
    /// Whether the labeled documents were texts, not counts.
    of_texts: bool,
    other_spellings: Vec<Vec<String>>,
}

impl Labels {
    /// The classes in their commonest spelling, sorted: by value if all are numbers, else by name.
    pub fn classes(&self) -> &[Cell] {
        &self.classes
    }

    /// The number of documents in each class.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// A document's class, if it has one.
    pub fn of(&self, document: usize) -> Option<usize> {
        self.of_document.get(document).filter(|&&class| class != UNLABELED).map(|&class| class as usize)
    }

    /// Each labeled document with its class, in order.
    pub fn labeled(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        (0..self.of_document.len()).filter_map(|document| Some((document, self.of(document)?)))
    }

    /// The [`Body::mark`](crate::Body::mark) of a labeled document.
    pub fn mark(&self, document: usize) -> Option<u64> {
        self.marks.binary_search_by_key(&document, |mark| mark.0).ok().map(|place| self.marks[place].1)
    }

    /// Whether the labeled documents were texts. Equal counts need not be the same document.
    pub fn are_of_texts(&self) -> bool {
        self.of_texts
    }

    /// What a user should know: which spellings were merged, and which classes look like "no label".
    pub fn notes(&self) -> Vec<Message> {
        let merged = self.classes.iter().zip(&self.other_spellings).filter(|(_, others)| !others.is_empty());
        let mut notes: Vec<Message> = merged
            .map(|(class, others)| {
                message!("class {} also takes in the spelling {}", quoted(&class.text()), listed(others))
            })
            .collect();
        for (class, size) in self.classes.iter().zip(&self.sizes) {
            if PLACEHOLDERS.contains(&class_key(class).as_str()) {
                let class = quoted(&class.text());
                let advice = vec![Message::Setting("unlabeled_as", Some(class.clone()))];
                notes.push(Message::joined([
                    message!("class {} ({} documents) looks like a placeholder", class, size),
                    Message::Template("if it means no label, set {}", advice),
                ]));
            }
        }
        notes
    }
}

/// Gathers labels as they are spelled, one document at a time.
#[derive(Default)]
pub(super) struct LabelCollector {
    index: HashMap<String, u32>,
    spellings: Vec<(Cell, usize)>,
    of_document: Vec<u32>,
    marks: Vec<(usize, u64)>,
    pub has_counts: bool,
    /// The spellings that may hold several labels.
    compound: usize,
}

impl LabelCollector {
    pub fn add(&mut self, document: usize, label: &Cell, mark: u64) -> Result<()> {
        self.marks.push((document, mark));
        let text = label.text();
        let spelling = self.index.get(&*text).copied().unwrap_or_else(|| {
            self.spellings.push((label.clone(), 0));
            self.compound += usize::from(text.contains(LABEL_SEPARATORS));
            *self.index.entry(text.into_owned()).or_insert(self.spellings.len() as u32 - 1)
        });
        self.spellings[spelling as usize].1 += 1;
        self.of_document.resize(document, UNLABELED);
        self.of_document.push(spelling);
        if self.spellings.len() > 4 * limits::CLASSES + self.compound.min(limits::LABEL_SETS) {
            Err(DataError::TooManyLabels.into())
        } else {
            Ok(())
        }
    }

    pub fn finish(mut self) -> Result<Labels> {
        let keys: Vec<String> = self.spellings.iter().map(|(label, _)| class_key(label)).collect();
        let values: Option<Vec<f64>> = keys.iter().map(|key| Cell::from(key.as_str()).number()).collect();
        let rank =
            |spelling: usize| (&keys[spelling], Reverse(self.spellings[spelling].1), self.spellings[spelling].0.text());
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.sort_by(|&a, &b| {
            let by_value = values.as_ref().map(|values| values[a].total_cmp(&values[b]));
            by_value.unwrap_or(std::cmp::Ordering::Equal).then_with(|| rank(a).cmp(&rank(b)))
        });

        let (mut labels, mut class_of) = (Labels::default(), vec![0; keys.len()]);
        for (class, group) in (0..).zip(order.chunk_by(|&a, &b| keys[a] == keys[b])) {
            group.iter().for_each(|&spelling| class_of[spelling] = class);
            let name = match &self.spellings[group[0]].0 {
                Cell::Text(text) => text.trim().into(),
                other => other.clone(),
            };
            let spellings = group.iter().map(|&spelling| self.spellings[spelling].0.to_string());
            labels.other_spellings.push(spellings.filter(|text| group.len() > 1 && *text != name.text()).collect());
            labels.sizes.push(group.iter().map(|&spelling| self.spellings[spelling].1).sum());
            labels.classes.push(name);
        }
        self.of_document
            .iter_mut()
            .filter(|slot| **slot != UNLABELED)
            .for_each(|slot| *slot = class_of[*slot as usize]);
        if labels.classes.len() > limits::CLASSES + self.compound {
            return Err(DataError::TooManyLabels.into());
        }
        Ok(Labels { of_document: self.of_document, marks: self.marks, of_texts: !self.has_counts, ..labels })
    }
}
