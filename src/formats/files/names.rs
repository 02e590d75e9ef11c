//! What a file's name says.

use std::path::{Path, PathBuf};

const MODEL_FORMATS: [(&str, ModelFormat); 8] = [
    ("glb", ModelFormat::Gltf),
    ("gltf", ModelFormat::Gltf),
    ("obj", ModelFormat::Obj),
    ("stl", ModelFormat::Stl),
    ("ply", ModelFormat::Ply),
    ("3mf", ModelFormat::ThreeMf),
    ("fbx", ModelFormat::Fbx),
    ("off", ModelFormat::Off),
];

/// Of the files that open by themselves: scenes, scripts and models.
pub(crate) const EXTENSIONS: [&str; 2 + MODEL_FORMATS.len()] = {
    let mut all = [""; _];
    (all[0], all[1]) = ("rt", "in");
    let mut at = 0;
    while at < MODEL_FORMATS.len() {
        all[2 + at] = MODEL_FORMATS[at].0;
        at += 1;
    }
    all
};

pub(crate) fn names_a_script(path: &Path) -> bool {
    ends_with(path.as_os_str().as_encoded_bytes(), ".in")
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ModelFormat {
    Obj,
    Stl,
    Ply,
    Off,
    Gltf,
    Fbx,
    ThreeMf,
}

impl ModelFormat {
    pub fn of(name: &[u8]) -> Option<Self> {
        let extension = &name[memchr::memrchr(b'.', name)? + 1..];
        let known = MODEL_FORMATS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known.as_bytes()));
        known.map(|&(_, format)| format)
    }
}

pub(crate) fn names_a_model(name: &[u8]) -> bool {
    ModelFormat::of(name).is_some()
}

pub(crate) fn may_name_files(path: &Path) -> bool {
    let format = ModelFormat::of(path.as_os_str().as_encoded_bytes());
    !matches!(format, Some(ModelFormat::Stl | ModelFormat::Off | ModelFormat::ThreeMf))
}

/// In any letter case.
pub(crate) fn ends_with(name: &[u8], extension: &str) -> bool {
    name[name.len().saturating_sub(extension.len())..].eq_ignore_ascii_case(extension.as_bytes())
}

/// A path as a file writes it, on whatever system it was made.
pub(crate) fn written_path(name: &[u8]) -> PathBuf {
    let name: Vec<u8> = name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(name).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&name).into_owned().into();
}

/// That of a bare name is `.`, and never empty.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
