//! The statements that name a picture: their options, their files, and their place in a material.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::LookUp;
use super::words::{self, number};
use crate::diagnostic::{Diagnostic, quoted};
use crate::formats::pictures::{self, Pictures};
use crate::scene::{Map, Material};

/// In the order in which they are applied, since some depend on those before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Colour,
    Opacity,
    Bump,
    Normal,
}

impl Role {
    pub fn of(keyword: &[u8]) -> Option<Self> {
        match &keyword.to_ascii_lowercase()[..] {
            b"map_kd" => Some(Self::Colour),
            b"map_d" => Some(Self::Opacity),
            b"bump" | b"map_bump" => Some(Self::Bump),
            b"norm" | b"map_norm" => Some(Self::Normal),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(in crate::formats) struct MapStatement {
    pub(super) role: Role,
    library: PathBuf,
    number: usize,
    text: Vec<u8>,
    name: Vec<u8>,
    file: Option<PathBuf>,
    scale: [f32; 2],
    offset: [f32; 2],
    depth: f32,
    clamp: bool,
}

impl MapStatement {
    /// The name is whatever is not an option. `None` if there is none.
    pub(super) fn parse(role: Role, library: &Path, line_number: usize, line: &[u8]) -> Option<Self> {
        let (mut scale, mut offset, mut depth, mut clamp) = ([1.0; 2], [0.0; 2], 1.0, false);
        let statement = words::name(line);
        let start_of = |word: &[u8]| word.as_ptr().addr() - statement.as_ptr().addr();
        let words = statement.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let (mut words, mut name) = (words.skip(1).peekable(), Vec::new());
        while let Some(word) = words.next() {
            let mut fill = |values: &mut [f32], most: usize| {
                let numbers = std::iter::from_fn(|| words.next_if(|word| number(word).is_some()).and_then(number));
                let numbers: Vec<_> = numbers.take(most).collect();
                values.iter_mut().zip(numbers).for_each(|(value, number)| *value = number);
            };
            match word {
                b"-s" => fill(&mut scale, 3),
                b"-o" => fill(&mut offset, 3),
                b"-bm" => fill(std::slice::from_mut(&mut depth), 1),
                b"-t" | b"-mm" | b"-boost" | b"-texres" => fill(&mut [], 3),
                b"-clamp" => clamp = words.next_if(|word| matches!(*word, b"on" | b"off")) != Some(b"off"),
                b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-colorspace" => drop(words.next()),
                // The blanks before a word may be part of the name.
                _ => {
                    let start = start_of(word);
                    name.extend(&statement[statement[..start].trim_ascii_end().len()..start + word.len()]);
                }
            }
        }
        let name: Vec<u8> = name.trim_ascii().iter().copied().filter(|&byte| byte != b'"').collect();
        let (library, text) = (library.to_owned(), line.to_owned());
        (!name.is_empty()).then_some(Self {
            role,
            library,
            number: line_number,
            text,
            name,
            file: None,
            scale,
            offset,
            depth,
            clamp,
        })
    }

    /// Left until a face uses the material, since a shared library may name thousands of files.
    pub fn find_file(&mut self, look_up: &mut LookUp) {
        self.file = look_up.file(&self.library, &self.name);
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
        let warning = |message: String, help: &str| {
            Diagnostic::warning(&self.library, message).at(self.number, &self.text, 0..self.text.len()).with_help(help)
        };
        let file = self.file().ok_or_else(|| {
            let help = "it must be a regular file, named from the folder of the MTL file";
            warning(format!("cannot find the picture {name}, so it is left out"), help)
        })?;
        let picture = (pictures.get(&file))
            .map_err(|cause| warning(format!("the picture {name} is left out: {cause}"), pictures::HELP))?;

        let patterns = material.patterns.get_or_insert_default();
        let is_colour = patterns.texture.as_ref().is_some_and(|map| Arc::ptr_eq(&map.texture, &picture.texture));
        let map = Some(Map { texture: picture.texture, scale: self.scale, offset: self.offset, clamp: self.clamp });
        match self.role {
            Role::Colour => patterns.texture = map,
            // Naming the colour map again asks for its alpha, never for its brightness.
            Role::Opacity if is_colour && picture.is_opaque => {}
            Role::Opacity => patterns.opacity = map,
            // Blender writes normal maps as `map_Bump`.
            Role::Bump if !picture.looks_like_normals => (patterns.bump, patterns.bump_depth) = (map, self.depth),
            Role::Bump | Role::Normal => patterns.normal = map,
        }
        Ok(())
    }
}
