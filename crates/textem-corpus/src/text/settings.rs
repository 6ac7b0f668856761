//! Every choice between text and counts. A model stores them, so new text is treated like the old.

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::setting::{More, require};
use crate::{Boilerplate, DataError, Result, Tokenizer, Vectors};

/// What a token is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tokens {
    /// Runs of letters, digits and marks, and emoji, outside HTML tags. Scripts without spaces are split by dictionary.
    #[default]
    Words,
    /// Whatever stands between white space, for text that is split already.
    Whitespace,
    /// The whole matches of a regular expression.
    Pattern(String),
    /// What the first group of a regular expression captures in each match.
    Group(String),
}

impl Tokens {
    /// A pattern as a user means it: its group if it has just one, as in scikit-learn, or else its whole matches.
    pub fn matching(pattern: &str) -> Self {
        let has_one_group = Regex::new(pattern).is_ok_and(|regex| regex.captures_len() == 2);
        if has_one_group { Self::Group(pattern.into()) } else { Self::Pattern(pattern.into()) }
    }

    /// The regular expression that finds them, unless they are words.
    pub fn pattern(&self) -> Option<&str> {
        match self {
            Self::Words => None,
            Self::Whitespace => Some(r"\S+"),
            Self::Pattern(pattern) | Self::Group(pattern) => Some(pattern),
        }
    }
}

/// A revision of the rules that find and spell words. A model keeps the one that it was fitted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WordRules {
    /// Those of version 1 files: every run of letters and digits is a word, as it is written.
    First,
    /// Links, symbols, quoting and encoded data are told from words, and each script has its own spelling rules.
    Second,
}

/// How text becomes counts. The default suits classification; [`TextSettings::for_topics`] drops more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextSettings {
    /// What a token is.
    pub tokens: Tokens,
    /// The revision of the rules. Default: the latest.
    #[serde(default = "rules_of_version_1")]
    pub rules: WordRules,
    /// Read encoded data and the marks of quoting in replies as words. Default false.
    #[serde(default)]
    pub keep_clutter: bool,
    /// Drop links, addresses and mentions, which are otherwise whole tokens. Counts keep theirs. Default false.
    #[serde(default)]
    pub drop_links: bool,
    /// Lowercase everything. Default true.
    pub lowercase: bool,
    /// Strip accents from Latin, Greek and Cyrillic letters. Default false.
    pub fold_accents: bool,
    /// Reduce words to their stems, by the first of the languages that has a stemmer. Default false.
    pub stem: bool,
    /// Also count each two neighboring words, as `new_york`. Default false.
    pub pairs: bool,
    /// Also count each Chinese character, and each two neighboring ones. Default false.
    pub characters: bool,
    /// Find the corpus's frequent phrases, and add them to `phrases`. Default false.
    pub find_phrases: bool,
    /// Neighboring words that count as one, written as `new_york` or `New York`.
    pub phrases: Vec<String>,
    /// Codes or English names from [`languages`](crate::languages). `None`, the default, detects them when needed.
    pub languages: Option<Vec<String>>,
    /// Drop the languages' function words. Default false.
    pub drop_function_words: bool,
    /// Drop tokens that are only digits. Default false.
    pub drop_numbers: bool,
    /// Those two apply to text alone, and not to counts that were made elsewhere, unless `languages` are given.
    /// Default false; true where a model's defaults drop words.
    #[serde(default)]
    pub spare_counts: bool,
    /// Set aside passages that recur across documents, such as footers: these, and those that a corpus brings.
    /// Default `None`, which keeps them; an empty one in a model's defaults.
    #[serde(default)]
    pub boilerplate: Option<Boilerplate>,
    /// Further words to drop. One may have several parts, as `e-mail` or `New York`.
    pub stop_words: Vec<String>,
    /// Drop tokens of fewer characters. Default 1.
    pub min_length: usize,
    /// Drop words found in fewer documents. `None`, the default, means 2, unless that would gut a small corpus.
    pub min_documents: Option<u32>,
    /// Drop words found in more than this share of the documents. Default 1; must be above 0.
    pub max_share: f64,
    /// Keep only so many of the most frequent words.
    pub max_words: Option<usize>,
    /// Give each document a vector besides its counts. Only the default classifier and its groups use one.
    #[serde(default)]
    pub vectors: Option<Vectors>,
    #[doc(hidden)]
    #[serde(skip)]
    pub more: More,
}

fn rules_of_version_1() -> WordRules {
    WordRules::First
}

impl Default for TextSettings {
    fn default() -> Self {
        Self {
            tokens: Tokens::Words,
            rules: WordRules::Second,
            keep_clutter: false,
            drop_links: false,
            lowercase: true,
            fold_accents: false,
            stem: false,
            pairs: false,
            characters: false,
            find_phrases: false,
            phrases: Vec::new(),
            languages: None,
            drop_function_words: false,
            drop_numbers: false,
            spare_counts: false,
            boilerplate: None,
            stop_words: Vec::new(),
            min_length: 1,
            min_documents: None,
            max_share: 1.0,
            max_words: None,
            vectors: None,
            more: More::default(),
        }
    }
}

impl TextSettings {
    /// The defaults for topic models: function words, bare numbers, links and boilerplate are dropped too.
    pub fn for_topics() -> Self {
        Self { drop_function_words: true, drop_numbers: true, drop_links: true, spare_counts: true, ..Self::default() }
            .dropping_boilerplate(Some(true))
    }

    /// These defaults, with a user's choice of whether to set boilerplate aside.
    pub fn dropping_boilerplate(self, choice: Option<bool>) -> Self {
        Self { boilerplate: choice.map_or(self.boilerplate, |drops| drops.then(Boilerplate::default)), ..self }
    }

    /// These defaults, with a user's choice of whether to drop function words and numbers. What a user asks to drop is
    /// dropped from counts too.
    pub fn dropping(self, function_words: Option<bool>, numbers: Option<bool>) -> Self {
        Self {
            drop_function_words: function_words.unwrap_or(self.drop_function_words),
            drop_numbers: numbers.unwrap_or(self.drop_numbers),
            spare_counts: self.spare_counts && function_words != Some(true) && numbers != Some(true),
            ..self
        }
    }

    /// Reports the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        Tokenizer::new(self).map(drop)
    }

    pub(super) fn check_pruning(&self) -> Result<()> {
        require("max_share", self.max_share, self.max_share > 0.0 && self.max_share <= 1.0, "above 0 and at most 1")?;
        Ok(require("max_words", 0, self.max_words != Some(0), "at least 1")?)
    }

    /// Whether a text's tokens can be told only after a look at the whole corpus.
    pub fn depends_on_corpus(&self) -> bool {
        let prunes =
            self.min_documents.is_none_or(|least| least > 1) || self.max_share < 1.0 || self.max_words.is_some();
        prunes
            || self.find_phrases
            || self.boilerplate.is_some()
            || self.languages.is_none() && (self.stem || self.drop_function_words)
    }

    /// Whether the tokens depend on the languages. Otherwise function words can be dropped after counting.
    pub(crate) fn tokens_need_languages(&self) -> bool {
        self.stem || (self.drop_function_words && (self.pairs || self.find_phrases))
    }

    /// These settings' filters, on the tokens of `other`.
    pub(crate) fn with_tokens_of(&self, other: &Self) -> Self {
        let Self { tokens, lowercase, fold_accents, stem, pairs, characters, phrases, languages, .. } = other.clone();
        let languages = if stem { languages } else { self.languages.clone() };
        let find_phrases = false;
        Self {
            tokens,
            rules: other.rules,
            keep_clutter: other.keep_clutter,
            lowercase,
            fold_accents,
            stem,
            pairs,
            characters,
            phrases,
            languages,
            find_phrases,
            ..self.clone()
        }
    }

    /// Fails unless a corpus that was tokenized by `other` has the words that these settings would give.
    pub(crate) fn require_same_tokens(&self, other: &Self) -> Result<()> {
        if self.rules != other.rules && self.tokens == Tokens::Words {
            return Err(DataError::OtherRules.into());
        }
        let adopted = Self { rules: self.rules, characters: self.characters, ..self.with_tokens_of(other) };
        // What is still to be learned agrees with whatever was.
        let languages = self.languages.clone().or(adopted.languages.clone());
        let phrases =
            if self.find_phrases && !other.phrases.is_empty() { &other.phrases } else { &self.phrases }.clone();
        let find_phrases = self.find_phrases && other.phrases.is_empty();
        if adopted == (Self { languages, phrases, find_phrases, ..self.clone() }) {
            return Ok(());
        }
        Err(DataError::OtherTokens.into())
    }
}
