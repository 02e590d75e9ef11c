//! The rows of a picture that one row of tiles is written to.

use super::{Image, Region};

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
        fn fit<T: bytemuck::Pod>(plane: &mut Vec<T>, length: usize) -> Option<()> {
            if plane.capacity() < length {
                *plane = bytemuck::try_zeroed_vec(length).ok()?;
            }
            plane.resize(length, T::zeroed());
            Some(())
        }
        let pixels = width as usize * height as usize;
        (self.width, self.height) = (width, height);
        fit(&mut self.rgb, 3 * pixels)?;
        fit(&mut self.alpha, pixels * usize::from(alpha))?;
        fit(&mut self.floats, pixels * usize::from(floats))
    }

    /// Whether four more floats for each pixel could be had, with some to spare.
    pub(crate) fn has_room_for_more_floats(&self) -> bool {
        let mut trial = Vec::<[f32; 5]>::new();
        let has_room = trial.try_reserve_exact(self.width as usize * self.height as usize).is_ok();
        // An allocation that is never used may be optimised away.
        std::hint::black_box(trial);
        has_room
    }

    pub(crate) fn area(&self) -> Region {
        Region { corner: self.corner, size: [self.width, self.height] }
    }

    /// Keeps only the pixels that lie in `region`.
    pub(crate) fn crop(&mut self, region: &Region) {
        fn keep<T: Copy>(plane: &mut Vec<T>, channels: usize, from: &Region, to: &Region) {
            let [stride, width] = [from, to].map(|area| area.size[0] as usize * channels);
            let [left, top] = [0, 1].map(|axis| (to.corner[axis] - from.corner[axis]) as usize);
            let rows = if plane.is_empty() { 0 } else { to.size[1] as usize };
            for row in 0..rows {
                let first = (top + row) * stride + left * channels;
                plane.copy_within(first..first + width, row * width);
            }
            plane.truncate(rows * width);
        }
        let (from, to) = (self.area(), self.area().within(region));
        if from != to {
            keep(&mut self.rgb, 3, &from, &to);
            keep(&mut self.alpha, 1, &from, &to);
            keep(&mut self.floats, 1, &from, &to);
            (self.corner, [self.width, self.height]) = (to.corner, to.size);
        }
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
