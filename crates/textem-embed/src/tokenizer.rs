//! A text's first tokens, by the model's `tokenizer.json`.

use std::path::PathBuf;

use serde::Deserialize;
use tokenizers::{PostProcessor, Tokenizer, TruncationDirection};

use crate::Error;
use crate::config::{Config, TextConfig};
use crate::files::Files;

/// The bytes of a text that are searched for tokens: 128 for each of 512.
const SEARCHED: usize = 1 << 16;
/// Tokens at the end of a cut text that the cut may have changed.
const UNSURE: usize = 128;
/// The peak of loading a tokenizer, for each byte of its file.
const MEMORY_PER_BYTE: u64 = 40;

/// The part of a text that its vector depends on.
pub(crate) fn start_of(text: &str) -> &str {
    let blank = text.len() - text.trim_start().len();
    &text[..text.floor_char_boundary(blank + SEARCHED)]
}

/// A tokenizer that is not built yet.
pub(crate) struct TokenizerFile {
    path: PathBuf,
    json: String,
    config: TextConfig,
    words: u32,
}

impl TokenizerFile {
    pub fn read(files: &mut Files, config: &Config) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Outline {
            normalizer: serde_json::Value,
        }
        let (path, json) = files.text(&format!("{}tokenizer.json", config.folder))?;
        let Outline { normalizer } = files.parse(&path, &json)?;
        if normalizer["lowercase"]
            .as_bool()
            .zip(config.text.tokenizer_lowercases)
            .is_some_and(|(one, other)| one != other)
        {
            return Err(files.unsupported("tokenizer.json and tokenizer_config.json disagree on lowercasing"));
        }
        Ok(Self { path, json, config: config.text.clone(), words: config.shape.words })
    }

    pub fn memory(&self) -> u64 {
        self.json.len() as u64 * MEMORY_PER_BYTE
    }

    pub fn build(&self) -> Result<Tokenizer, Error> {
        let damaged = |error| Error::damaged(&self.path, error);
        let mut tokenizer: Tokenizer = self.json.parse().map_err(damaged)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(damaged)?;
        Ok(tokenizer)
    }

    /// From one token to the model's most, each in its vocabulary. `tokenizer` is what [`Self::build`] gave.
    pub fn tokens(&self, tokenizer: &Tokenizer, text: &str) -> Result<Vec<u32>, Error> {
        let TextConfig { prompt, lowercase, max_tokens, .. } = &self.config;
        let text = format!("{prompt}{text}");
        let text = text.trim_matches(|letter: char| letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter));
        let (damaged, mut bytes) = (|error| Error::damaged(&self.path, error), 6 * (max_tokens + UNSURE));
        let mut encoding = loop {
            let part = &text[..text.floor_char_boundary(bytes)];
            let part = if *lowercase { part.to_lowercase() } else { part.into() };
            let encoding = tokenizer.encode_fast(part, false).map_err(damaged)?;
            if bytes >= text.len() || encoding.len() >= max_tokens + UNSURE {
                break encoding;
            }
            bytes *= 3;
        };
        let special = tokenizer.get_post_processor().map_or(0, |processor| processor.added_tokens(false));
        encoding.truncate(max_tokens.saturating_sub(special), 0, TruncationDirection::Right);
        encoding.take_overflowing();
        let tokens = tokenizer.post_process(encoding, None, true).map_err(damaged)?.get_ids().to_vec();
        let fits = (1..=*max_tokens).contains(&tokens.len()) && tokens.iter().all(|&token| token < self.words);
        if fits { Ok(tokens) } else { Err(Error::damaged(&self.path, "its tokens do not fit the model")) }
    }
}
