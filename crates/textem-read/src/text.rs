//! Decoded text, read ahead in bounded steps, with a count of lines.

use std::io::BufRead;
use std::path::PathBuf;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::Records;
use super::source::{Source, read_error};
use crate::ReadOptions;
use textem_corpus::{Bytes, Error, Message, Place, Position, Record, Result, limits, message};

const SAMPLE: usize = 1 << 16;

pub(super) struct Text {
    pub name: PathBuf,
    pub extension: String,
    pub has_bom: bool,
    /// Records are to be handed over as they arrive.
    pub live: bool,
    /// Whether a CR with no LF after it ends a line.
    pub breaks_at_cr: bool,
    bytes: Box<dyn BufRead + Send>,
    decoder: Decoder,
    state: State,
    buffer: String,
    start: usize,
    /// The line that `start` is on.
    line: u64,
}

#[derive(PartialEq)]
enum State {
    Open,
    Ended,
    /// Invalid bytes follow the buffer.
    Malformed,
}

impl Text {
    /// Decodes by the byte order mark, or else by the options, or else as UTF-8.
    pub fn new(source: Source, options: &ReadOptions) -> Result<Self> {
        let encoding = options.named_encoding()?.unwrap_or(UTF_8);
        Ok(Self {
            has_bom: Encoding::for_bom(&source.head).is_some(),
            live: options.live && source.is_pipe,
            breaks_at_cr: true,
            name: source.name,
            extension: source.extension,
            bytes: source.bytes,
            decoder: encoding.new_decoder(),
            state: State::Open,
            buffer: String::new(),
            start: 0,
            line: 1,
        })
    }

    /// What has been read but not consumed.
    #[inline]
    pub fn pending(&self) -> &str {
        &self.buffer[self.start..]
    }

    /// The number of the next line.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn error(&self, line: u64, problem: impl Into<Message>) -> Error {
        Error::input(&self.name, line, problem)
    }

    /// Whether the next record has yet to arrive on a live input.
    pub fn would_wait(&self) -> bool {
        self.live && self.state == State::Open && !self.pending().trim_start().contains(self.breaks().map(char::from))
    }

    fn breaks(&self) -> [u8; 2] {
        [b'\n', if self.breaks_at_cr { b'\r' } else { b'\n' }]
    }

    /// Whether each line is known to stand for itself, or has to be answered before the next is read.
    pub fn is_line_by_line(&self) -> bool {
        self.live || matches!(&*self.extension, "jsonl" | "ndjson")
    }

    /// Whether only white space, or a closing fence, follows so many bytes of the pending text.
    pub fn ends_after(&mut self, length: usize) -> Result<bool> {
        while self.pending()[length..].chars().all(|letter| letter.is_whitespace() || letter == '`') {
            if !self.fill()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Replaces the start of the pending text.
    pub fn overwrite(&mut self, text: &str) {
        self.buffer.replace_range(self.start..self.start + text.len(), text);
    }

    pub fn consume(&mut self, length: usize) {
        self.line += line_breaks(&self.pending()[..length]);
        self.start += length;
    }

    /// Reads more, and says whether there was any. Long stretches at least double, so that rescanning stays linear.
    pub fn fill(&mut self) -> Result<bool> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let before = self.buffer.len();
        if before > limits::DOCUMENT_BYTES {
            return Err(self.too_long(self.line));
        }
        let wanted = if before < SAMPLE { before } else { limits::DOCUMENT_BYTES.min(2 * before) };
        while self.buffer.len() <= wanted && self.state == State::Open {
            let bytes = self.bytes.fill_buf().map_err(read_error(&self.name))?;
            let last = bytes.is_empty();
            self.buffer.reserve(self.decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
            let (result, read) = self.decoder.decode_to_string_without_replacement(bytes, &mut self.buffer, last);
            self.bytes.consume(read);
            match result {
                DecoderResult::Malformed(..) => self.state = State::Malformed,
                _ if last => self.state = State::Ended,
                _ => {}
            }
        }
        if self.state == State::Malformed && self.buffer.len() == before {
            let encoding = self.decoder.encoding().name();
            let problem = message!("not valid {}; name the file's encoding, as in <encoding=windows-1252>", encoding);
            return Err(self.error(self.line + line_breaks(&self.buffer), problem));
        }
        Ok(self.buffer.len() > before)
    }

    pub fn too_long(&self, line: u64) -> Error {
        let limit = Bytes(limits::DOCUMENT_BYTES);
        self.error(
            line,
            format!("a document, line or cell is over the limit of {limit}; check the format, or split it"),
        )
    }

    /// The first whole lines, to tell the format by. On a live input, those that have arrived.
    pub fn sample(&mut self) -> Result<&str> {
        let enough =
            |text: &Self| (text.live || text.buffer.len() >= SAMPLE) && text.buffer.trim_start().contains(['\n', '\r']);
        while !enough(self) && self.state != State::Malformed && self.fill()? {}
        if 10 * self.buffer.bytes().take(1024).filter(|&byte| byte == 0).count() > self.buffer.len().min(1024) {
            return Err(Error::input(&self.name, None, message!("not text; if it is UTF-16, add <encoding=utf-16le>")));
        }
        let text = self.pending();
        let head = &text[..text.floor_char_boundary(16 * SAMPLE)];
        let whole = self.state == State::Ended && head.len() == text.len();
        Ok(if whole { text } else { head.rfind(['\n', '\r']).map_or(head, |end| &head[..=end]) })
    }

    /// Where the line that holds `offset` of the pending text ends, after its line break. At the end, `offset`.
    pub fn line_end(&mut self, mut offset: usize) -> Result<usize> {
        let [first, second] = self.breaks();
        loop {
            let bytes = self.pending().as_bytes();
            match memchr::memchr2(first, second, &bytes[offset..]).map(|found| offset + found) {
                Some(end) if bytes[end] == b'\n' => return Ok(end + 1),
                Some(end) if end + 1 < bytes.len() => return Ok(end + 1 + usize::from(bytes[end + 1] == b'\n')),
                found => offset = found.unwrap_or(bytes.len()),
            }
            if !self.fill()? {
                return Ok(self.pending().len());
            }
        }
    }

    /// The next line with its number, and without its line break.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        let length = self.line_end(0)?;
        if length == 0 {
            return Ok(None);
        }
        self.start += length;
        self.line += 1;
        Ok(Some((self.line - 1, self.buffer[self.start - length..self.start].trim_end_matches(['\n', '\r']))))
    }

    /// Runs `parse` on each line, passing over those in which it finds no document.
    pub fn records(
        mut self,
        keep_places: bool,
        mut parse: impl FnMut(&str) -> Result<Option<Record>, Message> + Send + 'static,
    ) -> Records {
        let file = keep_places.then(|| self.name.as_path().into());
        Box::new(move || {
            while let Some((number, line)) = self.next_line()? {
                if let Some(record) = parse(line).map_err(|problem| self.error(number, problem))? {
                    let place = file.as_ref().map(|file| Place::new(file, Position::Line(number)));
                    return Ok(Some(Record { place, pause: self.would_wait(), ..record }));
                }
            }
            Ok(None)
        })
    }

    pub fn read_all(mut self) -> Result<String> {
        while self.fill()? {}
        Ok(self.buffer)
    }
}

/// Counts LF, CRLF and a lone CR alike.
fn line_breaks(text: &str) -> u64 {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'))
        .count() as u64
}
