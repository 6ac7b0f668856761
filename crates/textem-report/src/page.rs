//! Puts markup, styles, scripts and data in one file.
//!
//! Users' text enters the page only as the escaped title and as JSON, which the scripts turn into text nodes.

use serde::Serialize;
use textem_corpus::Message;

use crate::ReportOptions;
use crate::privacy::FEWEST_DOCUMENTS;
use crate::quotes::Quotes;

const FRAME: &str = include_str!("../assets/page.html");
const STYLE: &str = concat!(
    include_str!("../assets/page.css"),
    include_str!("../assets/charts.css"),
    include_str!("../assets/tables.css")
);
const SCRIPT: &str = concat!(
    include_str!("../assets/dom.js"),
    include_str!("../assets/keys.js"),
    include_str!("../assets/documents.js"),
    include_str!("../assets/charts.js"),
    include_str!("../assets/save.js"),
    include_str!("../assets/page.js"),
);

/// A finished page, and what its maker should know before sending it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The whole page.
    pub html: String,
    /// The number of documents that it quotes, each with its id or its file and row.
    pub excerpts: usize,
    /// The columns whose values are in it.
    pub columns: Vec<String>,
    /// Choices that were made for the user.
    pub notes: Vec<Message>,
    /// What may make the page mislead. The page shows these too.
    pub warnings: Vec<Message>,
}

/// The assets of one kind of report.
pub struct Template {
    pub title: &'static str,
    pub body: &'static str,
    pub script: &'static str,
}

#[derive(Serialize)]
struct Data<'a, T> {
    version: &'static str,
    no_text: bool,
    fewest_documents: usize,
    excerpts: usize,
    files: Vec<String>,
    shown_columns: &'a [String],
    warnings: Vec<String>,
    #[serde(flatten)]
    content: T,
}

impl Template {
    /// Fills in the HTML of `report`.
    pub fn render(&self, content: impl Serialize, quotes: &Quotes, options: &ReportOptions, report: Report) -> Report {
        let report = Report { excerpts: quotes.len(), ..report };
        let data = Data {
            version: env!("CARGO_PKG_VERSION"),
            no_text: options.no_text,
            fewest_documents: FEWEST_DOCUMENTS,
            excerpts: report.excerpts,
            files: quotes.files(),
            shown_columns: &report.columns,
            warnings: report.warnings.iter().map(|warning| warning.worded(&|_, _| None)).collect(),
            content,
        };
        // Without a `<`, nothing in the data can end its script element.
        let data = serde_json::to_string(&data).expect("all keys are strings").replace('<', "\\u003c");
        let title = options.title.as_deref().unwrap_or(self.title).replace('&', "&amp;").replace('<', "&lt;");
        let mut html = String::new();
        for (place, part) in FRAME.split("@@").enumerate() {
            match part {
                _ if place % 2 == 0 => html += part,
                "title" => html += &title,
                "style" => html += STYLE,
                "body" => html += self.body,
                "data" => html += &data,
                "script" => html.extend([SCRIPT, self.script]),
                _ => unreachable!("the frame has no slot {part}"),
            }
        }
        Report { html, ..report }
    }
}

/// Five significant digits, which keep the page small.
pub fn short(value: f64) -> f64 {
    format!("{value:.4e}").parse().unwrap_or(value)
}

/// The start of a name or an id, however long it is.
pub fn brief(name: &str) -> String {
    name.char_indices().nth(120).map_or_else(|| name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}
