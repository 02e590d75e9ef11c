//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::formats::STANDARD_STREAM;

const BUFFER_BYTES: usize = 1 << 16;

/// The temporary files of this process, for when it must quit in the middle of writing them. Only the command lists
/// them: a library's user may fork, and the child would wait for ever on a lock that was held just then.
static UNFINISHED: OnceLock<Mutex<Vec<PathBuf>>> = OnceLock::new();

fn unfinished() -> Option<MutexGuard<'static, Vec<PathBuf>>> {
    Some(UNFINISHED.get()?.lock().unwrap_or_else(PoisonError::into_inner))
}

/// A temporary file that is to become its destination. Dropping it removes the file.
pub(crate) struct Draft {
    pub file: File,
    /// `None` once it has no name of its own, as it never has if it is to be poured into a pipe or a device.
    temporary: Option<PathBuf>,
    destination: PathBuf,
}

impl Draft {
    /// The destination `-` is standard output. A link is written through, and a file keeps its permissions.
    pub fn new(destination: &Path) -> io::Result<Self> {
        let earlier = destination.metadata().ok();
        if destination == STANDARD_STREAM || earlier.as_ref().is_some_and(|it| !it.is_file() && !it.is_dir()) {
            return Ok(Self { file: tempfile::tempfile()?, temporary: None, destination: destination.to_owned() });
        }
        if earlier.as_ref().is_some_and(Metadata::is_dir) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let destination = end_of_links(destination)?;
        let folder = destination.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        let mut unfinished = unfinished();
        // tempfile's own way of opening would make the picture private to its owner.
        let made = tempfile::Builder::new().prefix(".tessray-").make_in(folder, |name| File::create_new(name))?;
        let (file, temporary) = made.keep()?;
        unfinished.iter_mut().for_each(|unfinished| unfinished.push(temporary.clone()));
        // Some file systems have none to set.
        _ = earlier.map(|earlier| file.set_permissions(earlier.permissions()));
        Ok(Self { file, temporary: Some(temporary), destination })
    }

    /// Gives the file its real name, or pours it out.
    pub fn finish(mut self) -> io::Result<()> {
        let Some(temporary) = &self.temporary else { return self.pour() };
        // NFS tells of a full disk only when a descriptor is closed, and dropping one ignores that.
        #[cfg(unix)]
        nix::unistd::close(self.file.try_clone()?)?;
        fs::rename(temporary, &self.destination)?;
        self.unlist();
        Ok(())
    }

    fn pour(&mut self) -> io::Result<()> {
        self.file.rewind()?;
        if self.destination != Path::new(STANDARD_STREAM) {
            return io::copy(&mut self.file, &mut File::options().write(true).open(&self.destination)?).map(drop);
        }
        let mut out = io::stdout().lock();
        io::copy(&mut self.file, &mut out)?;
        out.flush()
    }

    fn unlist(&mut self) {
        if let (Some(temporary), Some(mut unfinished)) = (self.temporary.take(), unfinished()) {
            unfinished.retain(|path| *path != temporary);
        }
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
        // Whatever made the writing fail is the error to report.
        _ = self.temporary.as_ref().map(fs::remove_file);
        self.unlist();
    }
}

/// The file that a path leads to, which need not be there yet.
fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = path.parent().unwrap_or(Path::new("")).join(target);
    }
    Err(io::Error::other("its links go round in a circle"))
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
