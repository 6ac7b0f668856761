//! Several labels a document, in several columns: one for each label with a tick in it, or any that hold labels' names.

use textem_corpus::internal::{find_column, listed, quoted};
use textem_corpus::{Cell, Message, Result, message};

use super::Table;
use crate::{LabelUse, ReadOptions};

const TICKS: [&str; 7] = ["x", "y", "yes", "true", "✓", "✔", "checked"];
const CROSSES: [&str; 5] = ["n", "no", "false", "-", "unchecked"];

const MISSING: [&str; 6] = ["?", "na", "n/a", "#n/a", "nan", "null"];
/// A column is one of ticks if this share of its filled cells are. The others are then mistakes to be named.
const TICKED_SHARE: f64 = 0.8;

fn is_among(cell: &Cell, marks: &[&str]) -> bool {
    let text = cell.text();
    marks.iter().any(|mark| mark.eq_ignore_ascii_case(text.trim()))
}

fn is_filled(cell: &Cell) -> bool {
    !cell.is_blank() && !is_among(cell, &MISSING)
}

/// Whether a cell says yes or no, if it says either.
fn tick(cell: &Cell) -> Option<bool> {
    let is_ticked = cell.number() == Some(1.0) || is_among(cell, &TICKS);
    (is_ticked || cell.number() == Some(0.0) || is_among(cell, &CROSSES)).then_some(is_ticked)
}

/// Each with whether it holds ticks, and not names.
pub(super) struct TagColumns(Vec<(usize, bool)>);

impl TagColumns {
    /// Those that the user named. Otherwise, where labels are needed, the `free` ones that hold nothing but ticks.
    pub fn find(
        table: &Table,
        free: &[usize],
        options: &ReadOptions,
        notes: &mut Vec<Message>,
    ) -> Result<Option<Self>> {
        let (columns, named) = (table.columns(), &options.tag_columns);
        let cells = |column: usize| {
            table.sample.iter().filter_map(move |row| row.cells.get(column)).filter(|cell| is_filled(cell))
        };
        let is_ticks = |&column: &usize| {
            cells(column).filter_map(tick).count() as f64 >= TICKED_SHARE * cells(column).count() as f64
        };
        let of = |found: Vec<usize>| {
            let with_kind = |column| (column, is_ticks(&column) && cells(column).next().is_some());
            Some(Self(found.into_iter().map(with_kind).collect()))
        };
        if !named.is_empty() {
            let unclear = |name: &str| table.unclear(&format!("which column {} is", quoted(name)), "label_column");
            let found = named.iter().map(|name| find_column(columns, name).ok_or_else(|| unclear(name)));
            return Ok(of(found.collect::<Result<_>>()?));
        }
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
        Ok(of(found))
    }

    /// A row's labels, unless all these cells are empty. In a column of names, a cell is itself a label.
    pub fn of(&self, cells: &[Cell], names: &[String]) -> Result<Option<Vec<Cell>>, Message> {
        let filled = || self.0.iter().filter(|(column, _)| is_filled(&cells[*column]));
        let label = |&(column, holds_ticks): &(usize, bool)| match tick(&cells[column]) {
            Some(is_ticked) => is_ticked.then(|| Ok(names[column].trim().into())),
            None if holds_ticks => Some(Err(message!(
                "column {} has {}, which is neither a tick nor a cross; write 1 or 0",
                quoted(&names[column]),
                quoted(&cells[column].text())
            ))),
            None => Some(Ok(cells[column].plain().clone())),
        };
        filled().next().map(|_| filled().filter_map(label).collect()).transpose()
    }
}
