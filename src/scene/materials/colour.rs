//! Colours.

/// Red, green and blue, from 0 to 1.
pub(crate) type Rgb = [f32; 3];

pub(crate) fn rgb_from_bytes(levels: [u8; 3]) -> Rgb {
    levels.map(|level| f32::from(level) / 255.0)
}
