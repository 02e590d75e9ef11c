//! Forward shading as pyrender's OpenGL programs do it, for pictures that were tuned under them. It is not glTF's model,
//! and its result is the finished pixel: with the curve, the background, and an alpha that nothing is multiplied by.

use std::f32::consts::{FRAC_1_PI, PI};

use super::patterns::{self, Tint};
use super::pbr::schlick;
use super::values::Values;
use super::visibility::unoccluded;
use super::{CameraHits, RayState, ShadingPoint, Vertex, toward};
use crate::film::{Radiance, RadianceBuffer};
use crate::prepared::{Field, PhysicalField, feature};
use crate::scene::Point;
use crate::shadow::Shadow;
use crate::simd::*;
use crate::trace::{Hits, RayKind, Tracer};
use crate::world::{Anchor, Light, World};

/// A dielectric's F0, which is also the least roughness.
const DIELECTRIC: f32 = 0.04;

/// What shows of a pixel with less than this share is not looked for.
const FAINTEST: f32 = 1.0 / 1024.0;
const MOST_LAYERS: usize = 256;

/// The look of pyrender, for [`Settings::forward`](crate::Settings::forward).
///
/// It takes materials from [`MetallicRoughness`](crate::MetallicRoughness), and lights that are
/// [punctual](crate::Light::punctual). Normals are not turned toward the eye, and a surface without them faces it.
/// Vertex colours multiply the light, and are not decoded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Forward {
    look: Look,
    eye: Point,
    background: [f32; 4],
    shadows: [bool; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Look {
    Lit,
    Flat,
    Plain,
}

impl Forward {
    /// Cook and Torrance's highlight over Lambert's term, under a gamma of 2.2. It is seen from `eye`, even by parallel rays.
    pub fn lit(eye: [f64; 3]) -> Self {
        Self { look: Look::Lit, eye: eye.into(), background: [0.0, 0.0, 0.0, 1.0], shadows: [false; 3] }
    }

    /// The base colour times its texture and the vertex colours, with no light or curve.
    pub fn flat() -> Self {
        Self { look: Look::Flat, ..Self::lit([0.0; 3]) }
    }

    /// The base colour alone.
    pub fn plain() -> Self {
        Self { look: Look::Plain, ..Self::flat() }
    }

    /// Red, green, blue and alpha. The default is opaque black.
    pub fn background(self, rgba: [f32; 4]) -> Self {
        Self { background: rgba.map(|level| if level > 0.0 { level.min(1.0) } else { 0.0 }), ..self }
    }

    /// Which kinds of light cast shadows. By default none does.
    pub fn shadows(self, suns: bool, spots: bool, points: bool) -> Self {
        Self { shadows: [suns, spots, points], ..self }
    }

    pub(crate) fn is_lit(&self) -> bool {
        self.look == Look::Lit
    }

    pub(crate) fn has_shadows(&self) -> bool {
        self.is_lit() && self.shadows.contains(&true)
    }

    fn is_shadowed(&self, light: &Light) -> bool {
        let [suns, spots, points] = self.shadows;
        match light.anchor {
            Anchor::Along(_) => suns,
            Anchor::At(_) if light.is_spot() => spots,
            Anchor::At(_) => points,
        }
    }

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

/// What one surface would write into its pixels.
struct Fragment<S: Simd> {
    lanes: u16,
    /// The lanes that let the pixel behind them show.
    blended: u16,
    colour: V3<S>,
    alpha: F<S>,
}

/// OpenGL's usual blending, in all four channels, taken from front to back.
struct Stack<S: Simd> {
    colour: V3<S>,
    alpha: F<S>,
    /// The share that is left for what lies behind.
    rest: F<S>,
}

impl<S: Simd> Stack<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { colour: V3::zero(simd), alpha: splat(simd, 0.0), rest: splat(simd, 1.0) }
    }

    /// Returns the lanes that go on.
    #[inline(always)]
    fn add(&mut self, fragment: &Fragment<S>) -> u16 {
        let simd = self.rest.simd;
        let is_met = mask(simd, fragment.lanes);
        let share = mask(simd, fragment.blended).select(self.rest * fragment.alpha, self.rest);
        self.colour = fragment.colour.mul_add(share, self.colour).or(is_met, self.colour);
        self.alpha = is_met.select(fma(fragment.alpha, share, self.alpha), self.alpha);
        self.rest = is_met.select(self.rest - share, self.rest);
        fragment.lanes & bits(self.rest.simd_gt(FAINTEST))
    }

    #[inline(always)]
    fn over(&self, background: Radiance<S>) -> Radiance<S> {
        let alpha = fma(-background.clear + 1.0, self.rest, self.alpha);
        Radiance { light: background.light.mul_add(self.rest, self.colour), clear: -alpha + 1.0 }
    }
}

/// The model of Karis (2013), with unit vectors.
struct Surface<S: Simd> {
    normal: V3<S>,
    view: V3<S>,
    facing: F<S>,
    diffuse: V3<S>,
    reflectance: V3<S>,
    alpha_squared: F<S>,
    /// The k of Schlick's masking.
    masking: F<S>,
}

impl<S: Simd> Surface<S> {
    #[inline(always)]
    fn new(base: V3<S>, values: &Values<S>, normal: V3<S>, view: V3<S>) -> Self {
        let dielectric = -values.metallic + 1.0;
        let roughness = values.roughness.max(DIELECTRIC);
        Self {
            normal,
            view,
            facing: normal.dot(view).abs().max(0.001).min(1.0),
            diffuse: base * (dielectric * ((1.0 - DIELECTRIC) * FRAC_1_PI)),
            reflectance: base.mul_add(values.metallic, V3::grey(dielectric * DIELECTRIC)),
            alpha_squared: (roughness * roughness) * (roughness * roughness),
            masking: (roughness + 1.0) * (roughness + 1.0) * 0.125,
        }
    }

    /// The BRDF times N·L.
    #[inline(always)]
    fn reflected(&self, light: V3<S>) -> V3<S> {
        let one = V3::one(light.x.simd);
        let halfway = (light + self.view).unit();
        let cosine = self.normal.dot(light).max(0.001).min(1.0);
        let along = self.normal.dot(halfway).max(0.001).min(1.0);

        // Find D × G over the denominator.
        let root = fma(along * along, self.alpha_squared - 1.0, 1.0);
        let open = -self.masking + 1.0;
        let masked = fma(cosine, open, self.masking) * fma(self.facing, open, self.masking);
        let both = cosine * self.facing;
        let gloss = self.alpha_squared * both / (root * root * PI * masked * fma(both, 4.0, 0.001));

        // Fresnel's share takes that, and the rest the diffuse colour.
        let fresnel = (one - self.reflectance).mul_add(schlick(self.view.dot(halfway)), self.reflectance);
        (one - fresnel).times_plus(self.diffuse, fresnel * gloss) * cosine
    }
}
