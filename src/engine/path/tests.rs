use super::{Emitters, PathJob, PathTracer};
use crate::base::film::RadianceBuffer;
use crate::base::simd::*;
use crate::engine::prepared::Prepared;
use crate::engine::raster::Samples;
use crate::engine::shade::{Phong, RayState};
use crate::engine::trace::CameraRays;
use crate::engine::world::{Specular, Style, World};
use crate::scene::{Background, Camera, Description, Finish, Light, Material, Object, Point, Shape, Vector};

/// sRGB for a half.
const HALF: [f32; 3] = [0.735_357; 3];

/// The mean light and alpha of many paths that start at the origin, nearly along −z.
fn traced(scene: &Description, max_bounces: u32) -> [f32; 2] {
    const SAMPLES: u32 = 512;
    let prepared = Prepared::new(scene);
    let style =
        Style { paths: true, linear: true, specular: Specular::None, background: scene.background, ..Style::default() };
    let world = World::new(scene, &prepared, &Camera::new(Point::origin(), -Vector::z_axis(), 0.1), (4, 4), style);
    let job = PathJob { world: &world, emitters: &Emitters::new(&world), max_bounces, clamp: f32::MAX, floor: None };
    let mut lattice = Samples::default();
    lattice.set_lattice(4, 4);
    let centres = CameraRays::through_pinhole(world.view.rays([0.5; 2]), lattice.points());
    let mut sums = RadianceBuffer::default();
    sums.set_black(1);
    let mut paths = PathTracer::default();
    dispatch!(Level::available().next().unwrap(), simd => {
        for sample in 0..SAMPLES {
            let rays = RayState::from_camera(simd, &CameraRays { sample, ..centres }, 0);
            paths.start::<_, Phong<_>>(simd, &job, rays, &mut sums);
        }
        paths.follow::<_, Phong<_>>(simd, &job, 1, &mut sums);
        let mean = sums.get(simd, 0).scaled(1.0 / (SAMPLES * 16) as f32);
        [mean.light.x.iter().sum(), 1.0 - mean.clear.iter().sum::<f32>()]
    })
}

fn scene_of<const N: usize>(objects: [(Shape, Material); N]) -> Description {
    let objects = objects.map(|(shape, material)| Object::new(shape, Some(material), 0));
    Description { objects: objects.into(), ..Description::default() }
}

fn wall(z: f64) -> Shape {
    Shape::Plane { point: Point::new(0.0, 0.0, z), normal: Vector::z_axis() }
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found / expected - 1.0).abs() < 0.02, "{found} is not {expected}");
}

#[test]
fn each_bounce_in_a_glowing_room_adds_one_term_of_the_series() {
    let room = Shape::Sphere { centre: Point::new(0.3, 0.0, 0.0), radius: 2.0 };
    let scene = scene_of([(room, Material { glow: [1.0; 3], ..Material::coloured(HALF) })]);
    // Light that comes straight from its source takes no bounce.
    for (bounces, sum) in [(0, 1.5), (1, 1.75), (2, 1.875), (u32::MAX, 2.0)] {
        assert_near(traced(&scene, bounces)[0], sum);
    }
}

#[test]
fn a_ball_of_light_is_counted_once_however_large_it_looks() {
    for radius in [0.05_f32, 1.0, 2.9] {
        let ball = Shape::Sphere { centre: Point::new(0.0, 0.0, 3.0), radius: radius.into() };
        let emitter = Material { finish: Finish::Emitter(8.0), ..Material::coloured([1.0; 3]) };
        let scene = scene_of([(wall(-0.2), Material::coloured(HALF)), (ball, emitter)]);
        assert_near(traced(&scene, 1)[0], 0.5 * 8.0 * (radius / 3.2).powi(2));
    }
}

#[test]
fn a_point_of_light_follows_the_cosine() {
    let lights = vec![Light::point(Point::new(4.0, 0.0, 2.0), 0.5, [1.0; 3])];
    let scene = Description { lights, ..scene_of([(wall(-1.0), Material::coloured(HALF))]) };
    assert_near(traced(&scene, 4)[0], 0.5 * 0.5 * 0.6);
}

#[test]
fn a_sheer_wall_covers_its_share_and_a_mirror_shows_the_sky() {
    let mirror = Material { reflect: 1.0, opacity: 0.25, ..Material::default() };
    let scene = Description { background: Background::plain(HALF), ..scene_of([(wall(-1.0), mirror)]) };
    let [light, alpha] = traced(&scene, 4);
    assert_near(alpha, 0.25);
    assert_near(light, 0.25 * 0.5);
}
