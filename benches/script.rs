//! A script with a mesh of 200,000 faces, from file to PNG: `cargo bench --bench script`.

use std::error::Error;
use std::f64::consts::TAU;
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

/// Quadrilaterals round the ring and round its tube.
const STEPS: [usize; 2] = [800, 250];
const RUNS: usize = 11;
const TARGET: Duration = Duration::from_millis(250);
const SCRIPT: &str = "500 500
ambient .3 .3 .3
background .1 .1 .2
light 1 .8 .8 .8 5 8 9
light 2 .3 .3 .5 -8 2 3
rotate 35 0 20
object MESH .9 .5 .2 .8 .3 12
observer 0 2 8 0 0 0 0 .1 100 22
display
";

/// A rippled ring: its vertices, and its faces as indices from 1, counter-clockwise.
fn ring() -> (Vec<String>, Vec<[usize; 4]>) {
    let places = || (0..STEPS[0]).flat_map(|i| (0..STEPS[1]).map(move |j| (i, j)));
    let vertices = places().map(|(i, j)| {
        let (round, tube) = (TAU * i as f64 / STEPS[0] as f64, TAU * j as f64 / STEPS[1] as f64);
        let radius = 0.8 + 0.08 * (12.0 * round + 5.0 * tube).sin();
        let reach = 2.0 + radius * tube.cos();
        format!("{:.6} {:.6} {:.6}\n", reach * round.cos(), radius * tube.sin(), reach * round.sin())
    });
    let index = |i: usize, j: usize| i % STEPS[0] * STEPS[1] + j % STEPS[1] + 1;
    let faces = places().map(|(i, j)| [index(i, j), index(i, j + 1), index(i + 1, j + 1), index(i + 1, j)]);
    (vertices.collect(), faces.collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, (vertices, faces)) = (tempfile::tempdir()?, ring());
    let obj = (vertices.iter().map(|vertex| format!("v {vertex}")))
        .chain(faces.iter().map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n")));
    let asc = ([format!("{} {}\n", vertices.len(), faces.len())].into_iter().chain(vertices.iter().cloned()))
        .chain(faces.iter().map(|[a, b, c, d]| format!("4 {d} {c} {b} {a}\n")));
    let mut slowest = Duration::ZERO;
    for (mesh, text) in [("ring.obj", obj.collect::<String>()), ("ring.asc", asc.collect())] {
        fs::write(folder.path().join(mesh), text)?;
        fs::write(folder.path().join("ring.in"), SCRIPT.replace("MESH", mesh))?;
        let mut times = Vec::new();
        for _ in 0..RUNS {
            let mut command = Command::new(env!("CARGO_BIN_EXE_tessray"));
            command.args(["ring.in", "-o", "ring.png", "--threads", "2", "--deny-warnings"]).current_dir(&folder);
            let start = Instant::now();
            if !command.status()?.success() {
                return Err("tessray failed".into());
            }
            times.push(start.elapsed());
        }
        let picture = image::open(folder.path().join("ring.png"))?.into_rgb8();
        if picture.pixels().filter(|pixel| pixel[0] > pixel[2]).count() < picture.pixels().len() / 4 {
            return Err("the ring is missing from the picture".into());
        }
        times.sort();
        let (least, median) = (times[0], times[RUNS / 2]);
        println!("{mesh}, {} faces, 2 threads: median {median:.1?}, least {least:.1?} of {RUNS} runs", faces.len());
        slowest = slowest.max(median);
    }
    if slowest < TARGET { Ok(()) } else { Err(format!("slower than the target of {TARGET:?}").into()) }
}
