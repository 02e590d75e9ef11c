//! Rounds positions to `f32` as they arrive, relative to an origin that keeps a faraway model's detail.

use nalgebra::Point3;

use super::Row;

/// Stands for a vertex that is missing or unreadable. It makes any box round it infinite.
pub(crate) const UNUSABLE: Row = [f32::INFINITY; 4];

/// How many of the first vertices choose the origin.
const SAMPLE: usize = 1024;
/// A model this many times its size away from zero would lose 8 of its 24 bits.
const FAR: f64 = 256.0;

#[derive(Default)]
pub(crate) struct Positions {
    /// The first vertices, until the origin is chosen.
    sample: Vec<[f64; 3]>,
    origin: Option<[f64; 3]>,
    rows: Vec<Row>,
}

impl Positions {
    /// All at once.
    pub fn of(positions: &[[f64; 3]]) -> (Point3<f64>, Vec<Row>) {
        let origin = origin_for(&positions[..positions.len().min(SAMPLE)]);
        (origin.into(), positions.iter().map(|&position| rounded(position, origin)).collect())
    }

    pub fn count(&self) -> usize {
        self.sample.len() + self.rows.len()
    }

    pub fn extend(&mut self, positions: &[[f64; 3]]) {
        if let Some(origin) = self.origin {
            self.rows.extend(positions.iter().map(|&position| rounded(position, origin)));
        } else {
            self.sample.extend_from_slice(positions);
            if self.sample.len() >= SAMPLE {
                self.settle_origin();
            }
        }
    }

    pub fn finish(mut self) -> (Point3<f64>, Vec<Row>) {
        (self.origin.unwrap_or_else(|| self.settle_origin()).into(), self.rows)
    }

    fn settle_origin(&mut self) -> [f64; 3] {
        let sample = std::mem::take(&mut self.sample);
        let origin = origin_for(&sample[..sample.len().min(SAMPLE)]);
        self.origin = Some(origin);
        self.extend(&sample);
        origin
    }
}

/// Quartiles stand for the middle and the size, so that a stray vertex decides nothing.
fn origin_for(sample: &[[f64; 3]]) -> [f64; 3] {
    let quartiles = [0, 1, 2].map(|axis| {
        let mut values: Vec<f64> = sample.iter().map(|position| position[axis]).filter(|x| x.is_finite()).collect();
        let count = values.len();
        [1, 2, 3].map(|quarter| {
            if count == 0 { 0.0 } else { *values.select_nth_unstable_by(count * quarter / 4, f64::total_cmp).1 }
        })
    });
    let size = quartiles.iter().map(|[low, _, high]| high - low).fold(0.0, f64::max);
    quartiles.map(|[_, middle, _]| if size > 0.0 && middle.abs() > FAR * size { middle } else { 0.0 })
}

fn rounded([x, y, z]: [f64; 3], origin: [f64; 3]) -> Row {
    let row = [(x - origin[0]) as f32, (y - origin[1]) as f32, (z - origin[2]) as f32, 0.0];
    if row[0].is_finite() & row[1].is_finite() & row[2].is_finite() { row } else { UNUSABLE }
}
