//! PNG and PPM files, written a strip of rows at a time, from any thread and in any order.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::deflate::{Joiner, Piece, PieceEncoder};
use super::pixels;
use crate::film::{Image, Region};

/// PNG's numbers for the difference of each byte from that of the pixel to its left, and of the pixel above.
const FILTER_SUB: u8 = 1;
const FILTER_UP: u8 = 2;

/// Every row of `area` must be written once.
pub(crate) struct StripWriter<'a> {
    area: Region,
    target: Target<'a>,
}

enum Target<'a> {
    Ppm { file: Mutex<&'a File>, header_bytes: u64 },
    Png(Mutex<PngQueue<'a>>),
}

struct PngQueue<'a> {
    writer: png::Writer<BufWriter<&'a File>>,
    joiner: Joiner,
    next_row: u32,
    /// Strips that came before their turn: by their first row, each with the row after its last.
    early: BTreeMap<u32, (u32, Piece)>,
}

impl<'a> StripWriter<'a> {
    pub fn ppm(mut file: &'a File, area: Region) -> io::Result<Self> {
        let header = format!("P6\n{} {}\n255\n", area.size[0], area.size[1]);
        file.write_all(header.as_bytes())?;
        Ok(Self { area, target: Target::Ppm { file: Mutex::new(file), header_bytes: header.len() as u64 } })
    }

    /// `text` is the keyword and the content of a text chunk.
    pub fn png(file: &'a File, area: Region, alpha: bool, text: Option<(&str, String)>) -> io::Result<Self> {
        let mut encoder = png::Encoder::new(BufWriter::new(file), area.size[0], area.size[1]);
        encoder.set_color(if alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
        if let Some((keyword, content)) = text {
            encoder.add_text_chunk(keyword.to_owned(), content)?;
        }
        let writer = encoder.write_header()?;
        let queue = PngQueue { writer, joiner: Joiner::default(), next_row: area.corner[1], early: BTreeMap::new() };
        Ok(Self { area, target: Target::Png(Mutex::new(queue)) })
    }

    /// Writes some `rows` of an image that is as wide as the file. They count from the image's own top.
    pub fn write(&self, image: &Image, rows: Range<u32>) -> io::Result<()> {
        let (top, end) = (image.corner[1] + rows.start, image.corner[1] + rows.end);
        match &self.target {
            Target::Ppm { file, header_bytes } => {
                let (mut file, stride) = (locked(file), 3 * image.width as usize);
                file.seek(SeekFrom::Start(header_bytes + u64::from(top - self.area.corner[1]) * stride as u64))?;
                file.write_all(&image.rgb[rows.start as usize * stride..rows.end as usize * stride])
            }
            Target::Png(queue) => {
                let piece = compressed(image, rows)?;
                let PngQueue { writer, joiner, next_row, early } = &mut *locked(queue);
                early.insert(top, (end, piece));
                while let Some((end, piece)) = early.remove(next_row) {
                    writer.write_chunk(png::chunk::IDAT, joiner.add(&piece))?;
                    *next_row = end;
                }
                Ok(())
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        if let Target::Png(queue) = self.target {
            let PngQueue { mut writer, joiner, next_row, .. } =
                queue.into_inner().unwrap_or_else(PoisonError::into_inner);
            assert_eq!(next_row, self.area.span(1).end, "rows are missing");
            writer.write_chunk(png::chunk::IDAT, &joiner.finish())?;
            writer.finish()?;
        }
        Ok(())
    }
}

/// After another thread's panic the file is never finished, so its state does not matter.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first row does not refer to the one above it, which may not be drawn yet.
fn compressed(image: &Image, rows: Range<u32>) -> io::Result<Piece> {
    let channels = if image.alpha.is_empty() { 3 } else { 4 };
    let (mut encoder, mut line) = (PieceEncoder::new()?, vec![0u8; 1 + channels * image.width as usize]);
    let subtract = |line: &mut [u8], row: &[u8], neighbours: &[u8]| {
        for ((difference, byte), neighbour) in line.iter_mut().zip(row).zip(neighbours) {
            *difference = byte.wrapping_sub(*neighbour);
        }
    };
    let mut above = None;
    for row in rows.map(|y| pixels::bytes_of_rows(image, y..y + 1)) {
        if let Some(above) = above.as_deref() {
            line[0] = FILTER_UP;
            subtract(&mut line[1..], &row, above);
        } else {
            line[0] = FILTER_SUB;
            line[1..=channels].copy_from_slice(&row[..channels]);
            subtract(&mut line[1 + channels..], &row[channels..], &row);
        }
        encoder.write(&line)?;
        above = Some(row);
    }
    encoder.finish()
}
