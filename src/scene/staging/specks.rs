//! Specks: scraps of a model that lie so far from the rest that framing them too would leave the picture empty.

use crate::scene::{Bounds, Model, Part, Point, Vector};

/// Together they have less than one part in this many of the triangles and of the area, and lie that many of the
/// rest's sizes away.
const PARTS: usize = 100;
const SIZES: f64 = 100.0;

const SAMPLES: u64 = 1024;
const MOST_ROUNDS: usize = 8;

/// The box round all but the specks, if there are any.
pub(super) fn box_without_specks(model: &Model) -> Option<Bounds> {
    let mut core = bulk_of(&model.parts)?;
    for _ in 0..MOST_ROUNDS {
        let reach = SIZES * 2.0 * core.radius();
        let is_near = |corner: &Point| core.distance_to(corner) <= reach;
        if is_near(&model.bounds.min) && is_near(&model.bounds.max) {
            return None;
        }

        // Take in all that is near, which may bring more within reach.
        let mut grown = core;
        let [mut near, mut far] = [Tally::default(); 2];
        let triangles = model.parts.iter().flat_map(|part| (0..part.mesh.triangle_count()).map(move |at| (part, at)));
        for corners in triangles.map(|(part, at)| corners_of(part, at)) {
            let is_near = corners.iter().any(is_near);
            if is_near { &mut near } else { &mut far }.add(&corners);
            grown = corners.into_iter().filter(|_| is_near).map(Bounds::of_point).fold(grown, Bounds::union);
        }
        if std::mem::replace(&mut core, grown) == grown {
            let are_few = far.count * PARTS < near.count + far.count && far.area * PARTS as f64 <= near.area + far.area;
            return (far.count > 0 && are_few).then_some(core);
        }
    }
    None
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    area: f64,
}

impl Tally {
    fn add(&mut self, [a, b, c]: &[Point; 3]) {
        self.count += 1;
        self.area += (b - a).cross(&(c - a)).norm();
    }
}

fn corners_of(part: &Part, triangle: usize) -> [Point; 3] {
    part.mesh.geometry.corners_of(triangle).map(|corner| part.model_from_mesh.point(&corner).into())
}

/// The box round a sample of the triangles, less the outermost on each side. `None` if too few for any to be specks.
fn bulk_of(parts: &[Part]) -> Option<Bounds> {
    let total: u64 = parts.iter().map(|part| part.mesh.triangle_count() as u64).sum();
    let step = Some(total.div_ceil(SAMPLES) as usize).filter(|_| total > PARTS as u64)?;
    let mut sample = Vec::new();
    let mut next = 0;
    for part in parts {
        while next < part.mesh.triangle_count() {
            sample.extend(Bounds::of_points(corners_of(part, next)));
            next += step;
        }
        next -= part.mesh.triangle_count();
    }
    let trimmed = sample.len() / PARTS + 1;
    let mut end = |rise: &dyn Fn(&Bounds) -> f64| {
        rise(sample.select_nth_unstable_by(trimmed, |a, b| rise(a).total_cmp(&rise(b))).1)
    };
    let min = Vector::from_fn(|axis, _| end(&|it| it.min[axis])).into();
    let max = Vector::from_fn(|axis, _| -end(&|it| -it.max[axis])).into();
    Some(Bounds { min, max }).filter(|_| min != max)
}
