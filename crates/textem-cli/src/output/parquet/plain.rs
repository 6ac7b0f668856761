//! The type of a column that is not copied: the narrowest that holds all of its values, or else text.

use parquet::basic::{LogicalType, Repetition, TimeUnit, Type as Storage};
use parquet::schema::types::Type;
use polars_arrow_format::ipc;
use serde::{Deserialize, Serialize};
use textem_corpus::{Cell, Physical, Time, TimeKind};

/// A cell for the scratch file. A cell's own saved form is JSON, which has neither times nor infinity.
#[derive(Default, Serialize, Deserialize)]
pub(super) enum Plain {
    #[default]
    Empty,
    Boolean(bool),
    Integer(i64),
    Number(f64),
    /// A time and its text.
    Time(Time, String),
    Text(String),
}

impl From<Cell> for Plain {
    fn from(cell: Cell) -> Self {
        match cell {
            Cell::Empty => Self::Empty,
            Cell::Integer(integer) => Self::Integer(integer),
            Cell::Number(number) => Self::Number(number),
            Cell::Json(ref json) if let Ok(truth) = json.parse() => Self::Boolean(truth),
            Cell::Text(text) | Cell::Json(text) => Self::Text(text),
            Cell::Typed(typed) => match typed.time {
                Some(time) => Self::Time(time, typed.plain.to_string()),
                None => typed.plain.into(),
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Empty,
    Boolean,
    Integer,
    /// Integers of which some would be rounded in a column of floats.
    Long,
    Number,
    Date,
    Clock,
    Timestamp {
        is_utc: bool,
    },
    Text,
}

fn micros(time: Time) -> Option<i64> {
    i64::try_from(time.nanos / 1000).ok().filter(|_| time.nanos % 1000 == 0)
}

impl Kind {
    /// The kind of a column that also holds `value`.
    pub fn with(self, value: &Plain) -> Self {
        let own = match *value {
            Plain::Empty => return self,
            Plain::Boolean(_) => Self::Boolean,
            Plain::Integer(integer) if integer.unsigned_abs() >> f64::MANTISSA_DIGITS > 0 => Self::Long,
            Plain::Integer(_) => Self::Integer,
            Plain::Number(_) => Self::Number,
            Plain::Time(time, _) if micros(time).is_some() => match time.kind {
                TimeKind::Date => Self::Date,
                TimeKind::Clock => Self::Clock,
                TimeKind::Local | TimeKind::Utc => Self::Timestamp { is_utc: time.kind == TimeKind::Utc },
                TimeKind::Duration => Self::Text,
            },
            Plain::Time(..) | Plain::Text(_) => Self::Text,
        };
        match (self, own) {
            _ if self == Self::Empty || self == own => own,
            (Self::Integer, wider @ (Self::Long | Self::Number))
            | (wider @ (Self::Long | Self::Number), Self::Integer)
            | (Self::Date, wider @ Self::Timestamp { is_utc: false })
            | (wider @ Self::Timestamp { is_utc: false }, Self::Date) => wider,
            _ => Self::Text,
        }
    }

    pub fn value(self, value: Plain) -> Option<Physical> {
        let text = |text: String| Physical::Bytes(text.into());
        Some(match (self, value) {
            (_, Plain::Empty) => return None,
            (_, Plain::Text(value)) => text(value),
            (Self::Text, Plain::Boolean(truth)) => text(truth.to_string()),
            (Self::Text, Plain::Integer(integer)) => text(integer.to_string()),
            (Self::Text, Plain::Number(number)) => text(Cell::Number(number).to_string()),
            (Self::Text, Plain::Time(_, written)) => text(written),
            (Self::Number, Plain::Integer(integer)) => Physical::Double(integer as f64),
            (Self::Date, Plain::Time(time, _)) => Physical::Int32((time.nanos / Time::DAY) as i32),
            (_, Plain::Boolean(truth)) => Physical::Boolean(truth),
            (_, Plain::Integer(integer)) => Physical::Int64(integer),
            (_, Plain::Number(number)) => Physical::Double(number),
            (_, Plain::Time(time, _)) => Physical::Int64(micros(time)?),
        })
    }

    pub fn field(self, name: &str) -> parquet::errors::Result<Type> {
        let (storage, logical) = match self {
            Self::Boolean => (Storage::BOOLEAN, None),
            Self::Integer | Self::Long => (Storage::INT64, None),
            Self::Number => (Storage::DOUBLE, None),
            Self::Date => (Storage::INT32, Some(LogicalType::Date)),
            Self::Clock => (Storage::INT64, Some(LogicalType::time(false, TimeUnit::MICROS))),
            Self::Timestamp { is_utc } => (Storage::INT64, Some(LogicalType::timestamp(is_utc, TimeUnit::MICROS))),
            Self::Empty | Self::Text => (Storage::BYTE_ARRAY, Some(LogicalType::String)),
        };
        Type::primitive_type_builder(name, storage)
            .with_logical_type(logical)
            .with_repetition(Repetition::OPTIONAL)
            .build()
    }

    pub fn arrow_type(self) -> ipc::Type {
        let unit = ipc::TimeUnit::Microsecond;
        match self {
            Self::Boolean => ipc::Type::Bool(Box::default()),
            Self::Integer | Self::Long => ipc::Type::Int(ipc::Int { bit_width: 64, is_signed: true }.into()),
            Self::Number => ipc::Type::FloatingPoint(ipc::FloatingPoint { precision: ipc::Precision::Double }.into()),
            Self::Date => ipc::Type::Date(ipc::Date { unit: ipc::DateUnit::Day }.into()),
            Self::Clock => ipc::Type::Time(ipc::Time { unit, bit_width: 64 }.into()),
            Self::Timestamp { is_utc } => {
                ipc::Type::Timestamp(ipc::Timestamp { unit, timezone: is_utc.then(|| "UTC".into()) }.into())
            }
            Self::Empty | Self::Text => ipc::Type::Utf8(Box::default()),
        }
    }
}
