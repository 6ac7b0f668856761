//! How good a model's topics are.

mod coherence;
mod perplexity;
mod similarity;

use foldhash::HashSet;
use textem_corpus::{Body, Chunk, Document, Job, Record, looks_like_junk, map_chunks};

pub use coherence::{Coherence, coherence};
pub(crate) use coherence::{Counts, TopWords};
pub(crate) use perplexity::Completion;

use crate::{Error, LdaModel, Result};
use textem_corpus::internal::{More, within};

/// Diversity is judged on so many top words of each topic.
const DIVERSITY_WORDS: usize = 25;
/// Two topics this similar are one subject twice.
const DUPLICATE: f64 = 0.7;
/// A topic with under this part of an even share is nearly unused.
const UNUSED: f64 = 0.05;

/// A topic is junk if so many of its ten top words look like it. One may be a real word.
const JUNK_WORDS: usize = 2;

/// The settings of [`LdaModel::evaluate`].
#[derive(Clone, Debug, PartialEq)]
pub struct EvalParams {
    /// The top words that coherence is judged on, from 2 to 100. Default 10.
    pub top_words: usize,
    /// The sliding window, in tokens. By default 10 for NPMI and UCI, and 110 for C_V. UMass uses whole documents, and
    /// so does every measure on counts, which have no order.
    pub window: Option<usize>,
    /// Decides which half of each document is scored. Default 0.
    pub seed: u64,
    #[doc(hidden)]
    pub more: More,
}

impl Default for EvalParams {
    fn default() -> Self {
        Self { top_words: 10, window: None, seed: 0, more: More::default() }
    }
}

/// A model's scores on some documents.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The documents read.
    pub documents: usize,
    /// By document completion, exp(−log likelihood / scored tokens); lower is better. NaN if no token was scored.
    pub perplexity: f64,
    /// The tokens that perplexity was scored on.
    pub scored_tokens: f64,
    /// The mean over topics; higher is better.
    pub coherence: Coherence,
    /// Each topic's coherence.
    pub topics: Vec<Coherence>,
    /// Top words that no document has. Their topics are scored without them.
    pub absent_words: Vec<String>,
}

/// What is wrong with a topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It has under a twentieth of an even share of the tokens.
    Unused,
    /// It has nearly the same words as this earlier topic.
    DuplicateOf(usize),
    /// Pieces of links, addresses, quoting or encoded data are among its top words.
    Junk,
}

impl std::fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unused => formatter.write_str("nearly unused"),
            Self::DuplicateOf(topic) => write!(formatter, "duplicate of {topic}"),
            Self::Junk => formatter.write_str("junk words"),
        }
    }
}

impl LdaModel {
    /// Scores the model in one pass over `records`. Perplexity is honest only on documents that it was not fitted on.
    pub fn evaluate(
        &self,
        records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
        params: &EvalParams,
        job: &Job,
    ) -> Result<Evaluation> {
        within("top_words", params.top_words, 2..=100)?;
        params.window.map_or(Ok(()), |window| within("window", window, 2..=1_000_000))?;
        let top = TopWords::new(self.top_word_ids(params.top_words, 1.0), self.vocabulary().len(), params.window);
        let worker = || (self.lexicon.encoder(), self.inferrer(), Completion::default(), Counts::new(&top));
        let mut documents = 0;
        let workers = map_chunks(
            records,
            job,
            worker,
            |(encoder, inferrer, completion, counts), chunk: Chunk| {
                for record in &chunk.records {
                    let document = match &record.body {
                        Body::Text(text) if !self.lexicon.is_nameless() => {
                            let tokens: Vec<u32> = encoder.sequence(text).into_iter().flatten().collect();
                            counts.add(&tokens, true);
                            Document::from_tokens(tokens)
                        }
                        _ => encoder.encode(record).inspect(|document| counts.add(document.row().ids, false))?,
                    };
                    completion.add(inferrer, document.row(), params.seed);
                }
                Ok(chunk.records.len())
            },
            |read| {
                documents += read;
                Ok::<_, Error>(())
            },
        )?;
        if documents == 0 {
            return Err(Error::no_documents());
        }
        let (mut completion, mut counts) = (Completion::default(), Counts::new(&top));
        for (.., own_completion, own_counts) in &workers {
            completion.merge(own_completion);
            counts.merge(own_counts);
        }
        let topics = counts.scores();
        Ok(Evaluation {
            documents,
            perplexity: completion.perplexity(),
            scored_tokens: completion.tokens(),
            coherence: Coherence::mean(&topics),
            topics,
            absent_words: counts.absent().into_iter().map(|word| self.vocabulary().word(word).to_owned()).collect(),
        })
    }

    /// The share of different words among all topics' top 25. It is 1 when no two topics share one.
    pub fn diversity(&self) -> f64 {
        let words = self.top_word_ids(DIVERSITY_WORDS, 1.0).concat();
        words.iter().collect::<HashSet<_>>().len() as f64 / words.len() as f64
    }

    /// Each topic's flaw, if it has one.
    pub fn flaws(&self) -> Vec<Option<Flaw>> {
        let (shares, similarities) = (self.shares(), self.similarities(self));
        let unused = |topic: usize| shares[topic] * (self.topics() as f64) < UNUSED;
        let twin = |topic: usize| (0..topic).find(|&other| similarities[(topic, other)] >= DUPLICATE && !unused(other));
        let top = self.top_words(10);
        let is_junk = |topic: usize| top[topic].iter().filter(|word| looks_like_junk(word)).count() >= JUNK_WORDS;
        let flaw = |topic| match topic {
            _ if unused(topic) => Some(Flaw::Unused),
            _ if is_junk(topic) => Some(Flaw::Junk),
            _ => twin(topic).map(Flaw::DuplicateOf),
        };
        (0..self.topics()).map(flaw).collect()
    }
}
