//! Word and OpenDocument texts: the body with its tables and text boxes, then the notes. Headers, comments and
//! deleted text are left out.

use std::fs::File;
use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::paragraphs::{Gap, Paragraphs};
use super::{Document, Fault, unpacks_too_far};
use crate::folder::Room;
use crate::source::Source;
use textem_corpus::limits;

const DAMAGED: &str = "damaged, or no Word or OpenDocument text; get a sound copy, or save it again";
const LOCKED: &str = "locked with a password; save a copy without one";

/// Elements, by their names without a prefix, whose content is not part of the text.
const WORD_SKIPS: &[&str] = &["del", "moveFrom", "Fallback", "rt", "pPr", "rPrChange"];
const OPEN_SKIPS: &[&str] =
    &["tracked-changes", "annotation", "note-citation", "binary-data", "ruby-text", "desc", "title", "forms"];

pub(super) fn read(source: Source, room: &Room<'_>) -> Result<Document, Fault> {
    // Word wraps a locked file in the container of its old format.
    if source.head.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) {
        return Err("locked with a password, or in Word's old format; save it as .docx without one".into());
    }
    let zip = ZipArchive::new(BufReader::new(source.into_file()?)).map_err(|_| DAMAGED)?;
    let (mut archive, mut text) = (Archive { zip, room }, Paragraphs::default());
    if let Some(manifest) = archive.part("META-INF/manifest.xml")? {
        if manifest.contains("encryption-data") {
            return Err(LOCKED.into());
        }
        text = body(&archive.part("content.xml")?.ok_or(DAMAGED)?, true).ok_or(DAMAGED)?;
    } else {
        // Word on the web saves the body under the second name.
        let main =
            archive.part("word/document.xml").transpose().or_else(|| archive.part("word/document2.xml").transpose());
        let parts =
            [Some(main.ok_or(DAMAGED)??), archive.part("word/footnotes.xml")?, archive.part("word/endnotes.xml")?];
        for part in parts.into_iter().flatten() {
            append(&mut text, body(&part, false).ok_or(DAMAGED)?);
        }
    }
    if text.text.is_empty() {
        return Err("has no text; if it holds pictures of pages, get their text with `tesseract`".into());
    }
    Ok(Document::of(text.text))
}

struct Archive<'a> {
    zip: ZipArchive<BufReader<File>>,
    room: &'a Room<'a>,
}

impl Archive<'_> {
    /// A part's XML, held to the size and the checksum that it declares.
    fn part(&mut self, name: &str) -> Result<Option<String>, Fault> {
        let part = match self.zip.by_name(name) {
            Err(zip::result::ZipError::FileNotFound) => return Ok(None),
            part => part.map_err(|_| DAMAGED)?,
        };
        let size = usize::try_from(part.size()).ok().filter(|&size| size <= limits::DOCUMENT_BYTES);
        let size = size.ok_or_else(unpacks_too_far)?;
        self.room.take(2 * size)?;
        let mut bytes = Vec::with_capacity(size);
        if part.take(size as u64 + 1).read_to_end(&mut bytes).ok() != Some(size) {
            return Err(DAMAGED.into());
        }
        Ok(Some(String::from_utf8(bytes).unwrap_or_else(|other| encoding_rs::UTF_8.decode(other.as_bytes()).0.into())))
    }
}

fn append(text: &mut Paragraphs, more: Paragraphs) {
    if !text.text.is_empty() && !more.text.is_empty() {
        text.text.push_str("\n\n");
    }
    text.text.push_str(&more.text);
}

/// The text of one part. In OpenDocument it stands anywhere in a paragraph, and in Word only in `t` elements.
fn body(xml: &str, is_open: bool) -> Option<Paragraphs> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (skips, holders): (_, &[_]) = if is_open { (OPEN_SKIPS, &["p", "h"]) } else { (WORD_SKIPS, &["t"]) };
    // OpenDocument has its notes in the middle of their sentences.
    let (mut text, mut notes) = (Paragraphs::default(), Paragraphs::default());
    let (mut open_notes, mut open_holders, mut is_hidden) = (0_usize, 0_usize, false);
    loop {
        let out = if open_notes > 0 { &mut notes } else { &mut text };
        let is_shown = open_holders > 0 && !is_hidden;
        match reader.read_event().ok()? {
            Event::Start(tag) if skips.contains(&tag.local_name().into_inner()) => {
                reader.read_to_end(tag.name()).ok()?;
            }
            Event::Start(tag) => {
                let name = tag.local_name().into_inner();
                open_holders += usize::from(holders.contains(&name));
                match name {
                    "p" | "h" => out.gap(Gap::Paragraph),
                    "br" | "cr" | "line-break" => out.break_line(),
                    "tab" | "ptab" | "s" => out.gap(Gap::Space),
                    "noBreakHyphen" => out.push("-"),
                    "note-body" => open_notes += 1,
                    "vanish" => is_hidden = !is_off(&tag),
                    _ => {}
                }
            }
            Event::End(tag) => {
                let name = tag.local_name().into_inner();
                open_holders = open_holders.saturating_sub(holders.contains(&name).into());
                match name {
                    "p" | "h" => out.gap(Gap::Paragraph),
                    "note-body" => open_notes = open_notes.saturating_sub(1),
                    "r" => is_hidden = false,
                    _ => {}
                }
            }
            Event::Text(words) if is_shown => out.push(&words),
            Event::CData(words) if is_shown => out.push(&words),
            // Entities that the file defines itself are never looked up.
            Event::GeneralRef(name) if is_shown => {
                out.push(&quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap_or(" ".into()))
            }
            Event::Eof => break,
            _ => {}
        }
    }
    append(&mut text, notes);
    Some(text)
}

fn is_off(tag: &BytesStart<'_>) -> bool {
    tag.attributes().flatten().any(|attribute| matches!(&*attribute.value, "0" | "false" | "off"))
}
