//! HDR and EXR files into the light from all round.

use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use image::ColorType;

use super::Files;
use super::picture_files::decode;
use crate::environment::{Panorama, Sky};

pub(crate) const PANORAMA_HELP: &str = "use an equirectangular HDR or EXR picture of at most 16,384 pixels a side";

/// The error is why it cannot be used.
pub(crate) fn read_panorama(files: &Files, path: &Path) -> Result<Sky, String> {
    let (file, _) = files.open(path, u64::MAX).map_err(|cause| cause.to_string())?;
    let image = decode(BufReader::new(file), b"").map_err(|cause| cause.to_string())?;
    if !matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
        return Err("it holds levels for a screen, and not light".into());
    }
    let image = image.into_rgb32f();
    Ok(Sky::Picture(Arc::new(Panorama::new(image.width() as usize, image.as_chunks().0))))
}
