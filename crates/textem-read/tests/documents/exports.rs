use textem_read::ReadOptions;

use super::{column, labels, read_with, records, refused, texts, warning};

pub const RIS: &str = "Provider: A database\n\nTY  - JOUR\nT1  - Red sky\nN2  - At\nnight.\nJO  - Weather\nY1  - 2020/03//\nER  - \n\n\
    TY  - JOUR\nTI  - Blue\nER  -\n";

fn with_text(name: &str) -> ReadOptions {
    ReadOptions { text_columns: vec![name.into()], ..ReadOptions::default() }
}

#[test]
fn a_tagged_bibliography_gives_titles_and_abstracts() {
    let science = "\u{feff}FN Web of Science\nVR 1.0\nPT J\nAU One, A\n   Two, B\nTI Red\n   sky\nSO Weather\nAB At night.\n\
        CR Cited, 1999\n   TI cited\nPY 2020\nUT WOS:1\nER\n\nPT J\nTI Blue\nER\n\nEF";
    let pubmed =
        "\nPMID- 1\nDP  - 2020 Mar 5\nTI  - Red sky\nAB  - At\n      night.\nJT  - Weather\n\nPMID- 2\nTI  - Blue\n";
    let endnote = "%0 Journal Article\n%T Red sky\n%J Weather\n%D 2020\n%X At night.\n\n%0 Book\n%T Blue\n";
    for export in [RIS, science, pubmed, endnote] {
        let utf16 = ["\u{feff}", export.trim_start_matches('\u{feff}')].concat();
        let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [export.into(), export.replace('\n', "\r\n").into_bytes(), utf16] {
            let papers = records("export.txt", bytes);
            assert_eq!(texts(&papers), ["Red sky\n\nAt night.", "Blue"], "{export}");
            assert_eq!([column(&papers, "year"), column(&papers, "journal")], [["2020", ""], ["Weather", ""]]);
        }
    }
    assert_eq!(column(&records("a.txt", science), "id"), ["WOS:1", "a.txt:2"]);
    assert_eq!(column(&records("a.txt", science), "authors"), ["One, A; Two, B", ""]);
}

#[test]
fn a_bibliography_has_columns_to_pick_and_an_end() {
    assert_eq!(texts(&read_with("a.ris", RIS, &with_text("Title")).unwrap().0), ["Red sky", "Blue"]);
    assert!(read_with("a.ris", RIS, &with_text("body")).unwrap_err().to_string().contains("no column \"body\""));
    assert!(warning("a.ris", RIS.trim_end_matches("ER  -\n")).contains("\"a.ris:2\" (the record has no end"));
    refused("a.ris", "red\n", "has no records");
    refused("a.bib", "@article{a}", "BibTeX");
}

#[test]
fn the_text_of_a_tool_is_found_under_its_header_rows() {
    for table in [
        "Authors,Title,Abstract\nOne and Two and Three,A title of five words,the box came late\n",
        "PT\tAU\tTI\tAB\nJ\tOne and Two and Three\tA title of five words\tthe box came late\n",
        "StartDate,Q1,Q2\nStart Date,How good was it?,What went wrong?\n\
         \"{\"\"ImportId\"\":\"\"startDate\"\"}\",x,y\n2026-01-01 10:00:00,1,the box came late\n",
        "StartDate,Q1,Q2\nStart Date,How good was it?,What went wrong?\n2026-01-01 10:00:00,1,the box came late\n",
        "Our survey\nSTARTDATE,Q2\nStart Date,What went wrong?\n2026-01-01 10:00:00,the box came late\n",
        "V1,V2,Q1\nResponseID,ResponseSet,What went wrong?\nR_1,Default,the box came late\n",
        "Respondent ID,Collector ID,Which?,,Why?\n,,Post,Van,Open-Ended Response\n1,2,,By the big van,the box came late\n",
        "CASE,A001\nInterview number (ongoing),What went wrong?\n1,the box came late\n",
        "Timestamp,Tell us what went wrong\n2026/01/01 10:00:00 AM GMT+1,the box came late\n",
        "HITId,Title,Input.text\n1,Sort some texts for us,the box came late\n",
    ] {
        assert_eq!(texts(&records("a.csv", table)), ["the box came late"], "{table}");
    }
}

#[test]
fn a_space_may_follow_each_comma() {
    let header = "Respondent ID, Collector ID, Which?, , Why?\n, , Post, Van, Open-Ended Response\n";
    for name in ["a.csv", "a.txt"] {
        let rows =
            records(name, format!("{header}1, 7, , Van, it came late\n2, 7, Post, , \"wet, \"\"torn\"\",\nlate\"\n"));
        assert_eq!(texts(&rows), [" it came late", "wet, \"torn\",\nlate"]);
        assert_eq!(column(&rows, " Which? - Van"), [" Van", " "]);
    }
}

#[test]
fn a_survey_column_goes_by_its_question_too() {
    let qualtrics =
        "StartDate,Q1,Q2\nStart Date,What was good?,What was bad?\n2026-01-01,the van was red,it came late\n";
    assert_eq!(texts(&read_with("a.csv", qualtrics, &with_text("What was bad?")).unwrap().0), ["it came late"]);
    let monkey = "Respondent ID,Which?,,Why?\n,Post,Van,Open-Ended Response\n1,,Van,late\n";
    assert_eq!(column(&records("a.csv", monkey), "Which? - Van"), ["Van"]);
}

#[test]
fn nested_fields_go_by_dotted_paths() {
    let rows = r#"{"post":{"body":"red","title":"a"},"tags":["x","y"],"a.b":1}
                  {"post":{"body":"blue"},"late":7,"tags":[]}"#;
    let options = ReadOptions {
        label_column: Some("tags.1".into()),
        nested_columns: vec!["post.title".into()],
        ..with_text("post.body")
    };
    let posts = read_with("a.jsonl", rows, &options).unwrap().0;
    assert_eq!([texts(&posts), labels(&posts)], [["red", "blue"], ["y", ""]]);
    assert_eq!([column(&posts, "post.title"), column(&posts, "late")], [["a", ""], ["", "7"]]);
    let error = |name| read_with("a.jsonl", rows, &with_text(name)).unwrap_err().to_string();
    assert!(error("post.title").contains("a.jsonl:2: no field \"post.title\""));
    assert!(error("post").contains("holds objects, not text; pick a field inside it (\"post.body\""));

    let long = "{\"data\":{\"text\":\"red\"}}\n".repeat(300) + r#"{"late":1,"data":{"text":"blue"}}"#;
    let last = &records("a.jsonl", long)[300..];
    assert_eq!([texts(last), column(last, "late")], [["blue"], ["1"]]);
}

#[test]
fn labeling_tools_need_no_flags() {
    let studio = r#"[{"id":1,"annotations":[{"result":[{"value":{"choices":["a"]}}]}],"data":{"review":"red sky at night"}},
                     {"id":2,"annotations":[],"data":{"review":"blue"}}]"#;
    let prodigy = r#"{"text":"red sky at night","label":"a","_task_hash":1,"answer":"accept"}
                     {"text":"blue","label":"a","_task_hash":2,"answer":"reject"}"#;
    let options = r#"{"text":"red sky at night","accept":["a"],"_task_hash":1,"answer":"accept"}
                     {"text":"blue","accept":["b"],"_task_hash":2,"answer":"ignore"}"#;
    for export in [studio, prodigy, options] {
        let tasks = records("a.json", export);
        assert_eq!([texts(&tasks), labels(&tasks)], [["red sky at night", "blue"], ["a", ""]], "{export}");
    }
}
