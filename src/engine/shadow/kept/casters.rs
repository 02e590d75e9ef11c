//! Finding the clusters over one page of texels.
//!
//! A page has coordinates of its own. The centres of its texels are at whole numbers, and its middle is at 0.

use std::ops::Range;

use crate::assets::mesh::BvhNode;
use crate::base::simd::*;
use crate::engine::raster::{Footprint, MeshView, Projection};
use crate::engine::world::World;

pub(super) const PAGE_SIDE: u32 = 64;
pub(super) const HALF: f32 = PAGE_SIDE as f32 / 2.0;

/// How far from its centre a texel looks, along x and y. That is half its side, and room for rounding.
pub(super) const REACH: f32 = 0.75;

pub(super) struct PageCasters<'a, 'w> {
    /// Each with the id of its instance, and its place among the clusters.
    meshes: Vec<(u32, MeshView<'a, 'w>, Range<usize>)>,
    /// The triangles of each.
    clusters: Vec<Range<u32>>,
    /// The most that rounding moves one of their vertices, wherever the eye is.
    pub rounding: f32,
}

impl<'a, 'w> PageCasters<'a, 'w> {
    #[simd]
    #[inline(never)]
    pub fn find<S: Simd>(simd: S, world: &'a World<'w>, clip_from_render: &Projection, light: [f32; 3]) -> Self {
        let mut casters = Self { meshes: Vec::new(), clusters: Vec::new(), rounding: 0.0 };

        // Find the instances over the page.
        let mut nodes = vec![world.root];
        let mut instances = Vec::new();
        while let Some(index) = nodes.pop() {
            let node = &world.node(index).boxes;
            let children = world.node(index).triangle_casters & children_over(simd, node, clip_from_render);
            nodes.extend(each_lane(children & !node.leaves).map(|lane| node.first[lane]));
            instances.extend(each_lane(children & node.leaves).map(|lane| node.first[lane]));
        }

        // Find each one's clusters there.
        for id in instances {
            let view = MeshView::from_light(world.instance(id), clip_from_render, light);
            let bvh = &view.instance.mesh.bvh;
            let start = casters.clusters.len();
            nodes.push(0);
            while let Some(index) = nodes.pop() {
                let node = &bvh.nodes[index as usize];
                let children = children_over(simd, node, &view.clip_from_object);
                let triangles = |lane: usize| node.first[lane]..node.first[lane] + u32::from(node.count[lane]);
                nodes.extend(each_lane(children & !node.leaves).map(|lane| node.first[lane]));
                casters.clusters.extend(each_lane(children & node.leaves).map(triangles));
            }
            let magnitude =
                bvh.bounds.min[..3].iter().chain(&bvh.bounds.max[..3]).fold(0.0, |most, it| it.abs().max(most));
            casters.rounding = casters.rounding.max(2.0 * view.instance.rounding[0] * magnitude);
            casters.meshes.push((id, view, start..casters.clusters.len()));
        }
        casters
    }

    /// The id of each instance, its view, and its clusters.
    pub fn meshes(&self) -> impl Iterator<Item = (u32, &MeshView<'a, 'w>, &[Range<u32>])> {
        self.meshes.iter().map(|(id, view, clusters)| (*id, view, &self.clusters[clusters.clone()]))
    }
}

#[inline(always)]
pub(super) fn is_over_page<S: Simd>(footprint: &Footprint<S>) -> Mask<S> {
    footprint.ahead
        & footprint.left.max(footprint.top).simd_le(HALF)
        & footprint.right.min(footprint.bottom).simd_ge(-HALF - 1.0)
}

#[inline(always)]
fn children_over<S: Simd>(simd: S, node: &BvhNode, projection: &Projection) -> u16 {
    node.children & bits(is_over_page(&projection.children(simd, node)))
}
