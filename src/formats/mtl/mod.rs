//! MTL libraries. tobj reads them once they are cleaned, since one odd line makes it give up or panic.

mod clean;
mod maps;
mod meaning;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use self::clean::Cleaned;
pub(super) use self::maps::MapStatement;
use super::files;
use crate::diagnostic::Diagnostic;
use crate::scene::Material;

/// A material whose pictures are yet to be read.
#[derive(Clone, Default)]
pub(super) struct Definition {
    pub material: Material,
    pub maps: Vec<MapStatement>,
}

/// Materials by name. Names are bytes, because they come in any code page.
pub(super) type Materials = HashMap<Vec<u8>, Definition>;

/// The files that an `mtllib` statement of `model` names, or else the names that lead nowhere.
pub(super) fn find<'a>(model: &Path, names: &'a [u8]) -> Vec<Result<PathBuf, &'a [u8]>> {
    let beside = |name: &'a [u8]| {
        let path = files::folder_of(model).join(files::written_path(name));
        if path.is_file() { Ok(path) } else { Err(name) }
    };
    // Nothing tells a name with spaces from a list of names.
    let whole = beside(names);
    let each: Vec<_> = words(names).map(beside).collect();
    if whole.is_ok() || each.iter().all(Result::is_err) { vec![whole] } else { each }
}

pub(super) fn read(path: &Path, warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    parse(path, &files::read_text(path)?, warnings)
}

fn parse(path: &Path, text: &[u8], warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    let Cleaned { text, entries, unreadable } = Cleaned::new(path, text);
    warnings.extend(unreadable);
    let (written, _) = tobj::load_mtl_buf(&mut text.as_bytes()).map_err(io::Error::other)?;
    let define = |(entry, written): (clean::Entry, _)| {
        let material = meaning::material(&written, &entry);
        (entry.name, Definition { material, maps: entry.maps })
    };
    Ok(entries.into_iter().zip(written).map(define).collect())
}

/// The words before a comment.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take_while(|word| word[0] != b'#')
}

fn number(word: &[u8]) -> Option<f32> {
    fast_float2::parse(word).ok().filter(|value: &f32| value.is_finite())
}
