//! The textbook methods beside the reference values in `fixtures/parity/nb_em.json`.

use serde::Deserialize;
use textem_nb::corpus::sprs::TriMatI;
use textem_nb::{BayesParams, Corpus, Document, EmParams, Job, Method, NbParams, Targets};

const TOLERANCE: f64 = 1e-9;

type Counts = Vec<Vec<(u32, f32)>>;

#[derive(Deserialize)]
struct Fixture {
    smoothing: f64,
    cutoff: f64,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    words: usize,
    classes: usize,
    labeled: Counts,
    label_weights: Vec<Vec<f64>>,
    unlabeled: Counts,
    test: Counts,
    states: Vec<State>,
}

#[derive(Deserialize)]
struct State {
    iterations: usize,
    log_likelihood: Option<f64>,
    class_prior: Vec<f64>,
    word_given_class: Vec<Vec<f64>>,
    test_probabilities: Vec<Vec<f64>>,
}

/// For each case: its name, the largest absolute deviation of any value in any state, and the tolerance.
pub fn deviations() -> Vec<(String, f64, f64)> {
    let fixture: Fixture = serde_json::from_str(include_str!("../../../../fixtures/parity/nb_em.json")).unwrap();
    let (smoothing, cutoff) = (fixture.smoothing, Some(fixture.cutoff));
    let options = EmParams {
        bayes: BayesParams { smoothing, cutoff, ..BayesParams::default() },
        tolerance: 0.0,
        ..EmParams::default()
    };
    fixture.cases.iter().map(|case| (format!("nb em: {}", case.name), deviation(case, options), TOLERANCE)).collect()
}

fn deviation(case: &Case, options: EmParams) -> f64 {
    let mut matrix = TriMatI::<f32, u32>::new((case.labeled.len() + case.unlabeled.len(), case.words));
    for (document, entries) in case.labeled.iter().chain(&case.unlabeled).enumerate() {
        entries.iter().for_each(|&(word, count)| matrix.add_triplet(document, word as usize, count));
    }
    let corpus = Corpus::from_matrix(matrix.to_csr().view(), None).unwrap();
    let mut targets = Targets::new(0..case.classes);
    for (document, weights) in case.label_weights.iter().enumerate() {
        weights.iter().enumerate().for_each(|(class, &weight)| targets.label(document, class, weight));
    }

    let mut pairs = Vec::new();
    for state in &case.states {
        let params =
            NbParams::new(Method::Em(EmParams { max_iterations: state.iterations, ..options })).check().unwrap();
        let model = params.fit_with(&corpus, &targets, &Job::default()).unwrap().model;
        pairs.extend(
            state
                .log_likelihood
                .map(|expected| (vec![model.log_likelihood(&corpus, &targets).unwrap()], vec![expected])),
        );
        pairs.push((model.prior(), state.class_prior.clone()));
        for (class, expected) in state.word_given_class.iter().enumerate() {
            pairs.push((model.word_weights(class).into_iter().map(f64::exp).collect(), expected.clone()));
        }
        for (entries, expected) in case.test.iter().zip(&state.test_probabilities) {
            let document = Document::new(entries.iter().copied()).unwrap();
            pairs.push((model.predict(document.row()).unwrap().probabilities, expected.clone()));
        }
    }
    assert!(pairs.iter().all(|(ours, theirs)| ours.len() == theirs.len()));
    let gaps = pairs.iter().flat_map(|(ours, theirs)| ours.iter().zip(theirs).map(|(a, b)| (a - b).abs()));
    gaps.max_by(f64::total_cmp).unwrap()
}
