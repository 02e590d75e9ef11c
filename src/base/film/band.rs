//! The memory of a picture, and the rows of it that tiles are written to.

use bytemuck::cast_slice_mut;

use super::{Image, Output, Outputs, Region};

/// Some whole rows of a picture. Planes that the picture lacks are empty.
pub(crate) struct Band<'a> {
    pub area: Region,
    pub(super) planes: [&'a mut [u8]; Output::ALL.len()],
    pub(super) alpha: &'a mut [u8],
}

impl<'a> Band<'a> {
    /// Takes its first rows off.
    pub fn split_off(&mut self, rows: u32) -> Self {
        let Region { corner: [left, top], size: [width, height] } = self.area;
        let take = |plane: &mut &'a mut [u8]| {
            let bytes = plane.len() / height as usize * rows as usize;
            let (first, rest) = std::mem::take(plane).split_at_mut(bytes);
            *plane = rest;
            first
        };
        self.area = Region { corner: [left, top + rows], size: [width, height - rows] };
        let area = Region { corner: [left, top], size: [width, rows] };
        Self { area, planes: self.planes.each_mut().map(take), alpha: take(&mut self.alpha) }
    }
}

impl Image {
    /// Gives the picture this area and these planes, reusing its memory if it can. `None` if there is not enough.
    pub(crate) fn prepare(&mut self, area: Region, outputs: Outputs, has_alpha: bool) -> Option<()> {
        fn fit<T: bytemuck::Pod>(plane: &mut Vec<T>, length: usize) -> Option<()> {
            if plane.capacity() < length {
                *plane = bytemuck::try_zeroed_vec(length).ok()?;
            }
            plane.resize(length, T::zeroed());
            Some(())
        }
        let pixels = |output: Output| if outputs.has(output) { area.pixels() as usize } else { 0 };
        self.corner = area.corner;
        [self.width, self.height] = area.size;
        fit(&mut self.rgb, 3 * pixels(Output::Rgb))?;
        fit(&mut self.alpha, usize::from(has_alpha) * pixels(Output::Rgb))?;
        fit(&mut self.rgba, pixels(Output::Rgba))?;
        fit(&mut self.floats, pixels(Output::Linear))?;
        fit(&mut self.albedo, pixels(Output::Albedo))?;
        fit(&mut self.depth, pixels(Output::Depth))?;
        fit(&mut self.normals, pixels(Output::Normals))?;
        fit(&mut self.positions, pixels(Output::Positions))?;
        fit(&mut self.ids, pixels(Output::Ids))?;
        fit(&mut self.faces, pixels(Output::Faces))?;
        fit(&mut self.barycentrics, pixels(Output::Barycentrics))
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

    /// All its rows.
    pub(crate) fn band(&mut self) -> Band<'_> {
        Band {
            area: self.area(),
            alpha: &mut self.alpha,
            planes: [
                &mut self.rgb,
                cast_slice_mut(&mut self.rgba),
                cast_slice_mut(&mut self.floats),
                cast_slice_mut(&mut self.albedo),
                cast_slice_mut(&mut self.depth),
                cast_slice_mut(&mut self.normals),
                cast_slice_mut(&mut self.positions),
                cast_slice_mut(&mut self.ids),
                cast_slice_mut(&mut self.faces),
                cast_slice_mut(&mut self.barycentrics),
            ],
        }
    }
}
