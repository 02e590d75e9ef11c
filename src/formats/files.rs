//! Finding files, and reading them as text within a limit of size.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The most bytes of text that are held at once.
pub(super) const MAX_TEXT_BYTES: u64 = 256 << 20;

/// The file's bytes without a byte-order mark, and with marked UTF-16 turned into UTF-8.
pub(super) fn open_text(path: &Path, limit: u64) -> io::Result<impl Read + Send + use<>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large(limit));
    }
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file))
}

pub(super) fn read_text(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    // A pipe has no length to check beforehand.
    open_text(path, MAX_TEXT_BYTES)?.take(MAX_TEXT_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > MAX_TEXT_BYTES { Err(too_large(MAX_TEXT_BYTES)) } else { Ok(text) }
}

pub(super) fn too_large(limit: u64) -> io::Error {
    let limit = if limit >= 1 << 30 { format!("{} GiB", limit >> 30) } else { format!("{} MiB", limit >> 20) };
    io::Error::other(format!("it is larger than the limit of {limit}"))
}

/// The lines of `text`, which end at LF, CRLF or CR, with their numbers.
pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    (1..).zip(std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        text = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(line)
    }))
}

/// A path as a file writes it, on whatever system it was made.
pub(super) fn written_path(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).replace('\\', "/").into()
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) const LOOK_UP_HELP: &str =
    "it must be a regular file beside the scene, in a folder above it, or in the current folder";

/// The regular file `name` beside `scene`, in a folder above it, or in the current one.
pub(super) fn find_from_scene(scene: &Path, name: &Path) -> Option<PathBuf> {
    let folder = folder_of(scene);
    let whole = folder.canonicalize().unwrap_or_default();
    let folders = [folder].into_iter().chain(whole.ancestors().skip(1)).chain([Path::new("")]);
    folders.map(|folder| folder.join(name)).find(|path| path.is_file())
}
