//! The files that a command is given: by name, in folders, in a list, or through standard input.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::failure::Failure;
use crate::command::batch::{InputFile, read_list};
use crate::formats::{EXTENSIONS, Files, Reading, STANDARD_STREAM};

pub(super) fn opens_alone(path: &Path) -> bool {
    path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Of a folder's files, only those that are wanted. Standard input is read now, if it is among them.
pub(super) fn gather(
    named: &[PathBuf],
    list: Option<&Path>,
    is_wanted: fn(&Path) -> bool,
    reading: &mut Reading,
) -> Result<Vec<InputFile>, Failure> {
    let is_piped = named.iter().any(|path| path == Path::new(STANDARD_STREAM));
    if is_piped && list.is_some_and(|list| list == STANDARD_STREAM) {
        return Err(Failure::usage("standard input cannot be both a file and the list of --files-from"));
    }
    named.iter().filter(|_| is_piped).try_for_each(|path| take_if_piped(path, reading))?;
    let listed = list.map_or(Ok(Vec::new()), listed)?;
    let expanded = |path: PathBuf| match path.is_dir() && !(is_piped && path == Path::new(STANDARD_STREAM)) {
        true => InputFile::below(&path, is_wanted),
        false => vec![InputFile::named(path)],
    };
    Ok(named.iter().cloned().chain(listed).flat_map(expanded).collect())
}

/// Reads standard input, if that is what the path stands for.
pub(super) fn take_if_piped(path: &Path, reading: &mut Reading) -> Result<(), Failure> {
    if path != STANDARD_STREAM || matches!(reading.files, Files::Piped(_)) {
        return Ok(());
    }
    if reading.format.is_none() {
        return Err(Failure::usage("standard input has no extension; give its format, as in --input-format stl"));
    }
    reading.files = Files::with_standard_input()
        .map_err(|error| Failure::problem(format!("cannot read standard input: {error}"), "name a file instead"))?;
    Ok(())
}

fn listed(list: &Path) -> Result<Vec<PathBuf>, Failure> {
    let listed = if list == STANDARD_STREAM { read_list(io::stdin()) } else { File::open(list).and_then(read_list) };
    listed.map_err(|error| {
        Failure::problem(
            format!("cannot read {}: {error}", list.display()),
            "--files-from takes a list, one input a line",
        )
    })
}
