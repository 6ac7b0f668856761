//! The first texts of the input, which show how its words are written and whether the model knows them.

use std::collections::{BTreeMap, HashSet};

use textem_corpus::{Body, Corpus, Lexicon, Message, Record, TextSettings, word_ranges};

const BYTES: usize = 1 << 20;
/// Of one text.
const TEXT_BYTES: usize = 2000;
/// Fewer words than this say nothing of a language.
const FEWEST_WORDS: f64 = 50.0;
/// Texts with a lower share of known words are foreign; or with twice that, if they are in another language.
const KNOWN: f64 = 0.3;
const MOST_FORMS: usize = 10_000;

#[derive(Default)]
pub struct Sample {
    texts: Vec<String>,
    bytes: usize,
}

impl Sample {
    pub fn add(&mut self, record: &Record) {
        if let (Body::Text(text), ..BYTES) = (&record.body, self.bytes) {
            self.bytes += self.texts.push_mut(text[..text.floor_char_boundary(TEXT_BYTES)].to_owned()).len() + 1;
        }
    }

    /// A warning, if the model knows few of the words that carry meaning.
    pub fn foreign(&self, lexicon: &Lexicon) -> Option<Message> {
        let plain =
            TextSettings { min_documents: Some(1), ..TextSettings::for_topics() }.dropping_boilerplate(Some(false));
        let corpus = Corpus::from_texts(self.texts.iter().map(String::as_str), &plain).ok()?;
        let mut encoder = lexicon.encoder();
        // A model of characters, or of a pattern's matches, knows a word if it knows any piece of it.
        let known = corpus.vocabulary().iter().zip(corpus.word_totals());
        let known: f64 =
            known.filter(|(word, _)| !encoder.encode_text(word).row().is_empty()).map(|(_, uses)| uses).sum();
        let all: f64 = corpus.word_totals().iter().sum();
        let languages = lexicon.settings().languages.as_ref().zip(corpus.lexicon().settings().languages.as_ref());
        let differ = languages.is_some_and(|(own, found)| {
            !own.is_empty() && !found.is_empty() && !own.iter().any(|language| found.contains(language))
        });
        (all >= FEWEST_WORDS && known < all * if differ { 2.0 * KNOWN } else { KNOWN }).then(|| {
            let percent = 100.0 * known / all;
            format!(
                "the model knows only {percent:.0}% of the words in these documents, so its answers mean little; \
                 they may be in another language, or on other subjects"
            )
            .into()
        })
    }

    /// Words as they are written, each with the token that the model makes of it, where that is spelled otherwise.
    pub fn forms(&self, lexicon: &Lexicon) -> BTreeMap<String, u32> {
        let (mut encoder, mut seen) = (lexicon.encoder(), HashSet::new());
        let texts = self.texts.iter().filter(|_| lexicon.settings().stem);
        let words = texts.flat_map(|text| word_ranges(text).into_iter().map(|word| text[word].to_lowercase()));
        let forms = words.filter(|word| seen.insert(word.clone())).filter_map(|word| {
            let &[token] = encoder.encode_text(&word).row().ids else { return None };
            (lexicon.vocabulary().word(token) != word).then_some((word, token))
        });
        forms.take(MOST_FORMS).collect()
    }
}
