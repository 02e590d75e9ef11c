use std::sync::Arc;

use super::{PACKET_SIDE, Samples, VisibilityBuffer};
use crate::assets::mesh::{Geometry, icosphere, row_of};
use crate::base::simd::*;
use crate::engine::prepared::Prepared;
use crate::engine::trace::Hits;
use crate::engine::world::{Style, World};
use crate::scene::{Camera, Description, Material, Model, Object, Point, Shape, Trs, Vector};

const SIDE: u32 = 48;

/// The face that each pixel sees and whether from behind, from the origin along −z over 90°. All levels must agree.
fn rasterized(geometry: Geometry) -> Vec<Option<(u32, bool)>> {
    let model = Arc::new(Model::new(geometry, Point::origin(), vec![Material::default()]));
    let object = Object::new(Shape::Model { model, placement: Trs::default() }, None, 0);
    let scene = Description { objects: vec![object], ..Description::default() };
    let prepared = Prepared::new(&scene);
    let camera = Camera::new(Point::origin(), -Vector::z_axis(), 90.0);
    let world = World::new(&scene, &prepared, &camera, (SIDE, SIDE), Style::default());
    let mut samples = Samples::default();
    samples.set_lattice(SIDE, SIDE);

    let on_level = |level: Level| {
        let mut buffer = VisibilityBuffer::default();
        dispatch!(level, simd => buffer.draw(simd, &world, &world.view.pixels_from_render([0.5; 2]), &samples));
        let seen = |[x, y]: [u32; 2]| {
            let hits = &buffer.hits()[samples.chunk_at(x / PACKET_SIDE, y / PACKET_SIDE)];
            let lane = (y % PACKET_SIDE * PACKET_SIDE + x % PACKET_SIDE) as usize;
            let id = Some(hits.instance.0[lane]).filter(|&id| id != Hits::NO_INSTANCE)?;
            Some((
                world.instance(id).mesh.faces[hits.triangle(lane) as usize],
                hits.primitive.0[lane] & Hits::BACK != 0,
            ))
        };
        pixels().map(seen).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = Level::available().map(on_level).collect();
    assert!(results.iter().all(|result| *result == results[0]));
    results.remove(0)
}

fn pixels() -> impl Iterator<Item = [u32; 2]> {
    (0..SIDE * SIDE).map(|at| [at % SIDE, at / SIDE])
}

fn soup(triangles: &[[Vector; 3]]) -> Geometry {
    Geometry {
        positions: triangles.as_flattened().iter().copied().map(row_of).collect(),
        triangles: (0..triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2, 0]).collect(),
        ..Geometry::default()
    }
}

/// By solving for the ray as a blend of the corners. `None` if an edge or a tie is too near to call.
fn nearest_face(triangles: &[[Vector; 3]], [x, y]: [u32; 2]) -> Option<Option<(u32, bool)>> {
    let across = |at: u32| (2.0 * f64::from(at) + 1.0) / f64::from(SIDE) - 1.0;
    let mut hits = Vec::new();
    for (face, corners) in (0..).zip(triangles) {
        let matrix = nalgebra::Matrix3::from_columns(corners);
        let weights = matrix.try_inverse()? * Vector::new(across(x), -across(y), -1.0);
        if weights.min().abs() < 1e-4 * weights.amax() {
            return None;
        }
        hits.extend((weights.min() > 0.0).then(|| (weights.sum(), face, matrix.determinant() > 0.0)));
    }
    hits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_tied = hits.len() > 1 && hits[1].0 > 0.9999 * hits[0].0;
    (!is_tied).then(|| hits.first().map(|&(_, face, is_back)| (face, is_back)))
}

#[test]
fn each_pixel_has_the_nearest_face_of_any_size_even_one_that_passes_behind_the_eye() {
    let mut random = fastrand::Rng::with_seed(1);
    for (count, size) in [(4, 6.0), (60, 2.0), (900, 0.3)] {
        let mut near = |centre: Vector, size: f64| centre + Vector::from_fn(|_, _| random.f64() - 0.5) * size;
        let triangle = |_| [near(-Vector::z(), 4.0); 3].map(|centre| near(centre, size));
        let triangles: Vec<_> = (0..count).map(triangle).collect();
        let mut called = 0;
        for (pixel, found) in pixels().zip(rasterized(soup(&triangles))) {
            if let Some(expected) = nearest_face(&triangles, pixel) {
                assert_eq!(found, expected, "pixel {pixel:?} of {count} triangles");
                called += usize::from(expected.is_some());
            }
        }
        assert!(called > 200, "{called}");
    }
}

#[test]
fn a_closed_mesh_round_the_eye_has_no_cracks() {
    for segments in [1, 7, 90] {
        assert!(rasterized(icosphere(segments)).iter().all(|seen| seen.is_some_and(|(_, is_back)| is_back)));
    }
}

#[test]
fn edges_through_the_centres_of_pixels_leave_no_gap() {
    let centre = |x: i32, y: i32| Vector::new(f64::from(2 * x + 1), f64::from(2 * y + 1), -f64::from(SIDE));
    let squares = (-27..27).step_by(3).flat_map(|y| (-27..27).step_by(3).map(move |x| (x, y)));
    let halves = |(x, y)| [[(x, y), (x + 3, y), (x + 3, y + 3)], [(x, y), (x + 3, y + 3), (x, y + 3)]];
    let triangles: Vec<_> = squares.flat_map(halves).map(|corners| corners.map(|(x, y)| centre(x, y))).collect();
    assert!(rasterized(soup(&triangles)).iter().all(Option::is_some));
}

#[test]
fn a_face_with_the_eye_on_it_hides_nothing() {
    let (across, up) = (Vector::new(0.7, 0.3, 0.1), Vector::new(-0.2, 0.1, -0.9));
    let wall = [Vector::new(-9.0, -9.0, -2.0), Vector::new(30.0, -9.0, -2.0), Vector::new(-9.0, 30.0, -2.0)];
    let seen = rasterized(soup(&[[up, across - up, -across - up], wall]));
    assert!(seen.iter().all(|&seen| seen == Some((1, false))));
}
