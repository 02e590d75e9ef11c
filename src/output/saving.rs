//! Writing a picture, for the library.

use std::io::{self, Cursor, Write};
use std::path::Path;

use super::{ImageFormat, pixels, replace_file};
use crate::base::film::Image;

impl Image {
    /// Writes a PNG, PPM, BMP, JPEG, EXR or HDR file, as the extension says, and makes any missing folders.
    ///
    /// It holds [`Output::Rgb`](crate::Output::Rgb) if that was drawn, and else [`Output::Rgba`](crate::Output::Rgba).
    /// EXR and HDR get what [`Settings::floats`](crate::Settings::floats) kept, or else the bytes, taken as sRGB.
    ///
    /// # Errors
    /// If the extension names none of these formats, the background is transparent and the format has no alpha, or
    /// the file cannot be written. An earlier file of that name is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let format = ImageFormat::of(path, pixels::has_alpha(self))?;
        replace_file(path, |file| format.encode(self, None, file))
    }

    /// Writes what [`Image::save`] would, to anywhere.
    ///
    /// # Errors
    /// If the format cannot hold the picture, or `out` fails.
    pub fn write(&self, format: ImageFormat, mut out: impl Write) -> io::Result<()> {
        let mut encoded = Cursor::new(Vec::new());
        format.encode(self, None, &mut encoded)?;
        out.write_all(encoded.get_ref())
    }
}
