//! A folder of texts, where each file is a document and the subfolder that it lies in is its label.

mod ahead;
mod problems;
mod texts;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

pub(super) use ahead::Room;
pub use problems::FileCount;
pub(super) use problems::Problems;
pub(super) use texts::texts;

use super::source::{Source, extension};
use crate::{Format, ReadOptions};
use textem_corpus::internal::listed;
use textem_corpus::{Error, Message, Result, message};

pub(super) enum Folder {
    Texts(Vec<PathBuf>),
    /// It holds only tables and other files of many documents, each of which is an input of its own.
    Tables(Vec<PathBuf>),
}

impl Folder {
    /// Lists the files in sorted order, and names those that it leaves out.
    pub fn list(root: &Path, options: &ReadOptions, warnings: &mut Vec<Message>) -> Result<Self> {
        let mut files = Vec::new();
        let walk = WalkDir::new(root).follow_links(true).sort_by(by_path).min_depth(1);
        for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry) || versioned_table(entry).is_some()) {
            if let Some(link) = entry.as_ref().err().and_then(|error| error.path()).filter(|path| is_dangling(path)) {
                files.push((Kind::Other("a link that leads nowhere"), link.to_owned()));
                continue;
            }
            let entry = entry
                .map_err(|error| Error::Io { path: error.path().unwrap_or(root).to_owned(), cause: error.into() })?;
            if let Some(name) = versioned_table(&entry) {
                let problem = format!(
                    "holds a table of {name}, whose files also have rows that were deleted or replaced; \
                     export the table as plain Parquet"
                );
                return Err(Error::input(root, None, problem));
            } else if entry.file_type().is_file() {
                files.push((Kind::of(entry.path(), options), entry.into_path()));
            }
        }
        skip_bookkeeping(root, &mut files);
        skip_attendants(&mut files);

        let (mut texts, mut tables, mut left_out) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (kind, file) in files {
            match kind {
                Kind::Text | Kind::Document(_) => texts.push(file),
                Kind::Table(_) => tables.push(file),
                Kind::Other(advice) => left_out.entry(advice).or_default().push(file),
            }
        }
        if !texts.is_empty() && !tables.is_empty() {
            left_out.insert(
                "tables among texts; pass them as inputs of their own, or as <metadata>",
                std::mem::take(&mut tables),
            );
        }
        let described = left_out.iter().map(|(advice, files)| {
            let names = listed(files.iter().map(|file| relative(root, file)));
            Message::Template("left out {} ({})", vec![names.into(), message!(advice)])
        });
        if texts.is_empty() && tables.is_empty() {
            let problems = ["has no text files".into()].into_iter().chain(described);
            return Err(Error::input(root, None, Message::joined(problems)));
        }
        warnings
            .extend(described.map(|note| Message::Template("{}: {}", vec![root.display().to_string().into(), note])));
        Ok(if texts.is_empty() { Self::Tables(tables) } else { Self::Texts(texts) })
    }
}

/// Entries of one folder differ only in their names, which this need not look for.
fn by_path(one: &DirEntry, other: &DirEntry) -> std::cmp::Ordering {
    one.path().as_os_str().cmp(other.path().as_os_str())
}

fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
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

/// The system that keeps the log of a table's versions here.
fn versioned_table(entry: &DirEntry) -> Option<&'static str> {
    match entry.file_name().to_str()? {
        "_delta_log" => Some("Delta Lake"),
        ".hoodie" => Some("Apache Hudi"),
        name if name.ends_with(".metadata.json") && entry.path().parent()?.ends_with("metadata") => {
            Some("Apache Iceberg")
        }
        _ => None,
    }
}

#[derive(PartialEq)]
enum Kind {
    Text,
    Document(Format),
    Table(Format),
    /// With what it is, and the way to convert it.
    Other(&'static str),
}

impl Kind {
    fn of(path: &Path, options: &ReadOptions) -> Self {
        let extension = extension(path);
        if let Some(format) = Format::of_extension(&extension) {
            return if format.is_document() { Self::Document(format) } else { Self::Table(format) };
        } else if extension == "txt" {
            return Self::Text;
        }
        // What keeps a file from being opened is said when its turn comes.
        let Ok(source) = Source::peek(path, options) else { return Self::Text };
        // Hive gives its parts no extension.
        if source.binary_format() == Some(Format::Parquet) {
            return Self::Table(Format::Parquet);
        } else if let Some(format) = crate::document::format_of(&source, options) {
            return Self::Document(format);
        }
        let binary = source.head.iter().take(512).any(|&byte| byte == 0)
            && encoding_rs::Encoding::for_bom(&source.head).is_none();
        source.conversion().or(binary.then_some("not text")).map_or(Self::Text, Self::Other)
    }
}

/// Beside the parts of a table, Spark and Hadoop keep logs and unfinished parts under names that start with `_`.
/// Among texts, such a name is like any other, and so is that of a file among tables that people save by hand.
fn skip_bookkeeping(root: &Path, files: &mut Vec<(Kind, PathBuf)>) {
    let is_marked =
        |file: &Path| relative(root, file).split('/').any(|name| name.starts_with('_') && !name.contains('='));
    let others = || files.iter().filter(|(_, file)| !is_marked(file)).map(|(kind, _)| kind);
    if others().any(|kind| matches!(kind, Kind::Table(_))) && !others().any(|kind| *kind == Kind::Text) {
        let is_parquet = others().any(|kind| *kind == Kind::Table(Format::Parquet));
        files.retain(|(_, file)| !is_marked(if is_parquet { file } else { file.parent().unwrap_or(root) }));
    }
}

/// Web pages come with scripts and styles, and tables with a paper or two that describes them.
fn skip_attendants(files: &mut [(Kind, PathBuf)]) {
    let count = |is_counted: fn(&Kind) -> bool| files.iter().filter(|(kind, _)| is_counted(kind)).count();
    let is_paper = |kind: &Kind| matches!(kind, Kind::Document(Format::Pdf | Format::Word | Format::Html));
    let (papers, tables) = (count(is_paper), count(|kind| matches!(kind, Kind::Table(_))));
    let is_tables = papers <= tables && count(|kind| matches!(kind, Kind::Text | Kind::Document(_))) == papers;
    let pages = files.iter().filter(|(kind, _)| *kind == Kind::Document(Format::Html));
    let saved: foldhash::HashSet<PathBuf> = pages.map(|(_, page)| page.with_extension("")).collect();
    // A browser saves the parts of `page.html` in `page_files`.
    let is_saved = |folder: &Path| {
        folder.to_str().and_then(|it| it.strip_suffix("_files")).is_some_and(|page| saved.contains(Path::new(page)))
    };
    for (kind, file) in files {
        if is_tables && is_paper(kind) {
            *kind = Kind::Other("documents among tables; pass them as inputs of their own");
        } else if !saved.is_empty() && (matches!(&*extension(file), "js" | "css") || file.ancestors().any(is_saved)) {
            *kind = Kind::Other("parts of web pages");
        }
    }
}

fn relative(root: &Path, file: &Path) -> String {
    let parts = file.strip_prefix(root).unwrap_or(file).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
