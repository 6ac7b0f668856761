//! Data that is written as text: base64, uuencode, hex, armored keys and random ids.

use std::ops::Range;

use super::quoting::Line;
use super::{Kind, Span, run};

/// A line of encoded data has at least so many bytes, and a random id so many letters and digits.
const SHORTEST_LINE: usize = 40;
const SHORTEST_ID: usize = 16;
/// In a random id, a letter meets a digit at least so often.
const FEWEST_SWITCHES: usize = 4;
/// A hex dump has at least so many groups of digits.
const FEWEST_GROUPS: usize = 8;

/// How often a letter meets a digit.
fn switches(bytes: &[u8]) -> usize {
    let differ = |a: &u8, b: &u8| a.is_ascii_digit() & ((b | 0x20).wrapping_sub(b'a') < 26);
    bytes.iter().zip(bytes.iter().skip(1)).filter(|(a, b)| differ(a, b) | differ(b, a)).count()
}

fn alphanumerics(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| byte.is_ascii_alphanumeric()).count()
}

/// Whether much of it could be words: four or more letters of one case in a row, and not all from `a` to `f`.
fn is_wordy(bytes: &[u8]) -> bool {
    let (mut in_words, mut length, mut has_letter, mut case) = (0, 0, false, 0);
    // Encoded data would defeat any guess at a branch, so there is none.
    for byte in bytes.iter().chain(b" ") {
        let next = byte & 0x20 | u8::from(byte.is_ascii_alphabetic());
        let is_same = std::mem::replace(&mut case, next) == next;
        // Each is taken with the capital before it.
        in_words += (length + 1) * usize::from(!is_same & has_letter & (length >= 4));
        length = length * usize::from(is_same) + 1;
        has_letter = has_letter & is_same | (b'g'..=b'z').contains(&(byte | 0x20));
    }
    5 * in_words >= 2 * alphanumerics(bytes)
}

/// If a chunk is a line of encoded data, or starts a hex dump: where that ends.
pub(super) fn end_of_data(text: &str, chunk: Range<usize>) -> Option<usize> {
    let whole = &text[chunk.clone()];
    let bytes = whole.as_bytes();
    // In `key=value`, only the value can be data.
    let has_key = || whole[run(whole, |letter| letter.is_ascii_lowercase())..].starts_with(['=', ':']);
    if bytes.len() >= SHORTEST_LINE && !has_key() && bytes.is_ascii() && !whole.contains("://") {
        let is_capitals = !bytes.iter().any(u8::is_ascii_lowercase) && bytes.iter().any(u8::is_ascii_uppercase);
        if (is_capitals || 12 * switches(bytes) >= bytes.len()) && !is_wordy(bytes) {
            return Some(chunk.end);
        }
    }
    let width = hex_width(whole)?;
    let (mut groups, mut end) = (1, chunk.end);
    loop {
        let start = end + run(&text[end..], |letter| letter.is_ascii_whitespace());
        let next = start + run(&text[start..], |letter| letter.is_ascii_graphic());
        if hex_width(&text[start..next]) != Some(width) {
            return (groups >= FEWEST_GROUPS).then_some(end);
        }
        (groups, end) = (groups + 1, next);
    }
}

fn hex_width(group: &str) -> Option<usize> {
    let digits = group.trim_start_matches("0x").trim_end_matches(',');
    (matches!(digits.len(), 2 | 4 | 8) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(digits.len())
}

/// Checksums, keys and UUIDs within a chunk.
pub(super) fn find_ids(text: &str, chunk: Range<usize>, spans: &mut Vec<Span>) {
    if chunk.len() < SHORTEST_ID || switches(&text.as_bytes()[chunk.clone()]) < FEWEST_SWITCHES {
        return;
    }
    let mut start = chunk.start;
    for part in text.as_bytes()[chunk].split(|&byte| byte.is_ascii_punctuation() && !b"-_".contains(&byte)) {
        if alphanumerics(part) >= SHORTEST_ID && part.is_ascii() && switches(part) >= FEWEST_SWITCHES && !is_wordy(part)
        {
            spans.push(Span { range: start..start + part.len(), kind: Kind::Encoded });
        }
        start += part.len() + 1;
    }
}

/// What only whole lines show: uuencode, which may hold spaces, and the frame around a key or a signature.
pub(super) fn find_blocks(lines: &[Line<'_>], spans: &mut Vec<Span>) {
    let is_uuencoded = |line: &Line<'_>| {
        let bytes = line.text.as_bytes();
        matches!(bytes, [b'M', ..] if (60..=62).contains(&bytes.len())
            && bytes.iter().all(|byte| (b' '..=b'`').contains(byte))
            && !is_wordy(bytes))
    };
    let is_frame = |line: &Line<'_>| {
        line.text.ends_with("-----") && (line.text.contains("-----BEGIN ") || line.text.contains("-----END "))
    };
    let mut uuencoded = lines.iter().map(is_uuencoded).peekable();
    let (mut in_frame, mut is_data) = (false, false);
    for line in lines {
        let follows_data = std::mem::replace(&mut is_data, uuencoded.next() == Some(true));
        in_frame = is_frame(line) && line.text.contains("BEGIN") || in_frame && line.field().is_some();
        if in_frame || is_frame(line) || is_data && (follows_data || uuencoded.peek() == Some(&true)) {
            spans.push(Span { range: line.range(), kind: Kind::Encoded });
        }
    }
}

/// Whether a word looks like what is left when such data is split, as `g9v` or `0d`, but not `mp3`, `b2b` or `3rd`.
pub(super) fn is_piece(word: &str) -> bool {
    let bytes = word.as_bytes();
    let is_short_form = matches!(bytes, [b'a'..=b'z', b'2', b'a'..=b'z']);
    word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !is_wordy(bytes)
        && switches(bytes) >= if word.starts_with('0') { 1 } else { 2 }
        && !is_short_form
}
