//! Saving the window's picture under a name that no file has.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::film::Image;

/// Writes `<stem>-NNN.png` in `folder`, with the first number that is free.
pub(super) fn save(image: &Image, folder: &Path, scene: &Path) -> io::Result<PathBuf> {
    let mut number = 0;
    loop {
        number += 1;
        let mut name = scene.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number:03}.png"));
        let path = folder.join(name);
        // The empty file holds the name against any other program, until the picture replaces it.
        match File::create_new(&path).map(drop) {
            Ok(()) => return image.save(&path).inspect_err(|_| _ = fs::remove_file(&path)).map(|()| path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
        }
    }
}
