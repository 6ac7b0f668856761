//! How text becomes counts. A model stores these choices.

use std::path::PathBuf;

use textem_corpus::{TextSettings, Tokens, list_entries};
use textem_read::{ReadOptions, read_lines};

const HEADING: &str = "Words";

#[derive(clap::Args)]
pub struct TextArgs {
    /// The text's languages, such as en or de,fr [default: detected]
    #[arg(long, value_name = "CODES", value_delimiter = ',', help_heading = HEADING)]
    language: Option<Vec<String>>,
    /// A file of more words to drop; or a language's code, to drop its function words
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    stop_words: Vec<PathBuf>,
    /// Drop words such as "the" and "of" [default for topics, and for --method em]
    #[arg(long, help_heading = HEADING)]
    drop_function_words: bool,
    /// Keep words such as "the" and "not" [default for classes, but for --method em]
    #[arg(long, conflicts_with = "drop_function_words", help_heading = HEADING)]
    keep_function_words: bool,
    /// Drop tokens that are only digits [default for topics]
    #[arg(long, help_heading = HEADING)]
    drop_numbers: bool,
    /// Keep tokens that are only digits [default for classes]
    #[arg(long, conflicts_with = "drop_numbers", help_heading = HEADING)]
    keep_numbers: bool,
    /// Drop links, addresses and @mentions [default for topics]
    #[arg(long, help_heading = HEADING)]
    drop_links: bool,
    /// Keep links, addresses and @mentions, as whole tokens [default for classes]
    #[arg(long, conflicts_with = "drop_links", help_heading = HEADING)]
    keep_links: bool,
    /// Read encoded data and the marks of quoting in replies as words
    #[arg(long, help_heading = HEADING)]
    keep_clutter: bool,
    /// Set aside footers, signatures and templates that recur across documents [default for models and `corpus build`]
    #[arg(long, help_heading = HEADING)]
    drop_boilerplate: bool,
    /// Keep passages and texts that recur across documents
    #[arg(long, conflicts_with = "drop_boilerplate", help_heading = HEADING)]
    keep_boilerplate: bool,
    /// Drop tokens of fewer characters
    #[arg(long, value_name = "N", help_heading = HEADING)]
    min_length: Option<usize>,
    /// Drop words found in fewer documents [default: 2, or 1 in a small corpus]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    min_documents: Option<u32>,
    /// Drop words found in more than this share of the documents, such as 0.5
    #[arg(long, value_name = "SHARE", help_heading = HEADING)]
    max_share: Option<f64>,
    /// Keep only the N most frequent words
    #[arg(long, value_name = "N", help_heading = HEADING)]
    max_words: Option<usize>,
    /// Reduce words to their stems
    #[arg(long, help_heading = HEADING)]
    stem: bool,
    /// Treat "café" as "cafe"
    #[arg(long, help_heading = HEADING)]
    fold_accents: bool,
    /// Do not lowercase
    #[arg(long, help_heading = HEADING)]
    keep_case: bool,
    /// Also count each two neighboring words
    #[arg(long, help_heading = HEADING)]
    pairs: bool,
    /// Join frequent phrases, such as new_york, into one word
    #[arg(long, help_heading = HEADING)]
    phrases: bool,
    /// Also count Chinese characters and their pairs
    #[arg(long, help_heading = HEADING)]
    characters: bool,
    /// A regular expression whose matches are the tokens; if it has one group, that is the token
    #[arg(long, value_name = "REGEX", help_heading = HEADING)]
    token_pattern: Option<String>,
    /// The text is split already: tokens are what stands between white space
    #[arg(long, conflicts_with = "token_pattern", help_heading = HEADING)]
    tokenized: bool,
}

impl TextArgs {
    /// The command's `defaults`, changed by the options that were given.
    pub fn settings(&self, defaults: TextSettings, read: &ReadOptions) -> anyhow::Result<TextSettings> {
        let choice = |drop: bool, keep: bool| (drop || keep).then_some(!keep);
        let function_words = choice(self.drop_function_words, self.keep_function_words);
        let defaults = defaults
            .dropping(function_words, choice(self.drop_numbers, self.keep_numbers))
            .dropping_boilerplate(choice(self.drop_boilerplate, self.keep_boilerplate));
        let mut settings = TextSettings {
            tokens: match &self.token_pattern {
                Some(pattern) => Tokens::matching(pattern),
                None if self.tokenized => Tokens::Whitespace,
                None => Tokens::Words,
            },
            drop_links: choice(self.drop_links, self.keep_links).unwrap_or(defaults.drop_links),
            keep_clutter: self.keep_clutter,
            lowercase: !self.keep_case,
            fold_accents: self.fold_accents,
            stem: self.stem,
            pairs: self.pairs,
            characters: defaults.characters || self.characters,
            find_phrases: self.phrases,
            languages: self.language.clone(),
            min_length: self.min_length.unwrap_or(defaults.min_length),
            min_documents: self.min_documents.or(defaults.min_documents),
            max_share: self.max_share.unwrap_or(defaults.max_share),
            max_words: self.max_words,
            ..defaults
        };
        for list in &self.stop_words {
            let name = list.to_string_lossy().to_lowercase();
            match textem_corpus::languages().find(|(code, full)| name == *code || name == full.to_lowercase()) {
                Some((code, _)) if !list.exists() => {
                    settings.drop_function_words = true;
                    settings.languages.get_or_insert_default().push(code.into());
                }
                _ => settings.stop_words.extend(list_entries(&read_lines(list, read)?.join("\n"))),
            }
        }
        settings.check()?;
        Ok(settings)
    }
}
