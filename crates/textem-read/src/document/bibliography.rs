//! Tagged bibliographies: RIS, Web of Science, PubMed and EndNote. They differ in how a tag is written and in its name.

use super::{Content, Document, Fault};
use crate::text::Text;
use textem_corpus::{Cell, Result, limits};

pub(super) const COLUMNS: [&str; 7] = ["year", "journal", "title", "abstract", "authors", "keywords", "doi"];

/// The lines that a database may put above the first record.
const PREAMBLE: usize = 12;

pub(super) struct Style {
    /// Parts a line into its tag and its value, if it has a tag.
    split: fn(&str) -> Option<(&str, &str)>,
    /// The tags that start a record, that end it, and that identify it.
    first: &'static str,
    last: Option<&'static str>,
    id: &'static str,
    /// The tags of each of the [`COLUMNS`], the best first.
    tags: [&'static str; 7],
    /// The tag whose further lines are further values.
    listed: &'static str,
}

static STYLES: [Style; 4] = [
    // RIS
    Style {
        split: |line| dashed(line, 2),
        first: "TY",
        last: Some("ER"),
        id: "",
        tags: ["PY Y1 DA Y2", "JF T2 JO JA J2 J1", "TI T1 CT BT", "AB N2", "AU A1", "KW", "DO"],
        listed: "KW",
    },
    // PubMed
    Style {
        split: |line| dashed(line, 4),
        first: "PMID",
        last: None,
        id: "PMID",
        tags: ["DP", "JT TA", "TI BTI TT", "AB OAB", "FAU AU", "OT MH", "AID LID"],
        listed: "",
    },
    // Web of Science
    Style {
        split: |line| spaced(line).filter(|(tag, _)| is_tag(tag)),
        first: "PT",
        last: Some("ER"),
        id: "UT",
        tags: ["PY EA", "SO", "TI", "AB", "AU", "DE ID", "DI"],
        listed: "AU",
    },
    // EndNote
    Style {
        split: |line| spaced(line).filter(|(tag, _)| tag.starts_with('%')),
        first: "%0",
        last: None,
        id: "",
        tags: ["%D", "%J %B", "%T", "%X", "%A", "%K", "%R"],
        listed: "%K",
    },
];

fn is_tag(tag: &str) -> bool {
    tag.starts_with(|letter: char| letter.is_ascii_uppercase())
        && tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// As in `TI  - value`.
fn dashed(line: &str, longest: usize) -> Option<(&str, &str)> {
    let (front, value) = line.split_once(['-', '–'])?;
    let tag = front.trim_end();
    let fits = (2..=longest).contains(&tag.len()) && (3..=4).contains(&front.chars().count()) && is_tag(tag);
    (fits && (value.is_empty() || value.starts_with(char::is_whitespace))).then_some((tag, value))
}

/// As in `TI value`.
fn spaced(line: &str) -> Option<(&str, &str)> {
    line.split_at_checked(2).filter(|(_, value)| value.is_empty() || value.starts_with([' ', '\u{a0}']))
}

impl Style {
    /// The style of a file that starts so: near the top a record starts, and more tags follow.
    pub fn of(start: &str) -> Option<&'static Self> {
        let lines: Vec<&str> = start.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(40).collect();
        STYLES.iter().find(|style| {
            let tag = |line: &&str| (style.split)(line).map(|(tag, _)| tag.to_owned());
            let first = lines.iter().take(PREAMBLE).position(|line| tag(line).is_some_and(|tag| tag == style.first));
            let Some(rest) = first.map(|first| &lines[first + 1..]) else { return false };
            let is_known = |tag: String| style.tags.iter().any(|tags| tags.split(' ').any(|known| known == tag));
            rest.first().and_then(tag).is_some() && rest.iter().filter_map(tag).any(is_known)
        })
    }

    fn document(&self, fields: &[(String, String)], is_whole: bool) -> Document {
        let values = |tags: &str, suits: fn(&str) -> bool| {
            let of = |tag| fields.iter().filter(move |field| field.0 == tag).map(|field| field.1.trim());
            let mut found = tags.split(' ').map(|tag| of(tag).filter(|value| suits(value)).collect::<Vec<_>>());
            found.find(|values| !values.is_empty()).unwrap_or_default()
        };
        let all = |tags| values(tags, |value| !value.is_empty());
        let first = |values: Vec<&str>| Cell::from(values.first().copied());
        let [year, journal, title, summary, authors, keywords, doi] = self.tags;
        let is_year = |digits: &&str| digits.len() == 4;
        let year = all(year).iter().find_map(|date| date.split(|letter: char| !letter.is_ascii_digit()).find(is_year));
        let dois = values(doi, |value| value.contains("10.") && !value.ends_with("[pii]"));
        let (title, summary) = (all(title).join(" "), all(summary).join("\n"));
        let text = [&*title, &summary].join("\n\n").trim().to_owned();
        let cells = [
            year.map_or(Cell::Empty, Cell::whole),
            first(all(journal)),
            title.into(),
            summary.into(),
            all(authors).join("; ").into(),
            all(keywords).join("; ").into(),
            dois.first().map(|doi| doi.trim_end_matches(" [doi]")).into(),
        ];
        Document {
            text,
            cells: COLUMNS.into_iter().zip(cells).chain([("id", first(all(self.id)))]).collect(),
            flaw: (!is_whole).then_some("the record has no end, so it may be cut short"),
        }
    }
}

pub(super) fn read(mut text: Text) -> Result<Content, Fault> {
    let style = Style::of(text.sample().map_err(Fault::Undecodable)?);
    let style = style.ok_or("has no records in the RIS, Web of Science, PubMed or EndNote format")?;
    let mut records = Parser { text, style, fields: Vec::new() };
    Ok(Content::Many(Box::new(move || records.next())))
}

struct Parser {
    text: Text,
    style: &'static Style,
    /// The tags and values of the record that has begun.
    fields: Vec<(String, String)>,
}

impl Parser {
    fn next(&mut self) -> Result<Option<Document>> {
        let (Self { text, style, fields }, mut size) = (self, 0);
        let end = |fields: Vec<_>, is_whole| (!fields.is_empty()).then(|| style.document(&fields, is_whole));
        while let Some((number, line)) = text.next_line()? {
            // Files that were joined end to end keep their byte order marks.
            let line = line.trim_start_matches('\u{feff}').trim_end();
            size += line.len() + size_of::<(String, String)>();
            let ended = match ((style.split)(line), fields.last_mut()) {
                (Some((tag, value)), _) if tag == style.first => {
                    end(std::mem::replace(fields, vec![(tag.into(), value.into())]), style.last.is_none())
                }
                (Some((tag, _)), _) if Some(tag) == style.last => end(std::mem::take(fields), true),
                (Some((tag, value)), Some(_)) => {
                    fields.push((tag.into(), value.into()));
                    None
                }
                (None, Some((tag, value))) if !line.is_empty() => {
                    value.extend([if tag == style.listed { "; " } else { " " }, line.trim_start()]);
                    None
                }
                _ => None,
            };
            if ended.is_some() {
                return Ok(ended);
            } else if size > limits::DOCUMENT_BYTES {
                return Err(text.too_long(number));
            }
        }
        Ok(end(std::mem::take(fields), style.last.is_none()))
    }
}
