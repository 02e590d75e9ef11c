//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

const BUFFER_BYTES: usize = 1 << 16;

/// The temporary files of this process, for when it must quit in the middle of writing them. Only the command lists
/// them: a library's user may fork, and the child would wait for ever on a lock that was held just then.
static UNFINISHED: OnceLock<Mutex<Vec<PathBuf>>> = OnceLock::new();

fn unfinished() -> Option<MutexGuard<'static, Vec<PathBuf>>> {
    Some(UNFINISHED.get()?.lock().unwrap_or_else(PoisonError::into_inner))
}

/// A temporary file beside its destination. Dropping it removes the file.
pub(crate) struct Draft {
    pub file: File,
    temporary: PathBuf,
    destination: PathBuf,
    is_finished: bool,
}

impl Draft {
    pub fn new(destination: &Path) -> io::Result<Self> {
        let folder = destination.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        let mut unfinished = unfinished();
        // tempfile's own way of opening would make the picture private to its owner.
        let made = tempfile::Builder::new().prefix(".tessray-").make_in(folder, |name| File::create_new(name))?;
        let (file, temporary) = made.keep()?;
        unfinished.iter_mut().for_each(|unfinished| unfinished.push(temporary.clone()));
        Ok(Self { file, temporary, destination: destination.to_owned(), is_finished: false })
    }

    /// Gives the file its real name.
    pub fn finish(mut self) -> io::Result<()> {
        fs::rename(&self.temporary, &self.destination)?;
        self.is_finished = true;
        Ok(())
    }

    /// From now on, drafts are listed for [`Self::abandon_all`].
    #[cfg(feature = "cli")]
    pub fn list_all() {
        UNFINISHED.get_or_init(Mutex::default);
    }

    /// Removes every draft of the process. While the result lives, no other can be started.
    #[cfg(feature = "cli")]
    #[must_use]
    pub fn abandon_all() -> impl Sized {
        let unfinished = unfinished();
        unfinished.iter().flat_map(|paths| paths.iter()).for_each(|path| _ = fs::remove_file(path));
        unfinished
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        unfinished.iter_mut().for_each(|unfinished| unfinished.retain(|path| *path != self.temporary));
        if !self.is_finished {
            // Whatever made the writing fail is the error to report.
            _ = fs::remove_file(&self.temporary);
        }
    }
}

/// Lets `write` fill a [`Draft`], and then finishes it.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let draft = Draft::new(path)?;
    {
        let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, &draft.file);
        write(&mut buffered)?;
        buffered.flush()?;
    }
    draft.finish()
}
