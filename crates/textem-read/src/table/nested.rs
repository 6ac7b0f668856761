//! Fields inside a cell that holds JSON, named by a dotted path such as `data.text` or `tags.0`.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::{Row, Rows, Table};
use textem_corpus::internal::{find_column, same_name};
use textem_corpus::{Cell, Result};

/// The rows, and the depth in their objects, that are searched for a text.
const SEARCHED_ROWS: usize = 20;
const DEEPEST: usize = 4;

/// Rows with a further column for each path.
struct Nested {
    rows: Box<dyn Rows>,
    paths: Vec<Path>,
    /// The place of these columns. Those that the file brings later come after them.
    place: usize,
    columns: Vec<String>,
}

/// A column, and the keys that lead into its cells.
struct Path(usize, Vec<String>);

impl Path {
    fn parse(name: &str, columns: &[String]) -> Option<Self> {
        name.rmatch_indices('.').find_map(|(dot, _)| {
            let column = columns.iter().position(|column| same_name(column, &name[..dot]))?;
            Some(Self(column, name[dot + 1..].split('.').map(String::from).collect()))
        })
    }

    /// A table may have its JSON as text.
    fn follow(&self, row: &Row) -> Option<Cell> {
        let (Cell::Json(json) | Cell::Text(json)) = row.cells.get(self.0)?.plain() else { return None };
        let value = self.1.iter().try_fold(serde_json::from_str::<&RawValue>(json).ok()?, |value, key| {
            if value.get().starts_with('[') {
                return serde_json::from_str::<Vec<&RawValue>>(value.get())
                    .ok()?
                    .get(key.parse::<usize>().ok()?)
                    .copied();
            }
            let members: BTreeMap<String, &RawValue> = serde_json::from_str(value.get()).ok()?;
            members.get(key).or_else(|| members.iter().find(|(name, _)| same_name(name, key)).map(|it| it.1)).copied()
        })?;
        Cell::from_json(value).ok()
    }
}

fn widen(row: &mut Row, paths: &[Path], place: usize) {
    let cells: Vec<Option<Cell>> = paths.iter().map(|path| path.follow(row)).collect();
    let later = row.absent.iter_mut().chain(&mut row.binary).filter(|column| **column >= place);
    later.for_each(|column| *column += paths.len());
    row.absent.extend(row.cells.len()..place);
    row.absent.extend((place..).zip(&cells).filter(|(_, cell)| cell.is_none()).map(|(column, _)| column));
    row.cells.resize(row.cells.len().max(place), Cell::Empty);
    row.cells.splice(place..place, cells.into_iter().map(Option::unwrap_or_default));
}

impl Rows for Nested {
    fn position(&self, row: &Row, records: u64) -> textem_corpus::Position {
        self.rows.position(row, records)
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        let Some(mut row) = self.rows.next_row()? else { return Ok(None) };
        widen(&mut row, &self.paths, self.place);
        let known = self.columns.len() - self.paths.len();
        self.columns.extend(self.rows.columns().unwrap_or_default().iter().skip(known).cloned());
        Ok(Some(row))
    }

    fn columns(&self) -> Option<&[String]> {
        Some(&self.columns)
    }

    fn width(&self) -> Option<usize> {
        self.rows.width().map(|width| width + self.paths.len())
    }
}

impl Table {
    /// Adds a column for each of the names that is no column yet, but leads into one. Only formats that name their
    /// own columns have nested values.
    pub(super) fn with_paths<'a>(mut self, names: impl Iterator<Item = &'a String>) -> Self {
        let (mut columns, place, mut paths) = (self.columns.to_vec(), self.columns.len(), Vec::new());
        for name in names.filter(|_| self.rows.columns().is_some()) {
            if let (None, Some(path)) = (find_column(&columns, name), Path::parse(name, &self.columns)) {
                columns.push(name.clone());
                paths.push(path);
            }
        }
        if !paths.is_empty() {
            self.sample.iter_mut().for_each(|row| widen(row, &paths, place));
            self.columns = columns.as_slice().into();
            self.rows = Box::new(Nested { rows: self.rows, paths, place, columns });
        }
        self
    }

    /// Whether one of the first rows has a value under this path.
    pub(super) fn has_path(&self, name: &str) -> bool {
        let path = Path::parse(name, &self.columns).filter(|_| self.rows.columns().is_some());
        path.is_some_and(|path| self.sample.iter().any(|row| path.follow(row).is_some()))
    }

    /// The paths to strings in the objects of the first rows, each with the longest of its strings.
    pub(super) fn nested_strings(&self) -> BTreeMap<String, String> {
        let cells = self.sample.iter().take(SEARCHED_ROWS).flat_map(|row| self.columns.iter().zip(&row.cells));
        let mut strings: Vec<_> = cells.flat_map(|(name, cell)| strings_in(name, cell)).collect();
        strings.sort_by_key(|(_, text)| text.len());
        strings.into_iter().collect()
    }
}

/// The strings in a cell that is an object or a list of them, each with its path. Of a list, only the first item counts.
pub(super) fn strings_in(column: &str, cell: &Cell) -> Vec<(String, String)> {
    fn collect(path: String, value: Value, depth: usize, found: &mut Vec<(String, String)>) {
        match value {
            Value::String(text) => found.push((path, text)),
            Value::Object(members) if depth < DEEPEST => {
                members.into_iter().for_each(|(key, value)| collect(format!("{path}.{key}"), value, depth + 1, found));
            }
            Value::Array(items) if depth == 0 => {
                items.into_iter().take(1).for_each(|item| collect(format!("{path}.0"), item, depth + 1, found));
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    if is_structure(cell) {
        collect(column.into(), serde_json::from_str(&cell.text()).unwrap_or_default(), 0, &mut found);
    }
    found
}

/// Whether a cell is an object or a list of them, whose keys would be counted as words.
pub(super) fn is_structure(cell: &Cell) -> bool {
    matches!(cell.plain(), Cell::Json(json) if json.starts_with('{') || json.starts_with("[{"))
}
