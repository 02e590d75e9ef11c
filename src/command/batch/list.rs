//! A list of inputs, one a line.

use std::io::{self, Read};
use std::path::PathBuf;

use super::names::path_of;
use crate::formats::read_stream;

/// Blank lines are skipped. Any other is a name, to the letter, since a name may hold spaces or start with `#`.
pub(crate) fn read_list(list: impl Read) -> io::Result<Vec<PathBuf>> {
    let text = read_stream(list)?;
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r'));
    Ok(lines.filter(|line| !line.trim_ascii().is_empty()).map(|line| path_of(line.to_owned())).collect())
}
