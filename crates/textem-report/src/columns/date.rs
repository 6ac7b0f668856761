//! Dates as people write them. The time of day and its zone are ignored.

use chrono::{DateTime, NaiveDate};

use super::timeline::{Date, Unit};

/// In English, German, French, Spanish, Portuguese, Italian and Dutch. Three letters or more stand for a name.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: &str = "st nd rd th of the at de del er 年 月 日 년 월 일";

/// What a value means under each order of day and month. At least one is a date.
#[derive(Debug, PartialEq)]
pub struct Reading {
    pub day_first: Option<Date>,
    pub month_first: Option<Date>,
    /// The year has two digits.
    pub short_year: bool,
}

/// Reads a date. With `timestamps`, so is a count of seconds, or milli-, micro- or nanoseconds, since 1970.
pub fn read(text: &str, timestamps: bool) -> Option<Reading> {
    let text = text.trim();
    let text = text.strip_suffix(".0").unwrap_or(text);
    if text.len() > 64 || !text.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let plain = |date: Option<Date>| Some(Reading { day_first: Some(date?), month_first: date, short_year: false });
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match text.split_once(['.', 'T']) {
        None if is_digits(text) => return plain(from_digits(text, timestamps)),
        // A fraction of a second, or the time in ISO 8601's basic format, follows.
        Some((digits, _)) if is_digits(digits) && digits.len() >= 8 => return plain(from_digits(digits, timestamps)),
        _ => {}
    }
    let text = without_time(text).to_lowercase();
    let Parts { numbers, month, quarter } = Parts::of(&text)?;
    let full = |(year, digits): (u32, usize)| match digits {
        2 => Some(year + if year < 69 { 2000 } else { 1900 }),
        _ => (digits == 4).then_some(year),
    };
    let dotted = text.contains('.');
    let (day_first, month_first, year) = match (&numbers[..], month, quarter) {
        (&[(year, 4), (quarter, 1)] | &[(quarter, 1), (year, 4)], None, true) => {
            return plain(date(year, (3 * quarter).checked_sub(2)?, 1, Unit::Quarter));
        }
        (_, _, true) => return None,
        (&[(year, 4)], Some(month), _) => return plain(date(year, month, 1, Unit::Month)),
        (&[(year, 4), (month, 1..=2)] | &[(month, 1..=2), (year, 4)], None, _) if !dotted => {
            return plain(date(year, month, 1, Unit::Month));
        }
        (&[(year, 4), (number, 1..=2)], Some(month), _) | (&[(year, 4), (month, 1..=2), (number, 1..=2)], None, _) => {
            return plain(day(year, month, number));
        }
        (&[(number, 1..=2), year], Some(month), _) => {
            (day(full(year)?, month, number), day(full(year)?, month, number), year)
        }
        // 1.2.10 is a version.
        (&[(_, a), (_, b), (_, 2)], None, _) if dotted && a + b < 4 => return None,
        (&[(a, 1..=2), (b, 1..=2), year], None, _) => (day(full(year)?, b, a), day(full(year)?, a, b), year),
        _ => return None,
    };
    day_first.or(month_first).map(|_| Reading { day_first, month_first, short_year: year.1 == 2 })
}

/// A year, a day such as 20240305 with or without its time, or a timestamp.
fn from_digits(digits: &str, timestamps: bool) -> Option<Date> {
    let start = match digits.len() {
        4 => return date(digits.parse().ok().filter(|year| (1500..=2100).contains(year))?, 1, 1, Unit::Year),
        8 | 12 | 14 if ("19".."21").contains(&digits) => NaiveDate::parse_from_str(&digits[..8], "%Y%m%d").ok()?,
        length @ (9 | 10 | 12 | 13 | 15 | 16 | 18 | 19) if timestamps => {
            DateTime::from_timestamp(digits[..9 + length % 3].parse().ok()?, 0)?.date_naive()
        }
        _ => return None,
    };
    Some(Date { start, unit: Unit::Day })
}

fn day(year: u32, month: u32, day: u32) -> Option<Date> {
    date(year, month, day, Unit::Day)
}

fn date(year: u32, month: u32, day: u32, unit: Unit) -> Option<Date> {
    NaiveDate::from_ymd_opt(year as i32, month, day).filter(|_| year >= 1000).map(|start| Date { start, unit })
}

/// Cuts out the time and all that follows it, but for a year.
fn without_time(text: &str) -> String {
    let Some((before, after)) = text.split_once(':') else { return text.to_owned() };
    let before = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let before = before.strip_suffix('T').unwrap_or(before);
    let is_year = |word: &&str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    format!("{before} {}", after.split_whitespace().skip(1).find(is_year).unwrap_or_default())
}

#[derive(Default)]
struct Parts {
    /// Each with its count of digits.
    numbers: Vec<(u32, usize)>,
    month: Option<u32>,
    quarter: bool,
}

impl Parts {
    /// `None` if the text has a word that no date has.
    fn of(text: &str) -> Option<Self> {
        let mut parts = Self::default();
        for word in text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()) {
            let among = |names: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
            if let Some(month) = MONTHS.into_iter().position(among) {
                parts.month = Some(month as u32 + 1);
            } else if word == "q" {
                parts.quarter = true;
            } else if !among(WEEKDAYS) && !FILLERS.split(' ').any(|filler| filler == word) {
                return None;
            }
        }
        for digits in text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty()) {
            parts.numbers.push((digits.parse().ok()?, digits.len()));
        }
        Some(parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_read_in_all_common_spellings() {
        let spellings = "2024-03-05|2024/3/5|2024.03.05|20240305|2024-03-05T23:10:00-08:00|2024-03-05 09:00:00.123 UTC|\
            5 March 2024|March 5th, 2024|Mar. 5, 2024 at 3:10 PM|05-Mar-2024|Tue, 5 Mar 2024 10:00:00 +0100|\
            Tue Mar 05 10:00:00 +0000 2024|5. März 2024|5 de marzo de 2024|2024年3月5日|2024년 3월 5일|1709640000|\
            1709640000000|1709640000000000000|1709640000.25|202403051200|20240305120000|20240305T120000Z|5 Mar 24";
        for text in spellings.split('|') {
            let reading = read(text, true).unwrap_or_else(|| panic!("{text}"));
            assert_eq!([reading.day_first, reading.month_first], [day(2024, 3, 5); 2], "{text}");
        }
    }

    #[test]
    fn longer_periods_keep_their_unit() {
        for (texts, month, unit) in [
            (["2024-04", "April 2024", "04/2024"], 4, Unit::Month),
            (["Q2 2024", "2024-Q2", "2024q2"], 4, Unit::Quarter),
            (["2024", "2024.0", " 2024 "], 1, Unit::Year),
        ] {
            texts.iter().for_each(|text| assert_eq!(read(text, false).unwrap().day_first, date(2024, month, 1, unit)));
        }
    }

    #[test]
    fn both_orders_are_kept_where_both_are_possible() {
        let both = |text| read(text, false).map(|reading| [reading.day_first, reading.month_first]).unwrap();
        assert_eq!(both("03/04/2024"), [day(2024, 4, 3), day(2024, 3, 4)]);
        assert_eq!(both("13.04.99 10:30"), [day(1999, 4, 13), None]);
        assert_eq!(both("4/13/2024"), [None, day(2024, 4, 13)]);
    }

    #[test]
    fn other_values_are_no_dates() {
        for text in
            ["", "May", "12", "1.2.10", "1999.12", "2024-02-30", "Q5 2024", "room 3/4/2024", "10:30", "1709640000"]
        {
            assert_eq!(read(text, false), None, "{text}");
        }
    }
}
