//! Splits a text into words, and gives each its one spelling.

use std::ops::Range;

use regex::{Match, Regex, RegexBuilder};

use super::markup::without_html;
use super::scan::scan;
use super::spans::{self, ENCODED, Kind, QUOTING, Span, with_domains};
use super::spelling::{Spelling, compose, looks_turkish};
use super::typeset::mended;
use super::{TextSettings, Tokens, is_han, is_unspaced, word_ranges};
use crate::vocabulary::Key;
use crate::{Result, SettingError};

/// A longer text is read in pieces of about so many bytes, which bounds the room for its spans.
const PIECE: usize = 1 << 20;

pub(super) struct Splitter {
    spelling: Spelling,
    /// `None` splits into words.
    pattern: Option<Regex>,
    takes_group: bool,
    characters: bool,
    keeps_clutter: bool,
    /// Listed terms in a script without spaces, which the dictionary would split.
    terms: Option<Regex>,
}

/// One thread's working space.
#[derive(Default)]
pub(super) struct Scratch {
    text: String,
    cues: Vec<usize>,
    spans: Vec<Span>,
}

impl Splitter {
    pub fn new(settings: &TextSettings, spelling: Spelling) -> Result<Self> {
        let pattern = settings.tokens.pattern().map(Regex::new).transpose();
        let is_split = |entry: &&String| entry.chars().all(is_unspaced) && word_ranges(entry).len() > 1;
        let entries = settings.stop_words.iter().chain(&settings.phrases).filter(|_| spelling.by_script);
        let mut terms: Vec<&str> = entries.filter(is_split).map(String::as_str).collect();
        terms.sort_by_key(|term| std::cmp::Reverse(term.len()));
        let terms = (!terms.is_empty()).then(|| RegexBuilder::new(&terms.join("|")).size_limit(usize::MAX).build());
        Ok(Self {
            spelling,
            pattern: pattern
                .map_err(|error| SettingError::Invalid { setting: "token_pattern", cause: error.to_string() })?,
            takes_group: matches!(settings.tokens, Tokens::Group(_)),
            characters: settings.characters,
            keeps_clutter: settings.keep_clutter,
            terms: terms.map(|terms| terms.expect("letters make a valid pattern")),
        })
    }

    #[inline(always)]
    pub fn split(&self, text: &str, scratch: &mut Scratch, mut emit: impl FnMut(Key<'_>)) {
        if let Some(pattern) = &self.pattern {
            return self.matches(pattern, text, &mut scratch.text, &mut emit);
        }
        let mut rest = text;
        while !rest.is_empty() {
            let tail = rest.as_bytes().get(PIECE..).filter(|_| self.spelling.by_script);
            let space = tail.and_then(|tail| memchr::memchr2(b' ', b'\n', tail));
            let piece;
            (piece, rest) = rest.split_at(space.map_or(rest.len(), |space| PIECE + space));
            self.words(piece, scratch, &mut emit);
        }
    }

    #[inline(always)]
    fn words(&self, text: &str, scratch: &mut Scratch, emit: &mut impl FnMut(Key<'_>)) {
        let is_dotless = self.prepare(text, scratch);
        let (text, mut spans) = (scratch.text.as_str(), scratch.spans.iter());
        let (mut done, mut hidden) = (0, 0);
        loop {
            let span = spans.next();
            let between = &text[done..span.map_or(text.len(), |span| span.range.start.max(done))];
            let lowered = is_dotless.then(|| between.replace('I', "ı").to_ascii_lowercase());
            let (between, mut last_character) = (lowered.as_deref().unwrap_or(between), 0..0);
            scan(
                between,
                #[inline(always)]
                |range, plain| {
                    if plain && !self.spelling.fold_accents {
                        emit(Key::within(between, range));
                    } else {
                        self.other_word(between, range, &mut last_character, emit);
                    }
                },
            );
            let Some(Span { range, kind }) = span else { return };
            let emit: &mut dyn FnMut(Key<'_>) = emit;
            match kind {
                Kind::Link(_) if range.start < hidden => {}
                Kind::Link(token) => with_domains(&text[token.clone()].to_lowercase()).map(Key::new).for_each(emit),
                _ if range.start < done => {}
                Kind::Word(token) => emit(Key::new(&self.spelling.apply(&text[token.clone()]))),
                Kind::Encoded => emit(Key::new(ENCODED)),
                Kind::Quoting => emit(Key::new(QUOTING)),
            }
            done = done.max(range.end);
            hidden = if *kind == Kind::Quoting { hidden } else { hidden.max(range.end) };
        }
    }

    /// Leaves the text in the scratch with its spans in order. Its ASCII is lowercased if that is wanted, unless it is
    /// in a language where `I` is the capital of `ı`, which is then the answer.
    fn prepare(&self, text: &str, scratch: &mut Scratch) -> bool {
        let Scratch { text: buffer, cues, spans } = scratch;
        buffer.clear();
        spans.clear();
        compose(&without_html(text), buffer);
        let Spelling { by_script, lowercase, dotless, .. } = self.spelling;
        if by_script {
            spans::cues(buffer, cues);
            if let Some(whole) = mended(buffer, cues) {
                *buffer = whole;
                spans::cues(buffer, cues);
            }
            spans::find(buffer, cues, self.keeps_clutter, spans);
            if let Some(terms) = &self.terms {
                let span = |term: Match<'_>| Span { range: term.range(), kind: Kind::Word(term.range()) };
                spans.extend(terms.find_iter(buffer).map(span));
            }
            spans.sort_by_key(|span| span.range.start);
        }
        let is_dotless = lowercase && (dotless || by_script && looks_turkish(buffer));
        if lowercase && !is_dotless {
            buffer.make_ascii_lowercase();
        }
        is_dotless
    }

    fn matches(&self, pattern: &Regex, text: &str, buffer: &mut String, emit: &mut dyn FnMut(Key<'_>)) {
        buffer.clear();
        compose(text, buffer);
        let take = |found: Match<'_>| {
            if !found.is_empty() {
                emit(Key::new(&self.spelling.apply(found.as_str())));
            }
        };
        match self.takes_group {
            true => pattern.captures_iter(buffer).filter_map(|groups| groups.get(1)).for_each(take),
            false => pattern.find_iter(buffer).for_each(take),
        }
    }

    fn other_word(&self, text: &str, range: Range<usize>, last: &mut Range<usize>, emit: &mut dyn FnMut(Key<'_>)) {
        let word = &text[range.clone()];
        if !word.chars().all(is_han) {
            let word = self.spelling.apply(word);
            return if word.is_empty() {
            } else {
                emit(Key::new(&word))
            };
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
