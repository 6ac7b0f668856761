//! What Parquet's entries mean: a leaf's value by its annotation, and lists, maps and groups as JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::Encoding;
use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit};
use parquet::schema::types::Type;

use crate::table::times::typed_time;
use textem_corpus::{Cell, Entry, Physical, Time, TimeKind, Typed};

/// The Julian day of 1970-01-01, by which INT96 counts.
const JULIAN_EPOCH: i128 = 2_440_588;
/// Far more than the 32 of the widest decimals in use. Printing takes quadratic time.
const DECIMAL_BYTES: usize = 512;

pub(super) struct Decoder {
    /// For strings that the file does not mark as UTF-8, or marks so wrongly.
    pub encoding: Option<&'static Encoding>,
    /// Set when bytes are no text, and are given in Base64.
    pub met_binary: bool,
}

/// The levels that a field's parents have reached.
#[derive(Clone, Copy, Default)]
struct Levels {
    definition: i16,
    repetition: i16,
}

/// The number of leaves under a field.
pub(super) fn leaf_count(field: &Type) -> usize {
    if field.is_primitive() { 1 } else { field.get_fields().iter().map(|child| leaf_count(child)).sum() }
}

impl Decoder {
    /// One row of a column, from the entries of each of its leaves.
    pub fn cell(&mut self, field: &Type, leaves: &mut [Vec<Entry>]) -> Typed {
        if field.is_primitive() && field.get_basic_info().repetition() != Repetition::REPEATED {
            return leaves[0][0].value.take().map_or_else(Typed::default, |value| self.leaf(field, value));
        }
        let leaves: Vec<&[Entry]> = leaves.iter().map(Vec::as_slice).collect();
        let json = self.field(field, &leaves, Levels::default());
        if json == "null" { Cell::Empty } else { Cell::Json(json) }.into()
    }

    fn field(&mut self, field: &Type, leaves: &[&[Entry]], mut levels: Levels) -> String {
        match field.get_basic_info().repetition() {
            Repetition::REQUIRED => self.present(field, leaves, levels),
            Repetition::OPTIONAL if is_defined(leaves, levels) => {
                levels.definition += 1;
                self.present(field, leaves, levels)
            }
            Repetition::OPTIONAL => "null".into(),
            Repetition::REPEATED => {
                format!("[{}]", items(leaves, levels, |leaves, levels| self.present(field, leaves, levels)))
            }
        }
    }

    /// One occurrence of a field.
    fn present(&mut self, field: &Type, leaves: &[&[Entry]], levels: Levels) -> String {
        if field.is_primitive() {
            return json(&leaves[0][0].value.clone().map_or(Cell::Empty, |value| self.leaf(field, value).plain));
        }
        let wrapped = match field.get_fields() {
            [only] if only.is_group() && only.get_basic_info().repetition() == Repetition::REPEATED => {
                only.get_fields()
            }
            _ => &[],
        };
        match (field.get_basic_info().converted_type(), field.get_fields(), wrapped) {
            (ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE, _, [key, value]) => {
                let member = |leaves: &[&[Entry]], levels| {
                    let (keys, values) = leaves.split_at(leaf_count(key));
                    let key = self.field(key, keys, levels);
                    let key = if key.starts_with('"') { key } else { json(&key.into()) };
                    format!("{key}:{}", self.field(value, values, levels))
                };
                format!("{{{}}}", items(leaves, levels, member))
            }
            // Older writers put no group around an item. They name an item that is a group in one of these ways.
            (ConvertedType::LIST | ConvertedType::MAP, [list], [item])
                if list.name() != "array" && list.name() != format!("{}_tuple", field.name()) =>
            {
                format!("[{}]", items(leaves, levels, |leaves, levels| self.field(item, leaves, levels)))
            }
            (ConvertedType::LIST, [list], _) => self.field(list, leaves, levels),
            (_, children, _) => {
                let mut rest = leaves;
                let members = children.iter().map(|child| {
                    let own;
                    (own, rest) = rest.split_at(leaf_count(child));
                    format!("{}:{}", json(&child.name().into()), self.field(child, own, levels))
                });
                format!("{{{}}}", members.collect::<Vec<_>>().join(","))
            }
        }
    }

    fn leaf(&mut self, field: &Type, value: Physical) -> Typed {
        let info = field.get_basic_info();
        match (value, info.converted_type()) {
            (Physical::Boolean(truth), _) => Cell::from(truth).into(),
            // Widened as it is, 0.1 would be 0.10000000149011612.
            (Physical::Float(number), _) => float(number.to_string().parse().unwrap_or(f64::NAN)),
            (Physical::Double(number), _) => float(number),
            (Physical::Int32(bits), ConvertedType::UINT_32) => integer(field, bits.cast_unsigned().into()),
            (Physical::Int64(bits), ConvertedType::UINT_64) => integer(field, bits.cast_unsigned().into()),
            (Physical::Int32(value), _) => integer(field, value.into()),
            (Physical::Int64(value), _) => integer(field, value.into()),
            (Physical::Int96([low, high, day]), _) => {
                let within = (u64::from(high) << 32 | u64::from(low)).cast_signed();
                let nanos = (i128::from(day.cast_signed()) - JULIAN_EPOCH) * Time::DAY + i128::from(within);
                typed_time(Time { kind: TimeKind::Local, nanos })
            }
            (Physical::Bytes(bytes), ConvertedType::DECIMAL) if bytes.len() <= DECIMAL_BYTES => {
                decimal(&BigInt::from_signed_bytes_be(&bytes).to_string(), field.get_scale())
            }
            (Physical::Bytes(bytes), converted) => match info.logical_type_ref() {
                Some(LogicalType::Float16) if let [low, high] = bytes[..] => {
                    float(half::f16::from_le_bytes([low, high]).to_f64())
                }
                Some(LogicalType::Uuid) if let Ok(bytes) = bytes[..].try_into() => {
                    let digits = format!("{:032x}", u128::from_be_bytes(bytes));
                    Cell::from([0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-")).into()
                }
                _ => Cell::from(self.text(bytes, converted != ConvertedType::NONE)).into(),
            },
        }
    }

    /// Older writers do not mark their strings.
    fn text(&mut self, bytes: Vec<u8>, is_marked: bool) -> String {
        if let Some(encoding) = self.encoding.filter(|_| !is_marked || str::from_utf8(&bytes).is_err())
            && let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(&bytes)
        {
            return text.into_owned();
        }
        String::from_utf8(bytes).unwrap_or_else(|error| {
            self.met_binary = true;
            BASE64_STANDARD.encode(error.as_bytes())
        })
    }
}

/// Whether the optional or repeated field under these levels is there.
fn is_defined(leaves: &[&[Entry]], levels: Levels) -> bool {
    leaves.first().is_some_and(|entries| entries[0].definition > levels.definition)
}

/// The occurrences of a repeated field, with commas between.
fn items(leaves: &[&[Entry]], levels: Levels, mut item: impl FnMut(&[&[Entry]], Levels) -> String) -> String {
    let inner = Levels { definition: levels.definition + 1, repetition: levels.repetition + 1 };
    let mut runs: Vec<_> =
        leaves.iter().map(|entries| entries.chunk_by(|_, next| next.repetition > inner.repetition)).collect();
    let mut items = Vec::new();
    while is_defined(leaves, levels)
        && let Some(leaves) = runs.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>()
    {
        items.push(item(&leaves, inner));
    }
    items.join(",")
}

fn json(cell: &Cell) -> String {
    serde_json::to_string(cell).expect("a cell is JSON")
}

fn float(number: f64) -> Typed {
    Cell::from((!number.is_nan()).then_some(number)).into()
}

fn integer(field: &Type, value: i128) -> Typed {
    let nanos = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => value * 1_000_000,
        TimeUnit::MICROS => value * 1_000,
        TimeUnit::NANOS => value,
    };
    let info = field.get_basic_info();
    let (kind, nanos) = match (info.logical_type_ref(), info.converted_type()) {
        (Some(LogicalType::Timestamp(time)), _) if time.is_adjusted_to_u_t_c => (TimeKind::Utc, nanos(&time.unit)),
        (Some(LogicalType::Timestamp(time)), _) => (TimeKind::Local, nanos(&time.unit)),
        (Some(LogicalType::Time(time)), _) => (TimeKind::Clock, nanos(&time.unit)),
        (_, ConvertedType::TIMESTAMP_MILLIS) => (TimeKind::Utc, nanos(&TimeUnit::MILLIS)),
        (_, ConvertedType::TIMESTAMP_MICROS) => (TimeKind::Utc, nanos(&TimeUnit::MICROS)),
        (_, ConvertedType::TIME_MILLIS) => (TimeKind::Clock, nanos(&TimeUnit::MILLIS)),
        (_, ConvertedType::TIME_MICROS) => (TimeKind::Clock, nanos(&TimeUnit::MICROS)),
        (_, ConvertedType::DATE) => (TimeKind::Date, value * Time::DAY),
        (_, ConvertedType::DECIMAL) => return decimal(&value.to_string(), field.get_scale()),
        _ => return i64::try_from(value).map_or_else(|_| Cell::Json(value.to_string()), Cell::Integer).into(),
    };
    typed_time(Time { kind, nanos })
}

/// `unscaled` is the number without its point.
fn decimal(unscaled: &str, scale: i32) -> Typed {
    let scale = usize::try_from(scale).unwrap_or(0).min(3 * DECIMAL_BYTES);
    if scale == 0 {
        return Cell::whole(unscaled).into();
    }
    let (sign, digits) = unscaled.split_at(usize::from(unscaled.starts_with('-')));
    let padded = format!("{digits:0>width$}", width = scale + 1);
    let (whole, fraction) = padded.split_at(padded.len() - scale);
    let text = format!("{sign}{whole}.{fraction}");
    let number = text.parse().ok().filter(|_| digits.trim_end_matches('0').len() <= f64::DIGITS as usize);
    Typed { number, ..Cell::from(text).into() }
}
