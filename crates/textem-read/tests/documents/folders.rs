use std::path::Path;

use textem_corpus::Bytes;
use textem_read::{ReadOptions, Reader, Split};

use super::exports::RIS;
use super::markup::{MAIL, docx};
use super::pdf::{lines, pdf};
use super::{column, folder, labels, read_path, texts};

#[test]
fn a_mixed_folder_is_read_in_order_and_each_bad_file_is_named() {
    let files = folder(&[
        ("in/1.pdf", &pdf(&lines(&[(50, 700, "paper")]))),
        ("in/2.docx", &docx("<w:p><w:t>draft</w:t></w:p>")),
        ("in/3.html", b"<p>page"),
        ("in/3_files/ad.html", b"<p>advert"),
        ("out/4.eml", MAIL.as_bytes()),
        ("out/5.txt", RIS.as_bytes()),
        ("scan.pdf", &pdf("/P Do")),
        ("cut.docx", b"PK\x03\x04"),
        ("rich.txt", b"{\\rtf1 red}"),
    ]);
    let (records, warnings) = read_path(files.path(), &ReadOptions::default()).unwrap();
    assert_eq!(texts(&records), ["paper", "draft", "page", "Café\n\nthé", "Red sky\n\nAt night.", "Blue"]);
    assert_eq!(
        column(&records, "id"),
        ["in/1.pdf", "in/2.docx", "in/3.html", "out/4.eml", "out/5.txt:1", "out/5.txt:2"]
    );
    assert_eq!(labels(&records), ["in", "in", "in", "out", "out", "out"]);
    assert_eq!(column(&records, "year"), ["", "", "", "", "2020", ""]);
    for named in ["\"scan.pdf\" (a scan", "\"cut.docx\" (damaged", "\"rich.txt\" (a word", "ad.html\" (parts of web"] {
        assert!(warnings.contains(named), "{warnings}");
    }
}

#[test]
fn a_folder_with_nothing_to_read_is_an_error() {
    let error = read_path(folder(&[("scan.pdf", &pdf("/P Do"))]).path(), &ReadOptions::default()).unwrap_err();
    assert!(error.to_string().contains("\"scan.pdf\" (a scan"), "{error}");
}

#[test]
fn a_stray_encoding_is_a_warning_and_a_common_one_an_error() {
    let read = |strays: usize| {
        let names: Vec<String> = (10..30).map(|number| format!("{number}.txt")).collect();
        let content = |place| if place < strays { &b"caf\xe9"[..] } else { b"tea" };
        let files: Vec<_> = names.iter().enumerate().map(|(place, name)| (&**name, content(place))).collect();
        read_path(folder(&files).path(), &ReadOptions::default())
    };
    let (records, warnings) = read(2).unwrap();
    assert!(records.len() == 18 && warnings.contains("\"10.txt\", \"11.txt\" (not valid UTF-8"), "{warnings}");
    assert!(read(3).unwrap_err().to_string().contains("12.txt:1: not valid UTF-8"));
}

#[test]
fn a_bibliography_that_breaks_off_keeps_its_first_records() {
    let (names, broken): (Vec<_>, _) =
        ((0..9).map(|number| format!("{number}.txt")).collect(), [RIS.as_bytes(), b"\xff"]);
    let broken = broken.concat();
    let files: Vec<_> = names.iter().map(|name| (&**name, &b"tea"[..])).chain([("1.ris", &broken[..])]).collect();
    let (records, warnings) = read_path(folder(&files).path(), &ReadOptions::default()).unwrap();
    assert!(records.len() == 11 && warnings.contains("\"1.ris\" (all after document 2: not valid"), "{warnings}");
}

#[test]
fn a_paper_beside_tables_is_taken_for_their_description() {
    let files = folder(&[("data.csv", b"text\nred\n"), ("codebook.pdf", &pdf(&lines(&[(50, 700, "codes")])))]);
    let (records, warnings) = read_path(files.path(), &ReadOptions::default()).unwrap();
    assert!(texts(&records) == ["red"] && warnings.contains("codebook.pdf"), "{warnings}");
}

#[test]
fn neither_threads_nor_memory_change_the_order() {
    let pages: Vec<_> = (100..400)
        .map(|number| (format!("{number}.html"), format!("<p>{number}{}", " ".repeat(number % 7 * 3000))))
        .collect();
    let files = folder(&pages.iter().map(|(name, page)| (&**name, page.as_bytes())).collect::<Vec<_>>());
    let read = |threads, memory| {
        let options = ReadOptions { max_memory: Some(Bytes(memory)), ..ReadOptions::default() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| read_path(files.path(), &options))
    };
    for (threads, memory) in [(1, 1 << 30), (8, 1 << 30), (8, 200_000)] {
        assert_eq!(
            texts(&read(threads, memory).unwrap().0),
            Vec::from_iter((100..400).map(|number| number.to_string()))
        );
    }
    assert!(read(8, 100_000).unwrap_err().to_string().contains("too large to hold in memory"));

    let options = ReadOptions::default();
    let mut reader = Reader::open([files.path()], &options).unwrap();
    assert!(reader.nth(9).is_some());
    assert_eq!(options.file_count.get(), Some((10, 300)));
}

#[test]
fn files_that_libreoffice_wrote_are_split_and_joined_to_metadata() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let metadata = Some(examples.join("newsletters.csv"));
    let options = ReadOptions { split: Some(Split::Paragraphs), metadata, ..ReadOptions::default() };
    let (records, warnings) = read_path(&examples.join("newsletters"), &options).unwrap();
    assert_eq!((records.len(), &*warnings), (48, ""));
    assert_eq!([&column(&records, "id")[15], &column(&records, "issued")[15]], ["2026-04.pdf#4", "2026-04-01"]);
    assert!(texts(&records).iter().all(|text| text.starts_with(char::is_uppercase) && text.ends_with('.')));
}
