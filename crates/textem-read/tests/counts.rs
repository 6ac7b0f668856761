//! From records to counts: pruning, labels, vocabularies and corpus files.

use std::sync::Arc;

use textem_corpus::internal::{Container, ContainerWriter};
use textem_corpus::{Body, Cell, Corpus, CountFormat, Document, Error, Job, Message, Record, TextSettings, WordIds};
use textem_read::{ReadOptions, Reader};

fn rows(corpus: &Corpus) -> Vec<String> {
    let mut rows = Vec::new();
    let word = |(id, count)| format!("{}:{count}", corpus.vocabulary().word(id));
    corpus.for_each_row(|_, row| rows.push(row.iter().map(word).collect::<Vec<_>>().join(" "))).unwrap();
    rows
}

fn labeled(labels: Vec<Cell>) -> Corpus {
    Corpus::from_records(labels.into_iter().map(|label| Record::new("red").with_label(label)), &TextSettings::default())
        .unwrap()
}

fn counts(entries: &[(u32, f32)], words: &[&str]) -> Record {
    let ids = if words.is_empty() { WordIds::Unnamed(0) } else { WordIds::Named(words.iter().collect()) };
    Record::new(Body::Counts(entries.to_vec(), Arc::new(ids))).with_id("d7")
}

fn read(path: &std::path::Path, settings: &TextSettings) -> Corpus {
    Corpus::build(Reader::open([path], &ReadOptions::default()).unwrap(), settings, &Job::default()).unwrap()
}

#[test]
fn a_matrix_with_too_many_columns_is_refused_before_they_are_numbered() {
    let wide = Record::new(Body::Counts(vec![(0, 1.0)], Arc::new(WordIds::Unnamed(1 << 31))));
    let error = Corpus::from_records([wide], &TextSettings::default()).err().unwrap();
    assert!(error.to_string().contains("more than 16777216 words"), "{error}");
}

#[test]
fn pruning_leaves_no_stale_ids() {
    let texts = ["red red rare", "red blue", "blue"];
    let pruned = |settings| rows(&Corpus::from_texts(texts, &settings).unwrap());
    assert_eq!(
        pruned(TextSettings { min_documents: Some(2), ..Default::default() }),
        ["red:2", "red:1 blue:1", "blue:1"]
    );
    assert_eq!(pruned(TextSettings { max_words: Some(1), ..Default::default() }), ["red:2", "red:1", ""]);
    assert_eq!(pruned(TextSettings { max_share: 0.5, ..Default::default() }), ["rare:1", "", ""]);
}

#[test]
fn single_document_words_are_dropped_unless_the_corpus_is_small() {
    let words = |documents: usize| {
        let texts = (0..documents).map(|n| format!("red green blue own{n}"));
        Corpus::from_texts(texts, &TextSettings::default()).unwrap().vocabulary().len()
    };
    assert_eq!((words(10), words(100)), (13, 3));
}

#[test]
fn a_filter_that_empties_every_document_is_named() {
    let error =
        Corpus::from_texts(["the", "The"], &TextSettings { stop_words: vec!["the".into()], ..Default::default() });
    assert!(error.unwrap_err().to_string().contains("stop words (`stop_words`): the"));
}

#[test]
fn spellings_of_one_label_are_one_class() {
    let corpus = labeled(["Café", "cafe\u{301}", " CAFÉ ", "Café", "", "N/A"].map(Cell::from).to_vec());
    let labels = corpus.labels();
    assert_eq!(
        (labels.classes(), labels.sizes(), labels.of(4)),
        (&["Café".into(), "N/A".into()][..], &[4, 1][..], None)
    );
    let notes = Message::joined(labels.notes()).to_string();
    assert!(notes.contains("CAFÉ") && notes.contains("unlabeled_as = \"N/A\""), "{notes}");
}

#[test]
fn numbers_are_labels_and_not_indices() {
    let corpus =
        labeled(vec![1_000_000_i64.into(), 2_i64.into(), 10_i64.into(), (-1_i64).into(), 2_i64.into(), "2.0".into()]);
    assert_eq!(corpus.labels().classes(), [-1, 2, 10, 1_000_000].map(Cell::Integer));
    assert_eq!(labeled(["01", "1", "1.1", "1.10"].map(Cell::from).to_vec()).labels().classes().len(), 4);
}

#[test]
fn counts_keep_their_ids_and_every_word() {
    let corpus = Corpus::from_records(
        [counts(&[(2, 1.0), (0, 2.0), (2, 0.5)], &["the", "unused", "42"])],
        &TextSettings::for_topics(),
    );
    let corpus = corpus.unwrap();
    assert_eq!((rows(&corpus), corpus.vocabulary().len()), (vec!["the:2 42:1.5".to_owned()], 3));
}

#[test]
fn ids_are_matched_by_word_or_refused() {
    let corpus = Corpus::from_texts(["red red red blue blue green"], &TextSettings::default()).unwrap();
    let mut encoder = corpus.lexicon().encoder();
    assert_eq!(
        encoder.encode(&counts(&[(1, 1.0)], &["green", "red"])).unwrap(),
        corpus.lexicon().encode_text("red purple")
    );
    assert!(encoder.encode(&counts(&[(1, 1.0)], &[])).unwrap_err().to_string().contains("`vocabulary`"));
    let error = encoder.encode(&counts(&[(3, 1.0)], &[])).unwrap_err().to_string();
    assert!(error.starts_with("document d7: word id 3 is outside the 3-word vocabulary"), "{error}");
}

#[test]
fn counts_that_are_negative_or_not_finite_are_refused() {
    for count in [-1.0, f32::NAN, f32::INFINITY] {
        assert!(Document::new([(0, count)]).is_err());
        assert!(Corpus::from_records([counts(&[(0, count)], &[])], &TextSettings::default()).is_err());
    }
}

#[test]
fn a_corpus_file_stands_in_for_its_text() {
    let folder = tempfile::tempdir().unwrap();
    let (path, everything) =
        (folder.path().join("corpus.textem"), TextSettings { min_documents: Some(0), ..Default::default() });
    let record = |n: usize| {
        Record::new(format!("The cat{} is on a mat {n}x", n % 9)).with_label(["a", "", "b"][n % 3]).with_id(n)
    };
    Corpus::from_records((0..700).map(record), &everything).unwrap().save(&path).unwrap();
    // The file was built with its boilerplate, and stays so.
    let keeping = TextSettings::for_topics().dropping_boilerplate(Some(false));
    let (reread, direct) =
        (read(&path, &TextSettings::for_topics()), Corpus::from_records((0..700).map(record), &keeping).unwrap());
    assert_eq!((rows(&reread), reread.lexicon()), (rows(&direct), direct.lexicon()));
    assert!(reread.labels().labeled().eq(direct.labels().labeled()));
    assert_eq!(Reader::open([&path], &ReadOptions::default()).unwrap().last().unwrap().unwrap().id, Cell::Integer(699));

    let stemmed = Corpus::build(
        Reader::open([&path], &ReadOptions::default()).unwrap(),
        &TextSettings { stem: true, ..everything },
        &Job::default(),
    );
    assert!(stemmed.unwrap_err().to_string().contains("other text options"));
}

#[test]
fn a_corpus_saved_in_format_1_keeps_opening() {
    let corpus = read(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../textem-corpus/tests/fixtures/corpus-1.textem").as_ref(),
        &TextSettings::default(),
    );
    assert_eq!(rows(&corpus), ["blue:1 red:2", "blue:1 green:2"]);
    assert_eq!(corpus.labels().classes(), ["a", "b"].map(Cell::from));
}

#[test]
fn a_corpus_saved_in_format_2_keeps_opening() {
    let corpus = read(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../textem-corpus/tests/fixtures/corpus-2.textem").as_ref(),
        &TextSettings::default(),
    );
    assert_eq!((corpus.len(), corpus.labels().classes()), (40, &["a", "b"].map(Cell::from)[..]));
    assert_eq!(corpus.select(&[0]).unwrap()[0].row().length(), 14.0);
    let text = "Red for ann@example.org. Quay Street Media prints this letter daily and accepts no blame for any harm \
                that comes from reading it";
    assert_eq!(corpus.lexicon().tokenizer().tokens(text), ["red", "for", "ann@example.org", "example.org"]);
}

#[test]
fn every_export_reads_back_the_same() {
    let records = [("red red blue", "a b"), ("", "c"), ("green blue", ""), ("", "c")]
        .map(|(text, label)| Record::new(text).with_label(label));
    let corpus = Corpus::from_records(records, &TextSettings::default()).unwrap();
    for format in [CountFormat::LdaC, CountFormat::Uci, CountFormat::MatrixMarket, CountFormat::SvmLight] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(if format == CountFormat::SvmLight { "out.svmlight.gz" } else { "out" });
        corpus.export(format, &path).unwrap();
        let back = read(&path, &TextSettings::default());
        assert_eq!(rows(&back), rows(&corpus), "{format:?}");
        assert_eq!(back.labels().labeled().eq(corpus.labels().labeled()), format == CountFormat::SvmLight);
    }
}

#[test]
fn stats_count_lengths_and_duplicates() {
    let corpus = Corpus::from_texts(["a b a", "A, a, b", "", "", "c"], &TextSettings::default()).unwrap();
    let stats = corpus.stats(1).unwrap();
    assert_eq!((stats.shortest, stats.median, stats.longest, stats.duplicates), (0.0, 1.0, 3.0, 1));
    assert_eq!((corpus.summary().empty_documents, corpus.vocabulary().word(stats.top_words[0])), (2, "a"));
}

#[test]
fn a_newer_format_version_is_refused_by_number() {
    let bytes = ContainerWriter::new("nb").into_bytes();
    let header = String::from_utf8_lossy(&bytes[8..]).replace(r#"version\":2"#, r#"version\":7"#);
    let error = Container::from_bytes(&[&bytes[..8], header.as_bytes()].concat()).err().unwrap();
    assert!(matches!(error, Error::NewerVersion { version: 7, .. }), "{error}");
}
