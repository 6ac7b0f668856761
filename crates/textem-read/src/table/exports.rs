//! What survey, literature and labeling tools write: further header rows, and their own names for the text and label.

use super::columns::{has_prose, words};
use super::header::TOP_ROWS;
use super::{Row, Table};
use crate::{LabelUse, ReadOptions};
use textem_corpus::internal::{find_column, quoted, same_name};
use textem_corpus::{Cell, Message, message};

/// Names for the text: of Scopus, Web of Science and others; of Zotero; and of Mechanical Turk.
const TEXTS: [&str; 3] = ["abstract", "abstract note", "input.text"];
/// Where Label Studio has the label.
const CHOICES: &str = "annotations.0.result.0.value.choices";
/// The first column of Google Forms, Microsoft Forms, Typeform and the others.
const FIRST_COLUMNS: [&str; 5] = ["timestamp", "start time", "respondent id", "response id", "start date"];
/// A tool puts its own columns among the first so many.
const WIDEST: usize = 20;
const SURVEY_MONKEY: &str = "SurveyMonkey";
/// What SurveyMonkey writes under a question that is answered in words.
const OPEN_ENDED: &str = "Open-Ended Response";

fn has(row: &Row, name: &str) -> bool {
    row.cells.iter().any(|cell| matches!(cell.plain(), Cell::Text(cell) if cell.len() < 64 && same_name(cell, name)))
}

/// Whether a row is the header of such a tool's export.
pub(super) fn is_known_header(row: &Row) -> bool {
    TEXTS.iter().chain(&FIRST_COLUMNS).any(|name| has(row, name)) || ["PT", "TI", "AB"].iter().all(|tag| has(row, tag))
}

/// Whether these are the cells of a survey's header, whatever stands below them.
pub(super) fn starts_export(cells: &[String]) -> bool {
    cells.len() > 1 && FIRST_COLUMNS.iter().any(|name| same_name(&cells[0], name))
}

/// Qualtrics' third row.
fn is_import_row(row: &Row) -> bool {
    row.cells.iter().any(|cell| cell.text().trim_start().starts_with("{\"ImportId\""))
}

/// The survey tool whose header these rows start with, and the number of its rows.
fn survey(rows: &[Row]) -> Option<(&'static str, usize)> {
    let [first, second, rest @ ..] = rows else { return None };
    let pair = |name: &str, below: &str| {
        let mut cells = first.cells.iter().zip(&second.cells).take(WIDEST);
        cells.any(|(upper, lower)| same_name(&upper.text(), name) && same_name(&lower.text(), below))
    };
    let qualtrics = [("StartDate", "Start Date"), ("ResponseId", "Response ID"), ("V1", "Response ID")];
    // Files that were joined end to end may repeat a header right away.
    let is_repeated = first.cells == second.cells;
    if rest.first().is_some_and(is_import_row) {
        Some(("Qualtrics", 3))
    } else if is_import_row(second) || !is_repeated && qualtrics.iter().any(|(name, below)| pair(name, below)) {
        Some(("Qualtrics", 2))
    } else if pair("CASE", "Interview number (ongoing)") || pair("CASE", "Interview-Nummer (fortlaufend)") {
        Some(("SoSci Survey", 2))
    } else if pair("Respondent ID", "") && (has(first, "Collector ID") || has(second, "Response"))
        || has(second, OPEN_ENDED)
    {
        Some((SURVEY_MONKEY, 2))
    } else {
        None
    }
}

impl Table {
    /// Takes the second and third header rows of a survey off the sample, and gives the place of the first.
    pub(super) fn take_survey_rows(&mut self, notes: &mut Vec<Message>) -> Option<usize> {
        let rows = self.sample.make_contiguous();
        let (place, (tool, height)) =
            (0..rows.len().min(TOP_ROWS)).find_map(|top| Some((top, survey(&rows[top..])?)))?;
        self.questions = rows[place + 1].cells.iter().map(Cell::to_string).collect();
        if tool == SURVEY_MONKEY {
            // A question stands only above the first of its columns.
            let (header, mut question) = (&mut rows[place].cells, Cell::Empty);
            header.resize(header.len().max(self.questions.len()), Cell::Empty);
            for (upper, lower) in header.iter_mut().zip(&self.questions) {
                if !upper.is_blank() {
                    question = upper.clone();
                } else if !lower.trim().is_empty() {
                    *upper = format!("{question} - {}", lower.trim_start()).into();
                }
            }
        }
        self.sample.drain(place + 1..place + height);
        notes.push(message!("{}: read as an export of {}, with {} header rows", self.name.display(), tool, height));
        Some(place)
    }

    /// Fills in the columns that the options leave open and the file's tool is known for, and adds the nested ones.
    pub(super) fn with_known_columns(self, options: &mut ReadOptions, notes: &mut Vec<Message>) -> Self {
        // A survey's column may be named by its question.
        for name in options.text_columns.iter_mut().chain(&mut options.label_column).chain(&mut options.id_column) {
            let asked = self.questions.iter().position(|question| same_name(question, name));
            if let (None, Some(column)) = (find_column(&self.columns, name), asked.and_then(|it| self.columns.get(it)))
            {
                name.clone_from(column);
            }
        }
        let mut note = |role: &str, name: &String, setting| {
            let choice = message!("{}: {} taken from column {}", self.name.display(), role, quoted(name));
            notes.push(Message::Template("{}; {} picks another", vec![choice, Message::Setting(setting, None)]));
        };
        if options.text_columns.is_empty() && self.column("text").is_none() {
            options.text_columns.extend(self.known_text().inspect(|name| note("the text is", name, "text_columns")));
        }
        if options.labels != LabelUse::Ignored && options.label_column.is_none() && options.tag_columns.is_empty() {
            options.label_column = self.known_label().inspect(|name| note("labels are", name, "label_column"));
        }
        let named = options.text_columns.iter().chain(&options.label_column).chain(&options.id_column);
        self.with_paths(
            named.chain(&options.tag_columns).chain(&options.embedding_column).chain(&options.nested_columns),
        )
    }

    fn column(&self, name: &str) -> Option<String> {
        self.columns.iter().find(|column| same_name(column, name)).cloned()
    }

    fn known_text(&self) -> Option<String> {
        let only = |names: Vec<&String>| <[_; 1]>::try_from(names).ok().map(|[name]| name.clone());
        let open = self.columns.iter().zip(&self.questions).filter(|(_, below)| same_name(below, OPEN_ENDED));
        let named = TEXTS.iter().find_map(|name| self.column(name)).or(self.column("TI").and(self.column("AB")));
        named.or(only(open.map(|(name, _)| name).collect())).or_else(|| {
            let strings = self.nested_strings();
            let paths = |suits: fn(&str, &str) -> bool| {
                strings.iter().filter(|(path, text)| !path.contains(".0") && suits(path, text)).map(|it| it.0).collect()
            };
            let nested = only(paths(|path, _| path.ends_with(".text"))).or(only(paths(|_, text| words(text) > 2)));
            nested.filter(|_| !has_prose(self))
        })
    }

    fn known_label(&self) -> Option<String> {
        // Prodigy lists the chosen options under `accept`.
        let prodigy = self.column("_task_hash").and(self.column("accept"));
        let studio = || (self.column("label").is_none() && self.has_path(CHOICES)).then(|| CHOICES.into());
        prodigy.or_else(studio)
    }

    /// Prodigy's column that says whether the annotator accepted the row's label, or rejected it.
    pub(super) fn verdict_column(&self, options: &ReadOptions, notes: &mut Vec<Message>) -> Option<usize> {
        let is_label = options.label_column.as_ref().is_some_and(|name| same_name(name, "answer"));
        let column = self.column("_task_hash").and(find_column(&self.columns, "answer"));
        column.filter(|_| options.labels != LabelUse::Ignored && !is_label).inspect(|_| {
            notes.push(message!("{}: read as an export of Prodigy, so only accepted labels count", self.name.display()))
        })
    }
}
