//! One row of results for each input document, in input order, as the documents stream by.

use std::collections::BTreeSet;
use std::path::PathBuf;

use textem_corpus::{Chunk, Lexicon, OutputFile, Record, map_chunks};
use textem_read::{LabelUse, ReadOptions, Reader};

use super::kept::{Kept, Route};
use super::{Column, Format, OutputArgs, Value};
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
    /// A classifier's, so that records come with any vectors that it needs.
    pub lexicon: Option<&'a Lexicon>,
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
        let keep_types = matches!(self.output.format(), Format::Xlsx | Format::Parquet);
        let is_file = |path: &PathBuf| path != "-" && !OutputFile::is_stream(path);
        let options = ReadOptions {
            keep_columns,
            keep_types,
            live: true,
            // A file appears only at the end, so nobody waits for its first row.
            copy_pipes: keep_columns && self.output.output.as_ref().is_some_and(is_file),
            ..self.input.read.options(LabelUse::Ignored, terminal)
        };
        let mut reader =
            Reader::open(&self.input.inputs, &options.with_vectors(self.lexicon.and_then(Lexicon::vectors)))?;
        let first = reader.next().transpose()?;

        let headers = self.columns.iter_mut().flat_map(|column| &mut column.headers);
        let own: Vec<String> = headers
            .map(|header| {
                header.insert_str(0, if keep_columns { self.prefix } else { "" });
                header.clone()
            })
            .collect();
        let mut tables = Vec::from_iter(first.as_ref().and_then(|record| record.fields.columns.clone()));
        if keep_columns {
            tables.extend(reader.columns_ahead());
        }
        let kept = Kept::new(&tables, own);
        let columns = kept.names.iter().map(|name| name.as_str().into()).chain(self.columns).collect();
        let (layout, mut sink) = self.output.open(columns, reader.dialect())?;

        let job = if sink.path.is_some() { terminal.job(None) } else { terminal.silent_job() };
        let work = |(worker, route): &mut (W, Route), mut chunk: Chunk| {
            self.lexicon.iter().try_for_each(|lexicon| lexicon.embed(&mut chunk.records, &job))?;
            let rows = chunk.records.into_iter().map(|record| {
                let answer = answer(worker, &record)?;
                Ok(kept.cells(record, route).into_iter().map(Value::Cell).chain(answer).collect())
            });
            Ok(layout.encode(rows.collect::<anyhow::Result<Vec<_>>>()?))
        };
        let records = first.map(Ok).into_iter().chain(&mut reader);
        let finished = map_chunks(records, &job, || (worker(), Route::default()), work, |block| sink.write(block))?;
        terminal.reader_notes(&reader);
        let (workers, routes): (Vec<_>, Vec<Route>) = finished.into_iter().unzip();
        for column in routes.into_iter().flat_map(|route| route.lost).collect::<BTreeSet<_>>() {
            terminal.warn(format!(
                "column {column:?} is not in the output, since it came late on a pipe; add -o FILE to keep it"
            ));
        }
        sink.finish(terminal).map(|()| workers)
    }
}
