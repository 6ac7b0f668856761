//! Words and their ids.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The bytes of a word that its key holds. Longer words are rare in any script.
pub(crate) const HEAD: usize = 16;

/// A word with its first bytes as integers, so that most look-ups compare no strings.
#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub word: &'a str,
    pub head: [u64; 2],
}

impl<'a> Key<'a> {
    #[inline]
    pub fn new(word: &'a str) -> Self {
        let (first, rest) = word.as_bytes().split_at(word.len().min(8));
        Self { word, head: [packed(first), packed(&rest[..rest.len().min(8)])] }
    }

    /// The same for a part of `text` that is not empty, without a branch on its length.
    #[inline(always)]
    pub fn within(text: &'a str, range: Range<usize>) -> Self {
        match text.as_bytes()[range.start..].first_chunk() {
            Some(&bytes) => {
                let head = u128::from_le_bytes(bytes) & (u128::MAX >> (8 * (HEAD - range.len().min(HEAD))));
                Self { word: &text[range], head: [head as u64, (head >> 64) as u64] }
            }
            None => Self::new(&text[range]),
        }
    }

    /// A number that sorts like the word's first eight bytes.
    pub fn rank(self) -> u64 {
        self.head[0].swap_bytes()
    }
}

/// Up to eight bytes as a little-endian number. Loads that overlap take the place of a loop.
#[inline]
fn packed(bytes: &[u8]) -> u64 {
    let last = bytes.len().saturating_sub(1);
    match bytes.first_chunk().zip(bytes.last_chunk()) {
        Some((&low, &high)) => {
            u64::from(u32::from_le_bytes(low)) | u64::from(u32::from_le_bytes(high)) << (8 * (last - 3))
        }
        None if bytes.is_empty() => 0,
        None => [0, last / 2, last].iter().fold(0, |packed, &place| packed | u64::from(bytes[place]) << (8 * place)),
    }
}

#[derive(Clone, Copy)]
struct Slot {
    head: [u64; 2],
    length: u32,
    id: u32,
}

/// Tells one list of words from another: their number, and a checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub words: u32,
    checksum: u32,
}

/// Distinct words, numbered from 0.
#[derive(Clone, Default)]
pub struct Vocabulary {
    text: String,
    ends: Vec<usize>,
    /// Empty while every word is its own id in decimal.
    index: HashTable<Slot>,
    hasher: RandomState,
}

impl Vocabulary {
    /// The words "0", "1" and so on, for counts that came without names.
    pub fn numbered(size: usize) -> Self {
        let mut vocabulary = Self::default();
        for id in 0..size {
            write!(vocabulary.text, "{id}").expect("a string takes any text");
            vocabulary.ends.push(vocabulary.text.len());
        }
        vocabulary
    }

    /// Whether the words are only numbers that stand in for unknown names.
    pub fn is_numbered(&self) -> bool {
        self.index.is_empty() && !self.is_empty()
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The word with this id. Panics if there is none.
    #[inline]
    pub fn word(&self, id: u32) -> &str {
        word_at(&self.text, &self.ends, id)
    }

    /// The id of this word.
    pub fn id(&self, word: &str) -> Option<u32> {
        if self.is_empty() {
            return None;
        } else if self.is_numbered() {
            return word.parse().ok().filter(|&id| (id as usize) < self.len() && self.word(id) == word);
        }
        self.find(Key::new(word))
    }

    /// The words in order of id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|id| self.word(id))
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: Key<'_>) -> Option<u32> {
        let found = self.index.find(
            hash(&self.hasher, key),
            #[inline(always)]
            |slot| {
                (slot.head == key.head) & (slot.length as usize == key.word.len())
                    && (key.word.len() <= HEAD || self.has_at(slot.id, key.word))
            },
        );
        found.map(|slot| slot.id)
    }

    /// The same for a word that is all in its `head`.
    #[inline(always)]
    pub(crate) fn find_short(&self, head: [u64; 2], length: u32) -> Option<u32> {
        let hash = hash(&self.hasher, Key { word: "", head });
        self.index.find(hash, |slot| (slot.head == head) & (slot.length == length)).map(|slot| slot.id)
    }

    /// Kept out of line, so that the usual look-up is small enough to be inlined.
    #[inline(never)]
    fn has_at(&self, id: u32, word: &str) -> bool {
        self.word(id) == word
    }

    /// The word's id, which is the next free one if the word is new. Not for a numbered vocabulary.
    #[inline(always)]
    pub(crate) fn intern(&mut self, key: Key<'_>) -> u32 {
        self.find(key).unwrap_or_else(|| self.push(key))
    }

    /// Appends those of `words` that are new.
    pub(crate) fn add_all<'a>(&mut self, words: impl ExactSizeIterator<Item = &'a str>) {
        self.reserve(words.len());
        for word in words {
            self.intern(Key::new(word));
        }
    }

    /// Makes room for so many more words.
    pub(crate) fn reserve(&mut self, more: usize) {
        let Self { text, ends, index, hasher } = self;
        index.reserve(more, |slot| hash(hasher, Key { word: word_at(text, ends, slot.id), head: slot.head }));
    }

    #[cold]
    fn push(&mut self, key: Key<'_>) -> u32 {
        self.reserve(1);
        let Self { text, ends, index, hasher } = self;
        let slot = Slot { head: key.head, length: key.word.len() as u32, id: ends.len() as u32 };
        text.push_str(key.word);
        ends.push(text.len());
        index.insert_unique(hash(hasher, key), slot, |_| unreachable!("there is room"));
        slot.id
    }

    /// The mark of the first so many words, or of all if there are fewer.
    pub(crate) fn mark(&self, words: usize) -> Mark {
        let ends = &self.ends[..words.min(self.len())];
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.text.as_bytes()[..ends.last().map_or(0, |&end| end)]);
        hasher.update(bytemuck::cast_slice(ends));
        Mark { words: ends.len() as u32, checksum: hasher.finalize() }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..]) + self.index.allocation_size()
    }
}

#[inline(always)]
fn word_at<'a>(text: &'a str, ends: &[usize], id: u32) -> &'a str {
    &text[id.checked_sub(1).map_or(0, |before| ends[before as usize])..ends[id as usize]]
}

#[inline(always)]
fn hash(hasher: &RandomState, key: Key<'_>) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write_u64(key.head[0]);
    hasher.write_u64(key.head[1]);
    if key.word.len() > HEAD {
        hasher.write(key.word.as_bytes());
    }
    hasher.finish()
}

/// A word's part in a document's checksum. Models store those, so it must never change.
pub(crate) fn word_hash(word: &str) -> u32 {
    word.as_bytes().chunks(8).fold(0, |hash, bytes| textem_math::mix(hash ^ packed(bytes))) as u32
}

#[inline]
pub(crate) fn add_to_checksum(checksum: u32, hash: u32, count: f32) -> u32 {
    checksum.wrapping_add(hash.wrapping_mul(count as u32))
}

/// Every word keeps its place: a repeated one gets its id appended, as in `---#17`.
impl<T: AsRef<str>> FromIterator<T> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = T>>(words: I) -> Self {
        let words = words.into_iter();
        let mut vocabulary = Self { index: HashTable::with_capacity(words.size_hint().0), ..Self::default() };
        for (id, word) in (0..).zip(words) {
            let mut word = Cow::Borrowed(word.as_ref());
            while vocabulary.intern(Key::new(&word)) != id {
                word = format!("{word}#{id}").into();
            }
        }
        vocabulary
    }
}

impl PartialEq for Vocabulary {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.ends == other.ends
    }
}

impl fmt::Debug for Vocabulary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Vocabulary({} words)", self.len())
    }
}

/// A list of the words. A numbered vocabulary is an empty list: its size is kept beside it.
impl Serialize for Vocabulary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().take(self.index.len()))
    }
}

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Words;
        #[derive(Deserialize)]
        struct Word<'a>(#[serde(borrow)] Cow<'a, str>);

        impl<'de> Visitor<'de> for Words {
            type Value = Vocabulary;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a list of words")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vocabulary, A::Error> {
                let mut words = Vec::new();
                while let Some(Word(word)) = items.next_element()? {
                    words.push(word);
                }
                if words.len() > crate::limits::WORDS {
                    return Err(de::Error::custom("too many words"));
                }
                Ok(words.into_iter().collect())
            }
        }
        deserializer.deserialize_seq(Words)
    }
}
