use super::super::fixtures::*;
use super::viewer::id_colour;
use super::*;
use crate::base::simd::*;
use crate::engine::shade::Phong;
use crate::scene::{Material, Point, Rgb, Shape, Vector};

fn shown(shapes: &[Shape], show: Show, raw_depth: bool, eye: [f64; 3], target: [f64; 3]) -> Rgb {
    let scene = staged(shapes.iter().cloned(), &Material::default());
    let seen = Seen::new(&scene, false, eye, target);
    let viewer = Viewer::new(&seen.world, show, raw_depth);
    on_every_level(|level| {
        dispatch!(level, simd => {
            viewer.colour::<_, Phong<_>>(simd, &seen.world, seen.camera.direction(simd, 0), &seen.vertex()).lane(0)
        })
    })
}

fn ball() -> Shape {
    Shape::Sphere { centre: Point::origin(), radius: 1.0 }
}

fn floor() -> Shape {
    Shape::Plane { point: Point::new(0.0, -1.0, 0.0), normal: Vector::y_axis() }
}

fn triangle(x: f64) -> Shape {
    Shape::Triangle([[x, 0.0, 0.0], [x + 9.0, 0.0, 0.0], [x, 9.0, 0.0]].map(Point::from))
}

#[test]
fn normals_are_in_world_space() {
    assert_near(shown(&[ball()], Show::Normals, false, [-3.0, 4.0, 0.0], [0.0; 3]), [0.2, 0.9, 0.5]);
}

#[test]
fn raw_depth_is_the_distance_in_the_worlds_units() {
    assert_near(shown(&[floor()], Show::Depth, true, [0.0, 29.0, 0.0], [40.0, -1.0, 0.0]), [50.0; 3]);
}

#[test]
fn depth_has_contrast_on_a_distant_ball_and_along_a_floor() {
    let on_ball = |x| shown(&[ball()], Show::Depth, false, [0.0, 0.0, 30.0], [x, 0.0, 0.0])[0];
    assert!(on_ball(0.0) > 0.95 && on_ball(0.95) < 0.65);
    let greys = [4.0, 1.0, -10.0, -1e4]
        .map(|z| shown(&[ball(), floor()], Show::Depth, false, [2.0, 0.0, 5.0], [2.0, -1.0, z])[0]);
    assert!(greys.windows(2).all(|pair| pair[0] > pair[1] + 0.05) && greys[3] > 0.0, "{greys:?}");
}

#[test]
fn every_object_has_a_colour_of_its_own() {
    let shapes = [ball(), triangle(10.0), triangle(20.0), floor()];
    let colours = [[0.0; 3], [11.0, 1.0, 0.0], [21.0, 1.0, 0.0], [0.0, -1.0, 8.0]]
        .map(|target| shown(&shapes, Show::Ids, false, [0.0, 1.0, 9.0], target));
    for run in [colours.to_vec(), (0..30).map(id_colour).collect()] {
        for (index, colour) in run.iter().enumerate() {
            let differs = |other: &Rgb| colour.iter().zip(other).any(|(a, b)| (a - b).abs() > 0.08);
            assert!(run[..index].iter().all(differs) && differs(&[0.0; 3]), "{run:?}");
        }
    }
}

#[test]
fn an_edge_is_a_pixel_wide_at_any_distance_and_a_plane_has_none() {
    for distance in [1.0, 100.0] {
        let grey = |pixels: f64| {
            let x = pixels * distance / f64::from(SIDE / 2);
            shown(&[triangle(0.0)], Show::Wireframe, false, [x, 3.0, distance], [x, 3.0, 0.0])[0]
        };
        assert!(grey(0.1) > 0.85 && (0.5..0.7).contains(&grey(0.5)) && grey(1.2) < 0.25);
    }
    assert!(shown(&[floor()], Show::Wireframe, false, [0.0; 3], [0.0, -1.0, -1e5])[0] < 0.25);
}
