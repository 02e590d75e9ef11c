//! The pictures that materials name, and how they lie on a mesh.

use std::collections::HashMap;

use rayon::prelude::*;
use serde_json::Value;

use super::json::{Gltf, Whole, find, index, number, numbers};
use super::store::Store;
use super::uri::Resource;
use crate::assets::texture::{Addressing, Wrap};
use crate::base::diagnostic::Diagnostic;
use crate::formats::fault::Fault;
use crate::formats::pictures::{self, Picture};
use crate::scene::Map;

/// What one `textureInfo` says.
pub(super) struct TextureUse {
    pub image: Whole,
    /// The number of its set of coordinates.
    pub set: usize,
    addressing: Addressing,
    scale: [f64; 2],
    rotation: f64,
    offset: [f64; 2],
}

impl TextureUse {
    /// `None` if it names no picture.
    pub fn of(gltf: &Gltf, info: &Value) -> Result<Option<Self>, Fault> {
        const NEAREST: f64 = 9728.0;
        let Some(texture) = index(info, "index") else { return Ok(None) };
        let texture = find(&gltf.textures, "textures", texture)?;
        let sources =
            [texture, &texture["extensions"]["EXT_texture_webp"], &texture["extensions"]["KHR_texture_basisu"]];
        let Some(image) = sources.into_iter().find_map(|it| index(it, "source")) else { return Ok(None) };
        find(&gltf.images, "images", image)?;
        let sampler = index(texture, "sampler").map_or(Ok(&Value::Null), |it| find(&gltf.samplers, "samplers", it))?;
        let wraps = ["wrapS", "wrapT"].map(|key| match number(sampler, key, 0.0) {
            33_071.0 => Wrap::Clamp,
            33_648.0 => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let transform = &info["extensions"]["KHR_texture_transform"];
        Ok(Some(Self {
            image,
            set: index(transform, "texCoord").or(index(info, "texCoord")).unwrap_or_default().0,
            addressing: Addressing { wraps, is_nearest: number(sampler, "magFilter", 0.0) == NEAREST },
            scale: numbers(transform, "scale", 1.0),
            rotation: number(transform, "rotation", 0.0),
            offset: numbers(transform, "offset", 0.0),
        }))
    }

    /// `set` is the place of its coordinates among those that the mesh keeps.
    pub fn map(&self, picture: &Picture, is_colour: bool, set: u8) -> Map {
        const LARGEST: f64 = 1e9;
        // The file's matrix is for a v that runs down, and a map's for 1 − v.
        let (sine, cosine) = self.rotation.sin_cos();
        let [wide, tall] = self.scale;
        let rounded = |pair: [f64; 2]| pair.map(|number| number.clamp(-LARGEST, LARGEST) as f32);
        Map {
            texture: if is_colour { &picture.colour } else { &picture.data }.clone(),
            scale: rounded([cosine * wide, cosine * tall]),
            skew: rounded([-sine * tall, sine * wide]),
            offset: rounded([self.offset[0] + sine * tall, 1.0 - self.offset[1] - cosine * tall]),
            set,
            addressing: self.addressing,
        }
    }
}

/// Decodes these images on all threads. One that is missing or unreadable gives a warning.
pub(super) fn decode(store: &Store, images: &[Whole]) -> Result<(HashMap<Whole, Picture>, Vec<Diagnostic>), Fault> {
    let outcomes: Vec<_> = images.par_iter().with_max_len(1).map(|&image| read(store, image)).collect();
    let mut pictures = HashMap::new();
    let mut warnings = Vec::new();
    for (&image, outcome) in images.iter().zip(outcomes) {
        match outcome? {
            Ok(picture) => _ = pictures.insert(image, picture),
            Err(warning) => warnings.push(warning),
        }
    }
    Ok((pictures, warnings))
}

/// The inner error is only a warning.
fn read(store: &Store, Whole(index): Whole) -> Result<Result<Picture, Diagnostic>, Fault> {
    let image = &store.gltf.images[index];
    let left_out = |cause: String| pictures::left_out(store.path, &format!("images[{index}]"), &cause);
    let picture = match image.buffer_view {
        Some(view) => Picture::from_bytes(&store.view(view)?, b""),
        None => match image.uri.as_deref().map_or(Err("it has no `uri`".into()), |uri| store.resolve(uri)) {
            Ok(Resource::Bytes(bytes)) => Picture::from_bytes(&bytes, b""),
            Ok(Resource::File(file)) => pictures::read(&store.reading.files, &file),
            Err(cause) => return Ok(Err(left_out(cause).with_help(pictures::MISSING_HELP))),
        },
    };
    Ok(picture.map_err(left_out))
}
