//! PNG and PPM files, written a strip of rows at a time, from any thread and in any order.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::deflate::{Joiner, Piece, PieceEncoder};
use super::filter::filter;
use super::pixels;
use crate::base::film::{Image, Region};

/// Every row of `area` must be written once.
pub(crate) struct StripWriter<W: Write> {
    area: Region,
    target: Target<W>,
}

enum Target<W: Write> {
    Ppm { file: Mutex<W>, header_bytes: u64 },
    Png(Mutex<PngQueue<W>>),
}

struct PngQueue<W: Write> {
    writer: png::Writer<BufWriter<W>>,
    joiner: Joiner,
    next_row: u32,
    /// Strips that came before their turn: by their first row, each with the row after its last.
    early: BTreeMap<u32, (u32, Piece)>,
}

impl<W: Write + Seek> StripWriter<W> {
    pub fn ppm(mut file: W, area: Region) -> io::Result<Self> {
        let header = ppm_header(area);
        file.write_all(header.as_bytes())?;
        Ok(Self { area, target: Target::Ppm { file: Mutex::new(file), header_bytes: header.len() as u64 } })
    }

    /// `text` is the keyword and the content of a text chunk.
    pub fn png(file: W, area: Region, alpha: bool, text: Option<(&str, String)>) -> io::Result<Self> {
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

pub(super) fn ppm_header(area: Region) -> String {
    format!("P6\n{} {}\n255\n", area.size[0], area.size[1])
}

/// After another thread's panic the file is never finished, so its state does not matter.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn compressed(image: &Image, rows: Range<u32>) -> io::Result<Piece> {
    let channels = pixels::channels(image);
    let (mut encoder, mut line) = (PieceEncoder::new()?, vec![0; 1 + channels * image.width as usize]);
    // The row above the first may not be drawn yet.
    let mut above = None;
    for row in rows.map(|y| pixels::bytes_of_rows(image, y..y + 1)) {
        filter(&row, above.as_deref(), channels, &mut line);
        encoder.write(&line)?;
        above = Some(row);
    }
    encoder.finish()
}
