//! Takes apart cells that hold several labels, such as `billing; login`, and leaves a class such as `Terms, fees` whole.

use std::collections::{HashMap, HashSet};

use textem_corpus::internal::LABEL_SEPARATORS;
use textem_corpus::{Cell, class_key};

/// Among several labels a document, these say that it was looked at and has none. So does an empty list.
const NO_TAG: [&str; 5] = ["-", "none", "(none)", "no tag", "no tags"];

/// How many labels a document has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tagging {
    /// Several if any label is a list, or is joined from parts that are labels elsewhere.
    #[default]
    Detect,
    /// Several, each with its own probability.
    Several,
    /// One. A cell is one class, whatever it holds.
    One,
    /// One: the first, where several are detected.
    First,
}

/// The items of a list, also as pandas and JSON write one into a cell of text.
fn items(label: &Cell) -> Option<Vec<Cell>> {
    let Cell::Text(text) = label else { return label.items() };
    let inner = text.trim().strip_prefix('[')?.strip_suffix(']')?.trim();
    if inner.is_empty() {
        return Some(Vec::new());
    }
    let quote = inner.chars().next().filter(|&quote| matches!(quote, '"' | '\'') && inner.ends_with(quote))?;
    Some(inner.split(quote).skip(1).step_by(2).map(Into::into).collect())
}

fn parts(text: &str, separator: char) -> Vec<&str> {
    text.split(separator).map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn key(part: &str) -> String {
    class_key(&part.into())
}

/// The separator of some labels, and the names that hold it and are still one label.
#[derive(Clone, Debug, Default)]
pub(crate) struct Splitter {
    separator: Option<char>,
    whole: HashSet<String>,
}

impl Splitter {
    /// For different `labels`, beside a model's `classes`, if they show several to a document or that `is_known`.
    pub fn detect(labels: &[Cell], classes: &[Cell], is_known: bool) -> Option<Self> {
        let lists: Vec<Vec<Cell>> = labels.iter().filter_map(items).collect();
        let mut whole: HashSet<String> = classes.iter().chain(lists.iter().flatten()).map(class_key).collect();
        let texts = labels.iter().filter(|label| items(label).is_none()).map(Cell::text);
        let texts: Vec<_> = texts.filter(|text| !whole.contains(&key(text))).collect();
        let alone: HashSet<String> = texts.iter().map(|text| key(text)).chain(whole.clone()).collect();
        let joined = |separator| {
            let cells =
                texts.iter().map(move |text| (text, parts(text, separator).into_iter().map(key).collect::<Vec<_>>()));
            cells.filter(|(_, parts)| parts.len() > 1)
        };
        let uses = |separator| {
            let mut uses = HashMap::<String, usize>::new();
            joined(separator).flat_map(|cell| cell.1).for_each(|part| *uses.entry(part).or_default() += 1);
            uses
        };
        let joins_labels = |&separator: &char| {
            let uses = uses(separator);
            let is_label = |part: &String| alone.contains(part);
            joined(separator).any(|(_, parts)| {
                parts.iter().any(is_label) && parts.iter().all(|part| is_label(part) || uses[part] > 1)
            })
        };
        let is_used = |&separator: &char| is_known && lists.is_empty() && joined(separator).next().is_some();
        let separator = LABEL_SEPARATORS.into_iter().find(joins_labels).or(LABEL_SEPARATORS.into_iter().find(is_used));
        if separator == Some(',') {
            // Names have commas too. The parts of such a name never turn up apart.
            let uses = uses(',');
            let is_name = |parts: &[String]| {
                parts.iter().all(|part| !alone.contains(part) && uses[part] == uses[&parts[0]])
                    && joined(',').filter(|cell| cell.1.windows(parts.len()).any(|run| run == parts)).count()
                        == uses[&parts[0]]
            };
            let names = joined(',').filter(|cell| is_name(&cell.1)).map(|cell| key(cell.0)).collect::<Vec<_>>();
            whole.extend(names.into_iter().filter(|_| joins_labels(&',')));
        }
        (is_known || separator.is_some() || lists.iter().any(|list| list.len() > 1))
            .then_some(Self { separator, whole })
    }

    /// A cell's different labels, in order.
    pub fn split(&self, label: &Cell) -> Vec<Cell> {
        split(label, self.separator, |name| self.whole.contains(&key(name)))
    }
}

/// A cell's different labels, in order. A run of its parts stays together if that `is_name`.
pub(crate) fn split(label: &Cell, separator: Option<char>, is_name: impl Fn(&str) -> bool) -> Vec<Cell> {
    let mut labels = match (items(label), label, separator) {
        (Some(items), ..) => items,
        (None, Cell::Text(text), Some(separator)) => {
            let (pieces, mut labels, mut start) = (Vec::from_iter(text.split(separator)), Vec::new(), 0);
            while start < pieces.len() {
                let run = |end: usize| pieces[start..end].join(separator.encode_utf8(&mut [0; 4]));
                let end = (start + 2..=pieces.len().min(start + 8))
                    .rev()
                    .find(|&end| is_name(&run(end)))
                    .unwrap_or(start + 1);
                labels.push(run(end).trim().into());
                start = end;
            }
            labels
        }
        _ => vec![label.clone()],
    };
    let mut met = HashSet::new();
    let is_none = |label: &Cell| NO_TAG.contains(&class_key(label).as_str()) && !is_name(&label.text());
    labels.retain(|label| !label.is_blank() && !is_none(label) && met.insert(class_key(label)));
    labels
}

/// Whether a label is an empty list, which with one label a document means that it has none yet.
pub(crate) fn is_empty_list(label: &Cell) -> bool {
    items(label).is_some_and(|items| items.is_empty())
}
