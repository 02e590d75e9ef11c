//! What programs that work with arrays ask of the library: clouds, many pictures at once, and packed scenes.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};

use tessray::{Array, Camera, Framing, Image, Mesh, Mode, Object, Output, Placement, RenderError, Scene, Settings};

fn cloud(width: f64) -> Scene {
    let mut random = fastrand::Rng::with_seed(8);
    // Some lie in one plane, where the earlier must win.
    let mut point = |at: usize| {
        [0, 1, 2].map(|axis| if axis == 2 && at.is_multiple_of(2) { 0.5 } else { 4.0 * random.f64() - 2.0 })
    };
    let points: Vec<_> = (0..9000).map(&mut point).collect();
    let colours: Vec<_> = points.iter().map(|point| [(point[0] as f32 + 2.0) / 4.0, 0.5, 1.0, 1.0]).collect();
    let mesh = Mesh::points(&points).colours(&colours).width(width).build().unwrap();
    let mut scene = Scene::default();
    scene.add(Object::mesh(&mesh, Placement::at([0.1, 0.0, 0.0]).scale([1.0, -0.8, 1.0]))).unwrap();
    scene.add(Object::cuboid([0.0; 3], [1.0, 2.0, 1.5])).unwrap();
    scene.set_stage_lighting(true);
    scene
}

#[test]
fn rasterized_points_are_the_quads_that_rays_meet() {
    let pinhole = Camera::new([0.0, 0.0, 1.5], [0.0, 0.0, -1.0], 100.0).depths(0.3, 3.0);
    for camera in [pinhole.clone(), pinhole.orthographic(5.0, None)] {
        for width in [0.6, 1.0, 4.5] {
            let settings = Settings::default().size(150, 90).outputs(&[Output::Rgb, Output::Faces, Output::Depth]);
            let [drawn, traced] = [Mode::Hybrid, Mode::Trace]
                .map(|mode| cloud(width).render(&camera, &settings.clone().mode(mode)).unwrap());
            let same = (0..150 * 90).filter(|&at| {
                drawn.faces()[at] == traced.faces()[at] && (drawn.depth()[at] - traced.depth()[at]).abs() < 1e-4
            });
            assert!(drawn.faces().iter().filter(|&&face| face >= 0).count() > 150);
            assert!(same.count() > 150 * 90 - 8, "{width}");
            let unlike = drawn.rgb_bytes().iter().zip(traced.rgb_bytes()).filter(|(a, b)| a.abs_diff(**b) > 2);
            assert!(unlike.count() < 100, "{width}");
        }
    }
}

#[test]
fn many_pictures_are_each_as_it_is_alone() {
    let scene = cloud(2.0);
    let shots: Vec<_> =
        scene.views(5, Framing::new(40, 30)).map(|camera| (camera, Settings::default().size(40, 30))).collect();
    let together = scene.render_each(&shots, &|_| ControlFlow::Continue(())).unwrap();
    let alone: Vec<_> = shots.iter().map(|(camera, settings)| scene.render(camera, settings).unwrap()).collect();
    assert!(together == alone && alone[0] != alone[1]);
}

#[test]
fn a_tile_of_many_samples_can_be_broken_off() {
    let scene = cloud(2.0);
    let shot = (scene.orbit(0.0, 0.0, Framing::new(8, 8)), Settings::default().size(8, 8).samples(1000));
    let first_report = AtomicU32::new(u32::MAX);
    let progress = |done: f32| {
        first_report.fetch_min(done.to_bits(), Ordering::Relaxed);
        ControlFlow::Break(())
    };
    assert_eq!(scene.render_each(&[shot], &progress), Err(RenderError::Cancelled));
    assert_eq!(first_report.into_inner(), 0);
}

#[test]
fn an_array_leaves_its_image_and_makes_another() {
    let scene = cloud(2.0);
    let settings = Settings::default().size(6, 5).outputs(&[Output::Rgba, Output::Linear]);
    let mut image = scene.render(&scene.orbit(0.0, 0.0, Framing::new(6, 5)), &settings).unwrap();
    let before = image.clone();
    let light = before.floats().iter().flat_map(|pixel| &pixel[..3]).copied().collect();
    assert_eq!(image.take(Output::Linear), Array::Floats(light));
    assert_eq!(Image::from_array(6, 5, image.take(Output::Rgba)).unwrap().rgba(), before.rgba());
    assert!(image.rgba().is_empty() && Image::from_array(6, 5, Array::Bytes(vec![0; 30])).is_none());
}

#[cfg(feature = "pack")]
#[test]
fn a_packed_scene_is_whole_and_still_shares_its_meshes() {
    use tessray::Pack;

    let mut scene = Scene::open("scenes/mesh.rt").unwrap();
    let bytes = scene.pack().unwrap();
    let camera = scene.cameras().next().unwrap();
    let settings = Settings::default().size(64, 36);
    assert!(Scene::unpack(&bytes).unwrap().render(&camera, &settings) == scene.render(&camera, &settings));
    assert!(Mesh::unpack(&bytes).is_err() && Scene::unpack(&bytes[1..]).is_err());

    for object in scene.clone().take_objects() {
        scene.add(object).unwrap();
    }
    assert!(scene.pack().unwrap().len() < bytes.len() + bytes.len() / 20);
}
