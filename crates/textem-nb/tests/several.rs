//! Several labels a document.

mod common;

use common::*;
use textem_nb::*;

/// Each has the words of two planted documents, and their classes. Every fifth has neither, and no tag.
fn tagged(classes: usize, documents: usize, labeled: usize, seed: u64) -> Vec<Record> {
    let parts = planted(classes, 2 * classes * documents, 0, seed);
    let record = |number: usize| {
        let picked = [number % classes, number / classes % classes];
        let texts = [0, 1].map(|part| parts[(2 * number + part) * classes + picked[part]].body.text());
        let (text, label) = match number % 5 {
            0 => (
                texts.join(" ").split(' ').filter(|word| word.starts_with('w')).collect::<Vec<_>>().join(" "),
                "-".into(),
            ),
            _ => (texts.join(" "), format!("c{}; c{}", picked[0], picked[1])),
        };
        Record::new(text).with_label(if number < labeled { label } else { String::new() })
    };
    let alone = planted(classes, classes.min(labeled), classes, seed + 1);
    (0..documents).map(record).chain(alone).collect()
}

fn classes_of(labels: &[&str], tagging: Tagging) -> (bool, String) {
    let records: Vec<Record> =
        labels.iter().enumerate().map(|(row, &label)| Record::new(format!("w{row}")).with_label(label)).collect();
    let targets = Targets::tagged(&corpus(&records), tagging, &[]);
    (targets.are_several(), targets.classes().iter().map(Cell::text).collect::<Vec<_>>().join("/"))
}

#[test]
fn cells_are_taken_apart_only_where_their_parts_are_labels_elsewhere() {
    for (labels, several, classes) in [
        (&["billing; login", "Billing", "login"][..], true, "billing/login"),
        (&["a|b", "b|c", "a"], true, "a/b/c"),
        (&["#a #b", "a", "b"], true, "a/b"),
        (&["Terms, fees", "billing", "login"], false, "billing/login/Terms, fees"),
        (&["Terms, fees", "Terms, privacy", "billing"], false, "billing/Terms, fees/Terms, privacy"),
        (&["Terms, fees; a", "a", "a; b", "b", "fees"], true, "a/b/fees/Terms, fees"),
        (&["Terms, fees", "a, Terms, fees", "a", "a, b", "b"], true, "a/b/Terms, fees"),
        (&["C#", "F#", "C"], false, "C/C#/F#"),
        (&["['a', 'b, c']", "['a']", "[]"], true, "a/b, c"),
        (&["a", "b", "[]"], false, "a/b"),
    ] {
        let (found, names) = classes_of(labels, Tagging::Detect);
        assert_eq!((found, names.to_lowercase()), (several, classes.to_lowercase()));
    }
    assert_eq!(classes_of(&["a; b", "c"], Tagging::Several), (true, "a/b/c".into()));
    assert_eq!(classes_of(&["a; b", "a", "b"], Tagging::One), (false, "a/a; b/b".into()));
    assert_eq!(classes_of(&["b; a", "a", "b"], Tagging::First), (false, "a/b".into()));
}

#[test]
fn each_label_gets_its_own_probability_and_a_text_may_get_none() {
    let (documents, new) = (tagged(6, 600, 300, 0), tagged(6, 300, 300, 2));
    let model = NaiveBayes::from_bytes(&fit(Method::Auto, &documents).to_bytes()).unwrap();
    let scores = evaluate(&model, &new);
    assert!(scores.tags.as_ref().unwrap().micro_f1() > 0.95 && scores.calibration_error() < 0.15);
    let answers = model.predict_all(&new).unwrap();
    assert_eq!((answers[0].labels.as_deref(), answers[1].labels.as_ref().unwrap().len()), (Some(&[][..]), 2));
    assert_close(&[answers[1].probabilities.iter().sum()], &[2.0], 0.25);
    let explanation = model.explain(model.lexicon().encode_text("c1w1 c2w2").row(), Some(2)).unwrap();
    assert_close(&[explanation.score], &[explanation.prediction.scores[2]], 1e-4);

    let (estimate, on_itself) = (model.training().estimate.as_ref().unwrap(), evaluate(&model, &documents));
    assert_eq!((on_itself.held_out, on_itself.hits()), (306, estimate.overall()));
    assert_close(&[estimate.accuracy().value], &[scores.accuracy()], 0.1);
}

#[test]
fn a_missing_tag_is_listed() {
    let mut documents = tagged(6, 300, 300, 3);
    documents[7].label = Some("c4".into());
    let doubts = evaluate(&fit(Method::Auto, &documents), &documents).mislabeled;
    assert_eq!((doubts[0].record.label.clone(), doubts[0].verdict.class), (Some("c4".into()), 1));
}

#[test]
fn an_update_adds_a_label_and_keeps_the_others() {
    let model = update(&fit(Method::Auto, &tagged(4, 200, 200, 4)), &tagged(5, 200, 200, 6));
    assert!(evaluate(&model, &tagged(5, 300, 300, 8)).macro_f1() > 0.93);
    assert_eq!(model.training().labeled(), 409);
}

#[test]
fn models_with_one_label_refuse_several() {
    let (documents, job) = (tagged(3, 30, 30, 9), Job::default());
    let refused = NbParams::new(em()).check().unwrap().fit(&corpus(&documents), &job);
    assert!(matches!(refused, Err(Error::Labels(LabelError::Several))));
    let model = fit(Method::Auto, &planted(3, 30, 30, 10));
    let more = Corpus::extend(documents.into_iter().map(Ok), model.lexicon(), &job).unwrap();
    assert!(matches!(model.update(&more, &job), Err(Error::Model(ModelError::OneLabel))));
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let documents = tagged(5, 400, 100, 11);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| fit(Method::Auto, &documents).to_bytes())
    };
    assert!(on(1) == on(4));
}
