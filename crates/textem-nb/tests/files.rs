//! Model files: old ones open, and damaged or inconsistent ones are clean errors.

mod common;

use common::*;
use textem_corpus::internal::{Container, ContainerWriter, Element};
use textem_nb::*;

#[test]
fn models_saved_in_format_version_1_still_open() {
    let saved: [(&[u8], Method, f64); 3] = [
        (include_bytes!("fixtures/supervised-1.textem"), supervised(), 0.75),
        (include_bytes!("fixtures/em-1.textem"), em(), 0.800000),
        (include_bytes!("fixtures/auto-1.textem"), Method::Auto, 0.935802),
    ];
    for (bytes, method, expected) in saved {
        let model = NaiveBayes::from_bytes(bytes).unwrap();
        assert_eq!(model.params().method, method);
        assert_close(&model.predict_text("red").probabilities, &[expected, 1.0 - expected], 1e-5);
        assert!(model.was_trained_on(model.lexicon().encode_text(TOY[0].1).row()));
        assert_eq!(update(&model, &records(&[("c", "pink pink"), ("c", "pink")])).predict_text("pink").class(), 2);
    }
}

#[test]
fn models_saved_in_format_version_2_still_open() {
    let saved: [(&[u8], &str, &str); 7] = [
        (include_bytes!("fixtures/supervised-2.textem"), "red", "a"),
        (include_bytes!("fixtures/em-2.textem"), "red", "a"),
        (include_bytes!("fixtures/auto-2.textem"), "red", "a"),
        (include_bytes!("fixtures/catch-all-2.textem"), "s0w1 s0w2 s0w3", "wanted"),
        (include_bytes!("fixtures/uncovered-2.textem"), "s1w1 s1w2 s1w3", "s1"),
        (include_bytes!("fixtures/merged-groups-2.textem"), "s1w1 s1w2 s1w3", "merged"),
        (include_bytes!("fixtures/several-2.textem"), "s1w1 s1w2 s1w3", "s1"),
    ];
    let models = saved.map(|(bytes, text, class)| {
        let model = NaiveBayes::from_bytes(bytes).unwrap();
        assert_eq!(model.classes()[model.predict_text(text).class()].text(), class);
        let updated = update(&model, &records(&[("new", "pink pink"), ("new", "pink")]));
        assert_eq!(updated.classes().len(), model.classes().len() + 1);
        model
    });
    assert!(models[3].catch_all().is_some() && !models[4].uncovered(1).is_empty());
    assert!(models[5].training().clustered && models[6].is_multi_label());
}

#[test]
fn a_file_cut_at_any_length_is_an_error() {
    let bytes = toy().to_bytes();
    assert!((0..bytes.len()).all(|length| NaiveBayes::from_bytes(&bytes[..length]).is_err()));
}

const JSON: [&str; 4] = ["text", "vocabulary", "info", "tuning"];
const VECTORS: [&str; 15] = [
    "bias",
    "shares",
    "word_scales",
    "document_frequencies",
    "class_counts",
    "counts.ends",
    "counts.classes",
    "counts.values",
    "seen.labels",
    "seen.supports",
    "seen.sizes",
    "seen.fingerprints",
    "seen.classes",
    "seen.texts",
    "seen.probabilities",
];

/// Copies a file's vectors of one type. That of name `target` is cut short, or gets `value` in its last place.
fn copy<T: Element>(file: &Container, out: &mut ContainerWriter<'static>, target: &str, value: Option<T>) {
    for (name, mut values) in VECTORS.into_iter().filter_map(|name| Some((name, file.vector::<T>(name).ok()?))) {
        if name == target {
            values.pop();
            values.extend(value);
        }
        out.vector(name, values.leak());
    }
}

/// These files have a right checksum, as one that another program wrote would.
#[test]
fn inconsistent_content_is_refused_or_harmless() {
    let (documents, mut refused) = (planted(3, 30, 12, 0), 0);
    for method in methods() {
        let file = Container::from_bytes(&fit(method, &documents).to_bytes()).unwrap();
        let tables = ["weights", "svm"]
            .map(|name| (name, file.table::<f32>(name).ok().map(|table| &*Box::leak(Box::new(table)))));
        let values = [None, Some(0.0), Some(-1.0), Some(1e29), Some(f64::NAN)];
        for (target, value) in
            VECTORS.into_iter().chain(JSON).chain([""]).flat_map(|name| values.map(|value| (name, value)))
        {
            let mut out = ContainerWriter::new("nb");
            copy(&file, &mut out, target, value);
            copy(&file, &mut out, target, value.map(|value| value as f32));
            copy(&file, &mut out, target, value.map(|value| value as u32));
            copy(&file, &mut out, target, value.map(|value| value as u64));
            tables.iter().for_each(|&(name, table)| _ = table.inspect(|table| out.table(name, table)));
            for (name, mut json) in
                JSON.into_iter().filter_map(|name| Some((name, file.json::<serde_json::Value>(name).ok()?)))
            {
                let list = json
                    .pointer_mut(match name {
                        "info" => "/classes",
                        "tuning" => "/blend/bias",
                        _ => "",
                    })
                    .and_then(|list| list.as_array_mut());
                list.filter(|_| name == target).map(Vec::pop);
                out.json(name, &json);
            }
            let Ok(model) = NaiveBayes::from_bytes(&out.into_bytes()) else {
                assert_ne!(target, "", "an unchanged copy must load");
                refused += 1;
                continue;
            };
            assert!(evaluate(&model, &planted(3, 30, 30, 1)).calibration_error().is_finite(), "{target} {value:?}");
            assert_eq!(model.telling_words(2).len(), 3);
            assert_eq!(update(&model, &documents).classes().len(), 3);
        }
    }
    assert!(refused > 100, "{refused}");
}
