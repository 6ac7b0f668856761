//! Long names, small groups and mixed scripts.

use serde_json::json;

use crate::browser::{Browser, DESKTOP, Engine, PHONE, in_each_browser};
use crate::clicks::append;
use crate::common::Folder;

/// The visible names that stick out of their cell or row.
const CUT_NAMES: &str = "[...document.querySelectorAll('.name')].filter((name) => {
        const [own, room] = [name, name.closest('th, .row')].map((node) => node.getBoundingClientRect());
        const isInMatrix = name.closest('.matrix') != null;
        return name.checkVisibility() && (own.right > room.right + 1 || own.left < room.left - 1
            || own.top < room.top - 1 || own.bottom > room.bottom + 1 || !isInMatrix && own.right > innerWidth);
    }).map((name) => name.closest('[id]').id + name.textContent)";

fn long_names_wrap_and_hidden_columns_are_announced(engine: Engine) {
    let folder = Folder::with(&[]);
    folder.plant("in.jsonl", 0..770, |number, row| {
        let class = number % 77;
        let label = format!("balance_not_updated_after_cheque_or_cash_deposit_{class}");
        let office = format!("The regional office for the north-western coast, number {}", number % 5);
        let own = if number < 77 { (class + 1) % 77 } else { class };
        *row = json!({"label": label, "text": format!("own{own} part{}", number % 76), "office": office});
    });
    folder.run("nb fit in.jsonl -o nb.textem");
    let mut browser = Browser::on(engine, &folder, "nb.textem in.jsonl");
    for width in [DESKTOP, PHONE] {
        browser.open(&folder.path("report.html"), width);
        assert_eq!(browser.eval(CUT_NAMES), json!([]));
        browser.assert_sound();
        for part in ["class-list", "confusion-card", "shares", "columns"] {
            browser.eval(&format!("document.getElementById('{part}').scrollIntoView()"));
            browser.shoot(&format!("names-{part}-{width}"));
        }
        let is_wider = browser.eval("confusion.scrollWidth > confusion.clientWidth + 2") == true;
        assert!(
            browser.text("#confusion-card .cue").contains("more columns →") == is_wider && (is_wider || width > PHONE)
        );
    }
    browser.eval("dispatchEvent(new Event('beforeprint'))");
    assert!(browser.eval("confusion.firstChild.getBoundingClientRect().width").as_f64().unwrap() < 700.0);
}

fn a_group_of_one_shows_its_size_and_is_not_the_darkest(engine: Engine) {
    let folder = Folder::with_topics(|number, row| row["shop"] = json!(if number == 5 { "kiosk" } else { "main" }));
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl --by shop");
    assert_eq!(browser.texts("#column-matrix .sizes td"), ["1", "239"]);
    assert_eq!(browser.texts("#column-chart .size"), ["n = 1", "n = 239"]);
    let darkest = "[...document.querySelectorAll('#column-matrix tbody td')]
        .sort((a, b) => b.style.getPropertyValue('--heat') - a.style.getPropertyValue('--heat'))[0].title";
    assert!(browser.eval(darkest).as_str().unwrap().starts_with("main"));
    assert!(
        browser.text("#column-hint").contains("No difference is") && browser.texts("#column-chart .span").len() == 2
    );
}

fn arabic_that_starts_with_a_latin_word_runs_right_to_left(engine: Engine) {
    let folder = Folder::with_topics(|number, row| {
        row["text"] = json!(match number % 3 {
            0 => "Re: iPhone 15 الشاشة لا تعمل بعد التحديث، أرجو المساعدة!",
            1 => "Samsung Galaxy البطارية تنفد بسرعة مع WhatsApp كل يوم.",
            _ => "محمد says that the parcel never reached his office in town.",
        });
        append(row, &number.to_string());
        row["shop"] = json!(["Zara فرع الرياض (2)", "Main Street"][number % 2]);
    });
    folder.run("lda fit in.jsonl -k 3 --keep-boilerplate -o lda.textem");
    let mut browser = Browser::on(engine, &folder, "lda.textem in.jsonl --by shop");
    for width in [DESKTOP, PHONE] {
        browser.open(&folder.path("report.html"), width);
        for (word, direction) in [("parcel", "ltr"), ("البطارية", "rtl"), ("iphone", "rtl")] {
            browser.type_in("#search", word);
            browser.key("Enter");
            assert_eq!(browser.eval("getComputedStyle(document.querySelector('#typical .text')).direction"), direction);
        }
        browser.eval("typical.scrollIntoView()");
        browser.shoot(&format!("arabic-{width}"));
        assert_eq!(
            browser.eval("[...document.querySelectorAll('#column-chart bdi')].map((name) => name.dir)"),
            json!(["ltr", "rtl"])
        );
        browser.assert_sound();
    }
}

in_each_browser!(
    long_names_wrap_and_hidden_columns_are_announced,
    a_group_of_one_shows_its_size_and_is_not_the_darkest,
    arabic_that_starts_with_a_latin_word_runs_right_to_left,
);
