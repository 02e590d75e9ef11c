//! What tells whether two region files are parts of one picture.
//!
//! Fingerprints are compared only between files of one version of tessray, so how they are made may change.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::engine::render::Settings;
use crate::formats::{Reading, Source, is_as_first_read};
use crate::scene::{Camera, Staging};

/// Of the input and every file that it names, wherever they lie.
pub(crate) fn fingerprint_of_source(input: &Path, source: &Source) -> io::Result<String> {
    let mut named = Vec::new();
    for path in &source.named_files {
        named.push((path.file_name(), digest(|out| copy(path, out))?));
    }
    named.sort_unstable();
    named.dedup();
    let whole = digest(|out| {
        write!(out, "{named:?}")?;
        // What came through a pipe cannot be read again.
        if input.is_file() { copy(input, out) } else { write!(out, "{:?}", source.content) }
    })?;
    Ok(format!("{whole:032x}"))
}

/// `settings` must give the picture's size. A camera is `rigged` if it does not come from the input.
pub(crate) fn fingerprint_of_flags(
    settings: &Settings,
    reading: &Reading,
    staging: &Staging,
    all_cameras: bool,
    rigged: Option<&Camera>,
) -> String {
    let settings = Settings { region: None, ..settings.clone() };
    let reading = Reading { deny_warnings: false, ..reading.clone() };
    format!("{:032x}", xxh3_128(format!("{:?}", (settings, reading, staging, all_cameras, rigged)).as_bytes()))
}

/// Fails unless these are the bytes that were parsed.
fn copy(path: &Path, out: &mut impl Write) -> io::Result<()> {
    io::copy(&mut File::open(path)?, out)?;
    if is_as_first_read(path) { Ok(()) } else { Err(io::Error::other(format!("{} has changed", path.display()))) }
}

fn digest(write: impl FnOnce(&mut BufWriter<Xxh3>) -> io::Result<()>) -> io::Result<u128> {
    let mut out = BufWriter::with_capacity(1 << 16, Xxh3::new());
    write(&mut out)?;
    Ok(out.into_inner().map_err(io::IntoInnerError::into_error)?.digest128())
}
