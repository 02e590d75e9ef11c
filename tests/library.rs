//! Every public item, used as a program would use it. What compiles and holds here is promised to later releases.

use std::error::Error;
use std::fs;
use std::ops::ControlFlow;
use std::sync::Mutex;

use tessray::{
    BuildError, Camera, Diagnostic, Image, Light, Material, Mesh, Mode, Object, OpenError, Placement, RenderError,
    Renderer, Scene, SceneBuilder, Settings, Severity, Shading, Show, Sight, Sights, Specular, Tone,
};

const SQUARE: [[f64; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
const HALVES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

/// The eye and a light at z = 10. Pixel (50, 50) of 101 by 101 looks down the axis.
fn stage() -> SceneBuilder {
    let eye = [0.0, 0.0, 10.0];
    Scene::builder().camera(Camera::new(eye, [0.0, 0.0, -1.0], 90.0)).light(Light::new(eye, 1.0))
}

fn settings() -> Settings {
    Settings::default().size(101, 101).samples(1)
}

fn draw(scene: &Scene, settings: Settings) -> Image {
    Renderer::new(scene, &settings).unwrap().render().unwrap()
}

fn sights(scene: SceneBuilder, settings: Settings) -> Sights {
    Renderer::new(&scene.build().unwrap(), &settings).unwrap().sights().unwrap()
}

fn is_near(found: [f32; 3], wanted: [f64; 3], tolerance: f64) -> bool {
    (0..3).all(|axis| (f64::from(found[axis]) - wanted[axis]).abs() < tolerance)
}

#[test]
fn a_built_scene_is_the_scene_of_its_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("square.obj"), "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3\nf 1 3 4\n").unwrap();
    let text = "C 0,0,10 0,0,-1 90\nC 1,2,9 0,-0.2,-1 70 aperture=0.3 focus=9\nL 0,0,10 1\n\
        L 5,8,3 0.5 255,200,100 radius=1\nA 0.25 200,200,255\nbackground 0,0,255 255,255,255\n\
        pl 0,-4,0 0,1,0 9,200,9 reflect=0.25 kd=0.5 ks=0.25 shininess=9\nsp -4,0,0 3 255,255,200 material=glass ior=1.25\n\
        cy 4,0,0 1,1,0 2 3 200,99,9 material=metal fuzz=0.125\nco 0,6,0 0,-1,0 4 3 255,9,9 emit=2\n\
        sq -5,5,0 0,1,2 3 204,204,204\ntr 3,4,0 7,4,0 5,7,1 9,9,255\nobj square.obj 0,-1,2 10,20,30 1,2,-1 250,9,250\n";
    fs::write(folder.path().join("all.rt"), text).unwrap();

    let (square, floor) = (Mesh::new(&SQUARE, &HALVES).unwrap(), Material::matte([9, 200, 9]));
    let placement = Placement::at([0.0, -1.0, 2.0]).rotation([10.0, 20.0, 30.0]).scale([1.0, 2.0, -1.0]);
    let metal = Material::metal([200, 99, 9]).fuzz(0.125);
    let built = stage()
        .camera(Camera::new([1.0, 2.0, 9.0], [0.0, -0.2, -1.0], 70.0).lens(0.3, 9.0))
        .light(Light::new([5.0, 8.0, 3.0], 0.5).colour([255, 200, 100]).radius(1.0))
        .ambient(0.25, [200, 200, 255])
        .background([0, 0, 255], [255; 3])
        .object(Object::plane([0.0, -4.0, 0.0], [0.0, 1.0, 0.0]).material(floor.reflect(0.25).phong(0.5, 0.25, 9.0)))
        .object(Object::sphere([-4.0, 0.0, 0.0], 1.5).material(Material::glass([255, 255, 200], 1.25)))
        .object(Object::cylinder([4.0, 0.0, 0.0], [1.0, 1.0, 0.0], 1.0, 3.0).material(metal))
        .object(Object::cone([0.0, 6.0, 0.0], [0.0, -1.0, 0.0], 2.0, 3.0).material(Material::emitter([255, 9, 9], 2.0)))
        .object(Object::square([-5.0, 5.0, 0.0], [0.0, 1.0, 2.0], 3.0))
        .object(
            Object::triangle([[3.0, 4.0, 0.0], [7.0, 4.0, 0.0], [5.0, 7.0, 1.0]])
                .material(Material::matte([9, 9, 255])),
        )
        .object(Object::mesh(&square, placement).material(Material::matte([250, 9, 250])))
        .build()
        .unwrap();
    let opened = Scene::open(folder.path().join("all.rt")).unwrap();
    for camera in 0..2 {
        assert!(draw(&built, settings().camera(camera)) == draw(&opened, settings().camera(camera)), "camera {camera}");
    }
}

#[test]
fn sights_give_the_distance_normal_and_object_of_geometry() {
    let triangle = |x: f64| Object::triangle([[x - 1.0, -1.0, 0.0], [x + 1.0, -1.0, 0.0], [x, 1.0, 0.0]]);
    let scene = stage()
        .object(Object::plane([0.0, -9.0, 0.0], [0.0, -1.0, 0.0]))
        .object(triangle(-6.0))
        .object(Object::sphere([0.0; 3], 2.0).material(Material::glass([255; 3], 1.5)))
        .object(triangle(6.0));
    for mode in [Mode::Hybrid, Mode::Trace, Mode::Raster, Mode::Path] {
        // It is wider than a tile, and a pixel is 20/301 wide at z = 0.
        let sights = sights(scene.clone(), Settings::default().size(301, 301).mode(mode));
        let ball: Sight = sights.at(150, 150).unwrap();
        assert!(
            ball.object() == 2 && (ball.distance() - 8.0).abs() < 0.02 && is_near(ball.normal(), [0.0, 0.0, 1.0], 1e-3)
        );
        for (x, object) in [(60, 1), (240, 3)] {
            let sight = sights.at(x, 150).unwrap();
            assert!(sight.object() == object && (sight.distance() - 10f32.hypot(90.0 * 20.0 / 301.0)).abs() < 1e-3);
        }
        let floor = sights.at(150, 300).unwrap();
        assert!(floor.object() == 0 && is_near(floor.normal(), [0.0, 1.0, 0.0], 1e-6));
        assert_eq!([sights.at(150, 0), sights.at(301, 299), sights.at(0, 301)], [None; 3]);
    }
}

#[test]
fn a_mesh_keeps_the_normals_that_it_is_given() {
    let leaning = Mesh::with_normals(&SQUARE, &[[3.0, 0.0, 4.0]; 4], &HALVES).unwrap();
    let scene = stage().object(Object::mesh(&leaning, Placement::default()));
    let normal = |shading| sights(scene.clone(), settings().shading(shading)).at(50, 50).unwrap().normal();
    assert!(
        is_near(normal(Shading::Smooth), [0.6, 0.0, 0.8], 1e-5)
            && is_near(normal(Shading::Flat), [0.0, 0.0, 1.0], 1e-5)
    );
}

#[test]
fn a_wrong_number_is_an_error_that_names_it() {
    let (origin, up, square) = ([0.0; 3], [0.0, 1.0, 0.0], Mesh::new(&SQUARE, &HALVES).unwrap());
    let ball = |material| stage().object(Object::sphere(origin, 1.0).material(material));
    let scenes = [
        (Scene::builder(), "camera"),
        (stage().camera(Camera::new(origin, up, 180.0)), "180"),
        (stage().camera(Camera::new(origin, origin, 60.0)), "direction"),
        (stage().camera(Camera::new(origin, up, 60.0).lens(-3.0, 1.0)), "-3"),
        (stage().light(Light::new([f64::NAN; 3], 1.0)), "NaN"),
        (stage().ambient(1.5, [0; 3]).light(Light::new(origin, 7.0)), "1.5"),
        (stage().object(Object::cone(origin, up, 1.0, f64::INFINITY)), "inf"),
        (stage().object(Object::mesh(&square, Placement::default().scale(up))), "not 0"),
        (ball(Material::glass([0; 3], -2.0)), "-2"),
        (ball(Material::matte([0; 3]).fuzz(3.0)), "not 3"),
        ((0..4096).fold(stage(), |scene, _| scene.light(Light::new(origin, 1.0))), "4,096"),
    ];
    let meshes = [
        (Mesh::new(&SQUARE, &[]), "triangle"),
        (Mesh::new(&SQUARE, &[[0, 1, 4]]), "index 4"),
        (Mesh::new(&[[1e300; 3]], &[[0; 3]]), "1e300"),
        (Mesh::with_normals(&SQUARE, &[up], &HALVES), "not 1"),
    ];
    let errors = scenes.map(|(scene, word)| (scene.build().unwrap_err(), word));
    for (error, word) in errors.into_iter().chain(meshes.map(|(mesh, word)| (mesh.unwrap_err(), word))) {
        assert!(BuildError::to_string(&error).contains(word), "{error} lacks {word}");
    }
}

#[test]
fn each_setting_does_what_it_says() {
    let wall = |normal| Object::square([0.0; 3], normal, 4.0).material(Material::matte([255, 0, 0]));
    let scene = stage().object(wall([0.0, 0.0, 1.0])).build().unwrap();
    let middle = |settings| draw(&scene, settings).rgb(50, 50);
    assert_eq!(middle(settings().specular(Specular::Phong).show(Show::Lit).bounces(0).seed(1)), [255, 51, 51]);
    assert_eq!(middle(settings().specular(Specular::Blinn)), [255, 51, 51]);
    assert_eq!(middle(settings().specular(Specular::None).falloff(Some(5.0))), [64, 0, 0]);
    assert_eq!(middle(settings().falloff(None)), [255, 51, 51]);
    assert_eq!(middle(settings().show(Show::Normals))[2], 255);
    assert_eq!(middle(settings().show(Show::Depth))[0], middle(settings().show(Show::Depth))[2]);
    assert!([Show::Ids, Show::Wireframe].into_iter().all(|show| middle(settings().show(show)) != [255, 51, 51]));

    let path = || settings().mode(Mode::Path).floats(true).tone(Tone::None);
    let red = |settings| draw(&scene, settings).floats()[50 * 101 + 50][0];
    assert!((red(path().exposure(-2.0)) - 0.25).abs() < 0.01 && (red(path().clamp(0.5)) - 0.5).abs() < 0.01);
    assert!(middle(path().tone(Tone::Aces))[0] < middle(path())[0]);

    let image = draw(&scene, settings().size(9, 5).background([1, 2, 3]));
    assert_eq!(
        (image.width(), image.height(), &image.rgb_bytes()[..3], image.alpha(0, 0)),
        (9, 5, &[1, 2, 3][..], 255)
    );
    assert!(image.floats().is_empty() && draw(&scene, settings().transparent(true)).alpha(0, 0) == 0);

    let turned = stage().object(wall([0.0, 0.0, -1.0]));
    assert_eq!(sights(turned, settings().cull_backfaces(true)).at(50, 50), None);
    // Seen along its axis, a tube of three segments covers a triangle.
    let tube = stage().object(Object::cylinder([0.0; 3], [0.0, 0.0, 1.0], 8.0, 1e-3));
    let [round, cut] = [settings(), settings().segments(3)].map(|settings| {
        let sights = sights(tube.clone(), settings);
        (0..101 * 101).filter_map(|at| sights.at(at % 101, at / 101)).count() as f64
    });
    assert!((cut / round - 27f64.sqrt() / (4.0 * std::f64::consts::PI)).abs() < 0.01);

    let blocked = Scene::builder().camera(Camera::new([0.0, 0.0, 10.0], [0.0, 0.0, -1.0], 90.0));
    let blocked = blocked.light(Light::new([8.0, 0.0, 8.0], 1.0)).object(Object::sphere([4.0, 0.0, 4.0], 1.0));
    let blocked = blocked.object(wall([0.0, 0.0, 1.0])).build().unwrap();
    let [shaded, lit] = [true, false].map(|shadows| draw(&blocked, settings().shadows(shadows)).rgb(50, 50)[0]);
    assert_eq!([shaded, lit], [0, (204.0 / 2f32.sqrt()).round() as u8]);
}

#[test]
fn a_setting_out_of_range_is_its_own_error() {
    let scene = stage().build().unwrap();
    for (settings, error) in [
        (settings().size(0, 1), RenderError::Size),
        (settings().samples(0), RenderError::Samples),
        (settings().segments(2), RenderError::Segments),
        (settings().bounces(u32::MAX), RenderError::Bounces),
        (settings().exposure(f32::NAN), RenderError::Exposure),
        (settings().clamp(0.0), RenderError::Clamp),
        (settings().falloff(Some(-1.0)), RenderError::Falloff),
        (settings().camera(1), RenderError::NoSuchCamera),
    ] {
        assert_eq!(Renderer::new(&scene, &settings).unwrap_err(), error);
    }
    assert!(RenderError::SimdLevel.to_string().contains("TESSRAY_SIMD"));
    assert!(RenderError::OutOfMemory.to_string().contains("memory"));
}

#[test]
fn progress_reaches_one_and_can_cancel() {
    let scene = stage().object(Object::sphere([0.0; 3], 3.0)).build().unwrap();
    for mode in [Mode::Hybrid, Mode::Path] {
        let (renderer, heard) = (Renderer::new(&scene, &settings().mode(mode)).unwrap(), Mutex::new(Vec::new()));
        let image = renderer.render_with_progress(|done| {
            heard.lock().unwrap().push(done);
            ControlFlow::Continue(())
        });
        let heard = heard.into_inner().unwrap();
        assert!(image == renderer.render() && heard.contains(&1.0) && heard.iter().any(|&done| done < 1.0));
        assert_eq!(renderer.render_with_progress(|_| ControlFlow::Break(())), Err(RenderError::Cancelled));
    }
}

#[test]
fn files_are_opened_with_their_diagnostics_and_pictures_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rt");
    fs::write(&path, "C 0,0,5 0,0,-1 60\nsp 0,0,0 wide 255,0,0\n").unwrap();
    let error: OpenError = Scene::open(&path).unwrap_err();
    let fault: &Diagnostic = &error.diagnostics()[0];
    assert_eq!((fault.severity(), fault.file(), fault.line()), (Severity::Error, &*path, Some(2)));
    assert!(fault.message().contains("wide") && fault.help().is_some() && error.to_string() == fault.to_string());

    fs::write(&path, "C 0,0,5 0,0,-1 60\nA 1 255,255,255\nsp 0,0,0 2 255,0,0\n").unwrap();
    let (scene, warnings) = Scene::open_with_warnings(&path).unwrap();
    assert!(warnings[0].severity() == Severity::Warning && warnings.iter().all(|it| it.severity() != Severity::Note));
    let image = draw(&scene, settings());
    image.save(folder.path().join("new/a.png")).unwrap();
    assert_eq!(*image::open(folder.path().join("new/a.png")).unwrap().into_rgb8(), *image.rgb_bytes());
    assert!(image.rgb(50, 50) == [255, 0, 0] && image.save(folder.path().join("a.txt")).is_err());
}

/// Fails to compile if a type loses one of these traits.
const _: () = {
    const fn shared<T: Send + Sync + std::fmt::Debug>() {}
    const fn value<T: Clone + Send + Sync + std::fmt::Debug + 'static>() {}
    const fn choice<T: Copy + Eq + Default>() {}
    const fn error<T: Error + Clone + Send + Sync + 'static>() {}
    shared::<Renderer>();
    value::<(Scene, SceneBuilder, Camera, Light, Object, Material, Mesh, Placement)>();
    value::<(Settings, Image, Sights, Sight, Diagnostic, Severity)>();
    choice::<(Mode, Shading, Show, Specular, Tone)>();
    (error::<BuildError>(), error::<OpenError>(), error::<RenderError>()).0
};
