//! Finds the words of a text. ASCII is classified 64 bytes at a time; only runs that hold something else are walked
//! character by character.

use std::iter::once;
use std::ops::Range;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::spelling::usual_letter;
use super::unspaced::{breaks, is_unspaced};

/// The lowest and the highest bit of each of eight bytes.
const ONES: u64 = u64::MAX / 255;
const TOPS: u64 = ONES * 0x80;

/// The byte ranges of a text's words, in any script.
pub fn word_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    scan(text, |range, _| ranges.push(range));
    ranges
}

/// Calls `emit` with each word's range, and whether it is known to be plain: but for ASCII capitals and accents, it has
/// no other spelling.
#[inline(always)]
pub(super) fn scan(text: &str, mut emit: impl FnMut(Range<usize>, bool)) {
    let (blocks, rest) = text.as_bytes().as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let (mut start, mut inside, mut mixed) = (0, false, false);
    let mut mixed_words = Vec::new();
    for (number, block) in blocks.iter().chain([&last]).enumerate() {
        let (plain, mut special) = classify(block);
        let word = plain | special;
        let mut edges = word ^ (word << 1 | u64::from(inside));
        while edges != 0 {
            let (place, before) = (64 * number + edges.trailing_zeros() as usize, edges.isolate_lowest_one() - 1);
            edges &= edges - 1;
            inside = !inside;
            if inside {
                start = place;
            } else if mixed || special & before != 0 {
                (mixed, special) = (false, special & !before);
                if !text[start..place].is_ascii() && is_plain_word(&text[start..place]) {
                    emit(start..place, true);
                } else {
                    split_mixed(text, start..place, &mut mixed_words);
                    mixed_words.drain(..).for_each(|range| emit(range, false));
                }
            } else {
                emit(start..place, true);
            }
        }
        mixed |= special != 0;
    }
}

/// One bit a byte: ASCII letters and digits; and apostrophes and everything past ASCII.
#[inline(always)]
fn classify(block: &[u8; 64]) -> (u64, u64) {
    let within = |bytes: u64, low: u8, high: u8| {
        (bytes + ONES * u64::from(0x80 - low)) & !(bytes + ONES * u64::from(0x7f - high))
    };
    let (mut plain, mut special) = (0, 0);
    for (place, &bytes) in block.as_chunks::<8>().0.iter().enumerate() {
        let bytes = u64::from_le_bytes(bytes);
        let low = bytes & !TOPS;
        plain |= top_bits(within(low | (ONES * 0x20), b'a', b'z') | within(low, b'0', b'9')) << (8 * place);
        special |= top_bits(bytes | within(low, b'\'', b'\'')) << (8 * place);
    }
    (plain, special)
}

/// The highest bit of each of eight bytes, side by side.
#[inline(always)]
pub(super) fn top_bits(bytes: u64) -> u64 {
    ((bytes & TOPS) >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Spaced,
    Unspaced,
    /// Belongs to the character before it.
    Mark,
    Apostrophe,
    Emoji,
    Other,
}

fn class(letter: char) -> Class {
    match letter {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '\u{400}'..='\u{481}' | '가'..='힣' => Class::Spaced,
        '\u{4e00}'..='\u{9fff}' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ก'..='ะ' => Class::Unspaced,
        '\'' | '’' => Class::Apostrophe,
        '\u{ad}' | '\u{200c}' | '\u{200d}' => Class::Mark,
        '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' => Class::Other,
        '\u{2600}'..='\u{2767}' | '\u{2b50}' | '\u{1f300}'..='\u{1faff}' => Class::Emoji,
        _ if is_combining_mark(letter) => Class::Mark,
        _ if !letter.is_alphanumeric() => Class::Other,
        _ if is_unspaced(letter) => Class::Unspaced,
        _ => Class::Spaced,
    }
}

/// Whether a run is one word of small letters and marks, none of which has a compatibility form. Most words of the
/// alphabets from Latin to Sinhala are.
fn is_plain_word(run: &str) -> bool {
    static PLAIN: LazyLock<Vec<Class>> = LazyLock::new(|| {
        let is_plain = |letter: char| {
            (letter.is_ascii() || !letter.is_uppercase())
                && !matches!(letter, '\u{ad}' | '\u{301}')
                && usual_letter(letter) == Some(letter)
                && once(letter).nfd().eq(once(letter).nfkd())
        };
        ('\0'..'\u{e00}').map(|letter| if is_plain(letter) { class(letter) } else { Class::Other }).collect()
    });
    let plain = &**PLAIN;
    let mut classes = run.chars().map(|letter| plain.get(letter as usize));
    classes.next() == Some(Some(&Class::Spaced))
        && classes.all(|class| matches!(class, Some(Class::Spaced | Class::Mark)))
}

fn split_mixed(text: &str, run: Range<usize>, words: &mut Vec<Range<usize>>) {
    let (mut start, mut current, mut previous) = (run.start, Class::Other, ' ');
    let letters = text[run.clone()].char_indices().map(|(offset, letter)| (run.start + offset, letter));
    for (place, letter) in letters.chain([(run.end, ' ')]) {
        let next = match class(letter) {
            Class::Mark if current != Class::Emoji => current,
            Class::Apostrophe if current == Class::Spaced && joins(previous, &text[place + letter.len_utf8()..]) => {
                current
            }
            Class::Mark | Class::Apostrophe => Class::Other,
            class => class,
        };
        if next != current || next == Class::Emoji {
            match current {
                Class::Spaced | Class::Emoji => words.push(start..place),
                Class::Unspaced => split_unspaced(text, start..place, words),
                _ => {}
            }
            (start, current) = (place, next);
        }
        previous = letter;
    }
}

/// In Latin script an apostrophe parts two words (l'eau, it's), except in "n't". In other scripts it is a letter.
fn joins(before: char, after: &str) -> bool {
    let mut after = after.chars().take(2).take_while(|&letter| class(letter) == Class::Spaced);
    match (before, after.next()) {
        ('n' | 'N', Some('t' | 'T')) => after.next().is_none(),
        (_, next) => next.is_some_and(|next| before.min(next) >= '\u{400}'),
    }
}

fn split_unspaced(text: &str, run: Range<usize>, words: &mut Vec<Range<usize>>) {
    // The segmenter's time grows faster than a run's length, so a very long one is cut into pieces.
    const PIECE: usize = 3000;
    let first = words.len();
    let mut start = run.start;
    while start < run.end {
        let piece = start..text.ceil_char_boundary(run.end.min(start + PIECE));
        for end in breaks(&text[piece.clone()]).map(|end| piece.start + end) {
            match words[first..].last_mut() {
                _ if end == start => {}
                Some(word) if text[start..].starts_with(|letter| class(letter) == Class::Mark) => word.end = end,
                _ => words.push(start..end),
            }
            start = end;
        }
    }
}
