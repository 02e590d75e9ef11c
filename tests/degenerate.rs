//! Scenes at which rounding, ties or sheer numbers would spoil a picture or stall it.

mod drawing;

use std::fmt::Write;
use std::ops::ControlFlow;

use drawing::{draw, draw_beside, places};
use rayon::prelude::*;
use tessray::{Camera, Image, Light, Material, Mesh, Mode, Object, Placement, Renderer, Scene, Settings};

const MODES: [Mode; 2] = [Mode::Hybrid, Mode::Trace];
const BALL: &str = "A 0.2 255,255,255;sp 0,1,0 2 200,60,60";

fn small(mode: Mode) -> Settings {
    Settings::default().size(160, 120).samples(1).mode(mode)
}

/// But for a few pixels at edges.
#[track_caller]
fn assert_alike(found: &Image, expected: &Image) {
    let differs = |&(x, y): &(u32, u32)| found.rgb(x, y).iter().zip(expected.rgb(x, y)).any(|(a, b)| a.abs_diff(b) > 2);
    assert!(places(expected).any(|(x, y)| expected.rgb(x, y) != expected.rgb(0, 0)), "blank");
    let count = places(found).filter(differs).count();
    assert!(count <= 8, "{count} pixels differ");
}

/// Slanted faces through 1,6,2: a square, a triangle and a mesh.
fn faces() -> [(Vec<(String, String)>, &'static str); 3] {
    let quad = "v -2 5.4 -1\nv 4 6.3 -1\nv 4 6.6 5\nv -2 5.7 5\nf 1 2 3 4";
    [
        (Vec::new(), "sq 1,6,2 0.2,1,0.1 3 9,9,9"),
        (Vec::new(), "tr -2,5.4,-1 4,6.3,-1 1,6.15,5 9,9,9"),
        (vec![("quad.obj".into(), quad.into())], "obj quad.obj"),
    ]
}

#[test]
fn a_face_with_a_light_on_it_casts_no_shadow() {
    let room = format!("{BALL};C 0,3,6 0,-0.6,-1 60;L 1,6,2 0.8;pl 0,0,0 0,1,0 200,200,200");
    for ((files, face), mode) in faces().iter().flat_map(|face| MODES.map(|mode| (face, mode))) {
        assert_alike(&draw_beside(files, &format!("{room};{face}"), &small(mode)), &draw(&room, &small(mode)));
    }
}

#[test]
fn a_face_with_the_eye_on_it_hides_nothing() {
    let room = format!("{BALL};C 1,6,2 -0.2,-0.5,-1 100;L 3,4,5 0.8;pl 0,0,0 0,1,0 200,200,200");
    for ((files, face), mode) in faces().iter().flat_map(|face| MODES.map(|mode| (face, mode))) {
        let settings = small(mode).shadows(false);
        assert_alike(&draw_beside(files, &format!("{room};{face}"), &settings), &draw(&room, &settings));
    }
}

#[test]
fn of_doubled_faces_the_earlier_shows_in_every_mode() {
    let mut obj = "mtllib a.mtl\n".to_owned();
    (0..81).for_each(|at| writeln!(obj, "v {} {} {}", at % 9 - 4, at / 9 - 4, f64::from(at % 9) * 0.1).unwrap());
    for material in ["red", "blue"] {
        writeln!(obj, "usemtl {material}").unwrap();
        for a in (1..72).filter(|a| a % 9 != 0) {
            writeln!(obj, "f {a} {} {} {}", a + 1, a + 10, a + 9).unwrap();
        }
    }
    let files = [("a.obj".into(), obj), ("a.mtl".into(), "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1".into())];
    for mode in [Mode::Raster, Mode::Hybrid, Mode::Trace, Mode::Path] {
        let image = draw_beside(&files, "A 1 255,255,255;C 0.1,0.2,4 0,0,-1 60;obj a.obj", &small(mode));
        assert!(places(&image).all(|(x, y)| image.rgb(x, y)[0] > 200 && image.rgb(x, y)[2] == 0), "{mode:?}");
    }
}

#[test]
fn an_eye_at_a_cones_apex_takes_few_triangles() {
    let mut scene = Scene::default();
    scene.add(Object::cone([0.0; 3], [0.0, 0.0, -1.0], 1.0, 3.0)).unwrap();
    let camera = Camera::new([0.0; 3], [0.1, 0.0, -1.0], 70.0);
    let mut drawing = scene.drawing(&camera, &Settings::default().size(64, 64)).unwrap();
    drawing.draw(&mut Image::default(), &|_| ControlFlow::Continue(())).unwrap();
    assert!((1..20_000).contains(&drawing.triangles()), "{}", drawing.triangles());
}

#[test]
fn a_vast_floor_is_a_plane() {
    let room = format!("{BALL};C 0.3,3,6 0,-0.8,-1 60;L 4,6,2 0.8");
    for mode in MODES {
        let plane = draw(&format!("{room};pl 0,0,0 0,1,0 200,200,200"), &small(mode));
        for floor in ["sq 7,0,-3 0,1,0 1e6", "sq 7,0,-3 0,1,0 1e12", "tr -1e7,0,1e7 1e7,0,1e7 0,0,-1e7"] {
            assert_alike(&draw(&format!("{room};{floor} 200,200,200"), &small(mode)), &plane);
        }
    }
}

#[test]
fn an_endless_road_is_a_long_one() {
    let road = |length: &str| {
        let quad = format!("v -2 0 {length}\nv 2 0 {length}\nv 2 0 -{length}\nv -2 0 -{length}\nf 1 2 3 4");
        let scene = format!("{BALL};C 0.3,3,6 0,-0.8,-1 60;L 4,6,2 0.8;obj road.obj");
        draw_beside(&[("road.obj".into(), quad)], &scene, &small(Mode::Hybrid))
    };
    assert_alike(&road("1e11"), &road("50"));
}

#[test]
fn floats_are_not_cut_off_at_white_in_any_mode() {
    for settings in [Mode::Raster, Mode::Hybrid, Mode::Trace, Mode::Path].map(|mode| Settings::default().mode(mode)) {
        let image = draw("C 0,0,3 0,0,-1 20;sp 0,0,0 2 255,255,255 emit=8", &settings.size(8, 8).floats(true));
        assert!(image.floats().iter().all(|pixel| (pixel[0] - 8.0).abs() < 1e-3), "{:?}", image.floats()[0]);
    }
}

#[test]
fn renderers_of_one_scene_can_be_made_in_parallel() {
    let positions: Vec<_> =
        (0..60_000).map(|at| [f64::from(at / 3), f64::from(at % 3 % 2), f64::from(at % 3 / 2)]).collect();
    let triangles: Vec<_> = (0..20_000).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    let mesh = Object::mesh(&Mesh::new(&positions, &triangles).unwrap(), Placement::default());
    let stage = Scene::builder().camera(Camera::new([-3.0, 0.3, 0.3], [1.0, 0.0, 0.0], 5.0)).ambient(1.0, [255; 3]);
    let balls = (0..40_000).map(|at| Object::sphere([f64::from(at), 5.0, 0.0], 0.4));
    let scene = balls.fold(stage.object(mesh), |scene, ball| scene.object(ball)).build().unwrap();
    let draw = |_| Renderer::new(&scene, &Settings::default().size(4, 4)).unwrap().render().unwrap().rgb(2, 2);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    assert_eq!(pool.install(|| (0..16).into_par_iter().map(draw).collect::<Vec<_>>()), [[204; 3]; 16]);
}

#[test]
fn stacked_sheer_layers_each_take_their_share_of_the_view_and_of_the_light() {
    const OPACITY: f32 = 0.01;
    for layers in [3, 100] {
        let mut scene = Scene::default();
        scene
            .add(Object::plane([0.0; 3], [0.0, 0.0, 1.0]).material(Material::matte([255; 3]).phong(1.0, 0.0, 1.0)))
            .unwrap();
        let veil = Material::matte([0; 3]).phong(0.0, 0.0, 1.0).opacity(OPACITY);
        for layer in 0..layers {
            let square = Object::square([0.0, 0.0, 1.0 + 0.01 * f64::from(layer)], [0.0, 0.0, 1.0], 9.0);
            scene.add(square.material(veil.clone())).unwrap();
        }
        scene.set_lights([tessray::Light::sun([0.0, 0.0, -1.0], 1.0)]).unwrap();
        for mode in MODES {
            let settings = small(mode).size(8, 8).floats(true);
            let image = scene.render(&Camera::new([0.1, 0.3, 5.0], [0.0, 0.0, -1.0], 20.0), &settings).unwrap();
            let expected = (1.0 - OPACITY).powi(2 * layers);
            assert!(image.floats().iter().all(|pixel| (pixel[0] - expected).abs() < 2e-3), "{:?}", image.floats()[0]);
        }
    }
}

/// Flat things in one plane cannot shadow each other.
#[test]
fn long_slivers_do_not_shadow_themselves() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut positions = Vec::new();
    for _ in 0..3000 {
        let [x, y, tip_x, tip_y] = [0; 4].map(|_| 4.0 * random.f64() - 2.0);
        positions.extend([[x, y, 0.0], [x + 0.003, y + 0.002, 0.0], [tip_x, tip_y, 0.0]]);
    }
    let triangles: Vec<_> = (0..3000).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
    let mut scene = Scene::default();
    scene.add(Object::mesh(&Mesh::new(&positions, &triangles).unwrap(), Placement::default())).unwrap();
    scene.set_lights([Light::new([7.0, 6.0, 5.0], 1.0)]).unwrap();
    let camera = Camera::new([0.0, 0.0, 7.0], [0.0, 0.0, -1.0], 40.0);
    let settings = Settings::default().size(200, 150).samples(1);
    let lit = scene.render(&camera, &settings.clone().shadows(false)).unwrap();
    assert!(lit.rgb_bytes().iter().filter(|&&level| level > 40).count() > 9000);
    assert!(scene.render(&camera, &settings).unwrap() == lit);
}
