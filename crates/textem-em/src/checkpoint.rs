//! A fit saved between two epochs. The file holds a tag, a fingerprint of the data and the settings, the documents'
//! states, the method with its history, and a CRC-32 of all that. It is for one release and one fit, not for keeping.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use flate2::{CrcReader, CrcWriter};
use postcard::SerializerError;
use serde::Serialize;

use crate::{Fitted, Method};
use textem_corpus::internal::CheckpointFile;
use textem_corpus::{Corpus, Epoch, Error, OutputFile, Result, message};

const TAG: &[u8; 16] = b"textem-resume-01";
/// The fit runs this many times as long as a save took before the next, so saving costs at most about a tenth.
const WORK_PER_SAVE: u32 = 10;

pub(crate) struct Checkpoint<'a> {
    path: &'a Path,
    file: &'a CheckpointFile,
    fingerprint: [u32; 2],
    last_save: Option<(Instant, Duration)>,
}

impl<'a> Checkpoint<'a> {
    /// `method` is at its start, where its bytes tell the settings, the seed and the labels.
    pub fn new<M: Method>(file: &'a CheckpointFile, corpus: &Corpus, method: &M) -> Result<Self> {
        let start = (env!("CARGO_PKG_VERSION"), M::NAME, method);
        let mut sink = CrcWriter::new(io::sink());
        serialize(&start, &mut sink).expect("a sink takes any bytes");
        Ok(Self { path: &file.path, file, fingerprint: [corpus.fingerprint()?, sink.crc().sum()], last_save: None })
    }

    /// What this fit's file starts with.
    fn start(&self) -> Vec<u8> {
        [TAG, bytemuck::cast_slice(&self.fingerprint)].concat()
    }

    /// The saved fit if there is one, or else `fresh`.
    pub fn resume<M: Method>(&self, fresh: Fitted<M>) -> Result<Fitted<M>> {
        let mut input = match File::open(self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(fresh),
            file => CrcReader::new(BufReader::new(file.map_err(Error::io(self.path))?)),
        };
        let refuse = |problem: &str| {
            Error::input(
                self.path,
                None,
                message!("{}; delete it to start over, or name another <checkpoint>", problem),
            )
        };
        let damaged = || refuse("this checkpoint is damaged");
        let (mut tag, mut fingerprint) = ([0; TAG.len()], [0_u32; 2]);
        if input.read_exact(&mut tag).is_err() || tag != *TAG {
            return Err(Error::input(
                self.path,
                None,
                message!("this file is not a checkpoint; name another <checkpoint>"),
            ));
        }
        input.read_exact(bytemuck::cast_slice_mut(&mut fingerprint)).map_err(|_| damaged())?;
        if fingerprint[0] != self.fingerprint[0] {
            return Err(refuse("this checkpoint was made from other data"));
        } else if fingerprint[1] != self.fingerprint[1] {
            return Err(refuse("this checkpoint was made with other settings or labels, or by another release"));
        }

        let Fitted { mut states, method, .. } = fresh;
        drop(method);
        states.write_all(|values| input.read_exact(bytemuck::cast_slice_mut(values)).map_err(|_| damaged()))?;
        let mut hasher = crc32fast::Hasher::new_with_initial(input.crc().sum());
        let mut rest = Vec::new();
        input.read_to_end(&mut rest).map_err(Error::io(self.path))?;
        let (saved, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
        hasher.update(saved);
        if hasher.finalize() != u32::from_le_bytes(*checksum) {
            return Err(damaged());
        }
        let saved = postcard::from_bytes::<(M, Vec<Epoch>)>(saved).ok();
        let (method, history) = saved.filter(|(_, history)| !history.is_empty()).ok_or_else(damaged)?;
        self.file.claim(self.start());
        Ok(Fitted { method, history, states })
    }

    pub fn is_due(&self) -> bool {
        self.last_save.is_none_or(|(ended, took)| ended.elapsed() >= took * WORK_PER_SAVE)
    }

    /// The work of saving has `started` already.
    pub fn save<M: Method>(&mut self, fitted: &Fitted<M>, started: Instant) -> Result<()> {
        let failed = Error::io(self.path);
        let mut out = CrcWriter::new(OutputFile::create(self.path)?);
        out.write_all(&self.start()).map_err(&failed)?;
        fitted.states.read_all(|values| out.write_all(bytemuck::cast_slice(values)).map_err(&failed))?;
        serialize(&(&fitted.method, &fitted.history), &mut out).map_err(&failed)?;
        let checksum = out.crc().sum();
        let mut file = out.into_inner();
        file.write_all(&checksum.to_le_bytes()).map_err(&failed)?;
        file.commit()?;
        self.file.claim(self.start());
        self.last_save = Some((Instant::now(), started.elapsed()));
        Ok(())
    }
}

/// Writes a value as it is serialized, so that a model is never in memory twice.
fn serialize(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    postcard::serialize_with_flavor(value, Written(out)).map_err(|error| match error {
        SerializerError::PushError(cause) => cause,
        other => io::Error::other(other.to_string()),
    })
}

struct Written<W>(W);

impl<W: Write> postcard::ser_flavors::Flavor for Written<W> {
    type Output = ();
    type PushError = io::Error;
    type FinalizeError = Infallible;

    fn try_push(&mut self, byte: u8) -> io::Result<()> {
        self.0.write_all(&[byte])
    }

    fn try_extend(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes)
    }

    fn finalize(self) -> Result<(), Infallible> {
        Ok(())
    }
}
