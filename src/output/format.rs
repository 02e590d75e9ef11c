//! The encodings of a picture.

use std::io::{self, Seek, Write};
use std::path::Path;

use image::codecs::bmp::BmpEncoder;
use image::codecs::hdr::HdrEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::openexr::OpenExrEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::pixels;
use crate::film::Image;

/// Below this, rings show round the hard edges of a render.
const JPEG_QUALITY: u8 = 92;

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

    pub fn encode(self, image: &Image, mut out: impl Write + Seek) -> io::Result<()> {
        let opaque = image.alpha.is_empty();
        match self {
            Self::Png => {
                let mut encoder = png::Encoder::new(out, image.width, image.height);
                encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
                // The default level would take many times as long as drawing the picture.
                encoder.set_compression(png::Compression::Fast);
                let mut writer = encoder.write_header()?;
                writer.write_image_data(&pixels::bytes(image))?;
                Ok(writer.finish()?)
            }
            Self::Ppm => {
                write!(out, "P6\n{} {}\n255\n", image.width, image.height)?;
                out.write_all(&image.rgb)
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
