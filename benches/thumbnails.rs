//! 5,000 small models into 256x256 thumbnails, in one command: `cargo bench --bench thumbnails`.

mod process;

use std::f64::consts::TAU;
use std::fs;
use std::time::Duration;

use process::{Outcome, tessray};

const MODELS: usize = 5_000;
const TARGET: Duration = Duration::from_secs(30);

/// A rippled ring of 512 to 2,048 triangles, as OBJ.
fn ring(random: &mut fastrand::Rng) -> String {
    let (rounds, tubes) = (random.usize(32..=64), random.usize(8..=16));
    let (thickness, ripples) = (0.3 + 0.7 * random.f64(), f64::from(random.u8(2..8)));
    let places = || (0..rounds).flat_map(|i| (0..tubes).map(move |j| (i, j)));
    let vertices = places().map(|(i, j)| {
        let (round, tube) = (TAU * i as f64 / rounds as f64, TAU * j as f64 / tubes as f64);
        let radius = thickness * (1.0 + 0.3 * (ripples * round).sin());
        let reach = 2.0 + radius * tube.cos();
        format!("v {:.6} {:.6} {:.6}\n", reach * round.cos(), radius * tube.sin(), reach * round.sin())
    });
    let index = |i: usize, j: usize| i % rounds * tubes + j % tubes + 1;
    let faces = places()
        .map(|(i, j)| format!("f {} {} {} {}\n", index(i, j), index(i, j + 1), index(i + 1, j + 1), index(i + 1, j)));
    vertices.chain(faces).collect()
}

fn main() -> Outcome<()> {
    let (folder, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let folder = folder.path();
    for model in 0..MODELS {
        fs::write(folder.join(format!("{model}.obj")), ring(&mut random))?;
    }
    // The short run shows whether memory grows with the number of inputs.
    let mut time = Duration::ZERO;
    for count in [MODELS / 10, MODELS] {
        fs::write(folder.join("list"), (0..count).map(|model| format!("{model}.obj\n")).collect::<String>())?;
        let cost = tessray(folder, &format!("--files-from list -o {count}/{{name}}.png --size 256x256 --threads 2"))?;
        println!("{count} models, 2 threads: {cost}");
        time = cost.time;
    }
    for model in 0..MODELS {
        let picture = image::open(folder.join(format!("{MODELS}/{model}.png")))?.into_rgb8();
        if picture.pixels().filter(|pixel| pixel[0] > 0).count() < picture.pixels().len() / 10 {
            return Err(format!("model {model} is missing from its picture").into());
        }
    }
    if time < TARGET { Ok(()) } else { Err(format!("slower than the target of {TARGET:?}").into()) }
}
