//! The documents of a folder's files. A file that cannot be read is named in a warning, and the others go on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ahead::Ahead;
use super::{Problems, Room, relative};
use crate::document::{self, Content, Document, Documents, Fault, Layout, format_of};
use crate::source::Source;
use crate::text::Text;
use crate::{Format, ReadOptions, Records};
use textem_corpus::{Error, Message, Record, Result, limits, message};

/// If more than one file in so many cannot be decoded, the encoding is wrong, and not the files.
const STRAYS: usize = 10;

struct Texts {
    root: PathBuf,
    files: Arc<[PathBuf]>,
    options: ReadOptions,
    problems: Problems,
    layout: Layout,
    threads: usize,
    ahead: Option<Ahead<Result<Content, Fault>>>,
    /// The files that have been taken, and how many of them were left out, or could not be decoded.
    taken: usize,
    left_out: usize,
    undecodable: usize,
    /// The last file, if it has many documents, and how many it has given.
    many: Option<(Documents, usize)>,
}

pub(crate) fn texts(
    root: PathBuf,
    files: Vec<PathBuf>,
    options: ReadOptions,
    threads: usize,
    problems: Problems,
) -> Records {
    let formats = files.iter().filter(|_| options.keep_columns);
    let layout = Layout::new(formats.filter_map(|file| format_of(&Source::peek(file, &options).ok()?, &options)));
    let (taken, left_out, undecodable, files) = (0, 0, 0, files.into());
    let mut texts = Texts {
        root,
        files,
        options,
        problems,
        layout,
        threads,
        ahead: None,
        taken,
        left_out,
        undecodable,
        many: None,
    };
    Box::new(move || texts.next())
}

impl Texts {
    fn next(&mut self) -> Result<Option<Record>> {
        loop {
            let fault = if let Some((next, given)) = &mut self.many {
                match next() {
                    Ok(Some(document)) => {
                        *given += 1;
                        let place = format!(":{given}");
                        return Ok(Some(self.record(document, &place)));
                    }
                    Ok(None) => None,
                    Err(error) => Some(Fault::Undecodable(error)),
                }
            } else if self.taken < self.files.len() {
                match self.take()? {
                    Ok(Content::One(document)) => return Ok(Some(self.record(document, ""))),
                    Ok(Content::Many(next)) => {
                        self.many = Some((next, 0));
                        continue;
                    }
                    Err(fault) => Some(fault),
                }
            } else if self.left_out == self.files.len() {
                let causes = ["none of its files can be read".into()].into_iter().chain(self.problems.warnings());
                return Err(Error::input(&self.root, None, Message::joined(causes)));
            } else {
                return Ok(None);
            };
            let given = self.many.take().map_or(0, |(_, given)| given);
            fault.map_or(Ok(()), |fault| self.leave_out(fault, given))?;
        }
    }

    fn take(&mut self) -> Result<Result<Content, Fault>> {
        let ahead = match &mut self.ahead {
            Some(ahead) => ahead,
            None => {
                let options = self.options.clone();
                let ahead = Ahead::start(Arc::clone(&self.files), self.threads, &self.options, move |path, room| {
                    let content = read(path, &options, room);
                    let held = if let Ok(Content::One(document)) = &content { document.text.capacity() } else { 0 };
                    (content, held)
                });
                self.ahead.insert(ahead.map_err(Error::io(&self.root))?)
            }
        };
        let content = ahead.next();
        self.taken += 1;
        self.options.file_count.set(self.taken, self.files.len());
        Ok(content)
    }

    fn name(&self) -> String {
        relative(&self.root, &self.files[self.taken - 1])
    }

    fn record(&self, document: Document, place: &str) -> Record {
        let id = self.name() + place;
        if let Some(flaw) = document.flaw {
            self.problems.flawed(&self.root, id.clone(), message!(flaw));
        }
        self.layout.record(document, id.as_str().into(), id.split_once('/').map(|(folder, _)| folder), &self.options)
    }

    /// Leaves out the last file, or the rest of it if it has `given` documents already.
    fn leave_out(&mut self, fault: Fault, given: usize) -> Result<()> {
        match fault {
            Fault::Unreadable(cause) if given > 0 => {
                let rest = Message::Template("all after document {}: {}", vec![given.to_string().into(), cause]);
                self.problems.flawed(&self.root, self.name(), rest);
                return Ok(());
            }
            Fault::Unreadable(cause) => self.problems.left_out(&self.root, self.name(), cause),
            Fault::Undecodable(error) if (self.undecodable + 1) * STRAYS <= self.files.len() => {
                self.undecodable += 1;
                return self.leave_out(error.into(), given);
            }
            Fault::Undecodable(error) | Fault::Fatal(error) => return Err(error),
        }
        self.left_out += 1;
        Ok(())
    }
}

fn read(path: &Path, options: &ReadOptions, room: &Room<'_>) -> Result<Content, Fault> {
    let source = Source::open(path, options)?;
    if let Some(format) = format_of(&source, options) {
        return document::open(source, format, options, room);
    } else if let Some(advice) = source.conversion().filter(|_| options.format != Some(Format::Text)) {
        return Err(advice.into());
    }
    room.wait_for(source.size.min(limits::DOCUMENT_BYTES as u64) as usize);
    let mut text = Text::new(source, options).map_err(Fault::Fatal)?;
    text.sample().map_err(Fault::Undecodable)?;
    Ok(Content::One(Document::of(text.read_all().map_err(Fault::Undecodable)?)))
}
