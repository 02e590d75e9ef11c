//! Text as pixels, in a font of one width.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

pub(crate) const GLYPH_WIDTH: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size16);

/// Hands `dot` each pixel of a line that has ink, from its top left, and how much up to 256. A character that the font
/// lacks shows as a question mark.
pub(crate) fn letter(text: impl Iterator<Item = char>, mut dot: impl FnMut([usize; 2], u32)) {
    let glyph = |character| get_raster(character, FontWeight::Regular, RasterHeight::Size16);
    let glyphs = text.filter_map(|it| glyph(if it.is_whitespace() { ' ' } else { it }).or(glyph('?')));
    for (index, glyph) in glyphs.enumerate() {
        for (y, row) in glyph.rows().enumerate() {
            for (x, &ink) in (index * GLYPH_WIDTH..).zip(row).filter(|(_, ink)| **ink > 0) {
                // Thin strokes need a little more weight on a dark ground.
                dot([x, y], (u32::from(ink) * 5 / 4).min(256));
            }
        }
    }
}
