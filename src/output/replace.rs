//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

const BUFFER_BYTES: usize = 1 << 16;

/// Lets `write` fill a temporary file beside `path`, and then renames it. A failure removes the temporary file.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    // tempfile's own way of opening would make the picture private to its owner.
    let temporary = tempfile::Builder::new().prefix(".tessray-").make_in(folder, |name| File::create_new(name))?;
    {
        let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, temporary.as_file());
        write(&mut buffered)?;
        buffered.flush()?;
    }
    temporary.persist(path)?;
    Ok(())
}
