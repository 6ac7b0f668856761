//! The user's columns come out as they went in: each cell under its own column, and with its type.

mod common;

use std::fs::File;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use common::Folder;
use parquet::column::writer::ColumnWriter;
use parquet::file::metadata::KeyValue;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use polars_arrow_format::ipc::{self, planus::ReadAsRoot};
use rust_xlsxwriter::{Format, Workbook};
use textem_corpus::Cell;
use textem_corpus::Physical::{self, Bytes, Double, Float, Int32, Int64, Int96};
use textem_read::{ReadOptions, Reader};

/// A leaf's definition levels, repetition levels and values.
type Leaf<'a> = (&'a [i16], &'a [i16], &'a [Physical]);

fn write_parquet(folder: &Folder, name: &str, fields: &str, leaves: &[Leaf<'_>], arrow: Option<String>) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    let schema = Arc::new(parse_message_type(&format!("message schema {{ {fields} }}")).unwrap());
    let mut file = SerializedFileWriter::new(File::create(folder.path(name)).unwrap(), schema, Arc::default()).unwrap();
    arrow.into_iter().for_each(|arrow| file.append_key_value_metadata(KeyValue::new("ARROW:schema".into(), arrow)));
    let mut group = file.next_row_group().unwrap();
    for &(definitions, repetitions, values) in leaves {
        let mut column = group.next_column().unwrap().unwrap();
        macro_rules! write_as {
            ($($writer:ident: $physical:ident($value:ident) => $converted:expr),*) => {
                match column.untyped() {
                    $(ColumnWriter::$writer(writer) => {
                        let convert = |value| if let $physical($value) = value { $converted } else { panic!() };
                        let values: Vec<_> = values.iter().cloned().map(convert).collect();
                        let [definitions, repetitions] = [definitions, repetitions].map(|it| (!it.is_empty()).then_some(it));
                        writer.write_batch(&values, definitions, repetitions).unwrap()
                    })*
                    _ => panic!(),
                }
            };
        }
        write_as!(Int32ColumnWriter: Int32(it) => it, Int64ColumnWriter: Int64(it) => it,
            FloatColumnWriter: Float(it) => it, DoubleColumnWriter: Double(it) => it,
            Int96ColumnWriter: Int96(it) => it.to_vec().into(), ByteArrayColumnWriter: Bytes(it) => it.into());
        column.close().unwrap();
    }
    group.close().unwrap();
    file.close().unwrap();
}

fn open_parquet(folder: &Folder, name: &str) -> SerializedFileReader<File> {
    SerializedFileReader::new(File::open(folder.path(name)).unwrap()).unwrap()
}

fn texts() -> [Physical; 2] {
    ["red", "blue"].map(|text| Bytes(text.into()))
}

fn typed_parquet() -> Folder {
    let fields = "required binary text (STRING); required int64 id (DECIMAL(18, 0)); optional int32 day (DATE);
        required int64 at (TIMESTAMP(NANOS, true)); required int96 old; required binary price (DECIMAL(30, 2));
        required int32 small (INTEGER(8, true)); required float ratio; required double limit; required binary blob;
        optional group tags (LIST) { repeated group list { optional group element { required int32 z; optional int32 a (DATE); } } }
        required group counts (MAP) { repeated group key_value { required int32 key; repeated int64 value; } }";
    let leaves: [Leaf<'_>; 14] = [
        (&[], &[], &texts()),
        (&[], &[], &[Int64(101), Int64(-7)]),
        (&[1, 0], &[], &[Int32(19_783)]),
        (&[], &[], &[Int64(1_500_000_001), Int64(-1_000_000_000)]),
        (&[], &[], &[Int96([1_234_000, 0, 2_440_589]), Int96([0, 0, 2_440_588])]),
        (&[], &[], &[Bytes(vec![0xfb]), Bytes(vec![4, 0xe2])]),
        (&[], &[], &[Int32(-8), Int32(8)]),
        (&[], &[], &[Float(0.1), Float(f32::NAN)]),
        (&[], &[], &[Double(f64::INFINITY), Double(f64::NEG_INFINITY)]),
        (&[], &[], &[Bytes(vec![0xff, 0]), Bytes("ok".into())]),
        (&[3, 2, 3, 0], &[0, 1, 1, 0], &[Int32(1), Int32(2)]),
        (&[4, 2, 3, 0], &[0, 1, 1, 0], &[Int32(1)]),
        (&[1, 1, 0], &[0, 1, 0], &[Int32(5), Int32(6)]),
        (&[2, 2, 1, 0], &[0, 2, 1, 0], &[Int64(7), Int64(8)]),
    ];
    let folder = Folder::with(&[]);
    write_parquet(&folder, "in.parquet", fields, &leaves, None);
    folder
}

/// Each cell of a table as textem reads it, with its type.
fn typed_cells(folder: &Folder, name: &str) -> Vec<Vec<String>> {
    let options = ReadOptions { keep_columns: true, keep_types: true, ..ReadOptions::default() };
    let show = |cell: &Cell| match cell {
        Cell::Typed(typed) if let Some(time) = typed.time => format!("{:?} {}", time.kind, typed.plain),
        Cell::Typed(typed) if let Some(number) = typed.number => format!("Number({number})"),
        _ => format!("{:?}", cell.plain()),
    };
    let records = Reader::open([folder.path(name)], &options).unwrap();
    records.map(|record| record.unwrap().fields.cells.iter().map(show).collect()).collect()
}

#[test]
fn parquet_values_are_spelled_in_full() {
    assert_eq!(
        typed_parquet().run("corpus tokens in.parquet --format tsv").lines().skip(1).collect::<Vec<_>>(),
        [
            "red\t101\t2024-03-01\t1970-01-01 00:00:01.500000001+00:00\t1970-01-02 00:00:00.001234\t-0.05\t-8\t0.1\tinf\t/wA=\t\
             \"[{\"\"z\"\":1,\"\"a\"\":\"\"1970-01-02\"\"},null,{\"\"z\"\":2,\"\"a\"\":null}]\"\t\"{\"\"5\"\":[7,8],\"\"6\"\":[]}\"\tred",
            "blue\t-7\t\t1969-12-31 23:59:59+00:00\t1970-01-01 00:00:00\t12.50\t8\t\t-inf\tok\t\t{}\tblue"
        ]
    );
}

#[test]
fn parquet_columns_are_copied_with_their_types() {
    let folder = typed_parquet();
    folder.run("corpus tokens in.parquet -o out.parquet");
    let [input, output] = ["in.parquet", "out.parquet"].map(|name| open_parquet(&folder, name));
    let fields = input.metadata().file_metadata().schema().get_fields();
    assert_eq!(&output.metadata().file_metadata().schema().get_fields()[..fields.len()], fields);
    let rows = |file: &SerializedFileReader<File>| -> Vec<String> {
        let rows = file.get_row_iter(None).unwrap();
        rows.map(|row| format!("{:?}", &row.unwrap().into_columns()[..fields.len()])).collect()
    };
    assert_eq!(rows(&output), rows(&input));
    assert_eq!(typed_cells(&folder, "out.parquet")[0][4], "Local 1970-01-02 00:00:00.001234");

    // An input that lacks a column leaves it null, even if it was required.
    folder.write("more.csv", "text\ngreen\n");
    folder.run("corpus tokens in.parquet more.csv -o both.parquet");
    let both = typed_cells(&folder, "both.parquet");
    assert_eq!(both[..2], typed_cells(&folder, "out.parquet"));
    assert_eq!(both[2][1..12], ["Empty"; 11]);
}

#[test]
fn a_time_zone_stays_in_the_arrow_schema() {
    let zoned = ipc::Timestamp { unit: ipc::TimeUnit::Microsecond, timezone: Some("Asia/Tokyo".into()) };
    let field = |name: &str, kind| ipc::Field { name: Some(name.into()), type_: Some(kind), ..Default::default() };
    let fields = vec![field("text", ipc::Type::Utf8(Box::default())), field("at", ipc::Type::Timestamp(zoned.into()))];
    let schema = ipc::Schema { fields: Some(fields.clone()), ..Default::default() };
    let message = ipc::Message { header: Some(ipc::MessageHeader::Schema(schema.into())), ..Default::default() };
    let encoded = BASE64_STANDARD.encode([&[0xff; 8], ipc::planus::Builder::new().finish(&message, None)].concat());

    let folder = Folder::with(&[]);
    let schema = "required binary text (STRING); required int64 at (TIMESTAMP(MICROS, true));";
    write_parquet(&folder, "in.pq", schema, &[(&[], &[], &texts()), (&[], &[], &[Int64(1), Int64(2)])], Some(encoded));
    folder.run("corpus tokens in.pq -o out.pq");
    let output = open_parquet(&folder, "out.pq");
    let encoded = output.metadata().file_metadata().key_value_metadata().unwrap()[0].value.as_ref().unwrap();
    let bytes = BASE64_STANDARD.decode(encoded).unwrap();
    let message = ipc::Message::try_from(ipc::MessageRef::read_as_root(&bytes[8..]).unwrap()).unwrap();
    let Some(ipc::MessageHeader::Schema(schema)) = message.header else { panic!() };
    let written = schema.fields.unwrap();
    assert_eq!((&written[..2], written[2].name.as_deref()), (&fields[..], Some("tokens")));
}

#[test]
fn parquet_text_in_another_encoding_is_refused_or_decoded() {
    let folder = Folder::with(&[]);
    let values = [Bytes("plain".into()), Bytes(b"d\xe9j\xe0".into())];
    write_parquet(&folder, "in.pq", "required binary text;", &[(&[], &[], &values)], None);
    folder.says("corpus tokens in.pq", 1, "in.pq:2: column \"text\" is not valid UTF-8");
    assert_eq!(folder.rows("corpus tokens in.pq --encoding latin1")[1]["tokens"][0], "déjà");
}

#[test]
fn a_dataset_is_its_finished_parts() {
    let folder = Folder::with(&[]);
    for part in ["set/000001_0", "set/_temporary/1/part.parquet", "set/_old.parquet"] {
        write_parquet(&folder, part, "required binary text (STRING);", &[(&[], &[], &texts())], None);
    }
    folder.write("set/_temporary/log", "started\n");
    assert_eq!(folder.rows("corpus tokens set").len(), 2);
    std::fs::create_dir(folder.path("set/_delta_log")).unwrap();
    folder.says("corpus tokens set", 1, "Delta Lake");
}

#[test]
fn a_sheet_keeps_its_dates_and_numbers_in_a_sheet_and_in_parquet() {
    let (folder, mut book) = (Folder::with(&[]), Workbook::new());
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["text", "day", "at", "time", "took", "id", "code", "done"]).unwrap();
    sheet.write(1, 0, "red").unwrap().write(1, 6, "42").unwrap().write(1, 7, true).unwrap();
    let numbers = [45_352.0, 45_352.5 + 0.25 / 86_400.0, 0.375, 1.25, 4_000_000_000_000_010.0];
    let codes = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm", "[h]:mm", "0"];
    for ((column, number), code) in (1..).zip(numbers).zip(codes) {
        sheet.write_with_format(1, column, number, &Format::new().set_num_format(code)).unwrap();
    }
    book.save(folder.path("in.xlsx")).unwrap();
    assert_eq!(folder.rows("corpus tokens in.xlsx")[0]["id"], 4_000_000_000_000_010_i64);

    let times = ["Date 2024-03-01", "Local 2024-03-01 12:00:00.25", "Clock 09:00:00"];
    folder.run("corpus tokens in.xlsx -o out.xlsx");
    let row = &typed_cells(&folder, "out.xlsx")[0];
    assert_eq!(row[1..4], times);
    assert_eq!(row[4..8], ["Duration 30:00:00", "Number(4000000000000010)", "Text(\"42\")", "Json(\"true\")"]);
    let options = ReadOptions { keep_columns: true, keep_types: true, ..ReadOptions::default() };
    let cells = Reader::open([folder.path("out.xlsx")], &options).unwrap().next().unwrap().unwrap().fields.cells;
    let format = |cell: &Cell| if let Cell::Typed(typed) = cell { typed.format.clone().unwrap() } else { panic!() };
    assert_eq!(cells[1..6].iter().map(format).collect::<Vec<_>>(), codes.map(Arc::from));
    folder.run("corpus tokens in.xlsx -o out.parquet");
    assert_eq!(typed_cells(&folder, "out.parquet")[0][1..4], times);
}

#[test]
fn a_sheet_gets_numbers_only_where_nothing_changes() {
    let folder = typed_parquet();
    folder.run("corpus tokens in.parquet -o out.xlsx");
    let row = &typed_cells(&folder, "out.xlsx")[0];
    assert_eq!([&row[2], &row[5], &row[8]], ["Date 2024-03-01", "Number(-0.05)", "Text(\"inf\")"]);

    let kept = ["007", "1.10", "1e3", "+5", "-0", " 3", "inf", "NaN", "490154203237518", "0.12345678901234567891"];
    folder.write("in.csv", format!("text,x\nred,12.5\nred,-3\nred,{}\n", kept.join("\nred,")));
    folder.run("corpus tokens in.csv -o out.xlsx");
    let column: Vec<String> = typed_cells(&folder, "out.xlsx").into_iter().map(|row| row[1].clone()).collect();
    assert_eq!(column[..2], ["Number(12.5)", "Integer(-3)"]);
    assert_eq!(column[2..], kept.map(|text| format!("Text({text:?})")));
}

#[test]
fn each_cell_stays_under_its_column() {
    let folder = Folder::with(&[
        ("a.csv", "text,note,note,2,1,tokens\nred,a,b,c,d,old\n"),
        ("b.csv", "Note,3,text,Note,extra\ne,f,blue,g,h\n"),
    ]);
    assert_eq!(folder.run("corpus tokens a.csv --format csv"), "text,note,note,2,1,tokens\nred,a,b,c,d,red\n");
    assert_eq!(
        folder.run("corpus tokens a.csv b.csv --format csv"),
        "text,note,note,2,1,3,extra,tokens\nred,a,b,c,d,,,red\nblue,e,g,,,f,h,blue\n"
    );
}

#[test]
fn a_field_that_comes_late_is_kept() {
    let rows = "{\"text\": \"red\"}\n".repeat(5_000) + r#"{"late": 1, "text": "blue", "late": 2}"#;
    let folder = Folder::with(&[("in.jsonl", &rows), ("m.csv", "id,year\n5001,1999\n")]);
    let out = folder.run("corpus tokens in.jsonl --metadata m.csv --format csv");
    assert!(out.starts_with("text,year,late,late,tokens\nred,,,,red\n") && out.ends_with("\nblue,1999,1,2,blue\n"));

    for inputs in ["-", "first.csv -"] {
        folder.write("first.csv", "text\nred\n");
        folder.run_with(&format!("corpus tokens {inputs} -o out.csv"), &rows, 0);
        let out = folder.read("out.csv");
        assert!(out.starts_with("text,late,late,tokens\n") && out.ends_with("\nblue,1,2,blue\n"));
        assert_eq!(out.lines().count(), 5_001 + inputs.split(' ').count());
    }
}

#[test]
fn json_numbers_keep_every_digit() {
    let row = |id| format!(r#"{{"id": {id}, "text": "red", "x": {{"z": [{id}, "\u00e9 \""], "a": 1}}}}"#);
    let folder = Folder::with(&[("in.jsonl", &row("900000000000000000000007"))]);
    folder.run("corpus build in.jsonl -o in.textem");
    assert!(folder.run("corpus tokens in.jsonl --format jsonl").starts_with(r#"{"id":900000000000000000000007,"#));
    let id = Reader::open([folder.path("in.textem")], &ReadOptions::default()).unwrap().next().unwrap().unwrap().id;
    assert_eq!(id.text(), "900000000000000000000007");
    assert!(
        folder
            .run("corpus tokens in.jsonl --format csv")
            .contains(r#"{""z"":[900000000000000000000007,""é \""""],""a"":1}"#)
    );

    folder.write("in.jsonl", "{\"text\": \"a\", \"x\": 9007199254740993}\n{\"text\": \"b\", \"x\": 0.5}\n");
    folder.run("corpus tokens in.jsonl -o out.parquet");
    assert!(folder.run("corpus tokens out.parquet --format csv").contains("9007199254740993"));
}
