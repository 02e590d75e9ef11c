//! FBX materials, which act as those of MTL do, and their pictures.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use ufbx::MaterialMap;

use crate::assets::texture::{Addressing, Wrap};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::Reading;
use crate::formats::building::values::{finite_or_zero, fraction};
use crate::formats::pictures::{self, Picture};
use crate::formats::readers::mtl;
use crate::scene::{Map, Material, Patterns, Rgb, Textured};

/// The decoded pictures, by the index of their files.
pub(super) struct Textures(HashMap<u32, Picture>);

/// The pictures of a material's colour, opacity, normals, bumps, glow, metalness and roughness.
/// Of layers, only the first counts.
fn textures_of(material: &ufbx::Material) -> [Option<&ufbx::Texture>; 7] {
    let (fbx, pbr) = (&material.fbx, &material.pbr);
    let maps = [
        [&pbr.base_color, &fbx.diffuse_color],
        [&fbx.transparency_factor, &fbx.transparency_color],
        [&pbr.normal_map, &fbx.normal_map],
        [&fbx.bump, &fbx.bump],
        [&pbr.emission_color, &fbx.emission_color],
        [&pbr.metalness, &pbr.metalness],
        [&pbr.roughness, &pbr.roughness],
    ];
    maps.map(|maps| {
        maps.into_iter().find_map(|map| map.texture.as_ref()?.file_textures.into_iter().find(|it| it.has_file))
    })
}

pub(super) fn may_be_see_through(material: &ufbx::Material) -> bool {
    let [_, opacity_map, ..] = textures_of(material);
    opacity_of(material) < 1.0 || opacity_map.is_some()
}

impl Textures {
    /// Those of these materials, on all threads. With the files that were read, and the warnings.
    pub fn decode<'a>(
        materials: impl Iterator<Item = &'a ufbx::Material>,
        scene: &ufbx::Scene,
        path: &Path,
        reading: &Reading,
    ) -> (Self, Vec<PathBuf>, Vec<Diagnostic>) {
        let mut used: Vec<u32> = materials.flat_map(textures_of).flatten().map(|texture| texture.file_index).collect();
        used.sort_unstable();
        used.dedup();
        let source = |index: u32| {
            let file = &scene.texture_files[index as usize];
            let names = [&file.raw_relative_filename[..], &file.raw_absolute_filename, &file.raw_filename];
            let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
            let found = || {
                names
                    .into_iter()
                    .filter(|name| !name.starts_with(b"\\\\"))
                    .find_map(|name| reading.search().file(path, name))
            };
            (index, name, &file.content[..], file.content.is_empty().then(found).flatten())
        };
        let sources: Vec<_> = used.into_iter().map(source).collect();
        let decode = |(_, name, content, file): &(u32, &[u8], &[u8], Option<PathBuf>)| match file {
            Some(file) => Some(pictures::read(&reading.files, file)),
            None => (!content.is_empty()).then(|| Picture::from_bytes(content, name)),
        };
        let outcomes: Vec<_> = sources.par_iter().with_max_len(1).map(decode).collect();

        let mut decoded = HashMap::new();
        let mut warnings = Vec::new();
        for (&(index, name, ..), outcome) in sources.iter().zip(outcomes) {
            match outcome {
                Some(Ok(picture)) => _ = decoded.insert(index, picture),
                Some(Err(cause)) => warnings.push(pictures::left_out(path, &quoted(name), &cause)),
                None => warnings.push(pictures::not_found(path, &quoted(name))),
            }
        }
        (Self(decoded), sources.into_iter().filter_map(|(.., file)| file).collect(), warnings)
    }

    /// `has_colours` says that the mesh's vertices have colours, which count where there is no picture.
    pub fn material(&self, source: Option<&ufbx::Material>, has_colours: bool) -> Material {
        let Some(source) = source else {
            let mut material = Material::default();
            if has_colours {
                material.take_vertex_colours();
            }
            return material;
        };
        let patterns = self.patterns(source, has_colours);
        let (fbx, pbr) = (&source.fbx, &source.pbr);
        let own = colour(&pbr.base_color).or(colour(&fbx.diffuse_color)).unwrap_or(Material::LIGHT_GREY);
        // A picture stands in place of the colour that it is plugged into.
        let mut material = Material::coloured(if patterns.texture.is_some() { [1.0; 3] } else { own });
        let highlight =
            colour(&fbx.specular_color).map(|it| it.map(|level| fraction(level * factor(&fbx.specular_factor))));
        let exponent = fbx.specular_exponent.has_value.then(|| factor(&fbx.specular_exponent));
        mtl::set_highlight(&mut material, highlight, exponent);
        let [.., glow_map, metalness, roughness] = textures_of(source);
        if source.features.pbr.enabled {
            material.metallic = self.share(&pbr.metalness, metalness);
            material.roughness = self.share(&pbr.roughness, roughness).or(material.roughness);
        }
        let glow = if glow_map.is_some() {
            [f32::from(patterns.glow.is_some()); 3]
        } else {
            colour(&fbx.emission_color).unwrap_or_default()
        };
        material.glow = glow.map(|level| level * factor(&fbx.emission_factor));
        material.opacity = if patterns.opacity.is_some() { 1.0 } else { opacity_of(source) };
        material.patterns = (patterns != Patterns::default()).then(|| Box::new(patterns));
        material
    }

    /// A picture stands in place of the number that it is plugged into.
    fn share(&self, value: &MaterialMap, texture: Option<&ufbx::Texture>) -> Option<Box<Textured<f32>>> {
        let map = texture.and_then(|it| Some(placed(it, Map::new(self.0.get(&it.file_index)?.data.clone()))));
        let factor = if map.is_some() { 1.0 } else { fraction(factor(value)) };
        (value.has_value || map.is_some()).then(|| Box::new(Textured { factor, map }))
    }

    fn patterns(&self, source: &ufbx::Material, has_colours: bool) -> Patterns {
        let [base, opacity, normal, bump, glow, ..] =
            textures_of(source).map(|it| Some((it?, self.0.get(&it?.file_index)?)));
        let is_base = |picture: &Picture| base.is_some_and(|(_, base)| std::ptr::eq(base, picture));
        let as_colour =
            |(texture, picture): (&ufbx::Texture, &Picture)| placed(texture, Map::new(picture.colour.clone()));
        let as_data = |(texture, picture): (&ufbx::Texture, &Picture)| placed(texture, Map::new(picture.data.clone()));
        Patterns {
            texture: base.map(as_colour),
            opacity: opacity.filter(|(_, picture)| !(is_base(picture) && picture.data.is_opaque())).map(as_data),
            normal: normal.or(bump).filter(|(_, picture)| picture.looks_like_normals).map(as_data),
            bump: bump.or(normal).filter(|(_, picture)| !picture.looks_like_normals).map(as_data),
            glow: glow.map(as_colour),
            vertex_colours: has_colours && base.is_none(),
            ..Patterns::default()
        }
    }
}

fn placed(texture: &ufbx::Texture, map: Map) -> Map {
    let wraps = [texture.wrap_u, texture.wrap_v]
        .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
    let map = Map { addressing: Addressing { wraps, is_nearest: false }, ..map };
    let ufbx::Matrix { m00, m01, m03, m10, m11, m13, .. } = texture.uv_to_texture;
    let [scale, skew, offset] =
        [[m00, m11], [m01, m10], [m03, m13]].map(|pair| pair.map(|it| finite_or_zero(it as f32)));
    if texture.has_uv_transform { Map { scale, skew, offset, ..map } } else { map }
}

fn colour(map: &MaterialMap) -> Option<Rgb> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    map.has_value.then(|| [x, y, z].map(|level| fraction(level as f32)))
}

fn factor(map: &MaterialMap) -> f32 {
    if map.has_value { finite_or_zero(map.value_vec4.x as f32).clamp(0.0, 1e15) } else { 1.0 }
}

/// Transparency is a factor times a colour, of which exporters zero one or the other. Nobody means it to be whole.
fn opacity_of(material: &ufbx::Material) -> f32 {
    let tint = colour(&material.fbx.transparency_color).map_or(0.0, |it| it.into_iter().sum::<f32>() / 3.0);
    Some(1.0 - tint * factor(&material.fbx.transparency_factor)).filter(|&opacity| opacity > 0.0).unwrap_or(1.0)
}
