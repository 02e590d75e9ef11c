//! The rows of a picture that one row of tiles is written to.

use super::Image;

/// Planes that the picture lacks are empty.
pub(crate) struct Band<'a> {
    pub width: usize,
    pub rgb: &'a mut [u8],
    pub alpha: &'a mut [u8],
    pub floats: &'a mut [[f32; 4]],
}

impl Image {
    /// Gives the picture this size and these planes, reusing its memory if it can. `None` if there is not enough.
    pub(crate) fn prepare(&mut self, (width, height): (u32, u32), alpha: bool, floats: bool) -> Option<()> {
        fn fit<T: bytemuck::Zeroable>(plane: &mut Vec<T>, length: usize) -> Option<()> {
            if plane.len() != length {
                *plane = bytemuck::try_zeroed_vec(length).ok()?;
            }
            Some(())
        }
        let pixels = width as usize * height as usize;
        (self.width, self.height) = (width, height);
        fit(&mut self.rgb, 3 * pixels)?;
        fit(&mut self.alpha, pixels * usize::from(alpha))?;
        fit(&mut self.floats, pixels * usize::from(floats))
    }

    pub(crate) fn bands(&mut self, rows: u32) -> impl Iterator<Item = Band<'_>> {
        let (width, pixels) = (self.width as usize, self.width as usize * rows as usize);
        let (mut alpha, mut floats) = (self.alpha.chunks_mut(pixels), self.floats.chunks_mut(pixels));
        self.rgb.chunks_mut(3 * pixels).map(move |rgb| Band {
            width,
            rgb,
            alpha: alpha.next().unwrap_or_default(),
            floats: floats.next().unwrap_or_default(),
        })
    }
}
