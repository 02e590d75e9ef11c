//! Naming a file that could not be read because it is plainly something else.

use std::io::Read;
use std::path::Path;

use super::Reading;
use super::files::names::{EXTENSIONS, ends_with, names_a_model};
use super::text::{MAX_TEXT_BYTES, without_utf8_mark};
use crate::base::diagnostic::Diagnostic;

const SAMPLE_BYTES: u64 = 512;

pub(super) fn error(path: &Path, reading: &Reading) -> Option<Diagnostic> {
    let mut start = Vec::new();
    let (file, length) = reading.files.is_regular(path).then(|| reading.files.open(path, u64::MAX))?.ok()?;
    file.take(SAMPLE_BYTES).read_to_end(&mut start).ok()?;
    let (kind, remedy) = kind_of(&start, length, reading.telling_name(path).as_os_str().as_encoded_bytes())?;
    let help = format!("{remedy}; tessray opens .{}", EXTENSIONS.join(", ."));
    Some(Diagnostic::error(path, format!("this seems to be {kind}")).with_help(help))
}

/// With a remedy.
fn kind_of(start: &[u8], length: u64, name: &[u8]) -> Option<(String, &'static str)> {
    let text = without_utf8_mark(start).trim_ascii_start();
    Some(match infer::get(start).map(|kind| kind.extension()) {
        _ if text.starts_with(b"version https://git-lfs") => {
            ("a Git LFS pointer, and not the file itself".into(), "fetch the file with `git lfs pull`")
        }
        _ if text.starts_with(b"ISO-10303-21") => {
            ("a STEP file, which holds no mesh".into(), "export a mesh from a CAD program")
        }
        Some("zip") if ends_with(name, ".3mf") => return None,
        Some(kind @ ("zip" | "gz" | "bz2" | "xz" | "zst" | "7z" | "rar")) => {
            (format!("a compressed file ({kind})"), "unpack it first")
        }
        Some("html") if !names_a_model(name) => ("a web page".into(), "download the file itself"),
        // Past the limit for a scene, that limit is the error.
        kind if !names_a_model(name) && length <= MAX_TEXT_BYTES && is_binary(start) => (
            format!("a binary file{}, and not a text file", kind.map(|kind| format!(" ({kind})")).unwrap_or_default()),
            "a model needs its extension, or --input-format",
        ),
        _ => return None,
    })
}

/// UTF-16 is not, although every other byte of it may be 0.
fn is_binary(start: &[u8]) -> bool {
    let has_controls = |first: usize| {
        let controls =
            start.iter().skip(first).step_by(2).filter(|it| it.is_ascii_control() && !it.is_ascii_whitespace());
        controls.count() > 1 + start.len() / 50
    };
    has_controls(0) && has_controls(1)
}
