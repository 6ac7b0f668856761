//! What holds for any corpus.

mod common;

use common::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textem_nb::*;

/// Up to 40 short documents, some empty or equal, of which the first two have different labels.
fn documents() -> impl Strategy<Value = Vec<Record>> {
    let document = (0..8_usize, prop::collection::vec(0..12_u8, 0..9));
    prop::collection::vec(document, 0..40).prop_map(|rows| {
        let rows = [(0, vec![0]), (1, vec![1])].into_iter().chain(rows);
        let text = |words: Vec<u8>| words.iter().map(|word| format!("w{word} ")).collect::<String>();
        // Equal texts with different labels would be corrections, so each class has its own punctuation.
        let record = |(class, words)| {
            Record::new(text(words) + &".".repeat(class)).with_label(["a", "b", "c"].get(class).copied())
        };
        rows.map(record).collect()
    })
}

fn methods() -> impl Strategy<Value = Method> {
    prop::sample::select(common::methods().to_vec())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    /// Exact EM, which has no cutoff, cannot lower the log likelihood plus the log prior.
    #[test]
    fn em_never_lowers_its_objective(documents in documents(), smoothing in 0.01..10.0, unlabeled_weight in 0.1..2.0) {
        let bayes = BayesParams { smoothing, cutoff: None, ..BayesParams::default() };
        let options = EmParams { bayes, unlabeled_weight, tolerance: 0.0, max_iterations: 12, ..EmParams::default() };
        let params = NbParams::new(Method::Em(options));
        for step in params.check()?.fit(&corpus(&documents), &Job::default())?.history.windows(2) {
            let (before, after) = (step[0].objective, step[1].objective);
            prop_assert!(after >= before - 1e-10 * before.abs(), "fell from {before} to {after}");
        }
    }

    #[test]
    fn distributions_sum_to_one(documents in documents(), method in methods()) {
        let model = fit(method, &documents);
        let mut distributions = vec![model.prior()];
        distributions.extend(model.predict_all(&documents)?.into_iter().map(|prediction| prediction.probabilities));
        for class in (0..model.classes().len()).filter(|_| method != Method::Auto) {
            distributions.push(model.word_weights(class).into_iter().map(f64::exp).collect());
        }
        for shares in distributions {
            prop_assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)));
            assert_close(&[shares.iter().sum()], &[1.0], 1e-9);
        }
    }

    #[test]
    fn a_saved_model_reloads_identically(documents in documents(), more in documents(), method in methods()) {
        let model = fit(method, &documents);
        for model in [update(&model, &more[more.len() / 2..]), model] {
            let reloaded = NaiveBayes::from_bytes(&model.to_bytes())?;
            prop_assert_eq!(reloaded.to_bytes(), model.to_bytes());
            prop_assert_eq!(reloaded, model);
        }
    }

    #[test]
    fn an_explanation_adds_up_to_the_score(documents in documents(), method in methods()) {
        let model = fit(method, &documents);
        for record in &documents {
            let explanation = model.explain(model.lexicon().encoder().encode(record)?.row(), Some(1))?;
            let scores = &explanation.prediction.scores;
            let lead = scores[1] - scores.iter().sum::<f64>() / scores.len() as f64;
            let sum = explanation.bias + explanation.words.iter().map(|word| word.weight).sum::<f64>();
            assert_close(&[explanation.score, sum], &[lead; 2], 1e-5 * (1.0 + lead.abs()));
        }
    }

    #[test]
    fn a_supervised_update_equals_one_fit(first in documents(), second in documents()) {
        let all = [first.clone(), second.clone()].concat();
        let earlier = fit(supervised(), &first);
        let more = Corpus::extend(second.into_iter().map(Ok), earlier.lexicon(), &Job::default())?;
        let (Fit { model: updated, corrected, .. }, whole) = (earlier.update(&more, &Job::default())?, fit(supervised(), &all));
        prop_assume!(corrected == 0);
        prop_assert_eq!(&updated.training().class_sizes, &whole.training().class_sizes);
        for (ours, theirs) in updated.predict_all(&all)?.iter().zip(whole.predict_all(&all)?) {
            assert_close(&ours.scores, &theirs.scores, 1e-12);
        }
    }
}
