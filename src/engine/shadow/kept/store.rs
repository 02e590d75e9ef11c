//! When a light is worth a map.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::map::{LightMap, PlacedMap};
use crate::assets::mesh::TriangleMesh;
use crate::engine::prepared::{Source, feature};
use crate::engine::world::{Anchor, Detail, World};
use crate::scene::Bounds;

/// A map costs about as much as a frame or two of this many pixels, so it waits until they have been drawn.
const PIXELS_BEFORE: u64 = 1_000_000;
/// In a scene that has changed once, the next change is likely to come soon.
const DRAWINGS_AFTER_A_CHANGE: u32 = 6;
/// These bound the memory, and the time of the first frame with maps.
const MOST_LIGHTS: usize = 8;
const MOST_TRIANGLES: u64 = 4_000_000;

/// Valid for as long as no object changes. The lock is never waited for, nor held while a map is made.
#[derive(Default)]
pub(crate) struct KeptShadows {
    entries: Mutex<Vec<Entry>>,
    has_drawn: AtomicBool,
    has_changed: bool,
}

#[derive(Clone)]
struct Entry {
    anchor: Anchor,
    /// What is still to be drawn without a map.
    pixels: u64,
    drawings: u32,
    map: Option<Arc<LightMap>>,
}

impl KeptShadows {
    pub fn after_a_change(&self) -> Self {
        Self { has_changed: self.has_changed || self.has_drawn.load(Ordering::Relaxed), ..Self::default() }
    }

    /// How many pages of bounds it has, and how many light buffers.
    #[cfg(test)]
    pub fn sizes(&self) -> [usize; 2] {
        let entries = self.entries.lock().unwrap();
        let faces = entries.iter().filter_map(|entry| entry.map.as_ref()).flat_map(|map| &map.faces);
        let pages: Vec<_> = faces.flat_map(|face| face.pages.iter().filter_map(|page| page.get())).collect();
        [pages.len(), pages.iter().filter(|page| page.light_buffer.get().is_some()).count()]
    }

    /// For the first of a world's lights, in a drawing of this many pixels.
    pub fn maps_for(&self, world: &World, pixels: u64) -> Vec<Option<PlacedMap>> {
        let Some(old) = self.entries.try_lock().ok().filter(|_| can_be_mapped(world)).map(|it| it.clone()) else {
            return Vec::new();
        };
        let is_restless = self.has_drawn.swap(true, Ordering::Relaxed) || self.has_changed;
        let drawings = if is_restless { DRAWINGS_AFTER_A_CHANGE } else { 1 };

        // Lights that have moved start again.
        let mut entries = Vec::new();
        let mut casters = None;
        let mut maps = Vec::new();
        for light in world.lights.iter().take(MOST_LIGHTS) {
            let known = old.iter().find(|entry| entry.anchor == light.anchor).cloned();
            let mut entry = known.unwrap_or(Entry { anchor: light.anchor, pixels: PIXELS_BEFORE, drawings, map: None });
            if entry.map.is_none() && entry.pixels == 0 && entry.drawings == 0 && light.radius == 0.0 {
                entry.map =
                    LightMap::new(light.anchor, casters.get_or_insert_with(|| prepare_casters(world))).map(Arc::new);
            }
            maps.push(entry.map.clone().map(|map| PlacedMap::new(map, world, light)));
            entries.push(Entry {
                pixels: entry.pixels.saturating_sub(pixels),
                drawings: entry.drawings.saturating_sub(1),
                ..entry
            });
        }
        if let Ok(mut kept) = self.entries.try_lock() {
            *kept = entries;
        }
        maps
    }
}

/// The casters must be opaque and the same from every eye, and each point must be lit where it lies.
fn can_be_mapped(world: &World) -> bool {
    let whole = &world.prepared.bvh.whole;
    let has_faceted_solids = whole.solids > 0 && matches!(world.style.detail, Detail::Segments(_));
    let has_near_field = world.root != 0;
    let is_lit_by_polygon = whole.has(world.style.features() & feature::PER_POLYGON);
    let has_exceptions = world.has_translucent_casters || has_faceted_solids || has_near_field || is_lit_by_polygon;
    world.has_triangle_casters && whole.triangles <= MOST_TRIANGLES && !has_exceptions
}

/// Finds the seams of all the meshes, before every thread would for itself. Returns the box round them.
fn prepare_casters(world: &World) -> Bounds {
    let prepared = world.prepared;
    let mut bounds = Bounds::EMPTY;
    let mut meshes: HashMap<usize, &TriangleMesh> = HashMap::new();
    prepared.bvh.search(
        |summary| summary.triangles > 0,
        |slot, summary| {
            bounds = bounds.union(summary.bounds);
            if let Some(Source::Mesh(mesh, _)) =
                prepared.source(world.scene, &prepared.items[prepared.bvh.item_in(slot) as usize])
            {
                meshes.insert(std::ptr::from_ref(mesh).addr(), mesh);
            }
        },
    );
    meshes.par_iter().for_each(|(_, mesh)| _ = mesh.seams());
    bounds
}
