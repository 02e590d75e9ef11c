//! The files of a run, named one by one or found in folders.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

#[derive(Clone)]
pub(crate) struct InputFile {
    path: PathBuf,
    /// How many folders lie between it and the one that was named.
    depth: usize,
}

impl Deref for InputFile {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl InputFile {
    pub fn named(path: PathBuf) -> Self {
        Self { path, depth: 0 }
    }

    /// The files below a folder that are wanted, in the byte order of their paths. A folder that has none or cannot be
    /// listed stands for itself, so that opening it says what is wrong.
    pub fn below(folder: &Path, is_wanted: fn(&Path) -> bool) -> Vec<Self> {
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let input = |entry: Result<DirEntry, walkdir::Error>| match entry {
            Ok(entry) => (is_wanted(entry.path()) && entry.path().is_file())
                .then(|| Self { depth: entry.depth() - 1, path: entry.into_path() }),
            Err(error) => error.path().map(|path| Self::named(path.to_owned())),
        };
        let mut files: Vec<_> = WalkDir::new(folder).into_iter().filter_entry(is_shown).filter_map(input).collect();
        files.sort_unstable_by(|a, b| a.as_os_str().as_encoded_bytes().cmp(b.as_os_str().as_encoded_bytes()));
        if files.is_empty() { vec![Self::named(folder.to_owned())] } else { files }
    }

    /// Its folder, from the one that was named.
    pub fn relative_folder(&self) -> PathBuf {
        let folders = self.iter().skip(self.iter().count().saturating_sub(1 + self.depth)).take(self.depth);
        if self.depth == 0 { ".".into() } else { folders.collect() }
    }
}
