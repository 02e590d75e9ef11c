//! The patterns on a surface: its colour, normal and opacity at each point.

mod chart;
mod checker;
mod meshes;
mod relief;
mod shapes;

use crate::scene::{Patterns, Rgb, Shape};
use crate::simd::*;
use crate::texture::Layer;
use crate::world::World;
use chart::{Chart, Patch};

/// Where rays have hit one instance, in one of its materials. Other lanes than `lanes` hold anything, NaN included.
pub(crate) struct Spots<S: Simd> {
    pub instance: u32,
    pub material: u32,
    pub lanes: u16,
    pub triangle: U<S>,
    /// In render space, a few roundings off the triangle.
    pub point: V3<S>,
    /// The unit normal for shading, on the side that is seen.
    pub normal: V3<S>,
    /// The ray's unit direction.
    pub direction: V3<S>,
    /// How wide a pixel's beam is on arrival, across the ray, in render space.
    pub width: F<S>,
}

pub(crate) struct Paint<S: Simd> {
    /// In linear light if the world's style says so.
    pub colour: V3<S>,
    pub normal: V3<S>,
    pub opacity: F<S>,
}

/// For a material that has patterns.
#[simd]
#[inline(never)]
pub(crate) fn paint<S: Simd>(simd: S, world: &World, spots: &Spots<S>) -> Paint<S> {
    let (material, linear) = (&world.assets.materials.described[spots.material as usize], world.assets.style.linear);
    let mut paint = Paint {
        colour: plain(simd, material.colour, linear),
        normal: spots.normal,
        opacity: splat(simd, material.opacity),
    };
    let Some(patterns) = material.patterns.as_deref() else { return paint };
    let instance = &world.instances[spots.instance as usize];
    if patterns.vertex_colours && !instance.mesh.geometry.colours.is_empty() {
        let written = meshes::vertex_colours(simd, instance, spots);
        paint.colour = if linear { written.decoded() } else { written };
    }
    if !needs_coordinates(patterns) {
        return paint;
    }
    let patch = Patch::new(chart_of(simd, world, spots), spots, patterns.tile);
    if let Some(other) = patterns.checker {
        let share = checker::share_of_other(&patch.footprint([1.0; 2], [0.0; 2], true));
        paint.colour = (plain(simd, other, linear) - paint.colour).mul_add(share, paint.colour);
    }
    if let Some(map) = &patterns.texture {
        paint.colour = paint.colour.times(patch.read(map, if linear { Layer::Light } else { Layer::Colour }));
    }
    if let Some(map) = &patterns.opacity {
        paint.opacity *= snapped(patch.read(map, Layer::Opacity).x);
    }
    if patterns.bump.is_some() || patterns.normal.is_some() {
        paint.normal = relief::tilted_normal(simd, patterns, &patch, spots);
    }
    paint
}

#[inline(always)]
fn plain<S: Simd>(simd: S, written: Rgb, linear: bool) -> V3<S> {
    if linear { V3::splat(simd, written).decoded() } else { V3::splat(simd, written) }
}

/// The rounding of a filter's weights must not let light through what is solid.
#[inline(always)]
fn snapped<S: Simd>(opacity: F<S>) -> F<S> {
    opacity.simd_gt(0.9999).select(splat(opacity.simd, 1.0), opacity)
}

fn needs_coordinates(patterns: &Patterns) -> bool {
    let maps = [&patterns.texture, &patterns.bump, &patterns.normal, &patterns.opacity];
    patterns.checker.is_some() || maps.iter().any(|map| map.is_some())
}

#[inline(always)]
fn chart_of<S: Simd>(simd: S, world: &World, spots: &Spots<S>) -> Chart<S> {
    let instance = &world.instances[spots.instance as usize];
    match instance.object.map(|object| &world.assets.scene.objects[object as usize].shape) {
        None | Some(Shape::Triangle(_) | Shape::Model { .. }) => meshes::chart(simd, instance, spots),
        Some(shape) => shapes::chart(simd, world, shape, spots),
    }
}

#[cfg(test)]
mod tests;
