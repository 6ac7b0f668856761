//! The text of a web page, without its scripts and its navigation. Nothing is fetched or run.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::paragraphs::{Gap, Paragraphs};
use super::{Document, Fault, whole};
use crate::ReadOptions;
use crate::folder::Room;
use crate::source::Source;
use textem_corpus::{Error, limits, message};

const UNSEEN: &str = "script style noscript template svg iframe object canvas audio video select button textarea \
    dialog nav rt rp annotation annotation-xml";
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
const BLOCKS: &str = "p div h1 h2 h3 h4 h5 h6 ul ol dl table blockquote pre section article main aside header footer \
    figure figcaption caption address hr form fieldset details summary center body";
const LINES: &str = "li dt dd tr";
/// Elements that the next of their kind ends.
const UNCLOSED: &str = "p li dt dd tr td th a";
/// The roles, ids and classes of what stands around the content.
const SURROUNDINGS: &str = "navigation banner contentinfo complementary search menu menubar nav navbar navheader \
    navfooter sidebar breadcrumb breadcrumbs footer site-header site-footer skip-link cookie-banner cookie-notice";
/// Deeper elements are taken for part of their parents.
const DEEPEST: usize = 256;
/// A block of at least so many links, with so few words each and none between them, is a menu.
const MENU_LINKS: usize = 3;
const MENU_WORDS: usize = 3;

pub(super) fn read(mut source: Source, options: &ReadOptions, room: &Room<'_>) -> Result<Document, Fault> {
    let bytes = whole(&mut source, limits::DOCUMENT_BYTES, 4, room)?;
    let named = options.named_encoding().map_err(Fault::Fatal)?;
    let html = decoded(&bytes, [declared(&source.head), named, Some(UTF_8)]).ok_or_else(|| {
        let problem = message!("not valid in its encoding; name the right one, as in <encoding=windows-1252>");
        Fault::Undecodable(Error::input(&source.name, None, problem))
    })?;
    if html.bytes().take(1024).any(|byte| byte == 0) {
        return Err("not text; if it is UTF-16, add <encoding=utf-16le>".into());
    }
    match text(&html) {
        text if text.is_empty() => Err("has no text; if a script writes it, print the page to PDF in a browser".into()),
        text => Ok(Document::of(text)),
    }
}

/// By the byte order mark, or else by the first of the `encodings` in which it is valid.
fn decoded<'a>(bytes: &'a [u8], encodings: [Option<&'static Encoding>; 3]) -> Option<Cow<'a, str>> {
    let mut tries = encodings.into_iter().flatten().map(|encoding| encoding.decode(bytes));
    tries.find(|(_, _, has_errors)| !has_errors).map(|(html, ..)| html)
}

/// The encoding that a `meta` element or an XML declaration names.
fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(head).to_ascii_lowercase();
    let mut tags = head.split('<').filter(|tag| tag.starts_with("meta") || tag.starts_with("?xml"));
    let (_, rest) = tags.find_map(|tag| tag.split_once("charset=").or(tag.split_once("encoding=")))?;
    let label = rest.trim_start_matches(['"', '\'', ' ']).split(['"', '\'', ' ', ';', '>', '/']).next()?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
}

fn is_among(names: &str, name: &[u8]) -> bool {
    names.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// The text of `main`, if the page has one. The title stands in for a heading that is missing.
pub(super) fn text(html: &str) -> String {
    let (mut emitter, mut page) = (DefaultEmitter::default(), Page::default());
    emitter.naively_switch_states(true);
    let html = with_end_tags(html);
    for Ok(token) in Tokenizer::new_with_emitter(&*html, emitter) {
        match token {
            Token::StartTag(tag) => page.start(tag),
            Token::EndTag(tag) => page.end(&tag.name),
            Token::String(words) => page.words(&String::from_utf8_lossy(&words)),
            _ => {}
        }
    }
    page.close_from(0);
    let text = if page.main.is_empty() { page.out.text } else { page.main.trim_start().into() };
    match page.title.text {
        title if page.has_heading || title.is_empty() || text.is_empty() || text.contains(&title) => text,
        title => title + "\n\n" + &text,
    }
}

/// XHTML may close a script at once, and the tokenizer would wait for its end tag in vain.
fn with_end_tags(html: &str) -> Cow<'_, str> {
    let (mut mended, mut done) = (String::new(), 0);
    for (place, _) in html.match_indices("/>") {
        let tag = html[done..place].rsplit(['<', '>']).next().unwrap_or_default();
        let name = tag.split_ascii_whitespace().next().unwrap_or_default();
        if html[..place - tag.len()].ends_with('<')
            && ["script", "title", "style", "iframe", "textarea"].contains(&name)
        {
            mended.extend([&html[done..place], "></", name, ">"]);
            done = place + 2;
        }
    }
    if done == 0 { html.into() } else { (mended + &html[done..]).into() }
}

#[derive(Default)]
struct Page {
    open: Vec<Element>,
    out: Paragraphs,
    title: Paragraphs,
    main: String,
    has_heading: bool,
    seen: Seen,
}

/// Counts of what has been written so far.
#[derive(Clone, Copy, Default)]
struct Seen {
    links: usize,
    linked_words: usize,
    other_words: usize,
}

/// An element that is open. Its flags hold for all that it contains.
#[derive(Default)]
struct Element {
    name: Vec<u8>,
    is_skipped: bool,
    is_content: bool,
    is_link: bool,
    is_verbatim: bool,
    /// Whether it is the page's `main`.
    is_main: bool,
    /// The length of the text, and the counts, where it began.
    start: (usize, Seen),
}

impl Page {
    fn start(&mut self, tag: StartTag<()>) {
        let name = &tag.name[..];
        let ends_last = |last: &Element| match last.name == name {
            true => is_among(UNCLOSED, name),
            false => last.name == b"p" && is_among(BLOCKS, name),
        };
        if self.open.last().is_some_and(ends_last) {
            self.close_from(self.open.len() - 1);
        }
        let attribute = |key: &str| tag.attributes.get(key.as_bytes()).map(|value| &value[..]);
        let outer = Element::default();
        let parent = self.open.last().unwrap_or(&outer);
        let is_main = name == b"main" || attribute("role") == Some(b"main");
        let is_content = is_main || name == b"article";
        let mut marks =
            ["role", "id", "class"].into_iter().filter_map(attribute).flat_map(|it| it.split(u8::is_ascii_whitespace));
        let is_around = !is_content
            && !matches!(name, b"html" | b"body")
            && (!parent.is_content && matches!(name, b"aside" | b"footer")
                || marks.any(|mark| is_among(SURROUNDINGS, mark)));
        let style = attribute("style").map(|style| String::from_utf8_lossy(style).replace(' ', ""));
        let is_hidden = name != b"body"
            && (attribute("hidden").is_some() || style.is_some_and(|style| style.contains("display:none")));
        let element = Element {
            name: name.into(),
            // The content counts even where it lies in something that is named like its surroundings.
            is_skipped: parent.is_skipped && !is_main || is_around || is_hidden || is_among(UNSEEN, name),
            is_content: parent.is_content || is_content,
            is_link: parent.is_link || name == b"a" && attribute("href").is_some(),
            is_verbatim: parent.is_verbatim || name == b"pre",
            is_main: is_main && !self.open.iter().any(|element| element.is_main),
            start: (self.out.text.len(), self.seen),
        };
        if !element.is_skipped {
            self.seen.links += usize::from(element.is_link && !parent.is_link);
            self.has_heading |= name == b"h1";
            if name == b"br" { self.out.break_line() } else { self.out.gap(gap_at(name)) }
        }
        if !tag.self_closing && !is_among(VOID, name) && self.open.len() < DEEPEST || is_among("script style", name) {
            self.open.push(element);
        }
    }

    fn end(&mut self, name: &[u8]) {
        if let Some(place) = self.open.iter().rposition(|element| element.name == name) {
            self.close_from(place);
        }
    }

    fn close_from(&mut self, place: usize) {
        for Element { name, is_skipped, is_main, start: (start, before), .. } in self.open.drain(place..).rev() {
            if is_skipped {
                continue;
            }
            let (gap, links) = (gap_at(&name), self.seen.links - before.links);
            let is_menu = gap == Gap::Paragraph
                && links >= MENU_LINKS
                && self.seen.other_words == before.other_words
                && self.seen.linked_words - before.linked_words <= MENU_WORDS * links;
            if is_menu {
                self.out.text.truncate(start);
                self.seen = before;
            } else if is_main {
                self.main.push_str(&self.out.text[start..]);
            }
            self.out.gap(gap);
        }
    }

    fn words(&mut self, text: &str) {
        let outer = Element::default();
        let element = self.open.last().unwrap_or(&outer);
        if element.is_skipped {
            return;
        } else if element.name == b"title" {
            return self.title.push(text);
        }
        let count = if element.is_link { &mut self.seen.linked_words } else { &mut self.seen.other_words };
        *count += text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
        for line in text.split_inclusive('\n') {
            self.out.push(line);
            if element.is_verbatim && line.ends_with('\n') {
                self.out.break_line();
            }
        }
    }
}

/// What parts an element from its neighbors.
fn gap_at(name: &[u8]) -> Gap {
    match name {
        b"td" | b"th" | b"img" | b"sup" | b"label" => Gap::Space,
        _ if is_among(LINES, name) => Gap::Line,
        _ if is_among(BLOCKS, name) => Gap::Paragraph,
        _ => Gap::None,
    }
}
