//! Small cases with known answers.

mod common;

use std::sync::Arc;

use common::*;
use textem_nb::corpus::{Body, WordIds};
use textem_nb::*;

#[test]
fn the_toy_gives_three_quarters_and_ignores_unseen_words() {
    for text in ["red", "RED purple"] {
        assert_close(&toy().predict_text(text).probabilities, &[0.75, 0.25], 1e-12);
    }
}

#[test]
fn a_long_document_does_not_underflow() {
    let long = "red ".repeat(500_001) + &"green ".repeat(500_000);
    assert_close(&toy().predict_text(&long).probabilities, &[0.75, 0.25], 1e-6);
    for method in methods() {
        let model = fit(method, &records(&[TOY[0], TOY[1], ("", &long)]));
        assert!((0..2).flat_map(|class| model.word_weights(class)).chain(model.prior()).all(f64::is_finite));
    }
}

#[test]
fn settings_out_of_range_are_refused() {
    let (defaults, check) = (EmParams::default(), |options| NbParams::new(Method::Em(options)).check());
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let error =
            check(EmParams { bayes: BayesParams { smoothing: bad, ..defaults.bayes }, ..defaults }).unwrap_err();
        assert!(matches!(error, Error::Settings(corpus::SettingError::OutOfRange { setting: "smoothing", .. })));
        assert!(check(EmParams { bayes: BayesParams { cutoff: Some(-bad), ..defaults.bayes }, ..defaults }).is_err());
    }
    assert!(check(EmParams { tolerance: f64::NAN, ..defaults }).is_err());
    assert!(check(EmParams { unlabeled_weight: -1.0, ..defaults }).is_err());
}

#[test]
fn a_method_refuses_the_options_of_another() {
    let options = EmParams { max_iterations: 3, ..EmParams::default() };
    assert_eq!(Method::named("em", options).unwrap(), Method::Em(options));
    assert_eq!(Method::named("supervised", options).unwrap_err().to_string(), "`max_iterations` needs `method = em`");
}

#[test]
fn counts_over_other_words_are_refused_but_those_of_an_earlier_model_are_not() {
    let (model, other) = (toy(), corpus(&records(&[("", "pink teal")])));
    let foreign = [other.lexicon().encode_text("pink"), other.select(&[0]).unwrap().remove(0)];
    for document in foreign {
        let error = model.predict(document.row()).unwrap_err();
        assert!(matches!(error, Error::Corpus(corpus::Error::Data(corpus::DataError::OtherVocabulary))), "{error}");
    }
    let updated = update(&model, &records(&[("c", "pink")]));
    assert_eq!(updated.predict(model.lexicon().encode_text("red").row()).unwrap(), updated.predict_text("red"));
}

#[test]
fn documents_with_no_known_word_keep_their_rows_and_get_the_prior() {
    for method in methods() {
        let model = fit(method, &records(&TOY));
        let predictions = model.predict_all(&["red", "", "!!!", "zzz", "green"].map(Record::new)).unwrap();
        assert_eq!(predictions.iter().map(|prediction| prediction.known_words).collect::<Vec<_>>(), [1, 0, 0, 0, 1]);
        predictions[1..4].iter().for_each(|prediction| assert_close(&prediction.probabilities, &[0.5, 0.5], 1e-9));
        assert_eq!([predictions[0].class(), predictions[4].class()], [0, 1]);
    }
}

#[test]
fn a_training_document_may_be_emptied_by_a_filter() {
    let settings = TextSettings { stop_words: vec!["the".into()], ..TextSettings::default() };
    let corpus =
        Corpus::from_records(records(&[("a", "red blue"), ("a", "the"), ("b", "green"), ("", "the")]), &settings)
            .unwrap();
    for method in methods() {
        let model = NbParams::new(method).check().unwrap().fit(&corpus, &Job::default()).unwrap().model;
        assert_eq!(model.training().class_sizes, [2, 1]);
        assert_eq!(model.predict_text("red").class(), 0);
    }
}

#[test]
fn foreign_ids_are_matched_by_word_and_unknown_ones_are_refused() {
    let ids = Arc::new(WordIds::Named(["green", "red"].into_iter().collect()));
    let predictions = toy().predict_all(&[Record::new(Body::Counts(vec![(1, 1.0)], ids))]).unwrap();
    assert_close(&predictions[0].probabilities, &[0.75, 0.25], 1e-12);
    let error = toy().predict(Document::new([(3, 1.0)]).unwrap().row()).unwrap_err().to_string();
    assert!(error.contains("word id 3") && error.contains("3-word"), "{error}");
}

#[test]
fn numbers_are_labels_and_keep_their_type() {
    let rows = [(-1_i64, "red"), (2, "green"), (1_000_000, "blue"), (10, "pink")];
    let model = fit(Method::Auto, &rows.map(|(label, text)| Record::new(text).with_label(label)));
    assert_eq!(model.classes(), [-1, 2, 10, 1_000_000].map(Cell::Integer));
    assert_eq!(model.classes()[model.predict_text("blue").class()], Cell::Integer(1_000_000));
}

#[test]
fn one_class_or_none_is_a_clear_error() {
    for (rows, problem) in
        [([("a", "red"), ("", "blue")], "only one class"), ([("", "red"), ("", "blue")], "no document")]
    {
        let error = NbParams::default().check().unwrap().fit(&corpus(&records(&rows)), &Job::default()).unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
    }
}

#[test]
fn a_class_with_no_example_has_a_finite_column() {
    let corpus = corpus(&records(&[TOY[0], TOY[1], ("", "red blue"), ("", "green")]));
    let mut targets = Targets::of(&corpus);
    targets.class(&"c".into());
    for method in methods() {
        let fit = NbParams::new(method).check().unwrap().fit_with(&corpus, &targets, &Job::default()).unwrap();
        let prediction = fit.model.predict_text("red");
        assert_eq!((prediction.class(), prediction.probabilities.len()), (0, 3));
        assert_close(&[prediction.probabilities.iter().sum()], &[1.0], 1e-12);
        assert!(fit.warnings[0].contains("\"c\""));
    }
}

#[test]
fn labels_out_of_range_are_refused() {
    let corpus = corpus(&records(&TOY));
    for (document, class, weight) in [(2, 0, 1.0), (0, 2, 1.0), (0, 0, -1.0), (0, 0, f64::NAN)] {
        let mut targets = Targets::of(&corpus);
        targets.label(document, class, weight);
        let result = NbParams::default().check().unwrap().fit_with(&corpus, &targets, &Job::default());
        assert!(matches!(result, Err(Error::Labels(_))));
    }
}

#[test]
fn log_probabilities_have_no_cutoff() {
    let prediction = toy().predict_text(&"red ".repeat(1000));
    assert_eq!(prediction.probabilities, [1.0, 0.0]);
    assert_close(&prediction.log_probabilities(), &[0.0, -1098.612], 1e-3);
}

#[test]
fn unlabeled_documents_of_no_weight_change_nothing() {
    let documents = planted(3, 100, 9, 0);
    let params = NbParams::new(Method::Em(EmParams { unlabeled_weight: 0.0, ..EmParams::default() })).check().unwrap();
    let model = params.fit(&corpus(&documents), &Job::default()).unwrap().model;
    assert_eq!(model.word_weights(1), fit(supervised(), &documents).word_weights(1));
    assert_ne!(model.word_weights(1), fit(em(), &documents).word_weights(1));
}

#[test]
fn a_model_can_be_made_from_parameters() {
    let make = |prior: &[f64], words: [[f64; 2]; 2]| {
        let lexicon = Lexicon::new(TextSettings::default(), ["red", "green"].into_iter().collect()).unwrap();
        NaiveBayes::from_parameters(lexicon, vec!["a".into(), "b".into()], prior, &words, None)
    };
    let model = make(&[0.5, 0.5], [[0.75, 0.25], [0.25, 0.75]]).unwrap();
    assert_close(&model.predict_text("red").probabilities, &[0.75, 0.25], 1e-12);
    assert_eq!(NaiveBayes::from_bytes(&model.to_bytes()).unwrap(), model);
    let with_zeros = make(&[0.5, 0.5], [[1.0, 0.0], [0.0, 1.0]]).unwrap();
    assert_close(&with_zeros.predict_text("red green").probabilities, &[0.5, 0.5], 1e-9);
    assert!(make(&[0.5, 0.6], [[0.75, 0.25], [0.25, 0.75]]).is_err());
}

#[test]
fn an_update_takes_a_new_class_and_a_new_word() {
    let model = update(&toy(), &records(&[("c", "pink pink red")]));
    assert_close(&model.predict_text("pink").probabilities, &[0.2, 0.2, 0.6], 1e-12);
    assert_eq!(evaluate(&model, &records(&[TOY[0], ("C", "pink pink red")])).left_out, 2);
    assert!(toy().update(&corpus(&records(&[("a", "pink")])), &Job::default()).is_err());
}

#[test]
fn scores_match_a_worked_example() {
    let rows = [("a", "red"), ("a", "green"), ("b", "green green"), ("z", "red"), ("", "red"), TOY[0]];
    let evaluation = evaluate(&toy(), &records(&rows));
    assert_eq!((evaluation.hits(), evaluation.left_out), (Hits { right: 2, total: 4 }, 1));
    assert_eq!((evaluation.classes.len(), &evaluation.unlabeled[..]), (3, &[1, 0][..]));
    assert_eq!([evaluation.confused(0, 1), evaluation.confused(1, 0), evaluation.confused(2, 0)], [1, 0, 1]);
    // Three verdicts claim 0.75 and one of them is right; one claims 0.9 and is right.
    let expected = [(0.5 + 2.0 / 3.0) / 3.0, (1.25 + 0.1) / 4.0];
    assert_close(&[evaluation.macro_f1(), evaluation.calibration_error()], &expected, 1e-9);
    assert_eq!((evaluation.coverage()[80].coverage, evaluation.coverage()[80].hits.share()), (0.25, 1.0));
    let (low, high) = Hits { right: 8, total: 10 }.interval();
    assert_close(&[low, high], &[0.4902, 0.9433], 1e-4);
}
