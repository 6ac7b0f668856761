//! `textem lda export` and `import`.

use std::path::PathBuf;

use textem_lda::{Export, LdaModel};
use textem_read::{LabelUse, ReadOptions, Reader};

use super::overview;
use crate::args::ReadArgs;
use crate::files::check_name;
use crate::{Terminal, usage};

/// Write a model for NumPy, lda-c, MALLET or pyLDAvis
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem lda export papers.textem --to npy -o topics.npy
  textem lda export papers.textem papers/ --to mallet -o mallet-files/")]
pub struct ExportArgs {
    /// A topic model
    model: PathBuf,
    /// Documents whose topics to write too
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The format
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// The file or folder to write
    #[arg(long, short, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// Topics × words, with the words in PATH.vocab
    Npy,
    /// A folder of lda-c's files
    #[value(alias = "ldac")]
    LdaC,
    /// A folder of MALLET's files
    Mallet,
    /// JSON with the arguments of pyLDAvis.prepare
    Ldavis,
}

/// Read a model that lda-c or MALLET saved
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem lda import out/final.beta --vocab vocab.txt -o ap.textem
  textem lda import topic-state.gz -o news.textem
  textem lda import word-weights.txt topic-keys.txt -o news.textem")]
pub struct ImportArgs {
    /// lda-c's .beta file; MALLET's state, or its word weights or counts with its topic keys; or a folder that holds them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The model file to write
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// The words of an lda-c model, one a line
    #[arg(long, value_name = "FILE")]
    vocab: Option<PathBuf>,
    /// The files' encoding, if not UTF-8
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

pub fn export(args: &ExportArgs, terminal: &Terminal) -> anyhow::Result<()> {
    let format = match args.to {
        Target::Npy if !args.inputs.is_empty() => {
            return Err(usage("npy holds only the topics; `lda infer` gives the documents' shares"));
        }
        Target::Npy => Export::Npy,
        Target::LdaC => Export::LdaC,
        Target::Mallet => Export::Mallet,
        Target::Ldavis => Export::LdaVis,
    };
    if !format.is_folder() {
        check_name(&args.output, &[if format == Export::Npy { "npy" } else { "json" }])?;
    }
    // A folder that is yet to be made holds nothing to lose.
    if !format.is_folder() || args.output.exists() {
        format.files(&args.output).iter().try_for_each(|path| terminal.guard.writes(path))?;
    }
    let model = LdaModel::from_container(&terminal.open(&args.model)?)?;
    let mut reader = (!args.inputs.is_empty())
        .then(|| Reader::open(&args.inputs, &args.read.options(LabelUse::Ignored, terminal)))
        .transpose()?;
    model
        .export(format, &args.output, reader.as_mut(), &terminal.job(None))?
        .iter()
        .for_each(|path| terminal.saved(path));
    reader.iter().for_each(|reader| terminal.reader_notes(reader));
    if format == Export::LdaVis {
        terminal
            .note("to keep these topic numbers: pyLDAvis.prepare(**json.load(file), sort_topics=False, start_index=0)");
    }
    Ok(())
}

pub fn import(args: &ImportArgs, terminal: &Terminal) -> anyhow::Result<()> {
    terminal.writes_model(&args.output)?;
    let options =
        ReadOptions { encoding: args.encoding.clone(), guard: terminal.guard.clone(), ..ReadOptions::default() };
    let model = LdaModel::import(&args.paths, args.vocab.as_deref(), &options)?;
    terminal.say(overview(&model));
    model.save(&args.output)?;
    terminal.saved(&args.output);
    Ok(())
}
