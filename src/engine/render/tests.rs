use std::ops::ControlFlow;
use std::sync::Mutex;

use super::*;
use crate::assets::texture::Texture;
use crate::base::film::{Image, Output};
use crate::base::simd::Level;
use crate::engine::prepared::Prepared;
use crate::scene::{Ambient, Camera, Description, Light, Map, Material, Object, Patterns, Point, Shape, Vector};

const SIZE: (u32, u32) = (151, 83);
const GO_ON: OnProgress = &|_| ControlFlow::Continue(());

/// A mirror ball over a floor, in the shadow of a sheer triangle, and a sky.
fn with_drawing<T>(settings: &Settings, work: impl FnOnce(&mut Drawing) -> T) -> T {
    let ball = Shape::Sphere { centre: Point::new(0.0, 0.0, -4.0), radius: 1.0 };
    let floor = Shape::Plane { point: Point::new(0.0, -1.0, 0.0), normal: Vector::y_axis() };
    let shade = Shape::Triangle([[-2.0, 0.0, -3.0], [1.0, 1.5, -2.5], [-1.0, 1.0, -5.0]].map(Point::from));
    let scene = Description {
        ambient: Ambient { ratio: 0.2, colour: [1.0; 3] },
        lights: vec![Light::point(Point::new(-3.0, 5.0, 0.0), 0.8, [1.0; 3])],
        objects: vec![
            Object::new(ball, Some(Material { reflect: 0.5, ..Material::coloured([1.0, 0.2, 0.2]) }), 0),
            Object::new(floor, None, 0),
            Object::new(shade, Some(Material { opacity: 0.5, ..Material::default() }), 0),
        ],
        ..Description::default()
    };
    let camera = Camera::new(Point::origin(), -Vector::z_axis(), 80.0);
    let settings = settings.clone().size(SIZE.0, SIZE.1).background([20, 60, 200]);
    work(&mut Drawing::new(&scene, &Prepared::new(&scene), &camera, &settings, Level::available().next().unwrap()))
}

fn drawn(settings: &Settings) -> Image {
    let mut image = Image::default();
    with_drawing(settings, |drawing| drawing.draw(&mut image, GO_ON)).unwrap();
    image
}

fn ways_to_draw() -> [Settings; 4] {
    let all = Settings::default().outputs(&Output::ALL);
    [all.clone(), all.clone().samples(1), all.clone().mode(Mode::Trace).samples(3), all.mode(Mode::Path).samples(2)]
}

fn plane_of(image: &Image, output: Output) -> &[u8] {
    match output {
        Output::Rgb => image.rgb_bytes(),
        Output::Rgba => image.rgba().as_flattened(),
        Output::Linear => bytemuck::cast_slice(image.floats()),
        Output::Albedo => image.albedo().as_flattened(),
        Output::Depth => bytemuck::cast_slice(image.depth()),
        Output::Normals => bytemuck::cast_slice(image.normals()),
        Output::Positions => bytemuck::cast_slice(image.positions()),
        Output::Ids => bytemuck::cast_slice(image.ids()),
        Output::Faces => bytemuck::cast_slice(image.faces()),
        Output::Barycentrics => bytemuck::cast_slice(image.barycentrics()),
    }
}

#[track_caller]
fn assert_is_part_of(part: &Image, whole: &Image) {
    for output in Output::ALL {
        let bytes = plane_of(whole, output).len() / (SIZE.0 * SIZE.1) as usize;
        for (y, row) in (part.corner()[1]..).zip(plane_of(part, output).chunks(bytes * part.width() as usize)) {
            let start = bytes * (y * SIZE.0 + part.corner()[0]) as usize;
            assert!(*row == plane_of(whole, output)[start..start + row.len()], "{output:?} in row {y}");
        }
    }
}

#[test]
fn each_output_is_the_same_alone_as_among_all() {
    for settings in ways_to_draw() {
        let all = drawn(&settings);
        for output in Output::ALL {
            let alone = drawn(&settings.clone().outputs(&[output]));
            let is_filled = |other: Output| !plane_of(&alone, other).is_empty();
            assert!(Output::ALL.into_iter().all(|other| is_filled(other) == (other == output)));
            assert!(plane_of(&alone, output) == plane_of(&all, output), "{output:?} with {settings:?}");
        }
    }
}

#[test]
fn a_region_is_just_those_pixels_of_the_whole() {
    for settings in ways_to_draw() {
        let whole = drawn(&settings);
        for [x, y, width, height] in [[29, 17, 70, 47], [150, 82, 1, 1], [0, 30, 151, 1]] {
            assert_is_part_of(&drawn(&settings.clone().region(x, y, width, height)), &whole);
        }
    }
}

#[test]
fn strips_make_up_the_picture_with_each_row_once() {
    for settings in ways_to_draw() {
        let whole = drawn(&settings);
        let rows = Mutex::new(Vec::new());
        let deliver = |strip: &Image| {
            assert_is_part_of(strip, &whole);
            rows.lock().unwrap().extend(strip.area().span(1));
        };
        with_drawing(&settings, |drawing| drawing.stream(&deliver, GO_ON)).unwrap();
        let mut rows = rows.into_inner().unwrap();
        rows.sort_unstable();
        assert!(rows.into_iter().eq(0..SIZE.1));
    }
}

#[test]
fn refining_goes_on_from_where_it_was_broken_off() {
    let settings = Settings::default().mode(Mode::Path).samples(6);
    let mut image = Image::default();
    with_drawing(&settings, |drawing| {
        let halfway = |done: f32| if done > 0.4 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        assert_eq!(drawing.refine(&mut image, 4, &halfway), Err(RenderError::Cancelled));
        drawing.refine(&mut image, 6, GO_ON).unwrap();
    });
    // The sums are the same, but for their order.
    assert!(image.rgb_bytes().iter().zip(drawn(&settings).rgb_bytes()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn the_picture_is_its_rgba_over_the_background_and_its_floats_rounded() {
    let image = drawn(&Settings::default().outputs(&Output::ALL).samples(4));
    for ((rgb, rgba), floats) in image.rgb_bytes().chunks(3).zip(image.rgba()).zip(image.floats()) {
        let alpha = f32::from(rgba[3]) / 255.0;
        for (channel, sky) in [20.0, 60.0, 200.0].into_iter().enumerate() {
            let level = f32::from(rgb[channel]);
            assert!((f32::from(rgba[channel]) * alpha + sky * (1.0 - alpha) - level).abs() < 1.5, "{rgb:?} {rgba:?}");
            assert!((255.0 * floats[channel] - level).abs() < 0.51 || floats[channel] > 0.9, "{rgb:?} {floats:?}");
        }
    }
}

/// A glow that is too faint to change any sum takes a material out of the simple BSDF, and so out of runs, batches and
/// open blocks.
#[test]
fn packets_that_are_shaded_together_get_the_bits_that_they_would_alone() {
    let mut random = fastrand::Rng::with_seed(15);
    let picture =
        image::RgbaImage::from_fn(97, 64, |_, _| image::Rgba([random.u8(9..), random.u8(9..), random.u8(9..), 255]));
    let map = Map::new(Texture::new(picture).into());
    let patterns = Some(Box::new(Patterns { texture: Some(map), ..Patterns::default() }));
    let floats = |glow: f32, level: Level| {
        let ball = |x: f64| Shape::Sphere { centre: Point::new(x, 0.0, -4.0), radius: 1.0 };
        let plain = Material { glow: [glow; 3], ..Material::default() };
        let painted = Material { patterns: patterns.clone(), ..plain.clone() };
        let floor = Shape::Plane { point: Point::new(0.0, -1.0, 0.0), normal: Vector::y_axis() };
        let shiny = Material { shininess: 9.0, ..painted.clone() };
        let wall = Shape::Plane { point: Point::new(0.0, 0.0, -7.0), normal: Vector::z_axis() };
        let scene = Description {
            ambient: Ambient { ratio: 0.2, colour: [1.0; 3] },
            lights: [-3.0, 4.0].map(|x| Light::point(Point::new(x, 5.0, 0.0), 0.5, [1.0; 3])).into(),
            objects: [(ball(-1.0), plain.clone()), (wall, plain), (ball(0.8), shiny), (floor, painted)]
                .map(|(shape, it)| Object::new(shape, Some(it), 0))
                .into(),
            ..Description::default()
        };
        let camera = Camera::new(Point::origin(), -Vector::z_axis(), 80.0);
        let settings = Settings::default().size(3 * SIZE.0, 3 * SIZE.1).floats(true);
        let mut image = Image::default();
        Drawing::new(&scene, &Prepared::new(&scene), &camera, &settings, level).draw(&mut image, GO_ON).unwrap();
        image
    };
    for level in Level::available() {
        assert!(floats(0.0, level) == floats(1e-30, level));
    }
}
