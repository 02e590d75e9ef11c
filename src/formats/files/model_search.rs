//! Finds the files that a model and its libraries name, by paths that held on the author's machine.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::names::{folder_of, written_path};
use crate::formats::Files;

/// How many of a path's last parts may have travelled with the model.
const MOST_PARTS: usize = 3;

/// A folder's entries by their folded names: `None` where two share one.
type Listing = HashMap<Vec<u8>, Option<OsString>>;

/// Those of the folders that have been searched. Clones share them, so a batch lists each folder once.
#[derive(Clone, Default)]
pub(crate) struct Listings(Arc<Mutex<HashMap<PathBuf, Listing>>>);

impl fmt::Debug for Listings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listings")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Search<'r> {
    pub files: &'r Files,
    pub listings: &'r Listings,
}

impl Search<'_> {
    /// The file that `namer` calls `name`: by the whole path or else its last parts, in any letter case.
    pub fn file(&self, namer: &Path, name: &[u8]) -> Option<PathBuf> {
        let escapes_space = |at: usize| name[at..].starts_with(b"\\ ");
        let name = (0..name.len()).filter(|&at| name[at] != b'"' && !escapes_space(at)).map(|at| name[at]);
        let path = written_path(&name.collect::<Vec<_>>());
        let parts: Vec<_> = path.iter().collect();
        let tails = (parts.len().saturating_sub(MOST_PARTS).max(1)..parts.len()).map(|start| &parts[start..]);
        [&parts[..]].into_iter().chain(tails).find_map(|parts| {
            let whole = parts.iter().try_fold(folder_of(namer).to_owned(), |folder, part| self.entry(folder, part));
            whole.filter(|file| self.files.may_be_named(file))
        })
    }

    fn entry(&self, folder: PathBuf, name: &OsStr) -> Option<PathBuf> {
        let exact = folder.join(name);
        if self.files.may_exist(&exact) {
            return Some(exact);
        }
        let mut listings = self.listings.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entries = listings.entry(folder.clone()).or_insert_with(|| {
            let mut entries = HashMap::new();
            for name in self.files.entries(&folder) {
                entries.entry(folded(&name)).and_modify(|taken| *taken = None).or_insert(Some(name));
            }
            entries
        });
        Some(folder.join(entries.get(&folded(name))?.as_ref()?))
    }
}

/// In lower case, and with plain spaces.
fn folded(name: &OsStr) -> Vec<u8> {
    let fold = |text: &str| text.to_lowercase().replace('\u{a0}', " ");
    name.as_encoded_bytes().utf8_chunks().flat_map(|it| [fold(it.valid()).as_bytes(), it.invalid()].concat()).collect()
}
