//! The estimate holds however the labels were gathered, and a model holds no document.

mod common;

use std::collections::HashSet;

use common::*;
use textem_corpus::internal::Container;
use textem_nb::*;

fn accuracy(model: &NaiveBayes) -> Accuracy {
    model.training().estimate.as_ref().unwrap().accuracy()
}

#[test]
fn near_copies_do_not_flatter_meaningless_labels() {
    let noise = planted(1, 100, 0, 0).into_iter().zip(["a", "b"].into_iter().cycle());
    let with_copies = |(record, label): (Record, &str)| {
        ["", "Re: ", "Fwd: see below. "]
            .map(|start| Record::new(format!("{start}{}", record.body.text())).with_label(label))
    };
    let Accuracy { value, interval: (low, high), .. } =
        accuracy(&fit(Method::Auto, &noise.flat_map(with_copies).collect::<Vec<_>>()));
    assert!(value < 0.65 && high - low > 0.25, "{value} {low} {high}");
}

#[test]
fn a_suggesters_random_picks_are_recognized_in_any_order_and_other_labels_are_not() {
    let (mut documents, truth) = (planted(4, 2000, 0, 1), planted(4, 2000, 2000, 1));
    let suggester =
        Suggester::new(documents.iter().cloned().map(Ok), &TextSettings::default(), 0, &Job::default()).unwrap();
    for (number, _) in suggester.suggest(None, &HashSet::new(), &HashSet::new(), 60).unwrap() {
        documents[number].label = truth[number].label.clone();
    }
    documents.reverse();
    let random = |documents: &[Record]| fit(Method::Auto, documents).training().estimate.as_ref().unwrap().random;
    assert!((20..=22).contains(&random(&documents).unwrap().total));
    assert_eq!(random(&planted(4, 2000, 60, 1)), None);
}

#[test]
fn labels_picked_so_many_a_class_are_weighed_by_the_shares() {
    let mut documents = planted(2, 2000, 20, 2);
    documents.retain(|record| matches!(record.id, Cell::Integer(id) if id < 20 || id % 2 == 0 || id % 18 == 1));
    let model = fit(Method::Auto, &documents);
    assert_close(model.training().estimate.as_ref().unwrap().shares.as_ref().unwrap(), &[0.9, 0.1], 0.04);
    assert_close(&[model.baseline().1], &[0.9], 0.04);
}

#[test]
fn an_estimate_outlives_a_small_update_but_not_a_large_one() {
    let model = fit(Method::Auto, &planted(3, 300, 30, 3));
    assert_eq!(accuracy(&update(&model, &planted(3, 30, 3, 4))).hits.total, 33);
    assert!(!update(&model, &planted(3, 900, 0, 5)).training().estimate.as_ref().unwrap().is_telling());
    assert_eq!(accuracy(&update(&model, &planted(3, 900, 12, 6))).hits.total, 12);
}

#[test]
fn many_small_updates_teach_as_much_as_one_fit() {
    let documents = planted(10, 120, 120, 7);
    let updated =
        documents[20..].chunks(5).fold(fit(Method::Auto, &documents[..20]), |model, more| update(&model, more));
    let [updated, whole] =
        [updated, fit(Method::Auto, &documents)].map(|model| evaluate(&model, &planted(10, 1000, 1000, 8)).accuracy());
    assert!(updated > whole - 0.02, "{updated} {whole}");
}

#[test]
fn a_file_has_no_row_for_a_document_and_neither_has_one_from_version_1_once_saved() {
    let old = NaiveBayes::from_bytes(include_bytes!("fixtures/auto-1.textem")).unwrap();
    for model in [fit(Method::Auto, &planted(3, 300, 30, 9)), old] {
        let file = Container::from_bytes(&model.to_bytes()).unwrap();
        assert!(!file.has("examples") && !file.has("examples.words"));
    }
    // Ten times the labeled words take little more room than their fingerprints.
    let size = |labeled| fit(Method::Auto, &planted(3, 2000, labeled, 10)).to_bytes().len();
    assert!(size(2000) < size(200) + 1800 * 40);
}

#[test]
fn a_later_label_replaces_an_earlier_one_but_a_common_text_keeps_all_of_its_own() {
    let mut documents = planted(3, 60, 30, 11);
    let corrected = documents[0].clone().with_label("c1");
    for method in methods() {
        let params = NbParams::new(method).check().unwrap();
        let at_once =
            params.fit(&corpus(&[&documents[..], std::slice::from_ref(&corrected)].concat()), &Job::default()).unwrap();
        assert_eq!((at_once.corrected, &at_once.model.training().class_sizes[..]), (1, &[9, 11, 10][..]));
        let later = update(&fit(method, &documents), std::slice::from_ref(&corrected));
        assert_eq!(later.training().class_sizes, [9, 11, 10]);
        if method == supervised() {
            let scores = |model: &NaiveBayes| model.predict_text(&corrected.body.text()).scores;
            assert_close(&scores(&later), &scores(&at_once.model), 1e-9);
        }
    }
    documents.extend(records(&[("c0", "thanks"), ("c0", "thanks"), ("c2", "thanks")]));
    assert_eq!(fit(Method::Auto, &documents).training().class_sizes, [12, 10, 11]);
}
