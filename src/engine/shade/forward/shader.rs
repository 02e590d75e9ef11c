//! Shading the surfaces that each pixel sees, from front to back.

use std::f32::consts::PI;

use super::blending::{Fragment, Stack};
use super::karis::Surface;
use super::look::{ForwardShading, Look};
use crate::base::film::{Radiance, RadianceBuffer};
use crate::base::simd::*;
use crate::engine::prepared::{Field, PhysicalField, feature};
use crate::engine::shade::patterns::{self, Tint};
use crate::engine::shade::rays::unoccluded;
use crate::engine::shade::values::Values;
use crate::engine::shade::{CameraHits, RayState, ShadingPoint, Vertex, toward};
use crate::engine::shadow::Shadow;
use crate::engine::trace::{Hits, RayKind, Tracer};
use crate::engine::world::World;

const MOST_LAYERS: usize = 256;

impl ForwardShading {
    /// Sets the pixels of each packet.
    #[simd]
    #[inline(never)]
    pub(crate) fn shade<S: Simd>(
        &self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        seen: &CameraHits,
        pixels: &mut RadianceBuffer,
    ) {
        let [red, green, blue, alpha] = self.background;
        let background = Radiance { light: V3::splat(simd, [red, green, blue]), clear: splat(simd, 1.0 - alpha) };
        for slot in 0..seen.receivers.order.len() {
            let (packet, vertex) = seen.vertex(slot);
            if vertex.lanes == 0 {
                pixels.set(packet, background);
                continue;
            }
            let mut stack = Stack::new(simd);
            let blended =
                stack.add(&self.fragment(simd, tracer, world, &vertex, &|light| seen.shadows.of(light, slot)));
            if blended != 0 {
                self.add_what_lies_behind(simd, tracer, world, &vertex, blended, &mut stack);
            }
            pixels.set(packet, stack.over(background));
        }
    }

    /// Follows some lanes straight on, for as long as they meet blended surfaces.
    #[simd]
    #[inline(never)]
    fn add_what_lies_behind<S: Simd>(
        &self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        first: &Vertex<S>,
        mut lanes: u16,
        stack: &mut Stack<S>,
    ) {
        let mut hits = *first.hits;
        let mut state: RayState<S> = first.state(simd);
        let mut surface = tracer.interaction(simd, world, &state.rays, &hits);
        for _ in 0..MOST_LAYERS {
            state = state.through(&surface, &hits, splat(simd, 0.0));
            hits = tracer.nearest(world, &state.query(lanes), RayKind::Scattered);
            if hits.lanes(simd) == 0 {
                return;
            }
            surface = tracer.interaction(simd, world, &state.rays, &hits);
            let stored = surface.stored();
            let vertex = Vertex::traced(&state, &hits, hits.lanes(simd), &stored);
            lanes = stack.add(&self.fragment(simd, tracer, world, &vertex, &|_| Shadow::UNKNOWN));
        }
    }

    /// `known` gives the shadow of the light of each index.
    #[simd]
    #[inline(never)]
    fn fragment<S: Simd>(
        &self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        vertex: &Vertex<S>,
        known: &dyn Fn(usize) -> Shadow,
    ) -> Fragment<S> {
        // Gather the values, and apply the patterns.
        let point = vertex.shading_point(simd);
        let table = world.materials;
        let (mut base, mut alpha) = table.gather_physical(point.material, PhysicalField::Base);
        let mut fragment = Fragment { lanes: vertex.lanes, blended: 0, colour: base, alpha };
        if self.look == Look::Plain {
            return fragment;
        }
        let features = table.gather(point.material, Field::Colour).1.to_bits();
        let mut values = Values::of(table, point.material, 0, point.normal);
        let mut glow = table.gather_physical(point.material, PhysicalField::Emission).0;
        let mut normal = point.normal;
        let patterned = vertex.lanes & bits((features & feature::PATTERNED).simd_ne(0));
        if patterned != 0 {
            let patterned =
                patterns::apply(simd, world, &ShadingPoint { lanes: patterned, ..point }, base, Some(&mut values));
            base = patterned.colour;
            normal = patterned.normal;
            alpha *= patterned.coverage;
            glow = glow.times(patterned.glow_share);
        }
        let tint = Tint::at(simd, world, &point);
        fragment.alpha = (alpha * tint.alpha).min(1.0);
        fragment.blended = bits((features & feature::BLENDED).simd_ne(0));
        if self.look == Look::Flat {
            return Fragment { colour: base.times(tint.colour).min(V3::one(simd)), ..fragment };
        }

        // Add up the lights.
        let view = (V3::splat(simd, world.view.point(&self.eye).cast::<f32>()) - point.point).unit();
        let surface = Surface::new(base, &values, view.or(mask(simd, tint.without_normals), normal), view);
        let mut sum = base.times(V3::splat(simd, world.ambient));
        for (index, light) in world.lights.iter().enumerate() {
            let mut lit = vertex.lanes;
            if self.is_shadowed(light) {
                let Shadow { dark, traced } = known(index);
                let rays = toward(world, V3::splat(simd, light.place), vertex, lit & traced);
                lit &= !dark & (!traced | unoccluded(tracer, world, &rays, U::splat(simd, Hits::NO_INSTANCE)));
            }
            let incident = light.incident(point.point);
            let reflected = surface.reflected(incident.to_light * inverse_sqrt(incident.distance_squared));
            sum = (reflected * splat(simd, PI)).times_plus(incident.intensity, sum).or(mask(simd, lit), sum);
        }

        // Take the curve.
        let light = sum.mul_add(values.occlusion, glow).times(tint.colour).min(V3::one(simd));
        let exponent = splat(simd, 1.0 / 2.2);
        Fragment {
            colour: V3::new(power(light.x, exponent), power(light.y, exponent), power(light.z, exponent)),
            ..fragment
        }
    }
}
