//! All that a model needs to turn a new document into counts.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::text::{Buffers, JOINER, require_segmenter};
use crate::vocabulary::{Key, Mark, add_to_checksum, word_hash};
use crate::{
    Body, Container, ContainerWriter, Corpus, DataError, Document, Error, Record, Result, Row, TextSettings, Tokenizer,
    Tokens, Vectors, Vocabulary, WordIds, limits,
};

/// Where a vocabulary came from, which decides what a bare word id can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    /// textem tokenized the text.
    Text,
    /// A count format, whose ids were kept.
    Counts,
    /// A count format with named words, some of which were dropped.
    PrunedCounts,
    /// A count format without names, pruned: each word is the id that it had there.
    PrunedIds,
}

/// Text settings and a vocabulary.
#[derive(Clone, Debug)]
pub struct Lexicon {
    pub(crate) origin: Origin,
    pub(crate) settings: TextSettings,
    vocabulary: Vocabulary,
    mark: Mark,
    /// Built on first use, since counts never need it.
    tokenizer: OnceLock<Arc<Tokenizer>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<S> {
    origin: Origin,
    words: usize,
    settings: S,
}

impl Lexicon {
    /// A lexicon for given words, whose ids are those of any counts that come without names.
    pub fn new(settings: TextSettings, vocabulary: Vocabulary) -> Result<Self> {
        settings.check()?;
        Ok(Self::checked(Origin::Counts, settings, vocabulary))
    }

    pub(crate) fn checked(origin: Origin, settings: TextSettings, vocabulary: Vocabulary) -> Self {
        Self { origin, settings, mark: vocabulary.mark(usize::MAX), vocabulary, tokenizer: OnceLock::new() }
    }

    pub(crate) fn mark(&self) -> Mark {
        self.mark
    }

    /// The settings, with whatever was learned from the corpus filled in.
    pub fn settings(&self) -> &TextSettings {
        &self.settings
    }

    /// The words.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Whether the words are only ids, from counts that came without names.
    pub fn is_nameless(&self) -> bool {
        self.vocabulary.is_numbered() || self.origin == Origin::PrunedIds
    }

    /// The tokenizer for these settings.
    pub fn tokenizer(&self) -> &Tokenizer {
        self.tokenizer.get_or_init(|| Arc::new(Tokenizer::new(&self.settings).expect("the settings were checked")))
    }

    /// An encoder for one thread. It is cheap to make.
    pub fn encoder(&self) -> Encoder<'_> {
        Encoder { lexicon: self, buffers: Buffers::default(), foreign: None }
    }

    /// The counts of one text.
    pub fn encode_text(&self, text: &str) -> Document {
        self.encoder().encode_text(text)
    }

    /// A checksum of all of a document's tokens, which tells apart two that differ only in words that were dropped.
    pub fn checksum(&self, body: &Body) -> u32 {
        let mut checksum = 0;
        let mut add = |word: &str, count| checksum = add_to_checksum(checksum, word_hash(word), count);
        match body {
            Body::Text(text) => self.encoder().for_each_token(text, &mut |word| add(word, 1.0)),
            Body::Words(words) => words.iter().for_each(|(word, count)| add(word, *count)),
            Body::Counts(entries, ids) => entries.iter().for_each(|&(id, count)| add(&ids.word(id), count)),
        }
        checksum
    }

    /// Fails if a document was counted over other words than these, or those that they extend, or has an id past them.
    pub fn check(&self, document: Row<'_>) -> Result<()> {
        if document.words.is_some_and(|mark| mark != self.mark && mark != self.vocabulary.mark(mark.words as usize)) {
            return Err(DataError::OtherVocabulary.into());
        }
        let words = self.vocabulary.len();
        match document.ids.iter().find(|&&id| id as usize >= words) {
            Some(&id) => Err(Error::UnknownWordId { document: "given".into(), id, words }),
            None => Ok(()),
        }
    }

    /// Fails unless a corpus has this lexicon's words under the same ids, as one from [`Corpus::extend`] does.
    pub fn check_extension(&self, corpus: &Corpus) -> Result<()> {
        match corpus.vocabulary().iter().take(self.vocabulary.len()).eq(self.vocabulary.iter()) {
            true => Ok(()),
            false => Err(DataError::OtherVocabulary.into()),
        }
    }

    /// The ids of a word or phrase as a user typed it. If it is no single token, they are those of its telling parts:
    /// `New York` is `new_york` if that is known, and otherwise `york`, but not the far commoner `new`.
    pub fn find(&self, word: &str) -> Vec<u32> {
        /// A part is telling if the rarest one ranks at most so many times lower.
        const RANKS: u32 = 4;
        if let Some(id) = self.vocabulary.id(word) {
            return vec![id];
        }
        let mut ids = self.encode_text(word).ids;
        let joined = ids.iter().filter(|&&id| self.vocabulary.word(id).contains(JOINER));
        if let Some(&longest) = joined.max_by_key(|&&id| self.vocabulary.word(id).len()) {
            return vec![longest];
        }
        // Only textem's own vocabularies are in order of frequency, and a small one's order says little.
        let rarest = ids.iter().copied().max().filter(|&rarest| self.origin == Origin::Text && rarest >= 100);
        ids.retain(|&id| id >= rarest.unwrap_or(0) / RANKS);
        // `e-mail` is also written `email`.
        if word.contains('-') && !word.contains(' ') {
            ids.extend(self.encode_text(&word.replace('-', "")).ids);
            ids.sort_unstable();
            ids.dedup();
        }
        ids
    }

    /// Adds the `text` and `vocabulary` entries to a file.
    #[doc(hidden)]
    pub fn store(&self, file: &mut ContainerWriter<'_>) {
        file.json("text", &Stored { origin: self.origin, words: self.vocabulary.len(), settings: &self.settings });
        file.json("vocabulary", &self.vocabulary);
    }

    /// Reads what [`Lexicon::store`] wrote.
    #[doc(hidden)]
    pub fn load(file: &Container) -> Result<Self> {
        let Stored { origin, words, settings } = file.json::<Stored<TextSettings>>("text")?;
        let mut vocabulary: Vocabulary = file.json("vocabulary")?;
        if vocabulary.is_empty() && words <= limits::WORDS {
            vocabulary = Vocabulary::numbered(words);
        }
        file.require(vocabulary.len() == words, "the vocabulary has the wrong size")?;
        file.require(settings.vectors.as_ref().is_none_or(Vectors::is_sound), "the vectors have the wrong size")?;
        let tokenizer = OnceLock::from(Arc::new(Tokenizer::new(&settings).map_err(|error| file.damaged(error))?));
        Self { tokenizer, ..Self::checked(origin, settings, vocabulary) }.if_readable()
    }

    /// Fails if this build would split its kind of text wrongly.
    pub(crate) fn if_readable(self) -> Result<Self> {
        if self.origin == Origin::Text && self.settings.tokens == Tokens::Words {
            require_segmenter(&self.vocabulary)?;
        }
        Ok(self)
    }
}

impl PartialEq for Lexicon {
    fn eq(&self, other: &Self) -> bool {
        (self.origin, &self.settings, &self.vocabulary) == (other.origin, &other.settings, &other.vocabulary)
    }
}

/// Turns records into counts over a [`Lexicon`]'s words. Words that it does not know are left out.
pub struct Encoder<'a> {
    lexicon: &'a Lexicon,
    buffers: Buffers,
    /// The last foreign vocabulary, and each of its words' id here.
    foreign: Option<(Arc<WordIds>, Vec<Option<u32>>)>,
}

impl Encoder<'_> {
    /// The counts of a text.
    pub fn encode_text(&mut self, text: &str) -> Document {
        let (mut tokens, mut all) = (Vec::with_capacity(text.len() / 4), 0);
        let Self { lexicon, buffers, .. } = self;
        lexicon.tokenizer().scan(
            text,
            buffers,
            #[inline(always)]
            |key| {
                all += 1;
                tokens.extend(lexicon.vocabulary.find(key));
            },
        );
        Document { unknown: (all - tokens.len()) as f32, ..Document::from_tokens(tokens).over(lexicon.mark) }
    }

    /// The tokens of a text in order, with `None` for each that the vocabulary lacks.
    pub fn sequence(&mut self, text: &str) -> Vec<Option<u32>> {
        let mut tokens = Vec::new();
        let vocabulary = &self.lexicon.vocabulary;
        self.for_each_token(text, &mut |word| tokens.push(vocabulary.find(Key::new(word))));
        tokens
    }

    fn for_each_token(&mut self, text: &str, visit: &mut dyn FnMut(&str)) {
        self.lexicon.tokenizer().scan(text, &mut self.buffers, |key| visit(key.word));
    }

    /// The counts of a record, and its vector if the lexicon has [`Vectors`].
    pub fn encode(&mut self, record: &Record) -> Result<Document> {
        Ok(Document { vector: self.lexicon.vector_of(record)?, ..self.count(record)? })
    }

    /// The counts alone. Counted words are matched by name, if they have names.
    pub fn count(&mut self, record: &Record) -> Result<Document> {
        let Lexicon { origin, vocabulary, .. } = self.lexicon;
        let nameless = self.lexicon.is_nameless();
        let outside = |id, words| Error::UnknownWordId { document: record.id.to_string(), id, words };
        let entries: Vec<(u32, f32)> = match &record.body {
            Body::Text(_) | Body::Words(_) if nameless => {
                return Err(DataError::NamelessModel { document: record.id.to_string() }.into());
            }
            Body::Text(text) => return Ok(self.encode_text(text)),
            Body::Words(words) => {
                words.iter().filter_map(|(word, count)| Some((vocabulary.id(word)?, *count))).collect()
            }
            Body::Counts(entries, _) if *origin == Origin::PrunedIds => {
                entries.iter().filter_map(|&(id, count)| Some((vocabulary.id(&id.to_string())?, count))).collect()
            }
            Body::Counts(entries, ids) if nameless || ids.vocabulary().is_none() => {
                if let Some(&(id, _)) = entries.iter().find(|entry| entry.0 as usize >= vocabulary.len()) {
                    return Err(outside(id, vocabulary.len()));
                }
                if *origin != Origin::Counts {
                    return Err(DataError::NamelessDocument { document: record.id.to_string() }.into());
                }
                entries.clone()
            }
            Body::Counts(entries, ids) => {
                let known = self.translation(ids)?;
                let mut kept = Vec::with_capacity(entries.len());
                for &(id, count) in entries {
                    kept.extend(known.get(id as usize).ok_or_else(|| outside(id, known.len()))?.zip(Some(count)));
                }
                kept
            }
        };
        let unknown = (record.body.counted() - entries.iter().map(|entry| entry.1).sum::<f32>()).max(0.0);
        Ok(Document { unknown, ..Document::new(entries)?.over(self.lexicon.mark) })
    }

    fn translation(&mut self, ids: &Arc<WordIds>) -> Result<&[Option<u32>]> {
        if self.foreign.as_ref().is_none_or(|(last, _)| !Arc::ptr_eq(last, ids)) {
            if let WordIds::Tokenized(theirs) = &**ids {
                self.lexicon.settings.require_same_tokens(&theirs.settings)?;
            }
            let words = ids.vocabulary().into_iter().flat_map(Vocabulary::iter);
            self.foreign = Some((Arc::clone(ids), words.map(|word| self.lexicon.vocabulary.id(word)).collect()));
        }
        Ok(self.foreign.as_ref().map_or(&[], |(_, known)| known))
    }
}
