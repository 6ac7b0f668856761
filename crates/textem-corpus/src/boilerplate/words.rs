//! Words as hashes, and the runs that they form.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::text::is_han;
use crate::vocabulary::word_hash;

/// The words in a run.
pub(super) const RUN: usize = 4;
/// The size of a word. A lone Chinese character has half of it.
pub(super) const WORD: usize = 2;

/// A passage's stray words are at most so many words away from its runs.
const NEAR: usize = 6;

/// What matters of a word here. All numbers are the same word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Word(u32);

impl Word {
    const NUMBER: Self = Self(0);

    /// The lowest bit is set for a lone Chinese character. Models store hashes of these, so they must never change.
    #[inline(always)]
    fn new(word: &str) -> Self {
        match word.as_bytes() {
            [b'0'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => Self::NUMBER,
            [0xe3..=0xef, _, _] if word.starts_with(is_han) => Self(word_hash(word) | 1),
            _ => Self(word_hash(word) & !1),
        }
    }

    pub(super) fn is_number(self) -> bool {
        self == Self::NUMBER
    }

    pub(super) fn size(self) -> usize {
        WORD - (self.0 & 1) as usize
    }

    /// Its place in a table of so many `slots`.
    pub(super) fn slot(self, slots: usize) -> usize {
        (self.0 >> 1) as usize % slots
    }
}

/// What a token is to a passage.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Word(Word),
    /// Two Chinese characters. It comes after the last, and stands or falls with that.
    Pair,
    /// More of them. It comes before the first, and stands or falls with that.
    Compound,
}

impl Part {
    /// With `characters`, each Chinese character is a word here.
    #[inline(always)]
    pub fn new(token: &str, characters: bool) -> Self {
        match characters && token.len() > 4 && token.chars().all(is_han) {
            true if token.chars().count() == 2 => Self::Pair,
            true => Self::Compound,
            false => Self::Word(Word::new(token)),
        }
    }

    #[inline(always)]
    pub fn word(self) -> Option<Word> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

/// The places in and near a `stretch` of a text with so many `words`.
pub(super) fn around(stretch: Range<usize>, words: usize) -> Range<usize> {
    stretch.start.saturating_sub(NEAR)..words.min(stretch.end + NEAR)
}

/// The hash of the run that starts at each word. It has 48 bits, so that any JSON reader holds it exactly.
#[inline(always)]
pub(super) fn runs(words: &[Word]) -> impl Iterator<Item = u64> {
    let add = |hash: u64, word: &Word| (hash.rotate_left(23) ^ u64::from(word.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    words.windows(RUN).map(move |run| run[..RUN].iter().fold(1, add) >> 16)
}
