//! A folder of texts, where each file is a document and the subfolder that it lies in is its label.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Records;
use super::source::{Source, extension};
use super::text::Text;
use crate::error::listed;
use crate::{Error, Format, ReadOptions, Record, Result};

pub(super) enum Folder {
    Texts(Vec<PathBuf>),
    /// It holds only tables and other files of many documents, each of which is an input of its own.
    Tables(Vec<PathBuf>),
}

impl Folder {
    /// Lists the files in sorted order, and names those that it leaves out.
    pub fn list(root: &Path, options: &ReadOptions, warnings: &mut Vec<String>) -> Result<Self> {
        let (mut texts, mut tables, mut left_out) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().min_depth(1);
        for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
            let entry = entry
                .map_err(|error| Error::Io { path: error.path().unwrap_or(root).to_owned(), cause: error.into() })?;
            if !entry.file_type().is_file() {
                continue;
            }
            let (path, extension) = (entry.path(), extension(entry.path()));
            if Format::of_extension(&extension).is_some() {
                tables.push(entry.into_path());
            } else if let Some(advice) = if extension == "txt" { None } else { not_text(path, options)? } {
                left_out.entry(advice).or_default().push(entry.into_path());
            } else {
                texts.push(entry.into_path());
            }
        }
        if !texts.is_empty() && !tables.is_empty() {
            left_out.insert(
                "tables among texts; pass them as inputs of their own, or as --metadata",
                std::mem::take(&mut tables),
            );
        }
        let described = left_out.iter().map(|(advice, files)| {
            format!("left out {} ({advice})", listed(files.iter().map(|file| relative(root, file))))
        });
        if texts.is_empty() && tables.is_empty() {
            let problems: Vec<String> = ["has no text files".into()].into_iter().chain(described).collect();
            return Err(Error::input(root, None, problems.join("; ")));
        }
        warnings.extend(described.map(|note| format!("{}: {note}", root.display())));
        Ok(if texts.is_empty() { Self::Tables(tables) } else { Self::Texts(texts) })
    }
}

fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let system = ["thumbs.db", "desktop.ini", "__macosx", "$recycle.bin", "icon\r"];
    // Spark and Dask leave these beside the parts of a table.
    let markers = ["_success", "_metadata", "_common_metadata"];
    [".", "~$", "_started_", "_committed_"].iter().any(|start| name.starts_with(start))
        || markers.contains(&name.as_str())
        || name.ends_with('~')
        || system.contains(&name.as_str())
}

fn not_text(path: &Path, options: &ReadOptions) -> Result<Option<&'static str>> {
    let source = Source::peek(path, options)?;
    let binary = source.head.contains(&0) && encoding_rs::Encoding::for_bom(&source.head).is_none();
    Ok(source.conversion().or(binary.then_some("not text")))
}

fn relative(root: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(root).unwrap_or(file).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

pub(super) fn texts(root: PathBuf, files: Vec<PathBuf>, options: ReadOptions) -> Records {
    let mut files = files.into_iter();
    Box::new(move || {
        let Some(file) = files.next() else { return Ok(None) };
        let id = relative(&root, &file);
        let mut text = Text::new(Source::open(&file, &options)?, &options)?;
        text.sample()?;
        let record = Record::new(text.read_all()?).with_label(id.split_once('/').map(|(folder, _)| folder));
        Ok(Some(record.with_id(id)))
    })
}
