//! Inputs, one after the other, each through the reader of its format.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use textem_corpus::internal::CorpusFile;
use textem_corpus::{Body, Cell, Error, Fields, Message, Placeholders, Record, Result, SettingError, message};

use crate::counts::{self, Targets};
use crate::folder::{self, Folder, Problems};
use crate::metadata::Metadata;
use crate::pipes::Pipes;
use crate::source;
use crate::table::Table;
use crate::text::Text;
use crate::{Dialect, Format, LabelUse, ReadOptions, Records, document, lines};

/// Reads any number of inputs, one after the other. After an error it yields nothing more.
pub struct Reader {
    options: ReadOptions,
    /// The inputs not yet opened, each with how its labels are used.
    inputs: VecDeque<(PathBuf, LabelUse)>,
    current: Option<(Records, LabelUse)>,
    /// The current input, if its later rows may have columns that its first does not, and it can be read again.
    growing: Option<PathBuf>,
    /// The labels of the current input, if it is SVMlight.
    targets: Option<Targets>,
    /// Whether the current input is plain lines, of which a blank one is counted but is no document.
    skips_blanks: bool,
    /// The remaining parts of a text that was split.
    parts: std::vec::IntoIter<Record>,
    metadata: Option<Metadata>,
    placeholders: Placeholders,
    documents: usize,
    dialect: Option<Dialect>,
    notes: Vec<Message>,
    warnings: Vec<Message>,
    problems: Problems,
    pipes: Pipes,
    /// As many read a folder as the pool has that the reader was opened in.
    threads: usize,
}

impl Reader {
    /// Opens the first of `inputs`, and checks that the others exist. `-` is standard input.
    pub fn open(inputs: impl IntoIterator<Item: AsRef<Path>>, options: &ReadOptions) -> Result<Self> {
        if options.embedding_column.is_some() && options.split.is_some() {
            let needs = message!("whole texts, so it cannot go with <split>");
            return Err(SettingError::Needs { setting: "embedding_column", needs }.into());
        }
        let metadata = options.metadata.as_deref().map(|path| Metadata::read(path, options)).transpose()?;
        let mut reader = Self::new(options, metadata);
        reader.queue(inputs, options.labels)?;
        reader.open_next()?;
        Ok(reader)
    }

    fn new(options: &ReadOptions, metadata: Option<Metadata>) -> Self {
        Self {
            options: options.clone(),
            inputs: VecDeque::new(),
            current: None,
            growing: None,
            targets: None,
            skips_blanks: false,
            parts: Default::default(),
            metadata,
            placeholders: Placeholders::new(&options.unlabeled_as),
            documents: 0,
            dialect: None,
            notes: Vec::new(),
            warnings: Vec::new(),
            problems: Problems::default(),
            pipes: Pipes::default(),
            threads: rayon::current_num_threads(),
        }
    }

    /// Adds inputs whose documents count as unlabeled, whatever labels they have.
    pub fn with_unlabeled(mut self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        self.queue(inputs, LabelUse::Ignored).map(|()| self)
    }

    /// How the first input was saved, if it is a CSV or TSV file.
    pub fn dialect(&self) -> Option<Dialect> {
        self.dialect
    }

    /// The choices that were made for the user, in the inputs read so far.
    pub fn notes(&self) -> &[Message] {
        &self.notes
    }

    /// The files that were left out or read in part, and the documents that have no metadata.
    pub fn warnings(&self) -> Vec<Message> {
        self.warnings
            .iter()
            .cloned()
            .chain(self.problems.warnings())
            .chain(self.metadata.as_ref().and_then(Metadata::note).map(Message::from))
            .collect()
    }

    /// The columns that records yet to come may have, where they may differ from those of the last. For this, the
    /// first row of each later file is read ahead, and all of a JSON file. A pipe is left out, unless
    /// [`ReadOptions::copy_pipes`] is set.
    pub fn columns_ahead(&self) -> Vec<Arc<[String]>> {
        let paths = self.growing.iter().chain(self.inputs.iter().map(|(path, _)| path));
        let is_stored = |path: &Path| path != source::STDIN && (path.is_file() || path.is_dir());
        let files = paths.filter(|path| self.options.copy_pipes || is_stored(path));
        let mut scout = Self::new(
            &ReadOptions { split: None, keep_types: false, file_count: Default::default(), ..self.options.clone() },
            None,
        );
        scout.pipes = self.pipes.for_scout();
        scout.inputs = files.map(|path| (path.clone(), LabelUse::Ignored)).collect();
        let mut found = Vec::new();
        // An error is reported when the reading gets there.
        while scout.open_next().is_ok()
            && let Some((mut records, _)) = scout.current.take()
        {
            let rows = if scout.growing.is_some() { usize::MAX } else { 1 };
            let Some(last) = std::iter::from_fn(|| records().ok()?).take(rows).last() else { continue };
            found.extend(last.fields.columns.clone().or_else(|| own_fields(&last).columns));
        }
        found.dedup();
        match &self.metadata {
            Some(metadata) => found.iter().map(|own| metadata.columns_after(own)).collect(),
            None => found,
        }
    }

    fn queue(&mut self, inputs: impl IntoIterator<Item: AsRef<Path>>, labels: LabelUse) -> Result<()> {
        for input in inputs {
            let path = input.as_ref();
            if path != source::STDIN {
                path.metadata().map_err(Error::io(path))?;
            }
            self.inputs.push_back((path.to_owned(), labels));
        }
        Ok(())
    }

    fn open_next(&mut self) -> Result<()> {
        (self.current, self.growing, self.skips_blanks) = (None, None, false);
        self.notes.extend(self.targets.take().and_then(Targets::note));
        while let Some((path, labels)) = self.inputs.pop_front() {
            // Labels that come from the metadata need no column in the input.
            let own_labels =
                if self.metadata.as_ref().is_some_and(Metadata::has_labels) { LabelUse::Ignored } else { labels };
            let mut options = ReadOptions { labels: own_labels, ..self.options.clone() };
            options.embedding_column.take_if(|_| self.metadata.as_ref().is_some_and(Metadata::has_vectors));
            let records = if !path.is_dir() {
                self.open_file(&path, options)?
            } else {
                match Folder::list(&path, &options, &mut self.warnings)? {
                    Folder::Texts(files) => folder::texts(path, files, options, self.threads, self.problems.clone()),
                    Folder::Tables(files) => {
                        files.into_iter().rev().for_each(|file| self.inputs.push_front((file, labels)));
                        continue;
                    }
                }
            };
            self.current = Some((records, labels));
            break;
        }
        Ok(())
    }

    fn open_file(&mut self, path: &Path, options: ReadOptions) -> Result<Records> {
        let source = self.pipes.open(path, &options)?;
        let is_pipe = source.is_pipe;
        if source.is_container() {
            let mut file = CorpusFile::open(source.bytes, &source.name)?;
            return Ok(Box::new(move || file.next_record()));
        } else if let Some(format) = document::format_of(&source, &options) {
            return document::records(source, format, options, self.problems.clone());
        }
        let table = match Table::open(source, &options, &mut self.notes)? {
            Ok(table) => table,
            Err((text, format)) => return self.open_lines(text, format, path, options),
        };
        if self.documents == 0 {
            self.dialect = table.dialect;
        }
        self.growing = (table.may_grow() && !is_pipe).then(|| path.to_owned());
        table.records(options, &mut self.notes)
    }

    fn open_lines(&mut self, text: Text, format: Format, path: &Path, options: ReadOptions) -> Result<Records> {
        // Answers stay in step with the lines, and whoever feeds a pipe waits for one to each.
        self.skips_blanks = format == Format::Lines && options.format.is_none() && !options.live;
        self.targets = (format == Format::SvmLight).then(Targets::default);
        match format {
            Format::LdaC | Format::SvmLight | Format::Uci | Format::MatrixMarket => {
                counts::open(text, format, path, options, &mut self.notes)
            }
            _ => lines::open(text, format, options, &mut self.notes),
        }
    }

    fn next_record(&mut self) -> Result<Option<Record>> {
        loop {
            if let Some(part) = self.parts.next() {
                return Ok(Some(part));
            }
            let Some((records, labels)) = &mut self.current else { return Ok(None) };
            let Some(mut record) = records()? else {
                self.open_next()?;
                continue;
            };
            self.documents += 1;
            if self.skips_blanks && record.body.text().trim_matches(is_invisible).is_empty() {
                continue;
            } else if record.id.is_blank() {
                record.id = self.documents.into();
            } else if let Some(place) = &mut record.place {
                place.has_id = true;
            }
            if self.options.keep_columns && record.fields.columns.is_none() {
                record.fields = own_fields(&record);
            }
            if let Some(metadata) = &mut self.metadata {
                metadata.join(&mut record, self.options.keep_columns);
                if let Some(labels) = record.label.as_ref().and_then(Cell::items) {
                    record.label = Some(lines::label_of(labels, &self.options));
                }
            }
            record.label.take_if(|label| {
                *labels == LabelUse::Ignored || label.is_blank() || self.placeholders.include(label, &mut self.notes)
            });
            if let (Some(targets), Some(label)) = (&mut self.targets, &record.label) {
                targets.meet(label);
            }
            match (self.options.split, &record.body) {
                (Some(split), Body::Text(_)) => self.parts = split.apply(record).into_iter(),
                _ => return Ok(Some(record)),
            }
        }
    }
}

fn is_invisible(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\x1a')
}

/// The columns that a record from a format without any would have in a table.
fn own_fields(record: &Record) -> Fields {
    static COLUMNS: LazyLock<Arc<[String]>> = LazyLock::new(|| ["id", "text", "label"].map(String::from).into());
    let text = if let Body::Text(text) = &record.body { text.as_str().into() } else { Cell::Empty };
    Fields {
        columns: Some(Arc::clone(&COLUMNS)),
        cells: vec![record.id.clone(), text, record.label.clone().unwrap_or_default()],
    }
}

impl Iterator for Reader {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        self.next_record().inspect_err(|_| self.current = None).transpose()
    }
}
