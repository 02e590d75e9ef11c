//! The model at sixteen points: their values, with the patterns applied, shared out among the lobes.

use super::ambient::Shelter;
use super::boundary::Glass;
use super::lobes::Lobes;
use crate::base::simd::*;
use crate::engine::prepared::{Field, PhysicalField, SMOOTH, feature};
use crate::engine::shade::values::Values;
use crate::engine::shade::{ShadingPoint, patterns};
use crate::engine::world::World;

#[derive(Clone, Copy)]
pub(crate) struct Pbr<S: Simd> {
    pub(super) material: U<S>,
    pub(super) lanes: u16,
    /// Those that some lane has, once its pictures have had their say.
    pub(super) features: u32,
    /// The lanes that reflect nothing, and those whose glossy lobe is a ray.
    pub(super) is_emitter: Mask<S>,
    pub(super) is_traced: Mask<S>,
    pub(super) point: V3<S>,
    /// The normal before any relief, which a light must face too.
    pub(super) smooth_normal: V3<S>,
    pub(super) base: V3<S>,
    pub(super) metallic: F<S>,
    /// The share that is glass.
    pub(super) clearness: F<S>,
    pub(super) opacity: F<S>,
    pub(super) mirror: F<S>,
    pub(super) occlusion: F<S>,
    pub(super) glow_share: V3<S>,
    pub(super) lobes: Lobes<S>,
    pub(super) glass: Option<Glass<S>>,
}

#[inline(always)]
fn has<S: Simd>(features: U<S>, wanted: u32) -> Mask<S> {
    (features & wanted).simd_ne(0)
}

impl<S: Simd> Pbr<S> {
    /// Metallic and roughness.
    pub fn finish(&self) -> [F<S>; 2] {
        [self.metallic, self.lobes.facets.roughness]
    }

    #[simd]
    #[inline(never)]
    pub(super) fn new(simd: S, world: &World, point: &ShadingPoint<S>) -> Self {
        // Learn what this packet needs.
        let table = world.materials;
        let zero = splat(simd, 0.0);
        let own = table.gather(point.material, Field::Colour).1.to_bits() & world.style.features();
        let own = mask(simd, point.lanes).select(own, U::splat(simd, 0));
        let mut features = own.to_array().into_iter().fold(0, |all, lane| all | lane);

        // Gather the values, and apply the patterns.
        let (mut base, mut opacity) = table.gather_physical(point.material, PhysicalField::Base);
        let mut values = Values::of(table, point.material, features, point.normal);
        let mut normal = point.normal;
        let mut glow_share = V3::one(simd);
        if features & feature::PATTERNED != 0 {
            let lanes = bits(has(own, feature::PATTERNED));
            let patterned = patterns::apply(simd, world, &ShadingPoint { lanes, ..*point }, base, Some(&mut values));
            base = patterned.colour;
            normal = patterned.normal;
            opacity *= patterned.coverage;
            glow_share = patterned.glow_share;
        }
        values.metallic = values.metallic.min(1.0);
        values.roughness = values.roughness.min(1.0);
        values.transmission = has(own, feature::GLASS).select(values.transmission.min(1.0), zero);

        // Share the light among the lobes.
        let is_solid = has(own, feature::SOLID);
        let inside = is_solid & !point.hits.is_front(simd);
        let mut lobes = Lobes::new(base, normal, -point.incoming.unit(), &values, inside);
        if features & feature::SHEEN != 0 {
            lobes.add_sheen(&values);
        }
        if features & feature::COAT != 0 {
            lobes.add_coat(&values);
        }

        // Keep of the features that send rays on only those that these very points need.
        let is_glass = lobes.crossing.simd_gt(0.0);
        let is_metal = has(own, feature::METAL) & values.metallic.simd_gt(0.5);
        let is_traced = (is_metal | is_glass) & values.roughness.simd_lt(SMOOTH);
        let is_sheer = has(own, feature::SHEER) & opacity.simd_lt(1.0);
        for (lanes, feature) in [(is_traced, feature::METAL), (is_glass, feature::GLASS), (is_sheer, feature::SHEER)] {
            features &= if lanes.any_true() { u32::MAX } else { !feature };
        }
        let mut glass = None;
        if features & feature::GLASS != 0 {
            let tint = V3::new(base.x.sqrt(), base.y.sqrt(), base.z.sqrt()).or(is_solid, base);
            glass = Some(Glass { ior: table.gather_physical(point.material, PhysicalField::Coat).0.z, is_solid, tint });
        }
        Self {
            material: point.material,
            lanes: point.lanes,
            features,
            is_emitter: has(own, feature::EMITTER),
            is_traced,
            point: point.point,
            smooth_normal: point.normal,
            base,
            metallic: values.metallic,
            clearness: fma(-values.metallic, values.transmission, values.transmission),
            opacity: is_sheer.select(opacity, zero + 1.0),
            mirror: has(own, feature::MIRROR).select(values.mirror, zero),
            occlusion: values.occlusion,
            glow_share,
            lobes,
            glass,
        }
    }

    #[simd]
    #[inline(never)]
    pub(super) fn lit_all_round(&self, simd: S, world: &World, openness: Option<F<S>>) -> V3<S> {
        let open = openness.unwrap_or(splat(simd, 1.0)) * (-self.clearness + 1.0);
        let mut sum = self.base.times(V3::splat(simd, world.ambient)) * open;
        if let Some(surroundings) = world.surroundings.as_ref().filter(|it| !world.style.paths && !it.is_black()) {
            let shelter = Shelter { mapped: self.occlusion, openness, horizon: self.smooth_normal };
            sum = self.lobes.under(surroundings, &shelter, self.lanes, self.lanes & !bits(self.is_traced)) + sum;
        }
        V3::zero(simd).or(self.is_emitter, sum)
    }
}
