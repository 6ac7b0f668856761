//! Small random changes to bytes.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

/// What parsers tend to trip over, with `|` between.
const FRAGMENTS: &str = "\"|\"\"|,|;|\t|\n|\r|\r\n| |:|#|{|}|[|]|\\|\\u|\\ud800|null|true|[]|{}|\"\":|-|.|0|1|-1|0.5|9|255|65536|1e38|1e999|\
    1e-320|NaN|4294967295|4294967296|18446744073709551615|text|label|id|__label__|qid:|sep=;\n|\u{feff}|\0|'|n't|é|\u{301}|İ|中国|น้ำ|\u{200d}|👍";
const FLOATS: [f32; 7] = [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX, 1e-45, 1e29];

/// Makes from one to a few changes. With `resize`, some of them insert or remove bytes.
pub(super) fn mutate(bytes: &mut Vec<u8>, resize: bool, rng: &mut Pcg64) {
    let fragments: Vec<&str> = FRAGMENTS.split('|').chain(["|"]).collect();
    let length = bytes.len();
    for _ in 0..*[1, 1, 1, 2, 2, 4, 8].choose(rng).expect("there are some") {
        let start = rng.random_range(0..=bytes.len());
        let span = start..bytes.len().min(start + *[0, 0, 1, 1, 2, 4, 40].choose(rng).expect("there are some"));
        let fragment = fragments.choose(rng).expect("there are some").as_bytes().to_vec();
        let (span, new) = match rng.random_range(if resize { 0..12 } else { 10..12 }) {
            0..4 => (span, fragment),
            // A number or a word is replaced whole, which keeps the syntax around it.
            4..7 => {
                let outside = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'.';
                let first = bytes[..start].iter().rposition(outside).map_or(0, |before| before + 1);
                (first..bytes[start..].iter().position(outside).map_or(bytes.len(), |after| start + after), fragment)
            }
            7 => (span, Vec::new()),
            8 => (span.clone(), bytes[span].repeat(rng.random_range(2..30))),
            9 => (start..bytes.len(), Vec::new()),
            10 => (start..bytes.len().min(start + 1), vec![rng.random()]),
            _ => (
                start / 4 * 4..bytes.len().min(start / 4 * 4 + 4),
                FLOATS.choose(rng).expect("there are some").to_le_bytes().to_vec(),
            ),
        };
        bytes.splice(span, new);
    }
    if !resize {
        bytes.resize(length, 0);
    }
}
