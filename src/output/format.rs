//! The encodings of a picture.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use image::codecs::bmp::BmpEncoder;
use image::codecs::hdr::HdrEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::openexr::OpenExrEncoder;
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

use super::pixels;
use super::strips::StripWriter;
use crate::film::{Image, Region};

/// Below this, rings show round the hard edges of a render.
const JPEG_QUALITY: u8 = 92;
/// The rows that one thread compresses at a time.
const STRIP_ROWS: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    Ppm,
    Bmp,
    Jpeg,
    Exr,
    Hdr,
}

impl Format {
    /// The format that the extension names, in any letter case, if it can hold the picture.
    pub fn of(path: &Path, transparent: bool) -> io::Result<Self> {
        let refusal = |message| Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Self::Png,
            Some("ppm") => Self::Ppm,
            Some("bmp") => Self::Bmp,
            Some("jpg" | "jpeg") => Self::Jpeg,
            Some("exr") => Self::Exr,
            Some("hdr") => Self::Hdr,
            _ => return refusal("a picture's name must end in .png, .ppm, .bmp, .jpg, .exr or .hdr"),
        };
        if transparent && !matches!(format, Self::Png | Self::Bmp | Self::Exr) {
            return refusal("a transparent background needs .png, .bmp or .exr");
        }
        Ok(format)
    }

    pub fn holds_floats(self) -> bool {
        matches!(self, Self::Exr | Self::Hdr)
    }

    /// For PNG and PPM. Only PNG keeps the `text`.
    pub fn strip_writer<'a>(
        self,
        file: &'a File,
        (area, alpha): (Region, bool),
        text: Option<(&str, String)>,
    ) -> io::Result<StripWriter<'a>> {
        match self {
            Self::Png => StripWriter::png(file, area, alpha, text),
            Self::Ppm => StripWriter::ppm(file, area),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    pub fn encode(self, image: &Image, text: Option<(&str, String)>, mut out: &mut BufWriter<&File>) -> io::Result<()> {
        match self {
            Self::Png | Self::Ppm => {
                let writer = self.strip_writer(out.get_ref(), (image.area(), !image.alpha.is_empty()), text)?;
                let strips = (0..image.height).step_by(STRIP_ROWS as usize).par_bridge();
                strips.try_for_each(|top| writer.write(image, top..image.height.min(top + STRIP_ROWS)))?;
                writer.finish()
            }
            Self::Bmp => self.write(BmpEncoder::new(&mut out), image),
            Self::Jpeg => self.write(JpegEncoder::new_with_quality(out, JPEG_QUALITY), image),
            Self::Exr => self.write(OpenExrEncoder::new(out), image),
            Self::Hdr => self.write(HdrEncoder::new(out), image),
        }
    }

    fn write(self, encoder: impl ImageEncoder, image: &Image) -> io::Result<()> {
        let opaque = image.alpha.is_empty();
        let written = if self.holds_floats() {
            let layout = if opaque { ExtendedColorType::Rgb32F } else { ExtendedColorType::Rgba32F };
            encoder.write_image(bytemuck::cast_slice(&pixels::floats(image)), image.width, image.height, layout)
        } else {
            let layout = if opaque { ExtendedColorType::Rgb8 } else { ExtendedColorType::Rgba8 };
            encoder.write_image(&pixels::bytes(image), image.width, image.height, layout)
        };
        written.map_err(io::Error::other)
    }
}
