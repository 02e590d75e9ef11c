//! The picture files that scenes and materials name, each decoded once.

pub(super) mod decoding;
pub(super) mod panoramas;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub(super) use self::decoding::Picture;
use self::decoding::decode_file;
use super::Files;
use crate::assets::texture::Texture;
use crate::base::diagnostic::Diagnostic;

const HELP: &str =
    "use a PNG, JPEG, WebP, KTX2, TIFF, DDS, EXR, HDR, BMP, PPM, TGA or XPM file of at most 16,384 pixels a side";
pub(super) const MISSING_HELP: &str = "it must be a regular file, named from the folder of the file that names it";

pub(super) struct Pictures {
    source: Files,
    /// Each picture by its canonical path, or why it cannot be used.
    known: HashMap<PathBuf, Result<Picture, String>>,
    /// The copies that have been made of some, which `known` keeps alive, by their addresses and their levels.
    levelled: HashMap<(usize, Option<usize>, [u32; 2]), Arc<Texture>>,
}

/// A change to a picture's levels: one channel stands for all, and each becomes base + gain × level.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Levels {
    pub channel: Option<usize>,
    pub base_and_gain: [f32; 2],
}

impl Levels {
    pub const ALPHA: usize = 3;
}

impl Default for Levels {
    fn default() -> Self {
        Self { channel: None, base_and_gain: [0.0, 1.0] }
    }
}

impl Pictures {
    pub fn new(source: &Files) -> Self {
        Self { source: source.clone(), known: HashMap::new(), levelled: HashMap::new() }
    }

    /// Decodes `files` in parallel, so that `get` finds them ready.
    pub fn load(&mut self, files: impl Iterator<Item = PathBuf>) {
        let Self { source, known, .. } = self;
        let new: HashSet<_> =
            files.map(|file| source.canonical(&file)).filter(|file| !known.contains_key(file)).collect();
        known.par_extend(new.into_par_iter().map(|file| (file.clone(), read(source, &file))));
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.known.keys().cloned()
    }

    pub fn get(&mut self, file: &Path) -> Result<Picture, String> {
        self.known.entry(self.source.canonical(file)).or_insert_with_key(|file| read(&self.source, file)).clone()
    }

    /// Of a texture that it has given.
    pub fn levelled(&mut self, texture: &Arc<Texture>, levels: Levels) -> Arc<Texture> {
        if levels == Levels::default() {
            return Arc::clone(texture);
        }
        let Levels { channel, base_and_gain: [base, gain] } = levels;
        let change = |pixel: [u8; 4]| {
            let [red, green, blue, alpha] = channel.map_or(pixel, |it| [pixel[it], pixel[it], pixel[it], u8::MAX]);
            let [red, green, blue] =
                [red, green, blue].map(|level| (255.0 * base + gain * f32::from(level)).round() as u8);
            [red, green, blue, alpha]
        };
        let key = (Arc::as_ptr(texture).addr(), channel, [base, gain].map(f32::to_bits));
        Arc::clone(self.levelled.entry(key).or_insert_with(|| Arc::new(texture.changed(change))))
    }
}

/// The error is why it cannot be used.
pub(super) fn read(files: &Files, file: &Path) -> Result<Picture, String> {
    let file = files.named(file).map_err(|cause| cause.to_string())?;
    decode_file(files, file, file.as_os_str().as_encoded_bytes()).map(Picture::new)
}

/// As sRGB. The error is why it cannot be used.
pub(crate) fn read_texture(file: &Path) -> Result<Arc<Texture>, String> {
    read(&Files::Disk, file).map(|picture| picture.colour)
}

/// Of a file that the user names, as its numbers are written. The error is why it cannot be used.
pub(crate) fn read_pixels(file: &Path) -> Result<image::RgbImage, String> {
    decode_file(&Files::Disk, file, file.as_os_str().as_encoded_bytes()).map(|image| image.into_rgb8())
}

/// The warning about a picture that cannot be used, which a message calls `name`.
pub(super) fn left_out(namer: &Path, name: &str, cause: &str) -> Diagnostic {
    Diagnostic::warning(namer, format!("the picture {name} is left out: {cause}")).with_help(HELP)
}

/// Likewise, about one that is not there.
pub(super) fn not_found(namer: &Path, name: &str) -> Diagnostic {
    Diagnostic::warning(namer, format!("cannot find the picture {name}, so it is left out")).with_help(MISSING_HELP)
}
