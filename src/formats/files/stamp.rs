//! Telling whether a file has been written since it was looked at.

use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

/// Held for the whole process, so that no reader can be called without it.
static FIRST_READ: OnceLock<Mutex<HashMap<PathBuf, Stamp>>> = OnceLock::new();

/// `None` for a file that is not there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stamp(Option<(SystemTime, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self::with(path.metadata().ok())
    }

    fn with(metadata: Option<Metadata>) -> Self {
        Self(metadata.and_then(|file| Some((file.modified().ok()?, file.len()))))
    }
}

fn first_read() -> Option<MutexGuard<'static, HashMap<PathBuf, Stamp>>> {
    Some(FIRST_READ.get()?.lock().unwrap_or_else(PoisonError::into_inner))
}

/// From now on, files are noted for [`is_as_first_read`].
pub(crate) fn note_files_as_read() {
    FIRST_READ.get_or_init(Mutex::default);
}

pub(crate) fn note(path: &Path, file: &File) {
    if let Some(mut stamps) = first_read() {
        stamps.entry(path.to_owned()).or_insert_with(|| Stamp::with(file.metadata().ok()));
    }
}

pub(crate) fn is_as_first_read(path: &Path) -> bool {
    first_read().and_then(|stamps| stamps.get(path).copied()).is_none_or(|first| first == Stamp::of(path))
}
