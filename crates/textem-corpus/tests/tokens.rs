//! Tokenizing, in any script.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textem_corpus::{Corpus, TextSettings, Tokenizer, Tokens, word_ranges};

fn tokens_with(settings: &TextSettings, text: &str) -> Vec<String> {
    Tokenizer::new(settings).unwrap().tokens(text)
}

fn tokens(text: &str) -> Vec<String> {
    tokens_with(&TextSettings::default(), text)
}

fn topic_words(texts: &[&str], settings: TextSettings) -> Vec<String> {
    Corpus::from_texts(texts.iter().copied(), &settings).unwrap().vocabulary().iter().map(Into::into).collect()
}

#[test]
fn words_stay_whole_and_have_one_form() {
    for (text, expected) in [
        ("Hello, WORLD! It's 3 o'clock-ish", "hello world it s 3 o clock ish"),
        ("I don't, DON’T or can't", "i don't don't or can't"),
        ("l'été d’Émile", "l été d émile"),
        ("किताब पानी", "किताब पानी"),
        ("الْكِتَاب، مدرسة", "الكتاب مدرسة"),
        ("猫 吃 鱼", "猫 吃 鱼"),
        ("na\u{ef}ve nai\u{308}ve", "naïve naïve"),
        ("ＡＢＣ ﬁnal Sil\u{ad}ben İstanbul", "abc final silben istanbul"),
        ("м'яч ΟΔΟΣ", "м'яч οδος"),
        ("great👍🏽👍 “really”…", "great 👍 👍 really"),
        ("one<br /><BR>caf&eacute; &amp; <a href=\"x y\">don&#39;t</a> &lt;b&gt;", "one café don't"),
        ("x <a or b> R&D <name@example.org>", "x a or b r d name@example.org example.org"),
        ("Привет мир µm ſo \u{301}яд", "привет мир μm so яд"),
        ("iPhone手机", "iphone 手机"),
    ] {
        assert_eq!(tokens(text).join(" "), expected);
    }
}

#[test]
fn unspaced_sentences_are_split_into_words() {
    for (first, second) in [("学生吃鱼", "学生睡觉"), ("แมวกินปลา", "แมวนอน"), ("東京の天気", "東京で会議")]
    {
        let is_shared_word = |token: &String| token.chars().count() > 1 && tokens(second).contains(token);
        assert!(tokens(first).iter().any(is_shared_word), "{first}");
    }
    assert_eq!(tokens("น้ำดื่ม").concat(), "น้ำดื่ม");
    assert!(tokens("ที่นี่มีน้ำ \u{301}ั").iter().all(|token| !token.starts_with(['\u{301}', 'ั', 'ี', '่', '้'])));
    assert_eq!(tokens(&"中国经济".repeat(50_000)).concat().chars().count(), 200_000);
}

#[test]
fn folding_accents_keeps_japanese_words_apart() {
    let settings = TextSettings { fold_accents: true, ..TextSettings::default() };
    assert_eq!(tokens_with(&settings, "ガラス カラス café किताब"), ["ガラス", "カラス", "cafe", "किताब"]);
}

#[test]
fn options_change_the_tokens() {
    let (plain, english) = (TextSettings::default, Some(vec!["English".to_owned()]));
    for (settings, text, expected) in [
        (TextSettings { lowercase: false, ..plain() }, "Red É", "Red É"),
        (TextSettings { drop_numbers: true, min_length: 3, ..plain() }, "an mp3 from 1999", "mp3 from"),
        (TextSettings { stop_words: vec!["Red".into()], ..plain() }, "red RED blue", "blue"),
        (TextSettings { stem: true, languages: english.clone(), ..plain() }, "running cats", "run cat"),
        (TextSettings { pairs: true, ..plain() }, "not very good", "not very not_very good very_good"),
        (
            TextSettings { pairs: true, languages: english, ..TextSettings::for_topics() },
            "red car of blue",
            "red car red_car blue",
        ),
        (TextSettings { characters: true, ..plain() }, "中国人", "中国人 中 国 中国 人 国人"),
        (TextSettings { tokens: Tokens::Whitespace, ..plain() }, "C++ e-mail", "c++ e-mail"),
        (TextSettings { tokens: Tokens::Pattern(r"#\w+".into()), ..plain() }, "so #Tired today", "#tired"),
    ] {
        assert_eq!(tokens_with(&settings, text).join(" "), expected);
    }
}

#[test]
fn a_patterns_one_group_is_the_token_unless_it_was_saved_for_whole_matches() {
    let found = |tokens| tokens_with(&TextSettings { tokens, ..TextSettings::default() }, "#Tea @ann #").join(" ");
    for (pattern, expected) in
        [(r"#(\w*)", "tea"), (r"#(?<tag>\w+)|@\w+", "tea"), (r"(?:#|@)\w+", "#tea @ann"), (r"(#|@)(\w+)", "#tea @ann")]
    {
        assert_eq!(found(Tokens::matching(pattern)), expected, "{pattern}");
    }
    assert_eq!(found(serde_json::from_str(r##"{"pattern": "#(\\w+)"}"##).unwrap()), "#tea");
}

#[test]
fn bad_settings_name_the_way_out() {
    let error = |settings: TextSettings| settings.check().unwrap_err().to_string();
    assert!(
        error(TextSettings { languages: Some(vec!["xx".into()]), ..TextSettings::default() })
            .contains("pick from en, de")
    );
    assert!(
        error(TextSettings { tokens: Tokens::Pattern("(".into()), ..TextSettings::default() })
            .contains("`token_pattern`")
    );
}

#[test]
fn topics_are_free_of_function_words_with_no_setting() {
    for (text, kept, dropped) in [
        ("The cat would not sit on a mat, and it was 42", "cat", "the would not on a and it was 42"),
        (
            "Der Hund wurde von dem Mann in den Garten gebracht, und er ist nicht da",
            "hund",
            "der wurde von dem und nicht",
        ),
        ("我们的经济是在发展的，但是他们也有很多问题", "经济", "我们 的 是 在 但是 他们 也"),
        ("私は東京の大学で経済を勉強しています。これは難しいです", "経済", "私 は の で を し て です これ"),
    ] {
        let words = topic_words(&[text], TextSettings::for_topics());
        assert!(words.iter().any(|word| word == kept), "{words:?}");
        assert!(dropped.split(' ').all(|word| !words.contains(&word.to_owned())), "{words:?}");
    }
}

#[test]
fn a_word_on_another_languages_list_stays() {
    let words =
        topic_words(&["The man will die in the war, and so will his son on the hat"], TextSettings::for_topics());
    assert_eq!(words, ["die", "hat", "man", "son", "war"]);
}

#[test]
fn classification_keeps_not() {
    assert!(topic_words(&["this is not good"], TextSettings::default()).contains(&"not".to_owned()));
}

#[test]
fn phrases_and_the_stemmers_language_are_learned_and_stored() {
    let texts: Vec<String> =
        (0..20).map(|n| format!("the trains{n} to New York were late{n} and the cats{n} are running")).collect();
    let settings = TextSettings { find_phrases: true, stem: true, ..TextSettings::for_topics() };
    let corpus = Corpus::from_texts(texts, &settings).unwrap();
    assert_eq!(corpus.lexicon().tokenizer().tokens("Runs in new york"), ["run", "new_york"]);
    assert_eq!(corpus.vocabulary().id("york"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    /// The fast path works on blocks of 64 bytes, so words must be found the same across their edges.
    #[test]
    fn words_are_the_runs_of_letters_and_digits(text in "[a-zA-Z0-9éß @\\[`{/:_\n—]{0,300}") {
        let expected: Vec<&str> = text.split(|letter: char| !letter.is_alphanumeric()).filter(|run| !run.is_empty()).collect();
        prop_assert_eq!(word_ranges(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn any_text_gives_tokens_that_are_not_empty(text in "\\PC{0,80}") {
        let settings = TextSettings { fold_accents: true, characters: true, ..TextSettings::default() };
        prop_assert!(tokens_with(&settings, &text).iter().all(|token| !token.is_empty()));
    }
}
