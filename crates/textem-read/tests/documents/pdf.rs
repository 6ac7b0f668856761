use std::io::Write;

use super::{refused, text, warning};

/// A PDF with these pages. They can use the font `F`, the picture `P`, and the form `X`, which draws itself twice.
fn file(filter: &str, pages: &[&[u8]], trailer: &str) -> Vec<u8> {
    let stream = |keys: &str, data: &[u8]| {
        [format!("<<{keys}/Length {}>>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
    };
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)).collect();
    let resources = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>/XObject<</P 3 0 R/X 4 0 R>>";
    let mut objects: Vec<Vec<u8>> = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 612 792]>>", pages.len()).into(),
        stream("/Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray", b"0"),
        stream("/Subtype/Form", b"/X Do /X Do /X Do"),
    ];
    for page in pages {
        let next = objects.len() + 2;
        objects.push(format!("<</Type/Page/Parent 2 0 R/Resources<<{resources}>>/Contents {next} 0 R>>").into());
        objects.push(stream(filter, page));
    }
    let (mut file, mut table) =
        (Vec::from("%PDF-1.4\n"), format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1));
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let end =
        format!("trailer\n<</Root 1 0 R/Size {}{trailer}>>\nstartxref\n{}\n%%EOF\n", objects.len() + 1, file.len());
    [file, table.into(), end.into()].concat()
}

pub fn pdf(page: &str) -> Vec<u8> {
    file("", &[page.as_bytes()], "")
}

/// Instructions that draw each line at its place. A letter is 6 wide.
pub fn lines(lines: &[(u32, u32, &str)]) -> String {
    lines.iter().map(|(x, y, line)| format!("BT /F 10 Tf {x} {y} Td ({line}) Tj ET\n")).collect()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn columns_are_read_one_after_the_other_however_they_are_drawn() {
    let mut page = [
        (50, 740, "A title that runs across both columns"),
        (50, 700, "the left column starts"),
        (210, 700, "ample on the right side"),
        (50, 688, "and goes on with a sepa-"),
        (210, 688, "which also has a line"),
        (50, 676, "rate word and one ex-"),
        (210, 676, "and then the last one."),
        (50, 100, "7"),
    ];
    let expected = "A title that runs across both columns\n\nthe left column starts\nand goes on with a separate word \
                    and one example on the right side\nwhich also has a line\nand then the last one.\n\n7";
    assert_eq!(text("a.pdf", pdf(&lines(&page))), expected);
    page.reverse();
    assert_eq!(text("unnamed", pdf(&lines(&page))), expected);
}

#[test]
fn a_table_is_read_row_by_row() {
    let rows = [700, 688, 676].map(|y| [(50, y, "name"), (200, y, "value")]);
    assert_eq!(text("a.pdf", pdf(&lines(rows.as_flattened()))), "name value\nname value\nname value");
}

#[test]
fn paragraphs_end_at_a_gap_or_an_indent_and_not_at_a_page() {
    let first = lines(&[
        (50, 700, "One line"),
        (50, 688, "and more."),
        (62, 676, "Two go"),
        (50, 664, "on."),
        (50, 640, "Three runs"),
    ]);
    let file = file("", &[first.as_bytes(), lines(&[(50, 700, "over.")]).as_bytes()], "");
    assert_eq!(text("a.pdf", file), "One line\nand more.\n\nTwo go\non.\n\nThree runs\nover.");
}

#[test]
fn words_are_told_by_the_places_of_their_glyphs() {
    for (drawn, expected) in [
        ("[(k)40(er)-60(ned)-300(word)] TJ", "kerned word"),
        ("2 Tc (spread out) Tj", "spread out"),
        ("[(o)-200(n)-200(e)( )(t)-200(w)-200(o)] TJ", "one two"),
        ("(of\\256ce) Tj", "office"),
        ("[(caf\\302)600(e)] TJ", "café"),
        ("(bold) Tj 0.3 0 Td (bold) Tj", "bold"),
        ("(note) Tj /F 7 Tf 4 Ts (1) Tj", "note 1"),
        ("/Span<</ActualText<FEFF0915093F>>> BDC (xy) Tj EMC", "कि"),
        ("/S<</ActualText<FEFF05D1>>> BDC (x) Tj EMC /S<</ActualText<FEFF05D0>>> BDC (y) Tj EMC", "אב"),
        ("(level) Tj 0 1 -1 0 20 300 Tm (Up) Tj", "level\n\nUp"),
        ("(seen) Tj 900 0 Td (off the page) Tj", "seen"),
    ] {
        assert_eq!(text("a.pdf", pdf(&format!("BT /F 10 Tf 50 700 Td {drawn} ET"))), expected, "{drawn}");
    }
}

#[test]
fn a_file_without_text_says_why() {
    let words = lines(&[(50, 700, "red")]);
    let key = format!("<{}>", "00".repeat(32));
    let lock = format!("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>");
    refused("a.pdf", pdf("/P Do"), "a scan");
    refused("a.pdf", file("", &[words.as_bytes()], &lock), "locked with a password");
    refused("a.pdf", &pdf(&words)[..100], "damaged");
    refused("a.pdf", "<html>Please sign in</html>", "not a PDF");
    refused("a.pdf", pdf("BT /F 10 Tf 50 700 Td <01020304> Tj ET"), "fonts do not say");
}

#[test]
fn a_file_that_is_read_in_part_says_so() {
    let words = lines(&[(50, 700, "red")]);
    assert!(warning("a.pdf", file("", &[words.as_bytes(), b"/P Do", b"/P Do"], "")).contains("only pictures"));
    let whole = pdf(&words);
    assert!(warning("a.pdf", &whole[..whole.len() - 20]).contains("cut short"));
    let mut stream = packed(words.as_bytes());
    assert_eq!(text("a.pdf", file("/Filter/FlateDecode", &[&stream], "")), "red");
    *stream.last_mut().unwrap() ^= 1;
    assert!(warning("a.pdf", file("/Filter/FlateDecode", &[&stream], "")).contains("damaged"));
}

/// Spaces in LZW: ever longer runs until the table is full, and then the longest, of 3,839, so many `times`.
fn lzw_spaces(times: usize) -> Vec<u8> {
    let codes = [32].into_iter().chain(258..4096).chain(std::iter::repeat_n(4095, times));
    let bits = (258_u32..)
        .zip(codes)
        .flat_map(|(size, code)| (0..=size.ilog2().min(11)).rev().map(move |bit| code >> bit & 1));
    bits.collect::<Vec<u32>>()
        .as_chunks::<8>()
        .0
        .iter()
        .map(|bits| bits.iter().fold(0, |byte, &bit| 2 * byte + bit as u8))
        .collect()
}

#[test]
fn no_filter_unpacks_past_the_limit() {
    // 80 times the limit.
    let bomb = [lzw_spaces(1000), vec![0xff; 4 << 20]].concat();
    refused("a.pdf", file("/Filter[/Fl/LZWDecode]", &[&packed(&bomb)], ""), "limit of 128M");
    let hex: String = lzw_spaces(34_000).iter().map(|byte| format!("{byte:02x}")).collect();
    refused("a.pdf", file("/Filter[/ASCIIHexDecode/LZW]", &[hex.as_bytes()], ""), "limit of 128M");
    refused(
        "a.pdf",
        file("/Filter/RunLengthDecode", &[&[vec![129; 8 << 20], vec![128]].concat()], ""),
        "limit of 128M",
    );
    refused("a.pdf", file("/Filter/LZWDecode", &[&lzw_spaces(10)], ""), "with no text");
}

#[test]
fn a_file_that_unpacks_past_the_limit_is_refused() {
    let bomb = packed(&vec![b' '; 129 << 20]);
    refused("a.pdf", file("/Filter/FlateDecode", &[&bomb], ""), "limit of 128M");
    refused("a.pdf", file("/Filter[/FlateDecode/FlateDecode]", &[&packed(&bomb)], ""), "limit of 128M");
    refused("a.pdf", pdf("/X Do"), "limit of 128M");
}
