//! Passages that recur across documents are learned and set aside.

use textem_corpus::internal::CorpusFile;
use textem_corpus::{Bytes, Corpus, Job, Record, TextSettings};
use textem_math::mix;

const FOOTER: &str =
    "Harbor Books is a trading name of Quay Street Media, and nothing in this mail is an offer or a contract.";
const REPLY: &str = "We have your message and will look at it as soon as the shop opens again after the holidays";

fn settings() -> TextSettings {
    TextSettings { min_documents: Some(1), ..TextSettings::default() }.dropping_boilerplate(Some(true))
}

/// A number under `choices` that depends on a row and a purpose.
fn pick(row: usize, purpose: usize, choices: usize) -> usize {
    (mix(mix(row as u64) ^ purpose as u64) % choices as u64) as usize
}

/// A text on one of four subjects, each of which has 60 words.
fn own(row: usize) -> String {
    (0..12).map(|place| format!("s{}w{}", row % 4, pick(row, place, 60))).collect::<Vec<_>>().join(" ")
}

fn corpus(rows: usize, text: impl Fn(usize) -> String + Sync) -> Corpus {
    Corpus::from_texts((0..rows).map(&text), &settings()).unwrap()
}

fn tokens(corpus: &Corpus, text: &str) -> String {
    corpus.lexicon().tokenizer().tokens(text).join(" ")
}

#[test]
fn a_passage_goes_wherever_it_stands() {
    let spoilers: [fn(usize) -> String; 5] = [
        |row| format!("{} {FOOTER}", own(row)),
        |row| format!("Это письмо пришло извне, будьте осторожны со ссылками и вложениями. {}", own(row)),
        |row| own(row).replacen(' ', &format!(" Annual report of the Quay Street trust, page {row} of 900 "), 1),
        |row| format!("{}\nSent from my tablet", own(row)),
        |row| format!("{} 本邮件及其附件含有保密信息，仅限收件人阅读，请勿转发。", own(row)),
    ];
    for (spoiled, characters) in spoilers.into_iter().flat_map(|spoiled| [(spoiled, false), (spoiled, true)]) {
        let texts = (0..600).map(|row| if row % 3 == 0 { spoiled(row) } else { own(row) });
        let corpus = Corpus::from_texts(texts, &TextSettings { characters, ..settings() }).unwrap();
        assert_eq!(corpus.vocabulary().len(), 240, "{}", spoiled(0));
        assert_eq!((corpus.summary().set_aside.documents, corpus.summary().tokens), (200, 7200.0));
        assert_eq!(tokens(&corpus, &spoiled(1000)), own(1000));
    }
}

#[test]
fn what_varies_in_a_passage_stays_and_the_rest_goes() {
    let signed =
        |row| format!("{} Yours, agent{row}, at the help desk on line {row}, who wishes you a pleasant day", own(row));
    let corpus = corpus(400, |row| if row % 3 == 0 { signed(row) } else { own(row) });
    assert_eq!(tokens(&corpus, &signed(999)), own(999) + " agent999");
    let example = "yours … at the help desk on line";
    assert!(corpus.summary().set_aside.to_string().contains(example), "{}", corpus.summary().set_aside);
}

#[test]
fn a_frequent_last_word_and_a_phrase_of_the_footer_are_not_the_footer() {
    let corpus = corpus(400, |row| format!("{} {} {FOOTER}", own(row), ["refund", "parcel", "login"][row % 3]));
    assert_eq!(tokens(&corpus, &format!("my refund {FOOTER}")), "my refund");
    assert_eq!(tokens(&corpus, "nothing in this mail works"), "nothing in this mail works");
}

#[test]
fn many_rare_signatures_go() {
    let signature = |author| (0..18).map(|place| format!(" motto{}", pick(author, place, 5000))).collect::<String>();
    let corpus = corpus(900, |row| own(row) + &signature(row / 6));
    assert_eq!(corpus.vocabulary().len(), 240);
}

#[test]
fn a_phrase_that_goes_with_a_subject_stays() {
    let corpus = corpus(800, |row| if row % 8 == 0 { format!("I forgot my password. {}", own(row)) } else { own(row) });
    assert!(corpus.summary().set_aside.is_empty());
    assert_eq!(tokens(&corpus, "I forgot my password again and again"), "i forgot my password again and again");
}

#[test]
fn copies_keep_their_words_but_lose_their_votes() {
    let corpus = corpus(1000, |row| if row % 2 == 0 { format!("Case {row}: {REPLY}") } else { own(row) });
    let shop = corpus.vocabulary().id("shop").unwrap();
    let heard = corpus.document_frequencies()[shop as usize] as usize;
    assert!((2..25).contains(&heard), "{heard}");
    assert_eq!(corpus.summary().set_aside.copies, 500 - heard);

    let copies: Vec<usize> = (0..1000).step_by(2).collect();
    assert_eq!(corpus.select(&copies).unwrap().iter().filter(|copy| !copy.row().is_empty()).count(), heard);
    assert!(corpus.select_with_checksums(&copies).unwrap().iter().all(|(copy, _)| copy.row().ids.contains(&shop)));
    assert_eq!(corpus.to_matrix().unwrap().iter().filter(|(_, (_, word))| *word == shop).count(), 500);
    assert!(tokens(&corpus, &format!("Case 5: {REPLY}")).contains("shop"));
    assert_eq!(tokens(&corpus, &format!("{} Case 5: {REPLY}", own(7))), own(7));
}

#[test]
fn only_copies_a_few_texts_and_short_answers_are_left_alone() {
    let answers = ["very good", "too slow", "fine"];
    let untouched = [
        corpus(300, |row| [FOOTER, REPLY][row % 2].into()),
        corpus(4, |row| format!("{} {FOOTER}", own(row))),
        corpus(500, |row| answers[pick(row, 0, 3)].into()),
    ];
    assert!(untouched.iter().all(|corpus| corpus.summary().set_aside.is_empty()));

    let signed = corpus(500, |row| format!("{} {}", answers[pick(row, 0, 3)], if row % 3 == 0 { FOOTER } else { "" }));
    assert_eq!(tokens(&signed, &format!("too slow {FOOTER}")), "too slow");
    assert_eq!(signed.summary().set_aside.copies, 0);
}

#[test]
fn texts_that_are_nothing_but_formulas_are_left_alone() {
    let text = |row: usize| {
        let word = |place| format!("s{}w{place} ", row % 3).repeat(6 - place + pick(row, place, 3));
        (0..6).map(word).collect::<String>() + &"shared ".repeat(12)
    };
    assert_eq!(corpus(240, text).vocabulary().len(), 19);
}

#[test]
fn labels_keep_a_passage_only_if_it_goes_with_a_class() {
    let text = |row| {
        let spam = if row % 20 == 0 {
            " claim your prize today by calling the number below before the lines close at midnight on the last day"
        } else {
            ""
        };
        format!("{}{spam} {}", own(row / 4), if pick(row, 99, 3) == 0 { FOOTER } else { "" })
    };
    let records = (0..1000).map(|row| match row {
        0 | 20 | 40 | 50 | 70 => Record::new(text(row)).with_label("spam"),
        1..=5 => Record::new(text(row)).with_label("ham"),
        _ => Record::new(text(row)),
    });
    let labeled = Corpus::from_records(records, &settings()).unwrap();
    assert!(labeled.vocabulary().id("prize").is_some() && labeled.vocabulary().id("harbor").is_none());
    assert!(corpus(1000, text).vocabulary().id("prize").is_none());

    let unlabeled = (0..1000).map(|row| Ok(Record::new(text(row))));
    let later = Corpus::extend(unlabeled, labeled.lexicon(), &Job::default()).unwrap();
    assert!(tokens(&later, &text(2000)).contains("prize"));
}

#[test]
fn an_extension_remembers_passages_and_learns_more() {
    let first = corpus(200, |row| format!("{} {FOOTER}", own(row)));
    let texts = (0..200).map(|row| format!("{} {}", own(row), if row == 0 { FOOTER } else { REPLY }));
    let second = Corpus::extend(texts.map(|text| Ok(Record::new(text))), first.lexicon(), &Job::default()).unwrap();
    assert_eq!(second.vocabulary().len(), 240);
}

#[test]
fn a_text_longer_than_a_stretch_loses_its_passages_too() {
    let corpus = corpus(200, |row| format!("{} {FOOTER}", own(row)));
    let long: Vec<String> = (0..3000).map(own).collect();
    assert_eq!(tokens(&corpus, &format!("{FOOTER} {} {FOOTER}", long.join(" "))), long.join(" "));
}

#[test]
fn memory_threads_and_a_corpus_file_change_nothing() {
    let text = |row| match row % 5 {
        0 => format!("Case {row}: {REPLY}"),
        1 => format!("{} {FOOTER}", own(row)),
        _ => own(row),
    };
    let folder = tempfile::tempdir().unwrap();
    let saved = |name: &str, corpus: Corpus| {
        corpus.save(&folder.path().join(name)).unwrap();
        (
            std::fs::read(folder.path().join(name)).unwrap(),
            corpus.word_totals().to_vec(),
            corpus.summary().set_aside.copies,
        )
    };
    let build = |threads, job: Job| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Corpus::build((0..30_000).map(|row| Ok(Record::new(text(row)))), &settings(), &job).unwrap())
    };
    let roomy = saved("roomy.textem", build(1, Job::default()));
    assert!(roomy.2 > 5000);
    assert!(roomy == saved("tight.textem", build(3, Job::default().max_memory(Bytes(40 << 20)))));

    let mut file = CorpusFile::open(Box::new(std::io::Cursor::new(roomy.0)), "roomy.textem".as_ref()).unwrap();
    let reader = std::iter::from_fn(|| file.next_record().transpose());
    let again = Corpus::build(reader, &settings(), &Job::default()).unwrap();
    assert_eq!(tokens(&again, &text(1)), own(1));
    assert!((again.word_totals(), again.summary().set_aside.copies) == (&roomy.1, roomy.2));
}
