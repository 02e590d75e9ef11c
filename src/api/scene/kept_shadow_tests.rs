//! What a scene keeps for its lights must not change a pixel. The plain twin of it all is a scene that is drawn once.

use std::f64::consts::TAU;

use super::Scene;
use crate::api::{Camera, Light, Mesh, Object, Placement};
use crate::engine::render::Settings;

/// A grid of vertices, whose rows are closed into rings if it `wraps`.
fn grid(columns: u32, rows: u32, wraps: bool, crease: f64, at: impl Fn(f64, f64) -> [f64; 3]) -> Mesh {
    let spans = if wraps { columns } else { columns - 1 };
    let place = |index: u32| {
        at(f64::from(index % columns) / f64::from(spans), f64::from(index / columns) / f64::from(rows - 1))
    };
    let quads =
        (0..rows - 1).flat_map(|row| (0..spans).map(move |column| (row * columns, column, (column + 1) % columns)));
    let halves = |(row, left, right): (u32, u32, u32)| {
        [[row + left, row + columns + left, row + right], [row + right, row + columns + left, row + columns + right]]
    };
    let positions: Vec<_> = (0..columns * rows).map(place).collect();
    Mesh::builder(&positions, &quads.flat_map(halves).collect::<Vec<_>>()).crease(crease).build().unwrap()
}

/// Rippled vases that pass through each other and through open hills, a ball, and a floor.
fn still_life(random: &mut fastrand::Rng) -> Scene {
    let mut scene = Scene::default();
    let mut any = |range: f64| range * (2.0 * random.f64() - 1.0);
    let hills =
        grid(40, 30, false, 80.0, |u, v| [10.0 * u - 5.0, 0.4 * (19.0 * u).sin() * (11.0 * v).cos(), 8.0 * v - 4.0]);
    scene.add(Object::mesh(&hills, Placement::at([0.0, 0.2, 0.0]))).unwrap();
    for (sides, scale) in [(48, [1.0; 3]), (7, [1.0; 3]), (32, [-0.8, 0.8, 0.8]), (24, [1.5, 0.6, 0.7]), (4, [1.0; 3])]
    {
        let vase = grid(sides, 25, true, if sides == 4 { 0.0 } else { 80.0 }, |u, v| {
            let radius = 0.7 + 0.25 * (8.0 * v).sin() + 0.05 * (5.0 * TAU * u).sin();
            [radius * (TAU * u).cos(), 3.0 * v - 1.5, radius * (TAU * u).sin()]
        });
        let placement =
            Placement::at([any(2.5), 1.5, any(2.0)]).rotation([any(90.0), any(90.0), any(90.0)]).scale(scale);
        scene.add(Object::mesh(&vase, placement)).unwrap();
    }
    scene.add(Object::sphere([any(2.0), 0.5, 2.5], 0.7)).unwrap();
    scene.add(Object::plane([0.0; 3], [0.0, 1.0, 0.0])).unwrap();

    // One face holds the casters for a far light and for a sun. A light among them has a cube.
    let far = Light::new([12.0 + any(3.0), 6.0, any(9.0)], 0.3);
    scene
        .set_lights([far, Light::new([any(2.0), 3.0, 3.0], 0.3), Light::sun([any(1.0), -0.5, any(1.0)], 0.3)])
        .unwrap();
    scene
}

/// Counts as this many drawings of a large picture, though it draws nothing.
fn pass_frames(scene: &Scene, count: usize) {
    let camera = Camera::new([0.0, 9.0, 20.0], [0.0, -0.4, -1.0], 50.0);
    (0..count).for_each(|_| _ = scene.drawing(&camera, &Settings::default().size(1920, 1080)).unwrap());
}

#[track_caller]
fn assert_same_as_alone(scene: &Scene, camera: &Camera, settings: &Settings) {
    let alone = Scene { shadows: Default::default(), ..scene.clone() };
    let (expected, found) = (alone.render(camera, settings).unwrap(), scene.render(camera, settings).unwrap());
    assert_eq!(alone.shadows.sizes(), [0, 0]);
    assert_eq!(expected.rgb_bytes().iter().zip(found.rgb_bytes()).filter(|(a, b)| a != b).count(), 0);
    assert!(expected != alone.render(camera, &settings.clone().shadows(false)).unwrap());
}

#[test]
fn bounds_that_one_eye_has_left_give_any_other_the_same_pixels() {
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..3 {
        let scene = still_life(&mut random);
        pass_frames(&scene, 1);
        let settings = Settings::default().size(320, 200);
        assert_same_as_alone(&scene, &Camera::new([1.0, 5.0, 9.0], [-0.1, -0.45, -1.0], 60.0), &settings);
        assert_same_as_alone(
            &scene,
            &Camera::new([-2.0, 3.5, -4.0], [0.5, -0.6, 1.0], 12.0),
            &settings.clone().samples(1),
        );
        let from_above = Camera::new([-6.0, 9.0, 0.0], [0.7, -1.0, 0.0], 60.0).orthographic(9.0, None);
        assert_same_as_alone(&scene, &from_above, &settings.region(40, 30, 200, 120));
        assert!(scene.shadows.sizes()[0] > 300);
    }
}

#[test]
fn a_light_buffer_gives_hair_the_same_pixels() {
    let mut random = fastrand::Rng::with_seed(13);
    let mut scene = Scene::default();
    let ends = (0..1500).map(|_| [0; 2].map(|_| [0; 3].map(|_| 4.0 * random.f64() - 2.0)));
    let positions: Vec<_> =
        ends.flat_map(|[root, tip]| [root, [root[0] + 0.03, root[1] + 0.02, root[2]], tip]).collect();
    let hair =
        Mesh::new(&positions, &(0..1500).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect::<Vec<_>>()).unwrap();
    scene.add(Object::mesh(&hair, Placement::default())).unwrap();
    scene.add(Object::mesh(&hair, Placement::default().rotation([0.0, 70.0, 20.0]))).unwrap();
    scene.set_lights([Light::new([7.0, 6.0, 5.0], 0.6), Light::new([-2.5, 0.0, 2.5], 0.4)]).unwrap();
    pass_frames(&scene, 1);
    assert_same_as_alone(
        &scene,
        &Camera::new([0.0, 0.0, 7.0], [0.0, 0.0, -1.0], 40.0),
        &Settings::default().size(400, 300).samples(1),
    );
    assert!(scene.shadows.sizes()[1] > 20);
}

#[test]
fn a_change_drops_what_was_kept_and_a_snapshot_holds_on_to_it() {
    let mut scene = still_life(&mut fastrand::Rng::with_seed(14));
    let camera = Camera::new([1.0, 5.0, 9.0], [-0.1, -0.45, -1.0], 60.0);
    let settings = Settings::default().size(96, 64);
    pass_frames(&scene, 1);
    scene.render(&camera, &settings).unwrap();
    let snapshot = scene.clone();

    // A scene that has changed waits longer before it keeps anything again.
    scene.set_placement(1, Placement::at([0.0, 3.0, 1.0])).unwrap();
    pass_frames(&scene, 2);
    assert_same_as_alone(&scene, &camera, &settings);
    assert!(scene.shadows.sizes() == [0, 0] && snapshot.shadows.sizes()[0] > 0);
    pass_frames(&scene, 6);
    assert_same_as_alone(&scene, &camera, &settings);
    assert!(scene.shadows.sizes()[0] > 0);

    scene.set_lights([Light::new([-9.0, 7.0, 3.0], 0.8)]).unwrap();
    assert_same_as_alone(&scene, &camera, &settings);
    assert_eq!(scene.shadows.sizes(), [0, 0]);
}
