//! A table of further columns, joined to the documents by id.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::source::Source;
use super::table::{Table, vector_in};
use crate::{LabelUse, ReadOptions};
use textem_corpus::internal::find_column;
use textem_corpus::internal::quoted;
use textem_corpus::{Cell, Error, Record, Result, class_key};

type Columns = Arc<[String]>;

pub(super) struct Metadata {
    path: PathBuf,
    columns: Vec<String>,
    label: Option<usize>,
    /// By the same keys as the rows, if it has the column of vectors.
    vectors: Option<HashMap<String, Option<Arc<[f32]>>>>,
    rows: HashMap<String, Vec<Cell>>,
    /// The columns of the last record, and those with the metadata's after them.
    joined: Option<(Option<Columns>, Columns)>,
    unmatched: usize,
    first_unmatched: String,
}

impl Metadata {
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        let ReadOptions { encoding, max_memory, keep_types, guard, .. } = options.clone();
        let own = ReadOptions { encoding, max_memory, keep_types, guard, header: Some(true), ..ReadOptions::default() };
        let Ok(mut table) = Table::open(Source::open(path, &own)?, &own, &mut Vec::new())? else {
            return Err(Error::input(path, None, "metadata must be a table: CSV, Excel, Parquet or JSON"));
        };
        let names =
            options.id_column.as_deref().into_iter().chain(["id", "file", "filename", "file name", "path", "name"]);
        let id = names.into_iter().find_map(|name| find_column(table.columns(), name));
        let id = id.ok_or_else(|| table.unclear("which column holds the documents' ids or file names", "id_column"))?;
        let (mut rows, mut allowance) = (HashMap::default(), options.allowance(path, "keep only the columns you need"));
        let vector = options.embedding_column.as_ref().and_then(|name| find_column(table.columns(), name));
        let mut vectors = HashMap::default();
        while let Some(mut row) = table.next_row()? {
            row.cells.iter().try_for_each(|cell| allowance.take_cell(cell))?;
            if let Some(column) = vector {
                let vector = vector_in(&row.cells[column], &table.columns()[column]);
                vectors.insert(
                    class_key(&row.cells[id]),
                    vector.map_err(|problem| Error::input(path, row.line, problem))?,
                );
            }
            let key = row.cells.remove(id);
            if !key.is_blank() && rows.insert(class_key(&key), row.cells).is_some() {
                return Err(Error::input(
                    path,
                    row.line,
                    format!("id {} has an earlier row too; keep one", quoted(&key.text())),
                ));
            }
        }
        let mut columns = table.columns().to_vec();
        let label = find_column(&columns, options.label_column.as_deref().unwrap_or("label"));
        let label = label.filter(|&label| label != id && options.labels != LabelUse::Ignored);
        let label = label.map(|label| label - usize::from(label > id));
        columns.remove(id);
        Ok(Self {
            path: path.to_owned(),
            columns,
            label,
            vectors: vector.map(|_| vectors),
            rows,
            joined: None,
            unmatched: 0,
            first_unmatched: String::new(),
        })
    }

    pub fn has_labels(&self) -> bool {
        self.label.is_some()
    }

    pub fn has_vectors(&self) -> bool {
        self.vectors.is_some()
    }

    /// A file's row may name it by its path in the folder or by its name alone, with or without the extension.
    pub fn join(&mut self, record: &mut Record, keep_columns: bool) {
        let id = class_key(&record.id);
        let name = id.rsplit('/').next().unwrap_or(&id);
        let stems = [&id, name].map(|path| path.rsplit_once('.').map_or(path, |(stem, _)| stem));
        let row = [&id, name].into_iter().chain(stems).find_map(|key| self.rows.get_key_value(key));
        if let Some(vectors) = &self.vectors {
            record.vector = row.and_then(|(key, _)| vectors[key].clone());
        }
        let row = row.map(|(_, row)| row);
        if row.is_none() {
            self.unmatched += 1;
            if self.unmatched == 1 {
                self.first_unmatched = record.id.to_string();
            }
        }
        let cell = |column: usize| row.and_then(|row| row.get(column)).cloned().unwrap_or_default();
        if let Some(label) = self.label {
            record.label = Some(cell(label).into_plain());
        }
        if keep_columns {
            let own = record.fields.columns.take();
            let joined = match self.joined.take() {
                Some((last, joined)) if last == own => joined,
                _ => self.columns_after(own.as_deref().unwrap_or_default()),
            };
            record.fields.columns = Some(Arc::clone(&joined));
            self.joined = Some((own, joined));
            record.fields.cells.extend((0..self.columns.len()).map(cell));
        }
    }

    /// A record's own columns, and then these.
    pub fn columns_after(&self, own: &[String]) -> Columns {
        let renamed = |name: &String| if own.contains(name) { format!("{name} (metadata)") } else { name.clone() };
        own.iter().cloned().chain(self.columns.iter().map(renamed)).collect()
    }

    pub fn note(&self) -> Option<String> {
        let Self { path, unmatched, first_unmatched, .. } = self;
        (*unmatched > 0).then(|| {
            format!("{}: no row for {unmatched} documents, such as {}", path.display(), quoted(first_unmatched))
        })
    }
}
