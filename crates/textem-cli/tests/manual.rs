//! Every `textem` command that the README and the walk-throughs show works, in the order shown.
#![cfg(unix)]

mod common;

use std::path::Path;
use std::process::Command;

use common::{Folder, TEXTEM};

/// Runs a page's `sh` blocks, but for the lines that build, install or need a keyboard. Returns what they print.
fn follow(page: &str) -> String {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Folder::with(&[]));
    let copied = Command::new("cp").arg("-R").arg(root.join("examples")).arg(folder.0.path()).status().unwrap();
    let page = std::fs::read_to_string(root.join(page)).unwrap().replace("cargo run --release --", "textem");
    let blocks = page.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let lines = blocks
        .flat_map(str::lines)
        .filter(|line| !["cargo ", "pip ", "textem nb label "].iter().any(|start| line.starts_with(start)));
    let script = format!("exec 2>&1; textem() {{ \"$0\" \"$@\"; }}\n{}", lines.collect::<Vec<_>>().join("\n"));
    let output = Command::new("sh").args(["-ec", &script, TEXTEM]).current_dir(&folder.0).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(copied.success() && output.status.success(), "{printed}");
    printed
}

#[test]
fn the_readme_works() {
    assert!(follow("README.md").contains("Held-out accuracy"));
}

#[test]
fn sorting_a_spreadsheet_works() {
    assert!(follow("docs/sort-a-spreadsheet.md").contains("Saved sorted.csv"));
}

#[test]
fn exploring_a_folder_works() {
    assert!(follow("docs/explore-a-folder.md").contains("Saved newsletters.html"));
}

#[test]
fn tagging_a_spreadsheet_works() {
    assert!(follow("docs/tag-a-spreadsheet.md").contains("Saved tagged.csv"));
}
