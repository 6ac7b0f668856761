//! The order of the rows costs no quality.

mod common;

use std::collections::HashSet;

use common::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use textem_lda::corpus::{Body, Bytes, WordIds};
use textem_lda::{Corpus, Job, LdaParams, Record, TextSettings};

/// Each document has eight of its subject's ten words, each `weight` times.
fn of_subjects(subjects: impl Iterator<Item = usize> + Send, weight: f32) -> Corpus {
    let (mut rng, ids) = (Pcg64::seed_from_u64(0), std::sync::Arc::new(WordIds::Unnamed(0)));
    let records = subjects.map(|subject| {
        let entries = (0..8).map(|_| (10 * subject as u32 + rng.random_range(0..10), weight));
        Record::new(Body::Counts(entries.collect(), ids.clone()))
    });
    Corpus::from_records(records, &TextSettings::default()).unwrap()
}

/// The first sample is a fifth of this corpus. Whole blocks of it would miss most of the small subjects.
#[test]
fn a_sorted_corpus_gives_as_many_subjects_a_topic_as_a_cycling_one() {
    let found = |subject_of: fn(usize) -> usize| {
        let model = fit(LdaParams::new(80), &of_subjects((0..40_960).map(subject_of), 40.0));
        let subjects = |words: Vec<u32>| words.iter().map(|word| word / 10).collect::<HashSet<_>>();
        let pure = model.top_word_ids(10, 1.0).into_iter().map(subjects).filter(|subjects| subjects.len() == 1);
        pure.flatten().collect::<HashSet<_>>().len()
    };
    let (sorted, cycling) = (found(|row| row / 512), found(|row| row % 80));
    assert!(sorted.abs_diff(cycling) <= 6 && sorted >= 55, "{sorted} and {cycling}");
}

/// With every tenth row held out, the trials would never see the last subject.
#[test]
fn rows_that_cycle_by_ten_get_ten_topics() {
    let corpus = of_subjects((0..1000).map(|row| row % 10), 3.0);
    let sweep = LdaParams::new(1).check().unwrap().sweep(&corpus, &[9, 10], 2, &Job::default()).unwrap();
    assert!(sweep.trials[1].best && sweep.trials[1].perplexity < 11.0, "{:?}", sweep.trials);
}

#[test]
fn a_sample_gives_the_same_bytes_from_disk_and_after_a_stop() {
    let (corpus, folder) = (of_subjects((0..20_000).map(|row| row / 5000), 40.0), tempfile::tempdir().unwrap());
    let params = LdaParams { method: with_effort(0.2), ..LdaParams::new(4) }.check().unwrap();
    let whole = params.fit(&corpus, &Job::default()).unwrap();
    let tight = Job::default().max_memory(Bytes(25 << 20)).checkpoint(folder.path().join("checkpoint"));
    let job = tight.observe(|progress| match progress {
        textem_lda::corpus::Progress::Epoch(epoch) if !epoch.last => std::ops::ControlFlow::Break(()),
        _ => std::ops::ControlFlow::Continue(()),
    });
    let resumed = (0..100).find_map(|_| params.fit(&corpus, &job).ok()).unwrap();
    assert!(resumed.model == whole.model && resumed.gamma().unwrap() == whole.gamma().unwrap());
}
