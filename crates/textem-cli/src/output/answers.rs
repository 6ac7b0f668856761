//! One row of results for each input document, in input order, as the documents stream by.

use std::collections::BTreeSet;
use std::sync::Arc;

use textem_corpus::{Cell, Chunk, Fields, LabelUse, ReadOptions, Reader, Record, map_chunks};

use super::{Column, OutputArgs, Value};
use crate::Terminal;
use crate::args::InputArgs;

/// A row starts with the document's `id`. In a spreadsheet, it starts with all of the input's columns instead.
pub struct Answers<'a> {
    pub input: &'a InputArgs,
    pub output: &'a OutputArgs,
    /// The columns of an answer.
    pub columns: Vec<Column>,
    /// Goes before those columns' names in a spreadsheet, so that a guess never comes back as given.
    pub prefix: &'static str,
}

impl Answers<'_> {
    /// Runs `answer` on every document in parallel, with one `worker()` for each thread. Returns the workers.
    pub fn write<W: Send>(
        mut self,
        terminal: &Terminal,
        worker: impl Fn() -> W + Sync,
        answer: impl Fn(&mut W, &Record) -> anyhow::Result<Vec<Value>> + Sync,
    ) -> anyhow::Result<Vec<W>> {
        let keep_columns = self.output.is_spreadsheet();
        let options = ReadOptions { keep_columns, live: true, ..self.input.read.options(LabelUse::Ignored, terminal) };
        let mut reader = Reader::open(&self.input.inputs, &options)?;
        let first = reader.next().transpose()?;

        let headers = self.columns.iter_mut().flat_map(|column| &mut column.headers);
        let own: Vec<&str> = headers
            .map(|header| {
                header.insert_str(0, if keep_columns { self.prefix } else { "" });
                header.as_str()
            })
            .collect();
        let kept = Kept::new(first.as_ref(), &own);
        let columns = kept.names.iter().map(|name| name.as_str().into()).chain(self.columns).collect();
        let (layout, mut sink) = self.output.open(columns, reader.dialect())?;

        let job = if sink.path.is_some() { terminal.job(None) } else { terminal.silent_job() };
        let work = |(worker, lost): &mut (W, BTreeSet<String>), chunk: Chunk| {
            let rows = chunk.records.into_iter().map(|record| {
                let answer = answer(worker, &record)?;
                Ok(kept.cells(record, lost).into_iter().map(Value::Cell).chain(answer).collect())
            });
            Ok(layout.encode(rows.collect::<anyhow::Result<Vec<_>>>()?))
        };
        let records = first.map(Ok).into_iter().chain(&mut reader);
        let finished = map_chunks(records, &job, || (worker(), BTreeSet::new()), work, |block| sink.write(block))?;
        terminal.reader_notes(&reader);
        let (workers, lost): (Vec<_>, Vec<_>) = finished.into_iter().unzip();
        for column in lost.into_iter().flatten().collect::<BTreeSet<_>>() {
            terminal.warn(format!("column {column:?} is not in the output, since the first rows do not have it"));
        }
        sink.finish(terminal).map(|()| workers)
    }
}

/// The input's columns that are passed through: those of its first record.
struct Kept {
    names: Vec<String>,
    /// Whether the first of the names is for the record's id, and not one of its columns.
    adds_id: bool,
    /// The first record's columns, if they are passed through whole.
    whole: Option<Arc<[String]>>,
    /// Columns of an earlier run's answers, which the new ones replace.
    replaced: Vec<String>,
}

impl Kept {
    fn new(first: Option<&Record>, own: &[&str]) -> Self {
        let nothing = Fields::default();
        let fields = first.map_or(&nothing, |record| &record.fields);
        let adds_id = fields.columns.is_none();
        let (replaced, names): (Vec<String>, Vec<String>) =
            fields.iter().map(|(name, _)| name.to_owned()).partition(|name| own.contains(&name.as_str()));
        let whole = fields.columns.clone().filter(|_| replaced.is_empty());
        Self { names: adds_id.then(|| "id".to_owned()).into_iter().chain(names).collect(), adds_id, whole, replaced }
    }

    fn cells(&self, record: Record, lost: &mut BTreeSet<String>) -> Vec<Cell> {
        let mut cells = Vec::from_iter(self.adds_id.then_some(record.id));
        if record.fields.columns == self.whole {
            cells.extend(record.fields.cells);
            cells.resize(self.names.len(), Cell::Empty);
        } else {
            let fields = &record.fields;
            cells.extend(self.names[cells.len()..].iter().map(|name| fields.get(name).cloned().unwrap_or_default()));
            let is_lost =
                |name: &str| !self.names.iter().chain(&self.replaced).any(|kept| kept.eq_ignore_ascii_case(name));
            lost.extend(fields.iter().filter(|(name, _)| is_lost(name)).map(|(name, _)| name.to_owned()));
        }
        cells
    }
}
