//! A text's first tokens, by the model's `tokenizer.json`.

mod unigram;

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use textem_corpus::internal::guarded;
use tokenizers::{
    DecoderWrapper, Model, ModelWrapper, NormalizerWrapper, PostProcessor, PostProcessorWrapper, PreTokenizerWrapper,
    TokenizerImpl, TruncationDirection,
};

use crate::Error;
use crate::config::{Config, TextConfig};
use crate::files::Files;
use unigram::Unigram;

/// The bytes of a text that are searched for tokens: 128 for each of 512.
const SEARCHED: usize = 1 << 16;
/// Tokens at the end of a cut text that the cut may have changed.
const UNSURE: usize = 128;

/// The part of a text that its vector depends on.
pub(crate) fn start_of(text: &str) -> &str {
    let blank = text.len() - text.trim_start().len();
    &text[..text.floor_char_boundary(blank + SEARCHED)]
}

/// Gives a text's tokens.
pub(crate) type Tokenizer = Box<dyn Fn(&str) -> tokenizers::Result<Vec<u32>> + Send + Sync>;
type Pipeline<M> = TokenizerImpl<M, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;

/// A tokenizer that is not built yet.
pub(crate) struct TokenizerFile {
    path: PathBuf,
    json: String,
    unigram: bool,
    config: TextConfig,
    words: u32,
}

#[derive(Deserialize)]
struct Outline {
    normalizer: serde_json::Value,
    model: ModelOutline,
}

/// Old files do not name their model's type, but only a unigram model has `unk_id`.
#[derive(Deserialize)]
struct ModelOutline {
    unk_id: Option<u32>,
    byte_fallback: Option<bool>,
}

impl TokenizerFile {
    pub fn read(files: &mut Files, config: &Config) -> Result<Self, Error> {
        let (path, json) = files.text(&format!("{}tokenizer.json", config.folder))?;
        let Outline { normalizer, model } = files.parse(&path, &json)?;
        let lowercases = normalizer["lowercase"].as_bool().zip(config.text.tokenizer_lowercases);
        if lowercases.is_some_and(|(one, other)| one != other) {
            return Err(files.unsupported("tokenizer.json and tokenizer_config.json disagree on lowercasing"));
        }
        let unigram = model.unk_id.is_some() && model.byte_fallback != Some(true);
        Ok(Self { path, json, unigram, config: config.text.clone(), words: config.shape.words })
    }

    /// The peak while it is built, by multiples of the file's size that were measured.
    pub fn memory(&self) -> u64 {
        self.json.len() as u64 * if self.unigram { 7 } else { 40 }
    }

    pub fn build(&self) -> Result<Tokenizer, Error> {
        self.guard(|| if self.unigram { self.build_on::<Unigram>() } else { self.build_on::<ModelWrapper>() })
    }

    fn build_on<M: Model + DeserializeOwned + Send + Sync + 'static>(&self) -> tokenizers::Result<Tokenizer> {
        let (mut pipeline, config): (Pipeline<M>, _) = (serde_json::from_str(&self.json)?, self.config.clone());
        pipeline.with_padding(None).with_truncation(None)?;
        Ok(Box::new(move |text| first_tokens(&pipeline, &config, text)))
    }

    /// From one token to the model's most, each in its vocabulary. `tokenizer` is what [`Self::build`] gave.
    pub fn tokens(&self, tokenizer: &Tokenizer, text: &str) -> Result<Vec<u32>, Error> {
        let tokens = self.guard(|| tokenizer(text))?;
        let fits = (1..=self.config.max_tokens).contains(&tokens.len()) && tokens.iter().all(|&id| id < self.words);
        if fits { Ok(tokens) } else { Err(Error::damaged(&self.path, "its tokens do not fit the model")) }
    }

    /// The library panics on some flaws, such as a template that names a token which it does not define.
    fn guard<T>(&self, call: impl FnOnce() -> tokenizers::Result<T>) -> Result<T, Error> {
        guarded(call, || "its parts do not fit".into()).map_err(|error| Error::damaged(&self.path, error))
    }
}

/// Reads no more of a long text than it must.
fn first_tokens<M: Model>(pipeline: &Pipeline<M>, config: &TextConfig, text: &str) -> tokenizers::Result<Vec<u32>> {
    let (text, enough) = (format!("{}{text}", config.prompt), config.max_tokens + UNSURE);
    // As Python strips.
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter));
    let mut bytes = 5 * enough;
    let mut encoding = loop {
        let part = &text[..text.floor_char_boundary(bytes)];
        let encoding = pipeline.encode_fast(if config.lowercase { part.to_lowercase() } else { part.into() }, false)?;
        if bytes >= text.len() || encoding.len() >= enough {
            break encoding;
        }
        bytes *= 2;
    };
    let special = pipeline.get_post_processor().map_or(0, |processor| processor.added_tokens(false));
    encoding.truncate(config.max_tokens.saturating_sub(special), 0, TruncationDirection::Right);
    encoding.take_overflowing();
    Ok(pipeline.post_process(encoding, None, true)?.get_ids().to_vec())
}
