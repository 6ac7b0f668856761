//! What is written is safe to open, and never costs the user a file.

mod common;

use std::io::Read;

use common::{Folder, TICKETS};
use serde_json::json;

#[test]
fn text_that_a_spreadsheet_would_run_stays_text_and_numbers_stay_numbers() {
    let folder = Folder::with(&[("in.csv", "\u{feff}text;=amount\n=SUM(A1);-1,5\n @cmd;+3\n-2+3;-1e-3\n")]);
    folder.run("corpus tokens in.csv -o out.csv");
    assert_eq!(
        folder.read("out.csv"),
        "\u{feff}text;'=amount;tokens\n'=SUM(A1);\"-1,5\";sum a1\n' @cmd;+3;'@cmd\n'-2+3;-1e-3;2 3\n"
    );
}

#[test]
fn control_characters_never_reach_the_terminal_but_json_is_exact() {
    let id = "a\u{1b}[2J\u{9b}\u{202e}\r\nb";
    let folder = Folder::with(&[("in.jsonl", &json!({"id": id, "text": id, "label": id}).to_string())]);
    for command in [
        "corpus tokens in.jsonl --tokenized",
        "corpus stats in.jsonl --tokenized",
        "lda fit in.jsonl -k 1 --tokenized --trace=3",
    ] {
        let (out, err) = folder.run_with(command, "", 0);
        assert!(!(out + &err).contains(['\u{1b}', '\u{9b}', '\u{202e}', '\r']), "{command}");
    }
    assert_eq!(folder.rows("corpus tokens in.jsonl")[0]["id"], id);
    assert!(!folder.run("corpus tokens in.jsonl --format jsonl").contains(['\u{1b}', '\u{9b}']));
    folder.run("corpus tokens in.jsonl -o out.json");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&folder.read("out.json")).unwrap()[0]["id"], id);
}

#[test]
fn a_failed_command_leaves_the_old_output_whole() {
    let folder =
        Folder::with(&[("in.csv", TICKETS), ("bad.csv", &format!("{TICKETS}{TICKETS}a,b,c,d,e,f\n")), ("out", "old")]);
    for (command, code, cause) in [
        ("lda fit missing.csv -k 2", 1, "missing.csv: No such file"),
        ("lda fit bad.csv -k 2", 1, "bad.csv:291: 6 cells"),
        ("corpus tokens bad.csv", 1, "bad.csv:291: 6 cells"),
        ("lda fit in.csv -k 0", 2, "-k must be from 1 to 10000, got 0"),
        ("lda fit in.csv -k 500 --method vem", 1, "there are only 144"),
        ("lda fit in.csv -k 5000 --max-memory 30M", 1, "raise --max-memory"),
        ("lda infer in.csv in.csv", 1, "not a textem file"),
    ] {
        folder.says(&format!("{command} -o out"), code, cause);
        assert_eq!((folder.read("out"), folder.names().len()), ("old".into(), 3));
    }
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_previous_model_whole() {
    let folder = Folder::with(&[("in.csv", TICKETS), ("m.textem", "old")]);
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" lda fit in.csv -k 9 -o m.textem";
    let output =
        std::process::Command::new("sh").args(["-c", script, common::TEXTEM]).current_dir(&folder.0).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("error: m.textem: "));
    assert_eq!((folder.read("m.textem"), folder.names().len()), ("old".into(), 2));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[("in.txt", &"red blue green\n".repeat(100_000))]);
    let mut child = folder.start("corpus tokens in.txt");
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_file_holds_the_format_that_its_name_says() {
    let folder = Folder::with(&[("in.tsv", "text\tnote\tnote\nred\ta\tb\n")]);
    folder.run("corpus tokens in.tsv -o out.csv");
    assert_eq!(folder.read("out.csv"), "text,note,note,tokens\nred,a,b,red\n");
    folder.run("corpus tokens in.tsv -o out.PQ");
    assert_eq!(folder.run("corpus tokens out.PQ --format csv"), "text,note,note.1,tokens\nred,a,b,red\n");
    for name in ["out.xls", "out.csv.gz"] {
        folder.says(&format!("corpus tokens in.tsv -o {name}"), 2, "cannot write .");
    }
}

#[test]
fn booleans_stay_booleans_and_a_cell_is_cut_as_excel_counts() {
    let folder =
        Folder::with(&[("in.jsonl", &json!({"id": true, "text": "red", "x": "😀".repeat(20_000)}).to_string())]);
    folder.says("corpus tokens in.jsonl -o out.xlsx", 0, "1 cells were cut");
    assert_eq!(folder.run("corpus tokens out.xlsx --format csv").matches('😀').count(), 16_383);
    folder.run("corpus tokens in.jsonl -o out.parquet");
    for name in ["out.xlsx", "out.parquet"] {
        assert_eq!(folder.rows(&format!("corpus tokens {name}"))[0]["id"], true);
    }
}
