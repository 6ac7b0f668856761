//! Runs of words that count as one: the phrases that were found or listed, and stop words of several parts.

use foldhash::HashMap;

use super::JOINER;

/// Comes before a word that the filter drops, which may be part of a listed phrase but of no learned one.
const DROPPED: char = '\0';

/// For each run of words, its token; or none, if it only starts a longer one.
#[derive(Default)]
pub(super) struct Phrases(HashMap<String, Option<String>>);

/// The latest words of a text, which may yet become a phrase.
#[derive(Default)]
pub(super) struct Run {
    joined: String,
    /// Where each word ends, and whether it is dropped.
    words: Vec<(usize, bool)>,
}

impl Run {
    pub fn push(&mut self, word: &str, is_dropped: bool) {
        self.joined.extend(self.words.last().map(|_| JOINER).into_iter().chain(is_dropped.then_some(DROPPED)));
        self.joined.push_str(word);
        self.words.push((self.joined.len(), is_dropped));
    }

    fn remove_first(&mut self, words: usize) {
        let length = self.joined.len().min(self.words[words - 1].0 + JOINER.len_utf8());
        self.joined.drain(..length);
        self.words.drain(..words);
        self.words.iter_mut().for_each(|(end, _)| *end -= length);
    }
}

impl Phrases {
    /// Phrases that are written as their tokens, as `new_york`.
    pub fn new(tokens: &[String]) -> Self {
        Self(tokens.iter().map(|token| (token.clone(), Some(token.clone()))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, run: &Run, token: &str) {
        for &(end, _) in &run.words[1..] {
            self.0.entry(run.joined[..end].to_owned()).or_default();
        }
        self.0.entry(run.joined.clone()).or_default().get_or_insert_with(|| token.to_owned());
    }

    /// Takes from the run what can no longer grow, or everything if the text `has_ended`. `release` gets each token,
    /// and whether it is dropped if it is a single word.
    pub fn settle(&self, run: &mut Run, has_ended: bool, mut release: impl FnMut(&str, Option<bool>)) {
        while if has_ended { !run.words.is_empty() } else { run.words.len() > 1 && !self.0.contains_key(&run.joined) } {
            let candidates = run.words.len() - usize::from(!has_ended);
            let token = |words: usize| Some((words, self.0.get(&run.joined[..run.words[words - 1].0])?.as_ref()?));
            let phrase = (2..=candidates).rev().find_map(token);
            let (end, is_dropped) = run.words[0];
            match phrase {
                Some((_, token)) => release(token, None),
                None => release(&run.joined[usize::from(is_dropped)..end], Some(is_dropped)),
            }
            run.remove_first(phrase.map_or(1, |(words, _)| words));
        }
    }
}
