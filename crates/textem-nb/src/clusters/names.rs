//! A short name for each group, from the words and two-word phrases that its documents have and others lack.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use textem_corpus::internal::is_unspaced;
use textem_corpus::{Body, Lexicon, Record, class_key, word_ranges};

/// A name comes from the start of so many of a group's documents.
const DOCUMENTS: usize = 200;
const START_BYTES: usize = 1000;
/// It has at most so many terms, and takes no further one past so many letters, or under this share of the first's score.
const TERMS: usize = 3;
const LETTERS: usize = 24;
const LEAST_SCORE: f64 = 0.2;
/// A phrase stands for a word if it has this share of the word's documents, and at least so many.
const PHRASE_SHARE: f64 = 0.4;
const PHRASE_DOCUMENTS: f64 = 3.0;

/// In how many documents each word stands, and each pair of neighbors.
#[derive(Default)]
struct Terms {
    documents: f64,
    words: HashMap<String, f64>,
    phrases: HashMap<[String; 2], f64>,
}

impl Terms {
    /// Words count as they are written, if the lexicon has them in some form and no boilerplate took them out.
    fn of(members: &[(usize, Record)], lexicon: &Lexicon) -> Self {
        let (mut terms, mut encoder, mut ids) =
            (Self::default(), lexicon.encoder(), HashMap::<String, Vec<u32>>::new());
        for (_, record) in members.iter().step_by(members.len().div_ceil(DOCUMENTS).max(1)) {
            let (text, document) = (record.body.text(), encoder.count(record).unwrap_or_default());
            let text = &text[..text.floor_char_boundary(START_BYTES)];
            let (mut words, mut phrases, mut last) = (HashSet::new(), HashSet::new(), None::<(String, usize)>);
            for range in word_ranges(text) {
                let word = text[range.clone()].to_lowercase();
                let own = ids.entry(word.clone()).or_insert_with(|| encoder.encode_text(&word).row().ids.to_vec());
                let counts = !own.is_empty() && own.iter().all(|id| document.row().ids.binary_search(id).is_ok());
                let before = last.take();
                if !counts || word.chars().count() < 2 {
                    continue;
                }
                let is_next = |(_, end): &(String, usize)| matches!(text.get(*end..range.start), Some("" | " "));
                let before = before.filter(is_next).filter(|_| matches!(record.body, Body::Text(_)));
                phrases.extend(before.map(|(before, _)| [before, word.clone()]));
                words.insert(word.clone());
                last = Some((word, range.end));
            }
            terms.documents += 1.0;
            words.into_iter().for_each(|word| *terms.words.entry(word).or_default() += 1.0);
            phrases.into_iter().for_each(|phrase| *terms.phrases.entry(phrase).or_default() += 1.0);
        }
        terms
    }

    /// `overall` gives a word's mean share of the documents over all groups.
    fn name(&self, overall: &HashMap<&str, f64>) -> String {
        let score =
            |word: &str, documents: f64| documents / self.documents * (documents / self.documents / overall[word]).ln();
        let mut words: Vec<(f64, &str)> =
            self.words.iter().map(|(word, &documents)| (score(word, documents), &**word)).collect();
        words.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let mut terms = Vec::<Vec<&str>>::new();
        for &(_, word) in words.iter().take(4 * TERMS).take_while(|word| word.0 >= LEAST_SCORE * words[0].0) {
            // "refund" and "refunds" say the same.
            let is_used =
                |word: &str| terms.iter().flatten().any(|used| used.starts_with(word) || word.starts_with(used));
            let letters: usize = terms.iter().flatten().map(|word| word.chars().count() + 1).sum();
            if is_used(word) || terms.len() == TERMS || letters > LETTERS {
                continue;
            }
            let least = PHRASE_DOCUMENTS.max(PHRASE_SHARE * self.words[word]);
            let phrases = self
                .phrases
                .iter()
                .filter(|&(pair, &documents)| documents >= least && pair.iter().any(|own| own == word));
            let phrase = phrases
                .filter(|(pair, _)| !pair.iter().any(|word| is_used(word)))
                .max_by(|a, b| a.1.total_cmp(b.1).then(b.0.cmp(a.0)));
            terms.push(phrase.map_or(vec![word], |(pair, _)| pair.iter().map(String::as_str).collect()));
        }
        let joined = |words: &Vec<&str>| words.join(if words[0].ends_with(is_unspaced) { "" } else { " " });
        terms.iter().map(joined).collect::<Vec<_>>().join(" / ")
    }
}

/// No two are the same. A group with no word of its own goes by its number.
pub(super) fn of(members: &[Vec<(usize, Record)>], lexicon: &Lexicon) -> Vec<String> {
    let count = |members: &Vec<_>| if lexicon.is_nameless() { Terms::default() } else { Terms::of(members, lexicon) };
    let (groups, mut overall): (Vec<Terms>, _) = (members.par_iter().map(count).collect(), HashMap::<&str, f64>::new());
    for terms in &groups {
        let weight = (terms.documents * groups.len() as f64).recip();
        terms.words.iter().for_each(|(word, documents)| *overall.entry(word).or_default() += weight * documents);
    }
    let (names, mut taken): (Vec<String>, _) =
        (groups.par_iter().map(|terms| terms.name(&overall)).collect(), HashSet::new());
    let unique = |(number, name): (usize, String)| match name {
        _ if name.is_empty() => format!("group ({number})"),
        _ if taken.insert(class_key(&name.as_str().into())) => name,
        _ => format!("{name} ({number})"),
    };
    (1..).zip(names).map(unique).collect()
}
