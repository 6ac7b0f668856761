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
