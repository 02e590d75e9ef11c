//! Applying a packet's patterns, material by material.

use super::chart::{Chart, Patch};
use super::relief::Relief;
use super::spots::Spots;
use super::{checker, meshes, shapes};
use crate::assets::texture::Wrap;
use crate::base::simd::*;
use crate::engine::prepared::{Paint, Role};
use crate::engine::shade::ShadingPoint;
use crate::engine::shade::values::Values;
use crate::engine::world::{Instance, World};

#[derive(Clone, Copy)]
pub(crate) struct Patterned<S: Simd> {
    /// In linear light if the world's style says so.
    pub colour: V3<S>,
    pub normal: V3<S>,
    /// What is left of the material's opacity, and of its glow.
    pub coverage: F<S>,
    pub glow_share: V3<S>,
}

/// For lanes whose materials have patterns. The others keep their `colour`, their normal and their `values`.
#[simd]
#[inline(never)]
pub(in crate::engine::shade) fn apply<S: Simd>(
    simd: S,
    world: &World,
    point: &ShadingPoint<S>,
    colour: V3<S>,
    mut values: Option<&mut Values<S>>,
) -> Patterned<S> {
    let mut spots = Spots::new(simd, world, point);
    let mut all = Patterned { colour, normal: point.normal, coverage: splat(simd, 1.0), glow_share: V3::one(simd) };
    let materials = point.material.into();
    let mut instances = point.hits.by_instance(point.lanes);
    while let Some((instance, lanes)) = instances.next(simd) {
        let mut materials = Groups::new(&materials, lanes);
        while let Some((material, lanes)) = materials.next(simd) {
            let Some(paint) = world.materials.paint(material) else { continue };
            spots.lanes = lanes;
            apply_one(world, world.instance(instance), paint, &spots, &mut all, values.as_deref_mut());
        }
    }
    all
}

/// Changes the lanes of `spots`.
#[inline(always)]
fn apply_one<'a, S: Simd>(
    world: &World<'a>,
    instance: &Instance<'a>,
    paint: &Paint,
    spots: &Spots<S>,
    all: &mut Patterned<S>,
    mut values: Option<&mut Values<S>>,
) {
    let patterns = &paint.patterns;
    let simd = spots.width.simd;
    let lanes = mask(simd, spots.lanes);

    // Forward shading converts no colours, and takes those of the vertices apart, as a tint.
    let is_forward = world.style.forward;
    let is_linear = world.style.linear || (patterns.in_light && !is_forward);
    let is_converted = is_linear != world.style.linear;
    let mut colour = if is_converted { all.colour.decoded() } else { all.colour };
    let mut coverage = splat(simd, 1.0);

    if let Some(colours) = instance.mesh.geometry.colours.as_ref().filter(|_| patterns.vertex_colours && !is_forward) {
        let (written, alpha) = meshes::vertex_colours(simd, instance, colours, spots);
        colour = colour.times(if is_linear && !patterns.in_light { written.decoded() } else { written });
        coverage = if patterns.vertex_opacity { snapped(alpha) } else { coverage };
    }
    for set in each_lane(paint.sets).map(|set| set as u8) {
        let patch = Patch::new(chart_of(simd, world, instance, set, spots), spots, patterns.tile);
        if let Some(other) = patterns.checker.filter(|_| set == 0) {
            let share = checker::share_of_other(&patch.footprint([1.0; 2], [0.0; 2], [Wrap::Repeat; 2]));
            let other = V3::splat(simd, other);
            colour = (if is_linear { other.decoded() } else { other } - colour).mul_add(share, colour);
        }

        // Read the pictures, and put each to its uses.
        let relief = Relief { world, patch: &patch, spots };
        let mut tilt = None;
        for group in paint.groups.iter().filter(|group| group[0].map.set == set) {
            for (read, &texel) in group.iter().zip(&patch.read(simd, group, world.style.linear)) {
                for &role in &read.roles {
                    match (role, values.as_deref_mut()) {
                        (Role::Colour, _) => colour = colour.times(texel),
                        (Role::Glow, _) => all.glow_share = texel.or(lanes, all.glow_share),
                        (Role::Opacity, _) => coverage *= snapped(texel.x),
                        (Role::Normal, _) => {
                            let own = relief.of_normals(simd, &read.map, texel, patterns.normal_depth);
                            tilt = Some(own + tilt.unwrap_or(V3::zero(simd)));
                        }
                        (Role::Bump, _) => {
                            let own = relief.of_bumps(simd, &read.map, texel, patterns.bump_depth);
                            tilt = Some(own + tilt.unwrap_or(V3::zero(simd)));
                        }
                        (Role::CoatNormal, Some(values)) => {
                            let tilt = relief.of_normals(simd, &read.map, texel, paint.coat_normal_depth);
                            values.coat_normal = relief.tilted(tilt).or(lanes, values.coat_normal);
                        }
                        (_, Some(values)) => values.multiply(role, paint, texel, lanes),
                        (_, None) => {}
                    }
                }
            }
        }
        if let Some(tilt) = tilt {
            all.normal = relief.tilted(tilt).or(lanes, all.normal);
        }
    }
    if let Some(cutoff) = patterns.cutoff {
        coverage = coverage.simd_ge(cutoff).select(splat(simd, 1.0), splat(simd, 0.0));
    }
    all.colour = if is_converted { colour.encoded() } else { colour }.or(lanes, all.colour);
    all.coverage = lanes.select(coverage, all.coverage);
}

/// The rounding of a filter's weights must not let light through what is solid.
#[inline(always)]
fn snapped<S: Simd>(opacity: F<S>) -> F<S> {
    opacity.simd_gt(0.9999).select(splat(opacity.simd, 1.0), opacity)
}

#[inline(always)]
pub(super) fn chart_of<'a, S: Simd>(
    simd: S,
    world: &World<'a>,
    instance: &Instance<'a>,
    set: u8,
    spots: &Spots<S>,
) -> Chart<S> {
    match &instance.uv_frame {
        Some(frame) => shapes::chart(simd, instance, frame, spots),
        None => meshes::chart(simd, instance, world.uncut(instance), set, spots),
    }
}
