//! `textem shares`, and what it has in common with `textem report`.

use std::path::{Path, PathBuf};

use textem_corpus::{Cell, Record};
use textem_lda::LdaModel;
use textem_nb::NaiveBayes;
use textem_read::{LabelUse, ReadOptions, Reader};
use textem_report::{DateOrder, Period, ShareRow, SharesOptions};

use crate::Terminal;
use crate::args::{InputArgs, VectorArgs};
use crate::nb::find_answers;
use crate::output::{OutputArgs, Value, columns, row};
use crate::wording::worded;

/// The words that tell a reader which topic a row is about.
const NAMING_WORDS: usize = 3;

/// Estimate each class's or topic's share of some documents, with a 95% interval
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem shares tickets.textem tickets.csv
  textem shares topics.textem tickets.csv --by region -o shares.csv
  textem shares tickets.textem tickets.csv --by opened --period month --within region")]
pub struct Args {
    /// A topic model or a classifier
    model: PathBuf,
    /// A column of groups, numbers or dates to compare by; repeat it for a table of each
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    /// Compare anew within each group of this column
    #[arg(long, value_name = "COLUMN", requires = "by")]
    within: Option<String>,
    #[command(flatten)]
    dates: DateArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

#[derive(clap::Args)]
pub struct DateArgs {
    /// What to group dates by [default: as suits their span]
    #[arg(long, value_name = "day|week|month|quarter|year")]
    pub period: Option<Period>,
    /// How to read a date such as 03/04/2025 [default: as the column's other dates show]
    #[arg(long, value_name = "day-first|month-first")]
    pub date_order: Option<DateOrder>,
}

#[derive(Clone, Copy)]
pub enum Model<'a> {
    Topics(&'a LdaModel),
    Classifier(&'a NaiveBayes),
}

type Records<'a> = &'a mut (dyn Iterator<Item = textem_corpus::Result<Record>> + Send);

/// Hands `work` a model of either kind, and the documents with their columns. A classifier's have their labels.
/// The `named` columns may be nested fields of JSON.
pub fn with_documents<T>(
    (model, vectors): (&Path, &VectorArgs),
    input: &InputArgs,
    named: &[String],
    terminal: &Terminal,
    work: impl FnOnce(Model<'_>, Records<'_>) -> textem_report::Result<T>,
) -> anyhow::Result<T> {
    let file = terminal.open(model)?;
    let read = |labels| ReadOptions {
        keep_columns: true,
        nested_columns: named.to_vec(),
        ..input.read.options(labels, terminal)
    };
    let (result, reader) = if file.kind() == "nb" {
        let (model, mut answered) = (vectors.model_in(&file, terminal)?, find_answers(&input.inputs, terminal)?);
        let mut reader = Reader::open(
            &answered.inputs,
            &ReadOptions { multi_label: model.is_multi_label(), ..read(LabelUse::Optional) }
                .with_vectors(model.lexicon().vectors()),
        )?;
        let result = work(Model::Classifier(&model), &mut answered.apply(&mut reader));
        (result, reader)
    } else if vectors.are_given() {
        return Err(crate::usage("a topic model uses no vectors; leave out --encoder and --embedding-column"));
    } else {
        let model = LdaModel::from_container(&file)?;
        let mut reader = Reader::open(&input.inputs, &read(LabelUse::Ignored))?;
        (work(Model::Topics(&model), &mut reader), reader)
    };
    terminal.reader_notes(&reader);
    Ok(result?)
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    args.output.check(terminal)?;
    let (by, within, DateArgs { period, date_order }) = (args.by.clone(), args.within.clone(), &args.dates);
    let options = SharesOptions { by, within, period: *period, date_order: *date_order, ..SharesOptions::default() };
    let (job, named) = (terminal.job(None), Vec::from_iter(args.by.iter().chain(&args.within).cloned()));
    let (shares, words) =
        with_documents((&args.model, &args.vectors), &args.input, &named, terminal, |model, records| match model {
            Model::Classifier(model) => Ok((textem_report::class_shares(model, records, &options, &job)?, None)),
            Model::Topics(model) => {
                let words = model
                    .listed_words(NAMING_WORDS, None)
                    .iter()
                    .map(|words| crate::lda::words(words))
                    .collect::<Vec<_>>();
                Ok((textem_report::topic_shares(model, records, &options, &job)?, Some(words)))
            }
        })?;
    shares.notes.iter().for_each(|note| terminal.note(worded(note)));
    shares.warnings.iter().for_each(|warning| terminal.warn(worded(warning)));

    let has_several = shares.tables.iter().any(|table| table.column != shares.tables[0].column) || args.by.len() > 1;
    let (has_groups, is_within, has_topics) = (!args.by.is_empty(), args.within.is_some(), words.is_some());
    let shown = [has_several, is_within, true, true, true, true, true, true, has_groups, has_topics, has_topics];
    let names = ["column", "within", "group", "name", "documents", "share", "low", "high", "differs", "topic", "words"];
    let rows = shares.rows().map(|ShareRow { table, group, number, share, .. }| {
        let (column, within) = (table.map(|table| &*table.column), table.and_then(|table| table.within.as_deref()));
        let ((low, high), differs) = (share.interval.unzip(), share.differs.map(|side| side.name()));
        let (label, name) = (&*group.label, shares.names[number].clone());
        let mut row = row![column, within, label, name, group.documents, share.value, low, high, differs, number];
        row.push(words.as_ref().map_or(Value::Cell(Cell::Empty), |words| words[number].clone()));
        only(shown, row)
    });
    args.output.write(columns(&only(shown, names)), rows.collect(), terminal)
}

fn only<T>(shown: impl IntoIterator<Item = bool>, items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().zip(shown).filter_map(|(item, is_shown)| is_shown.then_some(item)).collect()
}
