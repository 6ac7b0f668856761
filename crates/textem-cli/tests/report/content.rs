//! What the page holds, and what the command says. These need no browser.

use serde_json::{Value, json};

use crate::common::Folder;

pub fn each(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The breakdowns by a column with these values, and standard error.
fn by_column(value: impl Fn(usize) -> Value, flags: &str) -> (Value, String) {
    let folder = Folder::with_topics(|number, row| row["when"] = value(number));
    let (data, messages) = folder.report(&format!("lda.textem in.jsonl --by WHEN{flags}"));
    (data["columns"]["by"].clone(), messages)
}

#[test]
fn shares_by_column_are_the_means_of_what_infer_gives() {
    let folder = Folder::with_topics(|number, row| row["region"] = json!(["North", "north ", "", "South"][number % 4]));
    let (data, _) = folder.report("lda.textem in.jsonl");
    assert_eq!(each(&data["columns"]["by"], "name"), ["label", "region"]);
    let bins = &data["columns"]["by"][1]["bins"];
    assert_eq!(each(bins, "label"), ["North", "South", "(blank)"]);
    let inferred = folder.rows("lda infer lda.textem in.jsonl");
    for (bin, remainders) in [(0, &[0, 1][..]), (1, &[3]), (2, &[2])] {
        let rows: Vec<_> = (0..240).filter(|number| remainders.contains(&(number % 4))).collect();
        assert_eq!(bins[bin]["documents"], rows.len());
        for topic in 0..3 {
            let sum: f64 = rows.iter().map(|&row| inferred[row]["topics"][topic].as_f64().unwrap()).sum();
            let shown = bins[bin]["shares"][topic][0].as_f64().unwrap() / 1e5;
            assert!((shown - sum / rows.len() as f64).abs() < 1e-3);
        }
    }
}

#[test]
fn classes_are_compared_by_their_labels_or_else_their_answers() {
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..120, |number, row| {
        (row["stars"], row["age"]) = (json!([10, 2][number % 2]), json!(18 + number % 60));
        row["label"] = if number < 60 { row["label"].take() } else { Value::Null };
    });
    folder.run("nb fit in.jsonl -o nb.textem");
    let (data, _) = folder.report("nb.textem in.jsonl");
    let (ages, stars) = (&data["columns"]["by"][0], &data["columns"]["by"][1]);
    assert_eq!(each(&data["columns"]["by"], "name"), ["age", "stars"]);
    assert_eq!(ages["bins"][0]["label"], "18 to 23");
    assert_eq!(each(&data["classes"], "name"), ["birds", "fruit", "tools"]);
    assert_eq!(each(&stars["bins"], "label"), ["2", "10"]);
    for (bin, expected) in [[1.0 / 3.0, 0.0, 2.0 / 3.0], [0.0, 1.0, 0.0]].into_iter().enumerate() {
        let shown = |class: usize| stars["bins"][bin]["shares"][class][0].as_f64().unwrap() / 1e5;
        assert!((0..3).all(|class| (shown(class) - expected[class]).abs() < 0.1), "{stars}");
    }
    assert_eq!(folder.report("nb.textem in.jsonl --no-text").0["columns"]["by"], json!([]));
}

#[test]
fn the_training_file_has_least_certain_documents_with_the_unlabeled_first() {
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..120, |number, row| match number {
        60 => row["text"] = json!("apple hammer eagle"),
        118 => *row = json!({"id": "blank", "text": " "}),
        119 => *row = json!({"id": "torn", "text": "banana drill swan"}),
        _ => {}
    });
    folder.run("nb fit in.jsonl -o nb.textem");
    let (data, _) = folder.report("nb.textem in.jsonl");
    assert_eq!(each(&data["least_certain"], "id")[..2], ["torn", "case-60"]);
    assert!(each(&data["least_certain"], "probability").iter().all(|sure| sure.as_f64().unwrap() <= 0.99));
    assert_eq!(data["textless"], 1);
}

#[test]
fn dates_are_binned_by_their_span_and_gaps_are_kept() {
    let (by, _) = by_column(|number| json!(format!("{} 3, 2024", ["Jan", "Feb", "Dec"][number % 3])), "");
    assert_eq!((&by[0]["unit"], &by[0]["bins"][11]["label"]), (&json!("month"), &json!("Dec 2024")));
    assert_eq!(each(&by[0]["bins"], "documents"), [80, 80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 80]);

    let (by, _) = by_column(|number| json!(format!("2024-{:02}-{:02}", 1 + number % 2, 1 + number % 27)), "");
    assert_eq!((&by[0]["unit"], &by[0]["bins"][1]["label"]), (&json!("week"), &json!("Jan 8, 2024")));

    let (by, _) = by_column(|number| json!(2001 + number % 3), "");
    assert_eq!(each(&by[0]["bins"], "label"), ["2001", "2002", "2003"]);
}

#[test]
fn stray_dates_are_counted_and_do_not_stretch_the_axis() {
    let date = |number: usize| {
        ["1900-01-01", "soon"].get(number).map_or(format!("2024-05-0{}", 1 + number % 4), |&odd| odd.into())
    };
    let (by, messages) = by_column(|number| json!(date(number)), "");
    assert_eq!(each(&by[0]["bins"], "documents"), [59, 59, 60, 60]);
    assert!(messages.contains("1 with no date") && messages.contains("1 dated far from the rest"), "{messages}");
}

#[test]
fn ambiguous_dates_are_never_guessed() {
    let ambiguous = |number| json!(format!("0{}/04/2024", 1 + number % 3));
    let (by, messages) = by_column(ambiguous, " --quiet");
    assert_eq!(each(&by, "name"), ["when (if day first)", "when (if month first)"]);
    assert!(messages.contains("warning") && messages.contains("--date-order"), "{messages}");

    let (by, messages) = by_column(ambiguous, " --date-order day-first");
    assert_eq!(each(&by[0]["bins"], "label"), ["Apr 1, 2024", "Apr 2, 2024", "Apr 3, 2024"]);
    assert!(!messages.contains("warning"));

    let (by, messages) = by_column(|number| if number == 239 { json!("03/25/2024") } else { ambiguous(number) }, "");
    assert_eq!((each(&by, "name"), &by[0]["bins"][0]["label"]), (vec![json!("when")], &json!("Jan 1, 2024")));
    assert!(messages.contains("month first"), "{messages}");

    let (by, messages) = by_column(|number| json!(["03/25/2024", "25/03/2024"][number % 2]), "");
    assert!(each(&by, "name").len() == 2 && messages.contains("mix day first and month first"), "{messages}");
}

#[test]
fn periods_and_scales_come_in_their_order() {
    for (values, unit, first) in [
        ("N/A|2024-01-05|2024-02-09|2024-03-01|2024-09-30", "month", "Jan 2024|Feb 2024"),
        ("2024-03-01|2024-04-01", "month", "Mar 2024|Apr 2024"),
        ("Mar-24|Dec-23|Jan-24", "month", "Dec 2023|Jan 2024"),
        ("03.2024|11.2023", "month", "Nov 2023|Dec 2023"),
        ("2024-W10|2024-W05", "week", "Jan 29, 2024|Feb 5, 2024"),
        ("March|April|January", "group", "January|March|April"),
        ("Fri|Mon|Wed", "group", "Mon|Wed|Fri"),
        ("59%|6%|100%", "group", "6%|59%|100%"),
        ("10-14|5-9|15+", "group", "5-9|10-14|15+"),
        ("P10|P2", "group", "P2|P10"),
    ] {
        let (values, first) = (Vec::from_iter(values.split('|')), Vec::from_iter(first.split('|')));
        let (by, _) = by_column(|number| json!(values[number % values.len()]), "");
        assert_eq!(by[0]["unit"], unit, "{values:?}");
        assert_eq!(each(&by[0]["bins"], "label")[..first.len()], first);
    }
}

#[test]
fn four_digits_are_years_only_if_the_column_says_so() {
    let folder = Folder::with_topics(|number, row| {
        let figure = 1500 + 10 * (number % 60);
        (row["postcode"], row["rate"], row["year"]) =
            (json!(figure), json!(format!("{}%", number % 60)), json!(figure));
    });
    let by = folder.report("lda.textem in.jsonl --by postcode --by rate --by year").0["columns"]["by"].take();
    assert_eq!(each(&by, "unit"), ["range", "range", "century"]);
    assert_eq!([&by[0]["bins"][0]["label"], &by[1]["bins"][0]["label"]], ["1500 to 1550", "0% to 5%"]);
}

#[test]
fn text_in_another_language_gets_a_warning() {
    let folder = Folder::with(&[("in.csv", crate::common::TICKETS)]);
    let german = "Meine Rechnung wurde leider doppelt abgebucht und das Paket kam mit der App nie im Juni an\n";
    folder.write("de.txt", (0..20).map(|number| format!("Kunde{number} {german}")).collect::<String>());
    for kind in ["nb", "lda"] {
        folder.run(&format!("{kind} fit in.csv -o m.textem"));
        assert!(folder.report("m.textem de.txt").0["warnings"].to_string().contains("another language"), "{kind}");
        assert!(!folder.report("m.textem in.csv").1.contains("another language"), "{kind}");
    }
}

#[test]
fn many_numbers_become_ranges_and_many_groups_are_capped() {
    let (by, _) = by_column(|number| json!(number as i64 - 24), "");
    assert_eq!(each(&by[0]["bins"], "label")[..2], ["-24 to -1", "0 to 23"]);
    assert_eq!(each(&by[0]["bins"], "documents"), [24; 10]);
    let (by, _) = by_column(|number| json!(format!("shop {}", number % 60)), "");
    assert_eq!((&by[0]["bins"][40]["label"], &by[0]["bins"][40]["documents"]), (&json!("(20 others)"), &json!(80)));
}

#[test]
fn rows_that_were_trained_on_never_inflate_a_score() {
    // These labels have nothing to do with the text, and a word of its own lets a model learn each by heart.
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..120, |number, row| {
        row["label"] = json!(["heads", "tails"][number / 6 % 2]);
        row["text"] = json!(format!("common word{number} word{number}"));
    });
    folder.run("nb fit in.jsonl --min-documents 1 --method supervised -o nb.textem");
    let (data, messages) = folder.report("nb.textem in.jsonl");
    assert!(data["scored"] == 0 && data["left_out"] == 120 && messages.contains("trained on them"), "{messages}");

    folder.run("nb fit in.jsonl --min-documents 1 -o nb.textem");
    let (data, _) = folder.report("nb.textem in.jsonl");
    assert!(data["held_out"] == 120 && data["accuracy"].as_f64().unwrap() < 0.7, "{}", data["accuracy"]);
    assert_eq!(data["accuracy"], folder.rows("nb eval nb.textem in.jsonl")[0]["accuracy"]);
}

#[test]
fn standard_input_and_any_thread_count_give_the_same_page() {
    let folder = Folder::with_topics(|_, _| {});
    folder.plant("in.jsonl", 0..3000, |_, _| {});
    folder.report("lda.textem in.jsonl --threads 1");
    assert!(folder.run("report lda.textem in.jsonl --threads 3 -o -") == folder.read("report.html"));
    // With text, a page names its files.
    folder.report("lda.textem in.jsonl --no-text --by label");
    let piped = folder.run_with("report lda.textem - --no-text --by label -o -", &folder.read("in.jsonl"), 0);
    assert!(piped.0 == folder.read("report.html"));
}

#[test]
fn a_page_on_fifty_thousand_documents_is_under_three_megabytes() {
    let folder = Folder::with(&[]);
    let edit = |number: usize, row: &mut Value| {
        let own: String = (0..8).map(|place| format!(" word{}", (4 * number + place) % 60_000)).collect();
        row["text"] = json!(row["label"].as_str().unwrap().to_owned() + &own);
        row["shop"] = json!(format!("shop {}", number % 5000));
    };
    folder.plant("in.jsonl", 0..50_000, edit);
    folder.run("lda fit in.jsonl -k 10 -o lda.textem");
    let (data, _) = folder.report("lda.textem in.jsonl");
    assert_eq!((&data["documents"], &data["vocabulary"]), (&json!(50_000), &json!(60_003)));
    assert!(folder.read("report.html").len() < 3_000_000);
}

#[test]
fn mistakes_get_an_error_and_leave_the_files_alone() {
    let folder = Folder::with_topics(|_, _| {});
    folder.run("nb fit in.jsonl -o nb.textem");
    folder.write("empty.csv", "id,text\n");
    folder.write("report.html", "old");
    for (arguments, code, message) in [
        ("lda.textem in.jsonl --by region -o report.html", 1, "no column \"region\""),
        ("lda.textem in.jsonl --no-text --by text -o report.html", 1, "holds text"),
        ("lda.textem empty.csv -o report.html", 1, "no documents"),
        ("nb.textem empty.csv -o report.html", 1, "no documents"),
        ("nb.textem in.jsonl --by region -o report.html", 1, "no column \"region\""),
        ("lda.textem in.jsonl --date-order iso -o report.html", 2, "day-first or month-first"),
        ("in.jsonl in.jsonl -o report.html", 1, "not a textem file"),
        ("lda.textem in.jsonl -o in.jsonl", 2, "cannot write .jsonl"),
    ] {
        folder.says(&format!("report {arguments}"), code, message);
    }
    assert_eq!(folder.read("report.html"), "old");
}
