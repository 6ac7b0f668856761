//! The documents to read, and how.

use std::path::PathBuf;

use textem_corpus::{Corpus, TextSettings};
use textem_read::{Format, LabelUse, ReadOptions, Reader, Split};

use crate::Terminal;

#[derive(clap::Args)]
pub struct InputArgs {
    /// Files, folders, or - for standard input: text, tables, JSON, PDF, Word, HTML, mail, bibliographies or counts
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(clap::Args, Clone)]
pub struct ReadArgs {
    /// The column with the text, by name, number or dotted path; repeat it to join several
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    text_column: Vec<String>,
    /// The column with the labels; a row with an empty one is unlabeled. Repeat it for one column a label
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    label_column: Vec<String>,
    /// The column with the ids
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    id_column: Option<String>,
    /// Labels that mean "no label", such as 'N/A,-'; '' for none [default: ?, NA, NaN, NULL, TBD, unlabeled]
    #[arg(long, value_name = "LABELS", value_delimiter = ',', allow_hyphen_values = true, help_heading = HEADING)]
    unlabeled_as: Vec<String>,
    /// Take the first of a document's several labels
    #[arg(long, help_heading = HEADING)]
    pub first_label: bool,
    /// Split each text into `paragraphs`, or into runs of N words
    #[arg(long, value_name = "paragraphs|N", help_heading = HEADING)]
    split: Option<Split>,
    /// A table of more columns, or labels, joined by id or file name
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    metadata: Option<PathBuf>,
    /// lines, text, csv, tsv, jsonl, excel, parquet, pdf, docx, html, eml, mbox, ris, fasttext, mallet, low, lda-c, uci, mm or svmlight
    #[arg(long, value_name = "FORMAT", help_heading = HEADING)]
    input_format: Option<Format>,
    /// The encoding, if not UTF-8: windows-1252, shift_jis, gbk and so on
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<String>,
    /// The character between a table's cells, or `tab`
    #[arg(long, value_name = "CHARACTER", value_parser = separator, help_heading = HEADING)]
    separator: Option<u8>,
    /// The table's first full row is a header
    #[arg(long, help_heading = HEADING)]
    header: bool,
    /// The table has no header
    #[arg(long, conflicts_with = "header", help_heading = HEADING)]
    no_header: bool,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    sheet: Option<String>,
    /// The words of a count format, one a line
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    vocab: Option<PathBuf>,
    /// SVMlight ids start at 0, as scikit-learn writes them
    #[arg(long, help_heading = HEADING)]
    zero_based: bool,
}

const HEADING: &str = "Reading";

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [byte] if !b"\"\n\r".contains(byte) => Ok(*byte),
        _ => Err("give one ASCII character, or `tab`"),
    }
}

impl ReadArgs {
    pub fn options(&self, labels: LabelUse, terminal: &Terminal) -> ReadOptions {
        ReadOptions {
            format: self.input_format,
            encoding: self.encoding.clone(),
            text_columns: self.text_column.clone(),
            label_column: self.label_column.first().filter(|_| self.label_column.len() == 1).cloned(),
            tag_columns: if self.label_column.len() > 1 { self.label_column.clone() } else { Vec::new() },
            id_column: self.id_column.clone(),
            header: (self.header || self.no_header).then_some(self.header),
            separator: self.separator,
            sheet: self.sheet.clone(),
            vocabulary: self.vocab.clone(),
            zero_based: self.zero_based,
            labels,
            first_label: self.first_label,
            unlabeled_as: self.unlabeled_as.clone(),
            split: self.split,
            metadata: self.metadata.clone(),
            max_memory: terminal.max_memory,
            guard: terminal.guard.clone(),
            file_count: terminal.file_count.clone(),
            ..ReadOptions::default()
        }
    }
}

impl InputArgs {
    pub fn reader(&self, labels: LabelUse, terminal: &Terminal) -> textem_corpus::Result<Reader> {
        Reader::open(&self.inputs, &self.read.options(labels, terminal))
    }

    /// Reads and counts the inputs, and says what was found.
    pub fn corpus(&self, labels: LabelUse, settings: &TextSettings, terminal: &Terminal) -> anyhow::Result<Corpus> {
        let mut reader = self.reader(labels, terminal)?;
        let corpus = Corpus::build(&mut reader, settings, &terminal.job(None));
        terminal.reader_notes(&reader);
        Ok(corpus.inspect(|corpus| terminal.describe(corpus))?)
    }
}
