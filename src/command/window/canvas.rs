//! The window's pixels, and the few things that are drawn on them. Whatever falls outside is left out.

use std::ops::Range;

use crate::base::film::Image;
use crate::output::lettering::{self, letter};

pub(super) const GLYPH_WIDTH: i32 = lettering::GLYPH_WIDTH as i32;

/// Pixels are `0x00RRGGBB`, in rows from the top.
#[derive(Default)]
pub(super) struct Canvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u32>,
}

impl Canvas {
    pub fn resize(&mut self, (width, height): (u32, u32)) {
        (self.width, self.height) = (width as usize, height as usize);
        self.pixels.resize(self.width * self.height, 0);
    }

    /// Fills the canvas with a picture, which is stretched if it has another size.
    pub fn cover(&mut self, image: &Image) {
        let source = image.rgb.as_chunks::<3>().0;
        let width = image.width as usize;
        let packed = |&[red, green, blue]: &[u8; 3]| u32::from_be_bytes([0, red, green, blue]);
        if (width, image.height as usize) == (self.width, self.height) {
            return self.pixels.iter_mut().zip(source).for_each(|(pixel, rgb)| *pixel = packed(rgb));
        }
        let columns: Vec<_> = taps(width, self.width).collect();
        let stretched = |y: usize| -> Vec<u32> {
            let row: Vec<_> = source[y * width..][..width].iter().map(packed).collect();
            columns.iter().map(|&([left, right], weight)| mix(row[left], row[right], weight)).collect()
        };
        // The two rows that a row of the canvas lies between are kept for as long as the next one does too.
        let mut at = [0, 0];
        let mut rows = [stretched(0), stretched(0)];
        for (out, (next, weight)) in self.pixels.chunks_mut(self.width).zip(taps(image.height as usize, self.height)) {
            if next != at {
                let upper = if next[0] == at[1] { std::mem::take(&mut rows[1]) } else { stretched(next[0]) };
                (at, rows) = (next, [upper, stretched(next[1])]);
            }
            for ((pixel, &upper), &lower) in out.iter_mut().zip(&rows[0]).zip(&rows[1]) {
                *pixel = mix(upper, lower, weight);
            }
        }
    }

    /// `opacity` runs from 0 to 256.
    pub fn fill(&mut self, xs: Range<i32>, ys: Range<i32>, colour: u32, opacity: u32) {
        let within = |range: Range<i32>, side: usize| {
            let clamped = |at: i32| (at.max(0) as usize).min(side);
            clamped(range.start)..clamped(range.end.max(range.start))
        };
        for y in within(ys, self.height) {
            for pixel in &mut self.pixels[y * self.width..][within(xs.clone(), self.width)] {
                *pixel = mix(*pixel, colour, opacity);
            }
        }
    }

    /// One line, from its top left.
    pub fn write(&mut self, [left, top]: [i32; 2], text: &str, colour: u32) {
        letter(text.chars().take(self.width / lettering::GLYPH_WIDTH + 1), |[x, y], ink| {
            let (x, y) = (left + x as i32, top + y as i32);
            self.fill(x..x + 1, y..y + 1, colour, ink);
        });
    }
}

/// For each of `to` pixels, the two of `from` that it lies between, and the second's weight.
fn taps(from: usize, to: usize) -> impl Iterator<Item = ([usize; 2], u32)> {
    (0..to).map(move |index| {
        let at = ((index as f64 + 0.5) * from as f64 / to as f64 - 0.5).max(0.0);
        ([at as usize, (at as usize + 1).min(from - 1)], (at.fract() * 256.0) as u32)
    })
}

/// Red and blue are mixed at once, since each has room above it.
fn mix(first: u32, second: u32, weight: u32) -> u32 {
    let of = |mask: u32| (((first & mask) * (256 - weight) + (second & mask) * weight) >> 8) & mask;
    of(0xFF_00FF) | of(0x00_FF00)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretched_picture_blends_between_the_centres_of_its_pixels() {
        let rgb = vec![0, 0, 8, 200, 0, 8, 0, 100, 8, 200, 100, 8];
        let mut canvas = Canvas::default();
        canvas.resize((4, 4));
        canvas.cover(&Image { width: 2, height: 2, rgb, ..Image::default() });
        let expected = [0, 25, 75, 100].map(|green| [0, 50, 150, 200].map(|red| red << 16 | green << 8 | 8));
        assert_eq!(canvas.pixels, expected.as_flattened());
    }
}
