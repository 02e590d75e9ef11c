//! A rectangle of a picture.

use std::ops::Range;

/// In pixels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

impl Region {
    pub fn whole((width, height): (u32, u32)) -> Self {
        Self { corner: [0, 0], size: [width, height] }
    }

    pub fn spanning(spans: [Range<u32>; 2]) -> Self {
        Self { corner: spans.clone().map(|span| span.start), size: spans.map(|span| span.len() as u32) }
    }

    /// Its columns for axis 0, and its rows for axis 1.
    pub fn span(&self, axis: usize) -> Range<u32> {
        self.corner[axis]..self.corner[axis].saturating_add(self.size[axis])
    }

    pub fn pixels(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// What the two have in common, which may be no pixel.
    pub fn within(&self, other: &Self) -> Self {
        Self::spanning([0, 1].map(|axis| {
            let (own, other) = (self.span(axis), other.span(axis));
            own.start.max(other.start)..own.end.min(other.end)
        }))
    }

    /// On every side, but not past the picture's top or left.
    pub fn grown(&self, pixels: u32) -> Self {
        Self::spanning([0, 1].map(|axis| self.corner[axis].saturating_sub(pixels)..self.span(axis).end + pixels))
    }

    /// Grown to the lines of a grid that starts at the picture's top left.
    pub fn rounded_out(&self, cell: [u32; 2]) -> Self {
        Self::spanning([0, 1].map(|axis| {
            let span = self.span(axis);
            span.start / cell[axis] * cell[axis]..span.end.next_multiple_of(cell[axis])
        }))
    }
}
