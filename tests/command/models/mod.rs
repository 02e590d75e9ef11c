//! Models of every format. The expected values follow from each format's specification.

mod builder;
mod clips;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod gltf_materials;
mod gltf_shading;
mod marks;
mod scans;
#[cfg(feature = "3mf")]
mod three_mf;

use std::fs;
use std::io::Cursor;

use image::{ImageFormat, RgbImage, RgbaImage};
use serde_json::Value;

use crate::folder::Folder;

/// Under these flags a square that faces +z covers the pixels from 2 to 37, in its own colours.
const FRONT: &str = "--look front --up y --ortho --size 40x40 --samples 1 --view albedo";

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const BLACK: [u8; 3] = [0; 3];

fn holding(name: &str, bytes: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    fs::write(folder.path(name), bytes).unwrap();
    folder
}

/// What `check --json` says of a file that opens.
#[track_caller]
fn census(folder: &Folder, args: &str) -> Value {
    let output = folder.command(&format!("check --json {args}")).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["ok"] == true, "{report}");
    report
}

#[track_caller]
fn assert_bounds(census: &Value, expected: [[f64; 3]; 2]) {
    let bounds: [[f64; 3]; 2] = serde_json::from_value(census["bounds"].clone()).unwrap();
    let is_near = bounds.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_near, "{bounds:?} is not {expected:?}");
}

#[track_caller]
fn assert_colour(picture: &RgbImage, at: (u32, u32), expected: [u8; 3]) {
    let seen = picture[at].0;
    assert!(seen.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{seen:?} at {at:?} is not {expected:?}");
}

/// A picture of upright stripes, each `width` texels wide.
fn stripes(colours: &[[u8; 4]], width: u32, format: ImageFormat) -> Vec<u8> {
    let picture = RgbaImage::from_fn(colours.len() as u32 * width, 4, |x, _| colours[(x / width) as usize].into());
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn red_and_blue(format: ImageFormat) -> Vec<u8> {
    stripes(&[[255, 0, 0, 255], [0, 0, 255, 255]], 8, format)
}
