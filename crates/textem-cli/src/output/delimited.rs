//! CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;

use textem_corpus::Cell;

use super::Value;
use crate::terminal::printable;

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub separator: u8,
    pub on_terminal: bool,
}

impl Style {
    pub fn header(self, names: &[String], bom: bool) -> Vec<u8> {
        let mut bytes = if bom { "\u{feff}".into() } else { Vec::new() };
        self.write_row(&names.iter().map(|name| name.as_str().into()).collect::<Vec<_>>(), &mut bytes);
        bytes
    }

    pub fn write_row(self, row: &[Value], out: &mut Vec<u8>) {
        for value in row {
            match value {
                Value::Cell(Cell::Number(number)) if number.is_nan() => self.write_text("", out),
                // Its sign would otherwise be taken for a formula's.
                Value::Cell(Cell::Number(f64::NEG_INFINITY)) => out.extend(b"-inf".iter().chain([&self.separator])),
                Value::Cell(cell) => self.write_text(&cell.text(), out),
                Value::Words(words) => self.write_text(&words.join(" "), out),
                Value::Numbers(numbers) => {
                    for number in numbers {
                        serde_json::to_writer(&mut *out, number).expect("a vector takes any bytes");
                        out.push(self.separator);
                    }
                }
            }
        }
        out.pop();
        out.push(b'\n');
    }

    /// Text with any usual separator is quoted, so a spreadsheet that assumes another one still sees one cell.
    fn write_text(self, text: &str, out: &mut Vec<u8>) {
        let text = if self.on_terminal { printable(text) } else { text.into() };
        let text = if would_run(&text) { Cow::Owned(format!("'{text}")) } else { text };
        if text.bytes().any(|byte| byte == self.separator || b"\",;\t\n\r".contains(&byte)) {
            let start = out.len() + 1;
            out.resize(start + 2 * text.len() + 1, b'"');
            let (.., length) = csv_core::quote(text.as_bytes(), &mut out[start..], b'"', b'"', true);
            out.truncate(start + length + 1);
        } else {
            out.extend(text.as_bytes());
        }
        out.push(self.separator);
    }
}

/// Whether a spreadsheet would take the text for a formula. A signed number, in any notation, is none.
fn would_run(text: &str) -> bool {
    let start = text.trim_start();
    let is_number = || {
        let digits = start.trim_end().trim_end_matches('%').replace(',', "");
        digits.replace('.', "").parse::<f64>().is_ok() && digits.contains(|letter: char| letter.is_ascii_digit())
    };
    text.starts_with(['\t', '\r']) || start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number()
}
