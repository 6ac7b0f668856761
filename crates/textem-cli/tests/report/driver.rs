//! Starts headless Chromium or Firefox, and speaks WebDriver BiDi with it.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::WebSocket;

const PATIENCE: Duration = Duration::from_secs(180);
/// Neither browser may look up a host, so that no test can reach the network.
const CHROMIUM_FLAGS: [&str; 5] = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const FIREFOX_PREFERENCES: &str = r#"
    user_pref("network.dns.disabled", true);
    user_pref("network.proxy.type", 0);
    user_pref("browser.download.folderList", 2);
    user_pref("browser.download.alwaysOpenPanel", false);
    user_pref("browser.download.viewableInternally.enabledTypes", "");
"#;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    /// By the program that `CHROMEDRIVER` names, or else `chromedriver`.
    Chromium,
    /// The program that `FIREFOX` names, or else `firefox-esr`.
    Firefox,
}

pub struct Driver {
    child: Child,
    socket: WebSocket<TcpStream>,
    calls: u64,
    /// Console messages, exceptions, and requests to a server.
    pub problems: Vec<String>,
    home: tempfile::TempDir,
}

impl Driver {
    pub fn start(engine: Engine) -> Self {
        let home = tempfile::tempdir().unwrap();
        let (profile, downloads) = (home.path().join("profile"), home.path().join("downloads"));
        [&profile, &downloads].into_iter().for_each(|folder| std::fs::create_dir(folder).unwrap());
        let program = |variable: &str, name: &str| Command::new(std::env::var(variable).unwrap_or(name.into()));
        let (mut command, announcement, capabilities) = match engine {
            Engine::Chromium => {
                let is_root = home.path().metadata().unwrap().uid() == 0;
                let flags = Vec::from_iter(CHROMIUM_FLAGS.into_iter().chain(is_root.then_some("--no-sandbox")));
                let options = json!({"args": flags, "prefs": {"download.default_directory": downloads}});
                let mut command = program("CHROMEDRIVER", "chromedriver");
                command.arg("--port=0");
                (command, "successfully on port ", json!({"goog:chromeOptions": options}))
            }
            Engine::Firefox => {
                let preferences = format!(r#"{FIREFOX_PREFERENCES}user_pref("browser.download.dir", {downloads:?});"#);
                std::fs::write(profile.join("user.js"), preferences).unwrap();
                let mut command = program("FIREFOX", "firefox-esr");
                command.args(["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]).arg(profile);
                (command, "listening on ws://127.0.0.1:", json!({}))
            }
        };
        let (output, writer) = std::io::pipe().unwrap();
        command.env("HOME", home.path()).stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let child = command.spawn().unwrap_or_else(|error| panic!("{command:?} does not start: {error}"));
        drop(command);
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        let port = lines.find_map(|line| line.split_once(announcement)?.1.trim_end_matches('.').parse::<u16>().ok());
        std::thread::spawn(move || lines.count());

        let address = format!("127.0.0.1:{}", port.expect("the browser names its port"));
        let stream = TcpStream::connect(&address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_nodelay(true)).unwrap();
        let (socket, _) = tungstenite::client(format!("ws://{address}/session"), stream).unwrap();
        let mut driver = Self { child, socket, calls: 0, problems: Vec::new(), home };
        driver.call("session.new", json!({"capabilities": {"alwaysMatch": capabilities}}));
        driver.call("session.subscribe", json!({"events": ["log.entryAdded", "network.beforeRequestSent"]}));
        driver
    }

    /// Where it saves files.
    pub fn downloads(&self) -> PathBuf {
        self.home.path().join("downloads")
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut answer = self.try_call(method, &params).expect("the browser answers");
        assert_eq!(answer["type"], "success", "{method} {params}: {answer}");
        answer["result"].take()
    }

    fn try_call(&mut self, method: &str, params: &Value) -> tungstenite::Result<Value> {
        self.calls += 1;
        self.socket.send(json!({"id": self.calls, "method": method, "params": params}).to_string().into())?;
        loop {
            let message: Value = serde_json::from_slice(&self.socket.read()?.into_data()).unwrap_or_default();
            let url = message["params"]["request"]["url"].as_str().unwrap_or_default();
            if message["id"] == self.calls {
                return Ok(message);
            } else if message["method"] == "log.entryAdded" || url.starts_with("http") {
                self.problems.push(message.to_string());
            }
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.try_call("browser.close", &json!({}));
        // The socket closes once the browser has ended, with all its processes.
        let _ = self.socket.get_ref().set_read_timeout(Some(Duration::from_secs(5)));
        while self.socket.read().is_ok() {}
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
