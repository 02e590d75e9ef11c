//! Image files: their formats, their names, and writing them without harming what was there.

mod format;
#[cfg(feature = "cli")]
mod name;
mod replace;

use std::io;
use std::path::Path;

pub(crate) use format::Format;
#[cfg(feature = "cli")]
pub(crate) use name::numbered;

use crate::film::Image;

impl Image {
    /// Writes a PNG, PPM or BMP file, as the extension says, and makes any missing folders.
    ///
    /// # Errors
    /// If the extension names none of these formats, or the file cannot be written. An earlier file of that name is
    /// then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let format = Format::of(path)?;
        replace::replace_file(path, |file| format.encode(self, file))
    }
}
