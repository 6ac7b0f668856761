//! Both reports by keyboard alone.

use serde_json::json;

use crate::browser::{Browser, Engine, in_each_browser};
use crate::common::Folder;

/// Numbers all that is visible and can be operated, in the page's order, and lists those that should be tab stops.
const LIST_CONTROLS: &str = r#"
    window.controls = [...document.querySelectorAll("button, input, select, a[href], [role=button], [tabindex]")]
        .filter((node) => node.checkVisibility({visibilityProperty: true})),
    [...controls.keys()].filter((place) => controls[place].tabIndex >= 0)"#;

fn focused(browser: &mut Browser) -> Option<u64> {
    browser.eval("controls.indexOf(document.activeElement)").as_u64()
}

/// Presses a key until the focus leaves the page, and lists the controls on the way. The browser's own stops, at boxes
/// that scroll, are no controls.
fn walk(browser: &mut Browser, key: &str, most: usize) -> Vec<u64> {
    let mut visited = Vec::from_iter(focused(browser));
    for _ in 0..most {
        browser.key(key);
        let control = focused(browser);
        // With no toolbar to go to, Chromium may start over at once. Firefox leaves its last control as the active one.
        if browser.has_focus("body")
            || control.is_some() && control == visited.last().copied()
            || visited.len() > 1 && control == visited.first().copied()
        {
            return visited;
        }
        visited.extend(control);
    }
    panic!("{key} never leaves the page: {visited:?}");
}

/// Tab and Shift+Tab pass each stop once. Every other control is in one of the `groups` or among the
/// `numbers`, where the arrow keys reach it.
#[track_caller]
fn assert_all_is_reached(browser: &mut Browser, groups: &[&str], numbers: &[&str]) {
    let mut stops: Vec<u64> = serde_json::from_value(browser.eval(LIST_CONTROLS)).unwrap();
    browser.tab_to("#theme");
    assert_eq!(walk(browser, "Tab", 2 * stops.len()), stops);
    browser.click("h1");
    browser.tab_to("#theme");
    while focused(browser) != stops.last().copied() {
        browser.key("Tab");
    }
    stops.reverse();
    assert_eq!(walk(browser, "Shift+Tab", 2 * stops.len()), stops);

    let mut reached = stops;
    for group in numbers {
        let members = format!("{group} .opens");
        browser.click("h1");
        browser.press(&members, "Home");
        for _ in browser.texts(&members) {
            reached.extend(focused(browser));
            browser.key("ArrowRight");
        }
    }
    // These come last, since picking draws the numbers anew.
    for group in groups {
        let members = format!("{group} [aria-current]");
        browser.click("h1");
        browser.press(&members, "Home");
        for _ in browser.texts(&members) {
            assert!(browser.has_focus("[aria-current=true]"), "{group}");
            reached.extend(focused(browser));
            browser.key("ArrowDown");
        }
    }
    let missed = format!("controls.filter((_, place) => !{reached:?}.includes(place)).map((node) => node.outerHTML)");
    assert_eq!(browser.eval(&missed), json!([]));
    browser.assert_sound();
}

fn topic_report(engine: Engine) -> (Folder, Browser) {
    let folder = Folder::with_topics(|_, _| {});
    let browser = Browser::on(engine, &folder, "lda.textem in.jsonl");
    (folder, browser)
}

fn a_word_is_typed_corrected_and_picked(engine: Engine) {
    let (_folder, mut browser) = topic_report(engine);
    browser.tab_to("#search");
    ["h", "r", "x", "Backspace", "ArrowLeft", "e"].into_iter().for_each(|key| browser.key(key));
    assert_eq!((browser.eval("search.value"), browser.text("#found .chips")), (json!("her"), "heroncherry".into()));
    assert!(!browser.text("#topic-name").contains("heron"));
    browser.key("Enter");
    assert!(browser.text("#topic-name").contains("heron"));
    ["Tab", "Tab", " ", "Tab", "Enter"].into_iter().for_each(|key| browser.key(key));
    assert!(browser.text("#topic-name").contains("cherry"));
}

fn keys_reach_and_leave_every_control_of_the_topic_report(engine: Engine) {
    let (_folder, mut browser) = topic_report(engine);
    browser.type_in("#search", "r");
    assert_all_is_reached(
        &mut browser,
        &["#map", "#topic-list", "#column-matrix"],
        &["#overall", "#column-matrix", "#column-chart"],
    );
    assert!(browser.texts("#found button").len() > 1);

    // A shortcut of the browser is not the list's.
    browser.click("h1");
    browser.press("#topic-list [aria-current]", "Home");
    let first = browser.text("#topic-name");
    browser.key("Ctrl+End");
    assert_eq!(browser.text("#topic-name"), first);
}

fn keys_reach_and_leave_every_control_of_the_classifier_report(engine: Engine) {
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..120, |number, row| {
        row["stars"] = json!(number % 2);
        row["label"] = if number == 6 { json!("tools") } else { row["label"].take() };
    });
    folder.run("nb fit in.jsonl -o nb.textem");
    let mut browser = Browser::on(engine, &folder, "nb.textem in.jsonl");
    let numbers = ["#confusion", "#confusions", "#overall", "#column-matrix", "#column-chart"];
    assert_all_is_reached(&mut browser, &["#class-table", "#column-matrix"], &numbers);

    // The table keeps a stop when the chosen class is not in it.
    browser.type_in("#filter", "wrench");
    browser.click("#column-matrix [title=birds]");
    browser.click("h1");
    browser.tab_to("#class-table button:has([title=tools])");
}

in_each_browser!(
    a_word_is_typed_corrected_and_picked,
    keys_reach_and_leave_every_control_of_the_topic_report,
    keys_reach_and_leave_every_control_of_the_classifier_report,
);
