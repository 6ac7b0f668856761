//! Files that hold prose among markup: papers, web pages, mail and bibliographies.

mod bibliography;
#[cfg(feature = "html")]
mod html;
mod layout;
#[cfg(feature = "mail")]
mod mail;
#[cfg(any(feature = "html", feature = "word"))]
mod paragraphs;
#[cfg(feature = "pdf")]
mod pdf;
mod sniff;
#[cfg(feature = "word")]
mod word;

pub(super) use layout::Layout;
pub(super) use sniff::format_of;

use crate::folder::{Problems, Room};
use crate::source::{Source, read_error};
use crate::text::Text;
use crate::{Format, LabelUse, ReadOptions, Records};
use textem_corpus::internal::guarded;
use textem_corpus::{Bytes, Cell, Error, Message, Result, limits, message};

/// One text out of a file.
#[derive(Default)]
pub(super) struct Document {
    pub text: String,
    /// What the file says about it, by the name of the column.
    pub cells: Vec<(&'static str, Cell)>,
    /// Why some of its text may be missing.
    pub flaw: Option<&'static str>,
}

impl Document {
    pub fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

pub(super) type Documents = Box<dyn FnMut() -> Result<Option<Document>> + Send>;

/// What a file holds.
pub(super) enum Content {
    One(Document),
    Many(Documents),
}

/// Why a file gave no document.
pub(super) enum Fault {
    /// The file is at fault, with the cause and the way out.
    Unreadable(Message),
    /// Its bytes are not text, or the encoding is another.
    Undecodable(Error),
    /// The job cannot go on.
    Fatal(Error),
}

impl From<&'static str> for Fault {
    fn from(problem: &'static str) -> Self {
        Self::Unreadable(message!(problem))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Input { problem, .. } => Self::Unreadable(problem),
            Error::Io { cause, .. } => Self::Unreadable(cause.to_string().into()),
            error => Self::Fatal(error),
        }
    }
}

/// The columns that a format's documents have beside their text.
pub(super) fn columns(format: Format) -> &'static [&'static str] {
    match format {
        Format::Mail | Format::Mbox => &["date", "sender", "subject"],
        Format::Bibliography => &bibliography::COLUMNS,
        _ => &[],
    }
}

/// Reads a file of one of the formats that [`format_of`] gives.
#[cfg_attr(not(any(feature = "html", feature = "pdf", feature = "word")), allow(unused_variables))]
pub(super) fn open(source: Source, format: Format, options: &ReadOptions, room: &Room<'_>) -> Result<Content, Fault> {
    let name = source.name.clone();
    let missing = |feature| Err(Fault::from(crate::source::missing_feature(&name, feature)));
    let read = || match format {
        #[cfg(feature = "pdf")]
        Format::Pdf => pdf::read(source, room).map(Content::One),
        #[cfg(feature = "word")]
        Format::Word => word::read(source, room).map(Content::One),
        #[cfg(feature = "html")]
        Format::Html => html::read(source, options, room).map(Content::One),
        #[cfg(feature = "mail")]
        Format::Mail => mail::read(source, options, room).map(Content::One),
        #[cfg(feature = "mail")]
        Format::Mbox => mail::read_box(source, options),
        Format::Bibliography => bibliography::read(Text::new(source, options).map_err(Fault::Fatal)?),
        _ => missing(match format {
            Format::Pdf => "pdf",
            Format::Word => "word",
            Format::Html => "html",
            _ => "mail",
        }),
    };
    guarded(|| Ok(read()), || Error::input(&name, None, "damaged; get a sound copy, or save it again"))?
}

/// The records of a file that was given by itself. Whatever keeps it from being read is an error.
pub(super) fn records(source: Source, format: Format, options: ReadOptions, problems: Problems) -> Result<Records> {
    let path = source.name.clone();
    let layout = Layout::new([format]);
    layout.check(&path, &options, options.labels == LabelUse::Required)?;
    let content = open(source, format, &options, &Room::alone(&path, &options)).map_err(|fault| match fault {
        Fault::Unreadable(problem) => Error::input(&path, None, problem),
        Fault::Undecodable(error) | Fault::Fatal(error) => error,
    })?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (mut next, is_one): (Documents, _) = match content {
        Content::Many(next) => (next, false),
        Content::One(document) => {
            let mut document = Some(document);
            (Box::new(move || Ok(document.take())), true)
        }
    };
    let mut number = 0;
    Ok(Box::new(move || {
        let Some(document) = next()? else { return Ok(None) };
        number += 1;
        let id = if is_one { name.clone() } else { format!("{name}:{number}") };
        if let Some(flaw) = document.flaw {
            problems.flawed(&path, id.clone(), message!(flaw));
        }
        Ok(Some(layout.record(document, id.into(), None, &options)))
    }))
}

/// All of a file's bytes, for which `times` as many are set aside.
#[cfg_attr(not(any(feature = "html", feature = "pdf")), allow(dead_code))]
fn whole(source: &mut Source, limit: usize, times: usize, room: &Room<'_>) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    loop {
        let more = source.bytes.fill_buf().map_err(read_error(&source.name))?;
        let length = more.len();
        if length == 0 {
            return Ok(bytes);
        } else if bytes.len() + length > limit {
            return Err(Fault::Unreadable(message!("over the limit of {} for such a file; split it", Bytes(limit))));
        }
        room.take(times * length)?;
        bytes.extend_from_slice(more);
        source.bytes.consume(length);
    }
}

#[cfg_attr(not(any(feature = "pdf", feature = "word")), allow(dead_code))]
fn unpacks_too_far() -> Fault {
    Fault::Unreadable(message!("unpacks to over the limit of {}; split it", Bytes(limits::DOCUMENT_BYTES)))
}
