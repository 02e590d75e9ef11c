//! The 256 colours of a GIF.

use color_quant::NeuQuant;

use crate::base::film::Image;

/// The index of what is transparent. No colour has it.
pub(super) const CLEAR: u8 = 0;
const MOST_COLOURS: usize = 255;
/// Enough pixels to learn from.
const SAMPLE: usize = 1 << 16;
/// A palette is kept until a frame's mean squared error passes twice that of its first frame, plus this.
const TOLERANCE: f64 = 6.0;

/// Frames share a palette for as long as it suits them, since a change makes flat colours flicker.
pub(super) struct Palette {
    colours: Vec<[u8; 3]>,
    /// The index of the nearest colour, for each of the 2^24 that has been asked for. `CLEAR` for the rest.
    nearest: Vec<u8>,
    most_error: Option<f64>,
}

impl Palette {
    pub fn suited_to(image: &Image) -> Self {
        let pixels = image.rgb.as_chunks::<3>().0;
        // A run counts once, or a plain background would take most of the colours.
        let runs = || pixels.chunk_by(|a, b| a == b);
        let mut colours: Vec<[u8; 3]> = runs().map(|run| run[0]).collect();
        let sample = colours.iter().step_by(colours.len().div_ceil(SAMPLE));
        let sample: Vec<u8> = sample.flat_map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect();
        colours.sort_unstable();
        colours.dedup();
        if colours.len() > MOST_COLOURS {
            colours = NeuQuant::new(1, MOST_COLOURS - 1, &sample).color_map_rgb().as_chunks().0.to_vec();
            // That background is kept exact, so that it can match a page.
            colours.extend(runs().max_by_key(|run| run.len()).map(|run| run[0]));
        }
        Self { colours, nearest: vec![CLEAR; 1 << 24], most_error: None }
    }

    pub fn table(&self) -> Vec<u8> {
        [&[0; 3], self.colours.as_flattened()].concat()
    }

    /// Each pixel's index, or `None` if the palette does not suit the image. It suits the first that it is given.
    pub fn indices(&mut self, image: &Image) -> Option<Vec<u8>> {
        let pixels = image.rgb.as_chunks::<3>().0;
        let (mut indices, mut error, mut runs) = (Vec::with_capacity(pixels.len()), 0, 0u32);
        for run in pixels.chunk_by(|a, b| a == b) {
            let index = self.index(run[0]);
            indices.extend(std::iter::repeat_n(index, run.len()));
            error += u64::from(squared_distance(run[0], self.colours[usize::from(index) - 1]));
            runs += 1;
        }
        indices.iter_mut().zip(&image.alpha).filter(|(_, alpha)| **alpha < 128).for_each(|(index, _)| *index = CLEAR);
        let error = error as f64 / f64::from(runs);
        (error <= *self.most_error.get_or_insert(2.0 * error + TOLERANCE)).then_some(indices)
    }

    fn index(&mut self, colour: [u8; 3]) -> u8 {
        let known = &mut self.nearest[u32::from_le_bytes([colour[0], colour[1], colour[2], 0]) as usize];
        if *known == CLEAR {
            let choices = self.colours.iter().zip(1..=u8::MAX);
            *known = choices.min_by_key(|&(&own, _)| squared_distance(own, colour)).map_or(1, |(_, index)| index);
        }
        *known
    }
}

fn squared_distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}
