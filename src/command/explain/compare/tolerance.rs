//! When a pixel differs. Each channel has a plane of its own, so that loops over them become vector code.

/// How far a channel may lie outside the range that it spans in a pixel and its neighbours.
pub(super) const TOLERANCE: u8 = 8;

pub(super) type Planes = [Vec<u8>; 3];

pub(super) fn planes_of(rgb: &[u8]) -> Planes {
    [0, 1, 2].map(|channel| rgb.as_chunks::<3>().0.iter().map(|pixel| pixel[channel]).collect())
}

/// To the power 1/2.2.
pub(super) fn with_gamma(planes: &Planes) -> Planes {
    let table: [u8; 256] = std::array::from_fn(|level| (255.0 * (level as f64 / 255.0).powf(1.0 / 2.2)).round() as u8);
    planes.each_ref().map(|plane| plane.iter().map(|&level| table[usize::from(level)]).collect())
}

/// The least and the greatest level that each pixel of another picture may have.
pub(super) struct Tolerance {
    least: Planes,
    greatest: Planes,
}

impl Tolerance {
    pub fn round(planes: &Planes, width: usize) -> Self {
        Self {
            least: planes
                .each_ref()
                .map(|plane| spread(plane, width, u8::min, |level| level.saturating_sub(TOLERANCE))),
            greatest: planes
                .each_ref()
                .map(|plane| spread(plane, width, u8::max, |level| level.saturating_add(TOLERANCE))),
        }
    }

    pub fn differing(&self, other: &Planes) -> Vec<bool> {
        let mut differing = vec![false; other[0].len()];
        for ((levels, least), greatest) in other.iter().zip(&self.least).zip(&self.greatest) {
            for (((differs, level), least), greatest) in differing.iter_mut().zip(levels).zip(least).zip(greatest) {
                *differs |= (level < least) | (level > greatest);
            }
        }
        differing
    }
}

pub(super) fn count(differing: &[bool]) -> usize {
    differing.chunks(128).map(|run| usize::from(run.iter().map(|&differs| u8::from(differs)).sum::<u8>())).sum()
}

/// The `extreme` of each pixel and its eight neighbours, and then `widened`.
fn spread(plane: &[u8], width: usize, extreme: impl Fn(u8, u8) -> u8, widened: impl Fn(u8) -> u8) -> Vec<u8> {
    let take = |levels: &mut [u8], others: &[u8]| {
        levels.iter_mut().zip(others).for_each(|(level, &other)| *level = extreme(*level, other));
    };
    let mut across = plane.to_vec();
    for (row, own) in across.chunks_mut(width).zip(plane.chunks(width)) {
        take(row, &own[1..]);
        take(&mut row[1..], own);
    }
    let mut all = across.clone();
    take(&mut all, &across[width..]);
    take(&mut all[width..], &across);
    all.iter_mut().for_each(|level| *level = widened(*level));
    all
}
