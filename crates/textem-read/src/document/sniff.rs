//! Tells these formats by a file's name and its first bytes.

use encoding_rs::UTF_8;

use super::bibliography::Style;
use crate::source::Source;
use crate::{Format, ReadOptions};

/// Headers that programs write. People who paste a mail into a text leave them behind.
const TRANSPORT: [&str; 5] = ["received", "return-path", "delivered-to", "message-id", "mime-version"];

/// The file's format, if it is one of this module's.
pub(crate) fn format_of(source: &Source, options: &ReadOptions) -> Option<Format> {
    let (head, named) = (&source.head[..], Format::of_extension(&source.extension));
    let packed = match head {
        [b'%', b'P', b'D', b'F', b'-', ..] => Some(Format::Pdf),
        [b'P', b'K', 3, 4, ..] => {
            let marks: [&[u8]; 3] = [b"opendocument.text", b"word/document", b"word/_rels/"];
            marks.iter().any(|mark| memchr::memmem::find(head, mark).is_some()).then_some(Format::Word)
        }
        _ => None,
    };
    let packed = packed.filter(|&format| format == Format::Pdf || named != Some(Format::Excel));
    match (options.format, named) {
        (Some(format), _) if format.is_document() => Some(format),
        _ if packed.is_some() => packed,
        (Some(_), _) => None,
        (_, Some(format)) => Some(format).filter(|format| format.is_document()),
        _ if source.conversion().is_some() => None,
        _ => by_text(&options.named_encoding().ok()?.unwrap_or(UTF_8).decode(head).0),
    }
}

fn by_text(head: &str) -> Option<Format> {
    let start = head.trim_start();
    if start.starts_with("From ") && start.split_once('\n').is_some_and(|(_, rest)| is_mail(rest, &["from", "date"])) {
        Some(Format::Mbox)
    } else if is_mail(start, &[]) {
        Some(Format::Mail)
    } else if is_page(start) {
        Some(Format::Html)
    } else {
        Style::of(start).map(|_| Format::Bibliography)
    }
}

/// Whether it starts with a mail's headers, among them one of [`TRANSPORT`] or of `more`.
fn is_mail(start: &str, more: &[&str]) -> bool {
    let lines = start.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with([' ', '\t']));
    let is_name = |name: &&str| name.bytes().all(|byte| byte.is_ascii_graphic());
    let names: Vec<String> =
        lines.map_while(|line| Some(line.split_once(':')?.0).filter(is_name)).map(str::to_ascii_lowercase).collect();
    let count = |known: &[&str]| known.iter().filter(|&known| names.iter().any(|name| name == known)).count();
    count(&TRANSPORT) + count(more) > 0 && count(&TRANSPORT) + count(&["from", "to", "subject", "date"]) > 1
}

/// A file with a whole page on each line is a list of texts.
fn is_page(start: &str) -> bool {
    if !start.starts_with('<') {
        return false;
    }
    let start = start.to_ascii_lowercase();
    let mut tags = start.split('<').skip(1).filter(|tag| !tag.starts_with('?') && !tag.starts_with("!--"));
    let is_list = start.trim_end().split_once('\n').is_some_and(|(first, _)| first.contains("</html>"));
    !is_list && tags.next().is_some_and(|tag| tag.starts_with("!doctype html") || tag.starts_with("html"))
}
