//! Many pictures in the cells of one.

use super::lettering::{GLYPH_WIDTH, letter};
use crate::base::film::{Image, Output, Outputs, Region};
use crate::engine::shade::ink_on;
use crate::scene::Rgb;

const CAPTION_ROWS: u32 = 20;

pub(crate) struct Cell {
    /// With no pixels, if the cell is empty.
    pub picture: Image,
    pub caption: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    pub columns: u32,
    pub has_captions: bool,
    pub background: Rgb,
}

impl Sheet {
    /// The width and the height that so many pictures of this size take.
    pub fn size(&self, count: u64, (width, height): (u32, u32)) -> [u64; 2] {
        let columns = u64::from(self.columns);
        [columns * u64::from(width), count.div_ceil(columns) * u64::from(self.pitch(height))]
    }

    fn pitch(&self, height: u32) -> u32 {
        height + if self.has_captions { CAPTION_ROWS } else { 0 }
    }

    /// Of pictures that are no larger than `cell`. `None` if there is no memory for it.
    pub fn compose(&self, cells: &[Cell], cell: (u32, u32)) -> Option<Image> {
        let [width, height] = self.size(cells.len() as u64, cell).map(|side| side as u32);
        let has_floats = cells.iter().any(|cell| !cell.picture.floats.is_empty());
        let has_alpha = cells.iter().any(|cell| !cell.picture.alpha.is_empty());
        let mut sheet = Image::default();
        sheet.prepare(Region::whole((width, height)), Outputs::RGB.with(Output::Linear, has_floats), has_alpha)?;
        let alpha = f32::from(!has_alpha);
        let [red, green, blue] = self.background.map(|level| level * alpha);
        sheet.rgb.as_chunks_mut().0.fill([red, green, blue].map(|level| (255.0 * level).round() as u8));
        sheet.floats.fill([red, green, blue, alpha]);

        for (index, Cell { picture, caption }) in (0..).zip(cells) {
            let left = index % self.columns * cell.0;
            let top = index / self.columns * self.pitch(cell.1);
            let corner = top as usize * width as usize + left as usize;
            let widths = [width, picture.width].map(|width| width as usize);
            paste(sheet.rgb.as_chunks_mut::<3>().0, corner, picture.rgb.as_chunks().0, widths);
            paste(&mut sheet.alpha, corner, &picture.alpha, widths);
            paste(&mut sheet.floats, corner, &picture.floats, widths);
            if self.has_captions {
                self.write(&mut sheet, corner + cell.1 as usize * width as usize, cell.0 as usize, caption);
            }
        }
        Some(sheet)
    }

    /// In the middle of a strip that starts at the pixel `corner`. A long caption loses its own middle.
    fn write(&self, sheet: &mut Image, corner: usize, width: usize, caption: &str) {
        let mut text: Vec<char> = caption.chars().collect();
        // A glyph's room stays free, so that neighbours do not run together.
        let room = (width / GLYPH_WIDTH).saturating_sub(1);
        if text.len() > room {
            text.splice(room.saturating_sub(1) / 2..text.len() - room / 2, (room > 0).then_some('~'));
        }
        let first = corner + 2 * sheet.width as usize + (width - text.len() * GLYPH_WIDTH) / 2;
        let [red, green, blue] = ink_on(self.background);
        letter(text.into_iter(), |[x, y], ink| {
            let at = first + y * sheet.width as usize + x;
            let share = ink as f32 / 256.0;
            let alpha = sheet.alpha.get_mut(at).map(|alpha| *alpha = ink.min(255) as u8);
            for (level, ink) in sheet.rgb[3 * at..].iter_mut().zip([red, green, blue]) {
                let own = f32::from(*level);
                *level = (own + (255.0 * ink - own) * alpha.map_or(share, |()| 1.0)).round() as u8;
            }
            for (level, ink) in sheet.floats.get_mut(at).into_iter().flatten().zip([red, green, blue, 1.0]) {
                *level += (ink - *level) * share;
            }
        });
    }
}

fn paste<T: Copy>(sheet: &mut [T], corner: usize, picture: &[T], [sheet_width, width]: [usize; 2]) {
    for (y, row) in picture.chunks(width.max(1)).enumerate() {
        sheet[corner + y * sheet_width..][..width].copy_from_slice(row);
    }
}
