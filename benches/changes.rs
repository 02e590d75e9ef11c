//! What a change between frames costs, in still frames of the same scene: `cargo bench --bench changes`.

mod glb;

use std::error::Error;
use std::f64::consts::TAU;
use std::ops::ControlFlow;
use std::time::Instant;

use glb::{FLOAT, Glb, Sheet};
use serde_json::{Value, json};
use tessray::{Camera, Image, Light, Material, Mesh, Object, Opening, Placement, Scene, Settings};

const FRAMES: u32 = 31;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn stage() -> Outcome<Scene> {
    staged(Scene::default())
}

fn staged(mut scene: Scene) -> Outcome<Scene> {
    scene.set_ambient(0.1, [255; 3])?;
    scene.set_lights([Light::new([6.0, 14.0, 10.0], 0.5), Light::new([-9.0, 12.0, 2.0], 0.4)])?;
    scene.add(Object::plane([0.0; 3], [0.0, 1.0, 0.0]))?;
    Ok(scene)
}

/// In milliseconds, at 1920x1080 with the default settings.
fn frame_ms(scene: &mut Scene, image: &mut Image, change: impl FnOnce(&mut Scene) -> Outcome<()>) -> Outcome<f64> {
    let camera = Camera::new([0.0, 9.0, 15.0], [0.0, -0.65, -1.0], 65.0);
    let start = Instant::now();
    change(scene)?;
    scene.drawing(&camera, &Settings::default().size(1920, 1080))?.draw(image, &|_| ControlFlow::Continue(()))?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each changed frame is followed by a still of the same picture, so that a busy machine slows both alike. One
/// still is too few for the scene to keep anything for its lights.
fn report(name: &str, mut scene: Scene, mut change: impl FnMut(&mut Scene, u32) -> Outcome<()>) -> Outcome<()> {
    let mut image = Image::default();
    frame_ms(&mut scene, &mut image, |_| Ok(()))?;
    let (mut stills, mut ratios) = (Vec::new(), Vec::new());
    for frame in 0..FRAMES {
        let before = image.clone();
        let changed = frame_ms(&mut scene, &mut image, |scene| change(scene, frame))?;
        let still = frame_ms(&mut scene, &mut image, |_| Ok(()))?;
        if image == before {
            return Err("the change did not show".into());
        }
        stills.push(still);
        ratios.push(changed / still);
    }
    println!("| {name} | {:.1} | {:.2} |", median(stills), median(ratios));
    Ok(())
}

fn move_one_of_many() -> Outcome<()> {
    let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
    let pyramid = Mesh::new(&corners, &[[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]])?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut anywhere = |height: f64| {
        let position = [16.0 * random.f64() - 8.0, height + random.f64(), 12.0 * random.f64() - 8.0];
        Placement::at(position).rotation([360.0 * random.f64(); 3]).scale([0.02; 3])
    };
    let mut scene = stage()?;
    for _ in 0..100_000 {
        scene.add(Object::mesh(&pyramid, anywhere(0.1)))?;
    }
    report("Move one of 100,000 instances", scene, |scene, frame| {
        Ok(scene.set_placement(1 + 3000 * frame as usize, anywhere(1.2))?)
    })
}

fn deform_a_mesh() -> Outcome<()> {
    const COLUMNS: u32 = 400;
    const ROWS: u32 = 250;
    let waves = |frame: u32| -> Vec<[f64; 3]> {
        let position = |at: u32| {
            let u = f64::from(at % (COLUMNS + 1)) / f64::from(COLUMNS);
            let v = f64::from(at / (COLUMNS + 1)) / f64::from(ROWS);
            let wave = |count: f64| (count * TAU * u + 0.2 * f64::from(frame)).sin() * (count * TAU * v).cos() / count;
            [20.0 * u - 10.0, 1.5 + 2.0 * wave(2.0) + wave(13.0), 16.0 * v - 8.0]
        };
        (0..(COLUMNS + 1) * (ROWS + 1)).map(position).collect()
    };
    let corners = (0..(COLUMNS + 1) * ROWS).filter(|at| at % (COLUMNS + 1) != COLUMNS);
    let halves = |far: u32| [[far, far + COLUMNS + 1, far + COLUMNS + 2], [far, far + COLUMNS + 2, far + 1]];
    let motion: Vec<_> = (0..=FRAMES).map(waves).collect();
    let mut mesh = Mesh::new(&motion[0], &corners.flat_map(halves).collect::<Vec<_>>())?;
    let mut scene = stage()?;
    let index = scene.add(Object::mesh(&mesh, Placement::default()))?;
    report("Deform 200,000 triangles, with new normals", scene, |scene, frame| {
        mesh = mesh.deformed(&motion[frame as usize + 1], None)?;
        Ok(scene.set_mesh(index, &mesh)?)
    })
}

/// A sheet on a chain of joints that bend, each vertex held by four of them.
fn pose_a_skin(cells: u32) -> Outcome<()> {
    const JOINTS: usize = 32;
    const UNSIGNED_BYTE: u32 = 5121;
    let sheet = Sheet::new(cells);
    let mut glb = Glb::default();
    let held = |[x, ..]: &[f32; 3]| {
        let along = (x + 8.0) / 16.01 * (JOINTS - 3) as f32;
        let part = along.fract();
        ([0, 1, 2, 3].map(|next| along as u8 + next), [1.0 - part, 2.0 - part, 1.0 + part, part].map(|it| it / 4.0))
    };
    let (joints, weights): (Vec<_>, Vec<_>) = sheet.positions.iter().map(held).unzip();
    let mut primitive = glb.primitive(&sheet);
    primitive["attributes"]["JOINTS_0"] = glb.accessor(UNSIGNED_BYTE, "VEC4", &joints).into();
    primitive["attributes"]["WEIGHTS_0"] = glb.accessor(FLOAT, "VEC4", &weights).into();
    let times = glb.accessor(FLOAT, "SCALAR", &[0.0_f32, 1.0]);
    let turns = glb.accessor(FLOAT, "VEC4", &[[0.0_f32, 0.0, 0.0, 1.0], [0.0, 0.0, 0.004, 1.0]]);
    let chain = (1..JOINTS).map(|joint| json!({"children": [joint + 1]}));
    let nodes: Value = [json!({"mesh": 0, "skin": 0})].into_iter().chain(chain).chain([json!({})]).collect();
    let channel = |node: usize| json!({"sampler": 0, "target": {"node": node, "path": "rotation"}});
    let bytes = glb.finish(json!({
        "nodes": nodes,
        "meshes": [{"primitives": [primitive]}],
        "skins": [{"joints": (1..=JOINTS).collect::<Value>()}],
        "animations": [{"samplers": [{"input": times, "output": turns}], "channels": (1..=JOINTS).map(channel).collect::<Value>()}],
    }));
    let (scene, _) = Opening::default().time(0.0).open_bytes("skin.glb", bytes, |_| None)?;
    report(&format!("Pose a skin of {} triangles", sheet.triangles.len()), staged(scene)?, |scene, frame| {
        Ok(scene.set_time(f64::from(frame + 1) / f64::from(FRAMES))?)
    })
}

fn stack_sheer_layers() -> Outcome<()> {
    println!("\n| Sheer layers | Frame, ms | For each layer, ms |\n|---|---|---|");
    for layers in [4, 40, 400] {
        let mut scene = stage()?;
        for layer in 0..layers {
            let square = Object::square([0.0, 1.0 + f64::from(layer) / f64::from(layers), 2.0], [0.0, 1.0, 0.0], 2.0);
            scene.add(square.material(Material::matte([90, 140, 220]).opacity(1.0 / layers as f32)))?;
        }
        let times = (0..3).map(|_| frame_ms(&mut scene, &mut Image::default(), |_| Ok(())));
        let time = median(times.collect::<Outcome<_>>()?);
        println!("| {layers} | {time:.0} | {:.1} |", time / f64::from(layers));
    }
    Ok(())
}

fn main() -> Outcome<()> {
    println!("| Change | Still, ms | Changed frame, in stills |\n|---|---|---|");
    move_one_of_many()?;
    deform_a_mesh()?;
    pose_a_skin(100)?;
    pose_a_skin(316)?;
    stack_sheer_layers()
}
