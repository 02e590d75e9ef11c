//! The encodings of a picture.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use image::codecs::bmp::BmpEncoder;
use image::codecs::hdr::HdrEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::openexr::OpenExrEncoder;
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

use super::pixels;
use super::strips::StripWriter;
use crate::base::film::{Image, Region};

/// Below this, rings show round the hard edges of a render.
const JPEG_QUALITY: u8 = 92;
/// The rows that one thread compresses at a time.
const STRIP_ROWS: u32 = 64;

/// The encodings of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageFormat {
    /// PNG, with alpha if the picture has it.
    Png,
    /// Binary PPM.
    Ppm,
    /// BMP, with alpha if the picture has it.
    Bmp,
    /// JPEG.
    Jpeg,
    /// OpenEXR, in 32-bit floats, with alpha if the picture has it.
    Exr,
    /// Radiance's HDR.
    Hdr,
}

fn refusal<T>(message: &str) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidInput, message))
}

impl ImageFormat {
    /// The format that the extension names, in any letter case, if it can hold the picture.
    pub(crate) fn of(path: &Path, transparent: bool) -> io::Result<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Self::Png,
            Some("ppm") => Self::Ppm,
            Some("bmp") => Self::Bmp,
            Some("jpg" | "jpeg") => Self::Jpeg,
            Some("exr") => Self::Exr,
            Some("hdr") => Self::Hdr,
            _ => return refusal("a picture's name must end in .png, .ppm, .bmp, .jpg, .exr or .hdr"),
        };
        format.holding(transparent)
    }

    fn holding(self, transparent: bool) -> io::Result<Self> {
        if transparent && !matches!(self, Self::Png | Self::Bmp | Self::Exr) {
            return refusal("a transparent background needs .png, .bmp or .exr");
        }
        Ok(self)
    }

    pub(crate) fn holds_floats(self) -> bool {
        matches!(self, Self::Exr | Self::Hdr)
    }

    /// For PNG and PPM. Only PNG keeps the `text`.
    pub(crate) fn strip_writer<W: Write + Seek>(
        self,
        out: W,
        area: Region,
        has_alpha: bool,
        text: Option<(&str, String)>,
    ) -> io::Result<StripWriter<W>> {
        match self {
            Self::Png => StripWriter::png(out, area, has_alpha, text),
            Self::Ppm => StripWriter::ppm(out, area),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    /// Sets aside a file's space where its size is known, which makes the writes cheaper. They report any lack of it.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub(crate) fn reserve(self, file: &File, area: Region) {
        #[cfg(target_os = "linux")]
        if self == Self::Ppm {
            let bytes = super::strips::ppm_header(area).len() as u64 + 3 * area.pixels();
            _ = rustix::fs::fallocate(file, rustix::fs::FallocateFlags::empty(), 0, bytes);
        }
    }

    pub(crate) fn encode(
        self,
        image: &Image,
        text: Option<(&str, String)>,
        mut out: impl Write + Seek + Send,
    ) -> io::Result<()> {
        if image.rgb.is_empty() && image.rgba.is_empty() && (image.floats.is_empty() || !self.holds_floats()) {
            return refusal("the picture was drawn with no output that this format holds");
        }
        match self.holding(pixels::has_alpha(image))? {
            Self::Png | Self::Ppm => {
                let writer = self.strip_writer(out, image.area(), pixels::has_alpha(image), text)?;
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
        let opaque = !pixels::has_alpha(image);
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
