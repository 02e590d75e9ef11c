//! What a file's name says.

use std::path::{Path, PathBuf};

/// Of the files that open by themselves.
pub(crate) const EXTENSIONS: [&str; 10] = ["rt", "in", "glb", "gltf", "obj", "stl", "ply", "3mf", "fbx", "off"];

pub(crate) fn names_a_script(path: &Path) -> bool {
    ends_with(path.as_os_str().as_encoded_bytes(), ".in")
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ModelFormat {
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
        let formats = [
            (".obj", Self::Obj),
            (".stl", Self::Stl),
            (".ply", Self::Ply),
            (".off", Self::Off),
            (".gltf", Self::Gltf),
            (".glb", Self::Gltf),
            (".fbx", Self::Fbx),
            (".3mf", Self::ThreeMf),
        ];
        formats.into_iter().find(|(extension, _)| ends_with(name, extension)).map(|(_, format)| format)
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
pub(super) fn ends_with(name: &[u8], extension: &str) -> bool {
    name[name.len().saturating_sub(extension.len())..].eq_ignore_ascii_case(extension.as_bytes())
}

/// A path as a file writes it, on whatever system it was made.
pub(super) fn written_path(name: &[u8]) -> PathBuf {
    let name: Vec<u8> = name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(name).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&name).into_owned().into();
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
