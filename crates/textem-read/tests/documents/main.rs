//! Papers, web pages, mail and the exports of research tools, alone and in folders.

mod exports;
mod folders;
mod markup;
mod pdf;

use std::fs;
use std::io::{Cursor, Write};

use tempfile::TempDir;
use textem_corpus::{Message, Record, Result};
use textem_read::{ReadOptions, Reader};

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

/// The records of an input, and its warnings.
fn read_path(path: &std::path::Path, options: &ReadOptions) -> Result<(Vec<Record>, String)> {
    let mut reader = Reader::open([path], &ReadOptions { keep_columns: true, ..options.clone() })?;
    Ok((reader.by_ref().collect::<Result<_>>()?, Message::joined(reader.warnings()).to_string()))
}

fn read_with(name: &str, content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<(Vec<Record>, String)> {
    read_path(&folder(&[(name, content.as_ref())]).path().join(name), options)
}

/// The records of a file that gives no warning.
fn records(name: &str, content: impl AsRef<[u8]>) -> Vec<Record> {
    let (records, warnings) = read_with(name, content, &ReadOptions::default()).unwrap();
    assert_eq!(warnings, "");
    records
}

fn texts(records: &[Record]) -> Vec<String> {
    records.iter().map(|record| record.body.text().into()).collect()
}

fn labels(records: &[Record]) -> Vec<String> {
    records.iter().map(|record| record.label.clone().unwrap_or_default().to_string()).collect()
}

fn column(records: &[Record], name: &str) -> Vec<String> {
    records.iter().map(|record| record.fields.get(name).unwrap().to_string()).collect()
}

fn text(name: &str, content: impl AsRef<[u8]>) -> String {
    let [text] = texts(&records(name, content)).try_into().unwrap();
    text
}

fn warning(name: &str, content: impl AsRef<[u8]>) -> String {
    read_with(name, content, &ReadOptions::default()).unwrap().1
}

#[track_caller]
fn refused(name: &str, content: impl AsRef<[u8]>, cause: &str) {
    let error = read_with(name, content, &ReadOptions::default()).unwrap_err().to_string();
    assert!(error.contains(name) && error.contains(cause), "{error}");
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
