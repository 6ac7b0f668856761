//! JSON Lines, which is exact, and the same objects as one array.

use std::io::Write;

use super::sink::{Block, Out, Writer};
use super::{Column, Value};
use crate::Terminal;

/// What goes before each value of an object.
pub(super) fn keys(columns: &[Column]) -> Vec<String> {
    let key = |(place, column): (usize, &Column)| {
        format!("{}{}:", if place == 0 { '{' } else { ',' }, serde_json::Value::from(column.field.as_str()))
    };
    columns.iter().enumerate().map(key).collect()
}

pub(super) fn write_row(keys: &[String], row: &[Value], out: &mut Vec<u8>) {
    for (key, value) in keys.iter().zip(row) {
        out.extend(key.as_bytes());
        let start = out.len();
        match value {
            Value::Cell(cell) => serde_json::to_writer(&mut *out, cell),
            Value::Words(words) => serde_json::to_writer(&mut *out, words),
            Value::Numbers(numbers) => serde_json::to_writer(&mut *out, numbers),
        }
        .expect("plain data serializes");
        if !out[start..].is_ascii() {
            escape_controls(out, start);
        }
    }
    out.extend(b"}\n");
}

/// JSON allows these unescaped, but terminals act on them, and some readers split lines at them.
fn escape_controls(out: &mut Vec<u8>, start: usize) {
    let is_control = |letter: char| matches!(letter, '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}');
    let json = str::from_utf8(&out[start..]).expect("JSON is UTF-8");
    if json.contains(is_control) {
        let escape =
            |letter: char| if is_control(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.into() };
        let escaped: String = json.chars().map(escape).collect();
        out.splice(start.., escaped.bytes());
    }
}

pub(super) struct Array {
    out: Out,
    started: bool,
}

impl Array {
    pub fn new(out: Out) -> Self {
        Self { out, started: false }
    }
}

impl Writer for Array {
    fn write(&mut self, block: Block) -> anyhow::Result<()> {
        let mut bytes = Vec::with_capacity(block.bytes.len());
        for line in block.bytes.split_inclusive(|&byte| byte == b'\n') {
            bytes.push(if std::mem::replace(&mut self.started, true) { b',' } else { b'[' });
            bytes.extend(line);
        }
        Ok(self.out.write_all(&bytes)?)
    }

    fn finish(mut self: Box<Self>, _: &Terminal) -> anyhow::Result<Out> {
        self.out.write_all(if self.started { b"]\n" } else { b"[]\n" })?;
        Ok(self.out)
    }
}
