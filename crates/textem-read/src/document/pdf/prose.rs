//! Writes pieces as lines, and tells where a paragraph ends.

use super::pieces::{Piece, Placed, SAME_LINE};
use textem_corpus::internal::is_unspaced;

// Distances, in heights of the font.
/// The lines of a paragraph are never further apart, even if it is double-spaced.
const WIDEST_PITCH: f64 = 2.6;
const INDENT: f64 = 0.7;
/// A line that leaves this much room could have taken another word.
const SHORT: f64 = 6.0;
/// A gap between paragraphs is this many times that between lines.
const APART: f64 = 1.25;

#[derive(Default)]
pub(super) struct Prose {
    pub text: String,
}

impl Prose {
    /// Adds pieces that are in reading order. Their first paragraph may go on from the text so far.
    pub fn write(&mut self, pieces: &[Piece]) {
        let is_beside = |last: &Piece, next: &Piece| {
            (next.place.base - last.place.base).abs() < SAME_LINE * next.place.size.max(last.place.size)
        };
        let lines: Vec<(&[Piece], Placed)> = pieces.chunk_by(is_beside).map(|line| (line, extent(line))).collect();
        let steps = lines.windows(2).map(|pair| (pair[1].1.base - pair[0].1.base) / pair[1].1.size);
        let mut steps: Vec<f64> = steps.filter(|step| (0.9..WIDEST_PITCH).contains(step)).collect();
        steps.sort_by(f64::total_cmp);
        let pitch = steps.get(steps.len() / 3).map_or(WIDEST_PITCH, |usual| WIDEST_PITCH.min(APART * usual));

        let mut last = None;
        for (line, place) in lines {
            let gap = self.gap(last.replace(place), place, &line[0].text, pitch);
            for (number, piece) in line.iter().enumerate() {
                self.text.extend([if number == 0 { gap } else { " " }, piece.text.trim()]);
            }
        }
    }

    /// What parts the text so far, whose last line is at `last` if it is on this page, from the next line.
    fn gap(&self, last: Option<Placed>, next: Placed, words: &str, pitch: f64) -> &'static str {
        let (Some(end), Some(start)) = (self.text.chars().next_back(), words.chars().next()) else { return "" };
        let ends_sentence =
            self.text.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '?', '!', ':', '。', '？', '！']);
        let goes_on = !ends_sentence && start.is_lowercase();
        let is_new = match last.filter(|last| next.base > last.base) {
            // At the top of a column or a page.
            None => !goes_on || end.is_numeric(),
            Some(last) => {
                let size = last.size.max(next.size);
                let (step, is_hyphenated) = ((next.base - last.base) / size, goes_on && end == '-');
                let is_set_off = next.left - last.left > INDENT * size || next.right - last.right > SHORT * size;
                step > pitch && !is_hyphenated
                    || (last.size - next.size).abs() > 0.15 * size && step > 0.9 && !goes_on
                    || ends_sentence && is_set_off && !start.is_lowercase()
            }
        };
        match is_new {
            true => "\n\n",
            false if is_unspaced(end) && is_unspaced(start) => "",
            false => "\n",
        }
    }
}

/// The place of a line, with the base and the size of its longest piece.
fn extent(line: &[Piece]) -> Placed {
    let longest = line.iter().max_by_key(|piece| piece.text.len()).expect("a line has a piece");
    line.iter().fold(longest.place, |place, piece| place.with(piece.place))
}
