//! What `--edges` adds to a frame, and `info` to loading: `cargo bench --bench everyday`.

mod glb;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use glb::{Glb, Sheet};
use serde_json::{Value, json};

const ROUNDS: usize = 7;

/// What it prints, and the milliseconds that it takes.
fn tessray(args: &str, file: &Path) -> Result<(Value, f64), Box<dyn Error>> {
    let started = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_tessray")).args(args.split(' ')).arg(file).output()?;
    Ok((serde_json::from_slice(&output.stdout)?, 1e3 * started.elapsed().as_secs_f64()))
}

/// The two take turns, so that a busy machine slows both alike.
fn report(name: &str, time: impl Fn(usize) -> Result<f64, Box<dyn Error>>) -> Result<(), Box<dyn Error>> {
    let mut rounds = (0..ROUNDS).map(|_| Ok([time(0)?, time(1)?])).collect::<Result<Vec<_>, Box<dyn Error>>>()?;
    rounds.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
    let [plain, more] = rounds[ROUNDS / 2];
    println!("{name}: {plain:.1} ms and {more:.1} ms, {:.2} times", more / plain);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let large = folder.path().join("large.glb");
    let mut glb = Glb::default();
    let meshes = json!([{"primitives": [glb.primitive(&Sheet::new(1000))]}]);
    fs::write(&large, glb.finish(json!({"nodes": [{"mesh": 0}], "meshes": meshes})))?;

    let samples = ["scenes/shapes.rt", "scenes/room.rt", "scenes/mesh.rt", "meshes/knot.obj", "meshes/gem.obj"];
    for file in samples.map(Path::new).into_iter().chain([&*large]) {
        let frame = |side: usize| {
            let args = format!("bench --size 1920x1080 --frames 9{}", ["", " --edges"][side]);
            Ok(tessray(&args, file)?.0["frame_ms"].as_f64().ok_or("no figure")?)
        };
        report(&format!("{}, without and with edges", file.file_name().unwrap_or_default().display()), frame)?;
    }
    report("2 million triangles, check and info", |side| Ok(tessray(["check --json", "info --json"][side], &large)?.1))
}
