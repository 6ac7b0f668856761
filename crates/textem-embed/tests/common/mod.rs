//! `fixtures/make.py` made the models and the vectors that the tests read.

use std::collections::BTreeMap;
use std::fs;

use textem_embed::{Encoder, Options};

pub fn unstored() -> Options {
    Options { cache: Some("off".into()), ..Options::default() }
}

/// Each model of the file, with `folder` before its name, has at least this cosine on each text.
pub fn agrees_with_sentence_transformers(file: &str, folder: &str, least: f32) {
    #[derive(serde::Deserialize)]
    struct Recorded {
        texts: Vec<String>,
        vectors: BTreeMap<String, Vec<f32>>,
    }
    let Recorded { texts, vectors } = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    for (model, expected) in vectors {
        let encoder = Encoder::open(&format!("{folder}{model}"), &unstored()).unwrap();
        let (found, size) = (encoder.encode(&borrow(&texts)).unwrap(), encoder.identity().dimensions);
        assert_eq!(found.len(), expected.len());
        for ((found, expected), text) in found.chunks(size).zip(expected.chunks(size)).zip(&texts) {
            let cosine: f32 = found.iter().zip(expected).map(|(found, expected)| found * expected).sum();
            assert!((least..1.001).contains(&cosine), "{model}: {cosine} for {text:?}");
        }
    }
}

pub fn borrow(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
