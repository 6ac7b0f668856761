//! How columns are matched by name.

use unicode_normalization::UnicodeNormalization;

/// What is left of a name without those.
pub fn plain_name(name: &str) -> String {
    let letters = name.nfkc().flat_map(char::to_lowercase);
    letters.filter(|letter| !letter.is_whitespace() && !"_-\u{feff}".contains(*letter)).collect()
}

/// Whether two names differ only in letter case, spacing, `_`, `-` or Unicode form.
pub fn same_name(first: &str, second: &str) -> bool {
    first.len().max(second.len()) < 4096 && plain_name(first) == plain_name(second)
}

/// The column with this name, or else with this number from 1.
pub fn find_column(columns: &[String], name: &str) -> Option<usize> {
    let exact = columns.iter().position(|column| column == name);
    let numbered = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < columns.len());
    exact.or_else(|| columns.iter().position(|column| same_name(column, name))).or_else(numbered)
}
