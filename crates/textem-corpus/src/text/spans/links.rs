//! Links, addresses and mentions, and names such as C++ and .NET.

use std::ops::Range;

use super::{Kind, Span, run};

/// Endings that make a dotted name a host. Those that are also words or file types, such as `it` and `py`, do so only
/// after one of the [`SECOND_LEVELS`].
const TOP_LEVELS: [&str; 37] = [
    "com", "org", "edu", "gov", "mil", "net", "biz", "uucp", "bitnet", "ar", "au", "br", "ca", "ch", "cn", "cz", "de",
    "dk", "eu", "fi", "fr", "gr", "hk", "hu", "ie", "jp", "kr", "mx", "nl", "nz", "pt", "ru", "se", "tw", "ua", "uk",
    "za",
];
const SECOND_LEVELS: [&str; 7] = ["co", "ac", "com", "org", "edu", "gov", "net"];
/// No host, and no name before an `@`, has more bytes.
const LONGEST_NAME: usize = 255;

/// Whether one of the tokenizer's own tokens stands for a link, an address or a mention.
pub fn is_link(token: &str) -> bool {
    let bytes = token.as_bytes();
    bytes.contains(&b'@') || bytes.windows(2).any(|pair| pair[1] == b'.' && pair[0] != b'_') || token.ends_with("://")
}

/// A link's token, and then the domains that it belongs to: `ann@mail.example.org`, `mail.example.org` and
/// `example.org`. They tell a classifier about a sender or a site that it has not seen.
pub fn with_domains(token: &str) -> impl Iterator<Item = &str> {
    let host = token.rfind('@').unwrap_or(0);
    let domains = token[host..].match_indices(['@', '.']).map(move |(place, _)| &token[host + place + 1..]);
    [token].into_iter().chain(domains.filter(|domain| domain.len() <= LONGEST_NAME && domain.contains('.')))
}

/// Like [`is_link`], for a word that was split off by any means.
pub(super) fn is_whole_link(word: &str) -> bool {
    let mut spans = Vec::new();
    find(word, 0..word.len(), &mut spans);
    spans.iter().any(|span| matches!(span.kind, Kind::Link(_)))
}

pub(super) fn find(text: &str, chunk: Range<usize>, spans: &mut Vec<Span>) {
    let text = &text[..chunk.end];
    let mut place = chunk.start;
    while let Some(offset) = text[place..].find(char::is_alphanumeric) {
        let start = place + offset;
        let name = start..start + run(&text[start..], is_in_name);
        if name.len() > LONGEST_NAME {
            place = name.end;
            continue;
        }
        let found = url(text, name.clone())
            .or_else(|| address(text, name.clone()))
            .or_else(|| mention(text, start))
            .or_else(|| host(text, name.clone()));
        place = found.as_ref().map_or(name.end, |span| span.range.end);
        match found {
            Some(span) => spans.push(span),
            None => symbols(text, name, spans),
        }
    }
}

fn is_in_host(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '.' | '-' | '_')
}

fn is_in_name(letter: char) -> bool {
    is_in_host(letter) || matches!(letter, '+' | '%' | '$')
}

/// The host name that starts at a place, without `www.` and without the full stop of its sentence.
fn host_at(text: &str, start: usize) -> Range<usize> {
    let name = &text[start..start + run(&text[start..], is_in_host)];
    let name = name[..ellipses(name).next().unwrap_or(name.len())].trim_end_matches(['.', '-', '_']);
    start + if has_www(name) { 4 } else { 0 }..start + name.len()
}

/// Where two dots stand in a row. A name is too short for a search for a string to pay.
fn ellipses(name: &str) -> impl DoubleEndedIterator<Item = usize> {
    name.as_bytes().windows(2).enumerate().filter(|(_, pair)| pair == b"..").map(|(place, _)| place)
}

fn has_www(name: &str) -> bool {
    name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("www."))
}

fn end_of_path(text: &str, start: usize) -> usize {
    start + run(&text[start..], |letter| !matches!(letter, '<' | '>' | '"' | ']' | '|'))
}

/// `https://example.org/a`, whose token is its host, or else its scheme.
fn url(text: &str, name: Range<usize>) -> Option<Span> {
    let rest = text[name.end..].strip_prefix("://")?;
    let start = name.start + text[name.clone()].trim_end_matches(|letter: char| letter.is_ascii_alphanumeric()).len();
    let (authority, end) = (name.end + 3, end_of_path(text, name.end));
    let login = rest[..run(&text[authority..end], |letter| letter != '/')].rfind('@').map_or(0, |place| place + 1);
    let host = host_at(text, authority + login);
    let token = if is_link(&text[host.clone()]) { host } else { start..authority };
    Some(Span { range: start..end, kind: Kind::Link(token) })
}

/// `ann@example.org`, or a message's id.
fn address(text: &str, name: Range<usize>) -> Option<Span> {
    text[name.end..].strip_prefix('@')?;
    let host = host_at(text, name.end + 1);
    let ending = text[host.clone()].rsplit_once('.').map(|(_, ending)| ending);
    let is_bracketed = text[..name.start].ends_with('<') && text[host.end..].starts_with('>');
    if !is_bracketed && !ending.is_some_and(|ending| ending.len() > 1 && ending.chars().all(char::is_alphabetic)) {
        return None;
    }
    let start = text[..name.start].strip_suffix("mailto:").map_or(name.start, str::len);
    Some(Span { range: start..host.end, kind: Kind::Link(name.start..host.end) })
}

/// `@ann`, but not `tod@s` or `@5pm`.
fn mention(text: &str, start: usize) -> Option<Span> {
    let before = text[..start].trim_end_matches('_').strip_suffix('@')?;
    let end = start + run(&text[start..], |letter| letter.is_alphanumeric() || letter == '_');
    let is_name = text[start..].starts_with(char::is_alphabetic) && end - start > 1;
    let range = before.len()..end;
    (is_name && !before.ends_with(|letter: char| letter.is_ascii_alphanumeric()))
        .then(|| Span { range: range.clone(), kind: Kind::Link(range) })
}

/// `www.example.it` or `example.org/a`, with no scheme.
fn host(text: &str, name: Range<usize>) -> Option<Span> {
    let dotted = Some(text[name.clone()].trim_end_matches('.')).filter(|name| name.bytes().any(|byte| byte == b'.'))?;
    let start = name.start + ellipses(dotted).next_back().map_or(0, |place| place + 2);
    let host = host_at(text, start);
    let (rest, top) = text[host.clone()].rsplit_once('.')?;
    let second = rest.rsplit_once('.').map(|(_, second)| second);
    let has_path = text[host.end..].starts_with(['/', '?']);
    let is_among = |label: &str, list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(label));
    let is_country = top.len() == 2 && top.bytes().all(|byte| byte.is_ascii_lowercase());
    // A short link, as in `t.co/x7Kq`.
    let has_id = || has_path && text[host.end..].bytes().take(12).any(|byte| byte.is_ascii_digit());
    let is_host = host.start > start
        || is_country && (second.is_some_and(|second| is_among(second, &SECOND_LEVELS)) || has_id())
        || is_among(top, &TOP_LEVELS)
            && (second.is_some() || (is_country || top.len() > 2) && rest.len() > 1 && !is_among(top, &["net"]));
    let end = is_host.then(|| if has_path { end_of_path(text, host.end) } else { host.end })?;
    // A firm that is called Example.com.
    let is_firm = second.is_none() && host.start == start && !has_path && rest.starts_with(char::is_uppercase);
    let kind = if is_firm && rest.chars().all(char::is_alphanumeric) {
        Kind::Word(start..start + rest.len())
    } else {
        Kind::Link(host)
    };
    Some(Span { range: start..end, kind })
}

/// `C++`, `F#` and `.NET`, in or at the edge of a name.
fn symbols(text: &str, name: Range<usize>, spans: &mut Vec<Span>) {
    let bytes = text.as_bytes();
    let is_letter = |place: usize| bytes.get(place).is_some_and(|byte| byte.is_ascii_alphabetic() || *byte > 127);
    for place in name.start.saturating_sub(1)..bytes.len().min(name.end + 1) {
        let word = || {
            let before = text[name.start.min(place)..place].trim_end_matches(char::is_alphanumeric);
            name.start.min(place) + before.len()
        };
        let range = match bytes[place..] {
            [b'+', b'+', ref rest @ ..] if rest.first() != Some(&b'+') && !is_letter(place + 2) => word()..place + 2,
            [b'#', ..] if word() + 1 == place && !is_letter(place + 1) => place - 1..place + 1,
            [b'.', b'n' | b'N', b'e' | b'E', b't' | b'T', ..] if !is_letter(place + 4) => place..place + 4,
            _ => continue,
        };
        if bytes[place] == b'.' || is_letter(range.start) {
            spans.push(Span { range: range.clone(), kind: Kind::Word(range) });
        }
    }
}
