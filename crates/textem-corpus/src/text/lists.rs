//! How people write down a list of words.

/// A phrase has at most so many words.
const LONGEST_PHRASE: usize = 4;

/// The entries of a list. Commas or line breaks part them, so one may be `New York`. Spaces do so too if nothing else
/// does, or if an entry would be too long for a phrase.
pub fn list_entries(list: &str) -> Vec<String> {
    let entries = list.split(['\n', ',', ';', '，', '、']).map(str::trim).filter(|entry| !entry.is_empty());
    let is_parted = list.contains([',', ';', '，', '、']) || entries.clone().count() > 1;
    if is_parted && entries.clone().all(|entry| entry.split_whitespace().count() <= LONGEST_PHRASE) {
        entries.map(Into::into).collect()
    } else {
        entries.flat_map(str::split_whitespace).map(Into::into).collect()
    }
}
