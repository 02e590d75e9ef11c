//! Finds the files that a model and its libraries name, by paths that held on the author's machine.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::words::words;
use crate::formats::Files;
use crate::formats::names::{ends_with, folder_of, written_path};

/// How many of a path's last parts may have travelled with the model.
const MOST_PARTS: usize = 3;

pub(in crate::formats) struct LookUp {
    files: Files,
    /// The entries of each folder that was searched, by their folded names: `None` where two share one.
    folders: HashMap<PathBuf, HashMap<String, Option<OsString>>>,
}

impl LookUp {
    pub fn new(files: &Files) -> Self {
        Self { files: files.clone(), folders: HashMap::new() }
    }

    /// The files that an `mtllib` statement of `model` names, or else the names that lead nowhere.
    pub fn libraries<'a>(&mut self, model: &Path, names: &'a [u8]) -> Vec<Result<PathBuf, &'a [u8]>> {
        // Nothing but the extension tells a name with spaces from a list of names.
        for reading in [split_after_extensions(names), vec![names], words(names).collect()] {
            let found: Vec<_> = reading.into_iter().map(|name| self.file(model, name).ok_or(name)).collect();
            if found.iter().any(Result::is_ok) {
                return found;
            }
        }
        vec![Err(names)]
    }

    /// The file that `namer` calls `name`: by the whole path or else its last parts, in any letter case.
    pub(super) fn file(&mut self, namer: &Path, name: &[u8]) -> Option<PathBuf> {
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

    fn entry(&mut self, folder: PathBuf, name: &OsStr) -> Option<PathBuf> {
        let exact = folder.join(name);
        if self.files.may_exist(&exact) {
            return Some(exact);
        }
        let entries = self.folders.entry(folder.clone()).or_insert_with(|| {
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
fn folded(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase().replace('\u{a0}', " ")
}

fn split_after_extensions(names: &[u8]) -> Vec<&[u8]> {
    let is_end = |&at: &usize| names[at].is_ascii_whitespace() && ends_with(&names[..at], ".mtl");
    let ends = (0..names.len()).filter(is_end).chain([names.len()]);
    ends.scan(0, |start, end| Some(names[std::mem::replace(start, end)..end].trim_ascii())).collect()
}
