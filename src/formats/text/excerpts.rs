//! The line of a file that a message points at.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::{lines, open_text};
use crate::base::diagnostic::Diagnostic;
use crate::formats::Files;

/// A mesh is too large to keep as text, so a line that is to be shown is read again.
pub(crate) fn with_its_line(files: &Files, diagnostic: Diagnostic) -> Diagnostic {
    let Some(number) = diagnostic.line().filter(|_| diagnostic.excerpt().is_none()) else { return diagnostic };
    match start_of_line(files, diagnostic.file(), number) {
        Some(text) => diagnostic.at(number, text.trim_ascii(), 0..text.trim_ascii().len()),
        None => diagnostic,
    }
}

/// As much of the line `number` of a regular file as a message can show.
fn start_of_line(files: &Files, path: &Path, number: usize) -> Option<Vec<u8>> {
    const MAX_BYTES: u64 = 1024;
    let file = open_text(files, files.is_regular(path).then_some(path)?, u64::MAX).ok()?;
    let mut reader = BufReader::with_capacity(64 << 10, file);
    let mut reached = 1;
    let mut follows_cr = false;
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
