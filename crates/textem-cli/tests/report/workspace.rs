//! A fresh folder, planted documents, and the real binary.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

/// Three subjects with no word in common.
pub const SUBJECTS: [(&str, [&str; 6]); 3] = [
    ("fruit", ["apple", "banana", "cherry", "grape", "lemon", "mango"]),
    ("tools", ["hammer", "wrench", "drill", "pliers", "chisel", "shovel"]),
    ("birds", ["eagle", "robin", "heron", "finch", "raven", "swan"]),
];

/// A row of one subject; the three have a half, a third and a sixth of the rows. No two rows have the same counts.
pub fn row(number: usize) -> Value {
    let (label, words) = SUBJECTS[[0, 1, 0, 1, 0, 2][number % 6]];
    let times = |place: usize| 6 - place + (number / 3_usize.pow(place as u32)) % 3;
    let text: String = words.iter().enumerate().map(|(place, word)| format!("{word} ").repeat(times(place))).collect();
    json!({"id": format!("case-{number}"), "label": label, "text": text})
}

pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With 240 rows in `in.jsonl`, each changed by `edit`, and their three topics in `lda.textem`.
    pub fn with_topics(edit: impl Fn(usize, &mut Value)) -> Self {
        let workspace = Self::new();
        workspace.rows("in.jsonl", 0..240, edit);
        workspace.ok("lda fit in.jsonl -k 3 -o lda.textem");
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: &str) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rows(&self, name: &str, numbers: std::ops::Range<usize>, edit: impl Fn(usize, &mut Value)) {
        let line = |number| {
            let mut row = row(number);
            edit(number, &mut row);
            format!("{row}\n")
        };
        self.write(name, &numbers.map(line).collect::<String>());
    }

    /// Runs a command line whose arguments are separated by single spaces.
    pub fn run(&self, line: &str, input: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_textem"));
        command.args(line.split(' ')).current_dir(self.0.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    /// The standard output and standard error of a command that succeeds.
    pub fn ok(&self, line: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.run(line, "");
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(status.success(), "{line}: {stderr}");
        (stdout, stderr)
    }

    pub fn json_lines(&self, line: &str) -> Vec<Value> {
        let (lines, _) = self.ok(&format!("{line} --format jsonl"));
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Writes `report.html`. Returns the data in it, and standard error.
    pub fn report(&self, arguments: &str) -> (Value, String) {
        let (_, messages) = self.ok(&format!("report {arguments} -o report.html"));
        let page = self.read("report.html");
        let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
        (serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap(), messages)
    }
}
