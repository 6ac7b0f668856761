//! Groups that are found with no label, and classes that are renamed and merged.

mod common;

use common::*;
use textem_nb::corpus::Bytes;
use textem_nb::*;

fn cluster(groups: Option<usize>, records: &[Record], job: &Job) -> Result<Clusters> {
    ClusterParams { groups, ..ClusterParams::default() }.fit(records.iter().cloned().map(Ok), job)
}

fn renamed(model: &NaiveBayes, names: &[(&str, &str)]) -> Result<NaiveBayes> {
    model.renamed(&names.iter().map(|&(old, new)| (old.into(), new.into())).collect::<Vec<_>>())
}

#[test]
fn planted_groups_are_found_counted_and_named_by_their_own_words() {
    for groups in [Some(6), None] {
        let Clusters { model, typical, .. } = cluster(groups, &planted(6, 1200, 0, 0), &Job::default()).unwrap();
        assert_close(&model.prior(), &[1.0 / 6.0; 6], 0.01);
        for (name, typical) in model.classes().iter().zip(typical) {
            let subject = format!("c{}w", typical[0].0 % 6);
            assert!(typical.len() == 3 && name.text().split(" / ").all(|word| word.starts_with(&subject)), "{name}");
        }
    }
}

#[test]
fn a_name_takes_a_phrase_where_its_words_go_together() {
    let with_phrase = |(number, record): (usize, Record)| {
        let text = record.body.text();
        Record::new(text.replacen(' ', [" exchange rate ", " lost parcel "][number % 2], 1))
    };
    let records: Vec<Record> = planted(2, 200, 0, 9).into_iter().enumerate().map(with_phrase).collect();
    let mut names: Vec<String> =
        cluster(Some(2), &records, &Job::default()).unwrap().model.classes().iter().map(ToString::to_string).collect();
    names.sort();
    assert_eq!(names, ["exchange rate", "lost parcel"]);
}

#[test]
fn groups_have_the_same_bytes_on_any_threads_and_under_a_memory_limit() {
    let records = planted(4, 1000, 0, 1);
    let on = |threads, job: Job| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| cluster(None, &records, &job).unwrap().model.to_bytes())
    };
    assert!(on(1, Job::default()) == on(3, Job::default().max_memory(Bytes(64 << 20))));
}

#[test]
fn too_few_documents_are_refused() {
    assert!(matches!(cluster(None, &records(&TOY), &Job::default()), Err(Error::Labels(LabelError::NoGroups))));
    for groups in [1, 50] {
        assert!(matches!(cluster(Some(groups), &planted(2, 40, 0, 2), &Job::default()), Err(Error::Settings(_))));
    }
}

#[test]
fn renamed_and_merged_groups_take_labels_and_a_new_class() {
    let model = cluster(Some(4), &planted(4, 800, 0, 3), &Job::default()).unwrap().model;
    let new_name = |name: &Cell| Cell::from(name.text()[..2].replace("c3", "c2"));
    let model =
        model.renamed(&model.classes().iter().map(|name| (name.clone(), new_name(name))).collect::<Vec<_>>()).unwrap();
    let merged = |mut records: Vec<Record>| {
        records
            .iter_mut()
            .filter(|record| record.label == Some("c3".into()))
            .for_each(|record| record.label = Some("c2".into()));
        records
    };
    assert!(evaluate(&model, &merged(planted(4, 400, 400, 4))).accuracy() > 0.98);
    assert!(evaluate(&update(&model, &planted(1, 2, 2, 5)), &merged(planted(4, 400, 400, 4))).accuracy() > 0.97);
    assert!(
        evaluate(&update(&model, &merged(planted(5, 500, 15, 6))), &merged(planted(5, 500, 500, 7))).accuracy() > 0.95
    );
}

#[test]
fn a_merged_class_has_its_parts_probabilities_and_still_explains_itself() {
    let model = fit(Method::Auto, &planted(4, 400, 40, 8));
    let merged =
        NaiveBayes::from_bytes(&renamed(&model, &[("c3", "C1"), ("c0", "first")]).unwrap().to_bytes()).unwrap();
    assert_eq!(
        (merged.classes(), &merged.training().class_sizes[..]),
        (&["first", "c1", "c2"].map(Cell::from)[..], &[10, 20, 10][..])
    );
    assert_eq!(merged.training().estimate.as_ref().unwrap().overall().total, 40);
    for text in ["c1w1 c3w2 c0w3", "c3w1", ""] {
        let before = model.predict_text(text).probabilities;
        assert_close(&merged.predict_text(text).probabilities, &[before[0], before[1] + before[3], before[2]], 1e-9);
    }
    let explanation = merged.explain(merged.lexicon().encode_text("c3w1 w2").row(), None).unwrap();
    assert_close(&[explanation.score], &[explanation.prediction.scores[1]], 1e-5);
    assert_eq!(explanation.words[0].word, "c3w1");
}

#[test]
fn textbook_classes_merge_as_their_labels_would_and_names_may_swap() {
    let (three, two) =
        ([("a", "red"), ("b", "blue red"), ("c", "green")], [("a", "red"), ("b", "blue red"), ("b", "green")]);
    let model = fit(supervised(), &records(&three));
    assert_eq!(
        renamed(&model, &[("c", "b")]).unwrap().word_weights(1),
        fit(supervised(), &records(&two)).word_weights(1)
    );
    assert_eq!(renamed(&model, &[("a", "b"), ("b", "a")]).unwrap().classes(), ["b", "a", "c"].map(Cell::from));
    for wrong in [&[("x", "y")][..], &[("a", " ")], &[("a", "x"), ("a", "y")], &[("a", "c"), ("b", "c")]] {
        assert!(renamed(&model, wrong).is_err(), "{wrong:?}");
    }
}
