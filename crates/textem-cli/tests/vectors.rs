//! `--encoder` with a tiny model of random weights, and `--embedding-column`.
#![cfg(unix)]

mod common;

use std::process::Command;

use common::{Folder, TICKETS};

fn with_encoders() -> Folder {
    let folder = Folder::with(&[("in.csv", TICKETS)]);
    for (fixture, name) in [("tiny", "encoder"), ("mpnet", "other")] {
        let fixture = format!("{}/../textem-embed/tests/fixtures/{fixture}", env!("CARGO_MANIFEST_DIR"));
        assert!(Command::new("cp").args(["-R", &fixture]).arg(folder.path(name)).status().unwrap().success());
    }
    folder
}

#[test]
fn every_command_finds_the_encoder_that_the_model_names() {
    let folder = with_encoders();
    folder.says("nb fit in.csv --encoder encoder -o m.textem", 0, "words alone give");
    assert_eq!(folder.rows("info m.textem")[0]["dimensions"], 16);
    let info = folder.run("info m.textem --format csv");
    assert!(csv::Reader::from_reader(info.as_bytes()).records().all(|row| row.is_ok()), "{info}");
    let (answers, explained) = (folder.rows("nb predict m.textem in.csv"), folder.rows("nb explain m.textem in.csv"));
    for (answer, row) in answers.iter().zip(&explained) {
        let words: f64 = row["weights"].as_array().unwrap().iter().map(|weight| weight.as_f64().unwrap()).sum();
        let [score, bias, vector, others] =
            ["score", "bias", "vector", "other_words"].map(|name| row[name].as_f64().unwrap());
        assert!((score - bias - vector - others - words).abs() < 1e-6 && vector != 0.0);
        assert_eq!(answer["probability"], row["probability"]);
    }
    folder.says("nb eval m.textem in.csv", 0, "ccuracy");
    folder.says("shares m.textem in.csv", 0, "billing");
    folder.says("report m.textem in.csv -o page.html", 0, "Saved");
    folder.says("nb update m.textem in.csv -o m.textem", 0, "Saved");
    assert_eq!(folder.rows("nb suggest m.textem in.csv -n 5").len(), 5);
    assert_eq!(folder.rows("nb suggest in.csv --encoder encoder -n 5").len(), 5);
    folder.says("nb cluster in.csv -k 3 --encoder encoder", 0, "Found 3 groups");
    assert!(folder.run_with("nb label in.csv --encoder encoder", "1\n2\nq\n", 0).1.contains("2 answers are saved"));

    folder.write("plain.txt", "my invoice is wrong\nthe app crashes\nmy invoice is late\n");
    folder.says("nb fit plain.txt --classes billing,crash --encoder encoder", 0, "Fitted 2 classes on 0 labeled");
    folder.says("nb fit plain.txt --classes billing,crash", 1, "names alone need --encoder");
}

#[test]
fn a_moved_or_other_encoder_is_named_and_nothing_is_downloaded() {
    let folder = with_encoders();
    folder.run("nb fit in.csv --encoder encoder -o m.textem");
    let before = folder.run("nb predict m.textem in.csv");
    std::fs::rename(folder.path("encoder"), folder.path("moved")).unwrap();
    folder.says("nb predict m.textem in.csv", 1, "is not on this machine; give --encoder");
    folder.says("nb explain m.textem", 0, "billing");
    assert_eq!(folder.run("nb predict m.textem in.csv --encoder moved"), before);
    folder.says("nb predict m.textem in.csv --encoder other", 1, "other weights");
    folder.says("nb fit in.csv --encoder someone/model", 1, "check the network");
    folder.says("nb fit in.csv --encoder moved --method em", 2, "--encoder needs --method auto");
    folder.says("nb fit in.csv --encoder moved --max-memory 25M", 1, "raise --max-memory");
    folder.run("nb fit in.csv -o plain.textem");
    folder.says("nb predict plain.textem in.csv --encoder moved", 1, "fitted without --encoder");
}

/// The texts say nothing, since each word has both labels, and the first two numbers of a vector tell the class.
fn table(cell: impl Fn(&[f32]) -> String) -> String {
    let row = |number: usize| {
        let vector =
            [(number % 2) as f32, 1.5 - (number % 2) as f32, (number % 7) as f32 / 8.0, (number % 5) as f32 / -8.0];
        format!(
            "note {} here u{number},{},\"{}\"\n",
            number % 11,
            if number < 22 { ["a", "b"][number % 2] } else { "" },
            cell(&vector)
        )
    };
    format!("text,label,vector\n{}", (0..60).map(row).collect::<String>())
}

fn joined(vector: &[f32], separator: &str) -> String {
    Vec::from_iter(vector.iter().map(f32::to_string)).join(separator)
}

#[test]
fn a_column_of_vectors_is_read_however_it_was_written() {
    let folder = Folder::with(&[("in.csv", &table(|vector| format!("{vector:?}")))]);
    folder.run("nb fit in.csv --embedding-column Vector -o m.textem");
    let answers = folder.rows("nb predict m.textem in.csv");
    assert!(answers.iter().enumerate().all(|(number, answer)| answer["label"] == ["a", "b"][number % 2]));

    type Form = fn(&[f32]) -> String;
    let forms: [Form; 4] = [
        |vector| format!("[ {}]", joined(vector, "\n ")),
        |vector| format!("array([{}], dtype=float32)", joined(vector, ", ")),
        |vector| format!("{{{}}}", joined(vector, ",")),
        |vector| joined(vector, "; ").replace('.', ","),
    ];
    for form in forms {
        folder.write("other.csv", table(form).replace("vector", "made"));
        assert_eq!(folder.rows("nb predict m.textem other.csv --embedding-column made"), answers);
    }
    folder.write("texts.txt", "note 0 here u0\n");
    folder.write("meta.jsonl", r#"{"id": 1, "vector": [0, 1.5, 0, 0]}"#);
    assert_eq!(folder.rows("nb predict m.textem texts.txt --metadata meta.jsonl"), answers[..1]);
    folder.says("nb predict m.textem texts.txt", 1, "document 1 has no vector");

    for (cell, cause) in [
        ("[1 nan 0 0]", "bad.csv:2: the vector in column \"Vector\" holds \"nan\""),
        ("[1 ... 0]", "cut short"),
        ("[1 0]", "2 numbers, where the others have 4"),
        ("", "has no vector"),
    ] {
        folder.write("bad.csv", format!("text,Vector\nnote,{cell}\n"));
        folder.says("nb predict m.textem bad.csv", 1, cause);
    }
}
