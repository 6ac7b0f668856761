//! Turns documents into records, all with the same columns.

use std::path::Path;
use std::sync::Arc;

use super::{Document, columns};
use crate::{Format, ReadOptions};
use textem_corpus::internal::{find_column, listed, quoted, same_name};
use textem_corpus::{Cell, Error, Fields, Record, Result, message};

const COMMON: [&str; 3] = ["id", "text", "label"];

pub(crate) struct Layout(Arc<[String]>);

impl Layout {
    /// Has the columns of all `formats`.
    pub fn new(formats: impl IntoIterator<Item = Format>) -> Self {
        let mut names = Vec::from(COMMON);
        for name in formats.into_iter().flat_map(columns) {
            if !names.contains(name) {
                names.push(name);
            }
        }
        Self(names.into_iter().map(String::from).collect())
    }

    /// Fails if the options name a column that is not here. A file with none of its own only has to give labels.
    pub fn check(&self, path: &Path, options: &ReadOptions, needs_labels: bool) -> Result<()> {
        let own = &self.0[COMMON.len()..];
        let texts = options.text_columns.iter().filter(|name| !own.is_empty() && !same_name(name, "text"));
        let mut named = texts.chain(options.label_column.as_ref().filter(|_| needs_labels));
        let problem = match named.find(|name| !own.iter().any(|column| same_name(column, name))) {
            None => return Ok(()),
            Some(_) if own.is_empty() => message!("has no columns to pick from; give its label in <metadata>"),
            Some(name) => message!("has no column {}; its columns are {}", quoted(name), listed(own)),
        };
        Err(Error::input(path, None, problem))
    }

    /// `id` and `label` stand where neither the document nor the options give others.
    pub fn record(&self, document: Document, id: Cell, label: Option<&str>, options: &ReadOptions) -> Record {
        let Document { mut text, cells, .. } = document;
        let cell = |name: &str| cells.iter().find(|(column, _)| same_name(column, name)).map(|(_, cell)| cell);
        if options.text_columns.iter().any(|name| cell(name).is_some()) {
            let part = |name: &String| cell(name).map(Cell::text).or(same_name(name, "text").then(|| (&text).into()));
            text = options.text_columns.iter().filter_map(part).collect::<Vec<_>>().join("\n\n");
        }
        let own_id = options.id_column.as_deref().and_then(cell).or(cell("id"));
        let id = own_id.filter(|id| !id.is_blank()).cloned().unwrap_or(id);
        let label = options.label_column.as_deref().and_then(cell).cloned().unwrap_or_else(|| label.into());
        let mut fields = Fields::default();
        if options.keep_columns && self.0.len() > COMMON.len() {
            let mut row = vec![Cell::Empty; self.0.len()];
            for (name, cell) in cells {
                find_column(&self.0, name).into_iter().for_each(|column| row[column] = cell.clone());
            }
            row.splice(..COMMON.len(), [id.clone(), text.as_str().into(), label.clone()]);
            fields = Fields { columns: Some(Arc::clone(&self.0)), cells: row };
        }
        Record { fields, ..Record::new(text).with_id(id).with_label(label) }
    }
}
