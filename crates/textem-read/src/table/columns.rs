//! Which columns hold the text, the label and the id.

use std::sync::Arc;

use foldhash::HashSet;

use super::nested::{is_structure, strings_in};
use super::tags::TagColumns;
use super::{Row, Table, vector_in};
use crate::lines::label_of;
use crate::{LabelUse, ReadOptions};
use textem_corpus::internal::is_unspaced;
use textem_corpus::internal::{find_column, listed, quoted, same_name};
use textem_corpus::{Cell, Fields, Message, Record, Result, message};

/// Whether a header cell is the text column's name.
pub(super) fn names_text(cell: &str, options: &ReadOptions) -> bool {
    match options.text_columns.first() {
        Some(name) => name.parse::<usize>().is_err() && same_name(cell, name),
        None => same_name(cell, "text"),
    }
}

/// Roughly how many words a cell has, in any script.
pub(super) fn words(text: &str) -> usize {
    text.split_whitespace()
        .map(|run| run.chars().filter(|&letter| is_unspaced(letter)).count().div_ceil(2).max(1))
        .sum()
}

/// What the sample says about a column.
struct Profile {
    mean_words: f64,
    distinct: usize,
    values: usize,
    has_digits: bool,
}

impl Profile {
    fn of(table: &Table, column: usize) -> Self {
        let cells = table.sample.iter().filter_map(|row| row.cells.get(column)).filter(|cell| !cell.is_blank());
        let texts: Vec<_> = cells.map(|cell| (cell.text(), cell.number().is_some() || is_structure(cell))).collect();
        // A time such as `2024/03/01 10:20:30 AM GMT+1` has more digits than letters.
        let is_lettered =
            |text: &str| text.matches(char::is_alphabetic).count() > text.matches(char::is_numeric).count();
        let lettered = texts.iter().filter(|(text, is_data)| !is_data && is_lettered(text));
        Self {
            mean_words: lettered.map(|(text, _)| words(text)).sum::<usize>() as f64 / texts.len().max(1) as f64,
            distinct: texts.iter().map(|(text, _)| text).collect::<HashSet<_>>().len(),
            values: texts.len(),
            has_digits: texts.iter().all(|(text, _)| text.contains(|letter: char| letter.is_ascii_digit())),
        }
    }

    fn is_prose(&self) -> bool {
        self.mean_words >= 2.5 && (2 * self.distinct > self.values || self.mean_words >= 6.0)
    }
}

pub(super) fn has_prose(table: &Table) -> bool {
    (0..table.columns().len()).any(|column| Profile::of(table, column).is_prose())
}

pub(super) struct Roles {
    text: Vec<usize>,
    label: Option<usize>,
    tags: Option<TagColumns>,
    id: Option<usize>,
    vector: Option<usize>,
}

impl Roles {
    pub fn assign(table: &Table, options: &ReadOptions, notes: &mut Vec<Message>) -> Result<Self> {
        let columns = table.columns();
        let given = |name: &String, setting| {
            find_column(columns, name)
                .ok_or_else(|| table.unclear(&format!("which column {} is", quoted(name)), setting))
        };
        let mut chosen = |role: &str, column: usize, setting| {
            let choice = message!("{}: {} taken from column {}", table.name.display(), role, quoted(&columns[column]));
            notes.push(Message::Template("{}; {} picks another", vec![choice, Message::Setting(setting, None)]));
            column
        };
        let mut roles = Self { text: Vec::new(), label: None, tags: None, id: None, vector: None };
        roles.vector = options.embedding_column.as_ref().map(|name| given(name, "embedding_column")).transpose()?;
        roles.take_new_columns(columns, options);
        if let Some(name) = options.id_column.as_ref().filter(|_| options.metadata.is_none()) {
            given(name, "id_column")?;
        }

        roles.text = options.text_columns.iter().map(|name| given(name, "text_columns")).collect::<Result<_>>()?;
        let named: Vec<usize> = (0..columns.len()).filter(|&column| same_name(&columns[column], "text")).collect();
        if roles.text.is_empty() {
            let label = find_column(columns, options.label_column.as_deref().unwrap_or("label"));
            // pandas saves an index that has no name under this one.
            let is_index = |column: usize| columns[column].starts_with("__index_level_");
            let free = || {
                (0..columns.len())
                    .filter(|&column| ![label, roles.id, roles.vector].contains(&Some(column)) && !is_index(column))
            };
            let prose = || only(free().filter(|&column| Profile::of(table, column).is_prose()));
            let column = match named[..] {
                [column] => Some(column),
                [] => only(free()).or_else(prose).map(|column| {
                    if columns.len() > 1 { chosen("the text is", column, "text_columns") } else { column }
                }),
                _ => None,
            };
            roles.text.push(column.ok_or_else(|| table.unclear("which column holds the text", "text_columns"))?);
        }

        let mut free: Vec<usize> = (0..columns.len())
            .filter(|column| {
                !roles.text.contains(column) && ![roles.label, roles.id, roles.vector].contains(&Some(*column))
            })
            .collect();
        let lacks_label =
            options.labels != LabelUse::Ignored && options.label_column.is_none() && roles.label.is_none();
        if !table.has_header
            && roles.id.is_none()
            && !(options.labels == LabelUse::Required && lacks_label && free.len() == 1)
        {
            let is_id = |profile: Profile| {
                profile.distinct == table.sample.len() && (profile.has_digits || profile.distinct >= 10)
            };
            roles.id =
                free.iter().position(|&column| is_id(Profile::of(table, column))).map(|place| free.remove(place));
        }
        if lacks_label {
            let is_named =
                |column: &usize| ["labels", "class", "category"].iter().any(|name| same_name(&columns[*column], name));
            let repeats = |column: &usize| 2 * Profile::of(table, *column).distinct <= table.sample.len();
            let found = match table.has_header {
                true => only(free.iter().copied().filter(is_named)),
                false => only(free.iter().copied()).or_else(|| only(free.iter().copied().filter(repeats))),
            };
            roles.label = found.map(|column| chosen("labels are", column, "label_column"));
        }
        if options.labels != LabelUse::Ignored
            && (!options.tag_columns.is_empty() || lacks_label && roles.label.is_none())
        {
            roles.tags = TagColumns::find(table, &free, options, notes)?;
        }
        if table.rows.columns().is_none() {
            roles.finish(table, options)?;
        }
        Ok(roles)
    }

    /// Finds the label and the id by name. In JSON, they may first turn up far down.
    pub fn take_new_columns(&mut self, columns: &[String], options: &ReadOptions) {
        if options.labels != LabelUse::Ignored {
            self.label = find_column(columns, options.label_column.as_deref().unwrap_or("label")).or(self.label);
        }
        self.id = find_column(columns, options.id_column.as_deref().unwrap_or("id")).or(self.id);
    }

    /// Once all columns are known: fails if labels are wanted and no column has them.
    pub fn finish(&self, table: &Table, options: &ReadOptions) -> Result<()> {
        match (self.label, options.labels, &options.label_column) {
            _ if self.tags.is_some() => Ok(()),
            (None, LabelUse::Optional | LabelUse::Required, Some(name)) => {
                Err(table.unclear(&format!("which column {} is", quoted(name)), "label_column"))
            }
            (None, LabelUse::Required, None) => Err(table.unclear("which column holds the labels", "label_column")),
            _ => Ok(()),
        }
    }

    pub fn record(&self, mut row: Row, columns: &Arc<[String]>, options: &ReadOptions) -> Result<Record, Message> {
        if self.text.iter().all(|column| row.absent.contains(column)) {
            return Err(message!(
                "no field {}; give it one, which may be null, or pick another with <text_columns>",
                quoted(&columns[self.text[0]])
            ));
        }
        if let Some(&column) = self.text.iter().chain(&self.label).find(|column| row.binary.contains(column)) {
            return Err(message!(
                "column {} is not valid {}; name its encoding, as in <encoding=windows-1252>",
                quoted(&columns[column]),
                options.encoding.as_deref().unwrap_or("UTF-8")
            ));
        }
        if let Some(&column) = self.text.iter().find(|&&column| is_structure(&row.cells[column])) {
            let paths = strings_in(&columns[column], &row.cells[column]).into_iter().map(|(path, _)| path);
            return Err(message!(
                "field {} holds objects, not text; pick a field inside it ({}) with <text_columns>",
                quoted(&columns[column]),
                listed(paths)
            ));
        }
        let fields = if options.keep_columns {
            Fields { columns: Some(Arc::clone(columns)), cells: row.cells.clone() }
        } else {
            Fields::default()
        };
        let cell = |column: Option<usize>| column.map_or(Cell::Empty, |column| row.cells[column].plain().clone());
        let (id, label) = (cell(self.id), cell(self.label));
        let labels = self.tags.as_ref().map_or_else(|| Ok(label.items()), |tags| tags.of(&row.cells, columns))?;
        let label = labels.map_or(label.clone(), |labels| label_of(labels, options));
        let vector = self.vector.map(|column| vector_in(&row.cells[column], &columns[column])).transpose()?.flatten();
        let mut texts = self.text.iter().map(|&column| match std::mem::take(&mut row.cells[column]).into_plain() {
            Cell::Text(text) => text,
            cell => cell
                .items()
                .map_or_else(|| cell.to_string(), |tokens| tokens.iter().map(Cell::text).collect::<Vec<_>>().join(" ")),
        });
        let first = texts.next().unwrap_or_default();
        let text = texts.fold(first, |text, more| text + "\n\n" + &more);
        Ok(Record { id, fields, vector, pause: row.pause, ..Record::new(text).with_label(label) })
    }
}

fn only(mut columns: impl Iterator<Item = usize>) -> Option<usize> {
    columns.next().filter(|_| columns.next().is_none())
}
