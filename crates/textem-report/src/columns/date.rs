//! Dates as people write them. The time of day and its zone are ignored.

use chrono::{DateTime, NaiveDate, Weekday};

use super::timeline::Date;
use crate::Period;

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
const WEEKDAYS: [&str; 7] = [
    "monday montag lundi lunes segunda lunedì maandag",
    "tuesday dienstag mardi martes terça martedì dinsdag",
    "wednesday mittwoch mercredi miércoles quarta mercoledì woensdag",
    "thursday donnerstag jeudi jueves quinta giovedì donderdag",
    "friday freitag vendredi viernes sexta venerdì vrijdag",
    "saturday samstag samedi sábado sabato zaterdag",
    "sunday sonntag dimanche domingo domenica zondag",
];
const FILLERS: &str = "st nd rd th of the at de del er 年 月 日 년 월 일";

/// What a column's name says of the plain numbers in it.
pub struct Hint {
    /// Long ones count from 1970.
    pub timestamps: bool,
    /// Those of four digits are years.
    pub years: bool,
}

impl Hint {
    /// The `name` is in lowercase.
    pub fn of(name: &str) -> Self {
        let timestamps = ["date", "time", "created", "updated", "utc", "_at"].iter().any(|part| name.contains(part));
        let words = "y yr yyyy fy ano anno an jaar when born published released since datum fecha data";
        let years = ["year", "jahr", "année", "annee", "año", "年", "년", "год"].iter().any(|part| name.contains(part))
            || name.split(|letter: char| !letter.is_alphabetic()).any(|word| words.split(' ').any(|own| own == word));
        Self { timestamps, years: years || timestamps }
    }
}

/// The month, from 1, that the one word of a lowercase text names.
pub fn month(text: &str) -> Option<u32> {
    named(text, &MONTHS)
}

/// The same for a day of the week, from Monday.
pub fn weekday(text: &str) -> Option<u32> {
    named(text.trim_end_matches("-feira"), &WEEKDAYS)
}

fn named(text: &str, names: &[&str]) -> Option<u32> {
    let word = text.trim_matches(|letter: char| !letter.is_alphabetic());
    let place = names.iter().position(|names| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word)));
    place.map(|place| place as u32 + 1)
}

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
    let Parts { numbers, month, period } = Parts::of(&text)?;
    let full = |(year, digits): (u32, usize)| match digits {
        2 => Some(year + if year < 69 { 2000 } else { 1900 }),
        _ => (digits == 4).then_some(year),
    };
    let dotted = text.contains('.');
    let (day_first, month_first, year) = match (&numbers[..], month, period) {
        (&[(year, 4), (quarter, 1)] | &[(quarter, 1), (year, 4)], None, Some(Period::Quarter)) => {
            return plain(date(year, (3 * quarter).checked_sub(2)?, 1, Period::Quarter));
        }
        (&[(year, 4), (week, 1..=2)] | &[(week, 1..=2), (year, 4)], None, Some(Period::Week)) => {
            let start = NaiveDate::from_isoywd_opt(year as i32, week, Weekday::Mon).filter(|_| year > 1000);
            return plain(start.map(|start| Date { start, unit: Period::Week }));
        }
        (_, _, Some(_)) => return None,
        // Excel writes a month as `Mar-24`, but `Mar 24` and `24-Mar` are days.
        (&[year @ (_, 2)], Some(month), _)
            if text.starts_with(char::is_alphabetic) && text.contains(['-', '/', '\'', '’']) =>
        {
            let date = date(full(year)?, month, 1, Period::Month);
            (date, date, year)
        }
        (&[(month, 1..=2), (year @ 1900..=2100, 4)], None, _) => return plain(date(year, month, 1, Period::Month)),
        (&[(year, 4)], Some(month), _) => return plain(date(year, month, 1, Period::Month)),
        (&[(year, 4), (month, 1..=2)] | &[(month, 1..=2), (year, 4)], None, _) if !dotted => {
            return plain(date(year, month, 1, Period::Month));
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
        4 => return date(digits.parse().ok().filter(|year| (1500..=2100).contains(year))?, 1, 1, Period::Year),
        8 | 12 | 14 if ("19".."21").contains(&digits) => NaiveDate::parse_from_str(&digits[..8], "%Y%m%d").ok()?,
        length @ (9 | 10 | 12 | 13 | 15 | 16 | 18 | 19) if timestamps => {
            DateTime::from_timestamp(digits[..9 + length % 3].parse().ok()?, 0)?.date_naive()
        }
        _ => return None,
    };
    Some(Date { start, unit: Period::Day })
}

fn day(year: u32, month: u32, day: u32) -> Option<Date> {
    date(year, month, day, Period::Day)
}

fn date(year: u32, month: u32, day: u32, unit: Period) -> Option<Date> {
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
    /// A quarter or a week.
    period: Option<Period>,
}

impl Parts {
    /// `None` if the text has a word that no date has.
    fn of(text: &str) -> Option<Self> {
        let mut parts = Self::default();
        for word in text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()) {
            if let Some(month) = month(word) {
                parts.month = Some(month);
            } else if word == "q" {
                parts.period = Some(Period::Quarter);
            } else if ["w", "wk", "week", "kw"].contains(&word) {
                parts.period = Some(Period::Week);
            } else if weekday(word).is_none() && !FILLERS.split(' ').any(|filler| filler == word) {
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
            (["2024-04", "April 2024", "04/2024"], 4, Period::Month),
            (["Apr-24", "04.2024", "Apr '24"], 4, Period::Month),
            (["2024-W14", "2024W14", "Week 14, 2024"], 4, Period::Week),
            (["Q2 2024", "2024-Q2", "2024q2"], 4, Period::Quarter),
            (["2024", "2024.0", " 2024 "], 1, Period::Year),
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
        for text in [
            "",
            "May",
            "12",
            "1.2.10",
            "1999.12",
            "2024-02-30",
            "Q5 2024",
            "room 3/4/2024",
            "10:30",
            "1709640000",
            "Mar 24",
            "24-Mar",
            "2024-W54",
        ] {
            assert_eq!(read(text, false), None, "{text}");
        }
    }
}
