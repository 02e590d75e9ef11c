//! The names of numbered and unfinished pictures.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Puts `frame` in place of each run of `#`, padded with zeros to the run's length.
pub(crate) fn numbered(pattern: &Path, frame: u32) -> PathBuf {
    let digits = frame.to_string();
    let number = |part: &str| {
        let (mut name, mut rest) = (String::new(), part);
        while let Some(start) = rest.find('#') {
            let after = rest[start..].trim_start_matches('#');
            let zeros = (rest.len() - start - after.len()).saturating_sub(digits.len());
            name.extend([&rest[..start], &"0".repeat(zeros), &digits]);
            rest = after;
        }
        OsString::from(name + rest)
    };
    pattern.iter().map(|part| part.to_str().map_or_else(|| part.to_owned(), number)).collect()
}

/// `out.png` becomes `out.partial.png`.
pub(crate) fn partial(path: &Path) -> PathBuf {
    let mut extension = OsString::from("partial.");
    extension.push(path.extension().unwrap_or_default());
    path.with_extension(extension)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_of_hashes_becomes_the_padded_frame_number() {
        assert_eq!(numbered(Path::new("take#/é-###.png"), 12), Path::new("take12/é-012.png"));
        assert_eq!(numbered(Path::new("/a/../plain.png"), 1), Path::new("/a/../plain.png"));
    }
}
