//! Finds a spreadsheet's header: on top, under a title, or nowhere.

use super::columns::{names_text, words};
use super::exports::is_known_header;
use super::{Row, Table};
use crate::ReadOptions;
use textem_corpus::internal::listed;
use textem_corpus::internal::same_name;
use textem_corpus::{Cell, Error, Message, Result, message};

/// A header is among this many rows from the top.
pub(super) const TOP_ROWS: usize = 20;

/// The number of cells up to the last that is not blank.
pub(super) fn extent(row: &Row) -> usize {
    row.cells.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1)
}

fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_blank()).count()
}

fn upper_quartile(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts: Vec<usize> = counts.collect();
    counts.sort_unstable();
    counts[counts.len() * 3 / 4]
}

impl Table {
    /// Takes the header, and any title above it, off the sample, and names the columns.
    pub(super) fn take_header(&mut self, options: &ReadOptions, notes: &mut Vec<Message>) -> Result<()> {
        let rows = &*self.sample.make_contiguous();
        let header = match options.header {
            _ if rows.is_empty() => return Ok(()),
            Some(false) => None,
            _ => {
                match named_header(rows, options) {
                    Some(place) => Some(place),
                    None => {
                        let place = first_full_row(rows);
                        let verdict = options.header.or_else(|| is_header(&rows[place], &rows[place + 1..]));
                        let verdict = verdict.ok_or_else(|| {
                        let cells = listed(rows[place].cells.iter().map(Cell::text));
                        Error::input(
                            &self.name,
                            rows[place].line,
                            message!("cannot tell whether this row ({}) is a header; add <header=true> or <header=false>", cells),
                        )
                    })?;
                        verdict.then_some(place)
                    }
                }
            }
        };
        self.take_header_at(header, options, notes);
        Ok(())
    }

    /// The same, once the header's place is known.
    pub(super) fn take_header_at(&mut self, header: Option<usize>, options: &ReadOptions, notes: &mut Vec<Message>) {
        let rows = &*self.sample.make_contiguous();
        let (name, rows) = (self.name.display(), &rows[header.unwrap_or(0)..]);
        let used = rows.iter().map(extent).max().unwrap_or(0).max(1);
        let mut columns: Vec<String> = (1..=used).map(|number| number.to_string()).collect();
        if let Some(place) = header {
            if self.dialect.is_some() {
                self.width = rows[0].cells.len();
            }
            for (column, cell) in columns.iter_mut().zip(&rows[0].cells).filter(|(_, cell)| !cell.is_blank()) {
                *column = cell.to_string();
            }
            if place > 0 {
                notes.push(message!(
                    "{}: the header is on line {}, and what stands above it is taken for a title",
                    name,
                    rows[0].line
                ));
            }
            self.sample.drain(..=place);
        } else {
            if self.dialect.is_some() {
                self.width = upper_quartile(rows.iter().map(|row| row.cells.len()));
            }
            if options.header.is_none() {
                notes.push(message!(
                    "{}: no header found, so the first row is a document; <header=true> says otherwise",
                    name
                ));
            }
        }
        columns.truncate(self.width);
        (self.columns, self.has_header) = (columns.into(), header.is_some());
    }
}

/// The first row that names the text column. Further down, one cell that reads "text" may be a mere value.
fn named_header(rows: &[Row], options: &ReadOptions) -> Option<usize> {
    let names_other =
        |row: &Row| row.cells.iter().any(|cell| ["label", "id"].iter().any(|name| same_name(&cell.text(), name)));
    let top = &rows[..rows.len().min(TOP_ROWS)];
    let first_full = first_full_row(rows);
    let is_named = |(place, row): (usize, &Row)| {
        let named = row.cells.iter().any(|cell| names_text(&cell.text(), options));
        named
            && (place == first_full
                || names_other(row)
                || !options.text_columns.is_empty()
                || place < 3 && rows.iter().all(|row| filled(row) <= 1))
    };
    top.iter().enumerate().position(is_named).or(is_known_header(&rows[first_full]).then_some(first_full))
}

/// Titles and notes fill far fewer cells than the table under them.
fn first_full_row(rows: &[Row]) -> usize {
    let full = upper_quartile(rows.iter().map(filled));
    rows.iter().take(TOP_ROWS).position(|row| filled(row) > full / 2).unwrap_or(0)
}

/// Whether `top` is unlike the rows below it; `None` if nothing speaks either way.
fn is_header(top: &Row, below: &[Row]) -> Option<bool> {
    let (mut for_header, mut against) = (0, 0);
    for column in 0..below.iter().map(extent).max().unwrap_or(0) {
        let cell = top.cells.get(column).unwrap_or(&Cell::Empty);
        let values: Vec<&Cell> =
            below.iter().filter_map(|row| row.cells.get(column)).filter(|cell| !cell.is_blank()).collect();
        let (text, most) = (cell.text(), |test: &dyn Fn(&Cell) -> bool| {
            10 * values.iter().filter(|cell| test(cell)).count() > 8 * values.len()
        });
        let is_code =
            |cell: &Cell| words(&cell.text()) <= 2 && cell.text().contains(|letter: char| letter.is_ascii_digit());
        if values.is_empty() {
            continue;
        } else if cell.is_blank() {
            // Only an index column, which comes first, goes without a name.
            against += usize::from(column > 0);
        } else if most(&is_code) {
            let alike = if most(&|cell| cell.number().is_some()) { cell.number().is_some() } else { is_code(cell) };
            *(if alike { &mut against } else { &mut for_header }) += 2;
        } else if values.iter().any(|value| value.text() == text) {
            against += 2;
        } else if most(&|cell| words(&cell.text()) > 2) {
            let asks = text.trim_end().ends_with(['?', ':', '？'])
                && !most(&|cell| cell.text().trim_end().ends_with(['?', '？']));
            for_header += usize::from(words(&text) <= 2 || asks);
        } else if values.len() >= 10 && most(&|cell| values.iter().filter(|value| **value == cell).count() > 1) {
            for_header += 1;
        }
    }
    let is_name = |cell: &Cell| words(&cell.text()) <= 2 && cell.number().is_none();
    match for_header.cmp(&against) {
        std::cmp::Ordering::Equal if filled(top) == 1 && !below.is_empty() => Some(false),
        std::cmp::Ordering::Equal => top.cells.iter().all(is_name).then_some(true),
        order => Some(order.is_gt()),
    }
}
