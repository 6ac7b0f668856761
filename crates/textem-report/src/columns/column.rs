//! One column, tallied as groups, as numbers and as dates at once.

use textem_corpus::{Body, Cell, Record, message};

use super::Breakdown;
use super::date::{self, Reading};
use super::groups::{Groups, Numbers};
use super::sums::Sums;
use super::timeline::Timeline;
use crate::page::brief;
use crate::privacy::Source;
use crate::{ColumnProblem, DateOrder, Report, ReportOptions, Result};

/// A column holds dates, or numbers, if this share of its values are such.
const MOSTLY: f64 = 0.9;
/// Up to so many different numbers are groups, like the stars of a review.
const FEW_NUMBERS: usize = 24;
/// A longer value, in bytes, is prose and no name of a group.
const LONGEST: usize = 1000;
/// The sums that a column's groups may take. A column that was asked for may take eight times as many.
const SUMS: usize = 1 << 20;

pub struct Column {
    pub name: String,
    pub key: String,
    /// The user asked for it.
    pub is_named: bool,
    /// The documents that have a value.
    filled: Sums,
    /// Values that are the document's own text, or a part of it.
    texts: usize,
    /// Values that are the document's label.
    labels: usize,
    /// Values that are the document's id.
    ids: usize,
    /// `None` once there are too many.
    groups: Option<Groups>,
    most_groups: usize,
    numbers: Numbers,
    names_a_time: bool,
    day_first: Timeline,
    month_first: Timeline,
    /// Dates that can be read in both orders, only day first, and only month first.
    orders: [usize; 3],
    short_years: bool,
}

impl Column {
    pub fn new(name: &str, key: String, is_named: bool, width: usize) -> Self {
        Self {
            name: name.to_owned(),
            is_named,
            filled: Sums::default(),
            texts: 0,
            labels: 0,
            ids: 0,
            groups: Some(Groups::default()),
            most_groups: (SUMS / width).clamp(200, 10_000) * if is_named { 8 } else { 1 },
            numbers: Numbers::new(500),
            names_a_time: ["date", "time", "created", "updated", "utc", "_at"].iter().any(|part| key.contains(part)),
            day_first: Timeline::default(),
            month_first: Timeline::default(),
            orders: [0; 3],
            short_years: false,
            key,
        }
    }

    /// A `source` is given for a page without text.
    pub fn add(&mut self, cell: &Cell, record: &Record, source: Option<Source>, shares: &[f32]) {
        self.filled.add(shares);
        let text = cell.text();
        // Several text columns are joined by blank lines.
        let is_part = |body: &str| {
            body.strip_prefix(&*text).is_some_and(|rest| rest.is_empty() || rest.starts_with("\n\n"))
                || body.strip_suffix(&*text).is_some_and(|rest| rest.ends_with("\n\n"))
                || source.is_some() && body.contains(&format!("\n\n{text}\n\n"))
        };
        self.texts += usize::from(text.len() > LONGEST || matches!(&record.body, Body::Text(body) if is_part(body)));
        self.labels += usize::from(record.label.as_ref().is_some_and(|label| label.text().trim() == text.trim()));
        // The parts of a split text add `#1`, `#2` and so on to its id.
        let is_id = |id: &str| id.strip_prefix(&*text).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'));
        self.ids += usize::from(source.is_some() && is_id(&record.id.text()));
        if text.len() > LONGEST {
            return;
        }
        self.groups.iter_mut().for_each(|groups| groups.add(cell, source, shares));
        self.groups.take_if(|groups| groups.len() > self.most_groups);
        cell.number().into_iter().for_each(|number| self.numbers.add(number, shares));
        if let Some(Reading { day_first, month_first, short_year }) = date::read(&text, self.names_a_time) {
            day_first.into_iter().for_each(|date| self.day_first.add(date, shares));
            month_first.into_iter().for_each(|date| self.month_first.add(date, shares));
            self.short_years |= short_year;
            if day_first != month_first {
                self.orders[usize::from(month_first.is_none()) + 2 * usize::from(day_first.is_none())] += 1;
            }
        }
    }

    /// Whether it is where the documents' text came from.
    pub fn is_text(&self) -> bool {
        2 * self.texts > self.filled.documents
    }

    /// Whether it is where the documents' ids came from.
    pub fn is_id(&self) -> bool {
        self.key == "id" || 2 * self.ids > self.filled.documents
    }

    /// Whether it has values, and they are not the documents' text or labels.
    pub fn is_candidate(&self) -> bool {
        2 * self.labels < self.filled.documents && !self.is_text()
    }

    /// No breakdown if it does not group the documents, and two if its dates are ambiguous.
    pub fn finish(self, overall: &Sums, options: &ReportOptions, report: &mut Report) -> Result<Vec<Breakdown>> {
        let (name, filled) = (brief(&self.name), self.filled.documents);
        let mostly = |count: usize| count > 0 && count as f64 >= MOSTLY * filled as f64;
        let (distinct, numbers) = (self.groups.as_ref().map_or(usize::MAX, Groups::len), self.numbers.documents());
        if distinct > 1 && mostly(self.day_first.documents() + self.orders[2]) {
            let mut timelines = self.timelines(overall.documents, options.date_order, report);
            timelines.retain(|timeline| self.is_named || timeline.bins.len() > 1);
            return Ok(timelines);
        }
        let (unit, mut bins) = match self.groups {
            _ if mostly(numbers) && distinct > FEW_NUMBERS => ("range", self.numbers.bins()),
            Some(groups) if groups.are_all_private() => {
                return Err(ColumnProblem::UniqueValues.of(&name));
            }
            Some(groups) if self.is_named || distinct <= filled / 2 => ("group", groups.bins()),
            None if self.is_named => {
                return Err(ColumnProblem::TooManyValues { most: self.most_groups }.of(&name));
            }
            _ => return Ok(Vec::new()),
        };
        let unread = filled - bins.iter().map(|bin| bin.documents).sum::<usize>();
        let cause = if unit == "range" { "no number" } else { "too long" };
        let remarks = Vec::from_iter((unread > 0).then(|| format!("Left out: {unread} whose value is {cause}.")));
        if filled < overall.documents {
            bins.push(overall.without(&self.filled).bin("(blank)".into()));
        }
        Ok(Vec::from_iter((self.is_named || bins.len() > 1).then_some(Breakdown { name, unit, bins, remarks })))
    }

    fn timelines(&self, documents: usize, order: Option<DateOrder>, report: &mut Report) -> Vec<Breakdown> {
        let name = brief(&self.name);
        let read = |order: DateOrder, name: String| {
            let (timeline, remark) = match order {
                DateOrder::DayFirst => (&self.day_first, "Dates are read day first: 03/04 is 3 April."),
                DateOrder::MonthFirst => (&self.month_first, "Dates are read month first: 03/04 is March 4."),
            };
            let mut breakdown = timeline.breakdown(name, documents);
            breakdown.remarks.extend((self.orders != [0; 3]).then(|| remark.to_owned()));
            let years = "A year of two digits is taken to come last, and to lie between 1969 and 2068.";
            breakdown.remarks.extend(self.short_years.then(|| years.to_owned()));
            breakdown
        };
        let order = order.or(match self.orders {
            [either, 0, 0] if either > 0 => None,
            [_, _, 0] => Some(DateOrder::DayFirst),
            [_, 0, _] => Some(DateOrder::MonthFirst),
            _ => None,
        });
        if let Some(order) = order {
            let breakdown = read(order, name.clone());
            report.notes.extend(breakdown.remarks.iter().map(|remark| format!("column {name:?}: {remark}").into()));
            return vec![breakdown];
        }
        let problem = if self.orders[1] > 0 { "mix day first and month first" } else { "could be day or month first" };
        report.warnings.push(message!(
            "the dates in {} {}, so both readings are shown; choose one with <date_order>",
            format!("{name:?}"),
            problem
        ));
        vec![
            read(DateOrder::DayFirst, format!("{name} (if day first)")),
            read(DateOrder::MonthFirst, format!("{name} (if month first)")),
        ]
    }
}
