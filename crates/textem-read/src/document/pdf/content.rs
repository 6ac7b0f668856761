//! Follows a page's instructions as far as they place text (ISO 32000-2, section 9.4).

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use hayro_font::kurbo::{Affine, Point, Rect, Vec2};
use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_syntax::page::{Page, Resources};

use super::fonts::{Font, Fonts, plain};
use super::pieces::{Piece, Pieces, Placed};
use super::streams;
use crate::document::{Fault, unpacks_too_far};

/// How deep forms may lie in forms, and saved states in saved states.
const DEEPEST_FORM: usize = 16;
const DEEPEST_STATE: usize = 1 << 10;
/// What it costs to open a stream, in bytes of instructions.
const OPENING: usize = 1 << 11;

/// What the pages so far have held.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    /// Glyphs whose letters are known, and the others.
    pub known: usize,
    pub unknown: usize,
    pub pictures: usize,
    pub is_damaged: bool,
}

#[derive(Clone)]
struct State<'a> {
    transform: Affine,
    font: Option<Rc<Font<'a>>>,
    size: f64,
    letter_spacing: f64,
    word_spacing: f64,
    stretch: f64,
    leading: f64,
    rise: f64,
}

pub(super) struct Interpreter<'a> {
    pub seen: Seen,
    fonts: Fonts<'a>,
    /// The bytes of instructions that may still be followed.
    work: usize,
    /// The forms that draw no text.
    silent: HashSet<ObjectIdentifier>,
    visible: Rect,
    pieces: Pieces,
    /// The text that stands for the glyphs now being drawn, the depth of its mark, and the place of those glyphs.
    actual: Option<(String, usize, Option<Placed>)>,
}

impl<'a> Interpreter<'a> {
    pub fn new(work: usize) -> Self {
        let (seen, silent, visible, pieces, actual) = Default::default();
        Self { seen, fonts: Fonts::new(), work, silent, visible, pieces, actual }
    }

    /// The page's text, one list for each direction of writing.
    pub fn page(&mut self, page: &Page<'a>) -> Result<Vec<Vec<Piece>>, Fault> {
        let streams: Vec<Option<Stream<'a>>> = match page.raw().get::<Array<'a>>("Contents") {
            Some(streams) => streams.iter::<Object<'a>>().map(Object::into_stream).collect(),
            None => page.raw().contains_key("Contents").then(|| page.raw().get("Contents")).into_iter().collect(),
        };
        self.seen.is_damaged |= streams.iter().any(Option::is_none);
        let mut instructions = Vec::new();
        for stream in streams.iter().flatten() {
            instructions.extend_from_slice(&self.open(stream)?);
            instructions.push(b'\n');
        }
        let crop = page.intersected_crop_box();
        self.visible = Rect::new(crop.x0, crop.y0, crop.x1, crop.y1).inflate(10.0, 10.0);
        let (letter_spacing, word_spacing, leading, rise) = Default::default();
        let transform = Affine::IDENTITY;
        let state =
            State { transform, font: None, size: 0.0, letter_spacing, word_spacing, stretch: 1.0, leading, rise };
        self.follow(&instructions, page.resources(), state, 0)?;
        Ok(std::mem::take(&mut self.pieces).by_direction())
    }

    fn open(&mut self, stream: &Stream<'a>) -> Result<std::borrow::Cow<'a, [u8]>, Fault> {
        let (instructions, is_sound) = streams::instructions(stream)?;
        self.seen.is_damaged |= !is_sound;
        self.work = self.work.checked_sub(OPENING + instructions.len()).ok_or_else(unpacks_too_far)?;
        Ok(instructions)
    }

    fn follow(
        &mut self,
        bytes: &[u8],
        resources: &Resources<'a>,
        mut state: State<'a>,
        depth: usize,
    ) -> Result<(), Fault> {
        let (mut instructions, mut saved, mut fonts) = (UntypedIter::new(bytes), Vec::new(), HashMap::default());
        let (mut line, mut pen, mut marks) = (Affine::IDENTITY, Affine::IDENTITY, 0);
        while let Some(instruction) = instructions.next() {
            let operand = |place| instruction.operands().nth(place);
            let number = |place| if let Some(Object::Number(number)) = operand(place) { number.as_f64() } else { 0.0 };
            let matrix = || Affine::new(std::array::from_fn(number));
            let operator = &**instruction.operator;
            let mut start = None;
            match (operator, operand(0)) {
                (b"q", _) if saved.len() < DEEPEST_STATE => saved.push(state.clone()),
                (b"Q", _) => state = saved.pop().unwrap_or(state),
                (b"cm", _) => state.transform *= matrix(),
                (b"BT", _) => start = Some(Affine::IDENTITY),
                (b"Tm", _) => start = Some(matrix()),
                (b"Td", _) => start = Some(line.pre_translate(Vec2::new(number(0), number(1)))),
                (b"TD", _) => {
                    (start, state.leading) = (Some(line.pre_translate(Vec2::new(number(0), number(1)))), -number(1))
                }
                (b"T*" | b"'" | b"\"", _) => start = Some(line.pre_translate(Vec2::new(0.0, -state.leading))),
                (b"Tc", _) => state.letter_spacing = number(0),
                (b"Tw", _) => state.word_spacing = number(0),
                (b"Tz", _) => state.stretch = number(0) / 100.0,
                (b"TL", _) => state.leading = number(0),
                (b"Ts", _) => state.rise = number(0),
                (b"Tf", Some(Object::Name(name))) => {
                    let font = fonts.entry(name.clone()).or_insert_with(|| self.fonts.get(&resources.get_font(name)?));
                    (state.font, state.size) = (font.clone(), number(1));
                }
                (b"BDC" | b"BMC", _) => {
                    marks += 1;
                    if let (Some(Object::Dict(properties)), None) = (operand(1), &self.actual) {
                        self.actual = actual_text(properties).map(|text| (text, marks, None));
                    }
                }
                (b"EMC", _) => {
                    if let Some((text, _, Some(placed))) = self.actual.take_if(|actual| actual.1 >= marks) {
                        self.pieces.add(&text, placed);
                    }
                    marks = marks.saturating_sub(1);
                }
                (b"BI", _) => self.seen.pictures += 1,
                (b"Do", Some(Object::Name(name))) => self.draw(name, resources, &state, depth)?,
                _ => {}
            }
            if let Some(start) = start {
                (line, pen) = (start, start);
            }
            if operator == b"\"" {
                (state.word_spacing, state.letter_spacing) = (number(0), number(1));
            }
            match (operator, instruction.operands().last()) {
                (b"Tj" | b"'" | b"\"", Some(text)) => self.show([text.clone()].into_iter(), &state, &mut pen),
                (b"TJ", Some(Object::Array(parts))) => self.show(parts.iter(), &state, &mut pen),
                _ => continue,
            }
            if self.pieces.is_overfull() {
                return Err(unpacks_too_far());
            }
        }
        self.actual.take_if(|_| depth == 0);
        Ok(())
    }

    /// Draws a picture, or a form, which has instructions of its own.
    fn draw(&mut self, name: &Name<'_>, outer: &Resources<'a>, state: &State<'a>, depth: usize) -> Result<(), Fault> {
        let Some(form) = outer.get_x_object(name) else { return Ok(()) };
        if form.dict().get::<Name<'_>>("Subtype").is_none_or(|kind| &*kind != b"Form") {
            self.seen.pictures += 1;
        } else if depth < DEEPEST_FORM && !self.silent.contains(&form.obj_id()) {
            let instructions = self.open(&form)?;
            if [b"BT", b"Do", b"BI"].iter().all(|operator| memchr::memmem::find(&instructions, *operator).is_none()) {
                self.silent.insert(form.obj_id());
                return Ok(());
            }
            let own = form.dict().get("Resources").map(Resources::new);
            let transform =
                state.transform * form.dict().get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new);
            self.follow(&instructions, own.as_ref().unwrap_or(outer), State { transform, ..state.clone() }, depth + 1)?;
        }
        Ok(())
    }

    /// Draws strings, and moves the pen by the numbers between them.
    fn show<'b>(&mut self, parts: impl Iterator<Item = Object<'b>>, state: &State<'a>, pen: &mut Affine) {
        let Some(font) = &state.font else {
            let length = |part| if let Object::String(text) = part { text.as_bytes().len() } else { 0 };
            return self.seen.unknown += parts.map(length).sum::<usize>();
        };
        let is_horizontal = font.parsed.is_horizontal();
        let axis = if is_horizontal { Vec2::new(state.stretch, 0.0) } else { Vec2::new(0.0, -1.0) };
        let to_page = state.transform * *pen;
        let origin = to_page * Point::new(0.0, state.rise);
        let step = to_page * (Point::new(0.0, state.rise) + axis) - origin;
        let unit = step.length() * state.size.signum();
        let size = (to_page.determinant().abs().sqrt() * state.size * font.scale).abs();
        let (start, mut moved) = (Placed::at(origin, step / unit, size), 0.0);
        for part in parts {
            let text = match &part {
                Object::String(text) => text.as_bytes(),
                Object::Number(back) => {
                    moved -= back.as_f64() / 1000.0 * state.size * if is_horizontal { 1.0 } else { -1.0 };
                    continue;
                }
                _ => continue,
            };
            // Spacing spreads the letters of a word. In a string of a letter or two, it is a way to write a space.
            let spread = if text.len() > 3 { state.letter_spacing.clamp(0.0, state.size.abs() / 2.0) } else { 0.0 };
            let mut offset = 0;
            while offset < text.len() {
                let code = font.parsed.read_code(text, offset);
                offset += usize::from(code.len.max(1));
                let glyph = font.glyph(code);
                let width = glyph.advance * state.size;
                let placed = start.moved(moved * unit, (width + spread) * unit);
                let is_visible = self.visible.contains(origin + step * moved) && size > 0.0;
                match (&mut self.actual, &glyph.letters) {
                    _ if !is_visible => {}
                    (Some((_, _, place)), _) => {
                        *place = Some(place.map_or(placed, |place| place.with(placed)));
                        self.seen.known += 1;
                    }
                    (None, Some(letters)) => {
                        self.pieces.add(letters, placed);
                        self.seen.known += 1;
                    }
                    (None, None) => self.seen.unknown += 1,
                }
                let is_space = code.value == 32 && code.len == 1;
                moved += width + state.letter_spacing + if is_space { state.word_spacing } else { 0.0 };
            }
        }
        *pen = pen.pre_translate(axis * moved);
    }
}

/// The text that a mark gives for its glyphs, as it does for ligatures and for the syllables of Indic scripts.
fn actual_text(properties: &Dict<'_>) -> Option<String> {
    let text = properties.get::<hayro_syntax::object::String<'_>>("ActualText")?;
    plain(&encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0)
}
