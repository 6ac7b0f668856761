//! An Excel workbook. Text goes into string cells, which are never run as formulas.

use std::collections::{HashMap, HashSet};

use anyhow::ensure;
use rust_xlsxwriter::{Format, Worksheet, XlsxError};
use textem_corpus::{Cell, Time, TimeKind};

use super::sink::{Block, Out, Writer};
use crate::Terminal;

const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
/// Excel counts in UTF-16, where an emoji is two.
const MOST_CHARACTERS: usize = 32_767;
/// Excel keeps 15 digits, so longer ids stay text.
const EXACT: u64 = 10_u64.pow(15);
/// From here on, a number without a format is shown as 1.2E+11.
const LONG: f64 = 1e11;
/// Excel's number for 1970-01-01, and for the days on which its calendar is right: 1900-03-01 to 9999-12-31.
const EPOCH: f64 = 25_569.0;
const CALENDAR: std::ops::Range<f64> = 61.0..2_958_466.0;
/// In a narrower column, a number with a format may be shown as `#####`.
const WIDE: f64 = 23.0;

pub(super) struct Workbook {
    out: Out,
    book: rust_xlsxwriter::Workbook,
    rows: u32,
    shortened: usize,
    formats: Formats,
}

impl Workbook {
    pub fn new(out: Out, headers: &[String]) -> anyhow::Result<Self> {
        ensure!(headers.len() <= MOST_COLUMNS, "a sheet holds at most {MOST_COLUMNS} columns; write CSV or Parquet");
        let mut book = rust_xlsxwriter::Workbook::new();
        let (sheet, bold) = (book.add_worksheet_with_constant_memory()?, Format::new().set_bold());
        sheet.set_freeze_panes(1, 0)?.write_row_with_format(0, 0, headers, &bold)?;
        Ok(Self { out, book, rows: 1, shortened: 0, formats: Formats::default() })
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

/// The number and the format by which a sheet holds the cell, if it can.
fn number(cell: &Cell) -> Option<(f64, Option<&str>)> {
    let plain = |number: f64| (number, (number.fract() == 0.0 && (LONG..1e21).contains(&number.abs())).then_some("0"));
    match cell {
        Cell::Integer(integer) if integer.unsigned_abs() < EXACT => Some(plain(*integer as f64)),
        Cell::Number(number) if number.is_finite() => Some(plain(*number)),
        Cell::Typed(typed) => {
            let (number, format) = match typed.time {
                Some(time) => days(time).map(|(days, format)| (days, Some(format)))?,
                None => typed.number.map(plain).or_else(|| number(&typed.plain))?,
            };
            Some((number, typed.format.as_deref().or(format)))
        }
        _ => None,
    }
}

fn days(time: Time) -> Option<(f64, &'static str)> {
    let days = time.nanos as f64 / Time::DAY as f64;
    let date = Some(days + EPOCH).filter(|date| CALENDAR.contains(date));
    Some(match time.kind {
        TimeKind::Date => (date?, "yyyy-mm-dd"),
        TimeKind::Local => (date?, "yyyy-mm-dd hh:mm:ss"),
        TimeKind::Utc => (date?, r#"yyyy-mm-dd hh:mm:ss "UTC""#),
        TimeKind::Clock => (days, "hh:mm:ss"),
        TimeKind::Duration => (days, "[hh]:mm:ss"),
    })
}

/// The number formats in use, and the columns that have been widened for them.
#[derive(Default)]
struct Formats {
    by_code: HashMap<String, Format>,
    columns: HashSet<u16>,
}

impl Formats {
    fn prepare(&mut self, code: &str, sheet: &mut Worksheet, column: u16) -> Result<&Format, XlsxError> {
        if self.columns.insert(column) {
            sheet.set_column_width(column, WIDE)?;
        }
        Ok(self.by_code.entry(code.into()).or_insert_with(|| Format::new().set_num_format(code)))
    }
}

impl Writer for Workbook {
    fn write(&mut self, block: Block) -> anyhow::Result<()> {
        let sheet = self.book.worksheet_from_index(0)?;
        for row in block.rows {
            ensure!(self.rows < MOST_ROWS, "a sheet holds at most {MOST_ROWS} rows; write CSV or Parquet");
            for (column, cell) in (0..).zip(row) {
                match (cell.plain(), number(&cell)) {
                    (_, Some((number, None))) => sheet.write_number(self.rows, column, number),
                    (_, Some((number, Some(code)))) => {
                        let format = self.formats.prepare(code, sheet, column)?;
                        sheet.write_number_with_format(self.rows, column, number, format)
                    }
                    (Cell::Empty, _) => continue,
                    (Cell::Number(number), _) if number.is_nan() => continue,
                    (Cell::Json(json), _) if let Ok(truth) = json.parse() => {
                        sheet.write_boolean(self.rows, column, truth)
                    }
                    (cell, None) => {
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
