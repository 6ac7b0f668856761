//! What `--no-text` keeps out of a page. Each secret is first shown to be in the page without it.

use serde_json::json;

use crate::common::Folder;
use crate::content::each;
use crate::planted::row;

/// Which of the `secrets` a page has, without and with `--no-text`.
#[track_caller]
fn found<const N: usize>(folder: &Folder, arguments: &str, secrets: [&str; N]) -> [[bool; N]; 2] {
    ["", " --no-text"].map(|flag| {
        folder.report(&format!("{arguments}{flag}"));
        // An excerpt is cut into pieces at its marks.
        let page = folder.read("report.html").replace(r#"",""#, "");
        secrets.map(|secret| page.contains(secret))
    })
}

#[test]
fn text_ids_values_and_rare_words_are_left_out_even_if_they_lead() {
    let folder = Folder::with_topics(|number, row| {
        row["owner"] = json!(["owner-one", "owner-two"][number % 2]);
        let rare = if number < 24 && number % 6 == 0 { " zanzibar".repeat(200) } else { String::new() };
        row["text"] = json!(format!("{}{rare}", row["text"].as_str().unwrap()));
    });
    folder.run("nb fit in.jsonl --method supervised -o nb.textem");
    folder.plant("new.jsonl", 300..330, |_, row| row["label"] = json!("stranger"));
    assert!(folder.run("lda topics lda.textem").contains("zanzibar"));
    let secrets = ["case-", "owner-one", "banana banana", "zanzibar", "banana"];
    for model in ["lda.textem", "nb.textem"] {
        let pages = found(&folder, &format!("{model} in.jsonl new.jsonl"), secrets);
        assert_eq!(pages, [[true; 5], [false, false, false, false, true]], "{model}");
        let pages = found(&folder, &format!("{model} in.jsonl --by owner"), secrets);
        assert_eq!(pages[1], [false, true, false, false, true], "{model}");
    }
    assert_eq!(found(&folder, "nb.textem new.jsonl", ["stranger", "new.jsonl", "\"line "]), [[true; 3], [false; 3]]);
    let (_, messages) = folder.report("lda.textem in.jsonl");
    assert!(messages.contains("--no-text") && messages.contains("owner"), "{messages}");
}

#[test]
fn the_parts_and_the_copies_of_a_text_count_once() {
    let folder = Folder::with(&[]);
    for file in 0..30 {
        let paragraph = |part: usize| {
            let names = [(file == 0, " quillfeather"), (file % 6 == 1 && part == 0, " marigold")];
            let names: String = names.into_iter().filter_map(|(has, name)| has.then_some(name)).collect();
            format!("{}{names}\n\n", row(file + 30 * part)["text"].as_str().unwrap())
        };
        let class = format!("in/{}", row(file)["label"].as_str().unwrap());
        std::fs::create_dir_all(folder.path(&class)).unwrap();
        folder.write(&format!("{class}/{file}.txt"), (0..6).map(paragraph).collect::<String>());
    }
    folder.run("lda fit in --split paragraphs -k 3 -o lda.textem");
    folder.run("nb fit in --split paragraphs --method supervised -o nb.textem");
    folder.run("corpus build in --split paragraphs --characters -o nb-corpus.textem");
    for arguments in [
        "lda.textem in --split paragraphs",
        "lda.textem in --split 20",
        "lda.textem in in in in in",
        "nb.textem in --split paragraphs",
        "nb.textem nb-corpus.textem",
    ] {
        assert_eq!(found(&folder, arguments, ["quillfeather", "marigold"]), [[true; 2], [false, true]], "{arguments}");
    }
}

#[test]
fn a_column_of_ids_is_refused_by_any_name() {
    let folder = Folder::with_topics(|number, row| {
        (row["account"], row["email"]) = (json!(70_000 + number), json!(format!("user{number}@example.org")));
    });
    folder.run("nb fit in.jsonl -o nb.textem");
    for (flags, cause) in [
        ("--by id", "holds the documents' ids"),
        ("--by ID --split 9", "holds the documents' ids"),
        ("--by account --id-column account", "holds the documents' ids"),
        ("--by account --id-column account --split 9", "holds the documents' ids"),
        ("--by email", "belongs to one document"),
        ("--by email --split 9", "belongs to one document"),
    ] {
        for model in ["lda.textem", "nb.textem"] {
            folder.report(&format!("{model} in.jsonl {flags}"));
            folder.says(&format!("report {model} in.jsonl {flags} --no-text -o report.html"), 1, cause);
        }
    }
}

#[test]
fn a_value_that_one_document_has_is_not_named() {
    let folder = Folder::with_topics(|number, row| {
        row["remark"] = if number < 3 { json!(format!("call Ida on line {number}")) } else { json!("none") };
    });
    assert_eq!(found(&folder, "lda.textem in.jsonl --by remark --split 9", ["call Ida"]), [[true], [false]]);
    let (data, _) = folder.report("lda.textem in.jsonl --by remark --no-text");
    let bins = &data["columns"]["by"][0]["bins"];
    assert_eq!(each(bins, "label"), ["none", "(3 others)"]);
    assert_eq!(each(bins, "documents"), [237, 3]);
}
