//! The languages that textem knows: their function words, their stemmers, and which of them a corpus is in.
//! The lists are NLTK's, plus the files in this folder where those are thin or missing.

use foldhash::{HashMap, HashSet};
use frostem::Algorithm;

use super::WordRules;
use super::spelling::in_usual_form;
use crate::{Error, Result, SettingError, message};

pub(super) struct Language {
    code: &'static str,
    name: &'static str,
    stemmer: Option<Algorithm>,
    more_words: &'static str,
}

macro_rules! languages {
    ($($code:literal $name:ident $(stem $stemmer:ident)? $(+ $file:literal)?),* $(,)?) => {
        &[$(Language {
            code: $code,
            name: stringify!($name),
            stemmer: [$(Some(Algorithm::$stemmer),)? None][0],
            more_words: concat!($(include_str!($file))?),
        }),*]
    };
}

/// English is first, and so wins ties.
const LANGUAGES: &[Language] = languages![
    "en" English stem English + "en.txt",
    "de" German stem German + "de.txt",
    "fr" French stem French + "fr.txt",
    "es" Spanish stem Spanish + "es.txt",
    "pt" Portuguese stem Portuguese,
    "it" Italian stem Italian,
    "nl" Dutch stem Dutch,
    "ru" Russian stem Russian,
    "zh" Chinese + "zh.txt",
    "ja" Japanese + "ja.txt",
    "ar" Arabic stem Arabic,
    "az" Azerbaijani stem Azerbaijani,
    "be" Belarusian,
    "bn" Bengali,
    "ca" Catalan stem Catalan,
    "cs" Czech stem Czech + "cs.txt",
    "da" Danish stem Danish,
    "el" Greek stem Greek,
    "eo" Esperanto stem Esperanto + "eo.txt",
    "et" Estonian stem Estonian + "et.txt",
    "eu" Basque stem Basque,
    "fa" Persian stem Persian + "fa.txt",
    "fi" Finnish stem Finnish,
    "ga" Irish stem Irish + "ga.txt",
    "he" Hebrew,
    "hi" Hindi stem Hindi + "hi.txt",
    "hu" Hungarian stem Hungarian,
    "hy" Armenian stem Armenian + "hy.txt",
    "id" Indonesian stem Indonesian,
    "kk" Kazakh,
    "ko" Korean + "ko.txt",
    "lt" Lithuanian stem Lithuanian + "lt.txt",
    "ne" Nepali stem Nepali,
    "no" Norwegian stem Norwegian,
    "pl" Polish stem Polish + "pl.txt",
    "ro" Romanian stem Romanian + "ro.txt",
    "sl" Slovenian,
    "sq" Albanian,
    "sr" Serbian stem Serbian + "sr.txt",
    "st" Sesotho stem Sesotho + "st.txt",
    "sv" Swedish stem Swedish,
    "ta" Tamil stem Tamil,
    "tg" Tajik,
    "th" Thai + "th.txt",
    "tr" Turkish stem Turkish,
    "uk" Ukrainian stem Ukrainian + "uk.txt",
    "uz" Uzbek,
    "vi" Vietnamese + "vi.txt",
    "yi" Yiddish stem Yiddish + "yi.txt",
];

/// The code and English name of each language that has a list of function words.
pub fn languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    LANGUAGES.iter().map(|language| (language.code, language.name))
}

impl Language {
    pub fn named(name: &str) -> Result<&'static Self> {
        let known =
            |language: &&Self| [language.code, language.name].iter().any(|known| known.eq_ignore_ascii_case(name));
        LANGUAGES.iter().find(known).ok_or_else(|| {
            SettingError::Unknown { setting: "languages", given: name.into(), choices: Self::codes(|_| true) }.into()
        })
    }

    /// The first rules had fewer stemmers.
    pub fn stemmer(&self, rules: WordRules) -> Option<Algorithm> {
        const FIRST: &str = "ar da de el en es fi fr hu it nl no pt ro ru sv ta tr";
        self.stemmer.filter(|_| rules > WordRules::First || FIRST.contains(self.code))
    }

    pub fn has_dotless_i(&self) -> bool {
        matches!(self.code, "tr" | "az")
    }

    pub fn no_stemmer() -> Error {
        let codes = Self::codes(|language| language.stemmer.is_some());
        SettingError::Needs {
            setting: "stem",
            needs: message!("a language that has a stemmer; give <languages> one of {}", codes),
        }
        .into()
    }

    fn codes(wanted: impl Fn(&&Self) -> bool) -> String {
        LANGUAGES.iter().filter(wanted).map(|language| language.code).collect::<Vec<_>>().join(", ")
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        let listed = stop_words::lookup(self.code).unwrap_or_default();
        listed.iter().map(|word| word.trim()).chain(self.more_words.split_whitespace())
    }
}

/// The codes of the languages whose function words make up much of a corpus, commonest first. `counts` holds
/// lowercased words, out of so many `tokens`.
///
/// Each language is judged on the words that those before it leave unexplained, and must rest on many different
/// ones: a short word that is frequent in one language is often on another's list by chance.
pub(crate) fn detect_languages(counts: &HashMap<String, f64>, tokens: f64) -> Vec<String> {
    let evidence = |language: &Language| -> HashSet<&str> {
        let spellings = language.words().flat_map(|word| [word.into(), in_usual_form(word.into())]);
        let counted = spellings.filter_map(|word| counts.get_key_value(&*word)).map(|(word, _)| word.as_str());
        counted.filter(|word| word.len() > 1).collect()
    };
    let mut candidates: Vec<_> = LANGUAGES.iter().map(|language| (language, evidence(language))).collect();
    let mut found = Vec::new();
    loop {
        let share = |(language, words): &(&Language, HashSet<&str>)| {
            let mut shares: Vec<f64> = words.iter().map(|&word| counts[word] / tokens).collect();
            shares.sort_by(f64::total_cmp);
            let (all, without_top) = (shares.iter().sum::<f64>(), shares.iter().rev().skip(3).sum::<f64>());
            let plain = found.is_empty() && all >= 0.1 && (words.len() >= 3 || language.code == "en");
            if plain || (words.len() >= 10 && without_top >= 0.006) { all } else { 0.0 }
        };
        let shares = candidates.iter().map(share).enumerate().rev().filter(|&(_, share)| share > 0.0);
        let Some((best, _)) = shares.max_by(|a, b| a.1.total_cmp(&b.1)) else { return found };
        let (language, explained) = candidates.remove(best);
        candidates.iter_mut().for_each(|(_, words)| words.retain(|word| !explained.contains(word)));
        found.push(language.code.to_owned());
    }
}
