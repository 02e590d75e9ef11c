//! MTL libraries. tobj reads them once they are cleaned, since one odd line makes it give up or panic.

mod clean;
mod maps;
mod meaning;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io;
use std::path::Path;

use self::clean::Cleaned;
pub(crate) use self::maps::MapStatement;
use self::maps::Role;
#[cfg(feature = "fbx")]
pub(super) use self::meaning::set_highlight;
use crate::base::diagnostic::Diagnostic;
use crate::formats::Reading;
use crate::formats::files::model_search::Search;
use crate::formats::text::read_text;
use crate::scene::Material;

/// A material whose pictures are yet to be read.
#[derive(Clone, Default)]
pub(crate) struct Definition {
    pub material: Material,
    pub maps: Vec<MapStatement>,
}

impl Definition {
    /// A picture on white, which `namer` calls `name`.
    pub fn of_picture(namer: &Path, name: &[u8], search: Search) -> Self {
        let mut map = MapStatement::new(Role::Colour, namer, name);
        map.find_file(search);
        Self {
            material: if map.file().is_some() { Material::coloured([1.0; 3]) } else { Material::default() },
            maps: vec![map],
        }
    }

    pub fn may_be_see_through(&self) -> bool {
        self.material.is_see_through() || self.maps.iter().any(|map| map.role == Role::Opacity)
    }
}

/// Materials by name. Names are bytes, because they come in any code page.
pub(super) type Materials = HashMap<Vec<u8>, Definition>;

pub(super) fn read(reading: &Reading, path: &Path, warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    parse(path, &read_text(&reading.files, path)?, reading.is_physical(), warnings)
}

fn parse(path: &Path, text: &[u8], is_physical: bool, warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    let Cleaned { text, entries, unreadable, .. } = Cleaned::new(path, text, is_physical);
    warnings.extend(unreadable);
    let (written, _) = tobj::load_mtl_buf(&mut text.as_bytes()).map_err(io::Error::other)?;
    let define = |(entry, written): (clean::Entry, _)| {
        let material = meaning::material(&written, &entry);
        (entry.name, Definition { material, maps: entry.maps })
    };
    Ok(entries.into_iter().zip(written).map(define).collect())
}
