use std::sync::Arc;

use image::{Rgba, RgbaImage};

use super::super::fixtures::*;
use super::*;
use crate::assets::mesh::{Attribute, Geometry};
use crate::assets::texture::Texture;
use crate::base::simd::*;
use crate::scene::{Map, Material, Model, Patterns, Point, Rgb, Shape, Trs, Vector};

fn map(pixel: impl Fn(u8, u8) -> [u8; 3]) -> Option<Map> {
    let image = RgbaImage::from_fn(256, 256, |x, y| {
        let [red, green, blue] = pixel(x as u8, 255 - y as u8);
        Rgba([red, green, blue, 255])
    });
    Some(Map::new(Arc::new(Texture::new(image))))
}

/// Red is u, and green is v.
fn coordinates() -> Patterns {
    Patterns { texture: map(|u, v| [u, v, 0]), ..Patterns::default() }
}

/// The colour, normal and opacity of a white shape, where the line from `eye` to `target` meets it.
fn painted(shape: &Shape, patterns: Patterns, linear: bool, eye: [f64; 3], target: [f64; 3]) -> (Rgb, [f32; 3], f32) {
    let scene = staged([shape.clone()], &Material { patterns: Some(patterns.into()), ..Material::coloured([1.0; 3]) });
    let seen = Seen::new(&scene, linear, eye, target);
    on_every_level(|level| {
        dispatch!(level, simd => {
            let patterned = apply(simd, &seen.world, &seen.vertex().shading_point(simd), V3::one(simd), None);
            (patterned.colour.lane(0), patterned.normal.lane(0), patterned.coverage[0])
        })
    })
}

fn square() -> Shape {
    Shape::Square { centre: Point::origin(), normal: Vector::z_axis(), side: 2.0 }
}

fn floor() -> Shape {
    Shape::Plane { point: Point::new(1.0, 0.0, 0.0), normal: Vector::y_axis() }
}

/// The triangle (0, 0), (2, 0), (0, 2), doubled in size, with red, green and blue corners.
fn model(coordinates: Option<Attribute>) -> Shape {
    let geometry = Geometry {
        positions: vec![[0.0; 4], [2.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0]],
        triangles: vec![[0, 1, 2, 0]],
        colours: Some(Attribute::per_vertex(vec![[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]])),
        coordinates,
        normals: None,
        ..Geometry::default()
    };
    let model = Arc::new(Model::new(geometry, Point::origin(), vec![Material::default()]));
    Shape::Model { model, placement: Trs { scale: Vector::repeat(2.0), ..Trs::default() } }
}

#[test]
fn each_shape_has_its_documented_coordinates() {
    let sphere = Shape::Sphere { centre: Point::origin(), radius: 2.0 };
    let cylinder = Shape::Cylinder { centre: Point::origin(), axis: Vector::y_axis(), radius: 1.0, height: 4.0 };
    let cone = Shape::Cone { apex: Point::new(0.0, 4.0, 0.0), axis: -Vector::y_axis(), radius: 1.0, height: 4.0 };
    let triangle = Shape::Triangle([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [2.0, 4.0, 0.0]].map(Point::from));
    let values = vec![[0.0, 1.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]];
    let mapped = model(Some(Attribute { values, corners: Some(vec![[2, 1, 0, 0]]) }));
    for (shape, eye, target, [u, v]) in [
        (&square(), [0.0, 0.0, 3.0], [0.5, -0.2, 0.0], [0.75, 0.4]),
        (&floor(), [0.0, 3.0, 0.0], [3.0, 0.0, -1.0], [0.25, 0.125]),
        (&floor(), [8e9, 3.0, -8e9], [8e9 + 3.0, 0.0, -8e9 - 1.0], [0.25, 0.125]),
        (&sphere, [0.0, 0.0, 5.0], [0.0; 3], [0.5, 0.5]),
        (&sphere, [5.0, 5.0, 0.0], [0.0; 3], [0.75, 0.75]),
        (&sphere, [-4.0, 0.0, -4.0], [0.0; 3], [0.125, 0.5]),
        (&cylinder, [4.0, 1.0, 4.0], [0.0, 1.0, 0.0], [0.625, 0.75]),
        (&cylinder, [0.0, 5.0, 0.0], [0.5, 2.0, -0.2], [0.75, 0.6]),
        (&cone, [4.0, 1.0, 4.0], [0.0, 1.0, 0.0], [0.625, 0.25]),
        (&cone, [0.0, -3.0, 0.0], [0.5, 0.0, 0.2], [0.75, 0.6]),
        (&triangle, [0.0, 0.0, 3.0], [1.0, 0.8, 0.0], [0.25, 0.2]),
        (&model(None), [0.0, 0.0, 3.0], [1.0, 2.0, 0.0], [0.25, 0.5]),
        (&mapped, [0.0, 0.0, 3.0], [1.0, 2.0, 0.0], [0.5, 0.75]),
    ] {
        assert_near(painted(shape, coordinates(), false, eye, target).0, [u, v, 0.0]);
    }
}

#[test]
fn tiling_comes_before_a_maps_scale_and_offset() {
    let texture = coordinates().texture.map(|map| Map { scale: [0.5, 1.0], offset: [0.1, 0.0], ..map });
    let patterns = Patterns { texture, tile: 3.0, ..Patterns::default() };
    assert_near(painted(&square(), patterns, false, [0.0, 0.0, 1.0], [0.0, -0.5, 0.0]).0, [0.85, 0.75, 0.0]);
}

#[test]
fn the_seam_of_a_sphere_is_as_sharp_as_the_rest() {
    let band = Patterns { texture: map(|_, v| [if (120..136).contains(&v) { 255 } else { 0 }; 3]), ..coordinates() };
    let sphere = Shape::Sphere { centre: Point::origin(), radius: 1.0 };
    assert_near(painted(&sphere, band, false, [0.0, 0.0, -3.0], [0.0; 3]).0, [1.0; 3]);
}

#[test]
fn a_checkered_floor_is_crisp_nearby_and_even_at_the_horizon() {
    let checker = Patterns { checker: Some([0.0; 3]), ..Patterns::default() };
    for (x, z, grey) in [(1.5, -0.5, 1.0), (2.5, -0.5, 0.0), (2.0, -0.5, 0.5), (2.5, -1.5, 1.0), (1.5, -900.3, 0.5)] {
        assert_near(painted(&floor(), checker.clone(), false, [x, 1.0, 2.0], [x, 0.0, z]).0, [grey; 3]);
    }
}

#[test]
fn only_colours_are_decoded_for_linear_light() {
    let half = map(|_, _| [128; 3]);
    let patterns = Patterns { texture: half.clone(), opacity: half, ..Patterns::default() };
    let (colour, _, opacity) = painted(&square(), patterns, true, [0.0, 0.0, 3.0], [0.1; 3]);
    assert_near([colour[0], colour[2], opacity], [0.216, 0.216, 0.502]);
}

#[test]
fn vertex_colours_blend_across_a_triangle() {
    let patterns = Patterns { vertex_colours: true, ..Patterns::default() };
    assert_near(painted(&model(None), patterns, false, [0.0, 0.0, 3.0], [0.4, 2.0, 0.0]).0, [0.4, 0.1, 0.5]);
}

#[test]
fn relief_leans_the_same_way_from_both_sides() {
    let bump = Patterns { bump: map(|u, _| [u; 3]), bump_depth: 0.75 / relief::BUMP_HEIGHT, ..Patterns::default() };
    let normal = Patterns { normal: map(|_, _| [128 + 42, 128 + 84, 128 + 84]), ..Patterns::default() };
    for side in [1.0, -1.0] {
        let seen = |patterns: &Patterns| {
            painted(&square(), patterns.clone(), false, [0.0, 0.0, 3.0 * f64::from(side)], [0.1, 0.2, 0.0]).1
        };
        assert_near(seen(&bump), [-0.6, 0.0, 0.8 * side]);
        assert_near(seen(&normal), [1.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0 * side]);
    }
}

#[test]
fn relief_never_turns_a_normal_from_the_viewer() {
    let patterns = Patterns { normal: map(|_, _| [255, 128, 128]), ..Patterns::default() };
    let normal = Vector::from(painted(&square(), patterns, false, [-4.0, 0.0, 3.0], [0.0; 3]).1.map(f64::from));
    assert!(normal.dot(&Vector::new(-0.8, 0.0, 0.6)) > 0.05 && (normal.norm() - 1.0).abs() < 1e-5, "{normal}");
}
