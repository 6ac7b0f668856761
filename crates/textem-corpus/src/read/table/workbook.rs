//! One sheet of an Excel or OpenDocument workbook. Its filled cells are held in memory.

use std::fs::File;
use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};

use super::columns::names_text;
use super::header::TOP_ROWS;
use super::{Row, Rows};
use crate::error::{listed, quoted};
use crate::read::options::Allowance;
use crate::read::source::Source;
use crate::{Cell, Error, ReadOptions, Result};

/// calamine keeps all of a workbook's strings, which take about this many times the room that they do in the file.
const UNPACKED: usize = 4;

/// A cell with its row and column.
type Placed = ((u32, u32), Cell);

pub(super) struct Sheet {
    cells: Peekable<std::vec::IntoIter<Placed>>,
    first_column: u32,
}

impl Sheet {
    /// Opens the sheet that the options name; or else the only one with data, or the only one with the text column.
    pub fn open(source: Source, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Self> {
        let path = &source.name.clone();
        let (file, mut allowance) = (source.into_file()?, options.allowance(path, "save it as CSV, which is streamed"));
        allowance.take(UNPACKED.saturating_mul(file.metadata().map_err(Error::io(path))?.len() as usize))?;
        let mut workbook = calamine::open_workbook_auto_from_rs(Arc::new(file)).map_err(unreadable(path))?;

        let wanted = |sheet: &&calamine::Sheet| match &options.sheet {
            Some(name) => sheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
            None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
        };
        let names: Vec<String> =
            workbook.sheets_metadata().iter().filter(wanted).map(|sheet| sheet.name.clone()).collect();
        let mut sheets = Vec::new();
        for name in &names {
            let cells = filled_cells(&mut workbook, name, path, &mut allowance)?;
            sheets.extend((names.len() == 1 || !cells.is_empty()).then_some((name, cells)));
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
            notes.push(format!("{}: only sheet {} is read; --sheet picks another", path.display(), quoted(name)));
        }
        let first_column = cells.iter().map(|&((_, column), _)| column).min().unwrap_or(0);
        Ok(Self { cells: cells.into_iter().peekable(), first_column })
    }
}

fn unreadable<E: ToString>(path: &Path) -> impl Fn(E) -> Error {
    move |error| {
        let problem = format!("cannot be read as a workbook ({}); save it again as .xlsx or CSV", error.to_string());
        Error::input(path, None, problem)
    }
}

/// Row by row. Where it can, this goes around calamine's ranges, which one stray cell can swell to gigabytes.
fn filled_cells(
    workbook: &mut Sheets<Arc<File>>,
    name: &str,
    path: &Path,
    allowance: &mut Allowance<'_>,
) -> Result<Vec<Placed>> {
    let mut cells = Vec::new();
    let mut keep = |place, data| {
        let cell = cell(data);
        if !cell.is_blank() {
            allowance.take_cell(&cell)?;
            cells.push((place, cell));
        }
        Ok::<_, Error>(())
    };
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable(path))?;
        while let Some(found) = reader.next_cell().map_err(unreadable(path))? {
            keep(found.get_position(), found.get_value().clone().into())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(unreadable(path))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            keep((top + row as u32, left + column as u32), data.clone())?;
        }
    }
    cells.sort_by_key(|&(place, _)| place);
    Ok(cells)
}

fn has_text_column(cells: &[Placed], options: &ReadOptions) -> bool {
    let mut top = cells.chunk_by(|(first, _), (second, _)| first.0 == second.0).take(TOP_ROWS).flatten();
    top.any(|(_, cell)| names_text(&cell.text(), options))
}

impl Rows for Sheet {
    fn next_row(&mut self) -> Result<Option<Row>> {
        let Some(&((row, _), _)) = self.cells.peek() else { return Ok(None) };
        let mut cells = Vec::new();
        while let Some(((_, column), cell)) = self.cells.next_if(|(place, _)| place.0 == row) {
            cells.resize(((column - self.first_column) as usize).min(crate::limits::COLUMNS), Cell::Empty);
            cells.push(cell);
        }
        Ok(Some(Row { line: u64::from(row) + 1, cells, ..Row::default() }))
    }
}

fn cell(data: Data) -> Cell {
    match data {
        // A formula that failed, as a lookup does with #N/A, gave no value.
        Data::Empty | Data::Error(_) => Cell::Empty,
        Data::Int(integer) => integer.into(),
        Data::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        Data::Float(number) => number.into(),
        Data::Bool(truth) => truth.into(),
        Data::String(text) | Data::DurationIso(text) => text.into(),
        Data::DateTimeIso(text) => text.trim_end_matches("T00:00:00").replace('T', " ").into(),
        Data::DateTime(time) if (0.0..3e6).contains(&time.as_f64()) => written(time).into(),
        Data::DateTime(time) => time.as_f64().into(),
    }
}

fn written(time: ExcelDateTime) -> String {
    // A time of day is stored as a part of day 0.
    if time.is_duration() || time.as_f64() < 1.0 {
        let seconds = (time.as_f64() * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
