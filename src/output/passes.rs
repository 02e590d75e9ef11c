//! One output of a drawing in a file of its own: NumPy's array, or a picture.

use std::io::{self, Write};
use std::path::Path;

use super::{ImageFormat, replace_file};
use crate::base::film::{Array, Image, Output};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PassFormat {
    Npy,
    Picture(ImageFormat),
}

/// An output that has been taken from its image.
pub(crate) struct Pass {
    pub output: Output,
    pub size: [u32; 2],
    pub array: Array,
}

impl PassFormat {
    pub fn of(path: &Path) -> Option<Self> {
        let is_npy = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
        if is_npy { Some(Self::Npy) } else { ImageFormat::of(path, false).ok().map(Self::Picture) }
    }

    pub fn holds(self, output: Output) -> bool {
        let Self::Picture(format) = self else { return true };
        match output {
            Output::Rgb | Output::Albedo => !format.holds_floats(),
            Output::Rgba => matches!(format, ImageFormat::Png | ImageFormat::Bmp),
            Output::Linear => format.holds_floats(),
            Output::Depth | Output::Normals => matches!(format, ImageFormat::Png | ImageFormat::Exr),
            Output::Positions | Output::Barycentrics => format == ImageFormat::Exr,
            Output::Ids => format == ImageFormat::Png,
            Output::Faces => false,
        }
    }
}

impl Pass {
    /// In a format that holds it. Returns whether all its values fit, where depths are multiplied by `depth_scale`.
    pub fn save(self, path: &Path, format: PassFormat, depth_scale: f64) -> io::Result<bool> {
        let PassFormat::Picture(format) = format else {
            return replace_file(path, |file| self.write_npy(file)).map(|()| true);
        };
        let array = match self.array {
            Array::Integers(ids) => return save_grey(path, self.size, ids.iter().map(|&id| id.into())),
            Array::Floats(depths) if self.output == Output::Depth && format == ImageFormat::Png => {
                return save_grey(path, self.size, depths.iter().map(|&depth| f64::from(depth) * depth_scale));
            }
            Array::Floats(depths) if self.output == Output::Depth => {
                Array::Floats(depths.iter().flat_map(|&depth| [depth; 3]).collect())
            }
            Array::Floats(normals) if format == ImageFormat::Png => {
                Array::Bytes(normals.as_chunks().0.iter().flat_map(shown).collect())
            }
            array => array,
        };
        let image = Image::from_array(self.size[0], self.size[1], array).ok_or(io::ErrorKind::InvalidInput)?;
        replace_file(path, |file| format.encode(&image, None, file)).map(|()| true)
    }

    /// Version 1.0 of the format, whose header ends at a multiple of 64 bytes.
    fn write_npy(&self, mut file: impl Write) -> io::Result<()> {
        const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
        let order = if cfg!(target_endian = "little") { '<' } else { '>' };
        let (kind, bytes): (_, &[u8]) = match &self.array {
            Array::Bytes(values) => ("|u1".to_owned(), values),
            Array::Integers(values) => (format!("{order}i4"), bytemuck::cast_slice(values)),
            Array::Floats(values) => (format!("{order}f4"), bytemuck::cast_slice(values)),
        };
        let [width, height] = self.size;
        let channels =
            Some(self.output.channels()).filter(|&count| count > 1).map_or(String::new(), |count| format!(", {count}"));
        let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({height}, {width}{channels})}}");
        let length = (MAGIC.len() + 2 + header.len() + 1).next_multiple_of(64) - MAGIC.len() - 2;
        file.write_all(MAGIC)?;
        file.write_all(&(length as u16).to_le_bytes())?;
        writeln!(file, "{header:0$}", length - 1)?;
        file.write_all(bytes)
    }
}

/// (n + 1)/2, on black.
fn shown(normal: &[f32; 3]) -> [u8; 3] {
    if *normal == [0.0; 3] { [0; 3] } else { normal.map(|part| ((part + 1.0) * 127.5).round() as u8) }
}

/// A PNG of 16 bits. Returns whether all values fit.
fn save_grey(path: &Path, [width, height]: [u32; 2], values: impl Iterator<Item = f64> + Clone) -> io::Result<bool> {
    let bytes: Vec<u8> = values.clone().flat_map(|value| (value.round() as u16).to_be_bytes()).collect();
    replace_file(path, |file| {
        let mut encoder = png::Encoder::new(file, width, height);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        Ok(writer.finish()?)
    })?;
    Ok(values.fold(0.0, f64::max).round() <= u16::MAX.into())
}
