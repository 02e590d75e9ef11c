//! A poster of 30,000 by 20,000, drawn in shards and merged: `cargo bench --bench poster`.

mod process;

use std::fs::{self, File};
use std::io::BufReader;

use process::{Outcome, tessray};

const SHARDS: usize = 4;
const TARGET_MEBIBYTES: f64 = 1024.0;
const POSTER: &str = "poster.rt --size 30000x20000";
const SCENE: &str = "A 0.3 255,255,255
C 0,3,12 0,-0.2,-1 55
L -6,10,8 0.8 255,244,230
background 90,140,220 230,235,245
pl 0,0,0 0,1,0 200,200,190 checker=90,90,100
sp 0,1.5,0 3 220,60,50 reflect=0.3
cy -3.5,1,1 0,1,0 1.6 2 60,120,220
co 3.5,2.5,1 0,-1,0 2 2.5 240,190,60
";
/// X, Y, W and H of a patch across the seam between two shards.
const PATCH: [usize; 4] = [12_000, 9_900, 6_000, 200];

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::write(folder.join("poster.rt"), SCENE)?;
    let mut steps: Vec<_> =
        (1..=SHARDS).map(|share| format!("{POSTER} --shard {share}/{SHARDS} -o {share}.png")).collect();
    steps.push(format!("merge {}-o poster.png", (1..=SHARDS).map(|share| format!("{share}.png ")).collect::<String>()));
    let mut peak = 0f64;
    for step in steps {
        let cost = tessray(folder, &step)?;
        println!("{step}: {cost}");
        peak = peak.max(cost.mebibytes.unwrap_or(0.0));
    }
    println!("poster.png: {} MiB", fs::metadata(folder.join("poster.png"))?.len() >> 20);

    let [x, y, width, height] = PATCH;
    tessray(folder, &format!("{POSTER} --region {x},{y},{width},{height} -o patch.ppm"))?;
    let mut reader = png::Decoder::new(BufReader::new(File::open(folder.join("poster.png"))?)).read_info()?;
    let (mut patch, mut rows) = (Vec::new(), 0);
    while let Some(row) = reader.next_row()? {
        if (y..y + height).contains(&rows) {
            patch.extend_from_slice(&row.data()[3 * x..3 * (x + width)]);
        }
        rows += 1;
    }
    if rows != 20_000 || patch != *image::open(folder.join("patch.ppm"))?.into_rgb8() {
        return Err("the merged poster differs from a patch that was drawn in one piece".into());
    }
    if peak < TARGET_MEBIBYTES { Ok(()) } else { Err(format!("more than the target of {TARGET_MEBIBYTES} MiB").into()) }
}
