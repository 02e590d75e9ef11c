//! What physically based shading costs, in untextured Phong frames of the same model:
//! `cargo bench --bench physical`, or with `-- MODEL...` for others.

mod glb;

use std::error::Error;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use glb::{FLOAT, Glb, Sheet};
use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 5;
const CASES: [(&str, &str); 4] = [
    ("untextured Phong", "--materials phong --colour 200,200,200"),
    ("the studio", ""),
    ("--occlusion", "--occlusion"),
    ("--occlusion --floor", "--occlusion --floor"),
];

/// Riveted plates of paint and of metal: a colour, a normal and an occlusion-roughness-metallic map of 1024x1024.
fn plated_sheet() -> Outcome<Vec<u8>> {
    let mut glb = Glb::default();
    let mut random = fastrand::Rng::with_seed(1);
    let mut images = Vec::new();
    for map in 0..3 {
        let picture = image::RgbImage::from_fn(1024, 1024, |x, y| {
            let is_metal = (x / 128 + y / 128) % 2 == 0;
            let [across, down] = [x, y].map(|at| (at % 32) as i32 - 16);
            let lean = if across * across + down * down < 64 { 8 } else { 0 };
            let grain = random.u8(..24);
            match map {
                0 if is_metal => [220 + grain, 170 + grain, 90 + grain],
                0 => [30 + grain, 70 + grain, 150 + grain],
                1 => [(128 + lean * across) as u8, (128 - lean * down) as u8, 240],
                _ => [255 - grain, 70 + 2 * grain, 255 * u8::from(is_metal)],
            }
            .into()
        });
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png)?;
        images.push(json!({"bufferView": glb.view(png.get_ref())}));
    }
    let sheet = Sheet::new(128);
    let mut primitive = glb.primitive(&sheet);
    let uvs: Vec<[f32; 2]> = sheet.positions.iter().map(|[x, _, z]| [x / 16.0, z / 16.0]).collect();
    primitive["attributes"]["TEXCOORD_0"] = glb.accessor(FLOAT, "VEC2", &uvs).into();
    primitive["material"] = 0.into();
    let material = json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 2}},
        "normalTexture": {"index": 1}, "occlusionTexture": {"index": 2}, "doubleSided": true,
    });
    Ok(glb.finish(json!({
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [primitive]}], "materials": [material],
        "textures": [{"source": 0}, {"source": 1}, {"source": 2}], "images": images,
    })))
}

fn frame_ms(model: &Path, flags: &str) -> Outcome<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tessray"));
    command.args(["bench", "--size", "1920x1080", "--frames", "7"]).arg(model).args(flags.split_whitespace());
    Ok(serde_json::from_slice::<Value>(&command.output()?.stdout)?["frame_ms"].as_f64().ok_or("no time was given")?)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let mut models: Vec<PathBuf> =
        std::env::args_os().skip(1).filter(|arg| arg != "--bench").map(PathBuf::from).collect();
    if models.is_empty() {
        models.push(folder.path().join("plates.glb"));
        std::fs::write(&models[0], plated_sheet()?)?;
    }
    for model in models {
        // The cases take turns, so that a busy machine slows all alike.
        let round = |_| CASES.iter().map(|(_, flags)| frame_ms(&model, flags)).collect();
        let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect::<Outcome<_>>()?;
        println!("{}", model.file_name().unwrap_or_default().display());
        for (case, (name, _)) in CASES.iter().enumerate() {
            let time = median(rounds.iter().map(|times| times[case]).collect());
            let ratio = median(rounds.iter().map(|times| times[case] / times[0]).collect());
            println!("  {name}: {time:.1} ms, {ratio:.2} frames");
        }
    }
    Ok(())
}
