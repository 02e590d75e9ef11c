//! A picture at every size from its own down to one texel (Williams 1983).

use image::RgbaImage;

use super::Layer;

pub(super) struct Pyramid {
    pub layer: Layer,
    /// Every level in turn, each from its bottom row up.
    pub texels: Vec<u32>,
    /// The first texel, the width and the height of each level, as rows for kernels to gather. Never empty.
    pub levels: Vec<[u32; 4]>,
}

impl Pyramid {
    /// Built on one thread: the others may be waiting for it, and so cannot help.
    pub fn new(image: &RgbaImage, layer: Layer) -> Self {
        let (mut width, mut height) = image.dimensions();
        let mut pyramid = Self { layer, texels: layer.texels(image), levels: vec![[0, width, height, 0]] };
        let mut first = 0;
        while width > 1 || height > 1 {
            let smaller = halved(layer, &pyramid.texels[first..], width as usize, height as usize);
            (first, width, height) = (pyramid.texels.len(), (width / 2).max(1), (height / 2).max(1));
            pyramid.levels.push([first as u32, width, height, 0]);
            pyramid.texels.reserve_exact(smaller.len());
            pyramid.texels.extend(smaller);
        }
        pyramid
    }

    /// The width and height at full size.
    pub fn size(&self) -> [f32; 2] {
        [self.levels[0][1] as f32, self.levels[0][2] as f32]
    }
}

/// The next level, in which each texel is the mean of the area that it covers.
fn halved(layer: Layer, texels: &[u32], width: usize, height: usize) -> Vec<u32> {
    let (columns, rows) = (shares(width), shares(height));
    let mut smaller = Vec::with_capacity(columns.len() * rows.len());
    for row in &rows {
        smaller.extend(columns.iter().map(|column| {
            let mut mean = [0.0; 3];
            for &(y, tall) in row {
                for &(x, wide) in column {
                    let value = layer.unpack(texels[y * width + x]);
                    mean = std::array::from_fn(|channel| mean[channel] + value[channel] * (tall * wide));
                }
            }
            layer.pack(mean)
        }));
    }
    smaller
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
