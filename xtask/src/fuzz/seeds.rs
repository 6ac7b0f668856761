//! Sound inputs for the mutations to start from.

/// A file's name and content, for each way that the readers can take.
pub(super) const INPUTS: &[(&str, &str)] = &[
    ("a.csv", "Survey\n\nid,Text,label,\n1,\"red, \"\"red\"\"\r\nblue\",a,\n2,green é 中国人,,\n3,blue,b,\n"),
    ("a.csv", "7;the first long answer here;x\n8;another long answer there;y\n9;one more answer for you;x\n"),
    ("a.tsv", "text\tlabel\n\"open\ta\nshut\tb\n"),
    (
        "a.jsonl",
        "{\"id\":1,\"text\":\"red \\u00e9\",\"label\":[\"a\"]}\n{\"text\":[\"x\",2.5],\"more\":{\"a\":null}}\n",
    ),
    ("a.json", "[\n {\"text\": \"red\", \"label\": 2},\n \"blue\"\n]"),
    ("a.txt", "Don't panic, l'été 👍 แมวกินปลา\n\nカラスと東京。किताब\n"),
    ("a.txt", "__label__a red red\nblue __label__b\n"),
    ("a.txt", "sports: goal, match\n# note\nfood: rice\n"),
    ("a.mallet", "d1 en red blue\nd2 de rot\n"),
    ("a.low", "2\nred blue\ngreen\n"),
    ("a.dat", "2 0:2 2:1\n0\n3 1:1.5 2:3 0:1\n"),
    ("a.txt", "-1 qid:4 1:2 3:1 # why\n+1 2:1\n"),
    ("a.svm", "math sum:2 x:1\nart hue:1\n"),
    ("a.txt", "3\n3\n3\n1 1 2\n1 3 1\n3 2 1\n"),
    ("a.mm", "%%MatrixMarket matrix coordinate real general\n%\n3 3 3\n1 1 2\n3 2 1.5\n1 3 1\n"),
    ("a.mm", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n"),
    ("a.mm", "%%MatrixMarket matrix array integer general\n2 2\n1\n0\n2\n3\n"),
    ("a.svm", "# Column indices are zero-based\n1 0:2 2:1\n2 1:1\n"),
    ("a.json", r#"{"text":{"0":"red","1":"blue"},"label":{"0":"a","1":null}}"#),
    ("a.json", r#"{"columns":["text","label"],"index":[0,1],"data":[["red","a"],["blue",NaN]]}"#),
    ("a.json", "```json\n{\"data\":[{\"text\":\"red \\ud83d\",\"n\":-Infinity},{\"text\":\"blue\"}]}\n```"),
    ("a.csv", "\u{feff}sep=;\r\ntext;label\r\n<p class=\"x\">red&amp;<br/>blue;NA\r\ngreen;a\r\n\x1a"),
];
/// The same for papers, mail and exports. After a `/` comes the name of a part in an archive.
pub(super) const DOCUMENTS: &[(&str, &str)] = &[
    ("a.pdf", PDF),
    (
        "a.docx/word/document.xml",
        "<w:document><w:p><w:r><w:t>red &amp; blue</w:t><w:tab/><w:br/></w:r><w:del><w:t>old</w:t></w:del>\
         <w:r><w:rPr><w:vanish w:val=\"0\"/></w:rPr><w:t><![CDATA[sky]]></w:t></w:r></w:p></w:document>",
    ),
    (
        "a.odt/content.xml",
        "<office:text><text:h>red</text:h><text:p>blue<text:s/>&#233;<text:note><text:note-body><text:p>sky</text:p>\
         </text:note-body></text:note></text:p></office:text>",
    ),
    (
        "a.html",
        "<!doctype html><meta charset=utf-8><title>é</title><script src=\"a\"/><nav>x</nav><ul><li><a href=a>a</a>\
         <li><a href=b>b</a><li><a href=c>c</a></ul><main><p hidden>no<p>red&amp;<br>blue<pre>a\nb</pre></main>",
    ),
    (
        "a.eml",
        "From: a@example.org\nSubject: =?utf-8?q?r=C3=A9d?=\nMIME-Version: 1.0\nContent-Type: multipart/mixed; \
         boundary=b\n\n--b\nContent-Type: text/html\nContent-Transfer-Encoding: base64\n\nPHA+Ymx1ZQ==\n--b--\n",
    ),
    (
        "a.mbox",
        "From a Tue Mar  5 10:00:00 2024\nFrom: a@example.org\nDate: Tue, 5 Mar 2024 10:00:00 +0100\n\n>From red\n\n\
         From b Tue Mar  5 11:00:00 2024\nSubject: blue\n\nsky\n",
    ),
    ("a.ris", "TY  - JOUR\nTI  - Red\nAB  - Blue é\nsky\nPY  - 2020/01\nER  - \n\nTY  - BOOK\nT1  - Green\n"),
    ("a.txt", "FN Web of Science\nVR 1.0\nPT J\nAU A\n   B\nTI Red\nAB Blue\n   sky\nPY 2020\nUT WOS:1\nER\n\nEF\n"),
    ("a.nbib", "PMID- 1\nDP  - 2020 Jan\nTI  - Red\n      sky\nAID - 10.1/a [doi]\n\nPMID- 2\nTI  - Blue\n"),
    ("a.enw", "%0 Journal Article\n%T Red\n%D 2020\n%X Blue\n"),
    ("a.csv", "StartDate,Q1\nStart Date,Why?\n\"{\"\"ImportId\"\":1}\",x\n2024-01-01,red blue green\n"),
    ("a.csv", "Respondent ID,Collector ID,Which?,,Why?\n,,Red,Blue,Open-Ended Response\n1,2,Red,,red sky\n"),
    ("a.csv", "Respondent ID, Why?\n, Open-Ended Response\n1, \"red, \"\"sky\"\"\nblue\"\n"),
    (
        "a.json",
        r#"[{"data":{"text":"red","tags":["a","b"]},"annotations":[{"result":[{"value":{"choices":["a"]}}]}]},
            {"data":{"text":"blue"},"late":1}]"#,
    ),
    ("a.jsonl", "{\"text\":\"red\",\"_task_hash\":1,\"accept\":[\"a\"],\"answer\":\"reject\"}\n"),
];
/// Two columns, a form that draws itself, each way to place text, and a chain of filters.
const PDF: &str = "%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</X 5 0 R>>>>>> endobj
4 0 obj <<>> stream
BT /F 10 Tf 12 TL 50 700 Td (the first line on the left ex-) Tj (ample of the second line) ' 1 0 (the third line on the left) \"
1 0 0 1 300 700 Tm [(the first)-300(line on the right)] TJ T* (the second line on the right) Tj 0 -12 TD 2 Tc 90 Tz 1 Ts
/Span<</ActualText<FEFF05D005D1>>> BDC (the third line on the right) Tj EMC ET q 0 1 -1 0 90 90 cm /X Do Q
endstream endobj
5 0 obj <</Subtype/Form/Matrix[1 0 0 1 9 9]>> stream
BT /F 8 Tf (sky) Tj ET /X Do
endstream endobj
6 0 obj <</Filter[/AHx/RL/LZWDecode]>> stream
08800B6050220C0C8501FE0080>
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
";
/// Dates in each form that a report reads, with groups and numbers.
pub(super) const COLUMNS: &str = "text,label,day,time,local,named,stamp,compact,score,team
red <b>blue</b>,a,2024-03-05,2024-03-05T10:00:00+01:00,13/04/2024,5 March 2024,1709632800,20240305,1,x
blue green,b,2024-04-06,2024-03-05 11:30,03/05/2024,\"Apr 6, 2024\",1712397600000,20240406,2.5,y
red sky,,2025-01-31,2024-03-06T00:00:00.5Z,04.06.24,Jan 2025,1738281600,202501311200,-3,x
green red,b,2023-12-01,2024-03-07 23:59:59,1/2/2024 3:04 PM,\"Tue, 5 Mar 2024 10:00:00 GMT\",1701388800,20231201,1e3,y
";
pub(super) const MALLET_COUNTS: &str = "0 red 0:3 1:1\n1 blue 1:2\n";
pub(super) const MALLET_KEYS: &str = "0\t0.25\tred blue \n1\t0.5\tblue red \n";
pub(super) const STATE: &str =
    "#doc source pos typeindex type topic\n#alpha : 0.25 0.25 \n#beta : 0.01\n0 NA 0 0 red 0\n0 NA 1 1 blue 1\n";
/// A workbook, but for its sheet.
pub(super) const WORKBOOK: [(&str, &str); 4] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="w" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#,
    ),
    ("xl/workbook.xml", r#"<workbook><sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>"#),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/a.xml"/></Relationships>"#,
    ),
    (
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="46"/></cellXfs></styleSheet>"#,
    ),
];
pub(super) const SHEET: &str = r#"<worksheet><sheetData><row r="1"><c r="A1" t="str"><v>text</v></c><c r="B1" t="str"><v>id</v></c></row>
<row r="2"><c r="A2" t="inlineStr"><is><t>red_x000D_ sky</t></is></c><c r="B2"><v>12345678901234567891</v></c>
<c r="C2" s="1"><v>45356.5</v></c><c r="D2" s="2"><v>1.25</v></c><c r="E2" t="b"><v>1</v></c></row></sheetData></worksheet>"#;
/// Three rows with a list, a map, a struct, decimals, dates and times, not compressed.
pub(super) const PARQUET: &[u8] = include_bytes!("seed.parquet");
pub(super) const TICKS: &str = "text,x,y,vector\nred sky,1,no,\"[0.5, -1e-3]\"\nblue,x,,[1 2]\n";
pub(super) const ANSWERS: &str =
    "{\"id\":1,\"label\":[\"a\"],\"replaces\":2.5,\"text\":\"red\"}\n{\"label\":null,\"text\":\"\"}\n";
/// A tokenizer of SentencePiece's kind.
pub(super) const UNIGRAM: &str = r#"{"normalizer":{"type":"NFKC"},"pre_tokenizer":{"type":"Metaspace","replacement":"▁"},
"added_tokens":[{"id":1,"content":"[PAD]","single_word":false,"lstrip":true,"rstrip":false,"normalized":false,"special":true}],
"post_processor":{"type":"RobertaProcessing","sep":["e",2],"cls":["d",3],"trim_offsets":true,"add_prefix_space":false},
"model":{"type":"Unigram","unk_id":0,"vocab":[["?",0],["[PAD]",0],["e",-2],["d",-2.5],["▁red",-3],["▁",-1],["é",-9]]}}"#;
