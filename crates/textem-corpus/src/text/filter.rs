//! The words that are dropped whatever their frequency.

use std::borrow::Cow;

use foldhash::HashSet;

use super::TextSettings;
use super::function_words::Language;
use super::spans::{ENCODED, QUOTING, is_link};
use super::spelling::Spelling;
use super::tokenizer::JOINER;
use crate::Reason;

/// Longer runs of letters are encoded data, not words.
const LONGEST_WORD: usize = 256;

pub(crate) struct Filter {
    function_words: HashSet<String>,
    stop_words: HashSet<String>,
    /// Listed phrases, which stay though a part of them would not.
    phrases: HashSet<String>,
    drop_links: bool,
    drop_numbers: bool,
    min_length: usize,
    keeps_case: bool,
    has_pairs: bool,
}

impl Filter {
    pub(super) fn new(settings: &TextSettings, languages: &[&Language], spelling: Spelling) -> Self {
        let spelling = Spelling { lowercase: true, ..spelling };
        let languages = languages.iter().filter(|_| settings.drop_function_words);
        // Counts that were made elsewhere have their words as they are written.
        let as_written = Spelling { by_script: false, ..spelling };
        let spellings = |word: &str| [spelling, as_written].map(|spelling| spelling.apply(word).into_owned());
        Self {
            function_words: languages.flat_map(|language| language.words()).flat_map(spellings).collect(),
            stop_words: settings.stop_words.iter().flat_map(|word| spellings(word)).collect(),
            phrases: HashSet::default(),
            drop_links: settings.drop_links && spelling.by_script,
            drop_numbers: settings.drop_numbers,
            min_length: settings.min_length,
            keeps_case: !settings.lowercase,
            has_pairs: settings.pairs,
        }
    }

    pub(super) fn add_stop_word(&mut self, token: &str) {
        self.stop_words.insert(token.to_lowercase());
    }

    pub(super) fn add_phrase(&mut self, token: &str) {
        self.phrases.insert(token.into());
    }

    pub(super) fn is_stop_word(&self, token: &str) -> bool {
        !self.stop_words.is_empty() && self.stop_words.contains(&*self.lowered(token))
    }

    fn lowered<'a>(&self, word: &'a str) -> Cow<'a, str> {
        if self.keeps_case { word.to_lowercase().into() } else { word.into() }
    }

    /// Why a token is dropped, if it is.
    pub fn reason(&self, word: &str) -> Option<Reason> {
        if word == ENCODED || word == QUOTING {
            return Some(Reason::Clutter);
        } else if self.is_stop_word(word) {
            return Some(Reason::StopWord);
        } else if self.drop_links && is_link(word) {
            return Some(Reason::Link);
        }
        // A corpus file may hold pairs that were formed before these words were to be dropped.
        if self.has_pairs
            && word.len() <= LONGEST_WORD
            && let Some((first, rest)) = word.split_once(JOINER)
            && !self.phrases.contains(word)
        {
            return [first, rest].into_iter().filter(|part| !part.is_empty()).find_map(|part| self.reason(part));
        }
        if !self.function_words.is_empty() && (self.function_words.contains(&*self.lowered(word)) || is_fragment(word))
        {
            Some(Reason::FunctionWord)
        } else if self.drop_numbers && word.chars().all(char::is_numeric) {
            Some(Reason::Number)
        } else if word.len() > LONGEST_WORD || word.chars().take(self.min_length).count() < self.min_length {
            Some(Reason::Length)
        } else {
            None
        }
    }
}

/// A lone Latin letter is left over from an initial or a contraction; one or two hiragana, from an inflection.
fn is_fragment(word: &str) -> bool {
    matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        || (word.len() <= 6 && word.chars().all(|letter| ('ぁ'..='ゖ').contains(&letter)))
}
