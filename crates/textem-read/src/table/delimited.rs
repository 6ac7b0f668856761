//! CSV and its relatives.

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::columns::names_text;
use super::exports::starts_export;
use super::header::TOP_ROWS;
use super::{Row, Rows, is_debris};
use crate::text::Text;
use crate::{Format, ReadOptions};
use textem_corpus::{Cell, Result, Typed, limits};

/// Stands for the separator of a file with one column. No UTF-8 text has this byte.
const NO_SEPARATOR: u8 = 0xff;

/// How a CSV file was saved, so that output can be saved the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// The byte between cells, for a `.csv` file. A table with tabs under any other name gives a comma.
    pub separator: u8,
    /// Whether it starts with a byte order mark.
    pub bom: bool,
}

/// Splits records into cells.
struct Parser {
    core: csv_core::Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    written: usize,
    cells: usize,
    /// The separator, if a space follows each in the file's first line. A quote may then open a cell after that space.
    padded: Option<char>,
}

impl Parser {
    fn new(separator: u8, sample: &str) -> Self {
        let (letter, first) = (char::from(separator), sample.lines().next().unwrap_or_default());
        let is_padded = b",;".contains(&separator)
            && first.contains(letter)
            && first.split(letter).skip(1).all(|cell| cell.starts_with(' '));
        Self {
            core: ReaderBuilder::new().delimiter(separator).build(),
            bytes: vec![0; 256],
            ends: vec![0; 16],
            written: 0,
            cells: 0,
            padded: is_padded.then_some(letter),
        }
    }

    fn start(&mut self) {
        self.core.reset();
        (self.written, self.cells) = (0, 0);
    }

    /// Takes one more line, and says whether it ends the record.
    fn feed(&mut self, line: &str) -> bool {
        let ending = if line.ends_with(['\n', '\r']) { "" } else { "\n" };
        let Some(separator) = self.padded else { return self.take(line) || self.take(ending) };
        let mut cells = self.cells;
        line.split_inclusive(separator).chain([ending]).any(|part| {
            let starts_cell = std::mem::replace(&mut cells, self.cells) < self.cells;
            self.take(if starts_cell && part.starts_with(" \"") { &part[1..] } else { part })
        })
    }

    fn take(&mut self, part: &str) -> bool {
        let mut input = part.as_bytes();
        while !input.is_empty() {
            let (result, read, written, cells) =
                self.core.read_record(input, &mut self.bytes[self.written..], &mut self.ends[self.cells..]);
            (input, self.written, self.cells) = (&input[read..], self.written + written, self.cells + cells);
            match result {
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull if self.cells > limits::COLUMNS => return true,
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::Record | ReadRecordResult::End => return true,
            }
        }
        false
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        let ends = &self.ends[..self.cells];
        let text = |(&start, &end)| str::from_utf8(&self.bytes[start..end]).expect("cells are cut at ASCII bytes");
        [0].iter().chain(ends).zip(ends).map(text)
    }

    /// Whether each cell that spans lines stands in `record` as a correct writer would put it. A stray quote that
    /// swallows the rows after it fails this.
    fn is_well_quoted(&self, record: &str) -> bool {
        self.cells().filter(|cell| cell.contains(['\n', '\r'])).all(|cell| record.contains(&in_quotes(cell)))
    }

    /// Whether every cell of a tab-separated `line` that opens with a quote also ends with it.
    fn is_strictly_quoted(&self, line: &str) -> bool {
        let rest = self.cells().try_fold(line.trim_start_matches('\u{feff}'), |rest, cell| {
            let after =
                if rest.starts_with('"') { rest.strip_prefix(&in_quotes(cell)) } else { rest.strip_prefix(cell) }?;
            Some(after.strip_prefix('\t').unwrap_or(after))
        });
        rest.is_some()
    }
}

fn in_quotes(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// The separator that makes `sample` a table. Unless it is `known` to be one, prose with commas must not pass.
pub(crate) fn find_separator(sample: &str, options: &ReadOptions, known: bool) -> Option<u8> {
    if let Some(separator) = options.separator.or_else(|| declared_separator(sample)) {
        return Some(separator);
    }
    let tables = b"\t;,|".map(|separator| (separator, sample_rows(sample, separator)));
    let header = |rows: &[Vec<String>]| {
        rows.iter()
            .take(TOP_ROWS)
            .position(|row| row.len() > 1 && row.iter().any(|cell| names_text(cell, options)))
            .or(rows.first().filter(|row| starts_export(row)).map(|_| 0))
    };
    let headed = tables.iter().filter_map(|(separator, rows)| {
        Some((header(rows).filter(|&row| known || row == 0 || regularity(&rows[row..]) > 0.5)?, *separator))
    });
    if let Some((_, separator)) = headed.min_by_key(|&(row, _)| row) {
        return Some(separator);
    } else if tables[0].1.first().is_some_and(|row| names_text(&row[0], options)) {
        return Some(NO_SEPARATOR);
    }

    let score = |(separator, rows): &(u8, Vec<Vec<String>>)| {
        let later_cells = || rows.iter().flat_map(|row| &row[1..]);
        let is_prose = *separator != b'\t'
            && 2 * later_cells().filter(|cell| cell.starts_with(' ')).count() > later_cells().count();
        let is_indented = rows.iter().all(|row| row[0].is_empty());
        let first_splits = rows.first().is_some_and(|row| row.len() > 1 && !row[1].starts_with(' '));
        match regularity(rows) {
            share if known && share >= 0.7 && (!is_prose || rows.len() > 5) => share - if is_prose { 0.2 } else { 0.0 },
            share if known && first_splits => 0.1 + share / 4.0,
            share if share >= 0.8 && !is_prose && !is_indented && rows.len() > 1 => share,
            _ => 0.0,
        }
    };
    let best = tables.iter().rev().map(|table| (score(table), table.0)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|&(score, _)| score > 0.0).map(|(_, separator)| separator).or(known.then_some(NO_SEPARATOR))
}

/// Excel's `sep=;` line.
fn declared_separator(sample: &str) -> Option<u8> {
    match sample.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\n' | b'\r', ..] if separator.is_ascii() => Some(*separator),
        _ => None,
    }
}

fn sample_rows(sample: &str, separator: u8) -> Vec<Vec<String>> {
    let (mut parser, mut rows) = (Parser::new(separator, sample), Vec::new());
    for line in sample.split_inclusive(['\n', '\r']).filter(|line| !is_debris(line)) {
        if parser.feed(line) {
            // A line that is only a byte order mark has no cells.
            rows.extend((parser.cells > 0).then(|| parser.cells().map(str::to_owned).collect()));
            parser.start();
            if rows.len() == super::SAMPLE_ROWS {
                break;
            }
        }
    }
    rows
}

/// The share of rows that have the commonest number of cells, if that is above one. A title does not count.
fn regularity(rows: &[Vec<String>]) -> f64 {
    let title = rows.iter().take(rows.len() / 3).take(TOP_ROWS).position(|row| row.len() > 1).unwrap_or(0);
    let mut widths: Vec<usize> = rows[title..].iter().map(Vec::len).collect();
    widths.sort_unstable();
    let commonest = widths.chunk_by(|a, b| a == b).filter(|run| run[0] > 1).map(<[usize]>::len).max();
    commonest.unwrap_or(0) as f64 / widths.len().max(1) as f64
}

pub(super) struct Delimited {
    pub dialect: Dialect,
    separator: u8,
    /// Tab-separated files are often written with no quoting at all, so a broken quote there is only text.
    may_lack_quoting: bool,
    keep_types: bool,
    text: Text,
    parser: Parser,
    folded: u64,
}

impl Delimited {
    pub fn open(mut text: Text, format: Format, options: &ReadOptions) -> Result<Self> {
        let sample = text.sample()?;
        let tabs =
            format == Format::Tsv && options.separator.is_none() && (options.format.is_some() || sample.contains('\t'));
        let separator = if tabs { b'\t' } else { find_separator(sample, options, true).unwrap_or(NO_SEPARATOR) };
        let parser = Parser::new(separator, sample);
        if declared_separator(sample).is_some() {
            text.next_line()?;
        }
        let suits_csv = separator != NO_SEPARATOR && (separator != b'\t' || text.extension == "csv");
        let dialect = Dialect { separator: if suits_csv { separator } else { b',' }, bom: text.has_bom };
        let may_lack_quoting = separator == b'\t' || format == Format::Tsv && separator == NO_SEPARATOR;
        Ok(Self { dialect, separator, may_lack_quoting, keep_types: options.keep_types, text, parser, folded: 0 })
    }

    /// Reads the record whose first line has this length. Returns its length and cells, unless its quotes are broken.
    fn quoted_record(&mut self, mut length: usize) -> Result<Option<(usize, Vec<Cell>)>> {
        self.parser.start();
        let mut start = 0;
        while !self.parser.feed(&self.text.pending()[start..length]) {
            (start, length) = (length, self.text.line_end(length)?);
            if start == length {
                return Ok(None);
            }
        }
        let record = &self.text.pending()[..length];
        let sound = match start {
            0 => !self.may_lack_quoting || self.parser.is_strictly_quoted(record),
            _ => self.parser.is_well_quoted(record),
        };
        Ok(sound.then(|| (length, self.parser.cells().map(Cell::from).collect())))
    }
}

impl Rows for Delimited {
    fn next_row(&mut self) -> Result<Option<Row>> {
        loop {
            let (line, length) = (self.text.line(), self.text.line_end(0)?);
            if length == 0 {
                return Ok(None);
            } else if is_debris(&self.text.pending()[..length]) {
                self.text.consume(length);
                continue;
            }
            let has_quotes = self.text.pending()[..length].contains('"');
            let (length, cells) = match if has_quotes { self.quoted_record(length)? } else { None } {
                Some(record) => record,
                None if !has_quotes || self.may_lack_quoting => {
                    let record = self.text.pending()[..length].trim_end_matches(['\n', '\r']);
                    let cells: Vec<Cell> = match self.separator {
                        NO_SEPARATOR => vec![record.into()],
                        separator => {
                            record.splitn(limits::COLUMNS + 1, char::from(separator)).map(Cell::from).collect()
                        }
                    };
                    (length, cells)
                }
                None => {
                    return Err(self.text.error(
                        line,
                        "a quote opens here and is not closed; write a quote inside a quoted cell as \"\"",
                    ));
                }
            };
            self.text.consume(length);
            let folded = self.folded;
            self.folded += self.text.line().saturating_sub(line + 1);
            // In a single column, `""` is how an empty text differs from a blank line.
            if cells.iter().any(|cell| !cell.is_blank()) || has_quotes && self.separator == NO_SEPARATOR {
                let cells = if self.keep_types { cells.into_iter().map(typed).collect() } else { cells };
                return Ok(Some(Row { line, folded, cells, pause: self.text.would_wait(), ..Row::default() }));
            }
        }
    }
}

/// A cell stands for a number if a spreadsheet would give it back as it is written: `12.5`, but not `007` or `1.10`.
fn typed(cell: Cell) -> Cell {
    /// From here on, digits are more likely an id, which a spreadsheet would show as 1.2E+11.
    const LONG: f64 = 1e11;
    let text = cell.text();
    match text.parse::<f64>() {
        Ok(number) if number.abs() < LONG && text != "-0" && number.to_string() == text => {
            Typed { number: Some(number), ..cell.into() }.into_cell(true)
        }
        _ => cell,
    }
}
