//! A column read as dates, in bins that suit their span.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};

use super::sums::{Bin, Sums, Text};
use crate::{ColumnProblem, Period};

/// The unit is the finest that needs no more bins than this.
const MOST_BINS: i32 = 62;
/// Past so many different dates, days are merged into months, and then months into years.
const MOST_DATES: usize = 1500;
/// The most bins of a period that was asked for.
const MOST_PERIODS: usize = 5000;

/// A day, or the first day of a longer period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub start: NaiveDate,
    pub unit: Period,
}

impl Period {
    pub(crate) const ALL: [Self; 7] =
        [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year, Self::Decade, Self::Century];

    /// Its name, and its length in days or else in months.
    pub(crate) fn describe(self) -> (&'static str, i32) {
        [("day", 1), ("week", 7), ("month", 1), ("quarter", 3), ("year", 12), ("decade", 120), ("century", 1200)]
            [self as usize]
    }

    /// The number of the period that holds a day. Weeks start on Monday.
    fn period(self, day: NaiveDate) -> i32 {
        let count = if self <= Self::Week { day.num_days_from_ce() - 1 } else { 12 * day.year() + day.month0() as i32 };
        count / self.describe().1
    }

    fn start(self, period: i32) -> NaiveDate {
        let count = period * self.describe().1;
        let start = match self {
            Self::Day | Self::Week => NaiveDate::from_num_days_from_ce_opt(count + 1),
            _ => NaiveDate::from_ymd_opt(count / 12, count as u32 % 12 + 1, 1),
        };
        start.expect("years have four digits")
    }

    fn label(self, period: i32) -> String {
        let start = self.start(period);
        match self {
            Self::Day | Self::Week => start.format("%b %-d, %Y").to_string(),
            Self::Month => start.format("%b %Y").to_string(),
            Self::Quarter => format!("Q{} {}", start.month0() / 3 + 1, start.year()),
            Self::Year => start.year().to_string(),
            Self::Decade | Self::Century => format!("{}s", start.year()),
        }
    }
}

pub struct Timeline {
    dates: BTreeMap<Date, Sums>,
    finest: Period,
    /// The period that was asked for.
    wanted: Option<Period>,
}

impl Timeline {
    pub fn new(wanted: Option<Period>) -> Self {
        Self { dates: BTreeMap::new(), finest: wanted.unwrap_or(Period::Day), wanted }
    }

    pub fn add(&mut self, date: Date, text: &Text, examples: usize) {
        self.sums(date).add_with(text, examples);
        let most = if self.wanted.is_some() { MOST_PERIODS } else { MOST_DATES };
        if self.dates.len() > most && self.finest < Period::Year {
            self.finest = if self.finest < Period::Month { Period::Month } else { Period::Year };
            std::mem::take(&mut self.dates).into_iter().for_each(|(date, sums)| self.sums(date).merge(&sums));
        }
    }

    fn sums(&mut self, date: Date) -> &mut Sums {
        let unit = date.unit.max(self.finest);
        self.dates.entry(Date { start: unit.start(unit.period(date.start)), unit }).or_default()
    }

    pub fn documents(&self) -> usize {
        self.dates.values().map(Sums::documents).sum()
    }

    /// Bins for every period from the first to the last, and remarks on how many of all `documents` are in none.
    pub fn bins(&self, documents: usize) -> Result<(Period, Vec<Bin>, Vec<String>), ColumnProblem> {
        let ((first, last), dated) = (self.span(), self.documents());
        let suits = |unit: &Period, most: i32| {
            let vague = self.dates.iter().filter(|(date, _)| date.unit > *unit).map(|(_, sums)| sums.documents());
            20 * vague.sum::<usize>() <= dated && unit.period(last) - unit.period(first) < most
        };
        let most = MOST_BINS.min((dated / 10).clamp(12, 1000) as i32);
        // Monthly figures are often dated to one day of their month.
        let is_monthly = first != last && self.dates.keys().all(|date| date.start.day() == first.day());
        let mut units = Period::ALL.into_iter().filter(|unit| !is_monthly || *unit >= Period::Month);
        let unit = match self.wanted {
            Some(wanted) if suits(&wanted, MOST_PERIODS as i32) => wanted,
            Some(_) => return Err(ColumnProblem::Period { most: MOST_PERIODS }),
            None => units.find(|unit| suits(unit, most)).unwrap_or(Period::Century),
        };
        let periods = unit.period(first)..=unit.period(last);
        let mut bins: BTreeMap<i32, Sums> = periods.map(|period| (period, Sums::default())).collect();
        let (mut vague, mut far) = (0, 0);
        for (date, sums) in &self.dates {
            match bins.get_mut(&unit.period(date.start)) {
                _ if date.unit > unit => vague += sums.documents(),
                Some(bin) => bin.merge(sums),
                None => far += sums.documents(),
            }
        }
        let left_out =
            [(documents - dated + vague, "with no date, or too vague a one"), (far, "dated far from the rest")];
        let remarks = left_out.iter().filter(|(count, _)| *count > 0);
        let remarks = remarks.map(|(count, cause)| format!("Left out: {count} {cause}.")).collect();
        Ok((unit, bins.into_iter().map(|(period, sums)| sums.bin(unit.label(period))).collect(), remarks))
    }

    /// Its documents in the same bins as a larger `whole`'s.
    pub fn bins_like(&self, unit: Period, whole: &[Bin]) -> Vec<Bin> {
        let mut own = BTreeMap::<String, Sums>::new();
        for (date, sums) in self.dates.iter().filter(|(date, _)| date.unit <= unit) {
            own.entry(unit.label(unit.period(date.start))).or_default().merge(sums);
        }
        whole.iter().map(|bin| own.remove(&bin.label).unwrap_or_default().bin(bin.label.clone())).collect()
    }

    /// The first and the last date, less a few far-off ones, such as 1900-01-01 for "unknown".
    fn span(&self) -> (NaiveDate, NaiveDate) {
        let after = |skipped: usize| {
            let mut seen = 0;
            let found = self.dates.iter().find(|(_, sums)| {
                seen += sums.documents();
                seen > skipped
            });
            found.map(|(date, _)| date.start).unwrap_or_default()
        };
        let documents = self.documents();
        let (low, high) = (after(documents / 50), after(documents.saturating_sub(documents / 50 + 1)));
        let reach = (2 * (high - low).num_days()).max(366);
        let is_near = |day: &NaiveDate| (low - *day).num_days() <= reach && (*day - high).num_days() <= reach;
        let mut near = self.dates.keys().map(|date| date.start).filter(is_near);
        (near.next().unwrap_or(low), near.next_back().unwrap_or(high))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_days_take_bounded_memory_and_none_is_lost() {
        let mut timeline = Timeline::new(None);
        let days = NaiveDate::from_ymd_opt(2000, 1, 1).unwrap().iter_days().take_while(|day| day.year() < 2020);
        days.for_each(|start| timeline.add(Date { start, unit: Period::Day }, &Text::of(&[1.0]), 0));
        let (unit, bins, remarks) = timeline.bins(7305).unwrap();
        assert_eq!((timeline.dates.len(), unit, bins.len(), remarks.len()), (240, Period::Year, 20, 0));
        assert_eq!((&*bins[4].label, bins[4].sums.documents(), bins[5].sums.documents()), ("2004", 366, 365));
    }
}
