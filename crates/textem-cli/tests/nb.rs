//! `textem nb`, run as a user would, in a fresh folder.

mod common;

use std::io::{BufRead, BufReader, Write};

use common::Folder;
use serde_json::{Value, json};

const TOY: &str = "label,text\na,red red blue\nb,blue green green\n";
const CLASSES: [&str; 3] = ["fruit", "metal", "river"];

/// A table whose rows go through the classes in turn, each with words like `fruit7`. The first rows are labeled.
fn table(rows: std::ops::Range<usize>, labeled: usize) -> String {
    let line = |row: usize| {
        let class = CLASSES[row % 3];
        let words = [5, 7, 11, 13].map(|period| format!("{class}{}", row % period)).join(" ");
        format!("{row},{},the {words}\n", if row < labeled { class } else { "" })
    };
    rows.map(line).fold("id,label,text\n".to_owned(), |table, line| table + &line)
}

#[test]
fn a_half_labeled_table_is_fitted_with_an_estimate_and_scored() {
    let folder = Folder::with(&[("train.csv", &table(0..150, 12)), ("test.csv", &table(200..260, 260))]);
    folder.says("nb fit train.csv -o m.textem", 0, "Held-out accuracy: 100.0% (95% interval");
    let scores = &folder.rows("nb eval m.textem test.csv")[0];
    assert_eq!(
        [&scores["accuracy"], &scores["macro_f1"], &scores["documents"]],
        [&json!(1.0), &json!(1.0), &json!(60)]
    );
    folder.says("nb eval m.textem test.csv", 0, "given \\ predicted");
    assert_eq!(folder.rows("nb eval m.textem train.csv")[0]["held_out"], 12);
    assert_eq!(folder.rows("info m.textem")[0]["unlabeled"], 138);
    folder.says("nb fit test.csv --unlabeled train.csv", 0, "60 labeled and 150 unlabeled");
}

#[test]
fn training_rows_are_never_scored_by_the_model_that_saw_them() {
    let folder = Folder::with(&[("toy.csv", TOY)]);
    folder.says("nb fit toy.csv -o m.textem", 0, "Too few labels to tell");
    folder.says("nb eval m.textem toy.csv", 1, "trained on all 2");
}

#[test]
fn predictions_keep_every_row_and_the_input_columns() {
    let folder = Folder::with(&[("toy.csv", TOY), ("in.csv", "id;text;label\n7;red;\n8;zzz;b\n9;green green;\n")]);
    folder.says("nb fit toy.csv --method supervised -o m.textem", 0, "Saved");
    let rows = folder.rows("nb predict m.textem in.csv --top 2 --all");
    assert_eq!(
        [&rows[0]["label"], &rows[0]["label_2"], &rows[1]["known_words"]],
        [&json!("a"), &json!("b"), &json!(0)]
    );
    assert!((rows[0]["probabilities"]["b"].as_f64().unwrap() - 0.25).abs() < 1e-9);

    folder.says("nb predict m.textem in.csv --threshold 0.8 -o out.csv", 0, "2 documents are below the threshold");
    let written = folder.read("out.csv");
    let starts =
        ["id;text;label;predicted_label;predicted_probability", "7;red;;;0", "8;zzz;b;;0", "9;green green;;b;0"];
    assert!(
        written.lines().count() == 4 && written.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{written}"
    );
}

#[test]
fn predict_answers_line_by_line_on_a_pipe() {
    let folder = Folder::with(&[("toy.csv", TOY)]);
    folder.says("nb fit toy.csv -o m.textem", 0, "Saved");
    let mut child = folder.start("nb predict m.textem - --format jsonl");
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (text, label) in [("red\n", "\"a\""), ("green\n", "\"b\"")] {
        input.write_all(text.as_bytes()).unwrap();
        assert!(output.next().unwrap().unwrap().contains(label));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn explanations_add_up_and_wrong_labels_are_listed() {
    let folder = Folder::with(&[("train.csv", &table(0..150, 60).replace("\n4,metal", "\n4,river"))]);
    folder.says("nb fit train.csv -o m.textem", 0, "Saved");
    assert!(folder.rows("nb explain m.textem")[1]["words"][0].as_str().unwrap().starts_with("metal"));
    for row in folder.rows("nb explain m.textem train.csv --top 2") {
        let parts = row["weights"].as_array().unwrap().iter().chain([&row["bias"], &row["other_words"]]);
        assert!((parts.map(|part| part.as_f64().unwrap()).sum::<f64>() - row["score"].as_f64().unwrap()).abs() < 1e-6);
    }
    let wrong = folder.rows("nb explain m.textem train.csv --mislabeled");
    assert_eq!((wrong.len(), &wrong[0]["label"], &wrong[0]["predicted_label"]), (1, &json!("river"), &json!("metal")));
}

#[test]
fn words_stand_in_for_labels() {
    let words = "fruit: fruit1 unicorn\nmetal: metal1\nriver: river1\n";
    let folder =
        Folder::with(&[("all.csv", &table(0..150, 0)), ("words.txt", words), ("test.csv", &table(200..260, 260))]);
    folder.says("nb fit all.csv --words words.txt -o m.textem --quiet", 0, "\"unicorn\"");
    assert_eq!(folder.rows("nb eval m.textem test.csv")[0]["accuracy"], 1.0);
}

#[test]
fn suggestions_work_with_and_without_a_model() {
    let folder = Folder::with(&[("all.csv", &table(0..150, 0)), ("train.csv", &table(0..150, 140))]);
    let texts: String =
        folder.rows("nb suggest all.csv -n 4").iter().map(|row| row["text"].as_str().unwrap()).collect();
    assert!(CLASSES.iter().all(|class| texts.contains(class)), "{texts}");
    folder.says("nb fit train.csv -o m.textem", 0, "Saved");
    assert_eq!(folder.rows("nb suggest m.textem all.csv -n 50").len(), 10);
}

#[test]
fn labeling_saves_undoes_resumes_and_feeds_the_fit() {
    let input = table(0..150, 0);
    let folder = Folder::with(&[("all.csv", &input)]);
    let answers = || -> Vec<Value> {
        folder.read("all.csv.labels.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let labels = || answers().iter().map(|answer| answer["label"].clone()).collect::<Value>();
    folder.run_with("nb label all.csv --classes one", "1\ns\nn\ntwo\n1\nu\n2\nq\n", 0);
    assert_eq!(labels(), json!(["one", null, "two", "two"]));
    let (_, screen) = folder.run_with("nb label all.csv", "u\n1\n2\n", 0);
    assert!(screen.contains("3 answers") && screen.contains("[2] two"), "{screen}");
    assert_eq!(labels(), json!(["one", null, "two", "one", "two"]));
    assert_eq!(
        answers().iter().map(|answer| answer["id"].to_string()).collect::<std::collections::HashSet<_>>().len(),
        5
    );
    assert_eq!(folder.read("all.csv"), input);
    for command in ["nb fit all.csv", "nb fit all.csv all.csv.labels.jsonl"] {
        folder.says(command, 0, "4 labeled and 146 unlabeled");
    }
}

#[test]
fn an_update_may_replace_its_model() {
    let folder = Folder::with(&[("toy.csv", TOY), ("more.csv", "label,text\nc,pink pink red\n"), ("in.txt", "pink\n")]);
    folder.says("nb fit toy.csv --method supervised -o m.textem", 0, "Saved");
    folder.says("nb update m.textem more.csv -o m.textem", 0, "Added 1 words and 1 classes");
    assert!((folder.rows("nb predict m.textem in.txt")[0]["probability"].as_f64().unwrap() - 0.6).abs() < 1e-9);
}

#[test]
fn mistakes_get_clear_errors_and_harm_no_file() {
    let folder = Folder::with(&[("toy.csv", TOY), ("one.csv", "label,text\na,red\n"), ("kept", "kept")]);
    folder.says("nb fit toy.csv -o m.textem", 0, "Saved");
    for (command, code, message) in [
        ("nb fit one.csv -o kept", 1, "only one class"),
        ("nb fit missing.csv -o kept", 1, "missing.csv"),
        ("nb fit toy.csv --method em --smoothing 0 -o kept", 2, "smoothing must be above 0"),
        ("nb fit toy.csv --smoothing 2 -o kept", 2, "--method em"),
        ("nb fit toy.csv --max-memory 1M -o kept", 1, "--max-memory"),
        ("nb fit toy.csv --unlabeled kept -o kept", 2, "also an input"),
        ("nb predict toy.csv toy.csv -o kept", 1, "not a textem file"),
        ("nb predict m.textem toy.csv -o m.textem", 2, "cannot write .textem"),
        ("nb predict m.textem toy.csv -o toy.csv", 2, "also an input"),
        ("nb predict m.textem toy.csv --threshold 80 -o kept", 2, "from 0 to 1"),
        ("nb suggest m.textem", 2, "name the documents"),
        ("nb label -", 2, "a file or a folder"),
    ] {
        folder.says(command, code, message);
    }
    folder.write("half.csv", table(0..150, 12));
    folder.says("nb fit half.csv --method em --checkpoint kept -o m.textem", 1, "not a checkpoint");
    assert_eq!(folder.read("kept"), "kept");
}

#[test]
fn only_textbook_em_drops_function_words_and_only_from_text() {
    let text = "label,text\na,the cat and the dog\nb,the rain and the wind\n,the dog of the farm\n";
    let folder = Folder::with(&[("text.csv", text), ("counts.svm", "a the:2 of:1 and:1 cat:1\nb the:1 rain:1\n")]);
    let words = |arguments: &str| {
        folder.run(&format!("nb fit {arguments} -o m.textem"));
        folder.rows("info m.textem")[0]["words"].clone()
    };
    assert_eq!(words("text.csv"), 8);
    assert_eq!(words("text.csv --method em"), 5);
    assert_eq!(words("text.csv --method em --keep-function-words"), 8);
    assert_eq!(words("counts.svm --method em"), 5);
    assert_eq!(words("counts.svm --method em --drop-function-words --drop-numbers"), 2);
}

#[test]
fn textbook_em_warns_when_one_class_swallows_the_rest() {
    // The unlabeled rows share a word with one label only, and then pull each other in.
    let lopsided = format!("{TOY}{}", ",red red red blue\n".repeat(40));
    let folder = Folder::with(&[("lopsided.csv", &lopsided), ("even.csv", &table(0..150, 12))]);
    let warns = |arguments: &str| {
        let (_, err) = folder.run_with(&format!("nb fit {arguments} -o m.textem"), "", 0);
        err.lines().find(|line| line.contains("EM put")).map(str::to_owned)
    };
    assert!(warns("lopsided.csv --method em").unwrap().contains("of the documents in class \"a\""));
    assert_eq!(warns("even.csv --method em"), None);
    assert_eq!(warns("lopsided.csv"), None);
}

#[test]
fn a_footer_is_set_aside_unless_it_is_kept_or_only_counted() {
    let footer = "Harbor Books is a trading name of Quay Street Media and nothing in this mail is an offer";
    let rows = (0..60)
        .map(|row| format!("{0}{1} {0}{2} {0}{row} {footer},{0}\n", ["pay", "ship"][row % 2], row % 7, row % 11));
    let folder = Folder::with(&[("in.csv", &format!("text,label\n{}", rows.collect::<String>()))]);
    let said = "set aside recurring passages in 60 documents (--keep-boilerplate), such as \"harbor books is a";
    for command in ["nb fit in.csv", "lda fit in.csv -k 2", "corpus build in.csv"] {
        folder.says(&format!("{command} -o without.textem"), 0, said);
        folder.run(&format!("{command} --keep-boilerplate -o with.textem"));
        let has_footer = |name| String::from_utf8_lossy(&folder.bytes(name)).contains("harbor");
        assert!(has_footer("with.textem") && !has_footer("without.textem"), "{command}");
    }
    folder.says("corpus tokens in.csv", 0, "harbor");
}
