//! The statements that name a picture: their options, their files, and their place in a material.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::assets::texture::Addressing;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::files::model_search::Search;
use crate::formats::pictures::{self, Levels, Pictures};
use crate::formats::text::numbers::finite_f32;
use crate::formats::text::words::{name_in, words};
use crate::scene::{Map, Material};

/// In the order in which they are applied, since some depend on those before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Colour,
    Opacity,
    Bump,
    Normal,
    Metallic,
    Roughness,
}

impl Role {
    pub fn of(keyword: &[u8]) -> Option<Self> {
        match &keyword.to_ascii_lowercase()[..] {
            b"map_kd" => Some(Self::Colour),
            b"map_d" => Some(Self::Opacity),
            b"bump" | b"map_bump" => Some(Self::Bump),
            b"norm" | b"map_norm" => Some(Self::Normal),
            b"map_pm" => Some(Self::Metallic),
            b"map_pr" => Some(Self::Roughness),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct MapStatement {
    pub(super) role: Role,
    library: PathBuf,
    /// Its number and its text.
    line: Option<(usize, Vec<u8>)>,
    name: Vec<u8>,
    file: Option<PathBuf>,
    scale: [f32; 2],
    offset: [f32; 2],
    depth: f32,
    clamp: bool,
    levels: Levels,
}

impl MapStatement {
    pub(super) fn new(role: Role, library: &Path, name: &[u8]) -> Self {
        Self {
            role,
            library: library.to_owned(),
            line: None,
            name: name.to_owned(),
            file: None,
            scale: [1.0; 2],
            offset: [0.0; 2],
            depth: 1.0,
            clamp: false,
            levels: Levels::default(),
        }
    }

    /// The name is whatever is not an option. `None` if there is none.
    pub(super) fn parse(role: Role, library: &Path, line_number: usize, line: &[u8]) -> Option<Self> {
        let mut map = Self { line: Some((line_number, line.to_owned())), ..Self::new(role, library, b"") };
        let statement = name_in(line);
        let start_of = |word: &[u8]| word.as_ptr().addr() - statement.as_ptr().addr();
        let mut words = words(statement).skip(1).peekable();
        while let Some(word) = words.next() {
            let mut fill = |values: &mut [f32], most: usize| {
                let numbers =
                    std::iter::from_fn(|| words.next_if(|word| finite_f32(word).is_some()).and_then(finite_f32));
                let numbers: Vec<_> = numbers.take(most).collect();
                values.iter_mut().zip(numbers).for_each(|(value, number)| *value = number);
            };
            match word {
                b"-s" => fill(&mut map.scale, 3),
                b"-o" => fill(&mut map.offset, 3),
                b"-bm" => fill(std::slice::from_mut(&mut map.depth), 1),
                b"-mm" => fill(&mut map.levels.base_and_gain, 3),
                b"-t" | b"-boost" | b"-texres" => fill(&mut [], 3),
                b"-clamp" => map.clamp = words.next_if(|word| matches!(*word, b"on" | b"off")) != Some(b"off"),
                b"-imfchan" => {
                    map.levels.channel = words.next().and_then(|word| b"rgbm".iter().position(|it| word == [*it]))
                }
                b"-blendu" | b"-blendv" | b"-cc" | b"-type" | b"-colorspace" => drop(words.next()),
                // The blanks before a word may be part of the name.
                _ => {
                    let start = start_of(word);
                    map.name.extend(&statement[statement[..start].trim_ascii_end().len()..start + word.len()]);
                }
            }
        }
        map.name = map.name.trim_ascii().iter().copied().filter(|&byte| byte != b'"').collect();
        (!map.name.is_empty()).then_some(map)
    }

    /// Left until a face uses the material, since a shared library may name thousands of files.
    pub fn find_file(&mut self, search: Search) {
        self.file = search.file(&self.library, &self.name);
    }

    /// What [`Self::find_file`] found.
    pub fn file(&self) -> Option<PathBuf> {
        self.file.clone()
    }

    /// Gives `material` the pictures of its `statements`, and returns the warnings.
    pub fn apply_all(statements: &[Self], material: &mut Material, pictures: &mut Pictures) -> Vec<Diagnostic> {
        let mut statements: Vec<_> = statements.iter().collect();
        statements.sort_by_key(|statement| statement.role);
        statements.into_iter().filter_map(|statement| statement.apply(material, pictures).err()).collect()
    }

    fn apply(&self, material: &mut Material, pictures: &mut Pictures) -> Result<(), Diagnostic> {
        let name = quoted(&self.name);
        let located = |warning: Diagnostic| match &self.line {
            Some((number, text)) => warning.at(*number, text, 0..text.len()),
            None => warning,
        };
        let file = self.file().ok_or_else(|| located(pictures::not_found(&self.library, &name)))?;
        let picture = pictures.get(&file).map_err(|cause| located(pictures::left_out(&self.library, &name, &cause)))?;

        let patterns = material.patterns.get_or_insert_default();
        let is_colour = patterns.texture.as_ref().is_some_and(|map| Arc::ptr_eq(&map.texture, &picture.colour));
        let addressing = Addressing::clamped_if(self.clamp);
        let map = |texture| Some(Map { scale: self.scale, offset: self.offset, addressing, ..Map::new(texture) });
        let Levels { channel, base_and_gain: [_, gain] } = self.levels;
        match self.role {
            Role::Colour => {
                patterns.texture = map(pictures.levelled(&picture.colour, Levels { channel: None, ..self.levels }))
            }
            // Naming the colour map again asks for its alpha, never for its brightness.
            Role::Opacity if is_colour && picture.data.is_opaque() && channel.is_none() => {}
            Role::Opacity => {
                let channel = channel
                    .or((self.levels != Levels::default() && !picture.data.is_opaque()).then_some(Levels::ALPHA));
                patterns.opacity = map(pictures.levelled(&picture.data, Levels { channel, ..self.levels }));
            }
            // Blender writes normal maps as `map_Bump`.
            Role::Bump if channel.is_some() || !picture.looks_like_normals => {
                patterns.bump = map(pictures.levelled(&picture.data, Levels { channel, ..Levels::default() }));
                patterns.bump_depth = self.depth * gain;
            }
            Role::Bump | Role::Normal => (patterns.normal, patterns.normal_depth) = (map(picture.data), self.depth),
            Role::Metallic | Role::Roughness => {
                let value = if self.role == Role::Metallic { &mut material.metallic } else { &mut material.roughness };
                if let Some(value) = value {
                    value.map = map(pictures.levelled(&picture.data, self.levels));
                }
            }
        }
        Ok(())
    }
}
