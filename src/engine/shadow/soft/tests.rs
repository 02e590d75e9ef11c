//! Shafts and cones, against the same rays traced one by one.

use std::sync::Arc;

use super::*;
use crate::assets::mesh::icosphere;
use crate::base::sampling::Sampler;
use crate::base::simd::*;
use crate::engine::prepared::Prepared;
use crate::engine::shadow::receivers::bound_blocks;
use crate::engine::shadow::{Receivers, occluded};
use crate::engine::trace::{Hits, RayPacket, RayQuery, SurfacePacket};
use crate::engine::world::{Style, World};
use crate::scene::{Camera, Description, Light, Material, Model, Object, Point, Shape, Trs, Vector};

/// A ball, a stretched mesh and a triangle, under a light whose centre is this far below a ceiling.
fn stage(headroom: f64) -> Description {
    let model = Arc::new(Model::new(icosphere(5), Point::origin(), vec![Material::default()]));
    let shapes = [
        Shape::Sphere { centre: Point::new(-2.0, 1.0, -6.0), radius: 0.9 },
        Shape::Model { model, placement: Trs::facing(Point::new(1.5, 1.0, -6.0), &Vector::x_axis(), 0.5, 1.2) },
        Shape::Triangle([[0.0, 2.0, -4.0], [1.0, 2.0, -4.5], [-1.0, 2.5, -5.0]].map(Point::from)),
        Shape::Plane { point: Point::new(0.0, 6.0 + headroom, 0.0), normal: Vector::y_axis() },
    ];
    Description {
        objects: shapes.into_iter().map(|shape| Object::new(shape, None, 0)).collect(),
        lights: vec![Light { radius: 0.8, ..Light::point(Point::new(0.5, 6.0, -6.0), 1.0, [1.0; 3]) }],
        ..Description::default()
    }
}

#[test]
fn a_shaft_and_a_cone_pass_over_only_what_no_ray_meets() {
    let mut random = fastrand::Rng::with_seed(10);
    let camera = Camera::new(Point::origin(), -Vector::z_axis(), 90.0);
    for (level, headroom) in Level::available().flat_map(|level| [(level, 2.0), (level, 0.1)]) {
        let scene = stage(headroom);
        let prepared = Prepared::new(&scene);
        let world = World::new(&scene, &prepared, &camera, (64, 64), Style::default());
        let light = &world.lights[0];
        // Blocks that are clear, points in an umbra, and points in a penumbra.
        let mut counts = [0; 3];
        for _ in 0..150 {
            let middle = Point::new(14.0 * random.f64() - 7.0, -1.0, 8.0 * random.f64() - 10.0);
            let points = [0; LANES].map(|_| world.view.point(&(middle + Vector::from_fn(|_, _| 0.3 * random.f64()))));
            let point = [0, 1, 2].map(|axis| Lanes(points.map(|point| point[axis] as f32)));
            let surfaces = [SurfacePacket { point, ..SurfacePacket::default() }];
            let receivers = Receivers { surfaces: &surfaces, seen: &[u16::MAX], hits: &[Hits::NONE], order: &[0] };
            let (mut groups, mut traced, mut targets) = (Vec::new(), [0], Vec::new());
            let key = random.u32(..);
            let (found, expected) = dispatch!(level, simd => {
                bound_blocks(simd, receivers, false, &mut groups);
                mark_obstructed(simd, &world, light, receivers, &groups, &mut Vec::new(), &mut traced);

                let rays = RayPacket::between(V3::load(simd, &point), V3::splat(simd, light.place));
                let query = RayQuery { limit: 1.0, ..RayQuery::new(rays, u16::MAX) };
                let sampler = Sampler { key: lane_numbers(simd) + key, sample: U::splat(simd, 0) };
                let mut penumbra = Penumbra::new(light, &query, sampler, MOST_RAYS, &mut targets);
                let mut expected = [0; LANES];
                for ray in 0..MOST_RAYS {
                    let dark = occluded(simd, &world, &penumbra.ray(ray, &query), query.skip, &mut Vec::new());
                    each_lane(!dark).for_each(|lane| expected[lane] |= 1 << ray);
                }
                penumbra.trace(simd, &world, light, &query, &mut Vec::new());
                (*penumbra.open, expected)
            });
            assert_eq!(found, expected, "round {middle:?}");
            assert!(traced == [u16::MAX] || expected == [u32::MAX; LANES]);
            counts[0] += usize::from(traced == [0]);
            counts[1] += expected.iter().filter(|&&open| open == 0).count();
            counts[2] += expected.iter().filter(|&&open| open != 0 && open != u32::MAX).count();
        }
        assert!(counts[1] > 20 && counts[2] > 100 && (counts[0] > 20 || headroom < 0.8), "{counts:?}");
    }
}
