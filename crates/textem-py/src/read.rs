//! Files and folders as lists of texts, by the command's reader.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use textem_corpus::{Body, Cell, Error as CorpusError, Fields, Message, Progress};
use textem_read::{ReadOptions, Reader};

use crate::documents::label;
use crate::error::{Error, Result, argument};
use crate::run::Run;
use crate::settings::setting;

/// The documents of some inputs, column by column.
#[derive(Default)]
struct Table {
    texts: Vec<String>,
    ids: Vec<Cell>,
    labels: Vec<Cell>,
    names: Vec<String>,
    columns: Vec<Vec<Cell>>,
    /// The columns of the last record, and the place of each among `names`.
    route: (Vec<String>, Vec<usize>),
}

impl Table {
    fn add_row(&mut self, Fields { columns, cells }: Fields) {
        let names = columns.as_deref().unwrap_or_default();
        if self.route.0 != names {
            let places = Fields::places(names, &self.names).into_iter().zip(names).map(|(place, name)| {
                place.unwrap_or_else(|| {
                    self.names.push(name.clone());
                    self.names.len() - 1
                })
            });
            self.route = (names.to_vec(), places.collect());
            self.columns.resize(self.names.len(), vec![Cell::Empty; self.texts.len()]);
        }
        self.columns.iter_mut().for_each(|column| column.push(Cell::Empty));
        for (&place, cell) in self.route.1.iter().zip(cells) {
            self.columns[place][self.texts.len()] = cell;
        }
    }
}

/// A message with the parameters of `textem.read`, which are named like the reader's settings.
fn worded(message: &Message) -> String {
    message.worded(&|setting, value| {
        let name = match setting {
            "text_columns" => "text_column",
            "tag_columns" => "label_column",
            "separator" | "vocabulary" | "zero_based" => return None,
            same => same,
        };
        Some(argument(name, value))
    })
}

fn failed(error: CorpusError) -> Error {
    if let CorpusError::Input { .. } = error { Error::value(worded(&error.message())) } else { error.into() }
}

/// Reads the inputs with the `settings` of `textem._read`. Gives the fields of `Documents`, and the warnings.
#[pyfunction]
pub fn read<'py>(paths: Vec<PathBuf>, settings: &Bound<'py, PyAny>) -> Result<Bound<'py, PyDict>> {
    let word = |name| setting::<Option<String>>(settings, name);
    let options = ReadOptions {
        format: word("format")?.map(|format| format.parse()).transpose()?,
        split: word("split")?.map(|split| split.parse()).transpose()?,
        max_memory: word("max_memory")?.map(|limit| limit.parse()).transpose()?,
        encoding: word("encoding")?,
        text_columns: setting(settings, "text_columns")?,
        label_column: word("label_column")?,
        tag_columns: setting(settings, "tag_columns")?,
        id_column: word("id_column")?,
        header: setting(settings, "header")?,
        sheet: word("sheet")?,
        first_label: setting(settings, "first_label")?,
        unlabeled_as: setting(settings, "unlabeled_as")?,
        metadata: setting(settings, "metadata")?,
        keep_columns: true,
        ..ReadOptions::default()
    };
    let py = settings.py();
    let (table, notes, warnings) = Run::of(settings)?.run(py, |job, _| {
        let (mut reader, mut table) = (Reader::open(&paths, &options).map_err(failed)?, Table::default());
        for record in &mut reader {
            let record = record.map_err(failed)?;
            let Body::Text(text) = record.body else {
                return Err(Error::value("this input holds counts, not texts; give an estimator a matrix instead"));
            };
            table.add_row(record.fields);
            table.texts.push(text);
            table.ids.push(record.id);
            table.labels.push(record.label.unwrap_or_default());
            job.report(Progress::Reading(table.texts.len()))?;
        }
        let all = |messages: &[Message]| messages.iter().map(worded).collect::<Vec<_>>();
        Ok((table, all(reader.notes()), all(&reader.warnings())))
    })?;

    let value = |cell: Cell| (!cell.is_blank()).then(|| label(py, &cell)).transpose();
    let values = |cells: Vec<Cell>| cells.into_iter().map(value).collect::<PyResult<Vec<_>>>();
    let (result, columns) = (PyDict::new(py), PyDict::new(py));
    for (name, cells) in table.names.into_iter().zip(table.columns) {
        // As in pandas, the second column of a name is `name.1`.
        let mut names = [name.clone()].into_iter().chain((1..).map(|number| format!("{name}.{number}")));
        columns.set_item(names.find(|name| !columns.contains(name).unwrap_or(false)), values(cells)?)?;
    }
    result.set_item("texts", table.texts)?;
    let labels = table.labels.into_iter().map(|label| match label.items() {
        Some(several) => values(several)?.into_bound_py_any(py),
        None => value(label)?.into_bound_py_any(py),
    });
    result.set_item("labels", labels.collect::<PyResult<Vec<_>>>()?)?;
    result.set_item("ids", values(table.ids)?)?;
    result.set_item("columns", columns)?;
    result.set_item("notes", notes)?;
    result.set_item("warnings", warnings)?;
    Ok(result)
}
