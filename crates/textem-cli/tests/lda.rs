//! `textem lda`.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use common::{Folder, TICKETS};
use serde_json::{Value, json};

fn fitted() -> Folder {
    let folder = Folder::with(&[("in.csv", TICKETS), ("seeds.txt", "Money: refund, invoice unicorn\n")]);
    folder.says("lda fit in.csv -k 4 --words seeds.txt -o m.textem", 0, "unicorn");
    folder
}

#[test]
fn a_topic_has_the_same_number_in_every_output() {
    let folder = fitted();
    folder.run("lda export m.textem --to npy -o t.npy");
    let (npy, vocabulary) = (folder.bytes("t.npy"), folder.read("t.npy.vocab"));
    let vocabulary: Vec<&str> = vocabulary.lines().collect();
    let values: Vec<f64> = npy[128..].as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
    for (topic, row) in folder.rows("lda topics m.textem in.csv --top 3 --relevance 1 --documents 1").iter().enumerate()
    {
        let weights = &values[topic * vocabulary.len()..][..vocabulary.len()];
        let likeliest = (0..weights.len()).rev().max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap();
        assert_eq!((&row["topic"], &row["words"][0]), (&json!(topic), &json!(vocabulary[likeliest])));
        let (out, _) = folder.run_with("lda infer m.textem - --format jsonl", &row["documents"][0].to_string(), 0);
        assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["top_topic"], topic);
    }
}

#[test]
fn names_come_from_seeds_or_renaming_and_head_the_columns() {
    let folder = fitted();
    folder.run("lda rename m.textem money=billing 2=other");
    let header = folder.run("lda infer m.textem in.csv --format csv");
    assert!(header.starts_with(
        "id,opened,channel,text,label,top_topic,top_topic_name,known_words,topic_0_billing,topic_1,topic_2_other,topic_3\n"
    ));
    folder.says("lda rename m.textem 4=x", 2, "from 0 to 3");
}

#[test]
fn every_document_gets_a_row_and_shows_whether_a_word_was_known() {
    let (out, err) = fitted().run_with("lda infer m.textem - --format jsonl", "refund\n\n!!!\nzzz\nparcel\n", 0);
    let rows: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let column = |name: &str| Value::from_iter(rows.iter().map(|row| row[name].clone()));
    assert_eq!((column("id"), column("known_words")), (json!([1, 2, 3, 4, 5]), json!([1, 0, 0, 0, 1])));
    assert!(rows[1]["topics"] == rows[3]["topics"] && err.contains("3 documents have no word"));
}

#[test]
fn a_pipe_is_answered_line_by_line() {
    let folder = fitted();
    for lines in [
        ["my refund\n", "late parcel\n"],
        ["{\"text\":\"my refund\"}\n", "{\"text\":\"late parcel\"}\n"],
        ["id,text\n1,refund\n", "2,parcel\n"],
    ] {
        let mut child = folder.start("lda infer m.textem - --format jsonl");
        let (mut input, mut answers) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        for (line, is_money) in lines.into_iter().zip([true, false]) {
            input.write_all(line.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap().contains("\"top_topic\":0"), is_money);
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn eval_and_sweep_give_their_fields() {
    let folder = fitted();
    let scores = folder.rows("lda eval m.textem in.csv").remove(0);
    assert!(
        ["perplexity", "npmi", "umass", "uci", "c_v", "diversity"].iter().all(|name| scores[name].is_f64()),
        "{scores}"
    );
    let own = folder.rows("lda eval m.textem in.csv --per-topic")[3]["npmi"].as_f64().unwrap();
    assert_eq!(scores["topics"][3]["npmi"], own);

    let trials = folder.rows("lda sweep in.csv -k 8,2,4 -o best.textem");
    let best: Vec<&Value> = trials.iter().filter(|trial| trial["best"] == true).map(|trial| &trial["k"]).collect();
    assert_eq!((best, trials.len()), (vec![&folder.rows("info best.textem")[0]["topics"]], 3));
    folder.says("lda fit in.csv", 0, "No -k was given");
}

#[test]
fn a_fit_killed_at_any_moment_resumes_to_the_same_bytes_and_leaves_nothing_else() {
    let body = TICKETS.split_once('\n').unwrap().1;
    let folder = Folder::with(&[("in.csv", &(TICKETS.to_owned() + &body.repeat(30)))]);
    for fit in [
        "lda fit in.csv -k 6 -q",
        "lda fit in.csv -k 6 -q --method vem --max-memory 26M",
        "nb fit in.csv --method em --tolerance 0 -q",
    ] {
        folder.run(&format!("{fit} -o m.textem"));
        let whole = folder.bytes("m.textem");
        folder.write("m.textem", "old");
        // Each run gets longer, so the kills fall on all stages, and some run finishes on a machine of any speed.
        for milliseconds in (1..).map(|run| 3 * run + run * run / 8) {
            let mut child = folder.start(&format!("{fit} -o m.textem --checkpoint saved"));
            std::thread::sleep(Duration::from_millis(milliseconds));
            child.kill().unwrap();
            let status = child.wait().unwrap();
            let now = folder.bytes("m.textem");
            assert!(now == whole || now == b"old" && !status.success(), "{fit}");
            assert!(status.code().is_none_or(|code| code == 0), "{fit}");
            if status.success() {
                break;
            }
        }
        // A kill between naming a finished file and renaming it can leave that one behind, hidden.
        assert_eq!(
            folder
                .names()
                .iter()
                .filter(|name| !name.starts_with(".saved") && !name.starts_with(".m."))
                .collect::<Vec<_>>(),
            ["in.csv", "m.textem"]
        );
    }
}
