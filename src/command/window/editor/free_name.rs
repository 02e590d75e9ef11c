//! Saving under a name that no file has.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Lets `write` make a file in `folder` whose name is the stem of `like` and an `ending`: that of the first number that
/// is free, from 1.
pub(super) fn save(
    folder: &Path,
    like: &Path,
    ending: impl Fn(u32) -> String,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let mut name = like.file_stem().unwrap_or_default().to_owned();
        name.push(ending(number));
        let path = folder.join(name);
        // The empty file holds the name against any other program, until the real one replaces it.
        match File::create_new(&path).map(drop) {
            Ok(()) => return write(&path).inspect_err(|_| _ = fs::remove_file(&path)).map(|()| path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
}

/// A scene beside another file: `<stem><mark>.rt`, or else `<stem><mark>-2.rt` and so on.
pub(super) fn save_scene(beside: &Path, mark: &str, text: &[u8]) -> io::Result<PathBuf> {
    let ending = |number| if number == 1 { format!("{mark}.rt") } else { format!("{mark}-{number}.rt") };
    save(beside.parent().unwrap_or(Path::new("")), beside, ending, |path| fs::write(path, text))
}
