//! What holds for any corpus.

mod common;

use common::{both_methods, corpus, fit};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textem_lda::{LdaModel, LdaParams, Method, VemParams};

fn texts() -> impl Strategy<Value = Vec<String>> {
    let text = |words: Vec<u8>| words.iter().map(|word| format!("w{word} ")).collect();
    (vec(0..25_u8, 1..30).prop_map(text), vec(vec(0..25_u8, 0..30).prop_map(text), 5..20)).prop_map(
        |(first, mut rest)| {
            rest.push(first);
            rest
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    /// With γ carried over, every step is coordinate ascent on the bound, however few rounds a document gets.
    #[test]
    fn the_bound_never_falls(texts in texts(), topics in 1..6_usize, rounds in 1..20_usize, seed: u64) {
        let settings = VemParams { carry_gamma: true, double_precision: true, tolerance: 0.0, rounds, ..VemParams::default() };
        let model = fit(LdaParams { method: Method::Vem(settings), seed, ..LdaParams::new(topics) }, &corpus(texts));
        for step in model.convergence().windows(2) {
            let rounding_slack = 1e-8 * step[0].abs().max(1.0);
            prop_assert!(step[1] >= step[0] - rounding_slack, "fell from {} to {}", step[0], step[1]);
        }
    }

    #[test]
    fn topics_and_mixtures_sum_to_one_and_no_token_is_lost(texts in texts(), topics in 1..6_usize, seed: u64) {
        let corpus = corpus(texts.clone());
        for params in both_methods(topics) {
            let model = fit(LdaParams { seed, ..params }, &corpus);
            prop_assert!((model.tokens() / corpus.summary().tokens - 1.0).abs() < 1e-5);
            prop_assert!(model.topic_words().row_iter().all(|topic| (topic.sum() - 1.0).abs() < 1e-9));
            for shares in texts.iter().map(|text| model.infer_text(text)) {
                prop_assert!((shares.iter().sum::<f32>() - 1.0).abs() < 1e-6);
                prop_assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)));
            }
        }
    }

    #[test]
    fn a_saved_model_reloads_identically(texts in texts(), topics in 1..6_usize) {
        for params in both_methods(topics) {
            let model = fit(params, &corpus(texts.clone()));
            let reloaded = LdaModel::from_bytes(&model.to_bytes()).unwrap();
            prop_assert_eq!(&reloaded, &model);
            prop_assert_eq!(reloaded.to_bytes(), model.to_bytes());
            prop_assert_eq!(reloaded.infer_text(&texts[0]), model.infer_text(&texts[0]));
        }
    }

    #[test]
    fn a_document_gets_the_same_answer_alone_or_after_others(texts in texts(), topics in 2..6_usize) {
        for params in both_methods(topics) {
            let model = fit(params, &corpus(texts.clone()));
            let mut inferrer = model.inferrer();
            for text in &texts {
                prop_assert_eq!(inferrer.shares(model.lexicon().encode_text(text).row()).unwrap(), model.infer_text(text));
            }
        }
    }
}
