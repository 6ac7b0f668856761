//! Planted documents, and reports on them.

use serde_json::{Value, json};

use crate::common::Folder;

/// Three subjects with no word in common.
pub const SUBJECTS: [(&str, [&str; 6]); 3] = [
    ("fruit", ["apple", "banana", "cherry", "grape", "lemon", "mango"]),
    ("tools", ["hammer", "wrench", "drill", "pliers", "chisel", "shovel"]),
    ("birds", ["eagle", "robin", "heron", "finch", "raven", "swan"]),
];

/// A row of one subject; the three have a half, a third and a sixth of the rows. No two rows have the same counts.
pub fn row(number: usize) -> Value {
    let (label, words) = SUBJECTS[[0, 1, 0, 1, 0, 2][number % 6]];
    let times = |place: usize| 6 - place + (number / 3_usize.pow(place as u32)) % 3;
    let text: String = words.iter().enumerate().map(|(place, word)| format!("{word} ").repeat(times(place))).collect();
    json!({"id": format!("case-{number}"), "label": label, "text": text})
}

impl Folder {
    /// With 240 rows in `in.jsonl`, each changed by `edit`, and their three topics in `lda.textem`.
    pub fn with_topics(edit: impl Fn(usize, &mut Value)) -> Self {
        let folder = Self::with(&[]);
        folder.plant("in.jsonl", 0..240, edit);
        folder.run("lda fit in.jsonl -k 3 --keep-boilerplate -o lda.textem");
        folder
    }

    pub fn plant(&self, name: &str, numbers: std::ops::Range<usize>, edit: impl Fn(usize, &mut Value)) {
        let line = |number| {
            let mut row = row(number);
            edit(number, &mut row);
            format!("{row}\n")
        };
        self.write(name, numbers.map(line).collect::<String>());
    }

    /// Writes `report.html`. Returns the data in it, and standard error.
    pub fn report(&self, arguments: &str) -> (Value, String) {
        let (_, messages) = self.run_with(&format!("report {arguments} -o report.html"), "", 0);
        let page = self.read("report.html");
        let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
        (serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap(), messages)
    }
}
