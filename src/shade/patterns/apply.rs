//! Applying a packet's patterns, material by material.

use super::chart::{Chart, Patch};
use super::spots::Spots;
use super::{checker, meshes, relief, shapes};
use crate::scene::Patterns;
use crate::shade::ShadingPoint;
use crate::simd::*;
use crate::texture::Layer;
use crate::world::{Instance, World};

#[derive(Clone, Copy)]
pub(crate) struct Patterned<S: Simd> {
    /// In linear light if the world's style says so.
    pub colour: V3<S>,
    pub normal: V3<S>,
    /// What is left of the material's opacity.
    pub coverage: F<S>,
}

/// For lanes whose materials have patterns. The others keep their `colour` and normal.
#[simd]
#[inline(never)]
pub(crate) fn apply<S: Simd>(simd: S, world: &World, point: &ShadingPoint<S>, colour: V3<S>) -> Patterned<S> {
    let mut spots = Spots::new(simd, world, point);
    let mut all = Patterned { colour, normal: point.normal, coverage: splat(simd, 1.0) };
    let materials = point.material.into();
    let mut instances = point.hits.by_instance(point.lanes);
    while let Some((instance, lanes)) = instances.next(simd) {
        let mut materials = Groups::new(&materials, lanes);
        while let Some((material, lanes)) = materials.next(simd) {
            let Some(patterns) = world.materials.patterns(material) else { continue };
            spots.lanes = lanes;
            apply_one(world, world.instance(instance), patterns, &spots, &mut all);
        }
    }
    all
}

/// Changes the lanes of `spots`.
#[inline(always)]
fn apply_one<'a, S: Simd>(
    world: &World<'a>,
    instance: &Instance<'a>,
    patterns: &Patterns,
    spots: &Spots<S>,
    all: &mut Patterned<S>,
) {
    let simd = spots.width.simd;
    let lanes = mask(simd, spots.lanes);
    let mut colour = all.colour;
    let mut coverage = splat(simd, 1.0);

    if let Some(colours) = instance.mesh.geometry.colours.as_ref().filter(|_| patterns.vertex_colours) {
        let (written, alpha) = meshes::vertex_colours(simd, instance, colours, spots);
        colour = colour.times(if world.style.linear { written.decoded() } else { written });
        coverage = if patterns.vertex_opacity { snapped(alpha) } else { coverage };
    }
    if needs_coordinates(patterns) {
        let patch = Patch::new(chart_of(simd, world, instance, spots), spots, patterns.tile);
        if let Some(other) = patterns.checker {
            let share = checker::share_of_other(&patch.footprint([1.0; 2], [0.0; 2], true));
            let other = V3::splat(simd, other);
            colour = (if world.style.linear { other.decoded() } else { other } - colour).mul_add(share, colour);
        }
        if let Some(map) = &patterns.texture {
            colour = colour.times(patch.read(simd, map, Layer::of_colour(world.style.linear)));
        }
        if let Some(map) = &patterns.opacity {
            coverage *= snapped(patch.read(simd, map, Layer::Opacity).x);
        }
        if patterns.bump.is_some() || patterns.normal.is_some() {
            all.normal = relief::tilted_normal(simd, patterns, &patch, spots).or(lanes, all.normal);
        }
    }
    all.colour = colour.or(lanes, all.colour);
    all.coverage = lanes.select(coverage, all.coverage);
}

/// The rounding of a filter's weights must not let light through what is solid.
#[inline(always)]
fn snapped<S: Simd>(opacity: F<S>) -> F<S> {
    opacity.simd_gt(0.9999).select(splat(opacity.simd, 1.0), opacity)
}

#[inline(always)]
fn needs_coordinates(patterns: &Patterns) -> bool {
    let maps = [&patterns.texture, &patterns.bump, &patterns.normal, &patterns.opacity];
    patterns.checker.is_some() || maps.iter().any(|map| map.is_some())
}

#[inline(always)]
pub(super) fn chart_of<'a, S: Simd>(simd: S, world: &World<'a>, instance: &Instance<'a>, spots: &Spots<S>) -> Chart<S> {
    match &instance.uv_frame {
        Some(frame) => shapes::chart(simd, instance, frame, spots),
        None => meshes::chart(simd, instance, world.uncut(instance), spots),
    }
}
