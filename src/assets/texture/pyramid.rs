//! A picture at every size from its own down to one texel (Williams 1983).

use image::RgbaImage;
use rayon::prelude::*;

use super::Layer;
use crate::base::simd::{Simd, V3};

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
        let sizes = std::iter::successors(Some((image.width(), image.height())), |&(width, height)| {
            (width * height > 1).then(|| ((width / 2).max(1), (height / 2).max(1)))
        });
        let mut levels = Vec::new();
        let mut count = 0;
        for (width, height) in sizes {
            let scale = 1.0 / (1 << levels.len()) as f32;
            levels.push(MipLevel { size: [width as f32, height as f32], scale, first: count, row_length: width + 2 });
            count += (width + 2) * (height + 2);
        }

        let mut texels = vec![0; count as usize];
        levels[0].fill(&mut texels, layer.rows_of(image, heights));
        for [finer, level] in levels.array_windows() {
            let (done, rest) = texels.split_at_mut(level.first as usize);
            let row_of = |y: usize| finer.row(done, y);
            let [width, height] = finer.size.map(|side| side as usize);
            if width.is_multiple_of(2) && height.is_multiple_of(2) {
                level.fill(rest, |y, row| layer.halve([row_of(2 * y), row_of(2 * y + 1)], row));
            } else {
                let (columns, rows) = (shares(width), shares(height));
                let mean = |x: usize, y: usize| mean_of_area(layer, row_of, &columns[x], &rows[y]);
                level.fill(rest, |y, row| row.iter_mut().enumerate().for_each(|(x, texel)| *texel = mean(x, y)));
            }
        }
        Self { layer, texels, levels }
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

impl MipLevel {
    /// Without the border, from the texels of the whole pyramid.
    fn row<'a>(&self, texels: &'a [u32], y: usize) -> &'a [u32] {
        &texels[self.first as usize + (y + 1) * self.row_length as usize + 1..][..self.size[0] as usize]
    }

    /// Has each of its rows written on all threads, at the start of `texels`, and adds the border.
    fn fill(&self, texels: &mut [u32], write_row: impl Fn(usize, &mut [u32]) + Sync) {
        const TEXELS_PER_TASK: usize = 16_384;
        let [width, height] = self.size.map(|side| side as usize);
        let stride = width + 2;
        let rows = texels[stride..(height + 1) * stride].par_chunks_exact_mut(stride);
        rows.with_min_len(TEXELS_PER_TASK.div_ceil(width)).enumerate().for_each(|(y, row)| {
            write_row(y, &mut row[1..=width]);
            row[0] = row[width];
            row[width + 1] = row[1];
        });
        texels.copy_within(height * stride..(height + 1) * stride, 0);
        texels.copy_within(stride..2 * stride, (height + 1) * stride);
    }
}

/// Over some columns and rows of a level, each with its share.
fn mean_of_area<'a>(
    layer: Layer,
    row_of: impl Fn(usize) -> &'a [u32],
    columns: &[(usize, f32)],
    rows: &[(usize, f32)],
) -> u32 {
    let mut mean = [0.0; 3];
    for &(y, tall) in rows {
        for &(x, wide) in columns {
            let value = layer.unpack(row_of(y)[x]);
            mean = std::array::from_fn(|channel| mean[channel] + value[channel] * (tall * wide));
        }
    }
    layer.pack(mean)
}

/// For each texel of a halved line: those of the whole line that it covers, and their shares of it.
fn shares(length: usize) -> Vec<Vec<(usize, f32)>> {
    let half = (length / 2).max(1);
    let share = |part: usize| part as f32 / length as f32;
    let covered = |at: usize| match length {
        1 => vec![(0, 1.0)],
        _ if length.is_multiple_of(2) => vec![(2 * at, 0.5), (2 * at + 1, 0.5)],
        _ => vec![(2 * at, share(half - at)), (2 * at + 1, share(half)), (2 * at + 2, share(at + 1))],
    };
    (0..half).map(covered).collect()
}
