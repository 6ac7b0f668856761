//! Text without spaces is split by dictionary, or refused; never split wrongly.

use textem_corpus::{Corpus, TextSettings};

#[test]
fn unspaced_text_needs_the_segmenter() {
    let built = Corpus::from_texts(["我们喜欢音乐", "他们喜欢电影"], &TextSettings::default());
    if cfg!(feature = "segmenter") {
        assert!(built.unwrap().vocabulary().id("喜欢").is_some());
    } else {
        assert!(built.unwrap_err().to_string().contains("segmenter"));
    }
}

#[test]
fn a_stray_character_does_not() {
    let text: String = (0..200).map(|number| format!("word{number} ")).chain(["猫".into()]).collect();
    assert_eq!(Corpus::from_texts([text], &TextSettings::default()).unwrap().vocabulary().len(), 201);
}
