//! Packed streams. hayro unpacks them without a limit, and passes over damage in silence.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use hayro_syntax::Filter;
use hayro_syntax::object::Stream;
use memchr::memmem;

use crate::document::{Fault, unpacks_too_far};
use textem_corpus::limits::DOCUMENT_BYTES;

/// Deflate packs by 1,032 times at most, so a stream of this size stays far below the limit.
const SMALL: usize = 1 << 15;
/// A stream's dictionary is looked for among so many bytes before it.
const DICTIONARY: usize = 1 << 10;

/// The most bytes that a large stream unpacks to, pictures and attachments aside. Fails if that is over the limit.
pub(super) fn largest(file: &[u8]) -> Result<usize, Fault> {
    let (mut largest, mut rest) = (0, file);
    let (opening, closing) = (memmem::Finder::new("stream"), memmem::Finder::new("endstream"));
    while let Some(start) = opening.find(rest) {
        let (before, data) = (&rest[start.saturating_sub(DICTIONARY)..start], &rest[start + "stream".len()..]);
        let end = closing.find(data).unwrap_or(data.len());
        rest = data.get(end + "endstream".len()..).unwrap_or_default();
        let dictionary = &before[memmem::rfind(before, b"obj").unwrap_or(0)..];
        let layers = memmem::find_iter(dictionary, b"/FlateDecode").count();
        let has = |name: &str| memmem::find(dictionary, name.as_bytes()).is_some();
        if (layers > 1 || layers == 1 && end > SMALL) && !has("/Height") && !has("/EmbeddedFile") {
            let packed: Box<dyn Read> = Box::new(data[..end].trim_ascii_start());
            let unpacked = (0..layers).fold(packed, |packed, _| Box::new(ZlibDecoder::new(packed)));
            let mut unpacked = unpacked.take(DOCUMENT_BYTES as u64 + 1);
            // Damage is found when the stream is used.
            let _ = io::copy(&mut unpacked, &mut io::sink());
            largest = largest.max(DOCUMENT_BYTES + 1 - unpacked.limit() as usize);
        }
        if largest > DOCUMENT_BYTES {
            return Err(unpacks_too_far());
        }
    }
    Ok(largest)
}

/// A stream of drawing instructions, or what can be saved of it, and whether it is sound.
pub(super) fn instructions<'a>(stream: &Stream<'a>) -> Result<(Cow<'a, [u8]>, bool), Fault> {
    let mut is_sound = true;
    if stream.filters()[..] == [Filter::FlateDecode] && !stream.dict().contains_key("DecodeParms") {
        let (packed, mut bytes) = (stream.raw_data(), Vec::new());
        is_sound = packed.is_empty()
            || ZlibDecoder::new(&*packed).take(DOCUMENT_BYTES as u64 + 1).read_to_end(&mut bytes).is_ok();
        if bytes.len() > DOCUMENT_BYTES {
            return Err(unpacks_too_far());
        } else if is_sound {
            return Ok((bytes.into(), true));
        }
    }
    Ok(stream.decoded_data().map_or((Cow::default(), false), |bytes| (bytes, is_sound)))
}
