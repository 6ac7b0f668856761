//! One sheet of an Excel or OpenDocument workbook. Its filled cells are held in memory.

mod archive;
mod digits;
mod values;

use std::fs::File;
use std::io::Seek;
use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};

use super::columns::names_text;
use super::header::TOP_ROWS;
use super::{Row, Rows};
use crate::ReadOptions;
use crate::options::Allowance;
use crate::source::Source;
use archive::Archive;
use textem_corpus::internal::guarded;
use textem_corpus::internal::{listed, quoted};
use textem_corpus::{Cell, Error, Message, Result, Typed, message};

/// calamine keeps all of a workbook's strings, which take about this many times the room that they do in the file.
const UNPACKED: usize = 4;

/// A cell with its row and column.
type Placed = ((u32, u32), Cell);

pub(super) struct Sheet {
    cells: Peekable<std::vec::IntoIter<Placed>>,
    first_column: u32,
    width: usize,
}

impl Sheet {
    /// Opens the sheet that the options name; or else the only one with data, or the only one with the text column.
    pub fn open(source: Source, options: &ReadOptions, notes: &mut Vec<Message>) -> Result<Self> {
        let path = &source.name.clone();
        guarded(|| Self::read(source, path, options, notes), || unreadable(path)("damaged"))
    }

    fn read(source: Source, path: &Path, options: &ReadOptions, notes: &mut Vec<Message>) -> Result<Self> {
        let is_archive = source.head.starts_with(b"PK");
        let (file, mut allowance) = (source.into_file()?, options.allowance(path, "save it as CSV, which is streamed"));
        let held = UNPACKED.saturating_mul(file.metadata().map_err(Error::io(path))?.len() as usize);
        allowance.take(held)?;
        if is_archive {
            let archive = Archive::open(&file).map_err(unreadable(path))?;
            allowance.take(usize::try_from(archive.strings).unwrap_or(usize::MAX).saturating_sub(held))?;
            archive.verify().map_err(unreadable(path))?;
            (&file).rewind().map_err(Error::io(path))?;
        }
        let file = Arc::new(file);
        let mut workbook = calamine::open_workbook_auto_from_rs(Arc::clone(&file)).map_err(unreadable(path))?;

        let wanted = |sheet: &&calamine::Sheet| match &options.sheet {
            Some(name) => sheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
            None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
        };
        let names: Vec<String> =
            workbook.sheets_metadata().iter().filter(wanted).map(|sheet| sheet.name.clone()).collect();
        let mut sheets = Vec::new();
        for name in &names {
            let cells = filled_cells(&mut workbook, name, path, options.keep_types, &mut allowance)?;
            sheets.extend((names.len() == 1 || !cells.is_empty()).then_some((name, cells)));
        }
        let several = sheets.len() > 1;
        sheets.retain(|(_, cells)| !several || has_text_column(cells, options));
        let Ok([(name, mut cells)]) = <[_; 1]>::try_from(sheets) else {
            let names = listed(workbook.sheet_names());
            return Err(Error::input(
                path,
                None,
                message!(
                    "cannot tell which sheet holds the documents: the sheets are {}; pick one with <sheet>",
                    names
                ),
            ));
        };
        if let Sheets::Xlsx(_) = workbook {
            digits::restore(&mut cells, &file).map_err(unreadable(path))?;
        }
        if several {
            notes.push(message!("{}: only sheet {} is read; <sheet> picks another", path.display(), quoted(name)));
        }
        let first_column = cells.iter().map(|&((_, column), _)| column).min().unwrap_or(0);
        let width = cells.iter().map(|&((_, column), _)| (column - first_column) as usize + 1).max().unwrap_or(0);
        Ok(Self { cells: cells.into_iter().peekable(), first_column, width })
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
    keep_types: bool,
    allowance: &mut Allowance<'_>,
) -> Result<Vec<Placed>> {
    let mut cells = Vec::new();
    let mut keep = |place, data: Data, format: Option<Arc<str>>| {
        let format = format.filter(|_| matches!(data, Data::Int(_) | Data::Float(_) | Data::DateTime(_)));
        let typed = Typed { format, ..values::typed(data) };
        let says_more = typed.format.is_some() || typed.number.is_some() || typed.time.is_some();
        let cell = typed.into_cell(keep_types && says_more);
        if !cell.is_blank() {
            allowance.take_cell(&cell)?;
            cells.push((place, cell));
        }
        Ok::<_, Error>(())
    };
    if let Sheets::Xlsx(workbook) = workbook {
        let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable(path))?;
        let codes = reader.styles().iter().map(|style| Some(&*style.number_format.as_ref()?.format_code));
        let formats: Vec<_> = codes.map(|code| code.filter(|&code| code != "General").map(Arc::from)).collect();
        while let Some((found, style)) = reader.next_cell_with_style_id().map_err(unreadable(path))? {
            keep(found.get_position(), found.get_value().clone().into(), formats.get(style).cloned().flatten())?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(unreadable(path))?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.used_cells() {
            keep((top + row as u32, left + column as u32), data.clone(), None)?;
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
    fn width(&self) -> Option<usize> {
        Some(self.width)
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        let Some(&((row, _), _)) = self.cells.peek() else { return Ok(None) };
        let mut cells = Vec::new();
        while let Some(((_, column), cell)) = self.cells.next_if(|(place, _)| place.0 == row) {
            cells.resize(((column - self.first_column) as usize).min(textem_corpus::limits::COLUMNS), Cell::Empty);
            cells.push(cell);
        }
        Ok(Some(Row { line: u64::from(row) + 1, cells, ..Row::default() }))
    }
}
