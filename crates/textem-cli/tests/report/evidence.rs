//! From a number to its texts, from a pick to its card, and from a table or chart to a file.

use serde_json::{Value, json};

use crate::browser::{Browser, DESKTOP, Engine, PHONE, in_each_browser};
use crate::clicks::append;
use crate::common::Folder;

/// The model's 120 rows are in `in.jsonl`, and 240 others in `new.jsonl`, of which 40 about fruit are labeled `tools`.
fn mistaken() -> Folder {
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..120, |_, _| {});
    folder.plant("new.jsonl", 120..360, |number, row| {
        row["shop"] = json!(["=1+1", "a, \"b\"", "مكتب"][number % 3]);
        row["label"] = if number % 6 == 0 { json!("tools") } else { row["label"].take() };
    });
    folder.run("nb fit in.jsonl -o nb.textem");
    folder
}

fn a_number_leads_to_its_texts_and_those_to_their_rows(engine: Engine) {
    let folder = mistaken();
    let mut browser = Browser::on(engine, &folder, "nb.textem new.jsonl");
    for width in [DESKTOP, PHONE] {
        browser.open(&folder.path("report.html"), width);
        browser.click("#class-table [title=tools]");
        for number in ["#confusion .wrong .opens", "#confusions .opens", "#class-mistakes .opens"] {
            browser.click(number);
            assert_eq!(browser.text("#texts-heading"), "Labeled tools, answered fruit");
            assert!(browser.text("#texts-about").starts_with("5 of 40 documents") && browser.sees("#texts-list"));
            for (id, at) in browser.texts("#texts .id").iter().zip(browser.texts("#texts .at")) {
                let case: usize = id.replace("id case-", "").parse().unwrap();
                assert_eq!((case % 6, at), (0, format!("new.jsonl, line {}", case - 119)));
            }
            browser.shoot(&format!("texts-{width}"));
            browser.key("Escape");
            assert!(browser.texts("#texts li").is_empty() && browser.has_focus(number));
        }
        browser.press("#column-chart .opens", "Enter");
        assert!(browser.text("#texts-about").contains("100.0% of 80 documents (95% interval 95.4–100.0%); higher"));
        assert_eq!(browser.texts("#texts li").len(), 3);
        browser.click("#texts-close");
        browser.assert_sound();
    }
    assert!(browser.text("#mislabeled-hint").contains("30 of 40; for all, run textem nb explain"));
    browser.show(&folder, "nb.textem new.jsonl --no-text", PHONE);
    browser.click("#confusions .opens");
    assert!(browser.text("#texts-list").contains("without the documents' text"));
}

fn an_empty_card_says_why(engine: Engine) {
    let folder = mistaken();
    folder.run("nb fit in.jsonl --method supervised -o nb.textem");
    let mut browser = Browser::on(engine, &folder, "nb.textem in.jsonl");
    assert!(browser.text("#mislabeled").starts_with("No label was checked: the model was trained"));
    folder.plant("sure.jsonl", 120..160, |number, row| {
        *row = json!({"text": if number < 150 { json!("") } else { row["text"].take() }});
    });
    browser.show(&folder, "nb.textem sure.jsonl", PHONE);
    assert_eq!(browser.text("#mislabeled"), "No label was checked: these documents have none.");
    assert!(browser.text("#least-certain").contains("over 99% sure of every"));
    assert!(browser.text("#least-certain-hint").contains("30 rows with no text"));
    assert!(browser.text("#shares").contains("no interval") && browser.texts("#overall .span").is_empty());
}

fn a_picked_topic_comes_into_view_and_keeps_its_link(engine: Engine) {
    let folder = Folder::with_topics(|_, _| {});
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl");
    for width in [DESKTOP, PHONE] {
        browser.open(&folder.path("report.html"), width);
        browser.type_in("#search", "heron");
        for place in ["#found .row", "#column-matrix [aria-current=false]", "#topic-list [aria-current=false]"] {
            let before = browser.text("#topic-name");
            browser.click(place);
            assert!(browser.text("#topic-name") != before && browser.sees("#topic-name"), "{place}");
        }
        browser.click("#compare");
        assert!(browser.sees("#column-chart") && browser.has_focus("#charted"));
        browser.press("#topic-list [tabindex='0']", "End");
        let name = browser.text("#topic-name");
        assert!(name.starts_with(&browser.eval("location.hash").as_str().unwrap().replace("#topic-", "Topic ")));
        browser.reload();
        assert!(browser.text("#topic-name") == name && name.contains("eagle") && browser.sees("#topic-name"));
    }
}

fn a_query_is_cut_into_words_as_the_texts_were(engine: Engine) {
    let folder = Folder::with_topics(|number, row| {
        append(row, ["", "gun control, asp.net", "", "", "", "happy studies"][number % 6]);
        row["label"] = json!(row["label"].as_str().unwrap().replace("birds", "card_arrival"));
    });
    folder.run("lda fit in.jsonl -k 3 --stem --language en --keep-boilerplate -o lda.textem");
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl");
    for (query, word) in
        [("gun control", "hammer"), ("the Happy", "heron"), ("ASP.NET", "hammer"), ("studies", "heron")]
    {
        browser.type_in("#search", query);
        browser.key("Enter");
        assert!(browser.text("#words").contains(word), "{query}");
    }
    folder.run("nb fit in.jsonl -o nb.textem");
    browser.show(&folder, "nb.textem in.jsonl", PHONE);
    for (query, class) in [("card arrival", "card_arrival"), ("wrench, hammer", "tools")] {
        browser.type_in("#filter", query);
        assert_eq!(browser.texts("#class-table tbody th"), [class]);
    }
}

fn every_table_and_chart_is_saved(engine: Engine) {
    let folder = mistaken();
    folder.run("lda fit new.jsonl -k 3 --keep-boilerplate -o lda.textem");
    let mut browser = Browser::on(engine, &folder, "nb.textem new.jsonl");
    for (model, width, count) in [("nb", DESKTOP, 16), ("lda", PHONE, 13)] {
        browser.show(&folder, &format!("{model}.textem new.jsonl --by shop"), width);
        let cells = |table: &str| {
            let rounded = |cell: &str| cell.parse().map_or(cell.into(), |number: f64| format!("{number:.5}"));
            let rows = csv::Reader::from_reader(table.as_bytes()).into_records();
            Vec::from_iter(rows.map(|row| Vec::from_iter(row.unwrap().iter().take(7).map(rounded))))
        };
        let own = folder.run(&format!("shares {model}.textem new.jsonl --by shop --format csv"));
        assert!(own.contains("'=1+1"));
        assert_eq!(cells(&browser.save("#column-matrix-csv")), cells(&own));

        let buttons = browser.eval("[...document.querySelectorAll('.save button')].map((button) => button.id)");
        assert_eq!(buttons.as_array().unwrap().len(), count, "{buttons}");
        for button in buttons.as_array().unwrap().iter().filter_map(Value::as_str) {
            let saved = browser.save(&format!("#{button}"));
            if button.ends_with("csv") {
                assert!(!cells(&saved).is_empty(), "{button}");
                continue;
            }
            // It opens as a picture of its own, and has the chart's words.
            let source = format!("'data:image/svg+xml,' + encodeURIComponent({})", json!(saved));
            browser.eval(&format!("Object.assign(new Image(), {{src: {source}}}).decode()"));
            let chart = format!("#{}", button.trim_end_matches("-svg"));
            let word = browser.texts(&format!("{chart} :is(bdi, tspan, .plot text)")).remove(0);
            assert!(saved.contains(word.split(',').next().unwrap()) && !saved.contains("oklch"), "{button}");
        }
        browser.assert_sound();
    }
}

in_each_browser!(
    a_number_leads_to_its_texts_and_those_to_their_rows,
    an_empty_card_says_why,
    a_picked_topic_comes_into_view_and_keeps_its_link,
    a_query_is_cut_into_words_as_the_texts_were,
    every_table_and_chart_is_saved,
);
