//! Finding files, and reading them as text within a limit of size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::spelling;

/// The most bytes of text that are held at once.
pub(super) const MAX_TEXT_BYTES: u64 = 256 << 20;

/// Held for the whole process, so that no reader can be called without it.
static ROOT: OnceLock<PathBuf> = OnceLock::new();

/// From now on, a file that another file names counts as missing unless it is inside `folder`.
pub(crate) fn confine_named_files(folder: &Path) -> io::Result<()> {
    let folder = folder.canonicalize()?;
    if !folder.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    ROOT.set(folder).map_err(|_| io::Error::other("there is a root already"))
}

/// Whether a file may name `path`: it is a regular file, and inside the root once links and `..` are followed.
pub(super) fn may_be_named(path: &Path) -> bool {
    path.is_file() && ROOT.get().is_none_or(|root| path.canonicalize().is_ok_and(|path| path.starts_with(root)))
}

/// `path`, if a file may name it.
pub(super) fn named(path: &Path) -> io::Result<&Path> {
    if may_be_named(path) { Ok(path) } else { Err(io::Error::new(io::ErrorKind::NotFound, "it cannot be found")) }
}

/// The file's bytes without a byte-order mark, and with marked UTF-16 turned into UTF-8.
pub(super) fn open_text(path: &Path, limit: u64) -> io::Result<impl Read + Send + use<>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large(limit));
    }
    Ok(decoded(file))
}

/// [`open_text`], for bytes from anywhere.
pub(super) fn decoded<R: Read>(bytes: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// The text of a file that another file names.
pub(super) fn read_text(path: &Path) -> io::Result<Vec<u8>> {
    read_input(named(path)?)
}

/// The text of a file that the user names, which may be anywhere, and may be a pipe.
pub(super) fn read_input(path: &Path) -> io::Result<Vec<u8>> {
    read_within_limit(open_text(path, MAX_TEXT_BYTES)?)
}

/// [`read_input`], for bytes from anywhere.
pub(crate) fn read_stream(bytes: impl Read) -> io::Result<Vec<u8>> {
    read_within_limit(decoded(bytes))
}

/// A pipe has no length to check beforehand.
fn read_within_limit(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    reader.take(MAX_TEXT_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > MAX_TEXT_BYTES { Err(too_large(MAX_TEXT_BYTES)) } else { Ok(text) }
}

/// Only a regular file is looked at, since what is read from a pipe is gone.
pub(super) fn has_byte_order_mark(path: &Path) -> bool {
    let mut start = [0; 3];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(start, [0xef, 0xbb, 0xbf] | [0xff, 0xfe, _] | [0xfe, 0xff, _])
}

/// As much of the line `number` of a regular file as a message can show.
pub(super) fn start_of_line(path: &Path, number: usize) -> Option<Vec<u8>> {
    const MAX_BYTES: u64 = 1024;
    let mut reader = BufReader::with_capacity(64 << 10, open_text(path.is_file().then_some(path)?, u64::MAX).ok()?);
    let (mut reached, mut follows_cr) = (1, false);
    while reached < number {
        let block = reader.fill_buf().ok().filter(|block| !block.is_empty())?;
        let mut used = block.len();
        for at in memchr::memchr2_iter(b'\n', b'\r', block) {
            let is_after_cr = at.checked_sub(1).map_or(follows_cr, |before| block[before] == b'\r');
            reached += usize::from(block[at] == b'\r' || !is_after_cr);
            if reached == number {
                used = at + 1;
                break;
            }
        }
        follows_cr = block[used - 1] == b'\r';
        reader.consume(used);
    }
    let mut text = Vec::new();
    reader.take(MAX_BYTES).read_to_end(&mut text).ok()?;
    let text = text.strip_prefix(b"\n").filter(|_| follows_cr).unwrap_or(&text);
    lines(text).next().map(|(_, line)| line.to_owned())
}

pub(super) fn too_large(limit: u64) -> io::Error {
    let limit = if limit >= 1 << 30 { format!("{} GiB", limit >> 30) } else { format!("{} MiB", limit >> 20) };
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {limit}"))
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

const LOOK_UP_HELP: &str = "it must be a regular file beside the scene, in a folder above it, or in the current folder";

/// The regular file `name` beside `scene`, in a folder above it, or in the current one.
pub(super) fn find_from_scene(scene: &Path, name: &Path) -> Option<PathBuf> {
    folders_of_scene(scene).into_iter().map(|folder| folder.join(name)).find(|path| may_be_named(path))
}

fn folders_of_scene(scene: &Path) -> Vec<PathBuf> {
    let folder = folder_of(scene);
    let whole = folder.canonicalize().unwrap_or_default();
    [folder].into_iter().chain(whole.ancestors().skip(1)).chain([Path::new("")]).map(Path::to_owned).collect()
}

/// The remedy when [`find_from_scene`] finds nothing.
pub(super) fn look_up_help(scene: &Path, name: &[u8]) -> String {
    let name = written_path(name);
    let beside = || similar(folder_of(scene), Path::new(name.file_name()?));
    let guess = folders_of_scene(scene).iter().find_map(|folder| similar(folder, &name)).or_else(beside);
    let confined = if ROOT.get().is_some() { ", and inside the folder given to --root" } else { "" };
    spelling::suggesting(guess, &format!("{LOOK_UP_HELP}{confined}"))
}

/// `name` with its last part changed to that of a file which is there, seen from `folder`.
pub(super) fn similar(folder: &Path, name: &Path) -> Option<String> {
    const MAX_ENTRIES: usize = 10_000;
    let entries = folder_of(&folder.join(name)).read_dir().ok()?.take(MAX_ENTRIES).flatten();
    let files = entries.filter(|entry| may_be_named(&entry.path()));
    let mut names: Vec<_> = files.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    // A tie must not hang on the order of the folder.
    names.sort();
    let nearest = spelling::nearest(name.file_name()?.as_encoded_bytes(), names)?;
    Some(name.with_file_name(nearest).to_string_lossy().into_owned())
}
