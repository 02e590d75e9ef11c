//! Files as text: their encodings, lines, words and numbers.

pub(super) mod excerpts;
pub(super) mod numbers;
pub(super) mod stream;
pub(super) mod words;

use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::files::{Files, too_large};

/// The most bytes of text that are held at once.
pub(super) const MAX_TEXT_BYTES: u64 = 256 << 20;

/// The file's bytes without a byte-order mark, and with marked UTF-16 turned into UTF-8.
pub(super) fn open_text(files: &Files, path: &Path, limit: u64) -> io::Result<impl Read + Send + use<>> {
    Ok(decoded(files.open(path, limit)?.0))
}

/// [`open_text`], for bytes from anywhere.
pub(super) fn decoded<R: Read>(bytes: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// The text of a file that another file names.
pub(super) fn read_text(files: &Files, path: &Path) -> io::Result<Vec<u8>> {
    read_input(files, files.named(path)?)
}

/// The text of a file that the user names, which may be anywhere, and may be a pipe.
pub(super) fn read_input(files: &Files, path: &Path) -> io::Result<Vec<u8>> {
    read_within_limit(open_text(files, path, MAX_TEXT_BYTES)?)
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

pub(super) fn without_utf8_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)
}

/// Only a regular file is looked at, since what is read from a pipe is gone.
pub(super) fn has_byte_order_mark(files: &Files, path: &Path) -> bool {
    let mut start = [0; 3];
    files.is_regular(path)
        && files.open(path, u64::MAX).and_then(|(mut file, _)| file.read_exact(&mut start)).is_ok()
        && matches!(start, [0xef, 0xbb, 0xbf] | [0xff, 0xfe, _] | [0xfe, 0xff, _])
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
