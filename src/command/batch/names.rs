//! The names of outputs.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use super::InputFile;
use crate::formats::{STANDARD_STREAM, folder_of};

const PASS: &[u8] = b"{pass}";

/// An output's path, with places for the input's name and folder, and for the frame's number.
pub(crate) struct Pattern(pub PathBuf);

impl Pattern {
    pub fn is_numbered(&self) -> bool {
        self.pieces().any(|piece| piece[0] == b'#')
    }

    pub fn is_standard_output(&self) -> bool {
        self.0 == Path::new(STANDARD_STREAM)
    }

    /// Those in braces that stand for nothing.
    pub fn unknown_words(&self) -> impl Iterator<Item = String> {
        let is_unknown = |piece: &&[u8]| {
            piece[0] == b'{' && piece.len() > 1 && filling(piece, &InputFile::named(PathBuf::new())).is_none()
        };
        self.pieces().filter(is_unknown).map(|word| String::from_utf8_lossy(word).into())
    }

    /// Words in braces, runs of `#`, and single bytes.
    fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = bytes_of(&self.0);
        std::iter::from_fn(move || {
            let length = match rest {
                [b'{', b'#', b'}', ..] => 3,
                [b'{', word @ ..] => {
                    match word.iter().position(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_') {
                        Some(end @ 1..) if word[end] == b'}' => end + 2,
                        _ => 1,
                    }
                }
                [b'#', ..] => rest.iter().take_while(|&&byte| byte == b'#').count(),
                _ => 1,
            };
            rest.split_off(..length)
        })
    }

    pub fn has_place_for_pass(&self) -> bool {
        self.pieces().any(|piece| piece == PASS)
    }

    pub fn for_pass(&self, name: &str) -> Self {
        let pieces = self.pieces().flat_map(|piece| if piece == PASS { name.as_bytes() } else { piece });
        Self(path_of(pieces.copied().collect()))
    }

    /// What takes a place is plain text, even if it holds a `#` or a `{name}`.
    pub fn path(&self, input: &InputFile, frame: u32) -> PathBuf {
        let mut path = Vec::new();
        for piece in self.pieces() {
            match filling(piece, input) {
                Some(text) => path.extend(bytes_of(&text)),
                None if piece[0] == b'#' => {
                    let digits = frame.to_string();
                    path.resize(path.len() + piece.len().saturating_sub(digits.len()), b'0');
                    path.extend(digits.bytes());
                }
                None => path.extend(piece),
            }
        }
        path_of(path)
    }
}

fn filling(word: &[u8], input: &InputFile) -> Option<PathBuf> {
    Some(match word {
        b"{name}" if **input == *Path::new(STANDARD_STREAM) => "stdin".into(),
        b"{name}" => input.file_stem().unwrap_or_default().into(),
        b"{ext}" => input.extension().unwrap_or_default().into(),
        b"{dir}" => folder_of(input).into(),
        b"{rel}" => input.relative_folder(),
        b"{#}" => "#".into(),
        _ => return None,
    })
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
            ("{rel}/C{#} {{name}}.{ext}-##.png", "x/a.STL", "./C# {a}.STL-12.png"),
        ] {
            assert_eq!(Pattern(pattern.into()).path(&InputFile::named(input.into()), 12), Path::new(expected));
        }
    }
}
