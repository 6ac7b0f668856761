//! The way from a text back to its row, and the labels that look wrong.

use serde_json::{Value, json};

use crate::common::Folder;
use crate::content::each;
use crate::planted::row;

fn classifier(edit: impl Fn(usize, &mut Value)) -> Folder {
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..120, edit);
    folder.run("nb fit in.jsonl -o nb.textem");
    folder
}

#[test]
fn a_text_has_the_row_that_a_spreadsheet_shows() {
    let folder = classifier(|_, _| {});
    let wrong = |number: usize| format!("{},birds\n", row(number)["text"]);
    for (month, rows) in [("jan", "\"hammer\nwrench\ndrill\",tools\n\n,\n"), ("feb", "")] {
        std::fs::create_dir_all(folder.path(&format!("secret/{month}"))).unwrap();
        folder.write(&format!("secret/{month}/new.csv"), format!("text,label\n{rows}{}", wrong(300 + rows.len() * 6)));
    }
    folder.run("nb predict nb.textem secret/feb/new.csv -o new.xlsx");
    folder.write("new.json", json!([row(301), {"text": "apple apple grape", "label": "birds", "id": 7}]).to_string());
    let (data, _) = folder.report("nb.textem secret/jan/new.csv secret/feb/new.csv new.xlsx new.json");
    let place = |doubt: &Value| {
        let file = &data["files"][doubt["at"][0].as_u64().unwrap() as usize];
        format!("{}, {}, id {}", file.as_str().unwrap(), doubt["at"][1].as_str().unwrap(), doubt["id"])
    };
    let mut places: Vec<String> = data["mislabeled"].as_array().unwrap().iter().map(place).collect();
    places.sort();
    let expected = [
        "feb/new.csv, row 2, id null",
        "jan/new.csv, row 5, id null",
        "new.json, record 2, id \"7\"",
        "new.xlsx, row 2, id null",
    ];
    assert_eq!(places, expected);
    assert!(!folder.read("report.html").contains("secret"));
}

#[test]
fn labels_with_a_typo_are_named_and_no_right_one_is() {
    let folder = classifier(|number, row| match number {
        6 => row["label"] = json!("friut"),
        7 => row["label"] = json!("tols"),
        _ => {}
    });
    let (data, _) = folder.report("nb.textem in.jsonl");
    let mut named = each(&data["mislabeled"], "id");
    named.sort_by_key(Value::to_string);
    assert_eq!(
        (named, each(&data["mislabeled"], "typo")),
        (vec![json!("case-6"), json!("case-7")], vec![json!(true); 2])
    );
    let listed = folder.rows("nb explain nb.textem in.jsonl --mislabeled");
    assert!(listed.len() == 2 && listed.iter().any(|row| row["label"] == "tols" && row["predicted_label"] == "tools"));
}

#[test]
fn every_cell_of_the_confusion_matrix_has_its_own_texts() {
    let folder = classifier(|_, _| {});
    folder.plant("new.jsonl", 200..500, |number, row| {
        row["label"] = json!(["birds", "fruit", "tools", "other", "x"][number % 5])
    });
    let (data, _) = folder.report("nb.textem new.jsonl");
    assert!(data["mislabeled_total"] == 120 && data["confusion"].as_array().unwrap().len() == 15);
    for cell in data["confusion"].as_array().unwrap() {
        let name = |side: usize| &data["classes"][cell[side].as_u64().unwrap() as usize]["name"];
        let numbers = each(&cell[3], "id").into_iter().map(|id| id.as_str().unwrap()[5..].parse::<usize>().unwrap());
        let is_in_cell = |number: &usize| {
            name(0) == ["birds", "fruit", "tools", "other", "x"][number % 5] && *name(1) == row(*number)["label"]
        };
        assert_eq!(numbers.filter(is_in_cell).count(), 5, "{cell}");
    }
}
