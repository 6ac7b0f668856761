//! Joins glyphs into pieces of lines. A PDF need not draw its spaces, so words are told by the gaps between glyphs.

use std::collections::BTreeMap;

use hayro_font::kurbo::{Point, Vec2};

use textem_corpus::internal::{accented, is_unspaced};

// Distances, in heights of the font.
/// Wider than any kerning, and narrower than a thin space.
const WORD_GAP: f64 = 0.13;
/// Wider than what justifying a line puts between Chinese characters.
const UNSPACED_GAP: f64 = 0.3;
/// Narrower than the gap between two columns.
const PIECE_GAP: f64 = 0.8;
/// As far as an index lies from its line.
pub(super) const SAME_LINE: f64 = 0.55;

/// No page has so many bytes of text. Each piece counts for its own size too.
const FULLEST: usize = 16 << 20;
/// No line has so many.
const LONGEST: usize = 1 << 12;
/// Stands for a gap where no space was drawn, until the page is whole.
const GAP: char = '\0';

/// A place on the page, turned so that the writing runs to the right and the lines go down.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// The direction of writing, in steps of five degrees.
    turn: i32,
    pub left: f64,
    pub right: f64,
    pub base: f64,
    pub size: f64,
}

impl Placed {
    pub fn at(origin: Point, direction: Vec2, size: f64) -> Self {
        let (origin, turn) = (origin.to_vec2(), (direction.angle().to_degrees() / 5.0).round() as i32);
        let left = origin.dot(direction);
        Self { turn: turn.rem_euclid(72), left, right: left, base: origin.cross(direction), size }
    }

    pub fn moved(self, distance: f64, width: f64) -> Self {
        Self { left: self.left + distance, right: self.left + distance + width, ..self }
    }

    /// Widened to hold `other`.
    pub fn with(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.max(other.right), ..self }
    }
}

/// Words that follow each other closely on a line.
pub(super) struct Piece {
    pub text: String,
    pub place: Placed,
}

#[derive(Default)]
pub(super) struct Pieces {
    pieces: Vec<Piece>,
    /// The last glyph's place and first letter, and whether a space has been drawn since.
    last: Option<(Placed, char)>,
    has_space: bool,
    draws_spaces: bool,
    bytes: usize,
}

impl Pieces {
    pub fn is_overfull(&self) -> bool {
        self.bytes > FULLEST
    }

    pub fn add(&mut self, letters: &str, place: Placed) {
        let Some(first) = letters.chars().find(|letter| !letter.is_whitespace()) else {
            self.has_space |= !letters.is_empty();
            return self.draws_spaces |= self.has_space;
        };
        // A piece is built from left to right, and turned around once it is whole.
        let turned: Option<String> = is_right_to_left(first).then(|| letters.chars().rev().collect());
        let letters = turned.as_deref().unwrap_or(letters);
        if !self.is_overfull() && !self.join(letters, first, place) {
            self.bytes += 2 * size_of::<Piece>();
            self.pieces.push(Piece { text: letters.into(), place });
        }
        (self.last, self.has_space, self.bytes) = (Some((place, first)), false, self.bytes + letters.len());
    }

    /// Adds a glyph to the last piece, and says whether it belongs there.
    fn join(&mut self, letters: &str, first: char, place: Placed) -> bool {
        let Some(((last, before), Piece { text, place: whole })) = self.last.zip(self.pieces.last_mut()) else {
            return false;
        };
        let size = place.size.max(last.size);
        let (gap, gap_before) = ((place.left - whole.right) / size, (whole.left - place.right) / size);
        let shift = (place.base - last.base).abs() / size;
        if place.turn != last.turn || (place.base - whole.base).abs() > SAME_LINE * size {
            return false;
        } else if first == before && shift < 0.1 && (place.left - last.left).abs() < 0.2 * (last.right - last.left) {
            // Bold is feigned by drawing a glyph twice.
            return true;
        } else if is_right_to_left(first)
            && place.right > place.left
            && (-0.1..PIECE_GAP).contains(&gap_before)
            && text.len() < LONGEST
        {
            text.insert_str(0, &[letters, if gap_before > WORD_GAP { " " } else { "" }].concat());
        } else if !(-1.0..PIECE_GAP).contains(&gap) {
            return false;
        } else if let Some(letter) = (gap < -0.2).then(|| accented(before, first).or(accented(first, before))).flatten()
        {
            // TeX draws an accent and its letter one over the other.
            text.pop();
            text.push(letter);
        } else {
            let is_index = shift > 0.1 && (place.size - last.size).abs() > 0.1 * size;
            if self.has_space && gap > 0.03 || is_index && !(first.is_alphabetic() && before.is_alphabetic()) {
                text.push(' ');
            } else if gap > if is_unspaced(first) && is_unspaced(before) { UNSPACED_GAP } else { WORD_GAP } {
                text.push(GAP);
            }
            text.push_str(letters);
        }
        *whole = if place.size > whole.size { place.with(*whole) } else { whole.with(place) };
        true
    }

    /// One list for each direction, the fullest first. Each is in the order of drawing.
    pub fn by_direction(mut self) -> Vec<Vec<Piece>> {
        // A shadow, or feigned bold, is drawn over the same words.
        self.pieces.dedup_by(|next, last| {
            let distance = (next.place.left - last.place.left).hypot(next.place.base - last.place.base);
            next.text == last.text && distance < 0.2 * last.place.size
        });
        let mut lists = BTreeMap::<_, Vec<Piece>>::new();
        for mut piece in self.pieces {
            if piece.text.contains(GAP) {
                piece.text = with_spaces(&piece.text, self.draws_spaces);
            }
            if !piece.text.is_ascii() && piece.text.contains(is_right_to_left) {
                piece.text = as_spoken(&piece.text);
            }
            lists.entry(piece.place.turn).or_default().push(piece);
        }
        let mut lists: Vec<_> = lists.into_values().collect();
        lists.sort_by_cached_key(|list| std::cmp::Reverse(list.iter().map(|piece| piece.text.len()).sum::<usize>()));
        lists
    }
}

/// Gaps become spaces. On a page that draws its spaces, gaps between single letters only spread a word.
fn with_spaces(text: &str, draws_spaces: bool) -> String {
    let filled = |run: &str| {
        let gaps = run.matches(GAP).count();
        let is_spread = draws_spaces && gaps > 0 && 2 * (run.chars().count() - gaps) <= 3 * (gaps + 1);
        run.replace(GAP, if is_spread { "" } else { " " })
    };
    text.split(' ').map(filled).collect::<Vec<_>>().join(" ")
}

/// Hebrew, Arabic and their neighbors, but for their digits.
fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}') && !letter.is_numeric()
}

/// Whether most of the letters run from right to left.
pub(super) fn runs_leftward(letters: impl Iterator<Item = char>) -> bool {
    letters
        .filter(|letter| letter.is_alphabetic())
        .map(|letter| if is_right_to_left(letter) { 1 } else { -1 })
        .sum::<i64>()
        > 0
}

/// Turns a line that was read off from the left into the order in which it is spoken.
fn as_spoken(seen: &str) -> String {
    let (mut letters, is_leftward): (Vec<char>, _) = (seen.chars().collect(), runs_leftward(seen.chars()));
    if is_leftward {
        letters.reverse();
    }
    let is_rightward = |letter: &char| letter.is_alphanumeric() && !is_right_to_left(*letter);
    let is_other = |letter: &char| if is_leftward { is_rightward(letter) } else { is_right_to_left(*letter) };
    let is_main = |letter: &char| if is_leftward { is_right_to_left(*letter) } else { is_rightward(letter) };
    for run in letters.split_mut(is_main) {
        if let Some((first, last)) = run.iter().position(is_other).zip(run.iter().rposition(is_other)) {
            run[first..=last].reverse();
        }
    }
    letters.into_iter().collect()
}
