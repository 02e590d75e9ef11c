//! How evenly many threads would share a frame of 1920x1080: `cargo bench --bench tiles -- SCENE...`.
//!
//! One thread draws the frame, and each tile is timed. Those times are then dealt out as the renderer deals the tiles.

use std::error::Error;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Instant;

use tessray::{Image, Scene, Settings};

const FRAMES: usize = 7;
const THREADS: [usize; 2] = [16, 64];

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Each tile's least time over the frames, in seconds.
fn tile_times(scene: &Scene, settings: &Settings) -> Outcome<Vec<f64>> {
    let camera = scene.cameras().next().ok_or("the scene has no camera")?;
    let mut image = Image::default();
    let mut least: Vec<f64> = Vec::new();
    for _ in 0..FRAMES {
        let mut drawing = scene.drawing(&camera, settings)?;
        let moments = Mutex::new(vec![Instant::now()]);
        drawing.draw(&mut image, &|_| {
            moments.lock().expect("one thread draws").push(Instant::now());
            ControlFlow::Continue(())
        })?;
        let moments = moments.into_inner()?;
        least.resize(moments.len() - 1, f64::MAX);
        for (least, ends) in least.iter_mut().zip(moments.windows(2)) {
            *least = least.min((ends[1] - ends[0]).as_secs_f64());
        }
    }
    Ok(least)
}

/// The share of the threads' time that is spent drawing, if each takes the next tile as soon as it is free.
fn busy_share(times: &[f64], threads: usize) -> f64 {
    let mut free_at = vec![0.0; threads];
    for time in times {
        *free_at.iter_mut().min_by(|a: &&mut f64, b| a.total_cmp(b)).expect("there is a thread") += time;
    }
    times.iter().sum::<f64>() / (threads as f64 * free_at.into_iter().fold(0.0, f64::max))
}

fn main() -> Outcome<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut paths: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if paths.is_empty() {
        paths.extend(["room.rt", "mesh.rt"].map(|name| format!("{}/scenes/{name}", env!("CARGO_MANIFEST_DIR"))));
    }
    println!(
        "| Scene | Tiles | One thread, ms | Busy, of {} threads | Of {} |\n|---|---|---|---|---|",
        THREADS[0], THREADS[1]
    );
    for path in paths {
        let times = tile_times(&Scene::open(&path)?, &Settings::default().size(1920, 1080))?;
        let [some, many] = THREADS.map(|threads| 100.0 * busy_share(&times, threads));
        println!("| {path} | {} | {:.0} | {some:.0}% | {many:.0}% |", times.len(), times.iter().sum::<f64>() * 1e3);
    }
    Ok(())
}
