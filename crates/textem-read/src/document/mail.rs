//! E-mail, one message a file or many in an mbox: the subject and the body, without attachments.

use std::io::{BufRead, Read};

use encoding_rs::Encoding;
use mail_parser::{DecodeProblems, MessageParser, MessagePart, PartKind};

use super::{Content, Document, Fault, columns, html, whole};
use crate::folder::Room;
use crate::source::{Source, read_error};
use crate::{Format, ReadOptions};
use textem_corpus::internal::guarded;
use textem_corpus::{Bytes, Cell, Error, Result, limits, message};

const NO_MAIL: &str = "not an e-mail, since it has no headers";

pub(super) fn read(mut source: Source, options: &ReadOptions, room: &Room<'_>) -> Result<Document, Fault> {
    let mut bytes = whole(&mut source, limits::DOCUMENT_BYTES, 3, room)?;
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    let encoding = options.named_encoding().map_err(Fault::Fatal)?;
    match Encoding::for_bom(&bytes) {
        Some((marked, _)) => parse(marked.decode(&bytes).0.as_bytes(), encoding),
        None => parse(&bytes, encoding),
    }
    .ok_or(NO_MAIL.into())
}

pub(super) fn read_box(source: Source, options: &ReadOptions) -> Result<Content, Fault> {
    if source.head.contains(&b'\r') && !source.head.contains(&b'\n') {
        return Err("its lines end in CR alone; save it with LF or CRLF".into());
    } else if !source.head.is_empty() && !is_postmark(start_of(&source.head)) {
        return Err(
            "not an mbox, which starts with a line like `From sender date`; for one mail, add <format=eml>".into()
        );
    }
    let (encoding, limit) = (options.named_encoding().map_err(Fault::Fatal)?, limits::DOCUMENT_BYTES);
    let mut mailbox = Mailbox { source, line: 0, limit: limit.min(options.memory() / 3) };
    Ok(Content::Many(Box::new(move || {
        let Some(bytes) = mailbox.next()? else { return Ok(None) };
        let damaged = || Error::input(&mailbox.source.name, mailbox.line, "the mail that ends here is damaged");
        let mail = guarded(|| Ok(parse(&bytes, encoding)), damaged)?;
        Ok(Some(mail.unwrap_or(Document { flaw: Some(NO_MAIL), ..Document::default() })))
    })))
}

fn start_of(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start()
}

/// Whether this line starts a message. Not every program quotes a sentence that starts with "From", so the line must
/// also have a time of day and a year.
fn is_postmark(line: &[u8]) -> bool {
    let Some(rest) = line.strip_prefix(b"From ") else { return false };
    let words = || rest.split(|&byte| byte == b'\n').take(1).flat_map(|line| line.split(u8::is_ascii_whitespace));
    words().any(|word| matches!(word, [b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'9', b'0'..=b'9', ..]))
        && words().any(|word| word.len() == 4 && word.iter().all(u8::is_ascii_digit))
}

struct Mailbox {
    source: Source,
    line: u64,
    limit: usize,
}

impl Mailbox {
    /// The next message, without the `>` that the box put before its lines that start with "From".
    fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let mut mail = Vec::new();
        loop {
            let start = mail.len();
            let mut rest = self.source.bytes.by_ref().take((self.limit + 1 - start) as u64);
            let length = rest.read_until(b'\n', &mut mail).map_err(read_error(&self.source.name))?;
            self.line += 1;
            let line = &mail[start..];
            if mail.len() > limits::DOCUMENT_BYTES {
                let problem = message!("a mail is over the limit of {}; remove it", Bytes(limits::DOCUMENT_BYTES));
                return Err(Error::input(&self.source.name, self.line, problem));
            } else if mail.len() > self.limit {
                // Reading has half of the memory, and a mail takes three times its size.
                return Err(Error::Memory { needed: Bytes(6 * limits::DOCUMENT_BYTES), limit: Bytes(6 * self.limit) });
            } else if length == 0 || is_postmark(if self.line == 1 { start_of(line) } else { line }) {
                mail.truncate(start);
                if !mail.trim_ascii().is_empty() {
                    return Ok(Some(mail));
                } else if length == 0 {
                    return Ok(None);
                }
            } else if line[0] == b'>'
                && line[line.iter().take_while(|&&byte| byte == b'>').count()..].starts_with(b"From ")
            {
                mail.remove(start);
            }
        }
    }
}

/// `encoding` is for a mail that is not UTF-8 and names no charset.
fn parse(bytes: &[u8], encoding: Option<&'static Encoding>) -> Option<Document> {
    let mut bytes = start_of(bytes);
    if is_postmark(bytes) {
        bytes = &bytes[memchr::memchr(b'\n', bytes)? + 1..];
    }
    let is_unmarked =
        || std::str::from_utf8(bytes).is_err() && !bytes.windows(8).any(|it| it.eq_ignore_ascii_case(b"charset="));
    let recoded = encoding.filter(|_| is_unmarked()).map(|encoding| encoding.decode(bytes).0);
    let mail = MessageParser::new().parse(recoded.as_deref().map_or(bytes, str::as_bytes))?;
    let sender = mail.from().and_then(|from| from.first());
    let sender = sender.and_then(|sender| sender.address().map(str::to_lowercase).or(sender.name().map(Into::into)));
    if sender.is_none() && mail.subject().is_none() && mail.date().is_none() && mail.content_type().is_none() {
        return None;
    }
    let subject = mail.subject().unwrap_or_default().trim();
    // Some programs attach a text file without saying so, but for its name.
    let parts = mail.text_body().filter(|part| part.attachment_name().is_none());
    let mut texts: Vec<String> = [subject.into()].into_iter().chain(parts.map(text_of)).collect();
    // A plain part may be left empty beside the HTML.
    if texts[1..].iter().all(String::is_empty) {
        texts.extend(mail.html_body().filter(|part| matches!(part.kind(), PartKind::Html)).map(text_of));
    }
    let has_body = texts[1..].iter().any(|text| !text.is_empty());
    texts.retain(|text| !text.is_empty());
    let text = texts.join("\n\n");

    let is_locked = |part: MessagePart<'_>| {
        part.is_content_type("multipart", "encrypted")
            || ["pkcs7-mime", "x-pkcs7-mime"].iter().any(|kind| part.is_content_type("application", kind))
    };
    let flaw = if mail.parts().any(is_locked) {
        Some("the body is encrypted or sealed, so only the subject is read")
    } else if !has_body && mail.parts().any(is_damaged) {
        Some("the body is damaged, so only the subject is read")
    } else {
        text.contains(char::REPLACEMENT_CHARACTER).then_some("some letters are not valid in the mail's encoding")
    };
    let date = mail.date().filter(|date| date.is_valid()).map(|date| date.to_rfc3339());
    let cells: [Cell; 3] = [date.into(), sender.into(), subject.into()];
    Some(Document { text, cells: columns(Format::Mail).iter().copied().zip(cells).collect(), flaw })
}

/// Broken Base64 decodes to nonsense, while broken quoted-printable can still be read.
fn is_damaged(part: MessagePart<'_>) -> bool {
    part.encoding() == mail_parser::Encoding::Base64
        && part.decoded_checked().1.contains(DecodeProblems::MALFORMED_TRANSFER_ENCODING)
}

fn text_of(part: MessagePart<'_>) -> String {
    match (part.kind(), part.text().filter(|_| !is_damaged(part))) {
        (PartKind::Text, Some(text)) => text.trim().replace("\r\n", "\n"),
        (PartKind::Html, Some(page)) => html::text(&page),
        _ => String::new(),
    }
}
