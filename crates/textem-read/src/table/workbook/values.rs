//! What a sheet's cells mean.

use calamine::{Data, ExcelDateTime};
use chrono::{NaiveDate, NaiveDateTime};

use crate::table::times::typed_time;
use textem_corpus::{Cell, Time, TimeKind, Typed};

const MILLISECOND: i128 = Time::SECOND / 1000;

pub(super) fn typed(data: Data) -> Typed {
    let plain: Cell = match data {
        Data::DateTime(time) if let Some(time) = serial_time(time) => return typed_time(time),
        Data::DateTimeIso(ref text) if let Some(time) = iso_moment(text) => return typed_time(time),
        Data::DurationIso(ref text) if let Some(time) = iso_duration(text) => return typed_time(time),
        // A formula that failed, as a lookup does with #N/A, gave no value.
        Data::Empty | Data::Error(_) => Cell::Empty,
        Data::Int(integer) => integer.into(),
        Data::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        // These are ids. Their shortest digits, with zeros after them, are what the sheet shows.
        Data::Float(number) if number.fract() == 0.0 && number.abs() < 1e21 => {
            return Typed { number: Some(number), ..Cell::whole(&number.to_string()).into() };
        }
        Data::Float(number) => number.into(),
        Data::DateTime(time) => time.as_f64().into(),
        Data::Bool(truth) => truth.into(),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => text.into(),
    };
    plain.into()
}

/// Excel counts days, and keeps milliseconds. A time of day is a part of day 0.
fn serial_time(time: ExcelDateTime) -> Option<Time> {
    let days = time.as_f64();
    let nanos = |days: f64| (days * 86_400_000.0).round() as i128 * MILLISECOND;
    if !(-3e6..3e6).contains(&days) {
        None
    } else if time.is_duration() {
        Some(Time { kind: TimeKind::Duration, nanos: nanos(days) })
    } else if days < 1.0 {
        (days >= 0.0).then(|| Time { kind: TimeKind::Clock, nanos: nanos(days) })
    } else {
        let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
        let date = NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())?;
        date.and_hms_milli_opt(hour.into(), minute.into(), second.into(), milli.into()).map(moment)
    }
}

/// A sheet does not tell a date from its midnight.
fn moment(moment: NaiveDateTime) -> Time {
    let nanos = i128::from(moment.and_utc().timestamp_micros()) * 1000;
    Time { kind: if nanos % Time::DAY == 0 { TimeKind::Date } else { TimeKind::Local }, nanos }
}

fn iso_moment(text: &str) -> Option<Time> {
    text.parse().or_else(|_| text.parse::<NaiveDate>().map(NaiveDateTime::from)).ok().map(moment)
}

/// OpenDocument writes times of day and durations alike, as `PT09H30M00S`.
fn iso_duration(text: &str) -> Option<Time> {
    let (hours, rest) = text.strip_prefix("PT")?.strip_suffix('S')?.split_once('H')?;
    let (minutes, seconds) = rest.split_once('M')?;
    let [hours, minutes, seconds] = [hours, minutes, seconds].map(|part| part.parse::<f64>().ok());
    let millis = (((hours? * 60.0 + minutes?) * 60.0 + seconds?) * 1000.0).round() as i64;
    let nanos = i128::from(millis) * MILLISECOND;
    Some(Time { kind: if (0..Time::DAY).contains(&nanos) { TimeKind::Clock } else { TimeKind::Duration }, nanos })
}
