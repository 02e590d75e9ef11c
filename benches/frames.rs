//! Frames of 1920x1080 in each mode, and how they grow with a scene: `cargo bench --bench frames`.

use std::error::Error;
use std::f64::consts::TAU;
use std::time::Instant;

use tessray::{Camera, Light, Mesh, Mode, Object, Placement, Renderer, Scene, SceneBuilder, Settings};

const FRAMES: usize = 9;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A floor, seen from above and lit from a ring of lights.
fn stage(lights: u32) -> SceneBuilder {
    let empty = Scene::builder()
        .camera(Camera::new([0.0, 9.0, 15.0], [0.0, -0.65, -1.0], 65.0))
        .object(Object::plane([0.0; 3], [0.0, 1.0, 0.0]));
    (0..lights).fold(empty, |scene, light| {
        let (sine, cosine) = (1.0 + TAU * f64::from(light) / f64::from(lights)).sin_cos();
        scene.light(Light::new([12.0 * cosine, 14.0, 12.0 * sine], 1.0 / lights as f32))
    })
}

/// The balls shrink as they multiply, so that they always cover about as much of the picture.
fn balls(count: u32, lights: u32) -> Outcome<Scene> {
    let (mut random, radius) = (fastrand::Rng::with_seed(1), 6.0 / f64::from(count).sqrt());
    let mut ball =
        || Object::sphere([20.0 * random.f64() - 10.0, radius + 2.0 * random.f64(), 16.0 * random.f64() - 8.0], radius);
    Ok((0..count).fold(stage(lights), |scene, _| scene.object(ball())).build()?)
}

/// One mesh of `side` by `side` squares, each of two triangles.
fn hills(side: u32) -> Outcome<Scene> {
    let places = |end: u32| (0..end).flat_map(move |row| (0..end).map(move |column| (row, column)));
    let positions = places(side + 1).map(|(row, column)| {
        let (u, v) = (f64::from(column) / f64::from(side), f64::from(row) / f64::from(side));
        let wave = |count: f64| (count * TAU * u).sin() * (count * TAU * v).cos() / count;
        [20.0 * u - 10.0, 1.5 + 2.0 * wave(2.0) + 2.0 * wave(13.0), 16.0 * v - 8.0]
    });
    let triangles = places(side).flat_map(|(row, column)| {
        let (far, near) = (row * (side + 1) + column, (row + 1) * (side + 1) + column);
        [[far, near, near + 1], [far, near + 1, far + 1]]
    });
    let mesh = Mesh::new(&positions.collect::<Vec<_>>(), &triangles.collect::<Vec<_>>())?;
    Ok(stage(2).object(Object::mesh(&mesh, Placement::default())).build()?)
}

/// The median frame, in milliseconds. Each frame redoes all that depends on the camera.
fn frame_ms(scene: &Scene, settings: Settings) -> Outcome<f64> {
    let renderer = Renderer::new(scene, &settings.size(1920, 1080))?;
    let mut times = Vec::new();
    for _ in 0..FRAMES {
        let start = Instant::now();
        let image = renderer.render()?;
        times.push(start.elapsed());
        if image.rgb_bytes().iter().all(|&level| level == 0) {
            return Err("the picture is black".into());
        }
    }
    times.sort();
    Ok(times[FRAMES / 2].as_secs_f64() * 1e3)
}

fn report(name: &str, scene: &Scene) -> Outcome<()> {
    let one_sample = |mode: Mode| Settings::default().mode(mode).samples(1);
    print!("| {name} |");
    for settings in [one_sample(Mode::Raster), one_sample(Mode::Hybrid), one_sample(Mode::Trace), Settings::default()] {
        print!(" {:.1} |", frame_ms(scene, settings)?);
    }
    println!();
    Ok(())
}

fn main() -> Outcome<()> {
    println!("| Scene, in ms | Raster | Hybrid | Trace | Hybrid, anti-aliased |\n|---|---|---|---|---|");
    for name in ["shapes.rt", "room.rt", "mesh.rt", "still-life.rt"] {
        report(name, &Scene::open(format!("{}/scenes/{name}", env!("CARGO_MANIFEST_DIR")))?)?;
    }
    for (count, lights) in [(1_000, 2), (10_000, 2), (100_000, 2), (1_000, 20)] {
        report(&format!("{count} balls, {lights} lights"), &balls(count, lights)?)?;
    }
    for side in [224, 707, 2236] {
        report(&format!("hills of {} triangles", 2 * side * side), &hills(side)?)?;
    }
    Ok(())
}
