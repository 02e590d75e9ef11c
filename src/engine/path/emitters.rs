//! The surfaces that give off light, and how a point picks a spot on them.
//!
//! An emitter is picked in proportion to its power. A ball that is seen from outside is then sampled within the cone
//! that it fills, and anything else evenly over its triangles. A plane has no finite area, and is found by chance
//! alone.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use nalgebra::Vector3;

use crate::assets::environment::{Distribution, Surroundings};
use crate::assets::mesh::Row;
use crate::base::sampling::{choose, in_cone, in_triangle};
use crate::base::simd::*;
use crate::engine::prepared::{Field, feature};
use crate::engine::trace::Hits;
use crate::engine::world::{EyeSide, Form, World};

#[derive(Default)]
pub(crate) struct Emitters {
    /// A ball's centre and radius, or a triangle's first corner and 0.
    places: Vec<Row>,
    /// A triangle's edges, each with one more number: its rounding, and the sign of the one side that can be seen, or
    /// 0.
    edges: [Vec<Row>; 2],
    /// The instance, the triangle, the material, and the instance again if it cannot hide this emitter.
    names: Vec<[u32; 4]>,
    /// The light of its material, and the sum of that over the three colours.
    light: Vec<Row>,
    /// The power of all the emitters before each, and then of all.
    before: Vec<f32>,
    total: f64,
    /// The centre and radius of each instance that is sampled as a ball.
    balls: HashMap<u32, Row>,
    /// The light of each material that glows.
    materials: HashMap<u32, Vector3<f32>>,
    /// How directions are picked in the environment, unless that is black.
    pub(super) environment: Option<Distribution>,
}

/// Spots on emitters, for sixteen points.
pub(super) struct EmitterSample<S: Simd> {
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

fn light_of(world: &World, material: u32) -> Vector3<f32> {
    let light = |[red, green, blue, _]: Row| Vector3::from(world.style.light_of([red, green, blue]));
    let emission = *world.materials.row(material, Field::Emission);
    light(*world.materials.row(material, Field::Colour)) * emission[3] + light(emission)
}

/// One minus the cosine of the half angle that a ball fills, in a form that stays precise when it is small.
#[inline(always)]
fn cone_depth<S: Simd>(sine_squared: F<S>) -> F<S> {
    sine_squared / ((-sine_squared + 1.0).max(0.0).sqrt() + 1.0)
}

impl Emitters {
    pub fn new(world: &World) -> Self {
        let environment = world.surroundings.as_ref().filter(|it| !it.is_black()).and_then(Surroundings::distribution);
        let mut emitters = Self { before: vec![0.0], environment, ..Self::default() };
        for id in world.instances_with(feature::GLOWING) {
            let instance = world.instance(id);
            match instance.solid.filter(|_| instance.is_ball && instance.eye_side == EyeSide::Outside) {
                Some(shape) => {
                    let ball: Row = shape.centre.push(shape.radius).cast().into();
                    let names = [id, 0, instance.item.material, id];
                    emitters.balls.insert(id, ball);
                    emitters.push(world, ball, [[0.0; 4]; 2], names, 4.0 * PI * ball[3] * ball[3]);
                }
                None => emitters.add_triangles(world, id),
            }
        }
        emitters
    }

    fn add_triangles(&mut self, world: &World, id: u32) {
        let instance = world.instance(id);
        let mesh = &*instance.mesh;
        let matrix = instance.render_from_object.matrix();
        let aim = if instance.form == Form::Any { Hits::NO_INSTANCE } else { id };
        let is_sealed = instance.features() & feature::SEE_THROUGH == 0;
        let is_one_sided = instance.form == Form::Convex && instance.eye_side == EyeSide::Outside && is_sealed;
        let one_side = if is_one_sided { if instance.mirrored { -1.0 } else { 1.0 } } else { 0.0 };

        let material_of = |triangle: usize| {
            instance.item.material + if instance.item.has_slots { mesh.geometry.triangles[triangle][3] } else { 0 }
        };
        let glows = |&triangle: &usize| world.materials.features(material_of(triangle)) & feature::GLOWING != 0;
        let mut triangles: Vec<usize> = mesh.bvh.items_under(instance.roots).filter(glows).collect();
        triangles.sort_by_key(|&triangle| mesh.faces[triangle]);
        for triangle in triangles {
            let own = mesh.geometry.corners_of(triangle).map(|corner| corner.cast::<f32>());
            let [a, b, c] = own.map(|corner| matrix * corner.push(1.0));
            let magnitude = own[0].amax().max(own[1].amax()).max(own[2].amax());
            let rounding = instance.rounding[0] * magnitude + instance.rounding[1];
            let edges = [(b - a).push(rounding).into(), (c - a).push(one_side).into()];
            let names = [id, triangle as u32, material_of(triangle), aim];
            self.push(world, a.push(0.0).into(), edges, names, (b - a).cross(&(c - a)).norm() / 2.0);
        }
    }

    fn push(&mut self, world: &World, place: Row, [first, second]: [Row; 2], names: [u32; 4], area: f32) {
        let light = *self.materials.entry(names[2]).or_insert_with(|| light_of(world, names[2]));
        self.places.push(place);
        self.edges[0].push(first);
        self.edges[1].push(second);
        self.names.push(names);
        self.light.push(light.push(light.sum()).into());
        self.total += f64::from(light.sum() * area);
        self.before.push(self.total as f32);
    }

    pub fn power(&self) -> f32 {
        self.total as f32
    }

    /// The emitter that each of `u` falls on, and where within its share, which is as good as a fresh number.
    #[inline(always)]
    fn choose<S: Simd>(&self, u: F<S>) -> (U<S>, F<S>) {
        let first = U::splat(u.simd, 0);
        match self.places.len() as u32 {
            1 => (first, u),
            count => choose(&self.before, first, count, u * self.power()),
        }
    }

    /// There must be some power.
    #[inline(always)]
    pub(super) fn sample<S: Simd>(&self, from: V3<S>, [u, v]: [F<S>; 2]) -> EmitterSample<S> {
        let zero = splat(u.simd, 0.0);

        // Pick the emitters.
        let (chosen, u) = self.choose(u);
        let (place, radius) = rows_of(&self.places, chosen);
        let (light, brightness) = rows_of(&self.light, chosen);
        let (names, aim) = rows_of(bytemuck::cast_slice(&self.names), chosen);
        let [instance, triangle, material] = names.to_bits();
        let hits = Hits { instance: instance.into(), primitive: triangle.into() };
        let mut spot =
            EmitterSample { point: place, normal: place, hits, material, aim: aim.to_bits(), light, density: zero };
        let per_area = brightness * self.power().recip();

        // On a ball, take where a direction within its cone first meets it.
        let is_ball = radius.simd_gt(0.0);
        if is_ball.any_true() {
            let centre = place - from;
            let depth = cone_depth(radius * radius / centre.length_squared());
            let direction = in_cone(centre.unit(), depth, [u, v]);
            let half_chord = (radius * radius - direction.cross(centre).length_squared()).max(0.0).sqrt();
            spot.point = direction.mul_add(direction.dot(centre) - half_chord, from);
            spot.normal = (spot.point - place).unit();
            spot.density = depth.simd_lt(1.0).select(per_area * radius * radius * 2.0 / depth, zero);
        }

        // On a triangle, take any point alike, and turn its density by area into one by solid angle.
        if !is_ball.all_true() {
            let (first, rounding) = rows_of(&self.edges[0], chosen);
            let (second, one_side) = rows_of(&self.edges[1], chosen);
            let [along_first, along_second] = in_triangle([u, v]);
            let point = first.mul_add(along_first, second.mul_add(along_second, place));
            let front = first.cross(second).unit();
            let cosine = front.dot((from - point).unit());
            let is_seen = one_side.simd_eq(0.0).select(cosine.abs(), cosine * one_side).simd_gt(1e-6);
            let density = is_seen.select(per_area * (from - point).length_squared() / cosine.abs(), zero);

            // Stop short of the triangle, so that its own mesh does not shadow it.
            let normal = front.times_sign(cosine);
            let short = normal.mul_add(fma(point.abs().max(from.abs()).largest(), 4e-6, rounding), point);
            spot.point = spot.point.or(is_ball, short);
            spot.normal = spot.normal.or(is_ball, normal);
            spot.density = is_ball.select(spot.density, density);
        }
        spot
    }

    /// The density with which [`Self::sample`] would have found, from `from`, a spot that a ray has hit instead.
    /// `slant` is the squared distance over the cosine at the spot.
    pub(super) fn density(&self, world: &World, instance: u32, material: u32, from: [f32; 3], slant: f32) -> f32 {
        let light = self.materials.get(&material).filter(|_| !world.is_plane(instance) && self.power() > 0.0);
        let per_area = light.map_or(0.0, |light| light.sum() / self.power());
        let Some(&[x, y, z, radius]) = self.balls.get(&instance) else { return per_area * slant };
        let sine_squared = radius * radius / (Vector3::new(x, y, z) - Vector3::from(from)).norm_squared();
        let solid_angle = TAU * sine_squared / (1.0 + (1.0 - sine_squared).sqrt());
        if sine_squared < 1.0 { per_area * 4.0 * PI * radius * radius / solid_angle } else { 0.0 }
    }
}
