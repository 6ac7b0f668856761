//! What a font's codes stand for: their letters and their widths.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use hayro_cmap::BfString;
use hayro_font::{CMapResolverFn, CharCode, FontCache, FontGlyph, FontQuery, FontResolverFn, UNITS_PER_EM};
use hayro_syntax::object::{Dict, Name};
use unicode_normalization::UnicodeNormalization;

pub(super) struct Glyph {
    /// `None` if the font does not say.
    pub letters: Option<String>,
    /// In the direction of writing, for a font of size 1.
    pub advance: f64,
}

pub(super) struct Font<'a> {
    pub parsed: hayro_font::Font<'a>,
    /// The height of its letters at size 1. Only a font that the PDF draws itself has another than 1.
    pub scale: f64,
    /// The drawings of such a font's glyphs, by name.
    drawings: Dict<'a>,
    glyphs: RefCell<HashMap<CharCode, Rc<Glyph>>>,
}

impl Font<'_> {
    pub fn glyph(&self, code: CharCode) -> Rc<Glyph> {
        let look_up = || {
            let advance = self.parsed.code_advance(code) / f64::from(UNITS_PER_EM);
            let advance = if self.parsed.is_horizontal() { advance.x } else { -advance.y };
            Rc::new(Glyph { letters: self.letters(code), advance })
        };
        Rc::clone(self.glyphs.borrow_mut().entry(code).or_insert_with(look_up))
    }

    fn letters(&self, code: CharCode) -> Option<String> {
        let letters = match self.parsed.glyph(self.parsed.map_code(code), code) {
            FontGlyph::Outline(glyph) => glyph.as_unicode(),
            FontGlyph::Type3(glyph) => glyph.as_unicode(),
        };
        match letters {
            Some(BfString::Char(letter)) => plain(letter.encode_utf8(&mut [0; 4])),
            Some(BfString::String(letters)) => plain(&letters),
            None if self.drawings.contains_key(format!("a{}", code.value)) => bitmap_letters(code.value),
            None => None,
        }
    }
}

/// Without ligatures and the shapes that a letter takes in a word. `None` if these are no letters.
pub(super) fn plain(letters: &str) -> Option<String> {
    let is_shape =
        |letter| matches!(letter, '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let is_void = |letter: char| {
        letter.is_control() && !letter.is_whitespace()
            || matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{fffd}'..='\u{ffff}')
    };
    if letters.contains(is_void) {
        return None;
    }
    Some(if letters.contains(is_shape) { letters.nfkc().collect() } else { letters.into() })
}

/// TeX names the glyphs of a bitmap font by their codes, which are those of its text encodings.
fn bitmap_letters(code: u32) -> Option<String> {
    Some(match code {
        11..=15 | 27..=31 => ["ff", "fi", "fl", "ffi", "ffl"][(code as usize - 11) % 16].into(),
        16 | 17 => "\"".into(),
        21 | 22 => "–".into(),
        255 => "ß".into(),
        32..=126 | 192..=254 => char::from_u32(code)?.into(),
        _ => return None,
    })
}

pub(super) struct Fonts<'a> {
    cache: FontCache<'a>,
    programs: FontResolverFn,
    maps: CMapResolverFn,
    /// By the place of the font's dictionary in memory.
    known: HashMap<*const u8, Option<Rc<Font<'a>>>>,
}

impl<'a> Fonts<'a> {
    /// A font that the file does not hold is replaced by a standard one, never looked for on this machine.
    pub fn new() -> Self {
        let programs: FontResolverFn = Arc::new(|query| match query {
            FontQuery::Standard(font) => Some(font.get_font_data()),
            FontQuery::Fallback(font) => Some(font.pick_standard_font().get_font_data()),
        });
        Self { cache: FontCache::new(), programs, maps: Arc::new(hayro_cmap::load_embedded), known: HashMap::default() }
    }

    pub fn get(&mut self, dictionary: &Dict<'a>) -> Option<Rc<Font<'a>>> {
        let load = || {
            let parsed = self.cache.font(dictionary, &self.programs, &self.maps)?;
            let mut scale = 1.0;
            if dictionary.get::<Name<'_>>("Subtype").is_some_and(|kind| &*kind == b"Type3") {
                let widths = (0..256).map(|value| parsed.code_advance(CharCode { value, len: 1 }).x.abs());
                let widths: Vec<f64> = widths.filter(|&width| width > 0.0).collect();
                // A letter is about half as wide as the font is high.
                let height = 2.0 * widths.iter().sum::<f64>() / widths.len() as f64 / f64::from(UNITS_PER_EM);
                scale = if widths.is_empty() || (0.5..=2.5).contains(&height) { 1.0 } else { height };
            }
            let drawings = dictionary.get("CharProcs").unwrap_or_default();
            Some(Rc::new(Font { parsed, scale, drawings, glyphs: RefCell::default() }))
        };
        self.known.entry(dictionary.data().as_ptr()).or_insert_with(load).clone()
    }
}
