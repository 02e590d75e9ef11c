//! A picture's pixels in the layouts that encoders take.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::film::Image;
use crate::base::simd::decoded;

pub(super) fn has_alpha(image: &Image) -> bool {
    !image.alpha.is_empty() || (image.rgb.is_empty() && !image.rgba.is_empty())
}

pub(super) fn channels(image: &Image) -> usize {
    3 + usize::from(has_alpha(image))
}

/// Red, green and blue, and alpha if the picture has it.
pub(super) fn bytes(image: &Image) -> Cow<'_, [u8]> {
    bytes_of_rows(image, 0..image.height)
}

pub(super) fn bytes_of_rows(image: &Image, rows: Range<u32>) -> Cow<'_, [u8]> {
    let [first, end] = [rows.start, rows.end].map(|row| row as usize * image.width as usize);
    if image.rgb.is_empty() {
        return Cow::Borrowed(image.rgba[first..end].as_flattened());
    }
    let rgb = &image.rgb[3 * first..3 * end];
    if image.alpha.is_empty() {
        return Cow::Borrowed(rgb);
    }
    let pixels = rgb.as_chunks().0.iter().zip(&image.alpha[first..end]);
    let rgba: Vec<_> = pixels.map(|(&[red, green, blue], &alpha)| [red, green, blue, alpha]).collect();
    Cow::Owned(rgba.into_flattened())
}

/// Linear red, green and blue, and alpha if the picture has it, by which the colours are then multiplied.
pub(super) fn floats(image: &Image) -> Vec<f32> {
    let channels = channels(image);
    if !image.floats.is_empty() {
        let mut floats = Vec::with_capacity(channels * image.floats.len());
        floats.extend(image.floats.iter().flat_map(|pixel| &pixel[..channels]));
        return floats;
    }
    let light: [f32; 256] = std::array::from_fn(|level| decoded([level as f32 / 255.0; 3])[0]);
    let bytes = bytes(image);
    let pixels = bytes.chunks(channels).flat_map(|pixel| {
        let alpha = pixel.get(3).map_or(1.0, |&level| f32::from(level) / 255.0);
        let [red, green, blue] = [0, 1, 2].map(|channel| light[usize::from(pixel[channel])] * alpha);
        [red, green, blue, alpha].into_iter().take(channels)
    });
    pixels.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_from_bytes_are_linear_and_multiplied_by_alpha() {
        let image = Image { width: 1, height: 1, rgb: vec![255, 188, 0], alpha: vec![51], ..Image::default() };
        assert_eq!(*bytes(&image), [255, 188, 0, 51]);
        let thousandths: Vec<_> = floats(&image).iter().map(|value| (value * 1e3).round()).collect();
        assert_eq!(thousandths, [200.0, 101.0, 0.0, 200.0]);
    }
}
