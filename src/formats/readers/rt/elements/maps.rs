//! The pictures that a scene's lines name, which are read together once every line is known.

use std::collections::HashMap;
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, MAX_ERRORS, quoted};
use crate::formats::Files;
use crate::formats::files::scene_search::{find_from_scene, look_up_help};
use crate::formats::pictures::{self, Picture, Pictures};
use crate::formats::readers::rt::syntax::{Field, Line};
use crate::scene::{Map, Material, Patterns};

type Slot = fn(&mut Patterns) -> &mut Option<Map>;

const SLOTS: [(&str, Slot); 3] = [
    ("texture", |patterns| &mut patterns.texture),
    ("bump", |patterns| &mut patterns.bump),
    ("normal", |patterns| &mut patterns.normal),
];

/// A `texture=`, `bump=` or `normal=` option.
pub(crate) struct NamedMap<'a> {
    key: &'static str,
    slot: Slot,
    number: usize,
    text: &'a [u8],
    path: Field<'a>,
}

impl<'a> NamedMap<'a> {
    pub fn parse_all(line: &mut Line, text: &'a [u8]) -> Vec<Self> {
        let named = |(key, slot)| {
            let setting = line.option(key)?;
            if setting.value.unquoted().is_empty() {
                line.reject(&setting, "the path of a picture, in double quotes if it has spaces");
                return None;
            }
            Some(Self { key, slot, number: line.number, text, path: Field::within(text, setting.value.span) })
        };
        SLOTS.into_iter().filter_map(named).collect()
    }

    /// Its key and its path.
    pub fn as_written(&self) -> (&'static str, &'a [u8]) {
        (self.key, self.path.unquoted())
    }
}

/// The maps that could be read, by their paths as written.
pub(crate) struct Maps<'a>(HashMap<&'a [u8], Picture>);

impl<'a> Maps<'a> {
    pub fn load<'n>(
        files: &Files,
        scene: &Path,
        named: impl Iterator<Item = &'n NamedMap<'a>>,
        pictures: &mut Pictures,
        warnings: &mut Vec<Diagnostic>,
    ) -> Self
    where
        'a: 'n,
    {
        let mut named: Vec<_> = named.collect();
        named.sort_by_key(|map| (map.path.unquoted(), map.number));
        named.dedup_by_key(|map| map.path.unquoted());
        named.sort_by_key(|map| map.number);
        let find = |map: &&NamedMap| find_from_scene(files, scene, map.path.unquoted());
        let found: Vec<_> = named.iter().map(find).collect();
        pictures.load(found.iter().flatten().cloned());

        let mut maps = HashMap::new();
        let mut problems = Vec::new();
        for (map, file) in named.into_iter().zip(found) {
            let name = quoted(map.path.unquoted());
            let warning = match file.map(|file| pictures.get(&file)) {
                Some(Ok(picture)) => {
                    maps.insert(map.path.unquoted(), picture);
                    continue;
                }
                _ if problems.len() == MAX_ERRORS => continue,
                Some(Err(cause)) => pictures::left_out(scene, &name, &cause),
                None => pictures::not_found(scene, &name).with_help(look_up_help(files, scene, map.path.unquoted())),
            };
            problems.push(warning.at(map.number, map.text, map.path.span.clone()));
        }
        warnings.append(&mut problems);
        Self(maps)
    }

    pub fn apply(&self, named: &NamedMap, material: &mut Material) {
        if let Some(picture) = self.0.get(named.path.unquoted()) {
            let texture = if named.key == "texture" { &picture.colour } else { &picture.data };
            *(named.slot)(material.patterns.get_or_insert_default()) = Some(Map::new(texture.clone()));
        }
    }
}
