//! The words that are dropped whatever their frequency.

use foldhash::HashSet;

use super::TextSettings;
use super::function_words::Language;
use super::spelling::Spelling;
use super::tokenizer::JOINER;
use crate::Reason;

/// Longer runs of letters are encoded data, not words.
const LONGEST_WORD: usize = 256;

pub(crate) struct Filter {
    function_words: HashSet<String>,
    stop_words: HashSet<String>,
    drop_numbers: bool,
    min_length: usize,
    keeps_case: bool,
    has_pairs: bool,
}

impl Filter {
    pub(super) fn new(settings: &TextSettings, languages: &[&Language], spelling: Spelling) -> Self {
        let spelling = Spelling { lowercase: true, ..spelling };
        let languages = languages.iter().filter(|_| settings.drop_function_words);
        Self {
            function_words: languages
                .flat_map(|language| language.words())
                .map(|word| spelling.apply(word).into())
                .collect(),
            stop_words: settings.stop_words.iter().map(|word| spelling.apply(word).into()).collect(),
            drop_numbers: settings.drop_numbers,
            min_length: settings.min_length,
            keeps_case: !settings.lowercase,
            has_pairs: settings.pairs,
        }
    }

    /// Why a token is dropped, if it is.
    pub fn reason(&self, word: &str) -> Option<Reason> {
        // A corpus file may hold pairs that were formed before these words were to be dropped.
        if self.has_pairs
            && word.len() <= LONGEST_WORD
            && let Some((first, rest)) = word.split_once(JOINER)
        {
            return [first, rest].into_iter().filter(|part| !part.is_empty()).find_map(|part| self.reason(part));
        }
        let lowered = self.keeps_case.then(|| word.to_lowercase());
        let lowered = lowered.as_deref().unwrap_or(word);
        if self.stop_words.contains(lowered) {
            Some(Reason::StopWord)
        } else if !self.function_words.is_empty() && (self.function_words.contains(lowered) || is_fragment(word)) {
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
