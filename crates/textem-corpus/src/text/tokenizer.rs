//! Turns a text's words into tokens: stems, phrases and pairs.

use std::borrow::Cow;

use super::function_words::Language;
use super::lookups::Lookups;
use super::phrases::{Phrases, Run};
use super::spans::is_link;
use super::spelling::Spelling;
use super::stem::{Stemmer, Stems};
use super::words::{Scratch, Splitter};
use super::{Filter, TextSettings, Tokens, WordRules};
use crate::boilerplate::{Eraser, Erasure, Part, Word};
use crate::vocabulary::Key;
use crate::{Result, Vocabulary};

/// Stands between the words of a pair or a phrase.
pub(crate) const JOINER: char = '_';

/// Turns text into tokens by some [`TextSettings`].
pub struct Tokenizer {
    splitter: Splitter,
    spelling: Spelling,
    filter: Filter,
    stemmer: Option<Stemmer>,
    phrases: Phrases,
    pairs: bool,
    characters: bool,
    eraser: Option<Eraser>,
}

/// One thread's working space.
#[derive(Default)]
pub(crate) struct Buffers {
    scratch: Scratch,
    stems: Stems,
    lookups: Lookups,
    pub erasure: Erasure,
}

impl Tokenizer {
    /// Fails on a setting that is out of range. Whatever is still to be learned from a corpus counts as none.
    pub fn new(settings: &TextSettings) -> Result<Self> {
        settings.check_pruning()?;
        let languages = settings.languages.iter().flatten().map(|name| Language::named(name));
        let languages = languages.collect::<Result<Vec<_>>>()?;
        let algorithm = languages.iter().find_map(|language| language.stemmer(settings.rules));
        let algorithm = algorithm.filter(|_| settings.stem);
        if settings.stem && settings.languages.is_some() && algorithm.is_none() {
            return Err(Language::no_stemmer());
        }
        let is_current = settings.rules > WordRules::First;
        let by_script = is_current && settings.tokens == Tokens::Words;
        let spelling = Spelling {
            lowercase: settings.lowercase,
            fold_accents: settings.fold_accents,
            by_script,
            dotless: by_script && matches!(languages[..], [language] if language.has_dotless_i()),
        };
        let stemmer_folds = is_current && algorithm.is_some();
        let unstemmed = Spelling { fold_accents: spelling.fold_accents && !stemmer_folds, ..spelling };
        let mut tokenizer = Self {
            splitter: Splitter::new(settings, unstemmed)?,
            spelling,
            filter: Filter::new(settings, &languages, spelling),
            stemmer: algorithm.map(|algorithm| Stemmer::new(algorithm, settings.rules, spelling)).transpose()?,
            phrases: Phrases::new(&settings.phrases),
            pairs: settings.pairs,
            characters: settings.characters,
            eraser: settings.boilerplate.as_ref().and_then(Eraser::new),
        };
        if by_script {
            tokenizer.read_lists(settings);
        }
        Ok(tokenizer)
    }

    /// Reads each listed entry as a text would be read, so that `e-mail` and `New York` are found in one.
    fn read_lists(&mut self, settings: &TextSettings) {
        let mut buffers = Buffers::default();
        let mut read = |entry: &String| {
            let mut words = Vec::new();
            self.splitter.split(entry, &mut buffers.scratch, |key| words.push(key.word.to_owned()));
            let token = self.spelling.fold(words.join(JOINER.encode_utf8(&mut [0; 4])).into()).into_owned();
            (words, token)
        };
        let stop_words: Vec<_> = settings.stop_words.iter().map(&mut read).collect();
        let phrases: Vec<_> = settings.phrases.iter().map(read).filter(|(words, _)| words.len() > 1).collect();
        stop_words.iter().for_each(|(_, token)| self.filter.add_stop_word(token));
        phrases.iter().for_each(|(_, token)| self.filter.add_phrase(token));
        for (words, token) in stop_words.iter().chain(&phrases).filter(|(words, _)| words.len() > 1) {
            let mut run = Run::default();
            words.iter().for_each(|word| self.extend(&mut run, word, &mut buffers.stems));
            self.phrases.add(&run, token);
        }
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
        let Buffers { scratch, stems, erasure, .. } = buffers;
        if self.tokens_are_words() {
            return self.own_words(text, scratch, erasure, emit);
        }
        // `last` is the token before, for pairs.
        let (mut run, mut last) = (Run::default(), String::new());
        let mut release = |token: &str, is_dropped: Option<bool>| {
            emit(Key::new(token));
            if !self.pairs || is_dropped.unwrap_or_else(|| self.filter.is_stop_word(token)) {
                return last.clear();
            }
            if !last.is_empty() {
                last.extend([JOINER.encode_utf8(&mut [0; 4]), token]);
                emit(Key::new(&last));
            }
            token.clone_into(&mut last);
        };
        self.own_words(text, scratch, erasure, |key| {
            self.extend(&mut run, key.word, stems);
            self.phrases.settle(&mut run, false, &mut release);
        });
        self.phrases.settle(&mut run, true, release);
    }

    /// The same, as ids of a `vocabulary` that grows. The `buffers` serve no other vocabulary, and no other scan.
    #[inline(always)]
    pub(crate) fn scan_ids(
        &self,
        text: &str,
        buffers: &mut Buffers,
        vocabulary: &mut Vocabulary,
        mut emit: impl FnMut(u32),
    ) {
        let mut lookups = std::mem::take(&mut buffers.lookups);
        if let Some(eraser) = self.eraser.as_ref().filter(|_| self.tokens_are_words()) {
            let Buffers { scratch, erasure, .. } = buffers;
            erasure.held.follow(vocabulary, self.characters);
            let mut hold = |vocabulary: &mut Vocabulary, found: Result<u32, Key<'_>>| {
                match found {
                    Ok(id) => erasure.held.push_id(id),
                    Err(key) => erasure.held.push(key.word, self.characters),
                }
                if erasure.held.is_full() {
                    eraser.erase(erasure);
                    erasure.held.release_ids(vocabulary, &mut emit);
                    erasure.held.follow(vocabulary, self.characters);
                }
            };
            self.splitter.split(
                text,
                scratch,
                #[inline(always)]
                |key| lookups.add(key, vocabulary, &mut hold),
            );
            lookups.drain(vocabulary, &mut hold);
            eraser.erase(erasure);
            erasure.held.release_ids(vocabulary, &mut emit);
        } else {
            let mut take = |vocabulary: &mut Vocabulary, found: Result<u32, Key<'_>>| {
                emit(found.unwrap_or_else(|key| vocabulary.intern(key)));
            };
            self.scan(
                text,
                buffers,
                #[inline(always)]
                |key| lookups.add(key, vocabulary, &mut take),
            );
            lookups.drain(vocabulary, &mut take);
        }
        buffers.lookups = lookups;
    }

    fn tokens_are_words(&self) -> bool {
        self.stemmer.is_none() && self.phrases.is_empty() && !self.pairs
    }

    /// The words of a text that are not boilerplate.
    #[inline(always)]
    fn own_words(&self, text: &str, scratch: &mut Scratch, erasure: &mut Erasure, mut emit: impl FnMut(Key<'_>)) {
        let Some(eraser) = &self.eraser else { return self.splitter.split(text, scratch, emit) };
        self.splitter.split(
            text,
            scratch,
            #[inline(always)]
            |key| {
                erasure.held.push(key.word, self.characters);
                if erasure.held.is_full() {
                    eraser.erase(erasure);
                    erasure.held.release(&mut emit);
                }
            },
        );
        eraser.erase(erasure);
        erasure.held.release(&mut emit);
    }

    /// Emits all words of a text, as boilerplate is sought among them.
    pub(crate) fn passage_words(&self, text: &str, buffers: &mut Buffers, mut emit: impl FnMut(&str, Word)) {
        self.splitter.split(
            text,
            &mut buffers.scratch,
            #[inline(always)]
            |key| {
                if let Part::Word(word) = Part::new(key.word, self.characters) {
                    emit(key.word, word);
                }
            },
        );
    }

    /// A text as it is written, less its boilerplate.
    pub(crate) fn own_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        /// A word that is not within so many bytes of the last was respelled, and goes with that one.
        const NEAR: usize = 100;
        let Some(eraser) = &self.eraser else { return text.into() };
        let (mut spelled, mut words) = (Vec::new(), Vec::new());
        self.passage_words(text, &mut Buffers::default(), |spelling, word| {
            spelled.push(spelling.to_lowercase());
            words.push(word);
        });
        let unwanted = eraser.unwanted(words);
        if !unwanted.contains(&true) {
            return text.into();
        }
        let lower = |letter: char| letter.to_lowercase().find(|lower| lower.len_utf8() == letter.len_utf8());
        let lowered: String = text.chars().map(|letter| lower(letter).unwrap_or(letter)).collect();
        let (mut own, mut done, mut searched, mut keeps) = (String::new(), 0, 0, true);
        for (word, unwanted) in spelled.iter().zip(unwanted) {
            let near = &lowered[searched..lowered.ceil_char_boundary(searched + NEAR + word.len())];
            let Some(start) = near.find(word).map(|offset| searched + offset) else { continue };
            own.push_str(if keeps { &text[done..start] } else { "" });
            (done, searched, keeps) = (start, start + word.len(), !unwanted);
        }
        (own + if keeps { &text[done..] } else { "" }).into()
    }

    /// Adds a word to a run, as its stem unless it is dropped.
    fn extend(&self, run: &mut Run, word: &str, stems: &mut Stems) {
        let folded = self.spelling.fold(word.into());
        let is_dropped = self.filter.reason(&folded).is_some();
        match &self.stemmer {
            Some(stemmer) if !(is_dropped || self.spelling.by_script && is_link(word)) => {
                run.push(stemmer.stem(word, stems), false);
            }
            _ => run.push(&folded, is_dropped),
        }
    }
}

impl std::fmt::Debug for Tokenizer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Tokenizer").finish_non_exhaustive()
    }
}
