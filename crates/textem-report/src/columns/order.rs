//! Numbers as people write them, and the order in which they expect the names of groups.

use std::cmp::Ordering;

use textem_corpus::Cell;

use super::date;

/// What may stand before the first and the last range of a scale.
const BELOW: [&str; 7] = ["<", "≤", "under ", "below ", "less than ", "fewer than ", "up to "];
const ABOVE: [&str; 5] = [">", "≥", "over ", "above ", "more than "];

/// A number, which may have a currency or a percent sign, and commas between its thousands.
pub fn number(cell: &Cell) -> Option<f64> {
    cell.number().filter(|number| number.is_finite()).or_else(|| {
        let text = cell.text();
        let (number, rest) = leading_number(text.trim_matches(is_sign))?;
        rest.is_empty().then_some(number)
    })
}

/// The signs before and after a number.
pub fn signs(text: &str) -> (String, String) {
    let (start, end) = (text.len() - text.trim_start_matches(is_sign).len(), text.trim_end_matches(is_sign).len());
    (text[..start].trim().into(), text[end..].trim().into())
}

fn is_sign(letter: char) -> bool {
    letter.is_whitespace() || "%$€£¥₹₩₽".contains(letter)
}

/// The number that a text starts with, and the rest.
fn leading_number(text: &str) -> Option<(f64, &str)> {
    let digits = |from: usize| text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with('-'));
    let mut end = sign + Some(digits(sign)).filter(|&digits| digits > 0)?;
    while text[end..].starts_with(',') && digits(end + 1) == 3 {
        end += 4;
    }
    let whole = text[..end].replace(',', "");
    let decimals = if text[end..].starts_with(['.', ',']) { digits(end + 1) } else { 0 };
    let (fraction, rest) = if decimals > 0 { text[end + 1..].split_at(decimals) } else { ("0", &text[end..]) };
    Some((format!("{whole}.{fraction}").parse().ok().filter(|number: &f64| number.is_finite())?, rest))
}

/// Sorts by lowercase names: months and weekdays by the calendar if most are such, and numbers within names by value.
pub fn sort<T>(groups: &mut [(String, T)]) {
    let calendars: [fn(&str) -> Option<u32>; 2] = [date::month, date::weekday];
    let named = |calendar: &fn(&str) -> Option<u32>| groups.iter().filter(|(name, _)| calendar(name).is_some()).count();
    let calendar = calendars.into_iter().max_by_key(named).filter(|calendar| 2 * named(calendar) > groups.len());
    groups.sort_by_cached_key(|(name, _)| {
        (calendar.and_then(|calendar| calendar(name)).unwrap_or(u32::MAX), pieces(name), name.clone())
    });
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    /// Bits that are ordered as the numbers are, and whether the name is for what lies below or above it.
    Number(i64, Ordering),
    Letter(char),
}

fn pieces(name: &str) -> Vec<Piece> {
    let bound = |words: &[&str], side| words.iter().find_map(|word| Some((name.strip_prefix(word)?, side)));
    let bound = bound(&BELOW, Ordering::Less).or(bound(&ABOVE, Ordering::Greater));
    let bound = bound.map(|(rest, side)| (rest.trim_start_matches(|letter| is_sign(letter) || letter == '='), side));
    let bound = bound.filter(|(rest, _)| leading_number(rest).is_some());
    let (mut rest, side) = bound.unwrap_or((name.trim_start_matches(is_sign), Ordering::Equal));
    let mut pieces = Vec::new();
    while let Some(letter) = rest.chars().next() {
        // Further on, a dash joins a range, and a point the parts of a version.
        let whole = || rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let is_measure = pieces.is_empty() && rest.matches('.').count() < 2 + usize::from(rest.contains('-'));
        match if is_measure { leading_number(rest) } else { whole().0.parse().ok().map(|number| (number, whole().1)) } {
            Some((number, after)) => {
                pieces.push(Piece::Number(number.abs().to_bits() as i64 * number.signum() as i64, side));
                rest = after;
            }
            None => {
                pieces.push(Piece::Letter(letter));
                rest = &rest[letter.len_utf8()..];
            }
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_in_the_order_that_a_reader_expects() {
        for expected in [
            "-10|-2|0.25|0.5|3|20|n/a",
            "6%|59%|100%",
            "$9.99|$80|$1,200",
            "under 5|5-9|10-14|15+|over 15",
            "<1|1 to 2|>=3",
            "p2|p10|q1",
            "1.2.9|1.2.10|1.10.0",
            "jan|february|märz|april|may|dec|unknown",
            "mar 9|mar 24|apr 1",
            "mon|tuesday|wed|thu|sunday",
            "lunes|martes|miércoles|domingo",
            "june|maria|zoe",
        ] {
            let mut groups: Vec<_> = expected.split('|').rev().map(|name| (name.to_owned(), ())).collect();
            sort(&mut groups);
            assert_eq!(groups.into_iter().map(|group| group.0).collect::<Vec<_>>().join("|"), expected);
        }
    }

    #[test]
    fn numbers_may_have_signs_and_separators() {
        let read = ["6%", "$1,200.50", "12,5 €", "-3 %", "5-9", "P2", "%"].map(|text| number(&text.into()));
        assert_eq!(read, [Some(6.0), Some(1200.5), Some(12.5), Some(-3.0), None, None, None]);
    }
}
