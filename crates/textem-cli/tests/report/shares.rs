//! `textem shares`, on generated documents whose true shares are known.

use serde_json::{Value, json};
use textem_math::lot;

use crate::common::Folder;
use crate::planted::SUBJECTS;

/// A few words, of which `purity` are its subject's.
fn text(subject: usize, purity: f64, seed: usize) -> String {
    let word = |place: usize| {
        let draw = |salt: u64| lot(salt, 8 * seed + place);
        let subject = if draw(1) < purity { subject } else { (3.0 * draw(2)) as usize };
        format!("{}{}", SUBJECTS[subject].1[(6.0 * draw(3)) as usize], (5.0 * draw(4)) as usize)
    };
    (0..6).map(word).collect::<Vec<_>>().join(" ")
}

/// Fruit has this share, and tools two thirds of the rest.
fn subject(fruit: f64, seed: usize) -> usize {
    usize::from(lot(5, seed) >= fruit) + usize::from(lot(5, seed) >= fruit + (1.0 - fruit) * 2.0 / 3.0)
}

/// 3,000 rows in three regions, with the labels that `is_labeled` keeps. A fifth are fruit, and in the north `north`.
fn plant(folder: &Folder, name: &str, (first, north): (usize, f64), is_labeled: impl Fn(usize) -> bool) {
    folder.plant(name, first..first + 3000, |number, row| {
        let subject = subject(if number % 3 == 0 { north } else { 0.2 }, number);
        let (label, region) =
            (is_labeled(number).then_some(SUBJECTS[subject].0), ["north", "south", "west"][number % 3]);
        let opened = format!("2024-{:02}-{:02}", 1 + number / 3 % 4, 1 + number % 28);
        *row = json!({"text": text(subject, 0.5, number), "label": label, "region": region, "opened": opened});
    });
}

fn fitted(north: f64, is_labeled: impl Fn(usize) -> bool) -> Folder {
    let folder = Folder::with(&[]);
    plant(&folder, "in.jsonl", (0, north), is_labeled);
    folder.run("nb fit in.jsonl -o nb.textem");
    folder
}

fn figure(row: &Value, field: &str) -> f64 {
    row[field].as_f64().unwrap_or_else(|| panic!("{row} has no {field}"))
}

/// Finds a row, and checks that its interval holds the `truth` and is at most so `wide`.
#[track_caller]
fn holds<'a>(rows: &'a [Value], group: &str, truth: f64, wide: f64) -> &'a Value {
    let row = rows.iter().find(|row| row["group"] == group && row["name"] == "fruit").unwrap();
    let [low, share, high] = ["low", "share", "high"].map(|field| figure(row, field));
    assert!(low <= truth.min(share) && truth.max(share) <= high && high - low < wide, "{row}");
    row
}

#[test]
fn random_labels_correct_the_count_and_a_planted_difference_is_marked() {
    let folder = fitted(0.5, |number| number < 200);
    folder.says("shares nb.textem in.jsonl", 0, "corrected by 200 labels");
    let rows = folder.rows("shares nb.textem in.jsonl");
    assert_eq!(
        Vec::from_iter(rows[0].as_object().unwrap().keys()),
        ["documents", "group", "high", "low", "name", "share"]
    );
    assert!((rows.iter().map(|row| figure(row, "share")).sum::<f64>() - 1.0).abs() < 1e-9);
    // The labels alone would leave 0.127.
    assert_eq!(holds(&rows, "(all)", 0.3, 0.115)["documents"], 3000);
    let rows = folder.rows("shares nb.textem in.jsonl --by region");
    assert_eq!(
        [&holds(&rows, "north", 0.5, 0.25)["differs"], &holds(&rows, "west", 0.2, 0.2)["differs"]],
        ["higher", "lower"]
    );
    assert!(folder.rows("shares nb.textem in.jsonl --by opened").iter().all(|row| row["differs"].is_null()));
}

#[test]
fn documents_without_labels_are_corrected_by_the_models_own() {
    let folder = fitted(0.2, |number| number < 200);
    plant(&folder, "new.jsonl", (3000, 1.0), |_| false);
    folder.says("shares nb.textem new.jsonl", 0, "held-out labels of its own");
    let truth = (1.0 + 0.2 + 0.2) / 3.0;
    assert!(
        (figure(holds(&folder.rows("shares nb.textem new.jsonl"), "(all)", truth, 0.35), "share") - truth).abs() < 0.06
    );
    // The labels are no sample of both files together.
    plant(&folder, "fruit.jsonl", (6000, 1.0), |_| false);
    holds(&folder.rows("shares nb.textem in.jsonl new.jsonl fruit.jsonl"), "(all)", (0.2 + 2.0 * truth) / 3.0, 0.3);
}

#[test]
fn labels_that_were_picked_are_not_taken_for_a_random_sample() {
    let so_many = |number: usize| (0..number).filter(|&other| subject(0.2, other) == subject(0.2, number)).count() < 40;
    let folder = fitted(0.2, |number| number < 400 && so_many(number));
    folder.says("shares nb.textem in.jsonl", 0, "no random sample");
    holds(&folder.rows("shares nb.textem in.jsonl"), "(all)", 0.2, 0.3);

    plant(&folder, "in.jsonl", (0, 0.2), |_| false);
    let picks = folder.rows("nb suggest in.jsonl -n 150");
    let picks: Vec<usize> = picks.iter().map(|row| figure(row, "id") as usize - 1).collect();
    let folder = fitted(0.2, |number| picks.contains(&number));
    folder.says("shares nb.textem in.jsonl", 0, "picked at random");
    holds(&folder.rows("shares nb.textem in.jsonl"), "(all)", 0.2, 0.3);
}

#[test]
fn all_labels_are_counted_and_too_few_give_no_interval() {
    let folder = fitted(0.2, |number| number < 8);
    folder.says("shares nb.textem in.jsonl --quiet", 0, "too few labels");
    assert!(folder.rows("shares nb.textem in.jsonl").iter().all(|row| row["low"].is_null() && row["high"].is_null()));
    plant(&folder, "all.jsonl", (0, 0.2), |_| true);
    let fruit = (0..3000).filter(|&number| subject(0.2, number) == 0).count() as f64 / 3000.0;
    assert!(
        (figure(holds(&folder.rows("shares nb.textem all.jsonl"), "(all)", fruit, 0.03), "share") - fruit).abs() < 1e-9
    );
}

#[test]
fn months_are_compared_within_each_region() {
    let folder = fitted(0.5, |number| number < 200);
    let rows = folder.rows("shares nb.textem in.jsonl --by opened --period month --within region");
    assert_eq!((rows.len(), &rows[0]["within"], &rows[3]["group"]), (36, &json!("north"), &json!("Feb 2024")));
    assert!(rows.iter().all(|row| row["documents"] == 250 && row["differs"].is_null()));
    holds(&rows, "Jan 2024", 0.5, 0.35);
    let rows = folder.rows("shares nb.textem in.jsonl --by opened --period quarter --by region");
    assert_eq!((rows.len(), &rows[0]["group"], &rows[14]["column"]), (15, &json!("Q1 2024"), &json!("region")));
    for (flags, code, message) in [
        ("--by shop", 1, "no column \"shop\""),
        ("--by opened --within shop", 1, "give --within another"),
        ("--by opened --period hour", 2, "day, week, month"),
        ("-o in.jsonl", 2, "in.jsonl"),
    ] {
        folder.says(&format!("shares nb.textem in.jsonl {flags}"), code, message);
    }
}

#[test]
fn paragraphs_of_one_file_are_not_independent() {
    // Each of 24 files keeps to one subject, and a group is just a dozen of them.
    let folder = Folder::with(&[]);
    let paragraphs = |file: usize| Vec::from_iter((0..50).map(|part| text(subject(0.4, file), 0.9, 50 * file + part)));
    folder
        .plant("in.jsonl", 0..24, |file, row| *row = json!({"text": paragraphs(file).join("\n\n"), "half": file % 2}));
    folder.plant("loose.jsonl", 0..1200, |part, row| {
        *row = json!({"text": paragraphs(part / 50)[part % 50], "half": part / 50 % 2})
    });
    folder.run("lda fit loose.jsonl -k 3 -o lda.textem");
    let whole = folder.rows("shares lda.textem in.jsonl --split paragraphs --by half");
    let loose = folder.rows("shares lda.textem loose.jsonl --by half");
    assert!(whole.iter().all(|row| row["differs"].is_null()) && loose.iter().any(|row| !row["differs"].is_null()));
    for (whole, loose) in whole.iter().zip(&loose) {
        let width = |row| figure(row, "high") - figure(row, "low");
        assert!((figure(whole, "share") - figure(loose, "share")).abs() < 1e-9 && width(whole) > 4.0 * width(loose));
    }
    folder.says("shares lda.textem in.jsonl --split paragraphs", 0, "parts of 24 texts");
}

#[test]
fn chance_is_rarely_marked_among_topics_and_a_real_difference_is() {
    let folder = Folder::with(&[]);
    plant(&folder, "in.jsonl", (0, 0.35), |_| false);
    folder.run("lda fit in.jsonl -k 3 -o lda.textem");
    assert!(folder.rows("shares lda.textem in.jsonl --by region").iter().any(|row| row["differs"] == "higher"));
    folder.plant("null.jsonl", 0..1000, |number, row| {
        row["text"] = json!(text(subject(0.05, number), 0.9, number));
        (0..40).for_each(|run| row[format!("c{run}")] = json!((lot(10 + run, number).powi(4) * 12.0) as usize));
    });
    let marks = |run: &usize| {
        folder.rows(&format!("shares lda.textem null.jsonl --by c{run}")).iter().any(|row| !row["differs"].is_null())
    };
    assert!((0..40).filter(marks).count() <= 2);
}

#[test]
fn the_report_has_the_same_table() {
    let folder = fitted(0.5, |number| number < 200);
    folder.run("lda fit in.jsonl -k 3 -o lda.textem");
    for model in ["nb.textem", "lda.textem"] {
        let (data, _) = folder.report(&format!("{model} in.jsonl --by region"));
        for (place, row) in folder.rows(&format!("shares {model} in.jsonl --by region")).iter().enumerate() {
            let shown = &data["columns"]["by"][0]["bins"][place / 3]["shares"][place % 3];
            let expected = ["share", "low", "high"].map(|field| (1e5 * figure(row, field)).round() as u64);
            assert_eq!(shown.as_array().unwrap()[..3], expected);
            assert_eq!(shown[3].as_i64().unwrap_or(0) != 0, row["differs"].is_string());
        }
    }
}

#[test]
fn several_labels_a_text_each_have_their_share() {
    let folder = Folder::with(&[]);
    let edit = |number: usize, row: &mut Value| {
        let subjects = (0..3).filter(|&subject| lot(20 + subject as u64, number) < [0.6, 0.5, 0.2][subject]);
        let words: Vec<String> = subjects.clone().map(|subject| text(subject, 0.7, 3 * number + subject)).collect();
        let labels = (number < 200).then(|| Vec::from_iter(subjects.map(|subject| SUBJECTS[subject].0)));
        *row = json!({"text": format!("note{} {}", number % 50, words.join(" ")), "label": labels});
    };
    folder.plant("in.jsonl", 0..2000, edit);
    folder.plant("new.jsonl", 2000..4000, edit);
    folder.run("nb fit in.jsonl --multi-label -o nb.textem");
    for (input, wide) in [("in.jsonl", 0.14), ("new.jsonl", 0.25)] {
        let rows = folder.rows(&format!("shares nb.textem {input}"));
        holds(&rows, "(all)", 0.6, wide);
        assert!((rows.iter().map(|row| figure(row, "share")).sum::<f64>() - 1.3).abs() < 0.15);
    }
    let (data, _) = folder.report("nb.textem in.jsonl");
    assert!(data["confusion"].as_array().unwrap().iter().all(|cell| cell[3] != json!([])));
}

#[test]
fn groups_found_with_no_label_are_counted_with_a_sampling_interval() {
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..600, |number, row| row["text"] = json!(text([0, 1, 0, 2][number % 4], 1.0, number)));
    folder.run("nb cluster in.jsonl -k 3 -o nb.textem");
    folder.says("shares nb.textem in.jsonl", 0, "no labels support a correction");
    let rows = folder.rows("shares nb.textem in.jsonl");
    let half = rows.iter().max_by(|a, b| figure(a, "share").total_cmp(&figure(b, "share"))).unwrap();
    assert_eq!(["low", "share", "high"].map(|field| (1000.0 * figure(half, field)).round()), [460.0, 500.0, 540.0]);
}
