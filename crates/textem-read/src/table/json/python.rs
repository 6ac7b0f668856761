//! What Python's `json` writes and the standard forbids: `NaN`, `Infinity`, and half of a surrogate pair.

/// The value that `json` starts with, or as much of it as is there, with those replaced by valid JSON of the same
/// length. `None` if it has none.
pub(super) fn mended(json: &str) -> Option<String> {
    let (mut mended, mut depth, mut in_string) = (String::new(), 0, false);
    let mut rest = json;
    while let Some(letter) = rest.chars().next() {
        let piece = match letter {
            '\\' if in_string => escape(rest),
            'N' if !in_string && rest.starts_with("NaN") => "\"\" ",
            'I' if !in_string && rest.starts_with("Infinity") => "null    ",
            '-' if !in_string && rest.starts_with("-Infinity") => "null     ",
            _ => &rest[..letter.len_utf8()],
        };
        match letter {
            '"' => in_string = !in_string,
            '{' | '[' if !in_string => depth += 1,
            '}' | ']' if !in_string => depth -= 1,
            _ => {}
        }
        mended += piece;
        rest = &rest[piece.len()..];
        if depth <= 0 && !in_string {
            break;
        }
    }
    (!json.starts_with(&mended)).then_some(mended)
}

/// What is to stand for the escape that `text` starts with.
fn escape(text: &str) -> &str {
    let unit = |start: usize| u16::from_str_radix(text.get(start..start + 6)?.strip_prefix("\\u")?, 16).ok();
    // The second half may be yet to arrive.
    let is_whole = || text.len() >= 12 || text.contains('"');
    match (unit(0), unit(6)) {
        (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => &text[..12],
        (Some(0xd800..0xe000), _) if is_whole() => "\\ufffd",
        _ => &text[..text.ceil_char_boundary(2)],
    }
}
