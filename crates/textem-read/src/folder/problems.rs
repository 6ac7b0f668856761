//! What goes on while files are read: how far the reading is, and which files could not be read in full.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use textem_corpus::Message;

/// How many of a folder's files have been read, for a progress bar. Clones share the count.
#[derive(Clone, Debug, Default)]
pub struct FileCount(Arc<Mutex<Option<(usize, usize)>>>);

impl FileCount {
    /// The files that are done and all files, while a folder is being read.
    pub fn get(&self) -> Option<(usize, usize)> {
        *locked(&self.0)
    }

    pub(super) fn set(&self, done: usize, all: usize) {
        *locked(&self.0) = (done < all).then_some((done, all));
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("nothing panics under the lock")
}

/// Documents of one input that have one problem.
struct Group {
    input: PathBuf,
    template: &'static str,
    cause: Message,
    names: Vec<String>,
}

/// The problems so far. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Problems(Arc<Mutex<Vec<Group>>>);

impl Problems {
    pub fn left_out(&self, input: &Path, name: String, cause: Message) {
        self.add(input, "{}: left out {} ({})", name, cause);
    }

    pub fn flawed(&self, input: &Path, name: String, cause: Message) {
        self.add(input, "{}: text may be missing from {} ({})", name, cause);
    }

    fn add(&self, input: &Path, template: &'static str, name: String, cause: Message) {
        let mut groups = locked(&self.0);
        match groups.iter_mut().find(|group| group.input == input && group.template == template && group.cause == cause)
        {
            Some(group) => group.names.push(name),
            None => groups.push(Group { input: input.into(), template, cause, names: vec![name] }),
        }
    }

    /// One warning a cause, with every name.
    pub fn warnings(&self) -> Vec<Message> {
        let warning = |Group { input, template, cause, names }: &Group| {
            let names = names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ");
            Message::Template(template, vec![input.display().to_string().into(), names.into(), cause.clone()])
        };
        locked(&self.0).iter().map(warning).collect()
    }
}
