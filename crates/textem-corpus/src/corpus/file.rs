//! A saved corpus: a container with the lexicon and the classes, then one container for each stretch of documents,
//! so that it is written and read as a stream.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::lexicon::Origin;
use crate::{Body, Cell, Container, Lexicon, Record, Result, WordIds};

#[derive(Serialize, Deserialize)]
struct Info {
    documents: usize,
    classes: Vec<Cell>,
}

#[cfg(feature = "disk")]
impl crate::Corpus {
    /// Saves the counts, ids and labels, but not the text. The file is an input like any other.
    pub fn save(&self, path: &Path) -> Result<()> {
        use crate::{ContainerWriter, Error, OutputFile};
        const PART_ENTRIES: usize = 1 << 18;
        let (batches, mut file) = (self.local()?, OutputFile::create(path)?);
        let mut head = ContainerWriter::new("corpus");
        head.json("info", &Info { documents: self.len(), classes: self.labels.classes().to_vec() });
        self.lexicon.store(&mut head);
        head.write(&mut file).map_err(Error::io(path))?;

        let (mut part, mut ids, mut spans) = (textem_math::Rows::default(), Vec::<Cell>::new(), batches.ids.iter());
        let mut muted = Vec::new();
        batches.try_for_each(|batch| {
            for (index, row) in batch.whole_rows().enumerate() {
                muted.extend(batch.is_muted(index).then_some(part.len() as u32));
                part.push_apart(row.ids.iter().copied(), row.counts.iter().copied());
            }
            ids.extend(batches.id_shelf.get::<Vec<Cell>>(*spans.next().expect("every batch has ids"))?);
            if part.ids.len() + ids.len() >= PART_ENTRIES || spans.len() == 0 {
                let end = batch.first() + batch.ends.len();
                let labels: Vec<_> = (end - ids.len()..end).map(|document| self.labels.of(document)).collect();
                let mut container = ContainerWriter::new("corpus-part");
                let ends: Vec<u32> = part.ends.iter().map(|&end| end as u32).collect();
                container.vector("ends", &ends);
                container.vector("words", &part.ids);
                container.vector("counts", &part.values);
                container.json("ids", &std::mem::take(&mut ids));
                container.json("labels", &labels);
                container.vector("muted", &muted);
                container.write(&mut file).map_err(Error::io(path))?;
                part.clear();
                muted.clear();
            }
            Ok(())
        })?;
        file.commit()
    }
}

/// The records of a saved corpus.
pub struct CorpusFile {
    input: Box<dyn BufRead + Send>,
    path: PathBuf,
    words: Arc<WordIds>,
    /// Its count of documents falls as they are read.
    info: Info,
    part: std::vec::IntoIter<Record>,
}

impl CorpusFile {
    /// Reads the head of the file.
    pub fn open(mut input: Box<dyn BufRead + Send>, path: &Path) -> Result<Self> {
        let head = Container::read(&mut input, path)?;
        head.require_kind("corpus")?;
        let words = match Lexicon::load(&head)? {
            lexicon if lexicon.origin == Origin::Text => WordIds::Tokenized(Box::new(lexicon)),
            lexicon if lexicon.vocabulary().is_numbered() => WordIds::Unnamed(lexicon.vocabulary().len()),
            lexicon => WordIds::Named(lexicon.vocabulary().clone()),
        };
        Ok(Self {
            input,
            path: path.to_owned(),
            words: Arc::new(words),
            info: head.json("info")?,
            part: Default::default(),
        })
    }

    fn read_part(&mut self) -> Result<Vec<Record>> {
        let part = Container::read(&mut self.input, &self.path)?;
        let (ends, words, counts) = (part.vector::<u32>("ends")?, part.vector("words")?, part.vector("counts")?);
        let (ids, labels): (Vec<Cell>, Vec<Option<usize>>) = (part.json("ids")?, part.json("labels")?);
        let muted: Vec<u32> = if part.has("muted") { part.vector("muted")? } else { Vec::new() };
        let sound = (1..=self.info.documents).contains(&ends.len())
            && [ids.len(), labels.len()] == [ends.len(); 2]
            && ends.is_sorted()
            && ends.last().is_some_and(|&end| [words.len(), counts.len()] == [end as usize; 2])
            && labels.iter().flatten().all(|&class| class < self.info.classes.len());
        part.require(sound, "a part does not add up")?;
        self.info.documents -= ends.len();
        let mut start = 0;
        let records = ends.into_iter().zip(ids).zip(labels).zip(0..).map(|(((end, id), class), place)| {
            let range = std::mem::replace(&mut start, end as usize)..end as usize;
            let entries = words[range.clone()].iter().copied().zip(counts[range].iter().copied()).collect();
            let label = class.map(|class| self.info.classes[class].clone());
            Record {
                continues: is_later_part(&id),
                id,
                label,
                muted: muted.binary_search(&place).is_ok(),
                ..Record::new(Body::Counts(entries, Arc::clone(&self.words)))
            }
        });
        Ok(records.collect())
    }

    /// The next document, or `None` after the last.
    pub fn next_record(&mut self) -> Result<Option<Record>> {
        if self.part.len() == 0 && self.info.documents > 0 {
            self.part = self.read_part()?.into_iter();
        }
        Ok(self.part.next())
    }
}

/// Whether an id reads as that of a part after the first. A corpus file keeps no other trace of a split.
fn is_later_part(id: &Cell) -> bool {
    let Cell::Text(id) = id else { return false };
    id.rsplit_once('#').is_some_and(|(whole, part)| !whole.is_empty() && part.parse().is_ok_and(|part: u64| part > 1))
}
