//! MTL libraries. tobj reads them once they are cleaned, since one odd line makes it give up or panic.

mod clean;
mod look_up;
mod maps;
mod meaning;
#[cfg(test)]
mod tests;
pub(super) mod words;

use std::collections::HashMap;
use std::io;
use std::path::Path;

use self::clean::Cleaned;
pub(super) use self::look_up::LookUp;
pub(super) use self::maps::MapStatement;
use super::Files;
use super::text::read_text;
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

pub(super) fn read(files: &Files, path: &Path, warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    parse(path, &read_text(files, path)?, warnings)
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
