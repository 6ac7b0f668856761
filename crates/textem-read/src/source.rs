//! The bytes of a file or of standard input, decompressed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::gzip::Gzip;
use crate::{Format, ReadOptions};
use textem_corpus::internal::Container;
use textem_corpus::{Error, Result, message};

pub(super) const STDIN: &str = "-";
const BUFFER: usize = 1 << 16;
/// Enough for the headers of a mail.
const HEAD: usize = 1 << 13;
pub(super) const COMPRESSED: [&str; 3] = ["gz", "zst", "zstd"];

pub(super) struct Source {
    /// The name for messages.
    pub name: PathBuf,
    /// In lowercase, under any `.gz` or `.zst`.
    pub extension: String,
    pub bytes: Box<dyn BufRead + Send>,
    /// The first bytes, which `bytes` still has.
    pub head: Vec<u8>,
    pub is_pipe: bool,
    /// The file itself, if it can be read in any order.
    file: Option<Arc<File>>,
    /// The bytes on disk. A pipe has none.
    pub size: u64,
}

impl Source {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        options.guard.reads(if path == STDIN { Path::new("/dev/stdin") } else { path })?;
        Self::peek(path, options)
    }

    /// Opens a file only to see what it is.
    #[cfg_attr(not(feature = "zstd"), allow(unused_variables))]
    pub fn peek(path: &Path, options: &ReadOptions) -> Result<Self> {
        let name = if path == STDIN { Path::new("<stdin>") } else { path };
        let failed = Error::io(name);
        let mut size = None;
        let (mut bytes, mut file): (Box<dyn BufRead + Send>, _) = if path == STDIN {
            (Box::new(BufReader::with_capacity(BUFFER, io::stdin())), None)
        } else {
            let file = Arc::new(File::open(path).map_err(&failed)?);
            size = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
            (Box::new(BufReader::with_capacity(BUFFER, file.clone())), size.and(Some(file)))
        };
        let is_pipe = file.is_none();
        match bytes.fill_buf().map_err(&failed)? {
            [0x1f, 0x8b, ..] => {
                (bytes, file) = (Box::new(BufReader::with_capacity(BUFFER, Gzip::new(bytes))), None);
            }
            #[cfg(feature = "zstd")]
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                let mut decoder = zstd::Decoder::with_buffer(bytes).map_err(&failed)?;
                // The library stops at windows of 2^27 bytes, and `zstd --long` writes up to 2^31.
                let widest = if usize::BITS < 64 { 30 } else { 31 };
                decoder.window_log_max(options.memory().max(1).ilog2().clamp(27, widest)).map_err(&failed)?;
                (bytes, file) = (Box::new(BufReader::with_capacity(BUFFER, decoder)), None);
            }
            #[cfg(not(feature = "zstd"))]
            [0x28, 0xb5, 0x2f, 0xfd, ..] => return Err(missing_feature(name, "zstd")),
            _ => {}
        }
        let head = bytes.fill_buf().map_err(read_error(name))?;
        let head = head[..head.len().min(HEAD)].to_vec();
        Ok(Self {
            name: name.to_owned(),
            extension: extension(path),
            bytes,
            head,
            is_pipe,
            file,
            size: size.unwrap_or(0),
        })
    }

    /// Bytes that are unpacked already, and start with `head`.
    pub fn of_bytes(name: &Path, head: Vec<u8>, bytes: impl BufRead + Send + 'static) -> Self {
        Self {
            name: name.into(),
            extension: extension(name),
            bytes: Box::new(bytes),
            head,
            is_pipe: false,
            file: None,
            size: 0,
        }
    }

    /// A file that can be read in any order. A stream has to be set down first.
    pub fn into_file(mut self) -> Result<File> {
        let mut file = match self.file {
            Some(file) => file.try_clone().map_err(Error::io(&self.name))?,
            None => {
                let mut file = tempfile::tempfile().map_err(Error::Scratch)?;
                io::copy(&mut self.bytes, &mut file).map_err(read_error(&self.name))?;
                file
            }
        };
        file.rewind().map_err(Error::io(&self.name)).map(|()| file)
    }

    /// The format that the first bytes show, if it is not text.
    pub fn binary_format(&self) -> Option<Format> {
        match self.head[..] {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Format::Excel),
            [b'P', b'A', b'R', b'1', 0..32, ..] => Some(Format::Parquet),
            _ => None,
        }
    }

    pub fn is_container(&self) -> bool {
        Container::starts(&self.head)
    }

    /// If this is a kind of file that holds no plain text: what it is, and the way to convert it.
    pub fn conversion(&self) -> Option<&'static str> {
        Some(match (&self.head[..], &self.extension[..]) {
            ([b'%', b'!', b'P', b'S', ..], _) => "PostScript; convert with `ps2pdf FILE`",
            ([0xac, 0xed, 0, 5, ..], _) => {
                "a Java object, such as MALLET imports to; give the text that it was made from"
            }
            ([b'A', b'R', b'R', b'O', b'W', b'1', 0, ..], _) => "Arrow or Feather; save it as Parquet",
            ([b'{', b'\\', b'r', b't', b'f', ..], _) | (_, "rtf" | "epub") => {
                "a word processor's format; convert with `pandoc FILE -t plain -o FILE.txt`"
            }
            (_, "doc" | "pages" | "fodt" | "wpd") => {
                "a word processor's format; convert with `soffice --convert-to docx FILE`"
            }
            (_, "msg") if self.binary_format().is_some() => "an Outlook mail; save it as .eml",
            (_, "pst" | "ost" | "olm" | "emlx") => "a mail program's own format; export it as mbox",
            (_, "bib") => "BibTeX; export the references as RIS",
            (_, "sav" | "dta" | "rds" | "sas7bdat") => "a statistics program's table; save it as CSV",
            (_, "djvu") => "DjVu; convert with `djvutxt FILE`",
            (_, "zip" | "tar" | "tgz" | "7z" | "rar" | "bz2" | "xz") => "an archive; unpack it first",
            (_, "png" | "jpg" | "jpeg" | "gif" | "tif" | "tiff" | "svg" | "webp") => {
                "an image; get its text with `tesseract`"
            }
            (_, "ppt" | "pptx" | "odp" | "key") => "slides; save them as PDF",
            _ => return None,
        })
    }
}

/// An error that is not the system's is the decompressor's.
pub(super) fn read_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| match cause.raw_os_error() {
        Some(_) => Error::io(path)(cause),
        None if cause.to_string().contains("too much memory") => {
            Error::input(path, None, message!("compressed with a long window; raise <max_memory>, or unpack it first"))
        }
        None => Error::input(path, None, format!("the compressed data is damaged or cut short ({cause})")),
    }
}

pub(super) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let inner = COMPRESSED.iter().find_map(|suffix| name.strip_suffix(suffix)?.strip_suffix('.')).unwrap_or(&name);
    inner.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}

pub(super) fn missing_feature(path: &Path, feature: &str) -> Error {
    Error::input(path, None, format!("reading this file needs the `{feature}` feature of the textem crate"))
}
