//! Words that wait to be looked up together. One at a time, each look-up waits for memory behind the scanner's
//! mispredicted branches; in a loop of their own, the waits overlap.

use crate::Vocabulary;
use crate::vocabulary::{HEAD, Key};

const TOGETHER: usize = 1 << 10;
const UNKNOWN: u32 = u32::MAX;

/// Takes a word as its id, or as itself if the vocabulary lacks it by then.
pub(super) trait Take: FnMut(&mut Vocabulary, Result<u32, Key<'_>>) {}
impl<F: FnMut(&mut Vocabulary, Result<u32, Key<'_>>)> Take for F {}

#[derive(Default)]
pub(super) struct Lookups {
    /// Each word's first bytes, its length, and then its id.
    words: Vec<([u64; 2], u32, u32)>,
    /// The words that are longer than that.
    long: String,
}

impl Lookups {
    /// Adds a word, and drains once there are enough.
    #[inline(always)]
    pub fn add(&mut self, key: Key<'_>, vocabulary: &mut Vocabulary, take: &mut impl Take) {
        self.words.push((key.head, key.word.len() as u32, UNKNOWN));
        if key.word.len() > HEAD {
            self.long.push_str(key.word);
        }
        if self.words.len() == TOGETHER {
            self.drain(vocabulary, take);
        }
    }

    /// Hands over each word in turn.
    #[inline(never)]
    pub fn drain(&mut self, vocabulary: &mut Vocabulary, take: &mut impl Take) {
        for (head, length, id) in self.words.iter_mut().filter(|word| word.1 as usize <= HEAD) {
            *id = vocabulary.find_short(*head, *length).unwrap_or(UNKNOWN);
        }
        let mut long = self.long.as_str();
        for &(head, length, id) in &self.words {
            let bytes;
            let found = if id != UNKNOWN {
                Ok(id)
            } else {
                let word;
                (word, long) = if length as usize > HEAD {
                    long.split_at(length as usize)
                } else {
                    bytes = head.map(u64::to_le_bytes);
                    (str::from_utf8(&bytes.as_flattened()[..length as usize]).expect("it was a word"), long)
                };
                vocabulary.find(Key { word, head }).ok_or(Key { word, head })
            };
            take(vocabulary, found);
        }
        self.words.clear();
        self.long.clear();
    }
}
