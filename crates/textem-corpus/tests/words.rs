//! What is a word and what is not: links, quoting, encoded data, each script's spelling, stems and users' lists.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textem_corpus::{
    Body, Corpus, Reason, Record, TextSettings, Tokenizer, Tokens, WordRules, languages, list_entries, looks_like_junk,
};

fn read(settings: &TextSettings, text: &str) -> String {
    Tokenizer::new(settings).unwrap().tokens(text).join(" ")
}

#[track_caller]
fn check(settings: &TextSettings, cases: &[(&str, &str)]) {
    let found = cases.iter().map(|&(text, expected)| (text, read(settings, text), expected));
    let wrong: Vec<_> = found.filter(|(_, found, expected)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn plain() -> TextSettings {
    TextSettings::default()
}

fn without_links() -> TextSettings {
    TextSettings { drop_links: true, ..plain() }
}

fn stems(language: &str) -> TextSettings {
    TextSettings { stem: true, languages: Some(vec![language.into()]), ..plain() }
}

fn list(entries: &[&str]) -> Vec<String> {
    entries.iter().map(|&entry| entry.into()).collect()
}

#[test]
fn a_link_is_whole_tokens_or_none() {
    for (text, kept, dropped) in [
        ("see https://www.Example.org/a/b?c=d#e now", "see example.org now", "see now"),
        ("(ftp://ann:secret@files.example.org:21/x) ok", "files.example.org example.org ok", "ok"),
        ("http://localhost:8080/health is down", "http:// is down", "is down"),
        ("[the docs](https://example.org/x) help", "the docs example.org help", "the docs help"),
        ("at www.example.it, example.co.in or t.ly/a7Kq.", "at example.it example.co.in co.in or t.ly", "at or"),
        ("ask Ann.Lee+x@mail.example.org.", "ask ann.lee+x@mail.example.org mail.example.org example.org", "ask"),
        ("<mailto:zoé@example.fr> <4f.2a@relay>", "zoé@example.fr example.fr 4f.2a@relay", ""),
        ("thanks @Ann_Lee! .@bob", "thanks @ann_lee @bob", "thanks"),
        ("猫https://example.cn/a1狗", "猫 example.cn 狗", "猫 狗"),
        ("см. https://example.ru/wiki/Москва тут", "см example.ru тут", "см тут"),
    ] {
        check(&plain(), &[(text, kept)]);
        check(&without_links(), &[(text, dropped)]);
    }
}

#[test]
fn what_only_resembles_a_link_stays() {
    let cases = [
        ("e.g. the U.S.A. at 5 p.m.", "e g the u s a at 5 p m"),
        ("setup.py node.js a.tar.gz java.util.List", "setup py node js a tar gz java util list"),
        ("done.Come on...ok.it works", "done come on ok it works"),
        ("tod@s meet @5pm, 3@4.50", "tod s meet 5pm 3 4 50"),
        ("Example.com grew", "example grew"),
    ];
    check(&without_links(), &cases);
}

#[test]
fn symbols_are_part_of_some_names() {
    let cases = [
        ("C++, C#/F# and g++ (C++17)", "c++ c# f# and g++ c++ 17"),
        (".NET, ASP.NET or vb.net", ".net asp .net or vb .net"),
        ("a+b order#12 #tag x#y 1++ wow+++ .network", "a b order 12 tag x y 1 wow network"),
    ];
    check(&without_links(), &cases);
}

#[test]
fn encoded_data_leaves_no_pieces() {
    let base64 = "TG9yZW0gaXBzdW0gZG9sb3Igc2l0IGFt/XQsIGNvbnNlY3Rld+VyIGFkaXBpc2Np";
    let uuencode = r#"M5&AE('%U:6-K(&)R;W=N(&9O>"!J=6UP<R!O=F5R('1H92!L87IY(&1O9RX@"#;
    let spaced = uuencode.replace('(', " ");
    let armor =
        format!("-----BEGIN PGP SIGNATURE-----\nVersion: Tool v2\n\n{base64}\n{base64}\n-----END PGP SIGNATURE-----");
    let uuid = "3f2b8c1e-9d4a-4e7b-a1c5-0f6d2e8b7a90";
    let ids = ["9fceb02d0ae598e95dc970b74767f19372d61af8", uuid, "4f 2a 00 1c ff e3 7b 90 0d", "Zk3Qx9Lm2Vb7Rt5Yw1"];
    for data in [base64, uuencode, &format!("{spaced}\n{spaced}"), &armor].into_iter().chain(ids) {
        check(&plain(), &[(&format!("here\n{data}\nbye"), "here bye")]);
        assert_ne!(read(&TextSettings { keep_clutter: true, ..plain() }, data), "");
    }
    let cases = [
        (&*format!("order={uuid}, thanks"), "order thanks"),
        ("1,25-dihydroxyvitamin-D3 Win32ApiV2Handler", "1 25 dihydroxyvitamin d3 win32apiv2handler"),
        ("/usr/local/X11R6/lib/modules/drivers/vesa2drv.so", "usr local x11r6 lib modules drivers vesa2drv so"),
    ];
    check(&plain(), &cases);
}

#[test]
fn the_marks_of_quoting_go_in_any_language() {
    for marks in [
        "In article <7x.1@news.example.org>, ann@example.org (Ann van Lee) writes:\n>",
        "In article <7x.1@news.example.org> ann@example.org (Ann\nLee) writes:\n",
        "On Mon, Jan 4, 2021 at 10:02 AM Ann Lee <\r\nann@example.org> wrote:\r\n\r\n",
        "On 4 Jan 2021, at 10:02, Ann Lee wrote:\n",
        "Le lun. 4 janv. 2021 à 10:02, Zoé <zoe@example.fr> a écrit :\n> ",
        "Am 04.01.21 um 10:02 schrieb Jan Roth:\n> ",
        "пн, 4 янв. 2021 г. в 10:02, Иван <ivan@example.ru>:\n",
        "在 2021年1月4日 10:02，张三 <zhang@example.cn> 写道：\n",
        "Ann Lee wrote:\n> ",
        " AL> ",
        "> >Ann> JB>",
        "-----Ursprüngliche Nachricht-----\nVon: Jan Roth <jan@example.de>\nGesendet: Montag, 4. Januar 2021 10:02\nBetreff: ",
        "From: Ann Lee\nSent: Monday, January 4, 2021 10:02 AM\nSubject: ",
    ] {
        let text =
            format!("yes\n{marks}broken lamp{}", if marks.starts_with("From") { "\nTo: a@example.org" } else { "" });
        let expected = if marks.starts_with("From") { "yes ann lee broken lamp" } else { "yes broken lamp" };
        check(&without_links(), &[(&text, expected)]);
    }
}

#[test]
fn what_only_resembles_quoting_stays() {
    let cases = [
        ("Please write to help@example.org with these details:\nname", "please write to with these details name"),
        ("I get this error:\n> no disk", "i get this error no disk"),
        ("x>5 and\nlen>=2", "x 5 and len 2"),
        ("Agent: hello\nAnn: mail me at a@example.org please\nAgent: ok", "agent hello ann mail me at please agent ok"),
        ("Name: Ann\nEmail: a@example.org\nMessage: it broke, so write to b@example.org", "ann it broke so write to"),
    ];
    check(&without_links(), &cases);
}

#[test]
fn a_giant_text_loses_no_word() {
    assert_eq!(
        Tokenizer::new(&without_links()).unwrap().tokens(&"lamp a@example.org\n".repeat(120_000)).len(),
        120_000
    );
}

#[test]
fn the_summary_counts_what_was_set_aside() {
    let corpus = Corpus::from_texts(["AB> lamp\nAB> https://example.org/x"], &TextSettings::for_topics()).unwrap();
    let line = |reason| corpus.summary().dropped.iter().find(|dropped| dropped.reason == reason).unwrap().to_string();
    assert!(line(Reason::Link).ends_with(": example.org"));
    assert!(line(Reason::Clutter).starts_with("2 marks"));
}

#[test]
fn patterns_and_counts_are_left_as_they_are() {
    let split = TextSettings { tokens: Tokens::Whitespace, ..without_links() };
    check(&split, &[("AB> http://example.org/a أحمد 배송이", "ab> http://example.org/a أحمد 배송이")]);
    let counts = Record::new(Body::Words(vec![("a@example.org".into(), 1.0)]));
    assert_eq!(Corpus::from_records([counts], &TextSettings::for_topics()).unwrap().vocabulary().len(), 1);
}

#[test]
fn junk_is_told_from_words() {
    for word in ["edu", "WWW", "writes", "g9v", "0d", "a@example.org", "example.org", "@ann"] {
        assert!(looks_like_junk(word), "{word}");
    }
    for word in ["article", "mp3", "b2b", "3rd", "007", "c++", ".net", "u.s", "node.js", "new_york", "猫", ""] {
        assert!(!looks_like_junk(word), "{word}");
    }
}

#[test]
fn a_word_has_one_spelling_in_each_script() {
    let cases = [
        ("مَدْرَسَة مدرســة إسلام آخر", "مدرسة مدرسة اسلام اخر"),
        ("می\u{200c}کند ميكند ـــ", "ميكند ميكند"),
        ("שָׁלוֹם שלום", "שלום שלום"),
        ("доро\u{301}га", "дорога"),
        ("학교에서는 학교가 학교도 책을 서울로 Excel을", "학교 학교 학교 책 서울 excel"),
        ("고양이가 고양이 전문가 마을 사과 회의를", "고양이 고양이 전문가 마을 사과 회의"),
        ("ILIK su ve Isı, İyi", "ılık su ve ısı iyi"),
        ("QIZIL və gümüş", "qızıl və gümüş"),
        (
            "I met Mr Yıldız In Izmir, and It was a long day for all of us who had come so far to see the town and its port",
            "i met mr yıldız in izmir and it was a long day for all of us who had come so far to see the town and its port",
        ),
    ];
    check(&plain(), &cases);
    check(&TextSettings { languages: Some(list(&["az"])), ..plain() }, &[("QIZIL", "qızıl")]);
}

#[test]
fn function_words_are_found_in_their_usual_spelling() {
    let texts = ["این کتاب را برای یک دوست که در شهر است خریدم"];
    let corpus = Corpus::from_texts(texts, &TextSettings::for_topics()).unwrap();
    assert_eq!(corpus.vocabulary().iter().collect::<Vec<_>>(), ["خريدم", "دوست", "شهر", "كتاب"]);
}

#[test]
fn words_out_of_a_pdf_are_whole() {
    let cases = [
        ("an eﬃcient inter-\nnational Sil\u{ad}\r\n be при- \nмер", "an efficient international silbe пример"),
        ("anti-\nAmerican x-\nray up-to-\ndate 3-\n4 a -\nb", "anti american x ray up to date 3 4 a b"),
        ("na¨ıve ´ecole Schr¨odinger fran¸cais tr`es `a`", "naïve école schrödinger français très a"),
        ("don´t l´eau café", "don't l eau café"),
    ];
    check(&plain(), &cases);
}

#[test]
fn stems_come_before_folding_and_keep_their_case() {
    let folded = |language| TextSettings { fold_accents: true, ..stems(language) };
    for (settings, text) in [
        (folded("es"), "organización organizaciones"),
        (folded("ru"), "красный красного красной"),
        (stems("ro"), "situații situaţii"),
        (stems("ru"), "берёза береза"),
        (stems("pl"), "kotami kotach"),
        (stems("fa"), "کتاب‌ها کتاب"),
        (stems("ar"), "الكتاب كتاب"),
    ] {
        let stems = Tokenizer::new(&settings).unwrap().tokens(text);
        assert!(stems.len() > 1 && stems.iter().all(|stem| *stem == stems[0]), "{stems:?}");
    }
    check(&TextSettings { lowercase: false, ..stems("de") }, &[("UNO Häuser", "UNO Haus")]);
    check(&stems("en"), &[("@cats example.de", "@cats example.de")]);
    assert!(!read(&stems("el"), "αντίθετε").is_empty());
}

#[test]
#[cfg(feature = "disk")]
fn the_first_rules_keep_the_older_english_stems() {
    let text = "university organization added";
    check(&TextSettings { rules: WordRules::First, ..stems("en") }, &[(text, "univers organ ad")]);
    check(&stems("en"), &[(text, "universiti organiz add")]);
}

#[test]
fn a_stop_word_may_have_several_parts() {
    let stop_words = list(&["e-mail", "New York", "it's", "don’t", "C++", "机器学习", "@Bot"]);
    let cases = [
        ("E-mail the mail to new York, new e", "the mail to new e"),
        ("it's it, don't C++ c @bot", "it c"),
        ("猫机器学习狗", "猫 狗"),
    ];
    check(&TextSettings { stop_words: stop_words.clone(), ..plain() }, &cases);
    let pairs = TextSettings { stop_words, pairs: true, ..stems("en") };
    check(&pairs, &[("send e-mails very soon", "send veri soon veri_soon")]);
}

#[test]
fn a_phrase_may_be_written_as_in_a_text() {
    let phrases = list(&["Bank of England", "new_york", "New York City Hall", "credit card", "机器学习"]);
    let settings = TextSettings { phrases, drop_function_words: true, ..stems("en") };
    let cases = [
        ("the Bank of England's credit cards", "bank_of_england credit_card"),
        ("bank of new york city parks", "bank new_york citi park"),
        ("New York City Hall, New York City", "new_york_city_hall new_york citi"),
        ("猫机器学习", "猫 机器学习"),
    ];
    check(&settings, &cases);
}

#[test]
fn a_seed_phrase_stands_for_its_telling_parts() {
    let filler: Vec<String> = (0..200).map(|number| format!("w{number} w{number}")).collect();
    let texts = [&*filler.join(" "), "new new new New York, email"];
    let found = |pairs, entry| {
        let corpus = Corpus::from_texts(texts, &TextSettings { pairs, ..plain() }).unwrap();
        corpus.lexicon().find(entry).iter().map(|&id| corpus.vocabulary().word(id)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([found(false, "New York"), found(true, "New York")], ["york", "new_york"]);
    assert_eq!(found(false, "E-mail"), "email");
}

#[test]
fn spaces_part_a_lists_entries_only_if_nothing_else_does() {
    assert_eq!(list_entries("New York\ne-mail, tea"), ["New York", "e-mail", "tea"]);
    assert_eq!(list_entries("red green"), ["red", "green"]);
    assert_eq!(list_entries("a b c d e\nf g").len(), 7);
}

#[test]
fn settings_of_version_1_keep_their_rules() {
    let mut stored = serde_json::to_value(plain()).unwrap();
    stored.as_object_mut().unwrap().retain(|name, _| !["rules", "keep_clutter", "drop_links"].contains(&&**name));
    let old: TextSettings = serde_json::from_value(stored).unwrap();
    check(&old, &[("AB> C++ a@example.org أحمد 책을 in-\nto", "ab c a example org أحمد 책을 in to")]);
    let languages = Some(list(&["pl", "nl"]));
    check(&TextSettings { rules: WordRules::First, languages, ..stems("nl") }, &[("kotami gelopen", "kotami gelop")]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_mix_of_marks_gives_tokens_that_are_not_empty(
        text in "([aIZé猫책ı1 \n.:@<>#+_/(´¸\u{ad}\u{2010}\u{a0}\u{640}：-]|://|www\\.|\\.com|\\.net|-\n|: |10:02 2021|은){0,60}",
    ) {
        let settings = TextSettings { stop_words: vec![text.chars().take(5).collect()], pairs: true, ..plain() };
        prop_assert!(Tokenizer::new(&settings).unwrap().tokens(&text).iter().all(|token| !token.is_empty()));
    }

    #[test]
    fn any_word_has_a_stem(text in "(([a-zà-žİ']{1,9}|[ά-ώ]{1,9}|[а-џ]{1,9}|[ء-ی]{1,9}|[א-ײ]{1,9}|[ա-և]{1,9}|[ँ-्]{1,9}|[அ-்]{1,9}) ?){30}") {
        let words = Tokenizer::new(&plain()).unwrap().tokens(&text).len();
        for tokenizer in languages().filter_map(|(code, _)| Tokenizer::new(&stems(code)).ok()) {
            prop_assert_eq!(tokenizer.tokens(&text).len(), words);
        }
    }
}
