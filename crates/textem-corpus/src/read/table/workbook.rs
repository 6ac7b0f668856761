//! One sheet of an Excel or OpenDocument workbook. A workbook is read whole, as its format requires.

use std::io::{Cursor, Read};

use calamine::{Data, Range, Reader, SheetType, SheetVisible};

use super::columns::names_text;
use super::header::TOP_ROWS;
use super::{Row, Rows};
use crate::error::{listed, quoted};
use crate::read::source::Source;
use crate::{Cell, Error, ReadOptions, Result};

pub(super) struct Sheet {
    rows: calamine::IntoRows<Data>,
    line: u64,
}

impl Sheet {
    /// Opens the sheet that the options name; or else the only one with data, or the only one with the text column.
    pub fn open(mut source: Source, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Self> {
        let (path, mut bytes) = (&source.name, Vec::new());
        source.bytes.read_to_end(&mut bytes).map_err(Error::io(path))?;
        let unreadable = |error| {
            Error::input(path, None, format!("cannot be read as a workbook ({error}); save it again as .xlsx or CSV"))
        };
        let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(unreadable)?;

        let wanted = |sheet: &&calamine::Sheet| match &options.sheet {
            Some(name) => sheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
            None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
        };
        let names: Vec<String> =
            workbook.sheets_metadata().iter().filter(wanted).map(|sheet| sheet.name.clone()).collect();
        let mut sheets = Vec::new();
        for name in names {
            let cells = workbook.worksheet_range(&name).map_err(unreadable)?;
            sheets.extend((!cells.is_empty()).then_some((name, cells)));
        }
        let several = sheets.len() > 1;
        sheets.retain(|(_, cells)| !several || has_text_column(cells, options));
        let Ok([(name, cells)]) = <[_; 1]>::try_from(sheets) else {
            let names = listed(workbook.sheet_names());
            return Err(Error::input(
                path,
                None,
                format!("cannot tell which sheet holds the documents: the sheets are {names}; pick one with --sheet"),
            ));
        };
        if several {
            notes.push(format!("{}: only sheet {} is read; --sheet picks another", path.display(), quoted(&name)));
        }
        Ok(Self { line: cells.start().map_or(0, |(row, _)| row.into()), rows: cells.into_rows() })
    }
}

fn has_text_column(cells: &Range<Data>, options: &ReadOptions) -> bool {
    cells.rows().take(TOP_ROWS).flatten().any(|cell| matches!(cell, Data::String(text) if names_text(text, options)))
}

impl Rows for Sheet {
    fn next_row(&mut self) -> Result<Option<Row>> {
        Ok(self.rows.find_map(|cells| {
            self.line += 1;
            let cells: Vec<Cell> = cells.into_iter().map(cell).collect();
            cells.iter().any(|cell| !cell.is_blank()).then(|| Row { line: self.line, cells, ..Row::default() })
        }))
    }
}

fn cell(data: Data) -> Cell {
    match data {
        Data::Empty => Cell::Empty,
        Data::Int(integer) => integer.into(),
        Data::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        Data::Float(number) => number.into(),
        Data::Bool(truth) => truth.into(),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => text.into(),
        Data::DateTime(time) if time.is_datetime() && (0.0..3e6).contains(&time.as_f64()) => {
            match time.to_ymd_hms_milli() {
                (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}").into(),
                (year, month, day, hour, minute, second, _) => {
                    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").into()
                }
            }
        }
        Data::DateTime(time) => time.as_f64().into(),
        Data::Error(error) => error.to_string().into(),
    }
}
