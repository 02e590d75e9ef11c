//! Whether a finished picture seems to show nothing.

use crate::base::film::Image;

/// No level up to this can be told from black.
pub(super) const DARK: u8 = 6;
/// One pixel in so many is counted.
const STRIDE: usize = 37;

/// It takes a picture whole, or strip by strip.
#[derive(Default)]
pub(crate) struct Glance {
    first: Option<([u8; 3], Option<u8>)>,
    is_varied: bool,
    has_shape: bool,
    has_light: bool,
    counted: usize,
    bright: usize,
}

impl Glance {
    pub fn of(image: &Image) -> Self {
        let mut glance = Self::default();
        glance.add(image);
        glance
    }

    pub fn add(&mut self, strip: &Image) {
        let pixels = strip.rgb.as_chunks::<3>().0;
        let is_bright = |pixel: &[u8; 3]| pixel.iter().any(|&level| level > DARK);
        let (rgb, alpha) = *self.first.get_or_insert((pixels[0], strip.alpha.first().copied()));
        self.is_varied = self.is_varied || pixels.iter().any(|pixel| *pixel != rgb);
        self.has_shape = self.has_shape || strip.alpha.iter().any(|&own| Some(own) != alpha);
        self.has_light = self.has_light || pixels.iter().any(is_bright);
        self.counted += pixels.len().div_ceil(STRIDE);
        self.bright += pixels.iter().step_by(STRIDE).filter(|pixel| is_bright(pixel)).count();
    }

    /// It is of one colour throughout, or too dark to make anything out.
    pub fn is_blank(&self) -> bool {
        !(self.has_shape || (self.is_varied && self.has_light))
    }

    /// What light it has may be only highlights.
    pub fn is_mostly_black(&self) -> bool {
        4 * self.bright < self.counted
    }
}
