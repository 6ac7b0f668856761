//! SentencePiece's unigram model. The library's own builds a trie that takes 300 MB and over a second for a multilingual
//! vocabulary.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tokenizers::models::TrainerWrapper;
use tokenizers::models::unigram::UnigramTrainer;
use tokenizers::{Model, Result, Token};

/// How far an unknown character scores below the rarest piece.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Deserialize)]
struct Listing {
    unk_id: u32,
    vocab: Vec<(Box<str>, f64)>,
}

#[derive(Deserialize)]
#[serde(from = "Listing")]
pub(super) struct Unigram {
    /// Each piece's number and log probability.
    pieces: HashMap<Box<str>, (u32, f64)>,
    unknown: (u32, f64),
    /// In characters.
    longest: usize,
    size: usize,
}

impl From<Listing> for Unigram {
    fn from(Listing { unk_id, vocab }: Listing) -> Self {
        Self {
            unknown: (unk_id, vocab.iter().map(|piece| piece.1).fold(f64::INFINITY, f64::min) - UNKNOWN_PENALTY),
            longest: vocab.iter().map(|piece| piece.0.chars().count()).fold(1, usize::max),
            size: vocab.len(),
            pieces: vocab.into_iter().enumerate().map(|(id, (piece, score))| (piece, (id as u32, score))).collect(),
        }
    }
}

impl Model for Unigram {
    type Trainer = TrainerWrapper;

    /// The likeliest split, by Viterbi's algorithm. A run of unknown characters is one token.
    fn tokenize(&self, word: &str) -> Result<Vec<Token>> {
        let cuts: Vec<usize> = word.char_indices().map(|(start, _)| start).chain([word.len()]).collect();
        // For each cut: the best score up to it, and the cut and number of the piece that ends there.
        let mut best = vec![(0.0, 0, 0)];
        for end in 1..cuts.len() {
            let paths = (end.saturating_sub(self.longest)..end).filter_map(|start| {
                let piece = self.pieces.get(&word[cuts[start]..cuts[end]]);
                let (id, score) = piece.or((start + 1 == end).then_some(&self.unknown))?;
                Some((best[start].0 + score, start, *id))
            });
            best.push(
                paths.reduce(|one, other| if other.0 > one.0 { other } else { one }).expect("one character is a path"),
            );
        }
        let (mut tokens, mut end) = (Vec::<Token>::new(), cuts.len() - 1);
        while end > 0 {
            let (_, start, id) = best[end];
            if id != self.unknown.0 || tokens.last().is_none_or(|next| next.id != id) {
                tokens.push(Token::new(id, String::new(), (cuts[start], cuts[end])));
            }
            end = start;
        }
        tokens.reverse();
        Ok(tokens)
    }

    fn token_to_id(&self, token: &str) -> Option<u32> {
        Some(self.pieces.get(token)?.0)
    }

    fn id_to_token(&self, id: u32) -> Option<String> {
        Some(self.pieces.iter().find(|(_, piece)| piece.0 == id)?.0.to_string())
    }

    fn get_vocab(&self) -> HashMap<String, u32> {
        self.pieces.iter().map(|(piece, (id, _))| (piece.to_string(), *id)).collect()
    }

    fn get_vocab_size(&self) -> usize {
        self.size
    }

    fn save(&self, _: &Path, _: Option<&str>) -> Result<Vec<PathBuf>> {
        Err("this model only splits".into())
    }

    fn get_trainer(&self) -> TrainerWrapper {
        UnigramTrainer::default().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_splits_as_the_library_does() {
        let json = r#"{"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["a", -2], ["b", -2], ["ab", -4],
            ["ba", -3], ["aba", -7.5], ["é", -5], ["b中", -6], ["éé", -11]]}"#;
        let ours: Unigram = serde_json::from_str(json).unwrap();
        let theirs: tokenizers::models::unigram::Unigram = serde_json::from_str(json).unwrap();
        let ids = |tokens: Result<Vec<Token>>| tokens.unwrap().iter().map(|token| token.id).collect::<Vec<_>>();
        for number in 0..4096 {
            let word: String = (0..6).map(|place| ['a', 'b', 'é', '中'][number >> (2 * place) & 3]).collect();
            assert_eq!(ids(ours.tokenize(&word)), ids(theirs.tokenize(&word)), "{word}");
        }
    }
}
