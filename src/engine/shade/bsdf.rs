//! What the integrators ask of a material model.

use crate::base::sampling::Sampler;
use crate::base::simd::*;
use crate::engine::trace::{Hits, Interaction};
use crate::engine::world::{Incident, World};

/// Where sixteen rays have arrived. Other lanes than `lanes` hold anything, NaN included.
#[derive(Clone, Copy)]
pub(crate) struct ShadingPoint<'a, S: Simd> {
    pub hits: &'a Hits,
    pub lanes: u16,
    /// In render space, a few roundings off the triangle.
    pub point: V3<S>,
    /// The unit normal for shading, on the side that is seen.
    pub normal: V3<S>,
    /// The ray's direction, of any length.
    pub incoming: V3<S>,
    pub material: U<S>,
    pub beam: Beam<S>,
    /// What the [lone colour maps](crate::engine::prepared::feature::COLOUR_MAP) give, and 1 elsewhere, if they have been read.
    pub mapped: Option<V3<S>>,
}

/// What patterns are averaged over.
#[derive(Clone, Copy)]
pub(crate) enum Beam<S: Simd> {
    /// A pixel, at the point's own distance from the eye.
    FromEye,
    /// A pixel, after a path of this length.
    After(F<S>),
    /// Nothing.
    Thin,
}

/// A direction that a surface sends rays in, with the share of their light that it passes back.
pub(crate) struct Lobe<S: Simd> {
    pub direction: V3<S>,
    pub weight: V3<S>,
}

/// One way on from a surface, picked at random.
pub(crate) struct BsdfSample<S: Simd> {
    /// The weight is the BSDF times the cosine, over the density.
    pub lobe: Lobe<S>,
    /// For each unit of solid angle, or 0 for a direction that no light can be aimed along.
    pub density: F<S>,
    /// It leads to the other side of the surface.
    pub transmitted: Mask<S>,
    /// It goes on so nearly straight that shadow rays take this way too.
    pub passes: Mask<S>,
}

/// What a surface does with light from one direction.
pub(crate) struct Evaluation<S: Simd> {
    /// The BSDF times the cosine.
    pub reflected: V3<S>,
    /// That with which [`Bsdf::sample`] picks the direction.
    pub density: F<S>,
}

/// The materials at sixteen points, with their patterns applied. Directions that it gives have unit length.
pub(crate) trait Bsdf<S: Simd>: Copy {
    /// Takes only the steps that the lanes' own features ask for.
    fn at(world: &World, point: &ShadingPoint<S>) -> Self;

    /// Whether some lane has any of these [features](crate::engine::prepared::feature).
    fn uses(&self, features: u32) -> bool;

    /// Where lights are to be measured from, and the normal there.
    fn point(&self) -> V3<S>;
    fn normal(&self) -> V3<S>;

    fn albedo(&self) -> V3<S>;

    fn emitted(&self, world: &World) -> V3<S>;

    /// What it shows of the light that comes from all round, if this share of its directions is open.
    fn ambient(&self, world: &World, openness: Option<F<S>>) -> V3<S>;
    /// The lanes for which [`Self::add_light`] may add more than nothing.
    fn reflecting(&self, world: &World) -> Mask<S>;

    /// Adds to `sum` what it shows of a light in `lanes`: the intensity times π, the BSDF and the cosine.
    fn add_light(&self, world: &World, light: &Incident<S>, lanes: Mask<S>, sum: V3<S>) -> V3<S>;

    /// For light of some extent that comes from a unit direction.
    fn evaluate(&self, world: &World, direction: V3<S>) -> Evaluation<S>;
    /// Its highlights alone.
    fn without_diffuse(&self) -> Self;
    /// The direction in which it is seen, of any length.
    fn incoming(&self) -> V3<S>;

    /// The share of light that does not pass straight through. All else is said of that share.
    fn opacity(&self, world: &World) -> F<S>;

    /// The share that is a plain mirror. What is ambient and reflected is said of the rest.
    fn mirror_share(&self, world: &World) -> F<S>;

    /// What a shadow ray keeps on its way through, which is never bent. The distance is in render space.
    fn transmittance(&self, world: &World, surface: &Interaction<S>) -> V3<S>;
    /// The roughness with which the rays of [`Self::specular_lobes`] are to see the environment.
    fn blur(&self, is_shared: Mask<S>) -> F<S>;
    /// The lanes that show enough of the light from all round for its occlusion to matter.
    fn needs_ambient(&self, world: &World) -> Mask<S>;

    /// The lanes whose [`Self::specular_lobes`] depend on the sampler.
    fn is_rough(&self, world: &World) -> Mask<S>;
    /// The most that it is worth sending from those.
    fn rays_per_pixel(&self) -> u32;

    /// The reflected ray and the refracted one. Where a lobe `is_shared`, this is one of several that are sent into it.
    fn specular_lobes(
        &self,
        world: &World,
        surface: &Interaction<S>,
        sampler: Sampler<S>,
        is_shared: Mask<S>,
    ) -> [Lobe<S>; 2];

    /// `choice` is a number from 0 up to 1 that picks among the lobes.
    fn sample(&self, world: &World, surface: &Interaction<S>, choice: F<S>, sampler: Sampler<S>) -> BsdfSample<S>;
}
