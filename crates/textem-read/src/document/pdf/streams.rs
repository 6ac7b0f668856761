//! Packed streams. hayro unpacks them without a limit, and passes over damage in silence.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::ZlibDecoder;
use hayro_syntax::Filter;
use hayro_syntax::object::Stream;
use memchr::memmem;

use super::unpacked::{self, FILTERS};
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
        let names = dictionary.split(|&byte| byte == b'/').skip(1);
        let names = names.filter_map(|rest| rest.split(|byte| !byte.is_ascii_alphanumeric()).next());
        let filter = |name: &[u8]| FILTERS.iter().find(|(_, names)| names.iter().any(|own| own.as_bytes() == name));
        let filters: Vec<Filter> = names.filter_map(filter).map(|(filter, _)| *filter).collect();
        let has = |name: &str| memmem::find(dictionary, name.as_bytes()).is_some();
        if (filters != [Filter::FlateDecode] || end > SMALL) && !has("/Height") && !has("/EmbeddedFile") {
            // The data starts after one line break.
            let data = &data[..end];
            let packed = ["\r\n", "\n"].iter().find_map(|line| data.strip_prefix(line.as_bytes()));
            largest = largest.max(unpacked::size(&filters, packed.unwrap_or(data.trim_ascii_start()))?);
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
    // `largest` cannot see into an encrypted file.
    unpacked::size(&stream.filters(), &stream.raw_data())?;
    Ok(stream.decoded_data().map_or((Cow::default(), false), |bytes| (bytes, is_sound)))
}
