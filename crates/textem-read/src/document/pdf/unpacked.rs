//! How far a stream unpacks, found without unpacking it past the limit.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use hayro_syntax::Filter;
use hayro_syntax::object::{FromBytes, Stream};

use crate::document::{Fault, unpacks_too_far};
use textem_corpus::limits::DOCUMENT_BYTES;

/// The filters that are not for pictures, with their names.
pub(super) const FILTERS: [(Filter, [&str; 2]); 5] = [
    (Filter::FlateDecode, ["FlateDecode", "Fl"]),
    (Filter::LzwDecode, ["LZWDecode", "LZW"]),
    (Filter::RunLengthDecode, ["RunLengthDecode", "RL"]),
    (Filter::Ascii85Decode, ["ASCII85Decode", "A85"]),
    (Filter::AsciiHexDecode, ["ASCIIHexDecode", "AHx"]),
];

/// The most bytes that one of the `filters` gives. Fails if that is over the limit. Damage is found when the stream is used.
pub(super) fn size(filters: &[Filter], packed: &[u8]) -> Result<usize, Fault> {
    let (mut largest, mut data) = (0, Cow::from(packed));
    for (place, filter) in (1..).zip(filters) {
        largest = largest.max(match filter {
            Filter::FlateDecode => flate_size(&data),
            Filter::LzwDecode => lzw_size(&data, 0).max(lzw_size(&data, 1)),
            Filter::RunLengthDecode => run_length_size(&data),
            // In ASCII85, a `z` stands for four bytes.
            _ => data.len() + 3 * memchr::memchr_iter(b'z', &data).count(),
        });
        if largest > DOCUMENT_BYTES {
            return Err(unpacks_too_far());
        } else if place < filters.len() {
            data = unpack(*filter, &data).unwrap_or_default().into();
        }
    }
    Ok(largest)
}

/// hayro runs a filter only as part of a stream.
fn unpack(filter: Filter, data: &[u8]) -> Option<Vec<u8>> {
    let (_, [name, _]) = FILTERS.iter().find(|known| known.0 == filter)?;
    let head = format!("<</Filter/{name}/Length {}>>stream\n", data.len());
    Some(Stream::from_bytes(&[head.as_bytes(), data, b"\nendstream"].concat())?.decoded_data().ok()?.into())
}

fn flate_size(data: &[u8]) -> usize {
    let mut unpacked = ZlibDecoder::new(data).take(DOCUMENT_BYTES as u64 + 1);
    let _ = io::copy(&mut unpacked, &mut io::sink());
    DOCUMENT_BYTES + 1 - unpacked.limit() as usize
}

/// Keeps only the length of each code's string. Codes grow wider `early` by so many.
fn lzw_size(data: &[u8], early: usize) -> usize {
    const CLEAR: usize = 256;
    const END: usize = 257;
    const CODES: usize = 1 << 12;
    let (mut lengths, mut last, mut size, mut bits, mut held) = (vec![1; END + 1], None, 0_usize, 0, 0);
    for &byte in data {
        (bits, held) = (bits << 8 | usize::from(byte), held + 8);
        let Some(rest) = u32::checked_sub(held, 12.min((lengths.len() + early).ilog2() + 1)) else { continue };
        let code = bits >> rest;
        (bits, held) = (bits - (code << rest), rest);
        lengths.extend(last.filter(|_| lengths.len() < CODES).map(|last| last + 1));
        last = lengths.get(code).copied().filter(|_| code != CLEAR && code != END);
        match last {
            Some(length) => size = size.saturating_add(length),
            None if code == CLEAR => lengths.truncate(END + 1),
            None => break,
        }
    }
    size
}

fn run_length_size(mut data: &[u8]) -> usize {
    let mut size = 0_usize;
    while let [count @ (..=127 | 129..), rest @ ..] = data {
        let count = usize::from(*count);
        let (given, taken) = if count < 128 { (count + 1, count + 1) } else { (257 - count, 1) };
        (size, data) = (size.saturating_add(given), rest.get(taken..).unwrap_or_default());
    }
    size
}
