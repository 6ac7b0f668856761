//! Files as people and other tools save them.

use std::fs;
use std::io::Write;
use std::path::Path;

use textem_corpus::{Body, Bytes, Message, Record, Result};
use textem_read::{LabelUse, ReadOptions, Reader};

/// Each record as `id|label|body`.
fn read_path(path: &Path, options: &ReadOptions) -> Result<Vec<String>> {
    let show = |Record { id, label, body, .. }| {
        let body = match body {
            Body::Text(text) => text,
            Body::Words(words) => words.iter().map(|(word, count)| format!("{word}:{count} ")).collect(),
            Body::Counts(entries, ids) => {
                entries.iter().map(|&(id, count)| format!("{}:{count} ", ids.word(id))).collect()
            }
        };
        format!("{id}|{}|{}", label.unwrap_or_default(), body.trim_end_matches(' '))
    };
    Reader::open([path], options)?.map(|record| record.map(show)).collect()
}

fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

fn read_with(name: &str, content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Vec<String>> {
    read_path(&folder(&[(name, content.as_ref())]).path().join(name), options)
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    read_with(name, content, &ReadOptions::default()).unwrap()
}

fn error(name: &str, content: impl AsRef<[u8]>) -> String {
    read_with(name, content, &ReadOptions::default()).unwrap_err().to_string()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn each_format_is_told_from_its_content() {
    let (text, counts) = (["1|a|red red", "2||blue"], ["1||0:2 2:1", "2||", "3||1:1.5"]);
    for (content, expected) in [
        ("text,label\nred red,a\nblue,\n", &text[..]),
        ("Label\tText\na\tred red\n\tblue", &text),
        ("{\"text\":\"red red\",\"label\":\"a\"}\n\n{\"label\":null,\"text\":\"blue\"}", &text),
        ("[\n {\"text\": [\"red\", \"red\"],\n  \"label\": [\"a\"]},\n {\"text\": \"blue\"}\n]\n", &text),
        ("red __label__a red\nblue\n", &text),
        ("[\"red, blue\", \"\"]", &["1||red, blue", "2||"]),
        ("red, and blue\n\nhe said \"no\", twice\r", &["1||red, and blue", "3||he said \"no\", twice"]),
        ("2 0:2 2:1\n0\n1 1:1.5e0\n", &counts),
        ("%%MatrixMarket matrix coordinate real general\n%note\n3 3 3   \n1 1 2\n3 2 1.5\n1 3 1\n", &counts),
        ("3   \n3\n3\n1 1 2\n1 3 1\n3 2 1.5\n", &counts),
        ("# note\n-1 qid:4 1:2 3:1 # why\n+1\n", &["1|-1|0:2 2:1", "2|1|"]),
        ("math\tsum:2 x:1\nart\thue:1\n", &["1|math|sum:2 x:1", "2|art|hue:1"]),
    ] {
        assert_eq!(read("input", content), expected, "{content}");
    }
}

#[test]
fn some_formats_need_their_extension_or_a_flag() {
    assert_eq!(read("a.mallet", "d1 en red blue\n\nd2, de, rot\n"), ["d1|en|red blue", "d2,|de,|rot"]);
    assert_eq!(read("a.mallet", "第1\u{3000}章 ja 猫\n"), ["第1\u{3000}章|ja|猫"]);
    assert!(error("a.mallet", b"\xac\xed\x00\x05sr").contains("a Java object"));
    assert_eq!(read("a.low", "1\nred blue\n"), ["1||red blue"]);
    let lines = ReadOptions { format: Some("lines".parse().unwrap()), ..ReadOptions::default() };
    assert_eq!(read_with("a.csv", "text,label\n", &lines).unwrap(), ["1||text,label"]);
}

#[test]
fn a_blank_line_is_no_document_but_is_counted() {
    assert_eq!(read("a.txt", "\nred\n \t\nblue\n\n"), ["2||red", "4||blue"]);
    let lines = ReadOptions { format: Some("lines".parse().unwrap()), ..ReadOptions::default() };
    assert_eq!(read_with("a.txt", "red\n\nblue", &lines).unwrap(), ["1||red", "2||", "3||blue"]);
}

#[test]
fn a_fence_or_an_end_mark_around_a_table_is_no_row() {
    for (name, content) in [
        ("a.csv", "```csv\ntext,label\nred,a\n```\n"),
        ("a.csv", "text,label\r\nred,a\r\n\x1a"),
        ("a.json", "```json\n[{\"text\":\"red\",\"label\":\"a\"}]\n```"),
    ] {
        assert_eq!(read(name, content), ["1|a|red"], "{content}");
    }
    assert_eq!(read("a.csv", "text,label\n\"see\n```\nhere\",a\n"), ["1|a|see\n```\nhere"]);
}

#[test]
fn a_table_inside_one_json_object_is_read_by_row() {
    for content in [
        r#"{"text":{"9":"red","10":"blue"},"label":{"9":"a","10":null}}"#,
        r#"{"text":["red","blue"],"label":["a",null]}"#,
        r#"{"columns":["text","label"],"index":[0,1],"data":[["red","a"],["blue",null]]}"#,
        r#"{"count":2,"results":[{"text":"red","label":"a"},{"text":"blue"}]}"#,
    ] {
        assert_eq!(read("a.json", content), ["1|a|red", "2||blue"], "{content}");
    }
    assert_eq!(read("a.json", r#"{"text":"red","replies":[{"text":"blue"}]}"#), ["1||red"]);
    assert_eq!(read("a.jsonl", r#"{"text":["red","blue"]}"#), ["1||red blue"]);
}

#[test]
fn json_is_read_as_python_writes_it() {
    let line = r#"{"text": "NaN \"é\\ \ud83d\ude00 \ud83d", "label": NaN, "x": [Infinity, -Infinity]}"#;
    // Enough of them that reads end in the middle of some.
    let records = read("a.jsonl", format!("{line}\n").repeat(5_000));
    assert!((1..=5_000).map(|id| format!("{id}||NaN \"é\\ 😀 \u{fffd}")).eq(records));
}

#[test]
fn matrices_are_read_as_scipy_and_scikit_learn_write_them() {
    for (kind, body, second) in [
        ("coordinate integer symmetric", "2 2 2\n1 1 1\n2 1 1\n", "2||0:1"),
        ("coordinate pattern general", "2 2 3\n1 1\n1 2\n2 2\n", "2||1:1"),
        ("coordinate unsigned-integer general", "2 2 3\n1 1 1\n2 1 4\n1 2 1\n", "2||0:4"),
        ("array real general", "2 2\n1\n0\n1\n3\n", "2||1:3"),
        ("array integer symmetric", "2 2\n1\n1\n5\n", "2||0:1 1:5"),
    ] {
        assert_eq!(read("a.mtx", format!("%%MatrixMarket matrix {kind}\n%\n{body}")), ["1||0:1 1:1", second], "{kind}");
    }
    assert_eq!(read("a.svm", "# Column indices are zero-based\n1 1:2\n"), ["1|1|1:2"]);
}

#[test]
fn a_tight_memory_limit_sorts_on_disk_or_refuses() {
    let tight = ReadOptions { max_memory: Some(Bytes(1 << 20)), ..ReadOptions::default() };
    let entries: String = (0..200_000).map(|n| format!("{} {} {}\n", n % 500 + 1, n / 500 + 1, n % 7 + 1)).collect();
    let by_word = format!("500\n400\n200000\n{entries}");
    assert!(read_with("a.uci", &by_word, &tight).unwrap() == read("a.uci", &by_word));

    let table: String = (0..10_000).map(|id| format!("{id},1999\n")).collect();
    let files = folder(&[("meta.csv", format!("id,year\n{table}").as_bytes())]);
    let error = read_with("a.txt", "red", &ReadOptions { metadata: Some(files.path().join("meta.csv")), ..tight });
    assert!(error.unwrap_err().to_string().contains("meta.csv: too large to hold in memory"));
}

#[test]
fn quoted_cells_are_exact() {
    let cells = read("a.csv", "id,text\r\n1,\"a, \"\"b\"\"\r\nc\"\r\n2,\"\"\r\n3,5\" disk\r\n");
    assert_eq!(cells, ["1||a, \"b\"\r\nc", "2||", "3||5\" disk"]);
    assert_eq!(read("a.tsv", "text\tlabel\n\"open\ta\nshut\tb\n"), ["1|a|\"open", "2|b|shut"]);
    assert_eq!(read("a.tsv", "text\n\"Big\" film\n\"a \"\"b\"\"\"\n"), ["1||\"Big\" film", "2||a \"b\""]);
    assert_eq!(read("a.csv", "text\nred, blue\n\"\"\n\nend\n"), ["1||red, blue", "2||", "3||end"]);
}

#[test]
fn files_joined_with_their_byte_order_marks_are_one_table() {
    assert_eq!(read("a.csv", "\u{feff}text,label\nred,a\n\u{feff}text,label\nblue,b\n"), ["1|a|red", "2|b|blue"]);
    assert_eq!(read("a.txt", "red\n\u{feff}"), ["1||red"]);
}

#[test]
fn columns_are_picked_joined_or_asked_for() {
    let table = "Ticket No,Subject,Body,Team\n7,my parcel is late,it has not come yet,post\n8,I was charged twice,please send it back,bank\n";
    let message = error("a.csv", table);
    assert!(
        message.contains(r#""Ticket No", "Subject", "Body", "Team""#) && message.contains("`text_columns`"),
        "{message}"
    );
    let picked = ReadOptions {
        text_columns: vec!["subject".into(), "3".into()],
        id_column: Some("ticket_no".into()),
        ..ReadOptions::default()
    };
    assert_eq!(read_with("a.csv", table, &picked).unwrap()[0], "7||my parcel is late\n\nit has not come yet");
    let message =
        read_with("a.csv", table, &ReadOptions { labels: LabelUse::Required, ..picked }).unwrap_err().to_string();
    assert!(message.contains("`label_column`"), "{message}");
    assert_eq!(
        read("a.csv", "Rating,Comment\n4,it was quite good\n1,never again for me\n")[1],
        "2||never again for me"
    );
    assert!(error("a.csv", "red red blue,a\nblue green green,b\n").contains("header = false"));
}

#[test]
fn a_label_that_first_turns_up_far_down_is_read() {
    let lines = "{\"text\":\"red\"}\n".repeat(20_000) + "{\"text\":\"blue\",\"label\":3}\n";
    let options = ReadOptions { labels: LabelUse::Required, ..ReadOptions::default() };
    assert_eq!(read_with("a.jsonl", lines, &options).unwrap()[20_000], "20001|3|blue");
}

#[test]
fn no_bad_row_is_skipped() {
    for (name, content, expected) in [
        ("a.csv", "text,label\nred,a\nred, blue,b\n", "a.csv:3: 3 cells, but the table has 2 columns"),
        ("a.csv", "text,label\n\"red,a\nblue,b\n", "a.csv:2: a quote opens here"),
        ("a.csv", "text,label\n\"red,a\nblue,b\n\"green\",c\n", "a.csv:2: a quote opens here"),
        ("a.jsonl", "{\"text\":\"red\"}\n{\"text\":\"blue\n{\"text\":\"x\"}\n", "a.jsonl:2: not valid JSON"),
        ("a.jsonl", "{\"text\":\"red\"}\n{\"txt\":\"blue\"}\n", "a.jsonl:2: no field \"text\""),
        ("a.json", "[{\"text\":\"red\"},", "not closed"),
        ("a.jsonl", "[\"red\", \"blue\"]\n[\"green\"]\n", "a.jsonl:2: a list is not a document"),
        ("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n1\n1\n", "a.mtx:4: more values than fit"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 2 1\n3 1 1\n", "must be square"),
        ("a.dat", "1 0:1\n1 1:1\n2 0:1\n", "a.dat:3: the line says it has 2 pairs, but has 1"),
        ("a.dat", "1 0:1\n1 1:1\n1 0:-2\n", "a.dat:3: \"-2\" is not a count"),
        ("a.dat", "1 0:1\n1 99999999999:1\n", "a.dat:2: word id 99999999999 is over the limit"),
        ("a.svm", "1 0:1\n", "zero_based = true"),
        ("a.uci", "2\n2\n2\n1 1 1\n", "a.uci:1: the header claims 2 entries, but there are 1"),
        ("a.uci", "2\n1000000000000\n1\n1 1 1\n", "a.uci:1: the header claims 2 documents and 1000000000000 words"),
        ("a.uci", "1000000000\n2\n1\n1 1 1\n", "1000000000 documents for only 1 entries"),
        ("a.rtf", "{\\rtf1 red}", "pandoc"),
    ] {
        assert!(error(name, content).contains(expected), "{}", error(name, content));
    }
}

#[test]
fn bytes_are_decoded_by_mark_or_flag_and_never_guessed() {
    let utf16: Vec<u8> = "\u{feff}text\ncafé\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("a.csv", &utf16), ["1||café"]);
    assert!(error("a.csv", &utf16[2..10]).contains("encoding = utf-16le"));
    assert!(error("a.txt", b"fine\r\ncaf\xe9\n").contains("a.txt:2: not valid UTF-8; name the file's encoding"));
    let latin = ReadOptions { encoding: Some("latin-1".into()), ..ReadOptions::default() };
    assert_eq!(read_with("a.txt", b"caf\xe9", &latin).unwrap(), ["1||café"]);
}

#[test]
fn gzip_is_read_to_its_last_member_and_never_in_part() {
    let members = [gzip(b"text\nred\n"), gzip(b"blue\n")].concat();
    assert_eq!(read("a.csv.gz", &members), ["1||red", "2||blue"]);
    assert!(error("a.csv.gz", &members[..members.len() - 9]).contains("cut short"));
}

#[test]
fn an_endless_line_is_refused_at_the_limit() {
    let bomb = gzip(&[b'a'; 1 << 20]).repeat(10_000);
    assert!(error("a.txt.gz", bomb).contains("a.txt.gz:1: a document, line or cell is over the limit of 128M"));
}

#[test]
fn a_vocabulary_beside_the_counts_names_and_bounds_them() {
    let files = folder(&[("a.dat", b"1 1:2\n"), ("b.dat", b"1 2:1\n"), ("vocab.txt", b"red\r\nblue\r\n\r\n")]);
    assert_eq!(read_path(&files.path().join("a.dat"), &ReadOptions::default()).unwrap(), ["1||blue:2"]);
    let message = read_path(&files.path().join("b.dat"), &ReadOptions::default()).unwrap_err().to_string();
    assert!(message.contains("b.dat:1: word id 2 is outside the 2-word vocabulary"), "{message}");
}

#[test]
fn a_folder_is_sorted_labeled_and_rid_of_what_is_not_text() {
    let files = folder(&[
        ("b/2.txt", b"two\nlines"),
        ("a/deep/1", b"one"),
        ("top.md", b"top"),
        ("a/.DS_Store", b"\0"),
        (".git/config", b"x"),
        ("b/Thumbs.db", b"\0"),
        ("b/paper.ps", b"%!PS-Adobe"),
        ("b/notes.epub", b"PK\x03\x04"),
    ]);
    assert_eq!(
        read_path(files.path(), &ReadOptions::default()).unwrap(),
        ["a/deep/1|a|one", "b/2.txt|b|two\nlines", "top.md||top"]
    );
    let warnings =
        Message::joined(Reader::open([files.path()], &ReadOptions::default()).unwrap().warnings()).to_string();
    assert!(
        ["b/paper.ps", "ps2pdf", "b/notes.epub", "pandoc"].iter().all(|part| warnings.contains(part)),
        "{warnings}"
    );

    let tables = folder(&[("1.csv", b"text\nred\nblue\n"), ("2.jsonl", b"{\"text\":\"green\"}"), ("_SUCCESS", b"")]);
    assert_eq!(read_path(tables.path(), &ReadOptions::default()).unwrap(), ["1||red", "2||blue", "3||green"]);
}

#[test]
fn long_texts_are_split_and_metadata_is_joined() {
    let files = folder(&[
        ("in/a.txt", b"one two\nthree\r\n\r\nfour"),
        ("in/b.txt", b"five"),
        ("meta.csv", b"File;Year;Label\nA;1999;x\n"),
    ]);
    let options = |split: &str| ReadOptions {
        split: split.parse().ok(),
        metadata: Some(files.path().join("meta.csv")),
        keep_columns: true,
        ..ReadOptions::default()
    };
    let input = files.path().join("in");
    assert_eq!(
        read_path(&input, &options("paragraphs")).unwrap(),
        ["a.txt#1|x|one two\nthree", "a.txt#2|x|four", "b.txt#1||five"]
    );
    assert_eq!(read_path(&input, &options("2")).unwrap()[..2], ["a.txt#1|x|one two", "a.txt#2|x|three\r\n\r\nfour"]);
    let mut reader = Reader::open([&input], &options("")).unwrap();
    assert_eq!(
        reader.by_ref().map(|record| record.unwrap().fields.get("year").unwrap().to_string()).collect::<Vec<_>>(),
        ["1999", ""]
    );
    assert!(reader.warnings()[0].to_string().contains("no row for 1 documents, such as \"b.txt\""));
}

#[test]
fn zeros_after_gzip_are_padding_but_other_bytes_are_damage() {
    let padded = [gzip(b"red\n"), vec![0; 3], gzip(b""), gzip(b"blue\n"), vec![0; 100_000]].concat();
    assert_eq!(read("a.gz", &padded), ["1||red", "2||blue"]);
    assert!(
        error("a.gz", [&padded[..], b"and then some more"].concat()).contains("a.gz: the compressed data is damaged")
    );
}

#[test]
fn a_compressed_corpus_finds_its_words_compressed_or_not() {
    let (corpus, words) = (gzip(b"1 1:2\n"), gzip(b"red\nblue\n"));
    for vocabulary in [("a.ldac.vocab.gz", &words[..]), ("a.ldac.vocab", b"red\nblue\n")] {
        let files = folder(&[("a.ldac.gz", &corpus), vocabulary]);
        assert_eq!(read_path(&files.path().join("a.ldac.gz"), &ReadOptions::default()).unwrap(), ["1||blue:2"]);
    }
}

#[test]
fn a_target_that_equals_the_number_of_pairs_does_not_make_lda_c() {
    assert_eq!(read("a.dat", "2 1:1 4:1\n2 3:1\n1 2:1 5:1\n"), ["1|2|0:1 3:1", "2|2|2:1", "3|1|1:1 4:1"]);
    assert_eq!(read("a.dat", "+1 1:1\n-1 2:1\n"), ["1|1|0:1", "2|-1|1:1"]);
}

#[test]
fn a_zero_among_signed_targets_gets_a_note() {
    for (targets, has_note) in [("+1 -1 0", true), ("1 0", false), ("1 -1", false), ("1 -1 0 2", false)] {
        let lines: String = targets.split(' ').map(|target| format!("{target} 1:1\n")).collect();
        let files = folder(&[("a.svm", lines.as_bytes())]);
        let mut reader = Reader::open([files.path().join("a.svm")], &ReadOptions::default()).unwrap();
        assert!(reader.by_ref().all(|record| record.unwrap().label.is_some()));
        assert_eq!(
            reader.notes().iter().any(|note| note.to_string().contains("0 means no label")),
            has_note,
            "{targets}"
        );
    }
}

#[test]
fn a_lone_cr_in_a_fasttext_line_is_white_space() {
    assert_eq!(read("a.txt", "__label__a red\rblue\r\n__label__b green\n"), ["1|a|red blue", "2|b|green"]);
    assert_eq!(read("a.txt", "__label__a red\r__label__b green\r"), ["1|a|red", "2|b|green"]);
}

#[test]
fn an_underscore_hides_no_text_and_no_table_that_was_saved_by_hand() {
    let count = |files: &[(&str, &[u8])]| {
        let files = folder(files);
        read_path(files.path(), &ReadOptions::default()).unwrap().len()
    };
    assert_eq!(count(&[("a/1.txt", b"red"), ("_other/2.txt", b"blue"), ("_3.txt", b"green")]), 3);
    assert_eq!(count(&[("a.csv", b"text\nred"), ("_b.csv", b"text\nblue"), ("_temporary/c.csv", b"text\ngreen")]), 2);
}
