//! LDA-C and SVMlight: a line of `id:count` pairs for each document.

use std::sync::Arc;

use super::{count, word_id};
use crate::ReadOptions;
use crate::Records;
use crate::lines::label_of;
use crate::text::Text;
use textem_corpus::internal::quoted;
use textem_corpus::{Body, Cell, Message, Record, WordIds, message};

pub(super) fn lda_c(text: Text, ids: WordIds) -> Records {
    let ids = Arc::new(ids);
    text.records(false, move |line| {
        let (head, mut rest) = first_token(line);
        if head.is_empty() {
            return Ok(None);
        }
        let declared: usize =
            head.parse().map_err(|_| format!("expected the number of pairs, found {}", quoted(head)))?;
        let (mut entries, size) = (Vec::with_capacity(declared.min(line.len() / 4)), super::size(&ids));
        while !rest.is_empty() {
            let entry;
            (entry, rest) = match plain_pair(rest).filter(|&((id, _), _)| (id as usize) < size) {
                Some(found) => found,
                None => {
                    let (token, after) = first_token(rest);
                    let (id, value) = pair(token)?;
                    ((word_id(id, 0, &ids)?, count(value)?), after)
                }
            };
            entries.push(entry);
        }
        if entries.len() != declared {
            return Err(message!(
                "the line says it has {} pairs, but has {}; correct its first number, \
                 or for SVMlight add <format=svmlight>",
                declared,
                entries.len()
            ));
        }
        Ok(Some(Record::new(Body::Counts(entries, Arc::clone(&ids)))))
    })
}

/// With `names`, target n stands for line n of them, and 0 for no label.
pub(super) fn svmlight(text: Text, ids: WordIds, names: Option<Vec<String>>, options: ReadOptions) -> Records {
    let (ids, mut has_words, mut zero_based) = (Arc::new(ids), None, options.zero_based);
    text.records(false, move |line| {
        // scikit-learn says so whenever it is asked to write a comment.
        zero_based |= line == "# Column indices are zero-based";
        let data = if has_words == Some(true) { line } else { line.split('#').next().unwrap_or(line) };
        let mut tokens =
            data.split_ascii_whitespace().take_while(|token| !token.starts_with('#') || token.contains(':')).peekable();
        if tokens.peek().is_none_or(|first| first.starts_with('#')) {
            return Ok(None);
        }
        let target = tokens.next_if(|token| !token.contains(':')).unwrap_or_default();
        let pairs = tokens.filter(|token| !token.starts_with("qid:")).map(pair).collect::<Result<Vec<_>, _>>()?;
        if has_words.is_none() && !pairs.is_empty() {
            has_words = Some(pairs.iter().any(|(id, _)| id.parse::<i64>().is_err()));
        }
        let body = match has_words {
            Some(true) => {
                Body::Words(pairs.iter().map(|&(word, value)| Ok((word.to_owned(), count(value)?))).collect::<Result<
                    _,
                    Message,
                >>(
                )?)
            }
            None if ids.vocabulary().is_none() && target.parse::<f64>().is_err() => Body::Words(Vec::new()),
            _ => {
                let entry = |&(id, value)| Ok((word_id(id, u64::from(!zero_based), &ids)?, count(value)?));
                Body::Counts(pairs.iter().map(entry).collect::<Result<_, Message>>()?, Arc::clone(&ids))
            }
        };
        let label = |target: &str| match (&names, target.parse::<i64>()) {
            (Some(_), Ok(0)) => Cell::Empty,
            (Some(names), Ok(number)) if (1..=names.len() as i64).contains(&number) => {
                names[number as usize - 1].as_str().into()
            }
            (_, Ok(number)) => number.into(),
            _ => target.into(),
        };
        Ok(Some(Record::new(body).with_label(label_of(target.split(',').map(label).collect(), &options))))
    })
}

fn first_token(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    let (token, rest) = text.split_at(text.find([' ', '\t']).unwrap_or(text.len()));
    (token, rest.trim_ascii_start())
}

fn pair(token: &str) -> Result<(&str, &str), String> {
    token.rsplit_once(':').ok_or_else(|| format!("expected id:count, found {}", quoted(token)))
}

/// Nearly every pair is a short id, a one-digit count and a space. Returns such a pair and what follows it.
#[inline]
fn plain_pair(text: &str) -> Option<((u32, f32), &str)> {
    let (mut id, mut digits) = (0, 0);
    for &byte in text.as_bytes().iter().take(8).take_while(|byte| byte.is_ascii_digit()) {
        (id, digits) = (10 * id + u32::from(byte - b'0'), digits + 1);
    }
    match text.as_bytes()[digits..] {
        [b':', count @ b'0'..=b'9', b' ', b'0'..=b'9', ..] if digits > 0 => {
            Some(((id, f32::from(count - b'0')), &text[digits + 3..]))
        }
        _ => None,
    }
}
