//! The formats, and how a text file's is told from its name and its first lines.

use std::str::FromStr;

use foldhash::HashSet;

use super::table::find_separator;
use crate::ReadOptions;
use textem_corpus::Error;
use textem_corpus::SettingError;

pub(super) const FASTTEXT_LABEL: &str = "__label__";

/// A format of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One document a line.
    Lines,
    /// The whole file is one document.
    Text,
    /// A table with any separator.
    Csv,
    /// A table with tabs.
    Tsv,
    /// JSON Lines, or a JSON array.
    Json,
    /// An Excel or OpenDocument workbook.
    Excel,
    /// Apache Parquet.
    Parquet,
    /// Lines with `__label__` tokens.
    FastText,
    /// Lines of name, label and text.
    Mallet,
    /// GibbsLDA++'s list of words: the number of documents, then one a line.
    Low,
    /// lda-c's counts.
    LdaC,
    /// The UCI bag-of-words format.
    Uci,
    /// Matrix Market coordinates.
    MatrixMarket,
    /// SVMlight lines, with ids or with words.
    SvmLight,
    /// A PDF.
    Pdf,
    /// A Word or OpenDocument text.
    Word,
    /// A web page.
    Html,
    /// One e-mail.
    Mail,
    /// Many e-mails in one file.
    Mbox,
    /// Tagged records of RIS, Web of Science, PubMed or EndNote.
    Bibliography,
}

/// Each format's name, then its other names and file extensions.
const NAMES: [(Format, &[&str]); 20] = [
    (Format::Lines, &["lines"]),
    (Format::Text, &["text"]),
    (Format::Csv, &["csv", "psv"]),
    (Format::Tsv, &["tsv", "tab"]),
    (Format::Json, &["jsonl", "json", "ndjson"]),
    (Format::Excel, &["excel", "xlsx", "xlsm", "xlsb", "xls", "ods"]),
    (Format::Parquet, &["parquet", "pq"]),
    (Format::FastText, &["fasttext"]),
    (Format::Mallet, &["mallet"]),
    (Format::Low, &["low"]),
    (Format::LdaC, &["lda-c", "ldac", "blei"]),
    (Format::Uci, &["uci"]),
    (Format::MatrixMarket, &["mm", "mtx", "matrix-market"]),
    (Format::SvmLight, &["svmlight", "svm", "libsvm"]),
    (Format::Pdf, &["pdf"]),
    (Format::Word, &["docx", "docm", "dotx", "odt", "ott"]),
    (Format::Html, &["html", "htm", "xhtml"]),
    (Format::Mail, &["eml"]),
    (Format::Mbox, &["mbox"]),
    (Format::Bibliography, &["ris", "nbib", "ciw", "enw", "wos", "pubmed"]),
];

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| {
            let choices = NAMES.map(|(_, names)| names[0]).join(", ");
            SettingError::Unknown { setting: "format", given: name.into(), choices }.into()
        })
    }
}

impl Format {
    fn named(name: &str) -> Option<Self> {
        NAMES
            .iter()
            .find(|(_, names)| names.iter().any(|own| own.eq_ignore_ascii_case(name)))
            .map(|&(format, _)| format)
    }

    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        Self::named(extension).filter(|&format| format != Self::Text)
    }

    /// Whether it holds prose among markup, and not rows, lines or counts.
    pub(super) fn is_document(self) -> bool {
        matches!(self, Self::Pdf | Self::Word | Self::Html | Self::Mail | Self::Mbox | Self::Bibliography)
    }

    /// The format of a text file that starts with `sample`.
    pub(super) fn detect(extension: &str, sample: &str, options: &ReadOptions) -> Self {
        if let Some(format) = options.format.or(Self::of_extension(extension).filter(|&format| format != Self::Excel)) {
            return format;
        }
        let start = sample.trim_start();
        let lines: Vec<Vec<&str>> = start
            .split(['\n', '\r'])
            .filter(|line| !line.trim().is_empty())
            .take(200)
            .map(|line| line.split_whitespace().take(10_000).collect())
            .collect();
        let is_integer = |token: &&str| token.parse::<u64>().is_ok();
        let integers = |line: &Vec<&str>, count| line.len() == count && line.iter().all(is_integer);

        if looks_like_json(start) {
            Self::Json
        } else if start.get(..14).is_some_and(|banner| banner.eq_ignore_ascii_case("%%MatrixMarket")) {
            Self::MatrixMarket
        } else if lines.len() >= 3
            && lines[..3].iter().all(|line| integers(line, 1))
            && lines.get(3).is_none_or(|line| integers(line, 3))
        {
            Self::Uci
        } else if let Some(format) = pairs_format(&lines, extension) {
            format
        } else if lines.iter().any(|line| line.iter().any(|token| token.starts_with(FASTTEXT_LABEL))) {
            Self::FastText
        } else if find_separator(sample, options, false).is_some() || options.names_columns() {
            Self::Csv
        } else if looks_like_mallet(&lines) {
            Self::Mallet
        } else if options.split.is_some() {
            Self::Text
        } else {
            Self::Lines
        }
    }
}

impl ReadOptions {
    /// Whether the user has said that the input is a table.
    fn names_columns(&self) -> bool {
        self.separator.is_some() || self.header.is_some()
    }
}

fn looks_like_json(start: &str) -> bool {
    let mut letters = start.chars().filter(|letter| !letter.is_whitespace());
    matches!((letters.next(), letters.next()), (Some('{' | '['), Some('"')) | (Some('['), Some('{')))
}

/// Most lines, not all, must fit: a malformed line is then an error, and does not turn the file into plain text.
fn pairs_format(lines: &[Vec<&str>], extension: &str) -> Option<Format> {
    let is_pair = |token: &&str| token.rsplit_once(':').is_some_and(|(_, count)| count.parse::<f32>().is_ok());
    let lines =
        lines.iter().map(|line| &line[..line.iter().position(|token| token.starts_with('#')).unwrap_or(line.len())]);
    let lines: Vec<&[&str]> = lines.filter(|line| line.len() > 1).collect();
    let with_pairs: Vec<_> = lines.iter().filter(|line| line[1..].iter().all(is_pair)).collect();
    if with_pairs.is_empty() || 2 * with_pairs.len() < lines.len() {
        return None;
    }
    let counted = with_pairs
        .iter()
        .filter(|line| line[0].parse::<usize>().is_ok_and(|pairs| pairs.min(9_999) == line.len() - 1))
        .count();
    // An SVMlight target may equal the number of pairs by chance, but its ids start at 1.
    let has_id_0 = || with_pairs.iter().any(|line| line[1..].iter().any(|pair| pair.starts_with("0:")));
    let are_lengths = || with_pairs.iter().all(|line| line[0].bytes().all(|byte| byte.is_ascii_digit()));
    Some(if are_lengths() && 2 * counted >= with_pairs.len() || extension == "dat" && counted > 0 && has_id_0() {
        Format::LdaC
    } else {
        Format::SvmLight
    })
}

/// Every line starts with a name of its own that has a digit in it, then one of a few labels.
fn looks_like_mallet(lines: &[Vec<&str>]) -> bool {
    let distinct = |field: usize| lines.iter().map(|line| line[field]).collect::<HashSet<_>>().len();
    let named = |line: &Vec<&str>| line.len() >= 2 && line[0].contains(|letter: char| letter.is_ascii_digit());
    lines.len() >= 8 && lines.iter().all(named) && distinct(0) == lines.len() && 4 * distinct(1) <= lines.len()
}
