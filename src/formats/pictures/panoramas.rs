//! HDR and EXR files into the light from all round.

use std::path::Path;
use std::sync::Arc;

use image::ColorType;

use super::decoding::decode_file;
use crate::assets::environment::{Panorama, Sky};
use crate::formats::Files;

pub(crate) const PANORAMA_HELP: &str = "use an equirectangular HDR or EXR picture of at most 16,384 pixels a side";

/// The error is why it cannot be used.
pub(crate) fn read_panorama(files: &Files, path: &Path) -> Result<Sky, String> {
    let image = decode_file(files, path, b"")?;
    if !matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
        return Err("it holds levels for a screen, and not light".into());
    }
    let image = image.into_rgb32f();
    Ok(Sky::Picture(Arc::new(Panorama::new(image.width() as usize, image.as_chunks().0))))
}
