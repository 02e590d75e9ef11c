//! The materials that are drawn, and their slots in the model.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

use super::json::{Gltf, Whole, find};
use super::material::physical;
use super::piece::Piece;
use super::textures::TextureUse;
use crate::formats::fault::Fault;
use crate::formats::pictures::Picture;
use crate::scene::{Material, Physical, VertexColours};

/// What materials need, which is known before any picture or mesh is read.
#[derive(Default)]
pub(super) struct Needs {
    /// For each material, the numbers of the sets of coordinates that it takes. `None` is the default material.
    pub sets: HashMap<Option<Whole>, Vec<usize>>,
    pub images: BTreeSet<usize>,
    /// The materials that have a normal map.
    pub with_relief: HashSet<Option<Whole>>,
    pub extensions: BTreeSet<String>,
}

fn json_of(gltf: &Gltf, material: Option<Whole>) -> Result<&Value, Fault> {
    material.map_or(Ok(&Value::Null), |index| find(&gltf.materials, "materials", index))
}

impl Needs {
    pub fn add(&mut self, gltf: &Gltf, material: Option<Whole>) -> Result<(), Fault> {
        if self.sets.contains_key(&material) {
            return Ok(());
        }
        let json = json_of(gltf, material)?;
        let sets = self.sets.entry(material).or_default();
        physical(json, &mut |info, _| {
            if let Some(TextureUse { image, set, .. }) = TextureUse::of(gltf, info)? {
                self.images.insert(image.0);
                sets.extend(Some(set).filter(|set| !sets.contains(set)));
            }
            Ok(None)
        })?;
        let coat = &json["extensions"]["KHR_materials_clearcoat"];
        if json["normalTexture"].is_object() || coat["clearcoatNormalTexture"].is_object() {
            self.with_relief.insert(material);
        }
        self.extensions.extend(json["extensions"].as_object().into_iter().flat_map(|it| it.keys().cloned()));
        Ok(())
    }
}

pub(super) struct Palette<'a> {
    gltf: &'a Gltf,
    needs: &'a Needs,
    pictures: HashMap<Whole, Picture>,
    /// By the file's material, the mesh's colours, and whether it is points or lines with no normals.
    slots: HashMap<(Option<Whole>, VertexColours, bool), u32>,
    pub materials: Vec<Material>,
}

impl<'a> Palette<'a> {
    pub fn new(gltf: &'a Gltf, needs: &'a Needs, pictures: HashMap<Whole, Picture>) -> Self {
        Self { gltf, needs, pictures, slots: HashMap::new(), materials: vec![Material::default()] }
    }

    pub fn paint(&mut self, piece: &mut Piece, material: Option<Whole>) -> Result<(), Fault> {
        let geometry = &piece.mesh.part.mesh.geometry;
        let is_unlit = geometry.is_marks() && geometry.normals.is_none();
        let key = (material, piece.vertex_colours, is_unlit);
        if !self.slots.contains_key(&key) {
            let phong = if key == (None, VertexColours::None, true) {
                Material::default().unlit()
            } else {
                let physical = self.physical(material)?;
                Arc::new(Physical { is_unlit: physical.is_unlit || is_unlit, ..physical })
                    .as_phong(piece.vertex_colours)
            };
            self.slots.insert(key, self.materials.len() as u32);
            self.materials.push(phong);
        }
        piece.mesh.part.slots = self.slots[&key]..self.slots[&key] + 1;
        Ok(())
    }

    fn physical(&self, material: Option<Whole>) -> Result<Physical, Fault> {
        let sets = &self.needs.sets[&material];
        physical(json_of(self.gltf, material)?, &mut |info, is_colour| {
            Ok(TextureUse::of(self.gltf, info)?.and_then(|texture| {
                let set = sets.iter().position(|&set| set == texture.set)?;
                Some(texture.map(self.pictures.get(&texture.image)?, is_colour, set as u8))
            }))
        })
    }
}
