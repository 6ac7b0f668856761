//! An Excel workbook. Text goes into string cells, which are never run as formulas.

use anyhow::ensure;
use textem_corpus::Cell;

use super::sink::{Block, Out, Writer};
use crate::Terminal;

const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
/// Excel counts in UTF-16, where an emoji is two.
const MOST_CHARACTERS: usize = 32_767;
/// Excel keeps 15 digits, so longer ids stay text.
const EXACT: u64 = 10_u64.pow(15);

pub(super) struct Workbook {
    out: Out,
    book: rust_xlsxwriter::Workbook,
    rows: u32,
    shortened: usize,
}

impl Workbook {
    pub fn new(out: Out, headers: &[String]) -> anyhow::Result<Self> {
        ensure!(headers.len() <= MOST_COLUMNS, "a sheet holds at most {MOST_COLUMNS} columns; write CSV or Parquet");
        let mut book = rust_xlsxwriter::Workbook::new();
        let (sheet, bold) = (book.add_worksheet_with_constant_memory()?, rust_xlsxwriter::Format::new().set_bold());
        sheet.set_freeze_panes(1, 0)?.write_row_with_format(0, 0, headers, &bold)?;
        Ok(Self { out, book, rows: 1, shortened: 0 })
    }
}

/// How many bytes of `text` fit in a cell.
fn fitting(text: &str) -> usize {
    let mut units = 0;
    let first_over = text.char_indices().find(|(_, letter)| {
        units += letter.len_utf16();
        units > MOST_CHARACTERS
    });
    first_over.map_or(text.len(), |(place, _)| place)
}

impl Writer for Workbook {
    fn write(&mut self, block: Block) -> anyhow::Result<()> {
        let sheet = self.book.worksheet_from_index(0)?;
        for row in block.rows {
            ensure!(self.rows < MOST_ROWS, "a sheet holds at most {MOST_ROWS} rows; write CSV or Parquet");
            for (column, cell) in (0..).zip(row) {
                match cell {
                    Cell::Empty => continue,
                    Cell::Number(number) if !number.is_finite() => continue,
                    Cell::Json(ref json) if let Ok(truth) = json.parse() => {
                        sheet.write_boolean(self.rows, column, truth)
                    }
                    Cell::Integer(integer) if integer.unsigned_abs() < EXACT => {
                        sheet.write_number(self.rows, column, integer as f64)
                    }
                    Cell::Number(number) => sheet.write_number(self.rows, column, number),
                    cell => {
                        let text = cell.text();
                        let end = fitting(&text);
                        self.shortened += usize::from(end < text.len());
                        sheet.write_string(self.rows, column, &text[..end])
                    }
                }?;
            }
            self.rows += 1;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, terminal: &Terminal) -> anyhow::Result<Out> {
        if self.shortened > 0 {
            terminal.warn(format!(
                "{} cells were cut to Excel's {MOST_CHARACTERS} characters; CSV keeps them whole",
                self.shortened
            ));
        }
        self.book.save_to_writer(&mut self.out)?;
        Ok(self.out)
    }
}
