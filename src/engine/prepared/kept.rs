//! The prepared scene, and how it follows a change.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::loose::{LooseTriangles, corners_of};
use super::scene_bvh::SceneBvh;
use super::{FixedSolids, Item, MaterialTable, Source, Summary, feature, unit_square};
use crate::assets::mesh::{PARALLEL_GRAIN, TriangleMesh};
use crate::scene::{Bounds, Description, Material, Model, Object, Part, Shape, Transform, Vector};

/// Where an object's things are kept.
#[derive(Clone)]
struct Entry {
    class: Class,
    items: Range<u32>,
    /// The first of its materials, and the place in the table that is its own to overwrite.
    material: u32,
    own_material: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Plane,
    LoneTriangle,
    Items(usize),
}

impl Class {
    fn of(object: &Object) -> Self {
        match &object.shape {
            Shape::Plane { .. } => Self::Plane,
            Shape::Triangle(_) => Self::LoneTriangle,
            Shape::Model { model, .. } => Self::Items(model.parts.len()),
            _ => Self::Items(1),
        }
    }
}

/// The materials of a model, which all its objects share.
#[derive(Clone)]
struct SharedMaterials {
    first: u32,
    /// Held so that no other list takes their address, which is their key.
    _materials: Arc<[Material]>,
}

#[derive(Clone)]
pub(crate) struct Prepared {
    pub materials: MaterialTable,
    /// In the order of the objects, and then the lone triangles. Of surfaces that coincide, the earlier shows.
    pub items: Vec<Item>,
    pub bvh: SceneBvh,
    pub loose: Option<Arc<LooseTriangles>>,
    /// The objects that are planes, and those that are lone triangles.
    pub planes: Vec<u32>,
    lone_triangles: Vec<u32>,
    /// In pixels, of the marks that have had a size of their own.
    pub widest_mark: f64,
    entries: Vec<Entry>,
    shared: HashMap<usize, SharedMaterials>,
    materials_as_built: usize,
    fixed_solids: Arc<Mutex<FixedSolids>>,
}

impl Prepared {
    pub fn new(scene: &Description) -> Self {
        let mut prepared = Self {
            materials: MaterialTable::new(scene.materials),
            items: Vec::with_capacity(scene.objects.len() + 1),
            bvh: SceneBvh::new(&[], &Default::default()),
            loose: None,
            planes: Vec::new(),
            lone_triangles: Vec::new(),
            widest_mark: 0.0,
            entries: Vec::with_capacity(scene.objects.len()),
            shared: HashMap::new(),
            materials_as_built: 0,
            fixed_solids: Arc::default(),
        };
        (0..).zip(&scene.objects).for_each(|(index, object)| prepared.add(index, object));
        if !prepared.lone_triangles.is_empty() {
            let item = prepared.gather_lone_triangles(scene);
            prepared.items.push(item);
        }
        prepared.materials_as_built = prepared.materials.len();
        prepared.build_bvh(scene);
        prepared
    }

    fn add(&mut self, index: u32, object: &Object) {
        let class = Class::of(object);
        let first = self.items.len() as u32;
        let mut entry = Entry { class, items: first..first, material: 0, own_material: None };
        self.store_material(&mut entry, object);
        self.note_marks(object);
        match class {
            Class::Plane => self.planes.push(index),
            Class::LoneTriangle => self.lone_triangles.push(index),
            Class::Items(count) => {
                for part in 0..count as u32 {
                    self.items.push(self.item(index, object, part, entry.material));
                }
            }
        }
        entry.items.end = self.items.len() as u32;
        self.entries.push(entry);
    }

    /// Follows a change to one object, on this thread alone. Returns false if that takes preparing the scene anew.
    #[must_use]
    pub fn update(&mut self, scene: &Description, index: usize) -> bool {
        let object = &scene.objects[index];
        let mut entry = self.entries[index].clone();
        // Models that have come and gone leave their materials behind.
        let is_cluttered = self.materials.len() > 2 * self.materials_as_built + 1024;
        if entry.class != Class::of(object) || entry.class == Class::LoneTriangle || is_cluttered {
            return false;
        }
        self.store_material(&mut entry, object);
        self.note_marks(object);
        self.entries[index] = entry.clone();
        for (part, at) in (0..).zip(entry.items) {
            self.set_item(scene, at, self.item(index as u32, object, part, entry.material));
        }
        !self.bvh.is_worn()
    }

    fn set_item(&mut self, scene: &Description, at: u32, item: Item) {
        self.items[at as usize] = item;
        self.bvh.set(at, self.summary(scene, &item));
    }

    fn build_bvh(&mut self, scene: &Description) {
        let items = self.items.par_iter().with_min_len(PARALLEL_GRAIN);
        let summaries: Vec<Summary> = items.map(|item| self.summary(scene, item)).collect();
        self.bvh = SceneBvh::new(&summaries, &scene.typical_place());
    }

    fn note_marks(&mut self, object: &Object) {
        let parts = object.model().into_iter().flat_map(|model| model.parts.iter());
        self.widest_mark = parts.filter_map(|part| part.mesh.geometry.mark_size).fold(self.widest_mark, f64::max);
    }

    fn store_material(&mut self, entry: &mut Entry, object: &Object) {
        entry.material = match (&object.material, &object.shape, entry.own_material) {
            (Some(material), Shape::Model { model, .. }, _) if model.parts.iter().any(is_unlit) => {
                self.materials.add(&[material.clone(), material.unlit()])
            }
            (Some(material), _, Some(own)) => {
                self.materials.replace(own, material);
                own
            }
            (Some(material), _, None) => *entry.own_material.insert(self.materials.add(std::slice::from_ref(material))),
            (None, Shape::Model { model, .. }, _) => {
                let materials = &model.materials;
                let share = || SharedMaterials { first: self.materials.add(materials), _materials: materials.clone() };
                self.shared.entry(materials.as_ptr().addr()).or_insert_with(share).first
            }
            (None, ..) => 0,
        };
    }

    /// `material` is the object's first.
    fn item(&self, index: u32, object: &Object, part: u32, material: u32) -> Item {
        let plain =
            |material: u32| Item { part, ..Item::new(Some(index), material, self.materials.features(material)) };
        let Some(model) = object.model() else { return plain(material) };
        let own @ Part { mesh, slots, apart_slots, .. } = &model.parts[part as usize];
        let mut item = plain(material + if object.material.is_some() { is_unlit(own).into() } else { slots.start });
        let first = object.material.as_ref().unwrap_or(&model.materials[slots.start as usize]);
        item.is_one_sided = first.is_one_sided && !mesh.geometry.is_marks();
        if object.material.is_none() {
            item.has_slots = slots.len() > 1;
            item.features = [0; 2];
            for slot in 0..slots.len() as u32 {
                let group = usize::from(apart_slots.binary_search(&slot).is_err());
                item.features[group] |= self.materials.features(item.material + slot);
            }
        }
        item.features[1] |= if mesh.geometry.is_marks() { feature::MARKS } else { 0 };
        item
    }

    fn gather_lone_triangles(&mut self, scene: &Description) -> Item {
        let visible = self.lone_triangles.iter().filter(|&&object| scene.objects[object as usize].is_visible);
        let chosen: Vec<_> = visible.map(|&object| (object, self.material_of(object))).collect();
        self.loose = LooseTriangles::new(&scene.objects, &chosen, &self.materials).map(Arc::new);
        let features = self.loose.as_ref().map_or([0; 2], |loose| loose.features);
        Item { has_slots: true, features, ..Item::new(None, 0, 0) }
    }

    /// Round the bounded objects, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        (!self.bvh.whole.is_empty()).then_some(self.bvh.whole.bounds)
    }

    /// The first of an object's materials.
    pub fn material_of(&self, object: u32) -> u32 {
        self.entries[object as usize].material
    }

    /// `None` if there is nothing to see of it.
    pub fn source<'a>(&'a self, scene: &'a Description, item: &Item) -> Option<Source<'a>> {
        let Some(index) = item.object else {
            return self.loose.as_ref().map(|loose| Source::Mesh(&loose.mesh, Transform::moving(loose.origin)));
        };
        let object = Some(&scene.objects[index as usize]).filter(|object| object.is_visible)?;
        let matrix = object.world_from_unit();
        match &object.shape {
            Shape::Model { model, .. } => part_source(model, item.part, matrix),
            Shape::Square { .. } => Some(Source::Mesh(unit_square(), matrix)),
            shape => Some(Source::Solid(shape.solid()?, matrix)),
        }
    }

    /// The corners of one of an item's triangles in its mesh's space, as precisely as they are known.
    pub fn precise_corners(&self, scene: &Description, item: &Item, mesh: &TriangleMesh, at: usize) -> [Vector; 3] {
        let as_written = self.loose.as_ref().filter(|_| item.object.is_none()).and_then(|loose| {
            let object = &scene.objects[loose.objects[mesh.faces[at] as usize] as usize];
            Some(corners_of(object)?.map(|corner| corner - loose.origin))
        });
        as_written.unwrap_or_else(|| mesh.geometry.corners_of(at))
    }

    fn summary(&self, scene: &Description, item: &Item) -> Summary {
        self.source(scene, item).map_or(Summary::EMPTY, |source| Summary::of(item, &source))
    }

    /// The scene's solids with this many segments. The lock is never waited for, nor held while they are built.
    pub fn fixed_solids(&self, segments: u32) -> FixedSolids {
        let known = self.fixed_solids.try_lock().map(|known| known.clone()).unwrap_or_default();
        let renewed = known.renewed(segments, |solid| self.bvh.whole.solid_kinds >> solid as u8 & 1 == 1);
        if let Ok(mut known) = self.fixed_solids.try_lock() {
            known.clone_from(&renewed);
        }
        renewed
    }
}

/// Points and lines that have no normals show their colour as it is.
fn is_unlit(part: &Part) -> bool {
    part.mesh.geometry.is_marks() && part.mesh.geometry.normals.is_none()
}

fn part_source(model: &Model, part: u32, world_from_model: Transform) -> Option<Source<'_>> {
    let Part { mesh, model_from_mesh, .. } = &model.parts[part as usize];
    // A mesh that is squashed flat needs an inverse matrix all the same.
    let matrix = (world_from_model * *model_from_mesh).thickened()?;
    (mesh.triangle_count() > 0).then_some(Source::Mesh(mesh, matrix))
}
