//! The tokens that are held back until their text has been searched.

use super::words::{Part, Word};
use crate::Vocabulary;
use crate::vocabulary::Key;

/// A longer text is searched in stretches of so many tokens, which bounds the memory.
const STRETCH: usize = 1 << 14;

/// Tokens as numbers. One that a vocabulary has goes by its id there, so it is neither copied nor hashed again. The
/// others are numbered on from its end, and join it only if they are not erased.
#[derive(Default)]
pub(crate) struct Held {
    tokens: Vec<u32>,
    /// By number.
    parts: Vec<Part>,
    /// The tokens without an id, and where each ends.
    text: String,
    ends: Vec<usize>,
}

impl Held {
    /// Catches up with the `vocabulary`, which is always the same one. Nothing may be held.
    pub fn follow(&mut self, vocabulary: &Vocabulary, characters: bool) {
        let new = self.parts.len() as u32..vocabulary.len() as u32;
        self.parts.extend(new.map(|id| Part::new(vocabulary.word(id), characters)));
    }

    #[inline(always)]
    pub fn push_id(&mut self, id: u32) {
        self.tokens.push(id);
    }

    #[inline]
    pub fn push(&mut self, token: &str, characters: bool) {
        self.tokens.push(self.parts.len() as u32);
        self.parts.push(Part::new(token, characters));
        self.text.push_str(token);
        self.ends.push(self.text.len());
    }

    /// Whether it is time to search them, though their text goes on.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.tokens.len() == STRETCH
    }

    pub(super) fn words(&self) -> impl Iterator<Item = Word> {
        let parts = &self.parts[..];
        self.tokens.iter().filter_map(move |&token| parts[token as usize].word())
    }

    /// Drops the tokens that fall with the words at `unwanted` places. Returns whether there were any.
    pub(super) fn remove(&mut self, unwanted: impl Fn(usize) -> bool) -> bool {
        let (before, mut words) = (self.tokens.len(), 0_usize);
        self.tokens.retain(|&token| {
            let part = self.parts[token as usize];
            words += usize::from(part.word().is_some());
            !unwanted(if matches!(part, Part::Compound) { words } else { words.saturating_sub(1) })
        });
        self.tokens.len() < before
    }

    /// Hands over the tokens, none of which has an id.
    #[inline(never)]
    pub fn release(&mut self, emit: &mut impl FnMut(Key<'_>)) {
        self.tokens.iter().for_each(|&token| emit(self.key(token as usize)));
        self.clear();
    }

    /// Hands over the tokens as ids of the `vocabulary` that is followed.
    #[inline(never)]
    pub fn release_ids(&mut self, vocabulary: &mut Vocabulary, emit: &mut impl FnMut(u32)) {
        let known = vocabulary.len() as u32;
        for &token in &self.tokens {
            emit(token.checked_sub(known).map_or(token, |new| vocabulary.intern(self.key(new as usize))));
        }
        self.clear();
    }

    #[inline(always)]
    fn key(&self, index: usize) -> Key<'_> {
        Key::within(&self.text, index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index])
    }

    fn clear(&mut self) {
        self.parts.truncate(self.parts.len() - self.ends.len());
        self.tokens.clear();
        self.text.clear();
        self.ends.clear();
    }
}
