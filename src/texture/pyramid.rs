//! A picture at every size from its own down to one texel (Williams 1983).

use image::RgbaImage;

use super::Layer;
use super::layer::by_rows;
use crate::simd::{Simd, V3};

pub(super) struct Pyramid {
    pub layer: Layer,
    /// Every level in turn, each from its bottom row up. A border of one texel repeats the opposite edge, so that the
    /// four texels round any point lie in two pairs.
    pub texels: Vec<u32>,
    /// Never empty.
    pub levels: Vec<MipLevel>,
}

pub(super) struct MipLevel {
    /// In texels, without the border.
    pub size: [f32; 2],
    /// Its size over the full size.
    pub scale: f32,
    pub first: u32,
    pub row_length: u32,
}

impl Pyramid {
    pub fn new(image: &RgbaImage, heights: Option<&[u16]>, layer: Layer) -> Self {
        let mut pyramid = Self { layer, texels: Vec::new(), levels: Vec::new() };
        let (mut width, mut height) = (image.width() as usize, image.height() as usize);
        let mut level = layer.texels(image, heights);
        loop {
            pyramid.push(&level, width, height);
            if level.len() == 1 {
                return pyramid;
            }
            level = halved(layer, &level, width, height);
            (width, height) = ((width / 2).max(1), (height / 2).max(1));
        }
    }

    fn push(&mut self, level: &[u32], width: usize, height: usize) {
        self.levels.push(MipLevel {
            size: [width as f32, height as f32],
            scale: 1.0 / (1 << self.levels.len()) as f32,
            first: self.texels.len() as u32,
            row_length: width as u32 + 2,
        });
        self.texels.reserve_exact((width + 2) * (height + 2));
        for y in [height - 1].into_iter().chain(0..height).chain([0]) {
            let row = &level[y * width..][..width];
            self.texels.push(row[width - 1]);
            self.texels.extend_from_slice(row);
            self.texels.push(row[0]);
        }
    }

    /// From a sum of [unpacked](Layer::unpack_lanes) texels to its value.
    #[inline(always)]
    pub fn scaled<S: Simd>(&self, sum: V3<S>) -> V3<S> {
        sum.times(V3::splat(sum.x.simd, self.layer.step(self.size())))
    }

    /// The width and height at full size.
    pub fn size(&self) -> [f32; 2] {
        self.levels[0].size
    }
}

/// The next level, in which each texel is the mean of the area that it covers.
fn halved(layer: Layer, texels: &[u32], width: usize, height: usize) -> Vec<u32> {
    let (columns, rows) = (shares(width), shares(height));
    by_rows(columns.len(), rows.len(), |column, row| {
        let mut mean = [0.0; 3];
        for &(y, tall) in &rows[row] {
            for &(x, wide) in &columns[column] {
                let value = layer.unpack(texels[y * width + x]);
                mean = std::array::from_fn(|channel| mean[channel] + value[channel] * (tall * wide));
            }
        }
        layer.pack(mean)
    })
}

/// For each texel of a halved line: those of the whole line that it covers, and their shares of it.
fn shares(length: usize) -> Vec<Vec<(usize, f32)>> {
    let (half, share) = ((length / 2).max(1), |part: usize| part as f32 / length as f32);
    let covered = |at: usize| match length {
        1 => vec![(0, 1.0)],
        _ if length.is_multiple_of(2) => vec![(2 * at, 0.5), (2 * at + 1, 0.5)],
        _ => vec![(2 * at, share(half - at)), (2 * at + 1, share(half)), (2 * at + 2, share(at + 1))],
    };
    (0..half).map(covered).collect()
}
