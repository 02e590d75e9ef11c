//! What a file's name says.

use std::path::{Path, PathBuf};

pub(crate) fn names_a_script(path: &Path) -> bool {
    ends_with(path.as_os_str().as_encoded_bytes(), ".in")
}

pub(super) fn names_a_model(name: &[u8]) -> bool {
    [".obj", ".stl", ".ply"].iter().any(|extension| ends_with(name, extension))
}

/// In any letter case.
pub(super) fn ends_with(name: &[u8], extension: &str) -> bool {
    name[name.len().saturating_sub(extension.len())..].eq_ignore_ascii_case(extension.as_bytes())
}

/// A path as a file writes it, on whatever system it was made.
pub(super) fn written_path(name: &[u8]) -> PathBuf {
    String::from_utf8_lossy(name).replace('\\', "/").into()
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
