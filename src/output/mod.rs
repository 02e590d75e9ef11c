//! Pictures, animations and region files, and writing them without harming what was there.

#[cfg(feature = "cli")]
mod animation;
mod deflate;
mod filter;
mod format;
#[cfg(feature = "cli")]
mod merge;
#[cfg(feature = "cli")]
mod palette;
mod pixels;
#[cfg(feature = "cli")]
mod record;
mod replace;
mod strips;

use std::io;
use std::path::Path;

pub(crate) use format::Format;
pub(crate) use replace::replace_file;
#[cfg(feature = "cli")]
pub(crate) use {
    animation::{Animated, Animation},
    merge::{MergeError, Mosaic},
    record::Record,
    replace::Draft,
};

use crate::film::Image;

impl Image {
    /// Writes a PNG, PPM, BMP, JPEG, EXR or HDR file, as the extension says, and makes any missing folders.
    ///
    /// EXR and HDR get what [`Settings::floats`](crate::Settings::floats) kept, or else the bytes, taken as sRGB.
    ///
    /// # Errors
    /// If the extension names none of these formats, the background is transparent and the format has no alpha, or
    /// the file cannot be written. An earlier file of that name is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let format = Format::of(path, !self.alpha.is_empty())?;
        replace_file(path, |file| format.encode(self, None, file))
    }
}
