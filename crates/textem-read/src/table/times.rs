//! Dates and times as cells.

use chrono::{DateTime, Datelike};
use textem_corpus::{Time, TimeKind, Typed};

/// A time, whose plain form is like `2024-03-01 10:20:30.75`, with only as many decimals as it has.
pub(super) fn typed_time(time: Time) -> Typed {
    Typed { plain: written(time).into(), time: Some(time), ..Typed::default() }
}

fn written(Time { kind, mut nanos }: Time) -> String {
    let mut day = String::new();
    if matches!(kind, TimeKind::Date | TimeKind::Local | TimeKind::Utc) {
        let seconds = i64::try_from(nanos.div_euclid(Time::SECOND)).ok();
        // Databases write "forever" as a day that no calendar reaches.
        let Some(date) = seconds.and_then(|seconds| DateTime::from_timestamp(seconds, 0)) else {
            return if nanos < 0 { "-infinity" } else { "infinity" }.into();
        };
        day = format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day());
        if kind == TimeKind::Date {
            return day;
        }
        day.push(' ');
        nanos = nanos.rem_euclid(Time::DAY);
    }
    let (sign, seconds) = (if nanos < 0 { "-" } else { "" }, nanos.abs() / Time::SECOND);
    let decimals = format!(".{:09}", nanos.abs() % Time::SECOND);
    let (decimals, zone) =
        (decimals.trim_end_matches('0').trim_end_matches('.'), if kind == TimeKind::Utc { "+00:00" } else { "" });
    format!("{day}{sign}{:02}:{:02}:{:02}{decimals}{zone}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
