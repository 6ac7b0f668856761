//! Splits a text, normalizes each word, and forms stems, phrases and pairs.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use regex::{Match, Regex};
use rust_stemmers::Stemmer;

use super::function_words::Language;
use super::markup::without_html;
use super::scan::scan;
use super::spelling::{Spelling, compose};
use super::{Filter, TextSettings, Tokens, is_han};
use crate::vocabulary::Key;
use crate::{Result, SettingError};

/// Stands between the words of a pair or a phrase.
pub(crate) const JOINER: char = '_';
const CACHED_STEMS: usize = 1 << 16;

/// Turns text into tokens by some [`TextSettings`].
pub struct Tokenizer {
    spelling: Spelling,
    /// `None` splits into words.
    pattern: Option<Regex>,
    takes_group: bool,
    filter: Filter,
    stemmer: Option<Stemmer>,
    phrases: HashSet<String>,
    pairs: bool,
    characters: bool,
}

/// One thread's working space.
#[derive(Default)]
pub(crate) struct Buffers {
    text: String,
    stems: HashMap<String, String>,
}

impl Tokenizer {
    /// Fails on a setting that is out of range. Whatever is still to be learned from a corpus counts as none.
    pub fn new(settings: &TextSettings) -> Result<Self> {
        settings.check_pruning()?;
        let pattern = settings.tokens.pattern().map(Regex::new).transpose();
        let languages = settings.languages.iter().flatten().map(|name| Language::named(name));
        let languages = languages.collect::<Result<Vec<_>>>()?;
        let stemmer = languages.iter().find_map(|language| language.stemmer).filter(|_| settings.stem);
        if settings.stem && settings.languages.is_some() && stemmer.is_none() {
            return Err(Language::no_stemmer());
        }
        let spelling = Spelling { lowercase: settings.lowercase, fold_accents: settings.fold_accents };
        Ok(Self {
            spelling,
            pattern: pattern
                .map_err(|error| SettingError::Invalid { setting: "token_pattern", cause: error.to_string() })?,
            takes_group: matches!(settings.tokens, Tokens::Group(_)),
            filter: Filter::new(settings, &languages, spelling),
            stemmer: stemmer.map(Stemmer::create),
            phrases: settings.phrases.iter().cloned().collect(),
            pairs: settings.pairs,
            characters: settings.characters,
        })
    }

    /// The tokens of a text, in order, without those that the settings drop. Pruning by frequency is not applied.
    pub fn tokens(&self, text: &str) -> Vec<String> {
        let mut tokens = Vec::with_capacity(text.len() / 5);
        self.scan(text, &mut Buffers::default(), |key| {
            if self.filter.reason(key.word).is_none() {
                tokens.push(key.word.to_owned());
            }
        });
        tokens
    }

    pub(crate) fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Emits every token, those that the filter drops included: they are dropped once, from the vocabulary.
    #[inline(always)]
    pub(crate) fn scan(&self, text: &str, buffers: &mut Buffers, mut emit: impl FnMut(Key<'_>)) {
        let Buffers { text: buffer, stems } = buffers;
        if self.stemmer.is_none() && self.phrases.is_empty() && !self.pairs {
            return self.words(text, buffer, emit);
        }
        // `held` may still start a phrase; `last` is the token before it, for pairs.
        let (mut held, mut last, mut joined) = (String::new(), String::new(), String::new());
        let mut release = |token: &str, emit: &mut dyn FnMut(Key<'_>)| {
            if !token.is_empty() {
                emit(Key::new(token));
                if self.pairs && !last.is_empty() {
                    last.extend([JOINER.encode_utf8(&mut [0; 4]), token]);
                    emit(Key::new(&last));
                }
            }
            token.clone_into(&mut last);
        };
        self.words(text, buffer, |key| {
            if self.filter.reason(key.word).is_some() {
                release(&std::mem::take(&mut held), &mut emit);
                release("", &mut emit);
                return emit(key);
            }
            let word = self.stem(key.word, stems);
            joined.clear();
            joined.extend([&held, &*JOINER.encode_utf8(&mut [0; 4]), word]);
            if self.phrases.contains(&joined) {
                held.clone_from(&joined);
            } else {
                release(&held, &mut emit);
                word.clone_into(&mut held);
            }
        });
        release(&held, &mut emit);
    }

    fn stem<'a>(&self, word: &'a str, stems: &'a mut HashMap<String, String>) -> &'a str {
        let Some(stemmer) = &self.stemmer else { return word };
        if !stems.contains_key(word) {
            if stems.len() >= CACHED_STEMS {
                stems.clear();
            }
            stems.insert(word.to_owned(), stemmer.stem(word).into_owned());
        }
        &stems[word]
    }

    #[inline(always)]
    fn words(&self, text: &str, buffer: &mut String, mut emit: impl FnMut(Key<'_>)) {
        let text = &*if self.pattern.is_none() { without_html(text) } else { text.into() };
        buffer.clear();
        compose(text, buffer);
        if let Some(pattern) = &self.pattern {
            let take = |found: Match<'_>| {
                if !found.is_empty() {
                    emit(Key::new(&self.spelling.apply(found.as_str())));
                }
            };
            return match self.takes_group {
                true => pattern.captures_iter(buffer).filter_map(|groups| groups.get(1)).for_each(take),
                false => pattern.find_iter(buffer).for_each(take),
            };
        }
        if self.spelling.lowercase {
            buffer.make_ascii_lowercase();
        }
        let (text, mut last_character) = (buffer.as_str(), 0..0);
        scan(
            text,
            #[inline(always)]
            |range, plain| {
                if plain && !self.spelling.fold_accents {
                    emit(Key::within(text, range));
                } else {
                    self.other_word(text, range, &mut last_character, &mut emit);
                }
            },
        );
    }

    fn other_word(&self, text: &str, range: Range<usize>, last: &mut Range<usize>, emit: &mut dyn FnMut(Key<'_>)) {
        let word = &text[range.clone()];
        if !word.chars().all(is_han) {
            return emit(Key::new(&self.spelling.apply(word)));
        }
        // Words of one and two characters are among the characters and their pairs.
        if !self.characters || word.chars().count() > 2 {
            emit(Key::within(text, range.clone()));
        }
        for (offset, letter) in word.char_indices().filter(|_| self.characters) {
            let character = range.start + offset..range.start + offset + letter.len_utf8();
            emit(Key::within(text, character.clone()));
            if last.end == character.start && last.start < last.end {
                emit(Key::within(text, last.start..character.end));
            }
            *last = character;
        }
    }
}

impl std::fmt::Debug for Tokenizer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Tokenizer").finish_non_exhaustive()
    }
}
