//! Pixels, finished and being drawn.

mod band;
mod colours;
mod develop;
mod region;
mod tile;

pub(crate) use band::Band;
pub(crate) use colours::{Colour, Colours};
pub(crate) use develop::Development;
pub use develop::Tone;
pub(crate) use region::Region;
pub(crate) use tile::{Pixel, TileFilm, quantised};

/// A picture of 8-bit red, green and blue, in rows from the top.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Image {
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// Where its top left lies, if it is part of a larger picture.
    pub(crate) corner: [u32; 2],
    /// Not multiplied by alpha.
    pub(crate) rgb: Vec<u8>,
    /// One for each pixel if the background is transparent, else empty.
    pub(crate) alpha: Vec<u8>,
    /// Red, green and blue times alpha, and alpha, before rounding and any sRGB curve. Empty unless asked for.
    pub(crate) floats: Vec<[f32; 4]>,
}

impl Image {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green and blue of a pixel, counted from the top left.
    ///
    /// # Panics
    /// If the pixel lies outside the picture.
    pub fn rgb(&self, x: u32, y: u32) -> [u8; 3] {
        self.rgb.as_chunks().0[self.index(x, y)]
    }

    /// How much of a pixel is covered: 255, unless the background is transparent.
    ///
    /// # Panics
    /// If the pixel lies outside the picture.
    pub fn alpha(&self, x: u32, y: u32) -> u8 {
        self.alpha.get(self.index(x, y)).copied().unwrap_or(u8::MAX)
    }

    /// Red, green and blue of every pixel, in rows from the top.
    pub fn rgb_bytes(&self) -> &[u8] {
        &self.rgb
    }

    /// Red, green and blue times alpha, and alpha, of every pixel before rounding. In path mode they are linear light.
    /// Empty unless [`Settings::floats`](crate::Settings::floats) asked for them.
    pub fn floats(&self) -> &[[f32; 4]] {
        &self.floats
    }

    fn index(&self, x: u32, y: u32) -> usize {
        assert!(x < self.width && y < self.height, "pixel {x},{y} lies outside the picture");
        y as usize * self.width as usize + x as usize
    }
}
