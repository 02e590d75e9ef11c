//! What opening a model costs: `cargo bench --bench models`.

mod glb;
mod process;

use std::fs;
use std::io::Cursor;
use std::path::Path;

use glb::{FLOAT, Glb, Sheet};
use process::{Cost, Outcome, tessray};
use serde_json::{Value, json};

const ROUNDS: usize = 7;
const THUMBNAIL: &str = "--size 256x256 -o out.png";

/// The median run of each command. They take turns, so that a busy machine slows all alike.
fn report(folder: &Path, commands: &[(&str, &str)]) -> Outcome<()> {
    let mut runs: Vec<Vec<Cost>> = commands.iter().map(|_| Vec::new()).collect();
    for _ in 0..ROUNDS {
        for ((_, args), runs) in commands.iter().zip(&mut runs) {
            runs.push(tessray(folder, &format!("{args} {THUMBNAIL}"))?);
        }
    }
    for ((name, _), mut runs) in commands.iter().zip(runs) {
        runs.sort_by_key(|run| run.time);
        println!("{name}: {}", runs[ROUNDS / 2]);
    }
    Ok(())
}

fn binary_ply(sheet: &Sheet) -> Vec<u8> {
    let properties = ["x", "y", "z", "nx", "ny", "nz"].map(|name| format!("property float {name}\n")).concat();
    let mut bytes = Vec::from(format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{properties}\
         element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        sheet.positions.len(),
        sheet.triangles.len()
    ));
    for (position, normal) in sheet.positions.iter().zip(&sheet.normals) {
        bytes.extend(position.iter().chain(normal).flat_map(|number| number.to_le_bytes()));
    }
    for triangle in &sheet.triangles {
        bytes.extend([3].into_iter().chain(triangle.iter().flat_map(|index| index.to_le_bytes())));
    }
    bytes
}

fn one_large_mesh(folder: &Path) -> Outcome<()> {
    let sheet = Sheet::new(1000);
    let mut glb = Glb::default();
    let meshes = json!([{"primitives": [glb.primitive(&sheet)]}]);
    fs::write(folder.join("large.glb"), glb.finish(json!({"nodes": [{"mesh": 0}], "meshes": meshes})))?;
    fs::write(folder.join("large.ply"), binary_ply(&sheet))?;
    Ok(())
}

fn many_instances(folder: &Path) -> Outcome<()> {
    let places: Vec<[f32; 3]> =
        (0..100_000).map(|at| [at % 50, at / 2000, at / 50 % 40].map(|it| 20.0 * it as f32)).collect();
    for name in ["nodes.glb", "instancing.glb"] {
        let mut glb = Glb::default();
        let meshes = json!([{"primitives": [glb.primitive(&Sheet::new(16))]}]);
        let nodes: Value = if name == "nodes.glb" {
            places.iter().map(|place| json!({"mesh": 0, "translation": place})).collect()
        } else {
            let attributes = json!({"TRANSLATION": glb.accessor(FLOAT, "VEC3", &places)});
            json!([{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}}])
        };
        fs::write(folder.join(name), glb.finish(json!({"nodes": nodes, "meshes": meshes})))?;
    }
    Ok(())
}

/// Eight materials with a picture each, of which `used` are drawn.
fn pictures(folder: &Path, used: usize) -> Outcome<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut jpeg = Cursor::new(Vec::new());
    image::RgbImage::from_fn(2048, 2048, |x, y| [x as u8, y as u8, random.u8(..)].into())
        .write_to(&mut jpeg, image::ImageFormat::Jpeg)?;
    let mut glb = Glb::default();
    let images: Value = (0..8).map(|_| json!({"bufferView": glb.view(jpeg.get_ref())})).collect();
    let textures: Value = (0..8).map(|at| json!({"source": at})).collect();
    let materials: Value =
        (0..8).map(|at| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": at}}})).collect();
    let sheet = Sheet::new(4);
    let mut primitive = glb.primitive(&sheet);
    let uvs: Vec<[f32; 2]> = sheet.positions.iter().map(|[x, _, z]| [x / 16.0, z / 16.0]).collect();
    primitive["attributes"]["TEXCOORD_0"] = glb.accessor(FLOAT, "VEC2", &uvs).into();
    let mesh = |material: usize| {
        primitive["material"] = material.into();
        json!({"primitives": [primitive]})
    };
    let meshes: Value = (0..8).map(mesh).collect();
    let nodes: Value =
        (0..used).map(|at| json!({"mesh": at, "translation": [17 * (at % 3), 0, 17 * (at / 3)]})).collect();
    let json =
        json!({"nodes": nodes, "meshes": meshes, "materials": materials, "textures": textures, "images": images});
    Ok(fs::write(folder.join(format!("pictures-{used}.glb")), glb.finish(json))?)
}

fn main() -> Outcome<()> {
    // On Linux a child's peak starts at its parent's, so another process writes the files.
    if let Some(folder) = std::env::args().skip_while(|arg| arg != "--write").nth(1) {
        let folder = Path::new(&folder);
        one_large_mesh(folder)?;
        many_instances(folder)?;
        return [8, 1].into_iter().try_for_each(|used| pictures(folder, used));
    }
    let folder = tempfile::tempdir()?;
    if !std::process::Command::new(std::env::current_exe()?).arg("--write").arg(folder.path()).status()?.success() {
        return Err("the models were not written".into());
    }
    report(
        folder.path(),
        &[
            ("2 million triangles, GLB", "large.glb"),
            ("2 million triangles, binary PLY", "large.ply"),
            ("100,000 nodes of one mesh", "nodes.glb"),
            ("100,000 instances of one node", "instancing.glb"),
            ("8 pictures of 2048x2048", "pictures-8.glb"),
            ("8 pictures, on one thread", "pictures-8.glb --threads 1"),
            ("8 pictures, of which one is drawn", "pictures-1.glb"),
        ],
    )
}
