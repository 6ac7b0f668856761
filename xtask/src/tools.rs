//! Other programs, and where things are.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

/// Cargo's build folder, found from where this program was built.
pub fn target() -> anyhow::Result<PathBuf> {
    Ok(std::env::current_exe()?.ancestors().nth(2).context("xtask is not in a build folder")?.to_owned())
}

pub fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(arguments.split(' '));
    cargo
}

/// Runs a command in the workspace's root, and fails if it does.
pub fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command.current_dir(root()).status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

pub fn works(program: &str, arguments: &[&str]) -> bool {
    Command::new(program).args(arguments).output().is_ok_and(|output| output.status.success())
}

/// The Python environment in `.venv`.
pub struct Python(PathBuf);

impl Python {
    /// The interpreter that can make one, if there is any.
    pub fn find() -> Option<&'static str> {
        let check = ["-c", "import sys, ensurepip, venv; sys.exit(sys.version_info < (3, 10))"];
        ["python3", "python"].into_iter().find(|python| works(python, &check))
    }

    /// Makes the environment, and installs this checkout's package in it, with `more` arguments for pip.
    pub fn set_up(more: &[&str]) -> anyhow::Result<Self> {
        let python = Self(root().join(".venv").join(if cfg!(windows) { "Scripts" } else { "bin" }));
        if !python.0.exists() {
            run(Command::new(Self::find().context("Python 3.10 or later is needed, with venv")?)
                .args(["-m", "venv", ".venv"]))?;
        }
        run(python.command().args(["-m", "pip", "install", "--quiet", "--editable", ".[test]"]).args(more))?;
        Ok(python)
    }

    /// Its interpreter, with the release build of `textem` and then its own programs first on PATH.
    pub fn command(&self) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = target().map(|target| target.join("release")).into_iter().chain([self.0.clone()]);
        let mut command = Command::new(self.0.join("python"));
        command
            .env("PATH", std::env::join_paths(folders.chain(std::env::split_paths(&inherited))).unwrap_or(inherited));
        command
    }
}
