//! How far variational EM is from the reference values in `fixtures/parity/lda_vem.json`.

use std::sync::Arc;

use serde::Deserialize;
use textem_lda::corpus::{Body, WordIds};
use textem_lda::{Corpus, Job, LdaParams, Method, Record, TextSettings, VemParams};

#[derive(Deserialize)]
struct Fixture {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    words: usize,
    topics: usize,
    documents: Vec<Vec<(u32, f32)>>,
    initial_alpha: f64,
    estimate_alpha: bool,
    initial_documents: Vec<usize>,
    initial_smoothing: f64,
    states: Vec<State>,
}

#[derive(Deserialize)]
struct State {
    epoch: usize,
    bound: f64,
    gamma: Vec<Vec<f64>>,
    alpha: f64,
    log_topics: Vec<Vec<f64>>,
}

/// Each case in each precision, with its largest relative deviation and the tolerance.
pub fn deviations() -> Vec<(String, f64, f64)> {
    let fixture: Fixture = serde_json::from_str(include_str!("../../../../fixtures/parity/lda_vem.json")).unwrap();
    let precisions = [(true, "f64", 1e-6), (false, "f32", 1e-3)];
    let runs = fixture.cases.iter().flat_map(|case| precisions.map(|precision| (case, precision)));
    runs.map(|(case, (double, precision, tolerance))| {
        let largest = case.states.iter().flat_map(|state| differences(case, state, double)).max_by(f64::total_cmp);
        (format!("lda, {}, {precision}", case.name), largest.unwrap(), tolerance)
    })
    .collect()
}

fn differences(case: &Case, state: &State, double_precision: bool) -> Vec<f64> {
    let ids = Arc::new(WordIds::Unnamed(case.words));
    let records = case.documents.iter().map(|entries| Record::new(Body::Counts(entries.clone(), Arc::clone(&ids))));
    let corpus = Corpus::from_records(records, &TextSettings::default()).unwrap();
    let settings = VemParams {
        epochs: state.epoch,
        tolerance: 0.0,
        rounds: 10_000,
        round_tolerance: if double_precision { 1e-12 } else { 1e-6 },
        start_from: Some(case.initial_documents.clone()),
        start_smoothing: case.initial_smoothing,
        double_precision,
        ..VemParams::default()
    };
    let (method, alpha, learn_alpha) = (Method::Vem(settings), Some(case.initial_alpha), case.estimate_alpha);
    let fit = LdaParams { method, alpha, learn_alpha, ..LdaParams::new(case.topics) }
        .check()
        .unwrap()
        .fit(&corpus, &Job::default())
        .unwrap();
    let (model, gamma) = (&fit.model, fit.gamma().unwrap());

    let bound = model.convergence()[state.epoch - 1] * corpus.summary().tokens;
    let mut pairs = vec![(bound, state.bound), (model.alpha()[0], state.alpha)];
    pairs.extend(gamma.transpose().iter().copied().zip(state.gamma.concat()));
    for (topic, logs) in state.log_topics.iter().enumerate() {
        // In f32 a count resolves 2⁻³⁰ of its word's total, so the logarithm of a tiny probability is coarse.
        let resolved = (0..).zip(logs).filter(|&(_, &log)| double_precision || log > -14.0);
        pairs.extend(resolved.map(|(word, &log)| (model.log_probability(topic, word), log)));
    }
    pairs.into_iter().map(|(found, expected)| ((found - expected) / expected).abs()).collect()
}
