//! The bundled sample gives the same documents and labels however it was saved.

mod common;

use std::io::Write;
use std::sync::Arc;

use common::{Folder, TICKETS};
use parquet::data_type::{ByteArrayType, FixedLenByteArrayType, FloatType, Int64Type};

fn table() -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(TICKETS.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

fn saved(rows: &[Vec<String>], separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

/// The sample, after a change to each row. The header is row 0.
fn changed(change: impl Fn(usize, &mut Vec<String>)) -> String {
    let mut rows = table();
    rows.iter_mut().enumerate().for_each(|(number, row)| change(number, row));
    saved(&rows, b',')
}

/// Equal models mean equal documents and labels, in equal order.
fn model(folder: &Folder, inputs: &str) -> Vec<u8> {
    folder.run(&format!("nb fit {inputs} --method supervised -o m.textem"));
    folder.bytes("m.textem")
}

#[test]
fn every_ordinary_way_of_saving_a_table_gives_the_same_model() {
    let (folder, rows) = (Folder::with(&[("clean.csv", TICKETS)]), table());
    let (header, body) = TICKETS.split_once('\n').unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(TICKETS.as_bytes()).unwrap();
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(28).and_then(|()| long.write_all(TICKETS.as_bytes())).unwrap();
    let forms: Vec<(&str, Vec<u8>)> = vec![
        ("semicolons.csv", saved(&rows, b';').into()),
        ("tabs.tsv", saved(&rows, b'\t').into()),
        ("tabs.txt", saved(&rows, b'\t').into()),
        ("bars.csv", saved(&rows, b'|').into()),
        ("no-extension", TICKETS.into()),
        ("declared.csv", format!("sep=;\n{}", saved(&rows, b';')).into()),
        ("bom.CSV", format!("\u{feff}{}", TICKETS.replace('\n', "\r\n")).into()),
        ("mac.csv", TICKETS.replace('\n', "\r").into()),
        ("unicode.txt", format!("\u{feff}{}", saved(&rows, b'\t')).encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("unended.csv", TICKETS.trim_end().into()),
        ("header-case.csv", format!("ID, Opened,Channel, TEXT ,Label \n{body}").into()),
        ("other-names.csv", format!("Ticket,Opened,Channel,What went wrong?,Category\n{body}").into()),
        ("blank-rows.csv", format!("\n,,,,\n{}", TICKETS.replace('\n', "\n\n,,,,\n")).into()),
        ("trailing.csv", TICKETS.replace('\n', ",,\n").into()),
        ("ragged.csv", TICKETS.replace(",\n", "\n").into()),
        ("title.csv", format!("Support tickets, first half\n\n{TICKETS}").into()),
        ("padded-title.csv", format!("Support tickets,,,,\nExported in July,,,,\n,,,,\n{TICKETS}").into()),
        ("joined.csv", TICKETS.replacen("\nT1070", &format!("\n{header}\nT1070"), 1).into()),
        (
            "line-breaks.csv",
            changed(|number, row| row[3] = if number == 0 { row[3].clone() } else { row[3].replacen(' ', "\r\n", 2) })
                .into(),
        ),
        (
            "index.csv",
            changed(|number, row| row.insert(0, if number == 0 { String::new() } else { number.to_string() })).into(),
        ),
        (
            "label-case.csv",
            changed(|number, row| {
                row[4] = if number % 9 == 5 { format!(" {} ", row[4].to_uppercase()) } else { row[4].clone() }
            })
            .into(),
        ),
        ("no-header.csv", changed(|_, row| drop(row.drain(1..3))).split_once('\n').unwrap().1.into()),
        ("long-window.csv.zst", long.finish().unwrap()),
        ("packed.csv.gz", gzip.finish().unwrap()),
        ("packed.csv.zst", zstd::encode_all(TICKETS.as_bytes(), 0).unwrap()),
    ];
    let expected = model(&folder, "clean.csv");
    for (name, content) in forms {
        folder.write(name, content);
        assert!(model(&folder, name) == expected, "{name}");
    }

    folder.write("first.csv", saved(&rows[..60], b','));
    folder.write("second.tsv", saved(&[&rows[..1], &rows[60..]].concat(), b'\t'));
    assert!(model(&folder, "first.csv second.tsv") == expected);
    folder.write("marked.csv", TICKETS.replace(",\n", ",N/A\n"));
    folder.says("nb fit marked.csv", 0, "--unlabeled-as \"N/A\"");
    assert!(model(&folder, "marked.csv --unlabeled-as ?,n/a") == expected);
    folder.write("from-r.csv", TICKETS.replace(",\n", ",NA\n"));
    folder.says("nb fit from-r.csv", 0, "\"NA\" is read as no label");
    assert!(model(&folder, "from-r.csv") == expected);
    assert!(model(&folder, "from-r.csv --unlabeled-as=") != expected);
    folder.write("lines.txt", "red\n\n!!!\nzzz\ngreen\n");
    assert_eq!(folder.rows("nb predict m.textem lines.txt").len(), 5);
    folder.run_with("nb fit - --method supervised -o m.textem", TICKETS, 0);
    assert!(folder.bytes("m.textem") == expected);
}

#[test]
fn tables_that_textem_writes_read_back_the_same() {
    let folder = Folder::with(&[("clean.csv", TICKETS)]);
    let expected = model(&folder, "clean.csv");
    for name in ["out.xlsx", "out.parquet", "out.tsv"] {
        folder.run(&format!("nb predict m.textem clean.csv -o {name}"));
        assert!(model(&folder, name) == expected, "{name}");
        assert_eq!(folder.rows(&format!("corpus tokens {name}")), folder.rows("corpus tokens clean.csv"));
    }
}

#[test]
fn a_workbook_with_several_sheets_or_a_title_is_read_or_asked_about() {
    let (folder, mut book) = (Folder::with(&[]), rust_xlsxwriter::Workbook::new());
    book.add_worksheet().set_name("Notes").unwrap().write(0, 0, "Exported in July").unwrap();
    let sheet = book.add_worksheet().set_name("Answers").unwrap();
    sheet
        .write(0, 1, "Survey")
        .unwrap()
        .write_row(2, 1, ["ID", "Text"])
        .unwrap()
        .write(3, 1, 7)
        .unwrap()
        .write(3, 2, "Red blue")
        .unwrap();
    book.save(folder.path("a.xlsx")).unwrap();
    assert_eq!(folder.rows("corpus tokens a.xlsx"), [serde_json::json!({"id": 7, "tokens": ["red", "blue"]})]);
    folder.says(
        "corpus tokens a.xlsx --text-column answer",
        1,
        r#"the sheets are "Notes", "Answers"; pick one with --sheet"#,
    );
    folder.write("cut.xlsx", &folder.bytes("a.xlsx")[..500]);
    folder.says("corpus tokens cut.xlsx", 1, "cannot be read as a workbook");
}

#[test]
fn a_sheet_has_times_and_failed_formulas_and_is_as_large_as_its_filled_cells() {
    let (folder, mut book) = (Folder::with(&[]), rust_xlsxwriter::Workbook::new());
    let (sheet, format) = (book.add_worksheet(), |code: &str| rust_xlsxwriter::Format::new().set_num_format(code));
    sheet.write_row(0, 0, ["text", "label", "at", "took"]).unwrap().write(1, 0, "red").unwrap();
    // This is written as #NUM!.
    sheet.write(1, 1, f64::NAN).unwrap();
    sheet.write_with_format(1, 2, 0.5625, &format("hh:mm")).unwrap();
    sheet.write_with_format(1, 3, 1.25, &format("[h]:mm")).unwrap();
    sheet.write(1_000_000, 16_000, " ").unwrap();
    book.save(folder.path("a.xlsx")).unwrap();
    assert_eq!(
        folder.run("corpus tokens a.xlsx --format csv"),
        "text,label,at,took,tokens\nred,,13:30:00,30:00:00,red\n"
    );
    folder.says("corpus tokens a.xlsx --max-memory 10K", 1, "a.xlsx: too large to hold in memory; save it as CSV");
}

#[test]
fn parquet_has_newer_types_an_index_and_columns_in_its_folders() {
    let (folder, part) = (Folder::with(&[]), "table/label=very%20good");
    std::fs::create_dir_all(folder.path(part)).unwrap();
    let schema = "message m { required binary body (STRING); required int64 __index_level_0__;
        required int64 at (TIMESTAMP(NANOS,false)); required float score; required fixed_len_byte_array(16) id (UUID); }";
    let schema = Arc::new(parquet::schema::parser::parse_message_type(schema).unwrap());
    let file = std::fs::File::create(folder.path(part).join("0.parquet")).unwrap();
    let mut file = parquet::file::writer::SerializedFileWriter::new(file, schema, Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    macro_rules! column {
        ($kind:ty, $value:expr) => {
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<$kind>().write_batch(&[$value], None, None).unwrap();
            column.close().unwrap();
        };
    }
    column!(ByteArrayType, "red blue green".into());
    column!(Int64Type, 7);
    column!(Int64Type, 1_704_164_640_000_000_000);
    column!(FloatType, 0.1);
    column!(FixedLenByteArrayType, vec![0xab; 16].into());
    group.close().unwrap();
    file.close().unwrap();
    assert_eq!(
        folder.run("corpus tokens table --format csv").lines().nth(1).unwrap(),
        "red blue green,7,2024-01-02 03:04:00,0.1,abababab-abab-abab-abab-abababababab,very good,red blue green"
    );
}
