//! The bytes of a file or of standard input, decompressed.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::{Container, Error, Result};

pub(super) const STDIN: &str = "-";
const BUFFER: usize = 1 << 16;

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
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    pub file: Option<File>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let name = if path == STDIN { Path::new("<stdin>") } else { path };
        let failed = Error::io(name);
        let (mut bytes, mut file): (Box<dyn BufRead + Send>, _) = if path == STDIN {
            (Box::new(BufReader::with_capacity(BUFFER, io::stdin())), None)
        } else {
            let file = File::open(path).map_err(&failed)?;
            let copy = file.try_clone().ok().filter(|_| path.is_file());
            (Box::new(BufReader::with_capacity(BUFFER, file)), copy)
        };
        let is_pipe = file.is_none();
        match bytes.fill_buf().map_err(&failed)? {
            [0x1f, 0x8b, ..] => {
                (bytes, file) =
                    (Box::new(BufReader::with_capacity(BUFFER, flate2::bufread::MultiGzDecoder::new(bytes))), None);
            }
            #[cfg(feature = "zstd")]
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                let decoder = zstd::Decoder::with_buffer(bytes).map_err(&failed)?;
                (bytes, file) = (Box::new(BufReader::with_capacity(BUFFER, decoder)), None);
            }
            #[cfg(not(feature = "zstd"))]
            [0x28, 0xb5, 0x2f, 0xfd, ..] => return Err(missing_feature(name, "zstd")),
            _ => {}
        }
        let head = bytes.fill_buf().map_err(&failed)?.iter().take(512).copied().collect();
        Ok(Self { name: name.to_owned(), extension: extension(path), bytes, head, is_pipe, file })
    }

    pub fn is_container(&self) -> bool {
        Container::starts(&self.head)
    }

    /// If this is a kind of file that holds no plain text: what it is, and the way to convert it.
    pub fn conversion(&self) -> Option<&'static str> {
        Some(match (&self.head[..], &self.extension[..]) {
            ([b'%', b'P', b'D', b'F', b'-', ..], _) => "PDF; convert with `pdftotext FILE.pdf`",
            (_, "docx" | "odt" | "rtf" | "epub") => {
                "a word processor's format; convert with `pandoc FILE -t plain -o FILE.txt`"
            }
            (_, "doc" | "pages") => "a word processor's format; convert with `soffice --convert-to txt FILE`",
            (_, "html" | "htm") => "HTML; convert with `pandoc FILE -t plain -o FILE.txt`",
            (_, "zip" | "tar" | "tgz" | "7z" | "rar" | "bz2" | "xz") => "an archive; unpack it first",
            (_, "png" | "jpg" | "jpeg" | "gif" | "tif" | "tiff" | "svg" | "webp") => {
                "an image; get its text with `tesseract`"
            }
            (_, "ppt" | "pptx" | "odp" | "key") => "slides; save them as PDF, then convert with `pdftotext`",
            _ => return None,
        })
    }
}

pub(super) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let inner = [".gz", ".zst", ".zstd"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
    inner.rsplit_once('.').map_or("", |(_, extension)| extension).to_owned()
}

#[cfg(not(all(feature = "zstd", feature = "excel", feature = "parquet")))]
pub(super) fn missing_feature(path: &Path, feature: &str) -> Error {
    Error::input(path, None, format!("reading this file needs the `{feature}` feature of textem-corpus"))
}
