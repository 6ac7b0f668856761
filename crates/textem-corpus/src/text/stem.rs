//! Snowball's stems, for words in any case.

use foldhash::HashMap;
use frostem::Algorithm;

use super::WordRules;
use super::spelling::Spelling;
use crate::Result;

const CACHED: usize = 1 << 16;

/// The stems that one thread has looked up.
pub(super) type Stems = HashMap<String, String>;

pub(super) enum Stemmer {
    /// Snowball expects small letters and their accents, so capitals are put back and accents folded afterwards.
    Current(frostem::Stemmer, Spelling),
    /// A model saved under the first word rules has the stems of an older Snowball.
    #[cfg(feature = "disk")]
    First(rust_stemmers::Stemmer),
}

impl Stemmer {
    pub fn new(algorithm: Algorithm, rules: WordRules, spelling: Spelling) -> Result<Self> {
        // The older Greek stemmer panics on some words.
        if rules > WordRules::First || matches!(algorithm, Algorithm::Greek) {
            return Ok(Self::Current(frostem::Stemmer::new(algorithm), spelling));
        }
        Self::first(algorithm)
    }

    #[cfg(feature = "disk")]
    fn first(algorithm: Algorithm) -> Result<Self> {
        macro_rules! same_name {
            ($($name:ident)*) => {
                match algorithm {
                    $(Algorithm::$name => rust_stemmers::Algorithm::$name,)*
                    _ => unreachable!("the first rules had no other stemmer"),
                }
            };
        }
        Ok(Self::First(rust_stemmers::Stemmer::create(same_name!(
            Arabic Danish Dutch English Finnish French German Hungarian Italian Norwegian Portuguese Romanian Russian
            Spanish Swedish Tamil Turkish
        ))))
    }

    #[cfg(not(feature = "disk"))]
    fn first(_: Algorithm) -> Result<Self> {
        Err(crate::Error::MissingFeature { job: "a version 1 model with stems", feature: "disk" })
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
        let (snowball, spelling) = match *self {
            Self::Current(ref snowball, spelling) => (snowball, spelling),
            #[cfg(feature = "disk")]
            Self::First(ref snowball) => return snowball.stem(word).into(),
        };
        let small = Spelling { lowercase: true, fold_accents: false, ..spelling }.apply(word);
        let mut originals = word.chars().zip(small.chars());
        let recased = |letter: char| match originals.next() {
            Some((original, small)) if small == letter => original,
            Some((original, _)) if original.is_uppercase() => letter.to_uppercase().next().unwrap_or(letter),
            _ => letter,
        };
        let stem: String = snowball.stem(&small).chars().map(recased).collect();
        spelling.fold(stem.into()).into()
    }
}
