//! What a mail program adds to a reply: prefixes, a line that says who wrote, and the earlier message's header. The
//! quoted words themselves stay.

use std::ops::Range;

use super::{Kind, Span, run};

/// Longer lines are prose.
const LONGEST_LINE: usize = 200;
/// No field has a name of more bytes.
const LONGEST_NAME: usize = 32;
const COLONS: [char; 2] = [':', '：'];

pub(super) struct Line<'a> {
    start: usize,
    /// The marks before it, as `> ` or `AB> `.
    prefix: &'a str,
    /// The rest, trimmed.
    pub text: &'a str,
}

/// A text's lines. Blank ones are among them.
pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut start = 0;
    let line = |end: usize| {
        let (prefix, rest) = text[start..end].split_at(prefix_length(&text.as_bytes()[start..end]));
        Line { start: std::mem::replace(&mut start, end + 1), prefix, text: rest.trim_ascii_end() }
    };
    let breaks = || memchr::memchr_iter(b'\n', text.as_bytes());
    let mut lines = Vec::with_capacity(breaks().count() + 1);
    lines.extend(breaks().chain([text.len()]).map(line));
    lines
}

fn prefix_length(line: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += line[length..].iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>' | b'|' | b':')).count();
        let letters = line[length..].iter().take(12).take_while(|byte| byte.is_ascii_alphabetic()).count();
        match line[length + letters..] {
            [b'>'] | [b'>', b' ' | b'\t' | b'\r' | b'>', ..] => length += letters,
            [b'>', next, ..] if next.is_ascii_alphabetic() && (2..=3).contains(&letters) => length += letters,
            _ => return length,
        }
    }
}

impl Line<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.prefix.len() + self.text.len()
    }

    fn depth(&self) -> usize {
        self.prefix.bytes().filter(|byte| !byte.is_ascii_whitespace()).count()
    }

    /// The name and the value of `Name: value`.
    pub fn field(&self) -> Option<(&str, &str)> {
        // Few lines have the first byte of a colon so early.
        memchr::memchr2(b':', 0xef, &self.text.as_bytes()[..self.text.len().min(LONGEST_NAME + 1)])?;
        let head = &self.text[..self.text.floor_char_boundary(LONGEST_NAME)];
        let length = run(head, |letter| letter.is_alphabetic() || matches!(letter, '-' | ' '));
        let (name, rest) = self.text.split_at(length);
        let value = rest.strip_prefix(": ").or_else(|| rest.strip_prefix(":\t")).or_else(|| rest.strip_prefix('：'))?;
        (name.starts_with(|letter: char| letter.is_alphabetic() && !letter.is_lowercase())
            && name.split_whitespace().count() <= 2)
            .then_some((name, value))
    }
}

/// What the words of a line are like. Those in parentheses are taken for a name.
#[derive(Default)]
struct Shape {
    has_address: bool,
    /// The address is set off as programs do it: first, in brackets, or before a name in parentheses.
    has_sender: bool,
    has_time: bool,
    has_year: bool,
    capitalized: usize,
    /// Words that are no name, number or address; and those of them that come after the last such.
    plain: usize,
    trailing: usize,
}

impl Shape {
    fn of(parts: &[&str]) -> Self {
        let (mut shape, mut in_parentheses) = (Self::default(), false);
        for (number, word) in parts.iter().flat_map(|part| part.split_whitespace()).enumerate() {
            let bytes = word.as_bytes();
            let (is_address, opens) = (bytes[1..].contains(&b'@'), word.starts_with('('));
            let digits = || bytes.split(|byte| !byte.is_ascii_digit());
            let is_number = bytes.iter().any(u8::is_ascii_digit);
            shape.has_sender |=
                is_address && (number == 0 || word.contains(['<', '>', '(', '['])) || opens && shape.has_address;
            shape.has_address |= is_address;
            if is_number && !is_address {
                shape.has_time |= bytes.windows(3).any(|three| matches!(three, [b'0'..=b'9', b':', b'0'..=b'5']));
                shape.has_year |= digits().any(|digits| matches!(digits, [b'1', b'9', _, _] | [b'2', b'0', _, _]))
                    || !bytes.contains(&b':') && digits().filter(|digits| !digits.is_empty()).count() == 3;
            }
            let first = word.chars().find(|letter| letter.is_alphabetic());
            let is_capitalized = first.is_some_and(char::is_uppercase);
            in_parentheses |= opens;
            if is_address || is_number || is_capitalized || in_parentheses {
                shape.capitalized += usize::from(is_capitalized && !is_address);
                shape.trailing = 0;
            } else if first.is_some() {
                // A script without spaces has about one word in two characters.
                let words = 1 + word.chars().filter(|&letter| super::is_unspaced(letter)).count() / 3;
                (shape.plain, shape.trailing) = (shape.plain + words, shape.trailing + words);
            }
            in_parentheses &= !word.contains(')');
        }
        shape
    }

    fn has_date(&self) -> bool {
        self.has_time && self.has_year
    }

    /// Names, dates and addresses with few words between. Any one sign of that is also found in prose.
    fn is_attribution(&self, quote_follows: bool) -> bool {
        let is_name = self.capitalized >= 2 && self.plain <= 2 && self.trailing > 0;
        let is_dated_name = self.has_date() && self.capitalized >= 3 && self.trailing <= 2 && self.plain <= 4;
        let has_sign = self.has_address || self.has_date() || is_name;
        self.plain <= 8 && self.trailing <= 3 && (self.has_sender || is_dated_name || has_sign && quote_follows)
    }
}

pub(super) fn find(lines: &[Line<'_>], spans: &mut Vec<Span>) {
    let mut add = |range| spans.push(Span { range, kind: Kind::Quoting });
    for (number, line) in lines.iter().enumerate() {
        if line.prefix.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            add(line.start..line.start + line.prefix.len());
        }
        if let Some(start) = attribution(lines, number) {
            add(start..line.range().end);
        }
    }
    let mut number = 0;
    while number < lines.len() {
        let fields = lines[number..].iter().take_while(|line| line.field().is_some()).count();
        if fields >= 2 {
            header(lines[..number].last(), &lines[number..number + fields], &mut add);
        }
        number += fields + 1;
    }
}

/// Where the attribution starts that ends with this line, if one does. It may have been wrapped.
fn attribution(lines: &[Line<'_>], number: usize) -> Option<usize> {
    let line = &lines[number];
    if !line.text.ends_with(COLONS) || line.text.len() > LONGEST_LINE {
        return None;
    }
    let next = lines[number + 1..].iter().take(3).find(|next| !next.text.is_empty());
    let quote_follows = next.is_some_and(|next| next.depth() > line.depth());
    let is_first_half = |first: &&Line<'_>| {
        let shape = || Shape::of(&[first.text]);
        first.text.len() <= LONGEST_LINE
            && first.depth() == line.depth()
            && !first.text.ends_with([':', '.', '?', '!'])
            && (first.text.contains('@') || shape().has_date())
            && Shape::of(&[first.text, line.text]).is_attribution(quote_follows)
    };
    let whole = || Shape::of(&[line.text]).is_attribution(quote_follows).then_some(line);
    lines[..number].last().filter(is_first_half).or_else(whole).map(|first| first.start)
}

/// A header loses its fields' names, its senders and its dates. Other values stay: one is the subject, and in a form
/// that looks like a header one is the message.
fn header(above: Option<&Line<'_>>, fields: &[Line<'_>], add: &mut impl FnMut(Range<usize>)) {
    let values = fields.iter().filter_map(Line::field).map(|(name, value)| (name, Shape::of(&[value])));
    let values: Vec<_> = values.collect();
    let is_sender = |shape: &Shape| shape.has_address && shape.plain <= 1;
    let is_date = |shape: &Shape| shape.has_date() && shape.plain <= 4;
    let has = |wanted: &dyn Fn(&Shape) -> bool| values.iter().any(|(_, shape)| wanted(shape));
    if !(has(&is_sender) && (fields.len() >= 3 || fields[0].depth() > 0) || has(&is_date) && fields.len() >= 4) {
        return;
    }
    if let Some(rule) = above.filter(|line| line.text.starts_with("--") && line.text.ends_with("--")) {
        add(rule.range());
    }
    for (line, (name, shape)) in fields.iter().zip(&values) {
        let end = if is_sender(shape) || is_date(shape) { line.text.len() } else { name.len() };
        add(line.start..line.start + line.prefix.len() + end);
    }
}
