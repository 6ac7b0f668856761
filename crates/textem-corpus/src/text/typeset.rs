//! Mends words that typesetting broke, as in text out of a PDF.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::char::compose;

const HYPHENS: [char; 3] = ['-', '\u{ad}', '\u{2010}'];
/// Accents that stand alone, and the marks that they are on a letter.
const ACCENTS: [(char, char); 10] = [
    ('´', '\u{301}'),
    ('¨', '\u{308}'),
    ('¸', '\u{327}'),
    ('ˆ', '\u{302}'),
    ('˜', '\u{303}'),
    ('ˇ', '\u{30c}'),
    ('˘', '\u{306}'),
    ('˚', '\u{30a}'),
    ('˝', '\u{30b}'),
    ('`', '\u{300}'),
];

/// The text with its words mended, as the tokenizer would see it.
pub fn mend_typesetting(text: String) -> String {
    let is_cue = |letter: char| HYPHENS.contains(&letter) || mark_of(letter).is_some();
    let cues: Vec<usize> = text.match_indices(is_cue).map(|(place, _)| place).collect();
    mended(&text, &cues).unwrap_or(text)
}

/// The text with whole words, if any of its `cues` shows a broken one.
pub(super) fn mended(text: &str, cues: &[usize]) -> Option<String> {
    let (mut whole, mut done, mut has_accents) = (String::new(), 0, false);
    for &cue in cues {
        let start = text.floor_char_boundary(cue);
        if start < done {
            continue;
        }
        has_accents |= text[start..].starts_with(|letter| mark_of(letter).is_some());
        if let Some(rest) = text[start..].strip_prefix(HYPHENS).and_then(|rest| continuation(&text[..start], rest)) {
            whole.push_str(&text[done..start]);
            done = text.len() - rest.len();
        }
    }
    if done == 0 && !has_accents {
        return None;
    }
    whole.push_str(&text[done..]);
    Some(if has_accents { with_accents(&whole) } else { whole })
}

/// The text from the second half of a word, if the hyphen between `before` and `after` only ends a line.
fn continuation<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let rest = after.trim_start_matches([' ', '\r']).strip_prefix('\n')?.trim_start_matches([' ', '\t']);
    let (front, half) = before.split_at(before.trim_end_matches(char::is_alphabetic).len());
    let is_compound = front.ends_with(['-', '/', '@', '.']);
    let is_same_case = rest.starts_with(char::is_lowercase)
        || half.ends_with(char::is_uppercase) && rest.chars().take(2).all(char::is_uppercase) && !rest.is_empty();
    (half.chars().nth(1).is_some() && is_same_case && !is_compound).then_some(rest)
}

/// The letter with an accent that stood alone.
pub fn accented(accent: char, letter: char) -> Option<char> {
    compose(if letter == 'ı' { 'i' } else { letter }, mark_of(accent)?)
}

fn mark_of(accent: char) -> Option<char> {
    ACCENTS.iter().find(|known| known.0 == accent).map(|known| known.1)
}

/// TeX puts an accent before its letter, and a cedilla on either side. A text that has accented letters too was not
/// made that way, and its `´` is an apostrophe.
fn with_accents(text: &str) -> String {
    static LOOSE: LazyLock<Regex> = LazyLock::new(|| {
        let accents = String::from_iter(ACCENTS.map(|(accent, _)| accent));
        Regex::new(&format!("[cC]¸|[{accents}][a-zA-Zı]")).expect("the pattern is valid")
    });
    let is_typed = text.contains(|letter| matches!(letter, 'à'..='ö' | 'ù'..='ý'));
    let joined = |found: &Captures<'_>| {
        let (mut pair, start) = (found[0].chars(), found.get_match().start());
        let (first, second) = pair.next().zip(pair.next())?;
        let (accent, letter) = if second == '¸' { (second, first) } else { (first, second) };
        let in_word = text[..start].ends_with(char::is_alphabetic);
        if accent == '´' && (is_typed || !"aeiouıAEIOU".contains(letter)) {
            return Some(format!("'{letter}"));
        }
        let letter = accented(accent, letter)?;
        (accent != '`' || in_word).then(|| letter.into())
    };
    LOOSE.replace_all(text, |found: &Captures<'_>| joined(found).unwrap_or_else(|| found[0].into())).into()
}
