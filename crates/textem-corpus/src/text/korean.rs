//! Korean writes a noun and its particles as one word.

/// What the syllable before a particle must end in.
#[derive(Clone, Copy)]
enum After {
    Any,
    Consonant,
    Vowel,
    VowelOrL,
}

/// Each particle, what it follows, and the fewest syllables that it may leave. Longer ones come first.
const PARTICLES: [(&str, After, usize); 21] = [
    ("에서", After::Any, 1),
    ("에게", After::Any, 1),
    ("한테", After::Any, 1),
    ("께서", After::Any, 2),
    ("까지", After::Any, 1),
    ("부터", After::Any, 1),
    ("처럼", After::Any, 1),
    ("보다", After::Any, 2),
    ("으로", After::Consonant, 1),
    ("이", After::Consonant, 1),
    ("은", After::Consonant, 1),
    ("을", After::Consonant, 1),
    ("과", After::Consonant, 2),
    ("가", After::Vowel, 2),
    ("는", After::Vowel, 1),
    ("를", After::Vowel, 1),
    ("와", After::Vowel, 2),
    ("로", After::VowelOrL, 2),
    ("에", After::Any, 1),
    ("의", After::Any, 2),
    ("도", After::Any, 2),
];

/// Common endings of words that only look as if they had a particle.
const WHOLE: [&str; 20] = [
    "고양이",
    "어린이",
    "원숭이",
    "호랑이",
    "손잡이",
    "걸이",
    "놀이",
    "종이",
    "길이",
    "높이",
    "깊이",
    "많이",
    "같이",
    "없이",
    "주의",
    "회의",
    "문의",
    "제주도",
    "경기도",
    "속도",
];

pub(super) fn is_hangul(letter: char) -> bool {
    ('가'..='힣').contains(&letter)
}

/// Particles are taken off until none is left, so a noun that ends like one has the same token with or without more.
pub(super) fn without_particles(mut word: &str) -> &str {
    while word.ends_with(is_hangul) {
        let noun = PARTICLES.iter().find_map(|&(particle, after, fewest)| {
            let noun = word.strip_suffix(particle)?;
            (noun.chars().nth(fewest - 1).is_some() && agrees(noun.chars().next_back()?, after)).then_some(noun)
        });
        match noun {
            Some(noun) if !WHOLE.iter().any(|whole| word.ends_with(whole)) => word = noun,
            _ => break,
        }
    }
    word
}

fn agrees(last: char, after: After) -> bool {
    // Syllables come in runs of 28: one with no final consonant, then one with each. The eighth is L.
    let consonant = is_hangul(last).then(|| (last as u32 - '가' as u32) % 28);
    consonant.is_none_or(|consonant| match after {
        After::Any => true,
        After::Consonant => consonant != 0,
        After::Vowel => consonant == 0,
        After::VowelOrL => consonant == 0 || consonant == 8,
    })
}
