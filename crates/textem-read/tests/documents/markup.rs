use textem_read::ReadOptions;

use super::{column, labels, read_with, records, refused, text, texts, warning, zipped};

pub fn docx(body: &str) -> Vec<u8> {
    zipped(&[("word/document.xml", &format!("<w:document><w:body>{body}</w:body></w:document>"))])
}

#[test]
fn word_gives_the_text_as_it_stands_after_all_edits() {
    let body = "<w:p><w:r><w:t>sp</w:t></w:r><w:r><w:t>lit &amp; caf&#233;</w:t><w:tab/></w:r>\
        <w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>new</w:t></w:r></w:ins>\
        <w:r><w:instrText>ADDIN CITATION</w:instrText></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r></w:p>\
        <w:p/><w:tbl><w:tc><w:p><mc:Choice><w:t>box</w:t></mc:Choice><mc:Fallback><w:t>box</w:t></mc:Fallback></w:p></w:tc></w:tbl>";
    assert_eq!(text("unnamed", docx(body)), "split & café new\n\nbox");
    let parts = [("word/document.xml", "<p><t>body</t></p>"), ("word/footnotes.xml", "<p><t>note</t></p>")];
    assert_eq!(text("a.docx", zipped(&parts)), "body\n\nnote");
}

#[test]
fn opendocument_has_its_notes_last_and_no_comments() {
    let content = "<office:text><text:tracked-changes><text:p>old</text:p></text:tracked-changes><text:h>Head</text:h>\
        <text:p>one<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>note</text:p>\
        </text:note-body></text:note><text:s/>t<text:span>wo</text:span><office:annotation><text:p>comment</text:p>\
        </office:annotation></text:p></office:text>";
    let odt = |manifest| zipped(&[("META-INF/manifest.xml", manifest), ("content.xml", content)]);
    assert_eq!(text("a.odt", odt("")), "Head\n\none two\n\nnote");
    refused("a.odt", odt("<manifest:encryption-data/>"), "locked with a password");
}

#[test]
fn a_bad_archive_is_refused_with_its_cause() {
    let sound = docx("<w:p><w:t>red</w:t></w:p>");
    refused("a.docx", &sound[..sound.len() / 2], "damaged");
    refused("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "locked with a password");
    refused("a.docx", docx("<w:p/>"), "has no text");
    let declaring = |size: u32| {
        let (mut file, entry) = (sound.clone(), sound.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap());
        file[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        file
    };
    refused("a.docx", declaring(1 << 30), "limit of 128M");
    refused("a.docx", declaring(10), "damaged");
}

#[test]
fn an_entity_is_never_looked_up() {
    let xml = r#"<!DOCTYPE d [<!ENTITY e SYSTEM "other.txt"><!ENTITY f "blue">]><p><t>red&e;&f;sky</t></p>"#;
    assert_eq!(text("a.docx", zipped(&[("word/document.xml", xml)])), "red sky");
}

#[test]
fn a_page_is_read_without_its_scripts_and_navigation() {
    for (html, expected) in [
        (
            "<title>Site</title><h1>Head</h1><p>r<b>e</b>d &amp; caf&eacute;<br>sky<p>next",
            "Head\n\nred & café\nsky\n\nnext",
        ),
        ("<title>Name</title><p>red", "Name\n\nred"),
        ("<script>if (a<b) write('<p>no')</script><style>p{}</style><!-- no --><p>red", "red"),
        ("<script src='a.js'/><p>red</p>", "red"),
        ("<nav>no</nav><div role=navigation>no</div><div class='x sidebar'>no</div>red<footer>no</footer>", "red"),
        ("<p>no</p><div class=sidebar><main>red<aside>note</aside></main></div>", "red\n\nnote"),
        ("<p hidden>no<p style='display: none'>no<p>red", "red"),
        (
            "<ul><li><a href=a>Home</a><li><a href=b>News</a> | <a href=c>About us</a></ul><p>see <a href=d>this</a>",
            "see this",
        ),
        ("<table><tr><td>a<td>b<tr><td>c</table><pre>d\n  e</pre>", "a b\nc\n\nd\ne"),
    ] {
        assert_eq!(text("a.html", html), expected, "{html}");
    }
    assert_eq!(text("a.html", "<div>".repeat(10_000) + "deep<script>no</script>"), "deep");
    refused("a.html", "<script>write('red')</script>", "has no text");
}

#[test]
fn a_page_is_decoded_as_it_declares() {
    assert_eq!(text("unnamed", b"<!DOCTYPE html><meta charset='iso-8859-1'><p>caf\xe9"), "café");
    refused("a.html", b"<p>caf\xe9", "encoding = windows-1252");
    let latin = ReadOptions { encoding: Some("latin1".into()), ..ReadOptions::default() };
    assert_eq!(texts(&read_with("a.html", b"<p>caf\xe9", &latin).unwrap().0), ["café"]);
}

#[test]
fn plain_text_is_not_taken_for_markup() {
    for plain in ["<html>one</html>\n<html>two</html>\n", "From: me\nSubject: pasted\n", "PT is short\nfor part time\n"]
    {
        assert_eq!(texts(&records("a.txt", plain)), Vec::from_iter(plain.lines()));
    }
}

pub const MAIL: &str = "From: Desk <Desk@example.org>\r\nDate: Tue, 5 Mar 2024 10:00:00 +0100\r\n\
    Subject: =?utf-8?q?Caf=C3=A9?=\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=a\r\n\r\n\
    --a\r\nContent-Type: multipart/alternative; boundary=b\r\n\r\n\
    --b\r\nContent-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: base64\r\n\r\ndGjp\r\n\
    --b\r\nContent-Type: text/html\r\n\r\n<p>twice\r\n--b--\r\n\
    --a\r\nContent-Type: text/plain\r\nContent-Disposition: attachment; filename=a.txt\r\n\r\nattached\r\n--a--\r\n";

#[test]
fn a_mail_is_its_subject_and_its_decoded_body() {
    for name in ["a.eml", "1709629200.M1P2.host"] {
        let mail = records(name, MAIL);
        assert_eq!(texts(&mail), ["Café\n\nthé"]);
        assert_eq!(
            [column(&mail, "date"), column(&mail, "sender")],
            [["2024-03-05T10:00:00+01:00"], ["desk@example.org"]]
        );
    }
    assert_eq!(text("a.eml", "Subject: Red\nContent-Type: text/html\n\n<style>p{}</style><p>blue"), "Red\n\nblue");
    assert!(warning("a.eml", "Subject: Red\nContent-Type: application/pkcs7-mime\n\nAAAA").contains("encrypted"));
    refused("a.eml", "only some words\n", "not an e-mail");
}

#[test]
fn a_mailbox_gives_each_mail() {
    let mbox = format!(
        "From a@example.org Tue Mar  5 10:00:00 2024\nFrom: a@example.org\nSubject: Red\n\n>From here\n\nFrom there\n\n\
         From - Tue Mar 05 11:00:00 2024\n{MAIL}"
    );
    let by_sender = ReadOptions { label_column: Some("Sender".into()), ..ReadOptions::default() };
    let mails = read_with("Inbox", mbox, &by_sender).unwrap().0;
    assert_eq!(texts(&mails), ["Red\n\nFrom here\n\nFrom there", "Café\n\nthé"]);
    assert_eq!(column(&mails, "id"), ["Inbox:1", "Inbox:2"]);
    assert_eq!(labels(&mails), ["a@example.org", "desk@example.org"]);
    refused("a.mbox", MAIL, "not an mbox");
}
