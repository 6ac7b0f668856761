//! Columns lined up for a terminal. Their widths come from the first rows, so that later ones can stream.

use std::io::Write;
use std::iter::repeat_n;

use textem_corpus::Cell;

use super::sink::{Block, Out, Writer};
use crate::Terminal;
use crate::terminal::printable;

/// One long cell does not push every row's next column further than this.
const WIDEST: usize = 48;

pub(super) struct Aligned {
    out: Out,
    headers: Vec<String>,
    /// Each column's width, and whether it holds numbers.
    columns: Option<Vec<(usize, bool)>>,
}

impl Aligned {
    pub fn new(out: Out, headers: Vec<String>) -> Self {
        Self { out, headers, columns: None }
    }
}

fn push_shown(cell: &Cell, line: &mut String) {
    match *cell {
        // Formatting floats is slow, and a table of shares is almost nothing else.
        Cell::Number(share @ 0.0..9.9) => {
            let digits = (share * 1e4).round() as u32;
            let digit = |place: u32| char::from(b'0' + (digits / place % 10) as u8);
            line.extend([digit(10_000), '.', digit(1_000), digit(100), digit(10), digit(1)]);
        }
        Cell::Number(number) if number.abs() < 100.0 => *line += &format!("{number:.4}"),
        Cell::Number(number) => *line += &format!("{number:.1}"),
        _ => *line += &printable(&cell.text()),
    }
}

fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { console::measure_text_width(text) }
}

fn push_row(row: &[Cell], columns: &[(usize, bool)], text: &mut String) {
    let (start, mut shown) = (text.len(), String::new());
    for (cell, &(column_width, numeric)) in row.iter().zip(columns) {
        shown.clear();
        push_shown(cell, &mut shown);
        let padding = column_width.saturating_sub(width(&shown));
        text.extend(repeat_n(' ', if numeric { padding } else { 0 }));
        text.push_str(&shown);
        text.extend(repeat_n(' ', if numeric { 2 } else { padding + 2 }));
    }
    text.truncate(start + text[start..].trim_end_matches(' ').len());
    text.push('\n');
}

/// Rows lined up under their headers, for a summary.
pub fn lined_up(headers: &[&str], rows: Vec<Vec<super::Value>>) -> String {
    let mut table = Aligned::new(Out::Stdout, headers.iter().map(|&header| header.into()).collect());
    table.text(&rows.into_iter().map(super::sink::cells).collect::<Vec<_>>()).trim_end().to_owned()
}

impl Aligned {
    fn text(&mut self, rows: &[Vec<Cell>]) -> String {
        let mut text = String::new();
        let columns = self.columns.get_or_insert_with(|| {
            let headers: Vec<Cell> = self.headers.iter().map(|header| header.as_str().into()).collect();
            let measure = |column: usize| {
                let cells = || rows.iter().filter_map(|row| row.get(column));
                let widths = cells().chain([&headers[column]]).map(|cell| {
                    let mut shown = String::new();
                    push_shown(cell, &mut shown);
                    width(&shown)
                });
                let numeric = cells().all(|cell| matches!(cell, Cell::Integer(_) | Cell::Number(_) | Cell::Empty));
                (widths.max().unwrap_or(0).min(WIDEST), numeric)
            };
            let columns: Vec<_> = (0..headers.len()).map(measure).collect();
            if !headers.iter().all(Cell::is_blank) {
                push_row(&headers, &columns, &mut text);
            }
            columns
        });
        rows.iter().for_each(|row| push_row(row, columns, &mut text));
        text
    }
}

impl Writer for Aligned {
    fn write(&mut self, block: Block) -> anyhow::Result<()> {
        let text = self.text(&block.rows);
        Ok(self.out.write_all(text.as_bytes())?)
    }

    fn finish(mut self: Box<Self>, _: &Terminal) -> anyhow::Result<Out> {
        self.write(Block::default()).map(|()| self.out)
    }
}
