//! What forward shading takes from a mesh's vertices, apart from its material.

use super::meshes::vertex_colours;
use super::spots::Spots;
use crate::base::simd::*;
use crate::engine::shade::ShadingPoint;
use crate::engine::world::World;

pub(in crate::engine::shade) struct Tint<S: Simd> {
    /// The vertex colours as written, and their alpha; or 1.
    pub colour: V3<S>,
    pub alpha: F<S>,
    pub without_normals: u16,
}

impl<S: Simd> Tint<S> {
    #[inline(always)]
    pub fn at(simd: S, world: &World, point: &ShadingPoint<S>) -> Self {
        let mut tint = Self { colour: V3::one(simd), alpha: splat(simd, 1.0), without_normals: 0 };
        let mut instances = point.hits.by_instance(point.lanes);
        while let Some((id, lanes)) = instances.next(simd) {
            let instance = world.instance(id);
            let geometry = &instance.mesh.geometry;
            tint.without_normals |= if geometry.normals.is_none() { lanes } else { 0 };
            if let Some(colours) = &geometry.colours {
                let (colour, alpha) =
                    vertex_colours(simd, instance, colours, &Spots { lanes, ..Spots::new(simd, world, point) });
                tint.colour = colour.or(mask(simd, lanes), tint.colour);
                tint.alpha = mask(simd, lanes).select(alpha, tint.alpha);
            }
        }
        tint
    }
}
