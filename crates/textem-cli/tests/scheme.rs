//! From no labels to a scheme: groups, new names, corrections and several labels, as a user would.

mod common;

use common::{Folder, TICKETS};
use serde_json::{Value, json};

const SUBJECTS: [&str; 3] = ["fruit", "metal", "river"];

/// Row `number` is about the subjects of the bits of `number % 8`.
fn rows(line: impl Fn(&[&str], &str) -> String) -> String {
    let row = |number: usize| {
        let own: Vec<&str> = (0..3).filter(|bit| (number >> bit) & 1 == 1).map(|bit| SUBJECTS[bit]).collect();
        let words = own
            .iter()
            .chain(&["any"])
            .flat_map(|subject| [3, 5, 7].map(|period| format!("{subject}{period}x{}", number % period)));
        line(&own, &words.collect::<Vec<_>>().join(" ")) + "\n"
    };
    (0..160).map(row).collect()
}

fn ticks(own: &[&str], yes: &str, no: &str) -> String {
    SUBJECTS.map(|subject| if own.contains(&subject) { yes } else { no }).join(",")
}

#[test]
fn several_labels_give_one_model_however_they_are_written() {
    let joined = |own: &[&str], by: &str| if own.is_empty() { "none".into() } else { own.join(by) };
    let folder = Folder::with(&[
        ("lists.jsonl", &rows(|own, text| json!({"text": text, "label": own}).to_string())),
        ("semicolons.csv", &format!("text,label\n{}", rows(|own, text| format!("{text},{}", joined(own, "; "))))),
        ("commas.csv", &format!("text,label\n{}", rows(|own, text| format!("{text},\"{}\"", joined(own, ","))))),
        (
            "columns.csv",
            &format!("text,fruit,metal,river\n{}", rows(|own, text| format!("{text},{}", ticks(own, "1", "0")))),
        ),
        (
            "words.csv",
            &format!("text,fruit,metal,river\n{}", rows(|own, text| format!("{text},{}", ticks(own, "Yes", "no")))),
        ),
        ("fast.txt", &rows(|own, text| format!("__label__{} {text}", joined(own, " __label__")))),
        ("new.txt", "fruit3x1 fruit5x2 fruit7x3 river3x1 river5x1 river7x4 any3x1\nany3x1 any5x2 any7x0\n"),
    ]);
    folder.says("nb fit lists.jsonl -o m.textem", 0, "Held-out F1: 1.000 micro");
    for input in ["semicolons.csv", "commas.csv", "columns.csv", "words.csv", "fast.txt"] {
        folder.says(&format!("nb fit {input} -o other.textem"), 0, "several labels");
        assert!(folder.bytes("other.textem") == folder.bytes("m.textem"), "{input}");
        assert_eq!(folder.rows(&format!("nb eval m.textem {input}"))[0]["micro_f1"], 1.0);
    }
    let answers = folder.rows("nb predict m.textem new.txt");
    assert_eq!((answers[0]["labels"].as_array().unwrap().len(), &answers[1]["labels"]), (2, &json!([])));
    folder.says("nb predict m.textem semicolons.csv --format csv", 0, ",fruit,fruit,fruit,0.");
    folder.says("nb fit columns.csv --label-column fruit --label-column river", 0, "Fitted 2 classes");
    folder.write(
        "gap.csv",
        folder.read("columns.csv").replacen(",1,0,0", ",1,n/a,0", 1).replacen(",metal", ", metal", 1),
    );
    folder.run("nb fit gap.csv -o other.textem");
    assert!(folder.bytes("other.textem") == folder.bytes("m.textem"));
    folder.write("stray.csv", folder.read("columns.csv").replacen(",1,0,0", ",1,maybe,0", 1));
    folder.says("nb fit stray.csv", 1, "stray.csv:3: column \"metal\" has \"maybe\"");
    folder.says("nb fit semicolons.csv --single-label", 0, "Fitted 8 classes");
    folder.says("nb fit lists.jsonl --first-label", 0, "Fitted 3 classes on 140 labeled");
    folder.says("nb fit lists.jsonl --method em", 1, "--method auto");
    folder.says("report m.textem lists.jsonl -o page.html", 0, "Saved");
}

#[test]
fn the_labeling_loop_ticks_several_labels() {
    let folder = Folder::with(&[("all.csv", &format!("text\n{}", rows(|_, text| text.into())))]);
    folder.run_with("nb label all.csv --multi-label --classes a,b", "1\n2\n\n\n1\n1\nthird\n\nq\n", 0);
    let answers = folder.read("all.csv.labels.jsonl");
    let labels: Value =
        answers.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["label"].clone()).collect();
    assert_eq!(labels, json!([["a", "b"], [], ["third"]]));
    folder.says("nb fit all.csv", 0, "3 classes on 3 labeled");
}

#[test]
fn groups_are_named_renamed_merged_and_refined() {
    let folder = Folder::with(&[("tickets.csv", &TICKETS.replacen("label", "old", 1))]);
    folder.says("lda fit tickets.csv -k 4", 0, "nb cluster");
    folder.says("nb cluster tickets.csv -k 5 -o m.textem", 0, "Found 5 groups");
    let names = folder.rows("info m.textem")[0]["classes"].clone();
    let changes = [0, 1].map(|group| format!("{}=both", names[group].as_str().unwrap()));
    let renamed = std::process::Command::new(common::TEXTEM)
        .args(["nb", "rename", "m.textem"])
        .args(changes)
        .current_dir(&folder.0)
        .output();
    assert!(String::from_utf8_lossy(&renamed.unwrap().stderr).contains("Merged 5 classes into 4"));
    folder.says("nb rename m.textem nothing=x", 2, "pick from \"both\"");
    let (_, screen) = folder.run_with("nb label m.textem tickets.csv", "1\n1\nextra\nq\n", 0);
    assert!(screen.contains("[1] both") && screen.contains("nb update m.textem"), "{screen}");
    folder.says("nb update m.textem tickets.csv -o m.textem", 0, "5 classes on 3 labeled");
    assert_eq!(folder.rows("nb predict m.textem tickets.csv").len(), 144);
    folder.says("nb predict m.textem tickets.csv --format csv", 0, "predicted_answer");
    folder.says("report m.textem tickets.csv -o page.html", 0, "Saved");
}

#[test]
fn a_review_corrects_the_inputs_label_without_changing_the_input() {
    let single = rows(|own, text| if let [subject] = own { format!("{text},{subject}") } else { String::new() });
    let input = format!("text,label\n{}", single.replacen(",metal\n", ",river\n", 1));
    let folder = Folder::with(&[("in.csv", &input)]);
    let (_, screen) = folder.run_with("nb label in.csv --review", "2\nq\n", 0);
    assert!(screen.contains("labeled river") && screen.contains("No doubtful label is left"), "{screen}");
    folder.says("nb fit in.csv -o m.textem", 0, "1 of the input's labels were replaced");
    folder.says("nb explain m.textem in.csv --mislabeled", 0, "No given label looks wrong");
    assert_eq!(folder.read("in.csv"), input);
}

#[test]
fn a_threshold_withholds_strange_text_and_a_spreadsheet_shows_the_guess() {
    let strange = "Simmer red lentils, cumin, garlic, ginger, two bay leaves, chopped onions, coconut milk: invoice\nI was charged twice on my invoice\n";
    let folder = Folder::with(&[("tickets.csv", TICKETS), ("new.txt", strange)]);
    folder.says("nb fit tickets.csv --shares billing=30%,delivery=0.2 -o m.textem", 0, "30.0%");
    let answers = folder.rows("nb predict m.textem new.txt --threshold 0.01");
    assert_eq!((&answers[0]["label"], &answers[1]["label"]), (&Value::Null, &json!("billing")));
    let sheet = folder.run("nb predict m.textem new.txt --threshold 0.01 --format csv");
    assert!(
        sheet.contains("predicted_familiarity,predicted_best_guess") && sheet.matches(",billing\n").count() == 2,
        "{sheet}"
    );
    folder.says("nb fit tickets.csv --shares billing", 2, "complaint=0.04");
    folder.says("nb fit tickets.csv --shares bills=0.2", 2, "--shares cannot be \"bills\"");
}

#[test]
fn a_topics_name_goes_with_its_number_and_each_example_has_a_row() {
    let folder = Folder::with(&[("tickets.csv", TICKETS)]);
    folder.run("lda fit tickets.csv -k 3 -o m.textem");
    folder.run("lda rename m.textem 0=first 1=second 2=third");
    assert!(folder.rows("lda infer m.textem tickets.csv")[0]["top_topic_name"].is_string());
    assert_eq!(folder.rows("lda eval m.textem tickets.csv --per-topic")[1]["name"], "second");
    let sheet = folder.run("lda topics m.textem tickets.csv --documents 2 --format csv");
    assert!(sheet.lines().count() == 7 && sheet.contains("document_id,document_share,document_text"), "{sheet}");
}
