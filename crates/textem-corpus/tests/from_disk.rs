//! A memory limit changes no count.
//!
//! The test is alone in its process, since it moves the folder for scratch files. While that is missing, work that goes
//! to disk fails, which shows that the limit is tight enough.

use textem_corpus::{Bytes, Corpus, Error, Job, Record, TextSettings};

#[test]
fn a_tight_memory_limit_changes_no_count() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = folder.path().join("scratch");
    tempfile::env::override_temp_dir(&scratch).unwrap();
    let build = |limit: Option<Bytes>| {
        let texts = (0..4000).map(|n| format!("w{} w{} w{} own{n}", n % 7, n % 500, n % 1500));
        let job = Job::default().max_memory(limit);
        Corpus::build(texts.map(|text| Ok(Record::new(text))), &TextSettings::default(), &job)
    };
    let (roomy, limit) = (build(None).unwrap(), Some(Bytes(26 << 20)));
    assert!(matches!(build(limit), Err(Error::Scratch(_))));

    std::fs::create_dir(scratch).unwrap();
    let tight = build(limit).unwrap();
    assert!(tight.to_matrix().unwrap() == roomy.to_matrix().unwrap() && tight.vocabulary() == roomy.vocabulary());
    assert_eq!((tight.summary(), tight.word_totals()), (roomy.summary(), roomy.word_totals()));
}
