//! The encodings of a picture.

use std::io::{self, Write};
use std::path::Path;

use image::ExtendedColorType;
use image::codecs::bmp::BmpEncoder;

use crate::film::Image;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    Ppm,
    Bmp,
}

impl Format {
    /// The format that the extension names, in any letter case.
    pub fn of(path: &Path) -> io::Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("ppm") => Ok(Self::Ppm),
            Some("bmp") => Ok(Self::Bmp),
            _ => Err(io::Error::new(io::ErrorKind::InvalidInput, "a picture's name must end in .png, .ppm or .bmp")),
        }
    }

    pub fn encode(self, image: &Image, mut out: impl Write) -> io::Result<()> {
        let Image { width, height, ref rgb, .. } = *image;
        match self {
            Self::Png => {
                let mut encoder = png::Encoder::new(out, width, height);
                encoder.set_color(png::ColorType::Rgb);
                // The default level would take many times as long as drawing the picture.
                encoder.set_compression(png::Compression::Fast);
                let mut writer = encoder.write_header()?;
                writer.write_image_data(rgb)?;
                Ok(writer.finish()?)
            }
            Self::Ppm => {
                write!(out, "P6\n{width} {height}\n255\n")?;
                out.write_all(rgb)
            }
            Self::Bmp => {
                BmpEncoder::new(&mut out).encode(rgb, width, height, ExtendedColorType::Rgb8).map_err(io::Error::other)
            }
        }
    }
}
