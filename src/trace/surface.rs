//! From a ray and the triangle that it sees, to the point and normal there. Every mode comes through here.

use nalgebra::Vector3;

use super::{Hits, Rays, moller_trumbore};
use crate::mesh::{Corners, Row};
use crate::simd::*;
use crate::world::{Caster, Instance, World};

/// A point leaves its surface by these shares of its distance from the eye, and of the size of the numbers that made
/// its triangle. They are some twenty and ten roundings, which is more than a hit and a shadow test add up to.
const DISTANCE_OFFSET: f32 = 2e-6;
const VERTEX_OFFSET: f32 = 1e-6;

/// What sixteen rays see. Lanes that hit nothing hold harmless numbers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surfaces {
    /// Just off the surface, on the side that is seen, so that the surface does not shadow itself.
    pub point: [Lanes<f32>; 3],
    /// The unit normal for shading, on the side that is seen.
    pub normal: [Lanes<f32>; 3],
    pub material: Lanes<u32>,
    /// How far above its triangle the smooth surface lies.
    pub bulge: Lanes<f32>,
}

struct Surface<S: Simd> {
    point: V3<S>,
    normal: V3<S>,
    material: U<S>,
    bulge: F<S>,
}

/// Fills in what the eye's rays see, and returns the lanes that see anything.
#[inline(always)]
pub(crate) fn resolve<S: Simd>(
    world: &World,
    direction: V3<S>,
    hits: &Hits,
    facets: &mut Facets,
    out: &mut Surfaces,
) -> u16 {
    let simd = direction.x.simd;
    let (instances, triangles) = (hits.instance.load(simd), hits.triangle.load(simd));
    let seen = bits(instances.simd_ne(Hits::NO_INSTANCE));
    if seen == 0 {
        return 0;
    }
    let mut all = Surface { point: direction, normal: direction, material: U::splat(simd, 0), bulge: splat(simd, 0.0) };
    let mut left = seen;
    while left != 0 {
        let (index, triangle) = (hits.instance.0[first_lane(left)], hits.triangle.0[first_lane(left)]);
        let (instance, same) = (&world.instances[index as usize], instances.simd_eq(index));
        let alone = !(same & triangles.simd_ne(triangle)).any_true();
        let surface = match alone.then(|| facets.get(world, index, triangle)).flatten() {
            Some(facet) => facet.surface(direction),
            None => {
                let triangles = same.select(triangles, U::splat(simd, triangle));
                let origin = V3::splat(simd, instance.object_from_render.translation());
                let local = Rays { origin, direction: instance.object_from_render.direction(direction) };
                on_triangles(world, instance, (&Rays::from_eye(direction), &local), triangles, alone)
            }
        };
        all.point = surface.point.or(same, all.point);
        all.normal = surface.normal.or(same, all.normal);
        all.material = same.select(surface.material, all.material);
        all.bulge = same.select(surface.bulge, all.bulge);
        left &= !bits(same);
    }
    (out.point, out.normal, out.material) = (all.point.stored(), all.normal.stored(), all.material.into());
    if world.triangle_casters.is_some() {
        out.bulge = all.bulge.into();
    }
    seen
}

/// One triangle's rows in every lane.
#[inline(always)]
pub(super) fn corners_of<S: Simd>(simd: S, rows: &[Row], corners: &Corners) -> [V3<S>; 3] {
    let (a, b, c) = (rows[corners[0] as usize], rows[corners[1] as usize], rows[corners[2] as usize]);
    [V3::splat(simd, [a[0], a[1], a[2]]), V3::splat(simd, [b[0], b[1], b[2]]), V3::splat(simd, [c[0], c[1], c[2]])]
}

#[inline(always)]
fn fetch<S: Simd>(rows: &[Row], corners: &[Corners], triangles: U<S>, alone: bool) -> [V3<S>; 3] {
    if alone {
        corners_of(triangles.simd, rows, &corners[triangles[0] as usize])
    } else {
        gather_corners(rows, corners, triangles)
    }
}

/// The surface of one instance, from the rays in render space and in its own. `alone` says that all meet one triangle.
#[inline(always)]
fn on_triangles<S: Simd>(
    world: &World,
    instance: &Instance,
    (rays, local): (&Rays<S>, &Rays<S>),
    triangles: U<S>,
    alone: bool,
) -> Surface<S> {
    let (simd, geometry) = (triangles.simd, &instance.mesh.geometry);
    let corners = fetch(&geometry.positions, &geometry.triangles, triangles, alone);
    let crossing = moller_trumbore(local, &corners);
    let face = instance.object_from_render.normal_back(crossing.normal).unit().times_sign(-crossing.approach);
    let (mut normal, mut bulge) = (face, splat(simd, 0.0));
    if let Some((rows, indices)) = instance.mesh.normals().filter(|_| world.assets.style.smooth) {
        let mut normals = fetch(rows, indices, triangles, alone);
        if instance.stretches_normals {
            for normal in &mut normals {
                *normal = *normal * inverse_sqrt(instance.object_from_render.normal_back(*normal).length_squared());
            }
        }
        let weights = crossing.barycentrics();
        let smooth = instance.object_from_render.normal_back(V3::blend(&normals, weights));
        let (squared, side) = (smooth.length_squared(), smooth.dot(face));
        let to_unit = times_sign(inverse_sqrt(squared), side);
        normal = (smooth * to_unit).or(squared.simd_gt(0.0), face);
        if instance.caster == Caster::Triangles {
            bulge = bulge_at(&corners, &normals, weights, to_unit);
        }
    }
    // A ray that only grazes its triangle may have no finite distance to its plane.
    let distance = crossing.distance.abs().simd_lt(1e18).select(crossing.distance, splat(simd, 0.0));
    let point = rays.direction.mul_add(distance, rays.origin);
    let size = corners[0].abs().max(corners[1].abs()).max(corners[2].abs()).largest();
    let offset = fma(
        point.abs().largest(),
        DISTANCE_OFFSET,
        fma(size, VERTEX_OFFSET * instance.scale, placing_offset(instance)),
    );
    let mut material = U::splat(simd, instance.material);
    if instance.has_slots {
        material += gather(geometry.triangles.as_flattened(), (triangles << 2) + 3);
    }
    Surface { point: face.mul_add(offset, point), normal, material, bulge }
}

#[inline(always)]
fn placing_offset(instance: &Instance) -> f32 {
    let [x, y, z] = instance.render_from_object.translation();
    VERTEX_OFFSET * x.abs().max(y.abs()).max(z.abs())
}

/// The blended depth of a point beneath its corners' tangent planes (Hanika 2021). Shadow rays that start from there
/// clear the neighbouring facets, so the edge of the light is as smooth as the shading.
#[inline(always)]
fn bulge_at<S: Simd>(corners: &[V3<S>; 3], normals: &[V3<S>; 3], weights: V3<S>, to_unit: F<S>) -> F<S> {
    let point = V3::blend(corners, weights);
    let depths = V3::new(
        (corners[0] - point).dot(normals[0]),
        (corners[1] - point).dot(normals[1]),
        (corners[2] - point).dot(normals[2]),
    );
    (depths * to_unit).max(V3::splat(to_unit.simd, [0.0; 3])).dot(weights)
}

/// A triangle with one normal, as the eye sees it. For rays from one origin, all of Möller–Trumbore's distance but
/// one dot product is the same, and with one normal the barycentrics are not needed.
#[derive(Clone, Copy)]
struct Facet {
    face: [f32; 3],
    normal: [f32; 3],
    /// The face normal times any point of the triangle.
    height: f32,
    offset: f32,
    material: u32,
}

impl Facet {
    fn new(world: &World, instance: &Instance, triangle: usize) -> Option<Self> {
        let (geometry, to_object) = (&instance.mesh.geometry, &instance.object_from_render);
        let rows = |rows: &[Row], at: &Corners| {
            [0, 1, 2].map(|corner| Vector3::from_row_slice(&rows[at[corner] as usize][..3]))
        };
        let shading = match instance.mesh.normals().filter(|_| world.assets.style.smooth) {
            Some((normals, indices)) => {
                Some(rows(normals, &indices[triangle])).filter(|[a, b, c]| a == b && b == c)?[0]
            }
            None => Vector3::zeros(),
        };
        let to_render = |normal: Vector3<f32>| {
            Vector3::from_fn(|axis, _| {
                (0..3).map(|row| f64::from(to_object.0[row][axis]) * f64::from(normal[row])).sum::<f64>()
            })
        };
        let [a, b, c] = rows(&geometry.positions, &geometry.triangles[triangle]);
        let normal = (b - a).cross(&(c - a));
        let (face, height) = (to_render(normal), f64::from(normal.dot(&(a - Vector3::from(to_object.translation())))));
        let to_unit = Some(-height.signum() / face.norm()).filter(|factor| factor.is_finite())?;
        let (face, smooth) = (face * to_unit, to_render(shading).try_normalize(0.0));
        Some(Self {
            face: face.cast().into(),
            normal: smooth.map_or(face, |normal| normal * normal.dot(&face).signum()).cast().into(),
            height: (height * to_unit) as f32,
            offset: VERTEX_OFFSET * instance.scale * a.amax().max(b.amax()).max(c.amax()) + placing_offset(instance),
            material: instance.material + if instance.has_slots { geometry.triangles[triangle][3] } else { 0 },
        })
    }

    #[inline(always)]
    fn surface<S: Simd>(&self, direction: V3<S>) -> Surface<S> {
        let simd = direction.x.simd;
        let face = V3::splat(simd, self.face);
        let point = direction * (splat(simd, self.height) / face.dot(direction).min(-1e-12));
        Surface {
            point: face.mul_add(fma(point.abs().largest(), DISTANCE_OFFSET, self.offset), point),
            normal: V3::splat(simd, self.normal),
            material: U::splat(simd, self.material),
            bulge: splat(simd, 0.0),
        }
    }
}

/// The triangles that lately filled a packet: floors and walls fill thousands. Valid for one [`World`].
pub(crate) struct Facets([((u32, u32), Option<Facet>); 32]);

impl Default for Facets {
    fn default() -> Self {
        Self([((Hits::NO_INSTANCE, 0), None); 32])
    }
}

impl Facets {
    /// `None` if the triangle's normal varies.
    #[inline(always)]
    fn get(&mut self, world: &World, instance: u32, triangle: u32) -> Option<&Facet> {
        let (key, facet) = &mut self.0[instance.wrapping_add(triangle.wrapping_mul(7)) as usize % 32];
        if *key != (instance, triangle) {
            (*key, *facet) =
                ((instance, triangle), Facet::new(world, &world.instances[instance as usize], triangle as usize));
        }
        facet.as_ref()
    }
}
