//! Each topic's or class's share of the documents, overall and by group, with intervals and marked differences.

mod chance;
mod classes;
mod tally;
mod topics;

use textem_corpus::{Cell, Message};

use crate::columns::{Bin, Breakdown, Example, Kind, Moments, Sums};
use crate::{Period, Remarks};
use chance::Comparison;
pub use classes::class_shares;
pub(crate) use classes::{ClassTally, explanation};
use tally::Tallied;
pub(crate) use topics::TopicTally;
pub use topics::topic_shares;

/// The chance that any difference is marked, in all tables together, where there is none.
const FALSE_MARK: f64 = 0.05;

/// The shares of all topics or classes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shares {
    /// The classes, or the topics' names, which are `topic_0` and so on for those that have none.
    pub names: Vec<Cell>,
    /// What the figures rest on.
    pub basis: Basis,
    /// All documents.
    pub overall: Group,
    /// One for each column, or for each column and each value of the one that they are `within`.
    pub tables: Vec<Table>,
    /// The differences that were tested.
    pub comparisons: usize,
    /// How the figures were made, and choices that were made for the user.
    pub notes: Vec<Message>,
    /// What may make them mislead.
    pub warnings: Vec<Message>,
}

/// What shares rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// The mean of the documents' shares of each topic.
    Topics,
    /// A classifier's probabilities, corrected by labels.
    Corrected(textem_nb::Evidence),
    /// The answers of a model that was given no label. Intervals cover sampling, and not its mistakes.
    Answers,
    /// The answers of a classifier whose labels cannot support a correction or an interval.
    Unchecked,
}

/// The documents by one column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The column's name.
    pub column: String,
    /// The value that all its documents have in the column that the tables are `within`.
    pub within: Option<String>,
    /// What its groups are.
    pub unit: Unit,
    /// In their natural order. A period can be empty.
    pub groups: Vec<Group>,
    /// How the values were read, and which were left out.
    pub remarks: Vec<String>,
}

/// What the groups of a table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// The column's values.
    Group,
    /// Ranges of numbers.
    Range,
    /// Periods, with none missing between the first and the last.
    Period(Period),
}

/// Documents that have a value, or a range of values, in common.
#[derive(Clone)]
#[non_exhaustive]
pub struct Group {
    /// That value.
    pub label: String,
    /// How many there are.
    pub documents: usize,
    /// The independent texts that they are parts of.
    pub texts: usize,
    /// One for each name, or none if there is no document.
    pub shares: Vec<Share>,
    pub(crate) examples: Vec<Vec<Example>>,
}

/// One topic's or class's share of a group.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Share {
    /// From 0 to 1.
    pub value: f64,
    /// Its 95% interval, if the labels support one.
    pub interval: Option<(f64, f64)>,
    /// How it differs from the share of the table's other documents, if that is beyond chance.
    pub differs: Option<Difference>,
}

/// The side on which a group's share lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Difference {
    Higher,
    Lower,
}

impl Difference {
    /// `higher` or `lower`.
    pub fn name(self) -> &'static str {
        if self == Self::Higher { "higher" } else { "lower" }
    }
}

/// One line of [`Shares::rows`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ShareRow<'a> {
    /// `None` for all documents.
    pub table: Option<&'a Table>,
    /// The documents.
    pub group: &'a Group,
    /// The topic's or class's place in [`Shares::names`].
    pub number: usize,
    /// Its share of them.
    pub share: Share,
}

impl Shares {
    /// Every share of every table, or with no table, those of all documents.
    pub fn rows(&self) -> impl Iterator<Item = ShareRow<'_>> {
        let groups = self.tables.iter().flat_map(|table| table.groups.iter().map(move |group| (Some(table), group)));
        groups.chain(self.tables.is_empty().then_some((None, &self.overall))).flat_map(|(table, group)| {
            group.shares.iter().enumerate().map(move |(number, &share)| ShareRow { table, group, number, share })
        })
    }

    fn new(names: Vec<Cell>, basis: Basis, tallied: Tallied, estimator: &impl Estimator) -> Self {
        let Tallied { overall, tables, remarks: Remarks { mut notes, mut warnings }, .. } = tallied;
        // Of two groups, each is the other's rest.
        let filled = |table: &Breakdown| table.bins.iter().filter(|bin| bin.sums.documents() > 0).count();
        let pairs = tables.iter().map(|(_, table)| filled(table)).map(|n| if n > 2 { n } else { n.saturating_sub(1) });
        let comparisons = pairs.sum::<usize>() * names.len();
        let level = FALSE_MARK / comparisons.max(1) as f64;
        let table = |(within, Breakdown { name, kind, bins, remarks, .. }): (Option<String>, Breakdown)| {
            let whole: Sums = bins.iter().map(|bin| &bin.sums).sum();
            let middles = estimator.estimate(&whole, &whole);
            let group = |bin: Bin| Group::new(bin, (&whole, &middles), level, estimator);
            let unit = match kind {
                Kind::Groups => Unit::Group,
                Kind::Ranges => Unit::Range,
                Kind::Dates(period, _) => Unit::Period(period),
            };
            Table { column: name, within, unit, groups: bins.into_iter().map(group).collect(), remarks }
        };
        let tables: Vec<Table> = tables.into_iter().map(table).collect();
        for Table { column, remarks, .. } in tables.iter().filter(|table| table.within.is_none()) {
            notes.extend(remarks.iter().map(|remark| format!("column {column:?}: {remark}").into()));
        }
        let Moments { documents, texts, .. } = overall.all;
        if texts == 1 && documents > 1 {
            warnings.push("all the documents are parts of one text, so the intervals say little".into());
        } else if texts < documents {
            notes.push(
                format!("the {documents} documents are parts of {texts} texts, which the intervals allow for").into(),
            );
        }
        let overall = Group::new(overall.clone().bin("(all)".into()), (&overall, &[]), level, estimator);
        Self { names, basis, overall, tables, comparisons, notes, warnings }
    }
}

/// A share with its interval.
type Estimate = (f64, Option<(f64, f64)>);

/// What differs between topics and classes.
trait Estimator {
    /// A group's shares, each with its interval. It is a part of the `whole`.
    fn estimate(&self, group: &Sums, whole: &Sums) -> Vec<Estimate>;

    /// The values whose means are compared, and the place among them of the first topic's or class's.
    fn compared<'a>(&self, sums: &'a Sums) -> (&'a Moments, usize);
}

impl Group {
    /// It is a part of the `whole`, which has the shares `middles`.
    fn new(
        Bin { label, sums }: Bin,
        (whole, middles): (&Sums, &[Estimate]),
        level: f64,
        estimator: &impl Estimator,
    ) -> Self {
        let mut shares = Vec::new();
        if sums.documents() > 0 {
            let ((own, first), (all, _)) = (estimator.compared(&sums), estimator.compared(whole));
            let comparison = Comparison::new(own, all, level);
            for (number, (value, interval)) in estimator.estimate(&sums, whole).into_iter().enumerate() {
                // A correction can turn a small difference around.
                let agrees = |side: &Difference| (value > middles[number].0) == (*side == Difference::Higher);
                shares.push(Share { value, interval, differs: comparison.difference(first + number).filter(agrees) });
            }
        }
        Self { label, documents: sums.documents(), texts: sums.all.texts, shares, examples: sums.examples }
    }
}

impl std::fmt::Debug for Group {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Group({:?}, {} documents, {:?})", self.label, self.documents, self.shares)
    }
}
