//! The materials at sixteen hits, with their patterns applied.

use super::paint::{Spots, paint};
use super::polygons::Site;
use crate::simd::*;
use crate::trace::{Hits, Surface};
use crate::world::{World, kind};

pub(crate) struct Look<S: Simd> {
    kinds: U<S>,
    pub colour: V3<S>,
    pub kd: F<S>,
    /// The shading normal, tilted by any bumps.
    pub normal: V3<S>,
    pub emitted: V3<S>,
    pub reflect: F<S>,
    pub fuzz: F<S>,
    pub ior: F<S>,
    pub opacity: F<S>,
}

impl<S: Simd> Look<S> {
    /// Of the hits in `lanes`, made by rays with these unit directions whose beams have grown this wide.
    #[simd]
    #[inline(never)]
    pub fn at(
        simd: S,
        world: &World,
        hits: &Hits,
        surface: &Surface<S>,
        (direction, width): (V3<S>, F<S>),
        lanes: u16,
    ) -> Self {
        let (materials, zero, one) = (&world.assets.materials, splat(simd, 0.0), splat(simd, 1.0));
        let (colour, kd) = rows_of(&materials.diffuse, surface.material);
        let kinds = mask(simd, lanes).select(gather(&materials.kinds, surface.material), U::splat(simd, 0));
        let emitted = V3::new(zero, zero, zero);
        let mut look = Self {
            kinds,
            colour,
            kd,
            normal: surface.normal,
            emitted,
            reflect: zero,
            fuzz: zero,
            ior: one,
            opacity: one,
        };
        if look.is(kind::OPTICAL).any_true() {
            let (optics, opacity) = rows_of(&materials.optics, surface.material);
            (look.reflect, look.fuzz, look.ior, look.opacity) = (optics.x, optics.y, optics.z, opacity);
        }
        let mut left = bits(look.is(kind::PATTERNED));
        while left != 0 {
            let (instance, material) = (hits.instance.0[first_lane(left)], surface.material[first_lane(left)]);
            let same =
                mask(simd, left) & hits.instance.load(simd).simd_eq(instance) & surface.material.simd_eq(material);
            let (triangle, point, normal) = (hits.triangle.load(simd), surface.point, surface.normal);
            let paint = paint(
                simd,
                world,
                &Spots { instance, material, lanes: bits(same), triangle, point, normal, direction, width },
            );
            (look.colour, look.normal) = (paint.colour.or(same, look.colour), paint.normal.or(same, look.normal));
            look.opacity = (same & look.is(kind::SHEER)).select(paint.opacity, look.opacity);
            left &= !bits(same);
        }
        if look.is(kind::GLOWING).any_true() {
            let (glow, emit) = rows_of(&materials.glow, surface.material);
            look.emitted = look.colour.mul_add(emit, glow);
        }
        look
    }

    /// Where these hits are lit, which rays with this direction made.
    #[inline(always)]
    pub fn site(&self, world: &World, hits: &Hits, surface: &Surface<S>, direction: V3<S>) -> Site<S> {
        let site = Site { point: surface.point, normal: self.normal, direction };
        match bits(self.is(kind::PER_POLYGON)) {
            0 => site,
            lanes => site.at_centres(self.kd.simd, world, hits, lanes),
        }
    }

    /// The lanes that are of any of these [`kind`]s.
    #[inline(always)]
    pub fn is(&self, kinds: u32) -> Mask<S> {
        (self.kinds & kinds).simd_ne(0)
    }
}
