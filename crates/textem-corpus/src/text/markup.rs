//! Text from forms, mail and the web often has HTML left in it, and `br` or `amp` is nobody's word.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Only the usual tags are known, with attributes that have values, so `<name@example.org>` and `x <a or b> y` stay.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let names = "a|b|i|u|p|br|hr|em|strong|span|div|font|img|ul|ol|li|h[1-6]|table|tbody|tr|td|th|pre|code|blockquote";
    let attribute = r#"\s+[a-z-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+)"#;
    regex::RegexBuilder::new(&format!(r"</?(?:{names})(?:{attribute})*\s*/?>"))
        .case_insensitive(true)
        .build()
        .expect("the pattern is valid")
});

/// The text with its character entities decoded, and a space for each tag.
pub(super) fn without_html(text: &str) -> Cow<'_, str> {
    let has = |text: &str, byte| memchr::memchr(byte, text.as_bytes()).is_some();
    let decoded = if has(text, b'&') { html_escape::decode_html_entities(text) } else { text.into() };
    match has(&decoded, b'<').then(|| TAG.replace_all(&decoded, " ")) {
        Some(Cow::Owned(stripped)) => stripped.into(),
        _ => decoded,
    }
}
