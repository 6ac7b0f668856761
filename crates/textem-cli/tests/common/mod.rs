//! Runs the real program in a fresh folder.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const TEXTEM: &str = env!("CARGO_BIN_EXE_textem");
pub const TICKETS: &str = include_str!("../../../../examples/tickets.csv");

pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names of its files, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Scratch files go to the folder too, where a test can see any that are left.
    pub fn start(&self, command: &str) -> Child {
        let mut textem = Command::new(TEXTEM);
        textem.args(command.split(' ')).current_dir(&self.0).env("TMPDIR", self.0.path());
        textem.env("TEXTEM_CACHE", "off").env("HF_HUB_OFFLINE", "1");
        textem.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Standard output and standard error of a command that must end with `code`.
    #[track_caller]
    pub fn run_with(&self, command: &str, input: &str, code: i32) -> (String, String) {
        let mut child = self.start(command);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{command}: {err}");
        (out, err)
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, command: &str) -> String {
        self.run_with(command, "", 0).0
    }

    #[track_caller]
    pub fn says(&self, command: &str, code: i32, expected: &str) {
        let (out, err) = self.run_with(command, "", code);
        assert!(out.contains(expected) || err.contains(expected), "{command}: {out}{err}");
    }

    #[track_caller]
    pub fn rows(&self, command: &str) -> Vec<Value> {
        self.run(&format!("{command} --format jsonl")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
