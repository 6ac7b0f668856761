//! A damaged file is an error that names it: never other words, and never a panic.

mod common;

use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use common::Folder;
use parquet::data_type::ByteArrayType;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use zip::write::SimpleFileOptions;

fn find(bytes: &[u8], wanted: &[u8]) -> usize {
    bytes.windows(wanted.len()).position(|window| window == wanted).unwrap()
}

/// Checks that the file is read, and refused once one letter of its word is another.
#[track_caller]
fn is_checked(name: &str, mut bytes: Vec<u8>) {
    let folder = Folder::with(&[]);
    folder.write(name, &bytes);
    folder.says(&format!("corpus tokens {name}"), 0, "marigold");
    let place = find(&bytes, b"marigold");
    bytes[place] = b'n';
    folder.write(name, &bytes);
    folder.says(&format!("corpus tokens {name}"), 1, &format!("error: {name}"));
}

/// A workbook whose parts are not compressed, after `edit` has had each.
fn workbook(edit: impl Fn(String) -> String) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_column(0, 0, ["text", "marigold"]).unwrap();
    let mut parts = zip::ZipArchive::new(Cursor::new(book.save_to_buffer().unwrap())).unwrap();
    let mut stored = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for place in 0..parts.len() {
        let (mut part, mut xml) = (parts.by_index(place).unwrap(), String::new());
        part.read_to_string(&mut xml).unwrap();
        let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        stored.start_file(str::from_utf8(part.name_raw()).unwrap(), options).unwrap();
        stored.write_all(edit(xml).as_bytes()).unwrap();
    }
    stored.finish().unwrap().into_inner()
}

/// A Parquet file of one plain page, which holds one word.
fn parquet() -> Vec<u8> {
    let schema = Arc::new(parse_message_type("message m { required binary text (STRING); }").unwrap());
    let properties = Arc::new(WriterProperties::builder().set_dictionary_enabled(false).build());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, properties).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<ByteArrayType>().write_batch(&["marigold".into()], None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    file.into_inner().unwrap()
}

#[test]
fn a_stream_that_fails_its_checksum_is_refused() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    gzip.write_all(b"marigold\n").unwrap();
    is_checked("in.gz", gzip.finish().unwrap());

    let mut zstd = zstd::Encoder::new(Vec::new(), 1).unwrap();
    zstd.include_checksum(true).and_then(|()| zstd.write_all(b"marigold\n")).unwrap();
    is_checked("in.zst", zstd.finish().unwrap());
}

#[test]
fn a_workbook_that_fails_its_checksum_is_refused() {
    is_checked("in.xlsx", workbook(|xml| xml));
}

#[test]
fn an_id_with_more_digits_than_a_float_is_read_as_written() {
    let folder = Folder::with(&[]);
    let cells = r#"<c r="B1" t="str"><v>id</v></c></row><row r="2"><c r="B2"><v>9007199254740993</v></c>"#;
    folder.write("in.xlsx", workbook(|xml| xml.replace(r#"</row><row r="2" spans="1:1">"#, cells)));
    assert_eq!(folder.rows("corpus tokens in.xlsx")[0]["id"], 9_007_199_254_740_993_i64);
}

#[test]
fn a_workbook_that_unpacks_out_of_proportion_is_refused_unread() {
    let (folder, mut bytes) = (Folder::with(&[]), workbook(|xml| xml));
    let unpacked_size = find(&bytes, b"PK\x01\x02") + 24;
    bytes[unpacked_size..][..4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    folder.write("in.xlsx", bytes);
    folder.says("corpus tokens in.xlsx", 1, "unpacks to over 200 times its size");
}

/// The parquet crate writes no checksums, so this puts one into the page's header, which is in Thrift's compact form.
#[test]
fn a_parquet_page_that_fails_its_checksum_is_refused() {
    let mut bytes = parquet();
    let mut checksum = flate2::Crc::new();
    checksum.update(b"\x08\0\0\0marigold");
    let sum = checksum.sum().cast_signed();
    let zigzag = (sum << 1 ^ sum >> 31).cast_unsigned();
    let digits = (0..5).map(|place| (zigzag >> (7 * place)) as u8 & 0x7f | if place < 4 { 0x80 } else { 0 });
    // Field 4, the checksum, goes before field 5, whose number is given as the step from the last.
    let (place, page) = (find(&bytes, b"\x15\x18\x2c") + 2, find(&bytes, b"marigold") + 8 - 4);
    bytes.splice(place..=place, [0x15].into_iter().chain(digits).chain([0x1c]));
    // The footer has the column's size twice, and it has grown by six bytes.
    let sizes = [0x16, 2 * page as u8, 0x16, 2 * page as u8];
    let place = find(&bytes, &sizes);
    [1, 3].into_iter().for_each(|offset| bytes[place + offset] += 2 * 6);
    is_checked("in.parquet", bytes);
}

#[test]
fn a_library_that_panics_gives_only_an_error() {
    let folder = Folder::with(&[]);
    let mut files = vec![("in.xlsx", workbook(|xml| xml.replace("<v>1</v>", "<v>99</v>")))];
    for (place, flip) in (4..parquet().len() - 8).flat_map(|place| [(place, 1), (place, 0x0e)]) {
        files.push(("in.parquet", parquet()));
        files.last_mut().unwrap().1[place] ^= flip;
    }
    let mut panics = 0;
    for (name, bytes) in files {
        folder.write(name, bytes);
        let output = folder.start(&format!("corpus tokens {name}")).wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() || message.starts_with(&format!("error: {name}")), "{message}");
        panics += usize::from(message.contains("(damaged)"));
    }
    assert!(panics > 0, "no file makes a library panic any more, so this test needs another");
}

#[test]
fn a_parquet_dictionary_that_claims_millions_of_entries_gets_no_memory_for_them() {
    let folder = Folder::with(&[]);
    folder.write("in.parquet", include_bytes!("fixtures/huge-dictionary.parquet"));
    folder.says("corpus stats in.parquet", 1, "more entries than bits");
}
