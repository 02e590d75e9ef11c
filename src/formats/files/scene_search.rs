//! Finding the files that a scene names, and guessing at those that it misspells.

use std::path::{Path, PathBuf};

use super::names::{folder_of, written_path};
use super::{Files, is_confined};
use crate::formats::nearest;
use crate::formats::spelling::suggesting;

const LOOK_UP_HELP: &str = "it must be a regular file beside the scene, in a folder above it, or in the current folder";

/// The regular file `name` beside `scene`, in a folder above it, or in the current one.
pub(crate) fn find_from_scene(files: &Files, scene: &Path, name: &[u8]) -> Option<PathBuf> {
    let name = written_path(name);
    folders_of_scene(files, scene).into_iter().map(|folder| folder.join(&name)).find(|path| files.may_be_named(path))
}

fn folders_of_scene(files: &Files, scene: &Path) -> Vec<PathBuf> {
    let folder = folder_of(scene);
    let whole = files.canonical(folder);
    [folder].into_iter().chain(whole.ancestors().skip(1)).chain([Path::new("")]).map(Path::to_owned).collect()
}

/// The remedy when [`find_from_scene`] finds nothing.
pub(crate) fn look_up_help(files: &Files, scene: &Path, name: &[u8]) -> String {
    let name = written_path(name);
    let beside = || similar(files, folder_of(scene), Path::new(name.file_name()?));
    let guess = folders_of_scene(files, scene).iter().find_map(|folder| similar(files, folder, &name)).or_else(beside);
    let confined = if is_confined() { ", and inside the folder given to --root" } else { "" };
    suggesting(guess, &format!("{LOOK_UP_HELP}{confined}"))
}

/// `name` with its last part changed to that of a file which is there, seen from `folder`.
pub(crate) fn similar(files: &Files, folder: &Path, name: &Path) -> Option<String> {
    const MAX_ENTRIES: usize = 10_000;
    let whole = folder.join(name);
    let entries = files.entries(folder_of(&whole)).take(MAX_ENTRIES);
    let entries = entries.filter(|entry| files.may_be_named(&folder_of(&whole).join(entry)));
    let mut names: Vec<_> = entries.filter_map(|entry| entry.into_string().ok()).collect();
    // A tie must not hang on the order of the folder.
    names.sort();
    let guess = nearest(name.file_name()?.as_encoded_bytes(), names)?;
    Some(name.with_file_name(guess).to_string_lossy().into_owned())
}
