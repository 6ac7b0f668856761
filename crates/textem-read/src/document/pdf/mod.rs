//! The text of a PDF. hayro parses the file and its fonts. Here the glyphs are placed, joined into pieces of lines,
//! put into reading order and written as paragraphs.

mod content;
mod fonts;
mod order;
mod pieces;
mod prose;
mod streams;
mod unpacked;

use hayro_syntax::{LoadPdfError, Pdf};

use super::{Document, Fault, unpacks_too_far, whole};
use crate::folder::Room;
use crate::source::Source;
use content::Interpreter;
use prose::Prose;
use textem_corpus::internal::mend_typesetting;
use textem_corpus::limits;

/// Most of a large file is pictures, which are never unpacked.
const LARGEST: usize = 1 << 31;
const DAMAGED: &str = "a damaged PDF; get a sound copy";

pub(super) fn read(mut source: Source, room: &Room<'_>) -> Result<Document, Fault> {
    if memchr::memmem::find(&source.head, b"%PDF-").is_none() {
        return Err("not a PDF, whatever its name says; a download may have failed".into());
    }
    let bytes = whole(&mut source, LARGEST, 1, room)?;
    let is_cut = memchr::memmem::rfind(&bytes[bytes.len().saturating_sub(1 << 16)..], b"%%EOF").is_none();
    // The library's buffers double as they fill.
    room.take(2 * streams::largest(&bytes)?)?;
    let work = limits::DOCUMENT_BYTES.saturating_add(bytes.len().saturating_mul(100));
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => "locked with a password; save a copy without one, as with `qpdf --decrypt`",
        LoadPdfError::Invalid => DAMAGED,
    })?;

    let (mut interpreter, mut prose, mut scans) = (Interpreter::new(work), Prose::default(), 0);
    for page in pdf.pages().iter() {
        let (before, pictures) = (prose.text.len(), interpreter.seen.pictures);
        for pieces in interpreter.page(page)? {
            prose.write(&order::reading_order(pieces));
        }
        if prose.text.len() > limits::DOCUMENT_BYTES {
            return Err(unpacks_too_far());
        }
        room.take(3 * (prose.text.len() - before))?;
        scans += usize::from(prose.text.len() == before && interpreter.seen.pictures > pictures);
    }

    let seen = interpreter.seen;
    let is_damaged = is_cut || seen.is_damaged || pdf.pages().is_empty();
    let flaw = if is_damaged && prose.text.is_empty() {
        return Err(DAMAGED.into());
    } else if !is_damaged && seen.unknown > seen.known {
        return Err("its fonts do not say which letters they draw; redo its text with `ocrmypdf`".into());
    } else if prose.text.is_empty() {
        return Err("a scan, or another PDF with no text; add the text with `ocrmypdf`".into());
    } else if is_damaged {
        Some("the PDF is damaged or cut short")
    } else if 2 * scans >= pdf.pages().len() {
        Some("half of the pages or more are only pictures; add their text with `ocrmypdf`")
    } else {
        (10 * seen.unknown > seen.known).then_some("some fonts do not say which letters they draw")
    };
    Ok(Document { flaw, ..Document::of(mend_typesetting(prose.text)) })
}
