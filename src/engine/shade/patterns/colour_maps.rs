//! Reading the [lone colour maps](feature::COLOUR_MAP) of a block of packets together.

use super::apply::chart_of;
use super::chart::Patch;
use super::spots::Spots;
use crate::assets::texture::{Layer, ReadBatch};
use crate::base::simd::*;
use crate::engine::prepared::{Paint, feature};
use crate::engine::shade::CameraHits;
use crate::engine::world::World;

/// The lanes of one packet that have one instance and one material.
struct Share {
    material: u32,
    instance: u32,
    lanes: u16,
    target: usize,
}

#[derive(Default)]
pub(crate) struct ColourMaps {
    /// The result: what each packet's colours are to be multiplied by.
    pub colours: Vec<[Lanes<f32>; 3]>,
    shares: Vec<Share>,
    batch: ReadBatch,
}

impl ColourMaps {
    #[simd]
    #[inline(never)]
    pub fn read<S: Simd>(&mut self, simd: S, world: &World, seen: &CameraHits, slots: &[usize]) {
        self.colours.clear();
        self.colours.resize(slots.len(), V3::one(simd).stored());

        // List the shares, material by material.
        self.shares.clear();
        for (target, &slot) in slots.iter().enumerate() {
            let (_, vertex) = seen.vertex::<S>(slot);
            let mut instances = vertex.hits.by_instance(vertex.lanes);
            while let Some((instance, lanes)) = instances.next(simd) {
                let mut materials = Groups::new(&vertex.surface.material, lanes);
                while let Some((material, lanes)) = materials.next(simd) {
                    if world.materials.features(material) & feature::COLOUR_MAP != 0 {
                        self.shares.push(Share { material, instance, lanes, target });
                    }
                }
            }
        }
        self.shares.sort_unstable_by_key(|share| share.material);

        // Find their footprints, and read each picture.
        for shares in self.shares.chunk_by(|a, b| a.material == b.material) {
            let Some(Paint { patterns, .. }) = world.materials.paint(shares[0].material) else { continue };
            let Some(map) = &patterns.texture else { continue };
            for share in shares {
                let (_, vertex) = seen.vertex(slots[share.target]);
                let spots = Spots { lanes: share.lanes, ..Spots::new(simd, world, &vertex.shading_point(simd)) };
                let chart = chart_of(simd, world, world.instance(share.instance), map.set, &spots);
                let patch = Patch::new(chart, &spots, patterns.tile);
                self.batch.push(&patch.footprint_on(map), share.lanes, share.target);
            }
            let layer = Layer::of_colour(world.style.linear);
            self.batch.read(simd, &map.texture, layer, map.addressing, &mut self.colours);
        }
    }
}
