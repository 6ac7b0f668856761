//! Snowball's stems, for words in any case.

use foldhash::HashMap;
use frostem::Algorithm;

use super::spelling::Spelling;

const CACHED: usize = 1 << 16;

/// The stems that one thread has looked up.
pub(super) type Stems = HashMap<String, String>;

pub(super) struct Stemmer {
    snowball: frostem::Stemmer,
    /// Snowball expects small letters and their accents, so capitals are put back and accents folded afterwards.
    spelling: Option<Spelling>,
}

impl Stemmer {
    pub fn new(algorithm: Algorithm, spelling: Option<Spelling>) -> Self {
        Self { snowball: frostem::Stemmer::new(algorithm), spelling }
    }

    pub fn stem<'a>(&self, word: &str, stems: &'a mut Stems) -> &'a str {
        if !stems.contains_key(word) {
            if stems.len() >= CACHED {
                stems.clear();
            }
            let stem = Some(self.look_up(word)).filter(|stem| !stem.is_empty());
            stems.insert(word.to_owned(), stem.unwrap_or_else(|| word.to_owned()));
        }
        &stems[word]
    }

    fn look_up(&self, word: &str) -> String {
        let Some(spelling) = self.spelling else { return self.snowball.stem(word).into() };
        let small = Spelling { lowercase: true, fold_accents: false, ..spelling }.apply(word);
        let mut originals = word.chars().zip(small.chars());
        let recased = |letter: char| match originals.next() {
            Some((original, small)) if small == letter => original,
            Some((original, _)) if original.is_uppercase() => letter.to_uppercase().next().unwrap_or(letter),
            _ => letter,
        };
        let stem: String = self.snowball.stem(&small).chars().map(recased).collect();
        spelling.fold(stem.into()).into()
    }
}
