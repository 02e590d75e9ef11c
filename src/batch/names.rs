//! The names of outputs.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

const PASS: &[u8] = b"{pass}";

/// An output's path, with places for the input's name and folder, and for the frame's number.
pub(crate) struct Pattern(pub PathBuf);

impl Pattern {
    pub fn is_numbered(&self) -> bool {
        bytes_of(&self.0).contains(&b'#')
    }

    pub fn has_place_for_pass(&self) -> bool {
        memchr::memmem::find(bytes_of(&self.0), PASS).is_some()
    }

    pub fn for_pass(&self, name: &str) -> Self {
        let mut bytes = bytes_of(&self.0).to_owned();
        while let Some(at) = memchr::memmem::find(&bytes, PASS) {
            bytes.splice(at..at + PASS.len(), name.bytes());
        }
        Self(path_of(bytes))
    }

    /// What takes a place is plain text, even if it holds a `#` or a `{name}`.
    pub fn path(&self, input: &Path, frame: u32) -> PathBuf {
        let (mut path, mut rest) = (Vec::new(), bytes_of(&self.0));
        while let [first, others @ ..] = rest {
            rest = if let Some(after) = rest.strip_prefix(b"{name}") {
                path.extend(input.file_stem().unwrap_or_default().as_encoded_bytes());
                after
            } else if let Some(after) = rest.strip_prefix(b"{dir}") {
                let folder = input.parent().filter(|folder| !folder.as_os_str().is_empty());
                path.extend(bytes_of(folder.unwrap_or(Path::new("."))));
                after
            } else if *first == b'#' {
                let width = rest.iter().take_while(|&&byte| byte == b'#').count();
                let digits = frame.to_string();
                path.extend(std::iter::repeat_n(b'0', width.saturating_sub(digits.len())).chain(digits.bytes()));
                &rest[width..]
            } else {
                path.push(*first);
                others
            };
        }
        path_of(path)
    }
}

/// `out.png` becomes `out.partial.png`.
pub(crate) fn partial(path: &Path) -> PathBuf {
    let mut extension = OsString::from("partial.");
    extension.push(path.extension().unwrap_or_default());
    path.with_extension(extension)
}

/// The way to `file` from the folder of another, with slashes on every system.
pub(crate) fn beside(other: &Path, file: &Path) -> String {
    let [from, to] = [other, file].map(|path| real_folder(path.parent().unwrap_or(Path::new(""))));
    let way = pathdiff::diff_paths(&to, from).unwrap_or(to).join(file.file_name().unwrap_or_default());
    way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Which input is to write which file.
#[derive(Default)]
pub(crate) struct Claims {
    /// By a hash of the file's real path, which is far smaller than the path.
    owners: HashMap<u128, usize>,
    /// The last folder that was looked up, as written and as it really is.
    folder: Option<(PathBuf, PathBuf)>,
}

impl Claims {
    /// Gives the other input that has claimed the same file, however its path is spelt.
    pub fn claim(&mut self, output: &Path, input: usize) -> Option<usize> {
        let folder = output.parent().unwrap_or(Path::new(""));
        self.folder.take_if(|(written, _)| written != folder);
        let (_, real) = self.folder.get_or_insert_with(|| (folder.to_owned(), real_folder(folder)));
        let mut path = real.join(output.file_name().unwrap_or_default()).into_os_string();
        // Their usual file systems ignore letter case.
        if cfg!(any(target_os = "macos", windows)) {
            path.make_ascii_lowercase();
        }
        Some(*self.owners.entry(xxh3_128(path.as_encoded_bytes())).or_insert(input)).filter(|&owner| owner != input)
    }
}

/// With links followed and `..` resolved, even where folders are yet to be made.
fn real_folder(folder: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for component in Path::new(".").join(folder).components() {
        match component {
            Component::ParentDir => _ = real.pop(),
            other => real.push(other),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

#[cfg(unix)]
pub(super) fn path_of(bytes: Vec<u8>) -> PathBuf {
    <OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(not(unix))]
pub(super) fn path_of(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_filled_once() {
        for (pattern, input, expected) in [
            ("take#/é-###.png", "a.rt", "take12/é-012.png"),
            ("/a/../plain.png", "a.rt", "/a/../plain.png"),
            ("{dir}/{name}-#.png", "x#/{dir}#.v1.obj", "x#/{dir}#.v1-12.png"),
            ("{dir}/{name}{other}.png", "a.obj", "./a{other}.png"),
        ] {
            assert_eq!(Pattern(pattern.into()).path(Path::new(input), 12), Path::new(expected));
        }
    }
}
