//! The surfaces that give off light, and how a point picks a spot on them.
//!
//! An emitter is picked in proportion to its power. A ball that is seen from outside is then sampled within the cone
//! that it fills, and anything else evenly over its triangles. A plane has no finite area, and is found by chance alone.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use nalgebra::{Matrix3x4, Vector3, Vector4};

use crate::mesh::{Row, Solid};
use crate::sampling::{in_cone, in_triangle};
use crate::simd::*;
use crate::trace::Hits;
use crate::world::{Form, Instance, Materials, World, kind};

#[derive(Default)]
pub(super) struct Emitters {
    /// A ball's centre and radius, or a triangle's first corner and 0.
    places: Vec<Row>,
    /// A triangle's edges, each with one more number: its rounding, and 1 if only its front can be seen.
    edges: [Vec<Row>; 2],
    /// The instance, the triangle, the material, and the instance again if it cannot hide this emitter.
    names: Vec<[u32; 4]>,
    /// The light of its material, and the sum of that over the three colours.
    light: Vec<Row>,
    /// The power of all the emitters before each, and then of all.
    before: Vec<f32>,
    /// The centre and radius of each instance that is sampled as a ball.
    balls: HashMap<u32, Row>,
}

/// Spots on emitters, for sixteen points.
pub(super) struct Picked<S: Simd> {
    pub point: V3<S>,
    pub normal: V3<S>,
    pub hits: Hits,
    pub material: U<S>,
    /// The instance, if it cannot be in the way.
    pub aim: U<S>,
    /// Without any pattern.
    pub light: V3<S>,
    /// For each unit of solid angle. 0 where the spot is of no use.
    pub density: F<S>,
}

fn light_of(materials: &Materials, material: u32) -> Vector3<f32> {
    let (colour, glow) =
        (Vector4::from(materials.diffuse[material as usize]), Vector4::from(materials.glow[material as usize]));
    colour.xyz() * glow.w + glow.xyz()
}

/// One minus the cosine of the half angle that a ball fills, in a form that stays precise when it is small.
#[inline(always)]
fn cone_depth<S: Simd>(sine_squared: F<S>) -> F<S> {
    sine_squared / ((-sine_squared + 1.0).max(0.0).sqrt() + 1.0)
}

impl Emitters {
    pub fn new(world: &World) -> Self {
        let (mut emitters, materials) = (Self::default(), &world.assets.materials);
        let (bounded, mut powers) = (&world.instances[..world.instances.len() - world.planes.len()], Vec::new());
        for (index, instance) in (0..).zip(bounded).filter(|(_, instance)| instance.kinds & kind::GLOWING != 0) {
            let shape = instance.object.map(|object| &world.assets.scene.objects[object as usize].shape);
            match shape
                .filter(|shape| shape.solid() == Some(Solid::Sphere) && instance.is_round && instance.fronts_only)
            {
                Some(shape) => {
                    let placement = world.view.place(&shape.placement());
                    let ball: Row = placement.translation.coords.push(placement.scale.x).cast().into();
                    emitters.balls.insert(index, ball);
                    let light = emitters.push(ball, [[0.0; 4]; 2], [index, 0, instance.material, index], materials);
                    powers.push(light * 4.0 * PI * ball[3] * ball[3]);
                }
                None => emitters.add_triangles(index, instance, materials, &mut powers),
            }
        }
        let mut sum = 0.0;
        emitters.before.push(0.0);
        emitters.before.extend(powers.iter().map(|&power| {
            sum += f64::from(power);
            sum as f32
        }));
        emitters
    }

    fn add_triangles(&mut self, index: u32, instance: &Instance, materials: &Materials, powers: &mut Vec<f32>) {
        let (geometry, matrix) =
            (&instance.mesh.geometry, Matrix3x4::from_row_slice(instance.render_from_object.0.as_flattened()));
        let aim = if instance.form == Form::Any { Hits::NO_INSTANCE } else { index };
        let one_sided = f32::from(u8::from(instance.form == Form::Convex && instance.fronts_only && instance.sealed));
        for (triangle, corners) in (0..).zip(&geometry.triangles) {
            let material = instance.material + if instance.has_slots { corners[3] } else { 0 };
            if materials.kinds[material as usize] & kind::GLOWING != 0 {
                let own = [0, 1, 2].map(|corner| Vector4::from(geometry.positions[corners[corner] as usize]).xyz());
                let [a, b, c] = own.map(|corner| matrix * corner.push(1.0));
                let rounding = instance.rounding[0] * own[0].abs().sup(&own[1].abs()).sup(&own[2].abs()).max()
                    + instance.rounding[1];
                let edges = [(b - a).push(rounding).into(), (c - a).push(one_sided).into()];
                let light = self.push(a.push(0.0).into(), edges, [index, triangle, material, aim], materials);
                powers.push(light * (b - a).cross(&(c - a)).norm() / 2.0);
            }
        }
    }

    /// Returns the sum of its light.
    fn push(&mut self, place: Row, [first, second]: [Row; 2], names: [u32; 4], materials: &Materials) -> f32 {
        let light = light_of(materials, names[2]);
        self.places.push(place);
        self.edges[0].push(first);
        self.edges[1].push(second);
        self.names.push(names);
        self.light.push(light.push(light.sum()).into());
        light.sum()
    }

    pub fn power(&self) -> f32 {
        self.before[self.before.len() - 1]
    }

    /// The emitter that each of `u` falls on, and where within its share, which is as good as a fresh number.
    #[inline(always)]
    fn choose<S: Simd>(&self, u: F<S>) -> (U<S>, F<S>) {
        let (mut chosen, mut count) = (U::splat(u.simd, 0), self.places.len() as u32);
        if count == 1 {
            return (chosen, u);
        }
        let (wanted, before) = (u * self.power(), bytemuck::cast_slice(&self.before));
        while count > 1 {
            let middle = chosen + count / 2;
            chosen = from_bits(gather(before, middle)).simd_le(wanted).select(middle, chosen);
            count -= count / 2;
        }
        let (low, high) = (from_bits(gather(before, chosen)), from_bits(gather(before, chosen + 1)));
        (chosen, ((wanted - low) / (high - low).max(f32::MIN_POSITIVE)).min(1.0))
    }

    /// There must be some power.
    #[inline(always)]
    pub fn pick<S: Simd>(&self, from: V3<S>, [u, v]: [F<S>; 2]) -> Picked<S> {
        let ((chosen, u), zero) = (self.choose(u), splat(u.simd, 0.0));
        let ((place, radius), (light, brightness)) = (rows_of(&self.places, chosen), rows_of(&self.light, chosen));
        let (names, last) = rows_of(bytemuck::cast_slice(&self.names), chosen);
        let hits = Hits { instance: names.x.to_bits().into(), triangle: names.y.to_bits().into() };
        let mut picked = Picked {
            point: place,
            normal: place,
            hits,
            material: names.z.to_bits(),
            aim: last.to_bits(),
            light,
            density: zero,
        };
        let (per_area, is_ball) = (brightness * self.power().recip(), radius.simd_gt(0.0));
        if is_ball.any_true() {
            let (centre, radius_squared) = (place - from, radius * radius);
            let depth = cone_depth(radius_squared / centre.length_squared());
            let direction = in_cone(centre.unit(), depth, [u, v]);
            let half_chord = (radius_squared - direction.cross(centre).length_squared()).max(0.0).sqrt();
            picked.point = direction.mul_add(direction.dot(centre) - half_chord, from);
            picked.normal = (picked.point - place).unit();
            picked.density = depth.simd_lt(1.0).select(per_area * radius_squared * 2.0 / depth, zero);
        }
        if !is_ball.all_true() {
            let ((first, rounding), (second, one_sided)) =
                (rows_of(&self.edges[0], chosen), rows_of(&self.edges[1], chosen));
            let ([along_first, along_second], front) = (in_triangle([u, v]), first.cross(second).unit());
            let point = first.mul_add(along_first, second.mul_add(along_second, place));
            let (cosine, squared) = (front.dot((from - point).unit()), (from - point).length_squared());
            let (normal, seen) =
                (front.times_sign(cosine), one_sided.simd_gt(0.0).select(cosine, cosine.abs()).simd_gt(1e-6));
            // Short of the triangle, so that its own mesh does not shadow it.
            let short = normal.mul_add(fma(point.abs().max(from.abs()).largest(), 4e-6, rounding), point);
            (picked.point, picked.normal) = (picked.point.or(is_ball, short), picked.normal.or(is_ball, normal));
            picked.density = is_ball.select(picked.density, seen.select(per_area * squared / cosine.abs(), zero));
        }
        picked
    }

    /// The density with which [`Self::pick`] would have found, from `from`, a spot that a ray has hit instead.
    /// `slant` is the squared distance over the cosine at the spot.
    pub fn density(&self, world: &World, instance: u32, material: u32, from: [f32; 3], slant: f32) -> f32 {
        if instance as usize >= world.instances.len() - world.planes.len() || self.power() == 0.0 {
            return 0.0;
        }
        let per_area = light_of(&world.assets.materials, material).sum() / self.power();
        let Some(&[x, y, z, radius]) = self.balls.get(&instance) else { return per_area * slant };
        let sine_squared = radius * radius / (Vector3::new(x, y, z) - Vector3::from(from)).norm_squared();
        let solid_angle = TAU * sine_squared / (1.0 + (1.0 - sine_squared).sqrt());
        if sine_squared < 1.0 { per_area * 4.0 * PI * radius * radius / solid_angle } else { 0.0 }
    }
}
