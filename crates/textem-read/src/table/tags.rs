//! Several labels a document, in several columns: one for each label with a tick in it, or any that hold labels' names.

use textem_corpus::internal::{find_column, listed, quoted};
use textem_corpus::{Cell, Message, Result, message};

use super::Table;
use crate::{LabelUse, ReadOptions};

const TICKS: [&str; 9] = ["1", "1.0", "x", "y", "yes", "true", "✓", "✔", "checked"];
const CROSSES: [&str; 7] = ["0", "0.0", "n", "no", "false", "-", "unchecked"];

/// Whether a cell says yes or no, if it says either.
fn tick(cell: &Cell) -> Option<bool> {
    let text = cell.text();
    let is_among = |marks: &[&str]| marks.iter().any(|mark| mark.eq_ignore_ascii_case(text.trim()));
    (is_among(&TICKS) || is_among(&CROSSES)).then(|| is_among(&TICKS))
}

pub(super) struct TagColumns(Vec<usize>);

impl TagColumns {
    /// Those that the user named. Otherwise, where labels are needed, the `free` ones that hold nothing but ticks.
    pub fn find(
        table: &Table,
        free: &[usize],
        options: &ReadOptions,
        notes: &mut Vec<Message>,
    ) -> Result<Option<Self>> {
        let (columns, named) = (table.columns(), &options.tag_columns);
        if !named.is_empty() {
            let unclear = |name: &str| table.unclear(&format!("which column {} is", quoted(name)), "label_column");
            let found = named.iter().map(|name| find_column(columns, name).ok_or_else(|| unclear(name)));
            return Ok(Some(Self(found.collect::<Result<_>>()?)));
        }
        let cells = |column: usize| {
            table.sample.iter().filter_map(move |row| row.cells.get(column)).filter(|cell| !cell.is_blank())
        };
        let is_ticks = |&column: &usize| cells(column).all(|cell| tick(cell).is_some());
        let found: Vec<usize> = free.iter().copied().filter(is_ticks).collect();
        // A column that is still empty may have ticks further down, but shows nothing.
        let used = found.iter().filter(|&&column| cells(column).next().is_some()).count();
        if used < 2 || !table.has_header || options.labels != LabelUse::Required && !options.multi_label {
            return Ok(None);
        }
        notes.push(message!(
            "{}: each of the columns {} is a label; repeat <label_column> to pick others",
            table.name.display(),
            listed(found.iter().map(|&column| &columns[column]))
        ));
        Ok(Some(Self(found)))
    }

    /// A row's labels, unless all these cells are empty. A cell that says neither yes nor no is itself a label.
    pub fn of(&self, cells: &[Cell], names: &[String]) -> Option<Vec<Cell>> {
        let filled = || self.0.iter().filter(|&&column| !cells[column].is_blank());
        let label = |&column: &usize| match tick(&cells[column]) {
            Some(is_ticked) => is_ticked.then(|| names[column].as_str().into()),
            None => Some(cells[column].plain().clone()),
        };
        filled().next().map(|_| filled().filter_map(label).collect())
    }
}
