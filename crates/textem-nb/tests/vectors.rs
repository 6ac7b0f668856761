//! Vectors beside the words, from a made-up encoder that knows which words belong together.

mod common;

use std::sync::{Arc, Mutex};

use common::{assert_close, evaluate, planted, update};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use textem_nb::corpus::{self, Bytes};
use textem_nb::{
    Cell, ClusterParams, Corpus, Embed, Identity, Job, Method, NaiveBayes, NbParams, Record, Suggester, Targets,
    TextSettings, Vectors,
};

const SIZE: usize = 24;
const NAMES: [&str; 4] = ["alpha", "bravo", "charlie", "delta"];

/// A word that starts with a class's name points that class's way, whatever follows. Each text adds noise of its own.
#[derive(Clone)]
struct Knowing {
    identity: Identity,
    signal: f32,
    read: Arc<Mutex<Vec<String>>>,
}

impl Knowing {
    fn new(signal: f32) -> Self {
        let identity =
            Identity { name: "knowing".into(), revision: None, checksum: signal.to_string(), dimensions: SIZE };
        Self { identity, signal, read: Arc::default() }
    }

    fn vector(&self, text: &str) -> Vec<f32> {
        let mut random = Pcg64Mcg::seed_from_u64(corpus::Body::from(text).mark());
        let mut vector: Vec<f32> = (0..SIZE).map(|_| random.random::<f32>()).collect();
        NAMES.iter().zip(&mut vector).for_each(|(name, value)| *value += self.signal * f32::from(text.contains(name)));
        vector
    }

    fn settings(&self) -> TextSettings {
        TextSettings { vectors: Some(Vectors::from_encoder(self.clone())), ..Method::Auto.text_settings() }
    }
}

impl Embed for Knowing {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn embed(&self, texts: &[&str], _: &Job) -> corpus::Result<Vec<f32>> {
        self.read.lock().unwrap().extend(texts.iter().map(|&text| text.to_owned()));
        Ok(texts.iter().flat_map(|text| self.vector(text)).collect())
    }
}

/// Texts whose only telling word is never used twice, so that words alone can learn nothing.
fn synonyms(classes: usize, documents: usize, labeled: usize, seed: u64) -> Vec<Record> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let record = |number: usize| {
        let (name, filler) = (NAMES[number % classes], (0..8).map(|_| format!("w{}", random.random_range(0..200))));
        let text = format!("{} {name}{seed}x{number}", filler.collect::<Vec<_>>().join(" "));
        Record::new(text).with_id(number).with_label(if number < labeled { name } else { "" })
    };
    (0..documents).map(record).collect()
}

fn try_fit(records: &[Record], settings: &TextSettings, job: &Job) -> textem_nb::Result<NaiveBayes> {
    Ok(NbParams::default().check()?.fit(&Corpus::build(records.iter().cloned().map(Ok), settings, job)?, job)?.model)
}

fn fit(records: &[Record], settings: &TextSettings) -> NaiveBayes {
    try_fit(records, settings, &Job::default()).unwrap()
}

#[test]
fn an_encoder_adds_what_words_cannot_know_and_the_estimate_says_so() {
    let (model, test) = (fit(&synonyms(3, 600, 30, 1), &Knowing::new(2.0).settings()), synonyms(3, 300, 300, 2));
    assert!(evaluate(&model, &test).accuracy() > 0.95);
    let effect = model.training().estimate.as_ref().unwrap().vectors.unwrap();
    assert!(effect.helped() == Some(true) && effect.accuracy_without() < 0.6, "{effect:?}");

    let document = model.lexicon().encoder().encode(&test[0]).unwrap();
    let explanation = model.explain(document.row(), None).unwrap();
    assert_close(&[explanation.score], &[explanation.prediction.scores[explanation.class]], 1e-4);
    assert!(explanation.vector.unwrap() > 0.6 * explanation.score);
}

#[test]
fn vectors_of_pure_noise_cost_little() {
    let (train, test) = (planted(4, 800, 40, 1), planted(4, 400, 400, 2));
    let accuracy = |settings: &TextSettings| evaluate(&fit(&train, settings), &test).accuracy();
    assert!(accuracy(&Knowing::new(0.0).settings()) > accuracy(&Method::Auto.text_settings()) - 0.01);
}

#[test]
fn names_alone_give_a_classifier_and_wrong_names_yield_to_labels() {
    let (corpus, test) = (
        Corpus::from_records(synonyms(3, 600, 0, 1), &Knowing::new(2.0).settings()).unwrap(),
        synonyms(3, 300, 300, 2),
    );
    let fit = |targets: &Targets| {
        NbParams::default().check().unwrap().fit_with(&corpus, targets, &Job::default()).unwrap().model
    };
    assert!(evaluate(&fit(&Targets::new(NAMES[..3].iter().copied())), &test).accuracy() > 0.9);

    let mut swapped = Targets::new(["bravo", "charlie", "alpha"]);
    (0..15).for_each(|document| swapped.label(document, document % 3, 1.0));
    let answers = fit(&swapped).predict_all(&test).unwrap();
    assert!(answers.iter().enumerate().filter(|(number, answer)| answer.class() == number % 3).count() > 280);
}

#[test]
fn a_text_in_unknown_words_goes_by_its_vector_and_an_empty_one_by_the_shares() {
    let model = fit(&synonyms(3, 600, 30, 1), &Knowing::new(2.0).settings());
    let judge = |text: &str| {
        let document = model.lexicon().encoder().encode(&Record::new(text)).unwrap();
        (model.predict(document.row()).unwrap(), model.familiarity(document.row()).unwrap().unwrap())
    };
    let ((known, familiar), (_, strange)) = (judge("bravissimo bravo0"), judge("quite other things"));
    assert!(
        known.known_words == 0 && known.class() == 1 && known.probability() > 0.7 && familiar > 0.5 && strange < 0.1
    );
    assert_close(&judge(" ").0.probabilities, &model.prior(), 1e-9);
}

#[test]
fn a_text_is_encoded_once_without_its_footer_and_a_huge_corpus_only_in_part() {
    let footer = "\n\nSent from my phone. Please consider the environment before printing this message.";
    let (encoder, clean) = (Knowing::new(2.0), synonyms(3, 22_000, 30, 1));
    let signed = clean.iter().map(|record| Record { body: (record.body.text() + footer).into(), ..record.clone() });
    let corpus = Corpus::from_records(signed, &encoder.settings()).unwrap();
    for _ in 0..2 {
        NbParams::default().check().unwrap().fit(&corpus, &Job::default()).unwrap();
    }
    let mut read = encoder.read.lock().unwrap().clone();
    read.retain(|text| !NAMES.contains(&text.as_str()));
    assert_eq!((read.len(), &*read[0]), (20_030, &*clean[0].body.text()));
}

#[test]
fn threads_and_memory_change_no_byte_and_a_saved_model_wants_its_own_weights() {
    let (encoder, records) = (Knowing::new(2.0), synonyms(3, 3000, 30, 1));
    let on = |threads, limit: Option<Bytes>| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| try_fit(&records, &encoder.settings(), &Job::default().max_memory(limit)).unwrap())
    };
    let model = on(1, None);
    assert!(model.to_bytes() == on(3, Some(Bytes(44 << 20))).to_bytes());

    let load = || NaiveBayes::from_bytes(&model.to_bytes()).unwrap();
    assert!(load().predict_all(&records[..1]).unwrap_err().to_string().contains("knowing"));
    assert!(load().with_encoder(Knowing::new(1.0)).unwrap_err().to_string().contains("other weights"));
    assert_eq!(load().with_encoder(encoder).unwrap().predict_text("alpha9"), model.predict_text("alpha9"));
    assert!(model.predict(model.lexicon().encode_text("w1 alpha9").row()).is_err());
}

#[test]
fn a_stored_model_with_vectors_answers_as_it_did() {
    let stored = NaiveBayes::from_bytes(include_bytes!("fixtures/vectors-2.textem")).unwrap();
    let model = stored.with_encoder(Knowing::new(2.0)).unwrap();
    assert_close(&model.predict_text("w1 w2 bravo7").probabilities, &[0.023062, 0.967755, 0.009183], 1e-5);
    assert!(evaluate(&update(&model, &synonyms(3, 60, 6, 3)), &synonyms(3, 300, 300, 2)).accuracy() > 0.95);
}

#[test]
fn updates_and_merges_keep_what_the_vectors_taught() {
    let model = fit(&synonyms(3, 600, 30, 1), &Knowing::new(2.0).settings());
    assert!(evaluate(&update(&model, &synonyms(3, 5, 0, 3)), &synonyms(3, 300, 300, 2)).accuracy() > 0.95);
    let of_delta = |record: &Record| record.body.text().contains("delta");
    let grown = update(&model, &Vec::from_iter(synonyms(4, 800, 40, 3).into_iter().filter(of_delta)));
    assert!(evaluate(&grown, &synonyms(4, 400, 400, 2)).accuracy() > 0.9);

    let merged = update(&model.renamed(&[("bravo".into(), "alpha".into())]).unwrap(), &synonyms(3, 30, 0, 4));
    let class = |text| merged.classes()[merged.predict_text(text).class()].to_string();
    assert_eq!(["w1 alpha1", "w1 bravo1", "w1 charlie1"].map(class), ["alpha", "alpha", "charlie"]);
}

#[test]
fn several_labels_groups_and_suggestions_use_them_too() {
    let (settings, job) = (Knowing::new(2.0).settings(), Job::default());
    let tagged = |seed| {
        let pairs = synonyms(3, 300, 300, seed).into_iter().zip(synonyms(4, 300, 300, seed + 1));
        let join = |(a, b): (Record, Record)| {
            let mut labels = vec![a.label.unwrap(), b.label.unwrap()];
            labels.dedup();
            Record::new(format!("{} {}", a.body.text(), b.body.text())).with_label(Cell::list(&labels))
        };
        Vec::from_iter(pairs.map(join))
    };
    assert!(evaluate(&fit(&tagged(1), &settings), &tagged(5)).accuracy() > 0.9);

    let records = synonyms(4, 400, 0, 1);
    let params = ClusterParams { groups: Some(4), settings: settings.clone(), ..ClusterParams::default() };
    let groups = params.fit(records.iter().cloned().map(Ok), &job).unwrap().model.predict_all(&records).unwrap();
    let together = (0..400).filter(|&number| groups[number].class() == groups[number % 4].class()).count();
    assert!(together > 380, "{together}");
    assert!((1..4).all(|number| groups[number].class() != groups[0].class()));

    let model = fit(&synonyms(3, 600, 30, 2), &settings);
    let suggester = Suggester::new(records.iter().cloned().map(Ok), &settings, 0, &job).unwrap();
    let picks = suggester.suggest(Some(&model), &Default::default(), &Default::default(), 9).unwrap();
    assert!(picks.iter().filter(|(number, _)| number % 4 == 3).count() >= 5, "the class with no label is asked about");
}

#[test]
fn given_vectors_of_any_scale_are_taken_and_bad_ones_refused() {
    let (encoder, settings) =
        (Knowing::new(2.0), TextSettings { vectors: Some(Vectors::given(None)), ..Default::default() });
    let given = |records: Vec<Record>, factor: f32| {
        let vector =
            |record: &Record| Vec::from_iter(encoder.vector(&record.body.text()).iter().map(|value| factor * value));
        Vec::from_iter(records.iter().map(|record| record.clone().with_vector(vector(record))))
    };
    let model = fit(&given(synonyms(3, 300, 30, 1), 1e30), &settings);
    assert!(evaluate(&model, &given(synonyms(3, 300, 300, 2), 1e-20)).accuracy() > 0.95);

    let bad = Record::new("w1").with_id("odd");
    for (bad, cause) in [
        (bad.clone(), "odd has no vector"),
        (bad.clone().with_vector([1.0; 3]), "3 numbers, where the others have 24"),
        (bad.with_vector([f32::NAN; SIZE]), "NaN"),
    ] {
        let records = [given(synonyms(3, 30, 30, 1), 1.0), vec![bad.clone()]].concat();
        assert!(try_fit(&records, &settings, &Job::default()).unwrap_err().to_string().contains(cause));
        assert!(model.predict_all(&[bad]).unwrap_err().to_string().contains(cause));
    }
}
