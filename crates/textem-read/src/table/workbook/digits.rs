//! Ids that a program wrote into an `.xlsx` file with more digits than a float has. calamine gives only the float.

use std::fs::File;
use std::io::BufReader;

use foldhash::HashMap;
use quick_xml::events::Event;
use zip::ZipArchive;

use super::Placed;
use textem_corpus::Cell;

/// From here on, a float does not have every integer.
const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Gives such cells the digits that the file has. Sheets are told apart by the value at the cell's place.
pub(super) fn restore(cells: &mut [Placed], file: &File) -> Result<(), Box<dyn std::error::Error>> {
    let is_numeric = |cell: &Cell| !matches!(cell.plain(), Cell::Text(_));
    let rounded =
        cells.iter_mut().filter(|(_, cell)| is_numeric(cell) && cell.number().is_some_and(|it| it.abs() >= INEXACT));
    let mut rounded: HashMap<_, _> = rounded.map(|(place, cell)| (*place, cell)).collect();
    if rounded.is_empty() {
        return Ok(());
    }
    let (mut parts, mut buffer) = (ZipArchive::new(BufReader::new(file))?, Vec::new());
    for number in 0..parts.len() {
        let part = parts.by_index(number)?;
        if !(part.name_raw().starts_with(b"xl/worksheets/") && part.name_raw().ends_with(b".xml")) {
            continue;
        }
        let (mut xml, mut current, mut in_value) = (quick_xml::Reader::from_reader(BufReader::new(part)), None, false);
        loop {
            buffer.clear();
            match xml.read_event_into(&mut buffer)? {
                Event::Start(tag) if tag.local_name().as_ref() == "c" => {
                    current = tag.try_get_attribute("r")?.and_then(|name| place(&name.value));
                }
                Event::Start(tag) => in_value = tag.local_name().as_ref() == "v",
                Event::End(_) => in_value = false,
                Event::Text(digits) if in_value && let Some(cell) = current.and_then(|it| rounded.get_mut(&it)) => {
                    let Ok(integer) = digits.parse::<i128>() else { continue };
                    let written = Cell::whole(&integer.to_string());
                    if written.number() == cell.number() && written != *cell.plain() {
                        **cell = written;
                    }
                }
                Event::Eof => break,
                _ => {}
            }
        }
    }
    Ok(())
}

/// The row and column of a name like `AB12`, from 0.
fn place(name: &str) -> Option<(u32, u32)> {
    let (letters, row) = name.split_at(name.find(|letter: char| !letter.is_ascii_uppercase()).filter(|&end| end <= 3)?);
    let column = letters.bytes().fold(0, |column, letter| 26 * column + u32::from(letter - b'A') + 1);
    Some((row.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}
