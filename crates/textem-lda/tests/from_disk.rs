//! A memory limit changes no model.
//!
//! The test is alone in its process, since it moves the folder for scratch files. While that is missing, work that goes
//! to disk fails, which shows that the limit is tight enough.

mod common;

use common::*;
use textem_lda::corpus::{Bytes, Error as Fault};
use textem_lda::{Corpus, Error, Job, Record, TextSettings};

/// The limit leaves a few hundred kilobytes.
#[test]
fn a_fit_from_disk_gives_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = folder.path().join("scratch");
    tempfile::env::override_temp_dir(&scratch).unwrap();
    let (texts, tight) = (planted_texts(3000, 0), Job::default().max_memory(Bytes((24 << 20) + 200_000)));
    for params in both_methods(4) {
        let expected = fit(params.clone(), &corpus(texts.clone())).to_bytes();
        let params = params.check().unwrap();
        assert!(matches!(params.fit(&corpus(texts.clone()), &tight), Err(Error::Corpus(Fault::Scratch(_)))));

        std::fs::create_dir(&scratch).unwrap();
        let records = texts.iter().map(|text| Ok(Record::new(text)));
        let on_disk = Corpus::build(records, &TextSettings::default(), &tight).unwrap();
        assert!(params.fit(&on_disk, &tight).unwrap().model.to_bytes() == expected);
        drop(on_disk);
        std::fs::remove_dir(&scratch).unwrap();
    }
}
