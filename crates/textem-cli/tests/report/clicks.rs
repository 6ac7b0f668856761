//! Both reports in a real browser. Run with `cargo test -p textem-cli --test report -- --include-ignored`.

use serde_json::{Value, json};

use crate::browser::{Browser, DESKTOP, Engine, PHONE, in_each_browser};
use crate::common::Folder;
use crate::planted::SUBJECTS;

/// It would end a script, an attribute and a title, and fill a slot of the page's frame.
const MARKUP: &str = r#"</script></title>"'><b>bold</b><script>console.log(1)</script>&amp;<!--@@data@@"#;

pub fn append(row: &mut Value, text: &str) {
    row["text"] = json!(format!("{} {text}", row["text"].as_str().unwrap()));
}

fn a_topic_has_the_same_number_and_words_as_in_every_other_output(engine: Engine) {
    let folder = Folder::with_topics(|_, _| {});
    // Seeds put the smallest topic first, so that numbering by size would show.
    folder.write("seeds.txt", "birds: eagle\nfruit: apple\ntools: hammer\n");
    folder.run("lda fit in.jsonl -k 3 --words seeds.txt -o lda.textem");
    let listing = folder.rows("lda topics lda.textem --top 6");
    let inferred = folder.rows("lda infer lda.textem in.jsonl");
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl");
    assert_eq!(browser.texts("#topic-list .number"), ["1", "2", "0"]);
    assert_eq!(browser.texts("#map .id"), ["0", "1", "2"]);
    for (number, topic) in listing.iter().enumerate() {
        browser.click(&format!("#map g:nth-child({})", number + 1));
        assert!(browser.text("#topic-name").starts_with(&format!("Topic {}:", topic["topic"])));
        assert_eq!(json!(browser.texts("#words bdi")[..6]), topic["words"]);
        let id = browser.texts("#typical .id").remove(0).replace("id ", "");
        let typical = inferred.iter().find(|row| row["id"] == id).unwrap();
        assert!(typical["topics"][number].as_f64().unwrap() > 0.9);
    }
    browser.assert_sound();
}

fn every_control_of_the_topic_report_works(engine: Engine) {
    let folder = Folder::with_topics(|number, row| {
        append(row, &"shared ".repeat(12));
        row["opened"] = json!(format!("2024-{:02}-15", 1 + number % 12));
    });
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl");
    assert!(browser.text("#privacy").contains("contains text from your documents"));
    assert!(browser.texts("#typical mark").contains(&"apple".into()));
    assert_eq!(browser.texts("#convergence .line").len(), 1);

    assert_eq!(browser.texts("#words bdi")[0], "apple");
    browser.press("#relevance", "End");
    assert_eq!(browser.texts("#words bdi")[0], "shared");
    browser.press("#relevance", "Home");
    let distinctive = folder.rows("lda topics lda.textem --top 6 --relevance 0");
    let words = json!(browser.texts("#words bdi")[..6]);
    assert!(words[0] != "shared" && distinctive.iter().any(|topic| topic["words"] == words));

    browser.press("#topic-list [tabindex='0']", "ArrowDown");
    assert!(browser.text("#topic-name").contains("hammer"));
    browser.click("#next");
    assert!(!browser.text("#topic-name").contains("hammer"));
    browser.click("#previous");
    assert!(browser.text("#topic-name").contains("hammer"));

    browser.type_in("#search", "HERO");
    assert_eq!((browser.text("#found .chips"), browser.texts("#map .dim").len()), ("heron".into(), 2));
    browser.click("#found .row");
    assert!(browser.text("#typical").contains("heron"));
    browser.type_in("#search", "unicorn");
    assert!(browser.text("#found").contains("No such word") && browser.texts("#map .dim").is_empty());

    assert_eq!(browser.texts("#column-chart bdi"), ["birds", "fruit", "tools"]);
    browser.press("#column", "ArrowDown");
    assert_eq!(browser.texts("#column-chart circle").len(), 12);
    let other = browser.texts("#column-matrix [aria-current=false] bdi").remove(0);
    browser.click("#column-matrix [aria-current=false]");
    assert!(browser.text("#topic-name").ends_with(&other));

    let background = "getComputedStyle(document.body).backgroundColor";
    let before = browser.eval(background);
    browser.click("#theme");
    assert_ne!(browser.eval(background), before);
    browser.assert_sound();

    browser.show(&folder, "lda.textem in.jsonl", PHONE);
    browser.click("#typical .link");
    assert_eq!(browser.texts("#typical .open").len(), 1);
    browser.show(&folder, "lda.textem in.jsonl --no-text", PHONE);
    assert!(browser.text("#privacy").contains("no document text") && browser.texts(".document, #columns").is_empty());
}

fn every_control_of_the_classifier_report_works(engine: Engine) {
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..120, |_, _| {});
    folder.plant("new.jsonl", 120..180, |number, row| match number {
        120 => row["label"] = json!("tools"),
        121 => *row = json!({"id": "torn", "text": "apple hammer eagle"}),
        _ => row["stars"] = json!(1 + number % 2),
    });
    folder.run("nb fit in.jsonl -o nb.textem");
    let mut browser = Browser::on(engine, &folder, "nb.textem new.jsonl");
    assert_eq!(browser.texts("#tiles .figure")[0], "98.3%");
    assert_eq!(browser.texts("#confusion tbody td").iter().filter(|cell| !cell.is_empty()).count(), 4);
    assert_eq!(browser.text("#confusions .row > :first-child"), "tools → fruit");
    assert!(browser.text("#mislabeled").contains("id case-120") && !browser.texts("#mislabeled mark").is_empty());
    assert!(browser.texts("#least-certain li")[0].contains("id torn"));
    assert!(!browser.texts("#reliability circle").is_empty());

    for (name, words) in SUBJECTS {
        browser.click(&format!("#class-table [title={name}]"));
        assert!(words.contains(&&*browser.texts("#words bdi")[0]));
    }
    assert_eq!(browser.texts("#column-chart bdi"), ["1", "2", "(blank)"]);
    browser.click("#column-matrix [title=tools]");
    assert_eq!((browser.eval("charted.value"), browser.text("#class-name bdi")), (json!("tools"), "tools".into()));
    browser.click("#class-table thead th:nth-child(2) button");
    assert_eq!(browser.texts("#class-table tbody th"), ["fruit", "tools", "birds"]);
    browser.click("#class-table thead th:nth-child(2) button");
    assert_eq!(browser.texts("#class-table tbody th"), ["birds", "tools", "fruit"]);
    browser.click("#class-table thead th:nth-child(2) button");
    browser.press("#class-table [tabindex='0']", "End");
    assert!(browser.text("#class-name").ends_with("birds"));
    browser.type_in("#filter", "wrench");
    assert_eq!(browser.texts("#class-table tbody th"), ["tools"]);
    browser.press("#threshold", "Home");
    assert!(
        browser.text("#coverage").contains("100.0% of the documents, and 98.3%")
            && browser.text("#coverage").contains("58 of 59, with a 95% interval of 91.0–99.7%")
    );
    assert!(browser.texts("#tiles .figure")[3].starts_with("0.0"));
    browser.assert_sound();
    browser.show(&folder, "nb.textem new.jsonl", PHONE);
}

fn markup_appears_as_text(engine: Engine) {
    let folder = Folder::with_topics(|number, row| {
        append(row, MARKUP);
        row["id"] = json!(format!("{MARKUP}{number}"));
        row["label"] = json!(format!("{MARKUP}{}", row["label"].as_str().unwrap()));
        row[MARKUP] = json!(format!("{MARKUP}{}", number % 2));
    });
    let shows = |browser: &mut Browser, selectors: &[&str]| {
        selectors.iter().for_each(|selector| assert!(browser.text(selector).contains(MARKUP), "{selector}"));
        assert_eq!(browser.eval("[document.querySelectorAll('b').length, document.scripts.length]"), json!([0, 2]));
        browser.assert_sound();
    };
    (0..3).for_each(|topic| drop(folder.run(&format!("lda rename lda.textem {topic}={MARKUP}{topic}"))));
    let mut browser = Browser::on(engine, &folder, &format!("lda.textem in.jsonl --title {MARKUP}"));
    assert_eq!(browser.eval("document.title"), MARKUP);
    shows(&mut browser, &["h1", "#privacy", "#topic-name", "#topic-list", "#map", "#typical .text", "#typical bdi"]);
    shows(&mut browser, &["#column", "#column-matrix thead", "#column-chart"]);

    folder.run("nb fit in.jsonl -o nb.textem");
    folder
        .write("new.jsonl", json!({"text": format!("apple {MARKUP}"), "label": format!("{MARKUP}birds")}).to_string());
    browser.show(&folder, "nb.textem in.jsonl new.jsonl", PHONE);
    shows(
        &mut browser,
        &["#class-table", "#class-name", "#confusion", "#mislabeled .text", "#mislabeled strong", "#overall"],
    );

    // The words of a count format can be anything.
    folder.write("words.txt", format!("{MARKUP}\nother\n"));
    folder.write("in.ldac", "2 0:5 1:1\n1 0:3\n");
    folder.run("lda fit in.ldac --vocab words.txt -k 1 -o lda.textem");
    browser.show(&folder, "lda.textem in.ldac --vocab words.txt", PHONE);
    browser.type_in("#search", "<b>");
    shows(&mut browser, &["#words", "#found", "#typical"]);
}

fn a_thousand_topics_and_five_hundred_classes_stay_usable(engine: Engine) {
    let folder = Folder::with_topics(|number, row| append(row, &format!("word{}", number / 2)));
    folder.run("lda fit in.jsonl -k 1000 -o lda.textem");
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl");
    assert_eq!([browser.texts("#map g").len(), browser.texts("#column-matrix tbody tr").len()], [1000, 30]);
    browser.click("#topic-list .flag");
    assert!(browser.text("#topic-flaw").starts_with("This topic") && browser.text("#lead").contains("flagged"));
    browser.assert_sound();

    folder.plant("in.jsonl", 0..1500, |number, row| {
        *row = json!({"label": format!("class {}", number % 500), "text": format!("own{} part{}", number % 500, number % 499)});
    });
    folder.run("nb fit in.jsonl -o nb.textem");
    browser.show(&folder, "nb.textem in.jsonl", PHONE);
    assert_eq!([browser.texts("#class-table tbody tr").len(), browser.texts("#confusion tbody td").len()], [500, 900]);
}

fn chinese_and_right_to_left_text_is_marked_and_keeps_its_direction(engine: Engine) {
    let folder = Folder::with_topics(|number, row| {
        row["text"] = json!(["学生在大学学习数学", "كرة القدم رياضة جميلة", "מזג האוויר חם היום"][number % 3]);
    });
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl");
    for (word, direction) in [("大学", "ltr"), ("القدم", "rtl"), ("האוויר", "rtl")] {
        browser.type_in("#search", word);
        browser.click("#found .row");
        assert!(browser.texts("#typical mark").contains(&word.into()), "{word}");
        assert_eq!(browser.eval("getComputedStyle(document.querySelector('#typical .text')).direction"), direction);
    }
    browser.assert_sound();
}

fn the_page_cannot_reach_a_server_and_works_in_a_frame(engine: Engine) {
    let folder = Folder::with_topics(|_, _| {});
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl");
    let escaped = folder.read("report.html").replace('&', "&amp;").replace('"', "&quot;");
    folder.write("notebook.html", format!(r#"<!doctype html><main><iframe srcdoc="{escaped}"></iframe></main>"#));
    browser.open(&folder.path("notebook.html"), DESKTOP);
    assert_eq!(browser.eval("frames[0].document.querySelectorAll('#map g').length"), 3);
    browser.eval("frames[0].document.querySelector('#next').click()");
    assert_eq!(browser.driver.problems, [""; 0]);

    browser.open(&folder.path("report.html"), DESKTOP);
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap();
    let refused = browser.eval(&format!(
        "new Promise((refused) => {{
            addEventListener('securitypolicyviolation', (event) => refused(event.effectiveDirective));
            fetch('http://{address}/').catch(() => setTimeout(refused, 5000));
        }})"
    ));
    assert!(refused == "connect-src" && server.accept().is_err());
}

in_each_browser!(
    a_topic_has_the_same_number_and_words_as_in_every_other_output,
    every_control_of_the_topic_report_works,
    every_control_of_the_classifier_report_works,
    markup_appears_as_text,
    a_thousand_topics_and_five_hundred_classes_stay_usable,
    chinese_and_right_to_left_text_is_marked_and_keeps_its_direction,
    the_page_cannot_reach_a_server_and_works_in_a_frame,
);
