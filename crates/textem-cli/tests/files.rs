//! No command costs the user a file, however its paths are spelled.
#![cfg(unix)]

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};

use common::{Folder, TEXTEM, TICKETS};

/// The exit code of a shell line, in which `$0` is the program.
fn shell(folder: &Folder, line: &str) -> Option<i32> {
    std::process::Command::new("sh").args(["-c", line, TEXTEM]).current_dir(&folder.0).output().unwrap().status.code()
}

#[test]
fn no_output_replaces_a_file_that_is_read_under_any_spelling() {
    let folder = Folder::with(&[
        ("in", TICKETS),
        ("in.labels.jsonl", ""),
        ("stop", "please\n"),
        ("seeds", "money: refund\n"),
        ("meta", "id,team\n1,red\n"),
        ("counts", "2 0:1 1:2\n1 1:1\n"),
        ("counts.vocab", "red\nblue\n"),
    ]);
    fs::create_dir(folder.path("texts")).unwrap();
    folder.write("texts/one", "red blue");
    folder.run("nb fit in -o classes");
    folder.run("lda fit in -k 2 -o topics");
    folder.run("lda export topics --to lda-c -o c");
    for (command, read) in [
        ("corpus tokens in -o", "in"),
        ("corpus tokens texts -o", "texts/one"),
        ("corpus tokens in --stop-words stop -o", "stop"),
        ("corpus stats in --metadata meta -o", "meta"),
        ("corpus build counts -o", "counts.vocab"),
        ("corpus export in --to uci -o", "in"),
        ("lda fit in -k 2 --words seeds -o", "seeds"),
        ("lda fit in -k 2 --stop-words stop --checkpoint", "stop"),
        ("lda sweep in -k 2 -o", "in"),
        ("lda update topics in -o", "in"),
        ("lda update topics in -o other --checkpoint", "topics"),
        ("lda infer topics in -o", "topics"),
        ("lda eval topics in -o", "topics"),
        ("lda topics topics in -o", "in"),
        ("lda export topics --to npy -o", "topics"),
        ("lda import c -o", "c/final.other"),
        ("nb fit in --method em --checkpoint", "in.labels.jsonl"),
        ("nb update classes in --words seeds -o", "seeds"),
        ("nb eval classes in -o", "classes"),
        ("nb explain classes in -o", "in"),
        ("nb suggest classes in -o", "classes"),
        ("report topics in -o", "topics"),
        ("info classes -o", "classes"),
    ] {
        let before = folder.bytes(read);
        symlink(read, folder.path("soft")).unwrap();
        fs::hard_link(folder.path(read), folder.path("hard")).unwrap();
        for spelling in [&format!("texts/../{read}"), "soft", "hard"] {
            let (_, said) = folder.run_with(&format!("{command} {spelling}"), "", 2);
            assert!(said.contains("is also an input") && folder.bytes(read) == before, "{command} {spelling}: {said}");
        }
        ["soft", "hard"].into_iter().for_each(|link| fs::remove_file(folder.path(link)).unwrap());
    }
    assert_eq!(shell(&folder, "$0 corpus tokens - -o in < in"), Some(2));
    assert_eq!(shell(&folder, "$0 corpus tokens in >> in"), Some(2));
    assert_eq!(folder.read("in"), TICKETS);
}

#[test]
fn a_side_file_never_replaces_an_input() {
    let folder = Folder::with(&[("out.vocab", "red blue\nblue\n")]);
    folder.run("lda fit out.vocab -k 2 -o final.beta");
    for command in [
        "corpus export out.vocab --to mm -o out",
        "lda export final.beta --to lda-c -o .",
        "lda export t.vocab --to npy -o t",
    ] {
        _ = symlink("final.beta", folder.path("t.vocab"));
        folder.says(command, 2, "is also an input");
    }
    assert_eq!(folder.names(), ["final.beta", "out.vocab", "t.vocab"]);
}

#[test]
fn a_checkpoint_is_never_the_model_even_before_either_exists() {
    let folder = Folder::with(&[("in.csv", TICKETS)]);
    symlink(".", folder.path("here")).unwrap();
    symlink("m.textem", folder.path("link")).unwrap();
    for checkpoint in ["./m.textem", "here/m.textem", "link"] {
        folder.says(&format!("lda fit in.csv -k 2 -o m.textem --checkpoint {checkpoint}"), 2, "are the same file");
    }
}

#[test]
fn a_model_may_be_saved_among_its_texts_again_and_again() {
    let folder = Folder::with(&[("a.txt", "red blue"), ("b.txt", "blue green")]);
    folder.run("lda fit . -k 2 -o m.textem");
    folder.says("lda fit . -k 2 -o m.textem", 0, "Saved m.textem");
}

#[test]
fn an_open_file_is_added_to_and_gets_no_side_files() {
    let folder = Folder::with(&[("in.txt", "red\n"), ("log", "before\n")]);
    assert_eq!(shell(&folder, "$0 corpus export in.txt --to lda-c -o /dev/fd/3 3>> log"), Some(0));
    assert_eq!(shell(&folder, "$0 corpus export in.txt --to lda-c -o /dev/stdout >> log"), Some(0));
    assert_eq!(shell(&folder, "{ echo a; $0 corpus export in.txt --to lda-c -o /dev/stdout; echo z; } > new"), Some(0));
    assert_eq!((folder.read("log"), folder.read("new")), ("before\n1 0:1\n1 0:1\n".into(), "a\n1 0:1\nz\n".into()));
}

#[test]
fn a_dangling_link_gets_its_target_and_a_read_only_file_is_refused() {
    let folder = Folder::with(&[("in.txt", "red\n"), ("locked.csv", "kept")]);
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode();
    symlink("target.csv", folder.path("link.csv")).unwrap();
    folder.run("corpus tokens in.txt -o link.csv");
    assert!(folder.path("link.csv").is_symlink() && folder.read("target.csv").contains("red"));
    assert_eq!(mode("target.csv"), mode("in.txt"));

    fs::set_permissions(folder.path("locked.csv"), fs::Permissions::from_mode(0o444)).unwrap();
    folder.says("corpus tokens in.txt -o locked.csv", 1, "locked.csv: ");
    assert_eq!(folder.read("locked.csv"), "kept");
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = Folder::with(&[("in.csv", TICKETS)]);
    folder.run("lda fit in.csv -k 2 -o m.textem");
    for command in [
        "report m.textem in.csv -o figure.PDF",
        "corpus export in.csv --to uci -o x.zst",
        "corpus export in.csv --to uci -o x.svm.gz",
        "lda infer m.textem in.csv -o x.docx",
        "lda infer m.textem in.csv --format csv -o x.xlsx",
        "lda export m.textem --to npy -o x.npz",
        "nb fit in.csv -o sorted.csv",
    ] {
        folder.says(command, 2, "cannot write .");
    }
    assert_eq!(folder.names(), ["in.csv", "m.textem"]);
}

#[test]
fn an_export_leaves_nothing_of_an_earlier_one_in_force() {
    let folder = Folder::with(&[
        ("named.csv", "label,text\nyes,red\nno,blue\n"),
        ("numbers.csv", "label,text\n0,red\n1,blue\n"),
    ]);
    let labels = |file: &str| folder.rows(&format!("corpus stats {file}"))[0]["labels"].to_string();
    folder.run("corpus export named.csv --to svmlight -o x.svm");
    folder.run("corpus export numbers.csv --to svmlight -o x.svm.gz");
    assert_eq!([labels("x.svm"), labels("x.svm.gz")], [r#"{"no":1,"yes":1}"#, r#"{"0":1,"1":1}"#]);
    folder.run("corpus export numbers.csv --to svmlight -o x.svm");
    assert_eq!(labels("x.svm"), r#"{"0":1,"1":1}"#);
    let mut words = String::new();
    flate2::read::GzDecoder::new(&folder.bytes("x.svm.vocab.gz")[..]).read_to_string(&mut words).unwrap();
    assert_eq!(words, "blue\nred\n");

    folder.run("lda fit named.csv -k 2 -o m.textem");
    folder.run("lda export m.textem named.csv --to mallet -o out");
    assert!(folder.path("out/doc-topics.txt").exists());
    folder.run("lda export m.textem --to mallet -o out");
    assert!(!folder.path("out/doc-topics.txt").exists());
}

#[test]
fn two_labeling_loops_keep_each_others_answers_through_an_undo() {
    let folder = Folder::with(&[("in.csv", TICKETS)]);
    let mut first = folder.start("nb label in.csv");
    let (mut keys, screen) = (first.stdin.take().unwrap(), BufReader::new(first.stderr.take().unwrap()));
    keys.write_all(b"early\nundone\n").unwrap();
    let mut screen = screen.lines().map(Result::unwrap);
    assert!(screen.any(|line| line.starts_with("2 answers")));
    folder.run_with("nb label in.csv --seed 1", "other\nother\n", 0);
    keys.write_all(b"u\nlate\nq\n").unwrap();
    assert!(screen.any(|line| line.starts_with("4 answers are saved")) && first.wait().unwrap().success());
    let label = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["label"].clone();
    assert_eq!(
        folder.read("in.csv.labels.jsonl").lines().map(label).collect::<Vec<_>>(),
        ["early", "other", "other", "late"]
    );
    assert_eq!(folder.names(), ["in.csv", "in.csv.labels.jsonl"]);
}
