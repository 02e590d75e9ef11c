//! A list of inputs, one a line.

use std::io::{self, Read};
use std::path::PathBuf;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::names::path_of;

const MOST_BYTES: u64 = 256 << 20;

/// Blank lines are skipped. Any other is a name, to the letter, since a name may hold spaces or start with `#`.
pub(crate) fn read_list(list: impl Read) -> io::Result<Vec<PathBuf>> {
    let mut text = Vec::new();
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(list);
    if decoded.take(MOST_BYTES + 1).read_to_end(&mut text)? as u64 > MOST_BYTES {
        return Err(io::Error::other("it is larger than the limit of 256 MiB"));
    }
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r'));
    Ok(lines.filter(|line| !line.trim_ascii().is_empty()).map(|line| path_of(line.to_owned())).collect())
}
