//! Model files: textem's own, and those of other tools.

mod common;

use std::fs;

use approx::assert_relative_eq;
use common::*;
use textem_lda::{Export, Job, LdaModel, LdaParams, ReadOptions, Reader};

fn import(files: &[(&str, &str)]) -> textem_lda::Result<LdaModel> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
    LdaModel::import(&[folder.path().to_owned()], None, &ReadOptions::default())
}

#[test]
fn models_saved_in_format_1_keep_opening() {
    for bytes in [&include_bytes!("fixtures/collapsed-1.textem")[..], include_bytes!("fixtures/vem-1.textem")] {
        let model = LdaModel::from_bytes(bytes).unwrap();
        let topic = model.find_topic("colors").unwrap();
        assert_eq!(model.top_words(2)[topic], ["red", "blue"]);
        assert_eq!(model.top_words(9), model.listed_words(9, Some(1.0)));
        assert!(model.infer_text("Red, red and blue")[topic] > 0.8);
    }
}

#[test]
fn models_saved_in_format_2_keep_opening() {
    for bytes in [&include_bytes!("fixtures/collapsed-2.textem")[..], include_bytes!("fixtures/vem-2.textem")] {
        let model = LdaModel::from_bytes(bytes).unwrap();
        let topic = model.find_topic("colors").unwrap();
        assert_eq!(model.top_words(2)[topic], ["red", "blue"]);
        assert!(model.infer_text("Red, red and blue")[topic] > 0.8);
        let text = "Painted red, ann@example.org. Quay Street Media prints this letter daily and accepts no blame for \
                    any harm that comes from reading it";
        assert_eq!(model.lexicon().tokenizer().tokens(text), ["paint", "red"]);
    }
}

#[test]
fn a_file_cut_at_any_length_or_with_any_byte_changed_is_an_error_or_the_same_model() {
    let model = fit(LdaParams::new(2), &corpus(vec!["red red blue", "blue green green"]));
    let bytes = model.to_bytes();
    for place in 0..bytes.len() {
        assert!(LdaModel::from_bytes(&bytes[..place]).is_err());
        let mut changed = bytes.clone();
        changed[place] ^= 0x04;
        assert!(LdaModel::from_bytes(&changed).ok().is_none_or(|loaded| loaded == model), "byte {place}");
    }
}

#[test]
fn pruned_words_leave_no_trace_in_the_file() {
    let mut texts = planted_texts(300, 0);
    let before = fit(LdaParams::new(3), &corpus(texts.clone())).to_bytes().len();
    (0..100_000).for_each(|word| texts[word % 300] += &format!("once{word} "));
    assert!(fit(LdaParams::new(3), &corpus(texts)).to_bytes().len().abs_diff(before) < 1000);
}

#[test]
fn exports_come_back_with_the_same_topics() {
    let model = fit(LdaParams::new(3), &planted());
    for format in [Export::LdaC, Export::Mallet] {
        let folder = tempfile::tempdir().unwrap();
        model.export(format, folder.path(), None, &Job::default()).unwrap();
        let back = LdaModel::import(&[folder.path().to_owned()], None, &ReadOptions::default()).unwrap();
        assert_eq!(back.vocabulary(), model.vocabulary());
        assert_relative_eq!(back.topic_words(), model.topic_words(), max_relative = 1e-4);
        assert_relative_eq!(back.alpha().iter().sum::<f64>(), model.alpha().iter().sum::<f64>(), epsilon = 2e-5);
    }
}

#[test]
fn documents_are_exported_in_each_tools_layout() {
    let (folder, model) = (tempfile::tempdir().unwrap(), fit(LdaParams::new(3), &planted()));
    let (input, topic) = (folder.path().join("in.csv"), sets(&model).find('b').unwrap());
    fs::write(&input, "id,text\nfirst one,b1 b1 b2\nsecond,zzz\n").unwrap();
    let written = |format, path: &str, file: &str| {
        let mut reader = Reader::open([&input], &ReadOptions::default()).unwrap();
        model.export(format, &folder.path().join(path), Some(&mut reader), &Job::default()).unwrap();
        fs::read_to_string(folder.path().join(file)).unwrap()
    };
    let mut ids = ["b1", "b2"].map(|word| model.vocabulary().id(word).unwrap());
    ids.sort_unstable();
    assert_eq!(
        written(Export::LdaC, "c", "c/word-assignments.dat"),
        format!("002 {:04}:{topic:02} {:04}:{topic:02}\n000\n", ids[0], ids[1])
    );
    let line = written(Export::Mallet, "m", "m/doc-topics.txt");
    let fields: Vec<&str> = line.lines().next().unwrap().split('\t').collect();
    assert!(fields[..2] == ["0", "first_one"] && fields.len() == 5 && fields[2 + topic].parse::<f64>().unwrap() > 0.9);
    let arrays: serde_json::Value = serde_json::from_str(&written(Export::LdaVis, "v.json", "v.json")).unwrap();
    assert_eq!(arrays["doc_lengths"], serde_json::json!([3, 0]));
    let sizes = ["topic_term_dists", "doc_topic_dists", "vocab", "term_frequency"]
        .map(|name| arrays[name].as_array().unwrap().len());
    assert_eq!(sizes, [3, 2, 30, 30]);
}

#[test]
fn mallet_files_import_with_decimal_commas_and_punctuated_words() {
    let weights = "0\te-mail\t3.01\n0\tspam\t0.01\n1\te-mail\t0.01\n1\tspam\t2.01\n";
    let state = "#doc source pos typeindex type topic\n#alpha : 0.25 2.5E-1 \n#beta : 0.01\n0 NA 0 0 e-mail 0\n0 NA 1 1 spam 1\n";
    let (counts, keys) = ("0 e-mail 0:3\n1 spam 1:2\n", "0\t0,25\te-mail \n1\t0,25\tspam \n");
    for files in [&[("w", weights), ("k", keys)][..], &[("c", counts), ("k", keys)], &[("s", state)]] {
        let model = import(files).unwrap();
        assert_eq!((model.top_words(1), model.alpha()), (vec![vec!["e-mail"], vec!["spam"]], &[0.25, 0.25][..]));
        assert_relative_eq!(model.eta(), 0.01, max_relative = 1e-6);
        assert!(model.infer_text("E-mail, e-mail")[0] > 0.8);
    }
}

#[test]
fn files_that_disagree_are_refused_by_line() {
    let error =
        import(&[("final.beta", " -0.1 -2.4\n -1.0\n"), ("final.other", "num_topics 2\nnum_terms 2\nalpha 0.1\n")]);
    assert!(error.unwrap_err().to_string().contains("final.beta:2: 1 values"));
    assert!(import(&[("notes.txt", "hello")]).unwrap_err().to_string().contains("found no model"));
}

#[test]
fn a_mallet_word_may_look_like_a_count_but_a_corpus_is_no_model() {
    let model = import(&[("counts.txt", "0 9:45 0:3\n1 train 0:1 1:4\n2 1:0 1:2\n")]).unwrap();
    assert_eq!(model.listed_words(2, Some(1.0)), [["9:45", "train"], ["train", "1:0"]]);
    assert!(import(&[("a.svm", "0 1:2 3:1\n1 2:1 3:1\n")]).unwrap_err().to_string().contains("found no model"));
}
