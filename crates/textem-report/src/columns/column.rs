//! One column, tallied as groups, as numbers and as dates at once.

use textem_corpus::{Body, Cell, Record, message};

use super::date::{self, Reading};
use super::groups::{Groups, Numbers};
use super::sums::{Bin, Sums, Text};
use super::timeline::Timeline;
use super::{Breakdown, Grouping, Kind, order};
use crate::page::brief;
use crate::privacy::Source;
use crate::{ColumnProblem, DateOrder, Period, Remarks, Result};

pub const BLANK: &str = "(blank)";
/// A column holds dates, or numbers, if this share of its values with a digit are such, and a quarter of all. The
/// others are taken for `N/A` and the like.
const MOSTLY: f64 = 0.9;
/// Up to so many different numbers are groups, like the stars of a review.
const FEW_NUMBERS: usize = 24;
/// A longer value, in bytes, is prose and no name of a group.
const LONGEST: usize = 1000;
/// The sums that a column's groups may take. A column that was asked for may take eight times as many.
const SUMS: usize = 1 << 19;
/// The many narrow bins of numbers and dates each keep about so many examples.
const NARROW_EXAMPLES: usize = 40;

pub struct Column {
    pub name: String,
    pub key: String,
    /// The user asked for it.
    pub is_named: bool,
    /// The documents that have no value.
    blank: Sums,
    /// Those that have one.
    filled: usize,
    /// Values with a digit.
    figures: usize,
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
    /// What its name says it holds.
    hint: date::Hint,
    day_first: Timeline,
    month_first: Timeline,
    /// Dates that can be read in both orders, only day first, and only month first.
    orders: [usize; 3],
    short_years: bool,
    /// Dates that are four digits and no more.
    bare_years: usize,
    narrow_examples: usize,
}

impl Column {
    /// The documents that came before it are `blank`.
    pub fn new(name: &str, key: String, is_named: bool, grouping: &Grouping, blank: Sums) -> Self {
        Self {
            name: name.to_owned(),
            is_named,
            blank,
            filled: 0,
            figures: 0,
            texts: 0,
            labels: 0,
            ids: 0,
            groups: Some(Groups::default()),
            most_groups: (SUMS / grouping.width).clamp(200, 10_000) * if is_named { 8 } else { 1 },
            numbers: Numbers::new(500),
            hint: date::Hint::of(&key),
            day_first: Timeline::new(grouping.period),
            month_first: Timeline::new(grouping.period),
            orders: [0; 3],
            short_years: false,
            bare_years: 0,
            narrow_examples: (NARROW_EXAMPLES / grouping.width).clamp(1, 3),
            key,
        }
    }

    /// A `source` is given for a page without text.
    pub fn add(&mut self, cell: Option<&Cell>, record: &Record, source: Option<Source>, added: &Text) {
        let Some(cell) = cell else { return self.blank.add(added) };
        let (text, documents) = (cell.text(), added.all.documents);
        let those = |holds: bool| documents * usize::from(holds);
        self.filled += documents;
        self.figures += those(text.contains(|letter: char| letter.is_ascii_digit()));
        // Several text columns are joined by blank lines.
        let is_part = |body: &str| {
            body.strip_prefix(&*text).is_some_and(|rest| rest.is_empty() || rest.starts_with("\n\n"))
                || body.strip_suffix(&*text).is_some_and(|rest| rest.ends_with("\n\n"))
                || source.is_some() && body.contains(&format!("\n\n{text}\n\n"))
        };
        self.texts += those(text.len() > LONGEST || matches!(&record.body, Body::Text(body) if is_part(body)));
        self.labels += those(record.label.as_ref().is_some_and(|label| label.text().trim() == text.trim()));
        // The parts of a split text add `#1`, `#2` and so on to its id.
        let is_id = |id: &str| id.strip_prefix(&*text).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'));
        self.ids += those(source.is_some() && is_id(&record.id.text()));
        if text.len() > LONGEST {
            return;
        }
        let whole = text.strip_suffix("#1").filter(|_| self.key == "id").map(Cell::from);
        self.groups.iter_mut().for_each(|groups| groups.add(whole.as_ref().unwrap_or(cell), source, added));
        self.groups.take_if(|groups| groups.len() > self.most_groups);
        if let Some(number) = order::number(cell) {
            self.numbers.signs.get_or_insert_with(|| order::signs(&text));
            self.numbers.add(number, added, self.narrow_examples);
        }
        if let Some(Reading { day_first, month_first, short_year }) = date::read(&text, self.hint.timestamps) {
            day_first.into_iter().for_each(|date| self.day_first.add(date, added, self.narrow_examples));
            month_first.into_iter().for_each(|date| self.month_first.add(date, added, self.narrow_examples));
            self.short_years |= short_year;
            self.bare_years += those(day_first.is_some_and(|date| date.unit == Period::Year));
            if day_first != month_first {
                self.orders[usize::from(month_first.is_none()) + 2 * usize::from(day_first.is_none())] += documents;
            }
        }
    }

    /// Whether it is where the documents' text came from.
    pub fn is_text(&self) -> bool {
        2 * self.texts > self.filled
    }

    /// Whether it is where the documents' ids came from.
    pub fn is_id(&self) -> bool {
        self.key == "id" || 2 * self.ids > self.filled
    }

    /// Whether it has values, and they are not the documents' text or labels.
    pub fn is_candidate(&self) -> bool {
        2 * self.labels < self.filled && !self.is_text()
    }

    /// No breakdown if it does not group the documents, and two if its dates are ambiguous.
    pub fn finish(self, grouping: &Grouping, remarks: &mut Remarks) -> Result<Vec<Breakdown>> {
        let (name, filled) = (brief(&self.name), self.filled);
        let mostly = |count: usize| count > 0 && count as f64 >= MOSTLY * self.figures as f64 && 4 * count >= filled;
        let (distinct, dates) = (self.groups.as_ref().map_or(usize::MAX, Groups::len), self.day_first.documents());
        // Prices and postcodes have four digits too.
        let are_years = self.hint.years || grouping.period.is_some() && self.is_named && grouping.by.len() == 1;
        if distinct > 1 && mostly(dates + self.orders[2]) && (are_years || self.bare_years < dates + self.orders[2]) {
            let mut timelines = self.timelines(grouping, remarks)?;
            timelines.retain(|timeline| self.is_named || timeline.bins.len() > 1);
            return Ok(timelines);
        }
        let (kind, mut bins) = match &self.groups {
            _ if mostly(self.numbers.documents()) && distinct > FEW_NUMBERS => (Kind::Ranges, self.numbers.bins()),
            Some(groups) if groups.are_all_private() => return Err(ColumnProblem::UniqueValues.of(&name)),
            Some(groups) if self.is_named || distinct <= filled / 2 => (Kind::Groups, groups.bins(grouping.listed)),
            None if self.is_named => return Err(ColumnProblem::TooManyValues { most: self.most_groups }.of(&name)),
            _ => return Ok(Vec::new()),
        };
        let unread = filled - bins.iter().map(|bin| bin.sums.documents()).sum::<usize>();
        let cause = if kind == Kind::Ranges { "no number" } else { "too long" };
        let remarks = Vec::from_iter((unread > 0).then(|| format!("Left out: {unread} whose value is {cause}.")));
        bins.extend(self.blanks());
        Ok(Vec::from_iter((self.is_named || bins.len() > 1).then_some(Breakdown {
            key: self.key,
            name,
            kind,
            bins,
            remarks,
        })))
    }

    /// The bins of some of the documents, read as those of all were for the `whole`.
    pub fn bins_like(&self, whole: &Breakdown) -> Vec<Bin> {
        let mut bins = match whole.kind {
            Kind::Dates(period, order) => return self.timeline(order).bins_like(period, &whole.bins),
            Kind::Ranges => self.numbers.bins(),
            Kind::Groups => self.groups.as_ref().map(|groups| groups.bins(None)).unwrap_or_default(),
        };
        bins.extend(self.blanks());
        bins
    }

    fn blanks(&self) -> Option<Bin> {
        (self.blank.documents() > 0).then(|| self.blank.clone().bin(BLANK.into()))
    }

    fn timeline(&self, order: DateOrder) -> &Timeline {
        if order == DateOrder::DayFirst { &self.day_first } else { &self.month_first }
    }

    fn timelines(&self, grouping: &Grouping, remarks: &mut Remarks) -> Result<Vec<Breakdown>> {
        let name = brief(&self.name);
        let read = |order: DateOrder, name: String| {
            let documents = self.filled + self.blank.documents();
            let (period, bins, mut remarks) = self.timeline(order).bins(documents).map_err(|fault| fault.of(&name))?;
            let reading = match order {
                DateOrder::DayFirst => "Dates are read day first: 03/04 is 3 April.",
                DateOrder::MonthFirst => "Dates are read month first: 03/04 is March 4.",
            };
            remarks.extend((self.orders != [0; 3]).then(|| reading.to_owned()));
            let years = "A year of two digits is taken to come last, and to lie between 1969 and 2068.";
            remarks.extend(self.short_years.then(|| years.to_owned()));
            Ok::<_, crate::Error>(Breakdown {
                key: self.key.clone(),
                name,
                kind: Kind::Dates(period, order),
                bins,
                remarks,
            })
        };
        let order = grouping.date_order.or(match self.orders {
            [either, 0, 0] if either > 0 => None,
            [_, _, 0] => Some(DateOrder::DayFirst),
            [_, 0, _] => Some(DateOrder::MonthFirst),
            _ => None,
        });
        if let Some(order) = order {
            return Ok(vec![read(order, name)?]);
        }
        let problem = if self.orders[1] > 0 { "mix day first and month first" } else { "could be day or month first" };
        remarks.warnings.push(message!(
            "the dates in {} {}, so both readings are shown; choose one with <date_order>",
            format!("{name:?}"),
            problem
        ));
        Ok(vec![
            read(DateOrder::DayFirst, format!("{name} (if day first)"))?,
            read(DateOrder::MonthFirst, format!("{name} (if month first)"))?,
        ])
    }
}
