//! The one quick pass that tells where a text needs a closer look. Plain prose has few such places.

use crate::text::scan::top_bits;

const BLOCK: usize = 64;

/// Lists the places of bytes that may belong to a span, or to a word that a PDF broke.
pub fn cues(text: &str, places: &mut Vec<usize>) {
    places.clear();
    let (bytes, mut last) = (text.as_bytes(), [0; BLOCK + 1]);
    for start in (0..bytes.len()).step_by(BLOCK) {
        let rest = &bytes[start..];
        let window = rest.first_chunk().unwrap_or_else(|| {
            last[..rest.len()].copy_from_slice(rest);
            &last
        });
        let mut flags = [0; BLOCK];
        if mark(window, &mut flags) {
            let eights = flags.as_chunks().0.iter().rev();
            let mut found = eights.fold(0, |found, &eight| found << 8 | top_bits(u64::from_le_bytes(eight)));
            while found != 0 {
                places.push(start + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    }
}

/// Whether a block has any cue. Inlined, its loop would be unrolled and then not vectorized.
#[inline(never)]
fn mark(window: &[u8; BLOCK + 1], flags: &mut [u8; BLOCK]) -> bool {
    let mut any = 0;
    for place in 0..BLOCK {
        flags[place] = u8::from(is_cue(window[place], window[place + 1])).wrapping_neg();
        any |= flags[place];
    }
    any != 0
}

/// It has no branch, so that it is vectorized.
#[inline(always)]
fn is_cue(byte: u8, next: u8) -> bool {
    let before_letter = ((byte == b'.') | (byte.wrapping_sub(b'0') < 10)) & ((next | 0x20).wrapping_sub(b'a') < 26);
    let colon = (byte == b':') & (next <= b'9') & (next != b' ');
    let symbol = (byte == b'@') | (byte == b'>') | (byte == b'#') | (byte == b'+');
    // These are the last bytes of the three hyphens, and the first bytes of the accents that stand alone.
    let hyphen = ((byte == b'-') | (byte == 0xad) | (byte == 0x90)) & (next <= b' ');
    before_letter | colon | symbol | hyphen | (byte == 0xc2) | (byte == 0xcb)
}
