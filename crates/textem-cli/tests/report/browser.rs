//! Headless Chromium, driven by the DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe";
/// Chromium reads from descriptor 3 and writes to 4.
const LAUNCH: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const PATIENCE: Duration = Duration::from_secs(120);
/// More presses than a way around any of the tests' pages takes.
const MOST_TABS: usize = 300;

pub struct Browser {
    child: Child,
    messages: Receiver<Value>,
    session: Value,
    calls: u64,
    loaded: bool,
    page: String,
    /// Console messages, exceptions, and requests for anything but the page.
    pub problems: Vec<String>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// Starts the program named by `CHROMIUM`, or else `chromium`.
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut child = Command::new("sh")
            .args(["-c", LAUNCH, &std::env::var("CHROMIUM").unwrap_or("chromium".into())])
            .args(FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        let mut parsed = output.split(0).map_while(|message| serde_json::from_slice(&message.ok()?).ok());
        std::thread::spawn(move || parsed.try_for_each(|message| sender.send(message)));
        let (session, page, problems) = Default::default();
        let mut browser = Self { child, messages, session, calls: 0, loaded: false, page, problems, _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        let sent = self.child.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes());
        sent.expect("Chromium runs; put it on PATH, or name it in CHROMIUM");
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{request}: {message}");
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let message =
            self.messages.recv_timeout(PATIENCE).expect("Chromium answers; put it on PATH, or name it in CHROMIUM");
        let url = message["params"]["request"]["url"].as_str().unwrap_or_default();
        match message["method"].as_str().unwrap_or_default() {
            "Page.loadEventFired" => self.loaded = true,
            "Network.requestWillBeSent" if url == self.page || url.starts_with("data:") => {}
            "Network.requestWillBeSent" | "Log.entryAdded" | "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" => {
                self.problems.push(message.to_string());
            }
            _ => {}
        }
        message
    }

    /// Opens a file in a window of this width.
    pub fn open(&mut self, path: &Path, width: u32) {
        let window = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", window);
        (self.page, self.loaded) = (format!("file://{}", path.display()), false);
        self.call("Page.navigate", json!({"url": self.page}));
        while !self.loaded {
            self.receive();
        }
        self.eval("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let mut answer = self
            .call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true, "awaitPromise": true}));
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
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
    pub fn click(&mut self, selector: &str) {
        let center = self.eval(&format!(
            "{{ const node = document.querySelector({selector:?}); node.scrollIntoView({{block: 'center'}});
                const box = node.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": center[0], "y": center[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses a key as a keyboard does, so that a handler can swallow it. It is a character or a name, such as `Tab`
    /// or `Shift+Tab`.
    pub fn key(&mut self, key: &str) {
        let held =
            [("Ctrl+", 2), ("Shift+", 8)].into_iter().find_map(|(name, bit)| Some((key.strip_prefix(name)?, bit)));
        let (key, modifiers) = held.unwrap_or((key, 0));
        let (code, text) = match key {
            "Backspace" => (8, ""),
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "End" => (35, ""),
            "Home" => (36, ""),
            "ArrowLeft" => (37, ""),
            "ArrowDown" => (40, ""),
            _ => {
                let character: char = key.parse().expect("a known key");
                let code = if character.is_ascii_alphanumeric() { character.to_ascii_uppercase() as u8 } else { 0 };
                (code, if modifiers == 0 { key } else { "" })
            }
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event =
                json!({"type": kind, "key": key, "text": text, "modifiers": modifiers, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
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
        assert_eq!((broken, &self.problems), (Value::Null, &Vec::new()));
    }
}

impl Drop for Browser {
    /// Chromium ends, with all its processes, when its pipe closes.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
