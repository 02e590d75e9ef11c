//! Joining region files, a few rows at a time.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::record::{KEYWORD, Record};
use crate::base::film::{Image, Outputs, Region};

pub(crate) enum MergeError {
    /// A file that is no usable region file, and why.
    Unreadable(PathBuf, String),
    Foreign {
        part: PathBuf,
        first: PathBuf,
        difference: String,
    },
    /// The first pixels that no part holds.
    Gap(Region),
    OutOfMemory,
    Write(io::Error),
}

type Reader = png::Reader<BufReader<File>>;

struct Part<'a> {
    path: &'a Path,
    region: Region,
    has_alpha: bool,
    record: Record,
}

impl<'a> Part<'a> {
    fn open(path: &'a Path) -> Result<(Self, Reader), MergeError> {
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        let reader = png::Decoder::new(BufReader::new(file)).read_info().map_err(|error| unreadable(path, error))?;
        let info = reader.info();
        let chunk = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == KEYWORD);
        let chunk = chunk.ok_or_else(|| unreadable(path, "it has no record of its place in a picture"))?;
        let record = Record::parse(&chunk.text).map_err(|cause| unreadable(path, cause))?;
        let region = Region { corner: record.corner, size: [info.width, info.height] };
        if region.within(&Region::whole(record.whole.into())) != region {
            return Err(unreadable(path, "it lies outside its own picture"));
        }
        let has_alpha = match (info.color_type, info.bit_depth, info.interlaced) {
            (png::ColorType::Rgb, png::BitDepth::Eight, false) => false,
            (png::ColorType::Rgba, png::BitDepth::Eight, false) => true,
            _ => return Err(unreadable(path, "another program has changed how its pixels are stored")),
        };
        Ok((Self { path, region, has_alpha, record }, reader))
    }

    fn check_against(&self, first: &Self) -> Result<(), MergeError> {
        let layout = || (self.has_alpha != first.has_alpha).then(|| "only one of them has transparency".to_owned());
        self.record.difference(&first.record).or_else(layout).map_or(Ok(()), |difference| {
            Err(MergeError::Foreign { part: self.path.into(), first: first.path.into(), difference })
        })
    }

    /// Copies its next rows, as far as they lie in `strip`.
    fn copy(&self, reader: &mut Reader, strip: &mut Image) -> Result<(), png::DecodingError> {
        for y in self.region.within(&strip.area()).span(1) {
            let row = reader.next_row()?.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?.data();
            let first = (y - strip.corner[1]) as usize * strip.width as usize + self.region.corner[0] as usize;
            if self.has_alpha {
                let pixels = strip.rgb.as_chunks_mut().0[first..].iter_mut().zip(&mut strip.alpha[first..]);
                for ((rgb, alpha), &[red, green, blue, covered]) in pixels.zip(row.as_chunks().0) {
                    (*rgb, *alpha) = ([red, green, blue], covered);
                }
            } else {
                strip.rgb[3 * first..][..row.len()].copy_from_slice(row);
            }
        }
        // The last checksums follow the last row.
        if self.region.span(1).end <= strip.area().span(1).end { reader.finish() } else { Ok(()) }
    }
}

fn unreadable(path: &Path, cause: impl Display) -> MergeError {
    MergeError::Unreadable(path.into(), cause.to_string())
}

/// Parts that belong together, and leave no gap.
pub(crate) struct Mosaic<'a> {
    pub area: Region,
    pub has_alpha: bool,
    /// The highest last.
    waiting: Vec<Part<'a>>,
    /// A part is open only while its rows are read, since there may be more parts than a process can open.
    open: Vec<(Part<'a>, Reader)>,
    next_row: u32,
}

impl<'a> Mosaic<'a> {
    /// Reads only the headers of the files, of which there is at least one.
    pub fn new(paths: &'a [PathBuf]) -> Result<Self, MergeError> {
        let mut parts = Vec::new();
        for path in paths {
            let (part, _) = Part::open(path)?;
            part.check_against(parts.first().unwrap_or(&part))?;
            parts.push(part);
        }
        let (area, has_alpha) = (Region::whole(parts[0].record.whole.into()), parts[0].has_alpha);
        parts.sort_by_key(|part| std::cmp::Reverse(part.region.corner[1]));
        match first_gap(&area, parts.iter().map(|part| part.region).collect()) {
            Some(gap) => Err(MergeError::Gap(gap)),
            None => Ok(Self { area, has_alpha, waiting: parts, open: Vec::new(), next_row: 0 }),
        }
    }

    /// The picture from the top, so many rows at a time.
    pub fn strips(mut self, rows: u32) -> impl Iterator<Item = Result<Image, MergeError>> {
        std::iter::from_fn(move || {
            let span = self.next_row..self.area.size[1].min(self.next_row + rows);
            self.next_row = span.end;
            (!span.is_empty()).then(|| self.strip(span))
        })
    }

    fn strip(&mut self, rows: Range<u32>) -> Result<Image, MergeError> {
        let mut strip = Image::default();
        let area = Region { corner: [0, rows.start], size: [self.area.size[0], rows.len() as u32] };
        strip.prepare(area, Outputs::RGB, self.has_alpha).ok_or(MergeError::OutOfMemory)?;
        let starting = std::iter::from_fn(|| self.waiting.pop_if(|part| part.region.corner[1] < rows.end));
        let opened = starting.map(|listed| {
            let (part, reader) = Part::open(listed.path)?;
            part.check_against(&listed)?;
            if part.region == listed.region {
                Ok((part, reader))
            } else {
                Err(unreadable(part.path, "it has just changed"))
            }
        });
        for open in std::mem::take(&mut self.open).into_iter().map(Ok).chain(opened) {
            let (part, mut reader) = open?;
            part.copy(&mut reader, &mut strip).map_err(|error| unreadable(part.path, error))?;
            if part.region.span(1).end > rows.end {
                self.open.push((part, reader));
            }
        }
        Ok(strip)
    }
}

/// Sweeps down over `parts`, which have the highest last. A gap can start only at the top, or where a part ends.
fn first_gap(whole: &Region, mut parts: Vec<Region>) -> Option<Region> {
    let (mut crossed, mut y) = (Vec::<Region>::new(), 0);
    while y < whole.size[1] {
        crossed.extend(std::iter::from_fn(|| parts.pop_if(|part| part.corner[1] <= y)));
        crossed.retain(|part| part.span(1).contains(&y));
        crossed.sort_by_key(|part| part.corner[0]);
        let mut x = 0;
        for span in crossed.iter().map(|part| part.span(0)).chain(std::iter::once(whole.size[0]..whole.size[0])) {
            if span.start > x {
                let below = parts.iter().rfind(|part| part.corner[0] < span.start && part.span(0).end > x);
                return Some(Region::spanning([x..span.start, y..below.map_or(whole.size[1], |part| part.corner[1])]));
            }
            x = x.max(span.end);
        }
        y = crossed.iter().map(|part| part.span(1).end).min()?;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_found_exactly_where_a_pixel_is_missing() {
        let (mut random, whole) = (fastrand::Rng::with_seed(1), Region::whole((6, 5)));
        let mut covered = 0;
        for _ in 0..3_000 {
            let mut span = |side: u32| {
                let start = random.u32(..side + 3).saturating_sub(3);
                start..random.u32(start + 1..side + 3).min(side)
            };
            let mut parts: Vec<_> = (0..9).map(|_| Region::spanning([span(6), span(5)])).collect();
            parts.sort_by_key(|part| std::cmp::Reverse(part.corner[1]));
            let holds =
                |[x, y]: [u32; 2]| parts.iter().any(|part| part.span(0).contains(&x) && part.span(1).contains(&y));
            let missing = (0..5).flat_map(|y| (0..6).map(move |x| [x, y])).find(|&pixel| !holds(pixel));
            let gap = first_gap(&whole, parts.clone());
            assert_eq!(gap.map(|gap| gap.corner), missing);
            assert!(gap.is_none_or(|gap| gap.pixels() > 0 && parts.iter().all(|part| part.within(&gap).pixels() == 0)));
            covered += u32::from(gap.is_none());
        }
        assert!((100..2_900).contains(&covered));
    }
}
