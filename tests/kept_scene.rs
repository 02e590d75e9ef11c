//! A scene that is changed between frames, its cameras, lights and outputs, and rays that are cast into it.

use std::f64::consts::TAU;
use std::path::Path;

use nalgebra::{Matrix4, Point3, Vector3};
use tessray::*;

const SIDE: u32 = 64;
const QUAD: [[f64; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
const HALVES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

fn settings() -> Settings {
    Settings::default().size(SIDE, SIDE).samples(1)
}

/// It sees from −1 to 1 in the plane z = 0.
fn flat_on() -> Camera {
    Camera::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0], 40.0).orthographic(2.0, None)
}

fn scene_of(objects: impl IntoIterator<Item = Object>) -> Scene {
    let mut scene = Scene::default();
    scene.set_ambient(1.0, [255; 3]).unwrap();
    objects.into_iter().for_each(|object| _ = scene.add(object).unwrap());
    scene
}

fn rows(matrix: &Matrix4<f64>) -> [[f64; 4]; 4] {
    matrix.transpose().into()
}

/// The index and centre of each pixel.
fn pixels() -> impl Iterator<Item = (usize, [f64; 2])> {
    (0..SIDE * SIDE).map(|at| (at as usize, [at % SIDE, at / SIDE].map(|at| f64::from(at) + 0.5)))
}

/// A sheet of 20 by 20 squares with waves of some height.
fn sheet(height: f64) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let position = |at: u32| {
        let [x, y] = [at % 21, at / 21].map(|at| f64::from(at) / 10.0 - 1.0);
        [x, y, height * (TAU * x).sin() * (3.0 * y).cos()]
    };
    let squares = (0..420).filter(|at| at % 21 != 20).flat_map(|at| [[at, at + 1, at + 22], [at, at + 22, at + 21]]);
    ((0..441).map(position).collect(), squares.collect())
}

#[test]
fn after_any_changes_a_scene_draws_as_one_that_was_made_so() {
    let mut random = fastrand::Rng::with_seed(1);
    let (positions, triangles) = sheet(0.2);
    let mesh = Mesh::new(&positions, &triangles).unwrap();
    let shapes = [
        Object::sphere([0.0; 3], 0.6),
        Object::cone([0.0, 1.0, 0.0], [0.0, -1.0, 0.0], 0.5, 1.0),
        Object::square([0.0; 3], [0.0, 1.0, 1.0], 1.0),
        Object::triangle([QUAD[0], QUAD[1], QUAD[2]]),
        Object::mesh(&mesh, Placement::default()),
    ];
    let materials = [Material::matte([200, 50, 50]), Material::metal([200; 3]), Material::matte([9; 3]).opacity(0.5)];
    let anywhere = |random: &mut fastrand::Rng| {
        Placement::at([0; 3].map(|_| 8.0 * random.f64() - 4.0)).rotation([90.0 * random.f64(); 3])
    };
    let mut objects: Vec<_> =
        (0..40).map(|at| (shapes[at % 5].clone().placement(anywhere(&mut random)), true)).collect();
    let made = |objects: &[(Object, bool)]| {
        let mut scene = scene_of(objects.iter().map(|(object, _)| object.clone()));
        (0..objects.len()).for_each(|index| scene.set_visible(index, objects[index].1).unwrap());
        scene.set_ambient(0.2, [255; 3]).unwrap();
        scene.set_lights([Light::new([5.0, 9.0, 7.0], 0.8)]).unwrap();
        scene
    };
    let draw =
        |scene: &Scene| scene.render(&Camera::new([0.0, 1.0, 11.0], [0.0, -0.1, -1.0], 55.0), &settings()).unwrap();

    let mut scene = made(&objects);
    for round in 0..120 {
        let index = random.usize(..objects.len());
        let (object, is_visible) = &mut objects[index];
        match random.u8(..10) {
            0..4 => {
                let placement = anywhere(&mut random);
                *object = object.clone().placement(placement);
                scene.set_placement(index, placement).unwrap();
            }
            4 | 5 => {
                let material = materials[random.usize(..3)].clone();
                *object = object.clone().material(material.clone());
                scene.set_material(index, Some(material)).unwrap();
            }
            6 | 7 => {
                *is_visible ^= true;
                scene.set_visible(index, *is_visible).unwrap();
            }
            8 => {
                (*object, *is_visible) = (shapes[random.usize(..5)].clone().placement(anywhere(&mut random)), true);
                scene.set_object(index, object.clone()).unwrap();
            }
            _ => {
                _ = objects.remove(index);
                scene.remove(index).unwrap();
            }
        }
        assert!(draw(&scene) == draw(&made(&objects)), "round {round}");
    }
}

#[test]
fn a_snapshot_and_a_refused_change_leave_the_picture_as_it_was() {
    let mut scene = scene_of([Object::sphere([0.0; 3], 0.5)]);
    let draw = |scene: &Scene| scene.render(&flat_on(), &settings()).unwrap();
    let (before, snapshot) = (draw(&scene), scene.clone());
    for (refused, cause) in [
        (scene.set_placement(1, Placement::default()), "no index 1"),
        (scene.set_placement(0, Placement::matrix([[1.0; 4]; 4])), "last row"),
        (scene.set_material(0, Some(Material::matte([0; 3]).opacity(2.0))), "not 2"),
        (scene.set_lights([Light::new([0.0; 3], 1.0), Light::sun([0.0; 3], 1.0)]), "direction"),
        (scene.set_ambient(f32::NAN, [0; 3]), "NaN"),
    ] {
        assert!(refused.unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert!(draw(&scene) == before);
    scene.set_visible(0, false).unwrap();
    assert_eq!((draw(&scene).rgb(32, 32), scene.bounds()), ([0; 3], None));
    assert!(std::thread::spawn(move || draw(&snapshot)).join().unwrap() == before);
}

#[test]
fn a_deformed_mesh_draws_as_a_new_one() {
    let (flat, triangles) = sheet(0.0);
    let mut mesh = Mesh::new(&flat, &triangles).unwrap();
    let mut scene = scene_of([Object::mesh(&mesh, Placement::default())]);
    scene.set_ambient(0.1, [255; 3]).unwrap();
    scene.set_lights([Light::new([3.0, 1.0, 2.0], 0.9)]).unwrap();
    let settings = settings().outputs(&[Output::Rgb, Output::Faces, Output::Depth]);
    for height in [0.05, 0.4, 3.0] {
        let (positions, _) = sheet(height);
        mesh = mesh.deformed(&positions, None).unwrap();
        scene.set_mesh(0, &mesh).unwrap();
        let deformed = scene.render(&flat_on(), &settings).unwrap();
        scene.set_mesh(0, &Mesh::new(&positions, &triangles).unwrap()).unwrap();
        assert!(deformed == scene.render(&flat_on(), &settings).unwrap(), "{height}");
    }
    assert!(mesh.deformed(&QUAD, None).unwrap_err().to_string().contains("441"));
}

#[test]
fn the_outputs_of_a_calibrated_camera_agree_with_its_matrices_and_the_mesh() {
    let (positions, triangles) = sheet(0.2);
    let shear = Matrix4::new(-2.0, 0.5, 0.0, 1000.0, 0.0, 1.5, 0.3, 0.0, 0.2, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
    let mesh = Object::mesh(&Mesh::new(&positions, &triangles).unwrap(), Placement::matrix(rows(&shear)));
    let scene = scene_of([Object::sphere([0.0; 3], 1.0), mesh]);
    let pose = Matrix4::new_translation(&Vector3::new(1000.5, -1.0, 4.0)) * Matrix4::from_euler_angles(0.2, 0.1, 0.7);
    let camera = flat_on().pose(rows(&pose)).intrinsics([50.0, 70.0], [25.0, 40.0], [SIDE; 2]);
    let outputs = [Output::Depth, Output::Positions, Output::Normals, Output::Ids, Output::Faces, Output::Barycentrics];
    for mode in [Mode::Raster, Mode::Trace, Mode::Path] {
        let image = scene.render(&camera, &settings().mode(mode).shading(Shading::Flat).outputs(&outputs)).unwrap();
        let seen: Vec<_> = pixels().filter(|&(at, _)| image.ids()[at] == 2).collect();
        assert!(seen.len() > 1000 && pixels().all(|(at, _)| (image.ids()[at] == 0) == (image.faces()[at] == -1)));
        for (at, [x, y]) in seen {
            let in_view = Point3::new((x - 25.0) / 50.0, (40.0 - y) / 70.0, -1.0) * f64::from(image.depth()[at]);
            let point = pose.transform_point(&in_view).coords;
            let [a, b, c] = triangles[image.faces()[at] as usize]
                .map(|it| shear.transform_point(&positions[it as usize].into()).coords);
            let [u, v, w] = image.barycentrics()[at].map(f64::from);
            assert!((a + (b - a) * v + (c - a) * w - point).norm() < 1e-4 && (u + v + w - 1.0).abs() < 1e-5);
            assert!((Vector3::from(image.positions()[at]).cast() - point).norm() < 2e-4);
            assert!(
                Vector3::from(image.normals()[at]).cast().cross(&(b - a).cross(&(c - a)).normalize()).norm() < 1e-3
            );
        }
    }
}

#[test]
fn a_sheared_ball_has_the_outline_and_the_shadow_of_its_ellipsoid() {
    let shear = Matrix4::new(0.4, 0.3, 0.0, 0.0, 0.0, 0.6, 0.0, 0.0, 0.0, 0.2, 0.3, 1.0, 0.0, 0.0, 0.0, 1.0);
    let ball = Object::sphere([0.0; 3], 1.0).placement(Placement::matrix(rows(&shear)));
    let mut scene = scene_of([ball, Object::plane([0.0; 3], [0.0, 0.0, 1.0])]);
    scene.set_ambient(0.0, [0; 3]).unwrap();
    scene.set_lights([Light::sun([0.0, 0.0, -1.0], 1.0)]).unwrap();
    let settings = settings().outputs(&[Output::Rgb, Output::Ids]);
    let [whole, below] = [0.0, 4.9].map(|near| scene.render(&flat_on().depths(near, 9.0), &settings).unwrap());
    for (at, [x, y]) in pixels() {
        let v = (1.0 - y / 32.0) / 0.6;
        let radius = v.hypot((x / 32.0 - 1.0 - 0.3 * v) / 0.4);
        if (radius - 1.0).abs() > 0.03 {
            assert_eq!([whole.ids()[at] == 1, below.rgb_bytes()[3 * at] == 0], [radius < 1.0; 2], "{x},{y}");
        }
    }
    assert!(scene.render(&flat_on().depths(0.0, 3.0), &settings).unwrap().ids().iter().all(|&id| id == 0));
}

#[test]
fn up_turns_the_picture_and_a_wrong_camera_says_why() {
    let scene = scene_of([Object::sphere([0.5, 0.0, 0.0], 0.2)]);
    assert_eq!(scene.render(&flat_on().up([1.0, 0.0, 0.5]), &settings()).unwrap().rgb(32, 16), [204; 3]);
    let squashed = flat_on().pose(rows(&Matrix4::new_scaling(0.5)));
    assert_eq!(scene.render(&squashed, &settings()), Err(RenderError::Camera));
    assert!(squashed.check().unwrap_err().to_string().contains("only turn and move"));
}

#[test]
fn a_sun_follows_the_cosine_and_a_spot_its_cone() {
    let mut scene =
        scene_of([Object::plane([0.0; 3], [0.0, 0.0, 1.0]).material(Material::matte([255; 3]).phong(1.0, 0.0, 1.0))]);
    scene.set_ambient(0.0, [0; 3]).unwrap();
    let mut lit_by = |light: Light| {
        scene.set_lights([light]).unwrap();
        scene.render(&flat_on(), &settings().floats(true)).unwrap()
    };
    assert!(
        lit_by(Light::sun([3.0, 0.0, -4.0], 1.0).intensity(5.0)).floats().iter().all(|it| (it[0] - 4.0).abs() < 0.01)
    );
    let spot = lit_by(Light::new([0.0, 0.0, 1.0], 1.0).spot([0.0, 0.0, -1.0], 20.0, 40.0));
    let [inner, outer] = [20f64, 40.0].map(|degrees| degrees.to_radians().cos());
    for (at, [x, y]) in pixels() {
        let cosine = 1.0 / Vector3::new(x / 32.0 - 1.0, y / 32.0 - 1.0, 1.0).norm();
        let expected = cosine * ((cosine - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
        assert!((f64::from(spot.floats()[at][0]) - expected).abs() < 0.003, "{x},{y}");
    }
}

#[test]
fn colours_and_textures_multiply_the_material() {
    let drawn = |mesh: MeshBuilder, material: Material| {
        let scene = scene_of([Object::mesh(&mesh.build().unwrap(), Placement::default()).material(material)]);
        scene.render(&flat_on(), &settings().background([0, 0, 100])).unwrap()
    };
    let (quad, grey) = (Mesh::builder(&QUAD, &HALVES), Material::matte([200; 3]));
    let faces = drawn(quad.face_colours(&[[1.0, 0.5, 0.0, 1.0], [0.0, 1.0, 0.0, 0.5]]), grey.clone());
    assert_eq!([faces.rgb(50, 50), faces.rgb(9, 9)], [[200, 100, 0], [0, 100, 50]]);
    let ramp = drawn(quad.colours(&QUAD.map(|[x, ..]| [(x as f32).max(0.0), 0.0, 1.0, 1.0])), grey.clone());
    assert_eq!(ramp.rgb(15, 40), [48, 0, 200]);

    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [255; 4], [0; 4]];
    let texels: Vec<_> = (0..64).map(|at| quarters[at / 32 * 2 + at % 8 / 4]).collect();
    let texture = Texture::new(8, 8, &texels).unwrap();
    let mapped =
        drawn(quad.texture_coordinates(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]), grey.texture(&texture));
    let corners = [(16, 16), (48, 16), (16, 48), (48, 48)].map(|(x, y)| mapped.rgb(x, y));
    assert_eq!(corners, [[200, 0, 0], [0, 200, 0], [200; 3], [0, 0, 100]]);
    assert!(Texture::new(8, 9, &texels).is_err() && quad.colours(&[[1.0; 4]]).build().is_err());
}

#[test]
fn cast_rays_meet_what_geometry_says_from_near_and_far() {
    let quad = Object::mesh(&Mesh::new(&QUAD, &HALVES).unwrap(), Placement::at([5.0, 0.0, 0.0]));
    let scene = scene_of([Object::sphere([0.0; 3], 1.0), quad]);
    let rays = [
        [[0.6, 0.0, 4.8], [0.0, 0.0, -2.0]],
        [[0.0; 3], [0.0, 1.0, 0.0]],
        [[4.5, 0.5, -1e9], [0.0, 0.0, 1.0]],
        [[0.0, 0.0, 3.0], [0.0, 0.0, 1.0]],
        [[0.0, 0.0, 3.0], [0.0; 3]],
        [[f64::NAN; 3], [1.0; 3]],
    ];
    for hits in scene.cast(&rays.repeat(500)).unwrap().chunks(rays.len()) {
        let [Some(outside), Some(inside), Some(far), None, None, None] = hits else { panic!("{hits:?}") };
        let is_near = |found: [f32; 3], wanted: [f32; 3]| (Vector3::from(found) - Vector3::from(wanted)).norm() < 2e-3;
        assert!((outside.distance() - 2.0).abs() < 1e-3 && is_near(outside.normal(), [0.6, 0.0, 0.8]));
        assert!((inside.position()[1] - 1.0).abs() < 1e-3 && is_near(inside.normal(), [0.0, -1.0, 0.0]));
        assert_eq!((outside.object(), outside.face(), far.object(), far.face().unwrap().0), (0, None, 1, 1));
        assert!((far.distance() - 1e9).abs() < 1e-3 && is_near(far.face().unwrap().1, [0.25, 0.25, 0.5]));
    }
}

#[test]
fn a_scene_is_read_from_bytes_and_its_picture_written_to_memory() {
    let mut picture = Vec::new();
    let green = Scene::default().render(&flat_on(), &settings().background([0, 255, 0])).unwrap();
    green.write(ImageFormat::Png, &mut picture).unwrap();
    let resolver = move |path: &Path| match path.to_str()?.replace('\\', "/").as_str() {
        "meshes/a.obj" => Some(b"mtllib a.mtl\nusemtl a\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3".into()),
        "meshes/a.mtl" => Some(b"newmtl a\nKd 1 1 1\nmap_Kd ../maps/a.png".into()),
        "maps/a.png" => Some(picture.clone()),
        _ => None,
    };
    let text = "A 1 255,255,255\nL 0,0,0 0\nC 0,0,3 0,0,-1 40\nobj meshes/a.obj\nobj meshes/cube.obj";
    let (scene, warnings) = Scene::from_bytes("scenes/a.rt", text, resolver).unwrap();
    assert_eq!(warnings.iter().map(Diagnostic::line).collect::<Vec<_>>(), [Some(5)]);
    let drawn = Renderer::new(&scene, &settings()).unwrap().render().unwrap();
    for format in [ImageFormat::Png, ImageFormat::Ppm, ImageFormat::Bmp, ImageFormat::Exr, ImageFormat::Hdr] {
        let mut bytes = Vec::new();
        drawn.write(format, &mut bytes).unwrap();
        assert_eq!(image::load_from_memory(&bytes).unwrap().into_rgb8()[(9, 9)].0, [0, 255, 0], "{format:?}");
    }
    let depth = scene.render(&flat_on(), &settings().outputs(&[Output::Depth])).unwrap();
    assert!(depth.write(ImageFormat::Png, Vec::new()).is_err());
    assert_eq!(Scene::from_bytes("a.rt", "C 0,0 0,0,1 70", |_| None).unwrap_err().diagnostics()[0].line(), Some(1));
}

/// Fails to compile if a type loses one of these traits.
const _: () = {
    const fn value<T: Clone + Send + Sync + std::fmt::Debug + 'static>() {}
    const fn choice<T: Copy + Eq>() {}
    value::<(Calibration, CameraList, Environment, Framing, MeshBuilder, MetallicRoughness, Opening, Texture)>();
    value::<(Array, Hit)>();
    choice::<(ImageFormat, Materials, Output, Up, Wrap)>();
};
