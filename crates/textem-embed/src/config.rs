//! The settings of a sentence-transformers model, as its files give them.

use std::collections::HashMap;
use std::num::NonZeroU16;

use serde::Deserialize;

use crate::Error;
use crate::files::Files;
use crate::hub::is_plain;

/// All that a model's JSON files say, the tokenizer apart.
pub(crate) struct Config {
    /// The transformer's folder: empty, or with a slash at its end.
    pub folder: String,
    pub shape: Shape,
    pub text: TextConfig,
    /// Their results stand side by side.
    pub pooling: Vec<Pooling>,
    pub steps: Vec<Step>,
    pub dimensions: usize,
}

/// How a text is prepared for the tokenizer.
#[derive(Clone)]
pub(crate) struct TextConfig {
    pub prompt: String,
    pub lowercase: bool,
    /// What `tokenizer_config.json` says of the tokenizer's own lowercasing.
    pub tokenizer_lowercases: Option<bool>,
    pub max_tokens: usize,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Family {
    Bert,
    Distilbert,
    Mpnet,
    #[serde(alias = "xlm-roberta", alias = "camembert")]
    Roberta,
}

/// `config.json`. The aliases are DistilBERT's, and 16 bits keep products of sizes from overflowing.
#[derive(Clone, Deserialize)]
pub(crate) struct Shape {
    #[serde(rename = "model_type")]
    pub family: Family,
    #[serde(rename = "hidden_size", alias = "dim", deserialize_with = "size")]
    pub width: usize,
    #[serde(rename = "intermediate_size", alias = "hidden_dim", deserialize_with = "size")]
    pub inner_width: usize,
    #[serde(rename = "num_attention_heads", alias = "n_heads", deserialize_with = "size")]
    pub heads: usize,
    #[serde(rename = "num_hidden_layers", alias = "n_layers", deserialize_with = "size")]
    pub layers: usize,
    #[serde(rename = "max_position_embeddings", deserialize_with = "size")]
    pub positions: usize,
    #[serde(rename = "vocab_size")]
    pub words: u32,
    #[serde(rename = "type_vocab_size", default)]
    pub token_types: u16,
    pub layer_norm_eps: Option<f32>,
    pad_token_id: Option<u16>,
    #[serde(alias = "activation")]
    hidden_act: String,
    position_embedding_type: Option<String>,
    #[serde(default)]
    is_decoder: bool,
}

fn size<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    Ok(NonZeroU16::deserialize(deserializer)?.get().into())
}

impl Shape {
    /// The padding token, in the families that count positions from after its number.
    pub fn padding(&self) -> Option<usize> {
        matches!(self.family, Family::Mpnet | Family::Roberta).then(|| self.pad_token_id.unwrap_or(1).into())
    }

    pub fn first_position(&self) -> usize {
        self.padding().map_or(0, |padding| padding + 1)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Pooling {
    First,
    Max,
    Mean,
    MeanByRoot,
    WeightedMean,
    Last,
}

/// In the order in which sentence-transformers joins them.
const POOLINGS: [(&str, Pooling); 6] = [
    ("pooling_mode_cls_token", Pooling::First),
    ("pooling_mode_max_tokens", Pooling::Max),
    ("pooling_mode_mean_tokens", Pooling::Mean),
    ("pooling_mode_mean_sqrt_len_tokens", Pooling::MeanByRoot),
    ("pooling_mode_weightedmean_tokens", Pooling::WeightedMean),
    ("pooling_mode_lasttoken", Pooling::Last),
];

/// A module after the pooling.
pub(crate) enum Step {
    /// With its folder.
    Dense(String, Dense),
    Normalize,
}

#[derive(Deserialize)]
pub(crate) struct Dense {
    #[serde(deserialize_with = "size")]
    pub in_features: usize,
    #[serde(deserialize_with = "size")]
    pub out_features: usize,
    pub bias: bool,
    pub activation_function: Activation,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub(crate) enum Activation {
    #[serde(rename = "torch.nn.modules.linear.Identity")]
    Identity,
    #[serde(rename = "torch.nn.modules.activation.Tanh")]
    Tanh,
}

#[derive(Deserialize)]
struct Module {
    path: String,
    r#type: String,
}

/// The fields of three files, which each have some of them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Loose {
    max_seq_length: Option<usize>,
    model_max_length: Option<f64>,
    do_lower_case: Option<bool>,
    prompts: HashMap<String, Option<String>>,
    default_prompt_name: Option<String>,
}

impl Config {
    pub fn read(files: &mut Files) -> Result<Self, Error> {
        let modules: Vec<Module> = files.json("modules.json")?;
        let mut parts = Vec::new();
        for Module { path, r#type } in &modules {
            let kind = r#type.strip_prefix("sentence_transformers.").and_then(|kind| kind.rsplit('.').next());
            let folder = match path.as_str() {
                "" => String::new(),
                path if is_plain(path) => format!("{path}/"),
                path => return Err(files.unsupported(format!("it has a module at {path:?}"))),
            };
            parts.push((kind.unwrap_or(r#type), folder));
        }
        let [("Transformer", folder), ("Pooling", pooling), rest @ ..] = &parts[..] else {
            let kinds: Vec<_> = parts.iter().map(|part| part.0).collect();
            return Err(files.unsupported(format!("its modules are {kinds:?}, not a Transformer and then a Pooling")));
        };
        let shape = read_shape(files, folder)?;
        let text = read_text(files, folder, &shape)?;
        let pooling = read_pooling(files, pooling, &text)?;
        let (mut steps, mut dimensions) = (Vec::new(), pooling.len() * shape.width);
        for (kind, folder) in rest {
            steps.push(match *kind {
                "Normalize" => Step::Normalize,
                "Dense" => {
                    let dense: Dense = files.json(&format!("{folder}config.json"))?;
                    if std::mem::replace(&mut dimensions, dense.out_features) != dense.in_features {
                        return Err(files.unsupported("a Dense module does not fit the one before it"));
                    }
                    Step::Dense(folder.clone(), dense)
                }
                kind => return Err(files.unsupported(format!("it has a {kind} module"))),
            });
        }
        Ok(Self { folder: folder.clone(), shape, text, pooling, steps, dimensions })
    }
}

fn read_shape(files: &mut Files, folder: &str) -> Result<Shape, Error> {
    #[derive(Deserialize)]
    struct Kind {
        model_type: serde_json::Value,
    }
    let (path, text) = files.text(&format!("{folder}config.json"))?;
    let Kind { model_type } = files.parse(&path, &text)?;
    if Family::deserialize(&model_type).is_err() {
        return Err(files.unsupported(format!("it is a {model_type}, not BERT, DistilBERT, MPNet or (XLM-)RoBERTa")));
    }
    let shape: Shape = files.parse(&path, &text)?;
    let flaw = match shape.position_embedding_type.as_deref() {
        Some(kind) if kind != "absolute" => format!("its positions are {kind}"),
        _ if shape.hidden_act != "gelu" => format!("its activation is {}", shape.hidden_act),
        _ if shape.is_decoder => "it is a decoder".into(),
        _ if !shape.width.is_multiple_of(shape.heads) => "its heads do not divide its width".into(),
        _ => return Ok(shape),
    };
    Err(files.unsupported(flaw))
}

fn read_text(files: &mut Files, folder: &str, shape: &Shape) -> Result<TextConfig, Error> {
    let module: Loose = files.json_or_default(&format!("{folder}sentence_bert_config.json"))?;
    let tokenizer: Loose = files.json_or_default(&format!("{folder}tokenizer_config.json"))?;
    let mut model: Loose = files.json_or_default("config_sentence_transformers.json")?;
    let wanted = module.max_seq_length.or(tokenizer.model_max_length.map(|length| length as usize));
    let max_tokens = wanted.unwrap_or(usize::MAX).min(shape.positions.saturating_sub(shape.first_position()));
    if max_tokens < 3 {
        return Err(files.unsupported("its length leaves no room for a word"));
    }
    Ok(TextConfig {
        prompt: model.default_prompt_name.and_then(|name| model.prompts.remove(&name)?).unwrap_or_default(),
        lowercase: module.do_lower_case.unwrap_or(false),
        tokenizer_lowercases: tokenizer.do_lower_case,
        max_tokens,
    })
}

fn read_pooling(files: &mut Files, folder: &str, text: &TextConfig) -> Result<Vec<Pooling>, Error> {
    let fields: serde_json::Value = files.json(&format!("{folder}config.json"))?;
    let pooling: Vec<_> = POOLINGS.iter().filter(|(field, _)| fields[field] == true).map(|mode| mode.1).collect();
    if pooling.is_empty() {
        return Err(files.unsupported("its pooling is of no known kind"));
    } else if fields["include_prompt"] == false && !text.prompt.is_empty() {
        return Err(files.unsupported("its pooling leaves out its prompt"));
    }
    Ok(pooling)
}
