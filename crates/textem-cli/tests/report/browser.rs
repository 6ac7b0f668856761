//! A page in a real browser, used with its mouse and keyboard.

use std::path::Path;
use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::common::Folder;
use crate::driver::Driver;
pub use crate::driver::Engine;

pub const DESKTOP: u32 = 1280;
pub const PHONE: u32 = 390;
/// More presses than a way around any of the tests' pages takes.
const MOST_TABS: usize = 300;

/// Makes a test for each browser of each of these functions, which take an [`Engine`].
macro_rules! in_each_browser {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            #[ignore = "needs Chromium and its driver"]
            fn chromium() {
                super::$test(super::Engine::Chromium);
            }

            #[test]
            #[ignore = "needs Firefox"]
            fn firefox() {
                super::$test(super::Engine::Firefox);
            }
        }
    )*};
}
pub(crate) use in_each_browser;

pub struct Browser {
    pub driver: Driver,
    engine: Engine,
    context: Value,
}

impl Browser {
    /// Starts one, on a report at desktop width.
    #[track_caller]
    pub fn on(engine: Engine, folder: &Folder, arguments: &str) -> Self {
        let mut driver = Driver::start(engine);
        let context = driver.call("browsingContext.create", json!({"type": "tab"}))["context"].take();
        let mut browser = Self { driver, engine, context };
        browser.show(folder, arguments, DESKTOP);
        browser
    }

    #[track_caller]
    pub fn show(&mut self, folder: &Folder, arguments: &str, width: u32) {
        folder.report(arguments);
        self.open(&folder.path("report.html"), width);
        self.assert_sound();
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, mut params: Value) -> Value {
        params["context"] = self.context.clone();
        self.driver.call(method, params)
    }

    /// Opens a file in a window of this width.
    pub fn open(&mut self, path: &Path, width: u32) {
        self.call("browsingContext.setViewport", json!({"viewport": {"width": width, "height": 800}}));
        self.call("browsingContext.navigate", json!({"url": format!("file://{}", path.display()), "wait": "complete"}));
        self.settle();
    }

    pub fn reload(&mut self) {
        self.call("browsingContext.reload", json!({"wait": "complete"}));
        self.settle();
    }

    fn settle(&mut self) {
        self.eval("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
    }

    /// The value of an expression, as JSON.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let expression = format!("(async () => JSON.stringify(await ({expression})))()");
        let request = json!({"expression": expression, "target": {"context": self.context}, "awaitPromise": true});
        let answer = self.driver.call("script.evaluate", request);
        assert_eq!(answer["type"], "success", "{expression}: {answer}");
        answer["result"]["value"].as_str().map_or(Value::Null, |json| serde_json::from_str(json).unwrap())
    }

    /// The text of each visible element that a selector matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let visible = format!("[...document.querySelectorAll({selector:?})].filter((node) => node.checkVisibility())");
        serde_json::from_value(self.eval(&format!("{visible}.map((node) => node.textContent)"))).unwrap()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).concat()
    }

    /// Clicks with the mouse, so an element that is covered or hidden is missed.
    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let center = self.eval(&format!(
            "((node) => {{ node.scrollIntoView({{block: 'center', inline: 'end'}});
                const box = node.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round) }})(document.querySelector({selector:?}))"
        ));
        let actions = json!([
            {"type": "pointerMove", "x": center[0], "y": center[1]},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]);
        self.call("input.performActions", json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}));
    }

    /// Presses a key as a keyboard does, so that a handler can swallow it. It is a character or a name, such as `Tab`
    /// or `Shift+Tab`.
    pub fn key(&mut self, key: &str) {
        let code = |name| match name {
            "Backspace" => "\u{e003}",
            "Tab" => "\u{e004}",
            "Enter" => "\u{e006}",
            "Shift" => "\u{e008}",
            "Ctrl" => "\u{e009}",
            "Escape" => "\u{e00c}",
            "End" => "\u{e010}",
            "Home" => "\u{e011}",
            "ArrowLeft" => "\u{e012}",
            "ArrowRight" => "\u{e014}",
            "ArrowDown" => "\u{e015}",
            character => character,
        };
        let keys = if key == "+" { vec![key] } else { key.split('+').map(code).collect() };
        let down = keys.iter().map(|key| json!({"type": "keyDown", "value": key}));
        let actions: Vec<_> = down.chain(keys.iter().rev().map(|key| json!({"type": "keyUp", "value": key}))).collect();
        self.call("input.performActions", json!({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]}));
    }

    /// Clicks a button that saves a file, and reads that.
    #[track_caller]
    pub fn save(&mut self, selector: &str) -> String {
        // Chromium drops, without a word, what a page saves past ten files in a second.
        std::thread::sleep(Duration::from_millis(150));
        self.click(selector);
        for _ in 0..600 {
            let files = Vec::from_iter(self.driver.downloads().read_dir().unwrap().map(|entry| entry.unwrap().path()));
            if let [file] = &files[..]
                && file.extension().is_some_and(|extension| extension == "csv" || extension == "svg")
                && let Ok(content) = std::fs::read_to_string(file)
                && !content.is_empty()
            {
                std::fs::remove_file(file).unwrap();
                return content;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!("{selector} saves nothing: {:?}", self.driver.problems);
    }

    /// Whether the top of an element is in the window.
    pub fn sees(&mut self, selector: &str) -> bool {
        let top = format!("document.querySelector({selector:?}).getBoundingClientRect().top");
        self.eval(&format!("{top} >= 0 && {top} < innerHeight - 20")) == true
    }

    /// Keeps a picture of the window, if `SCREENSHOTS` names a folder for those.
    pub fn shoot(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return };
        let picture = self.call("browsingContext.captureScreenshot", json!({}));
        let bytes = BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap();
        std::fs::write(Path::new(&folder).join(format!("{name}-{:?}.png", self.engine)), bytes).unwrap();
    }

    pub fn has_focus(&mut self, selector: &str) -> bool {
        self.eval(&format!("document.activeElement.matches({selector:?})")) == true
    }

    /// Presses Tab until an element has the focus.
    #[track_caller]
    pub fn tab_to(&mut self, selector: &str) {
        for _ in 0..MOST_TABS {
            if self.has_focus(selector) {
                return;
            }
            self.key("Tab");
        }
        panic!("Tab never reaches {selector}");
    }

    /// Tabs to an element, and presses a key there.
    #[track_caller]
    pub fn press(&mut self, selector: &str, key: &str) {
        self.tab_to(selector);
        self.key(key);
    }

    /// Clicks in a field, and types over what it holds.
    pub fn type_in(&mut self, selector: &str, text: &str) {
        self.click(selector);
        ["End", "Shift+Home"].into_iter().for_each(|key| self.key(key));
        text.chars().for_each(|character| self.key(&character.to_string()));
    }

    /// Fails on any problem so far, on a broken number, and if the page scrolls sideways.
    #[track_caller]
    pub fn assert_sound(&mut self) {
        assert_eq!(self.eval("document.documentElement.scrollWidth <= innerWidth"), true, "the page is too wide");
        let broken =
            self.eval(r"document.querySelector('main').innerHTML.match(/.{0,60}(NaN|undefined|Infinity|null)/)?.[0]");
        assert_eq!((broken, &self.driver.problems), (Value::Null, &Vec::new()));
    }
}
