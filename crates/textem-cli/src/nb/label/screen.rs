//! Draws the session, and reads the user's keys.

use std::io::{self, IsTerminal};

use console::{Key, Term, measure_text_width, style, truncate_str};
use textem_corpus::Cell;

use textem_nb::labeling::Session;

use crate::nb::summary;
use crate::terminal::printable;

/// The keys of the classes, in order.
const KEYS: &str = "123456789abcdefghijklmoprtvwxyz";

pub enum Action {
    Class(usize),
    /// Ask for a class's name.
    Ask,
    Name(String),
    /// Give the classes that are ticked.
    Confirm,
    Skip,
    Undo,
    Quit,
    Nothing,
}

/// Without a terminal, each line of standard input is a key or a class's name.
pub struct Screen {
    term: Term,
    live: bool,
    review: bool,
}

impl Screen {
    pub fn new(review: bool) -> Self {
        let term = Term::buffered_stderr();
        Self { live: term.is_term() && io::stdin().is_terminal(), term, review }
    }

    pub fn is_live(&self) -> bool {
        self.live
    }

    pub fn read(&self) -> io::Result<Action> {
        if self.live {
            return Ok(match Term::stderr().read_key_raw()? {
                Key::Char('\u{4}') | Key::CtrlC => Action::Quit,
                Key::Backspace => Action::Undo,
                Key::Enter => Action::Confirm,
                Key::Char(key) => action(key),
                _ => Action::Nothing,
            });
        }
        let Some(line) = io::stdin().lines().next().transpose()? else { return Ok(Action::Quit) };
        Ok(match line.trim().chars().collect::<Vec<_>>()[..] {
            [] => Action::Confirm,
            [key] => action(key),
            _ => Action::Name(line.trim().into()),
        })
    }

    pub fn ask_name(&self) -> io::Result<String> {
        self.term.write_str("class name (empty to go back): ")?;
        self.term.flush()?;
        Ok(io::stdin().lines().next().transpose()?.unwrap_or_default().trim().into())
    }

    pub fn draw(&self, session: &Session, ticked: &[usize]) -> io::Result<()> {
        let (height, width) = self.term.size();
        let width = usize::from(width).clamp(20, 120) - 1;
        let refitting = if session.is_fitted() { "" } else { " Refitting…" };
        let estimate = match session.estimate() {
            Some(estimate) => summary::accuracy(estimate),
            None if session.is_fitted() => "Label documents of two classes to get an estimate.".into(),
            None => String::new(),
        };
        let status = format!("{} answers. {estimate}{refitting}", session.labeled());
        let mut lines = wrap(status.split(' '), " ", width);
        let name = |class: &Cell| truncate_str(&printable(&class.text()), width / 2, "…").into_owned();
        let key = |(class, key): (usize, char)| {
            format!("[{key}] {}{}", name(&session.classes()[class]), if ticked.contains(&class) { " ✓" } else { "" })
        };
        let keys: Vec<String> = KEYS.chars().take(session.classes().len()).enumerate().map(key).collect();
        let mut menu = wrap(keys.iter().map(String::as_str), "   ", width);
        let confirm = (session.is_multi_label() || self.review).then_some("[Enter] keep what is ticked");
        menu.extend(wrap(
            confirm.into_iter().chain(["[n] new class", "[s] skip", "[u] undo", "[q] quit"]),
            "   ",
            width,
        ));

        lines.push(String::new());
        match session.question() {
            Some(record) => {
                lines.push(style(printable(&format!("id {}", record.id))).for_stderr().dim().to_string());
                let labels: Vec<String> = ticked.iter().map(|&class| name(&session.classes()[class])).collect();
                lines.extend((!labels.is_empty()).then(|| format!("labeled {}", labels.join("; "))));
                let room = usize::from(height).saturating_sub(lines.len() + menu.len() + 4).max(3);
                let text = textem_corpus::excerpt(&record.body.text(), room * width);
                let body = wrap(printable(&text).split(' '), " ", width);
                let cut = (body.len() > room).then(|| "…".to_owned());
                lines.extend(body.into_iter().take(room).chain(cut));
            }
            None if refitting.is_empty() && self.review => lines.push("No doubtful label is left.".into()),
            None if refitting.is_empty() => lines.push("No unlabeled document is left.".into()),
            None => lines.push("Looking for more documents…".into()),
        }
        lines.push(String::new());
        if self.live {
            self.term.clear_screen()?;
        }
        self.term.write_line(&[lines, menu].concat().join("\n"))?;
        self.term.flush()
    }
}

fn action(key: char) -> Action {
    match key {
        'n' => Action::Ask,
        's' | ' ' => Action::Skip,
        'u' => Action::Undo,
        'q' => Action::Quit,
        _ => KEYS.find(key).map_or(Action::Nothing, Action::Class),
    }
}

/// Fills lines with words. A word wider than a line, as text without spaces has, is broken anywhere.
fn wrap<'a>(words: impl Iterator<Item = &'a str>, gap: &str, width: usize) -> Vec<String> {
    let (mut lines, mut used) = (Vec::<String>::new(), width);
    for word in words {
        let fits = used + gap.len() + measure_text_width(word) <= width;
        let (start, rest) = if fits { (gap, used + gap.len()) } else { ("", width + 1) };
        lines.last_mut().into_iter().for_each(|line| line.push_str(start));
        used = rest;
        for letter in word.chars() {
            let size = measure_text_width(letter.encode_utf8(&mut [0; 4]));
            if used + size > width {
                lines.push(String::new());
                used = 0;
            }
            lines.last_mut().into_iter().for_each(|line| line.push(letter));
            used += size;
        }
    }
    lines
}
