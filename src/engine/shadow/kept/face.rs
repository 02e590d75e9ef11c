//! One grid of texels, as a light sees it.

use nalgebra::{Matrix4, RowVector4, Vector2};
use once_cell::race::OnceBox;

use super::casters::PAGE_SIDE;
use super::page::Page;
use crate::engine::world::{Anchor, View};
use crate::scene::{Bounds, Direction, Point, Vector, frame_facing};

/// The texels of a face that holds all the casters.
const FITTED_TEXELS: f64 = 2_000_000.0;
/// Its sides have at most this many pages, and this tangent of their angle from its axis.
const MOST_PAGES: f64 = 64.0;
const WIDEST: f64 = 1.2;
/// A cube's face has this many texels from its middle to the cube's edge, and a row of pages more.
const CUBE_TEXELS: f64 = 512.0;

pub(super) struct Face {
    /// A point of the face's axis, where w is 1 and depth is 0.
    aim: Point,
    /// To x, y, depth and w, for points that count from the aim. Texel (i, j) starts at x = i and y = j.
    clip_from_aim: Matrix4<f64>,
    /// In the world's units, at the aim.
    pub texel: f64,
    /// At any depth, 1/w is 1 plus this times the depth.
    pub convergence: f32,
    /// The columns and the rows of pages, and those that have been surveyed so far.
    pub size: [u32; 2],
    pub pages: Vec<OnceBox<Page>>,
}

impl Face {
    /// `None` if the light is too near the casters for one face.
    pub fn fitted(anchor: Anchor, casters: &Bounds) -> Option<Self> {
        let aim = casters.centre();
        let (forward, per_distance) = match anchor {
            Anchor::At(light) => Direction::try_new_and_get(aim - light, 0.0).map(|(it, far)| (it, far.recip()))?,
            Anchor::Along(direction) => (direction, 0.0),
        };

        // Project the corners of their box.
        let (right, up) = frame_facing(&forward);
        let (mut low, mut high) = (Vector2::zeros(), Vector2::zeros());
        for corner in 0..8 {
            let offset = casters
                .half_size()
                .component_mul(&Vector::from_fn(|axis, _| if corner >> axis & 1 == 1 { 1.0 } else { -1.0 }));
            let w = 1.0 + forward.dot(&offset) * per_distance;
            let at = Vector2::new(right.dot(&offset), up.dot(&offset)) / w;
            (w > 0.0 && at.amax() * per_distance <= WIDEST).then_some(())?;
            (low, high) = (at.inf(&low), at.sup(&high));
        }

        // Cover them with square texels, and leave an empty rim. An angle is cut no coarser than a cube's.
        let span = high - low;
        let texel = (span.product() / FITTED_TEXELS).sqrt().max(span.max() / (MOST_PAGES * f64::from(PAGE_SIDE)));
        let texel = texel.min(1.0 / (per_distance * CUBE_TEXELS));
        let size = span.map(|side| ((side / texel + 8.0) / f64::from(PAGE_SIDE)).ceil() as u32);
        let middle = (-low / texel).add_scalar(4.0);
        texel.is_normal().then(|| Self::new(aim, &forward, per_distance, texel, middle.into(), size.into()))
    }

    /// The face of the cube round a light that looks along an axis: the even ones forward, and the odd ones back.
    pub fn of_cube(light: &Point, index: usize, distance: f64) -> Self {
        let forward =
            Direction::new_unchecked(Vector::ith(index / 2, if index.is_multiple_of(2) { 1.0 } else { -1.0 }));
        let middle = CUBE_TEXELS + f64::from(PAGE_SIDE);
        let size = [2 * middle as u32 / PAGE_SIDE; 2];
        Self::new(light + *forward * distance, &forward, distance.recip(), distance / CUBE_TEXELS, [middle; 2], size)
    }

    /// `middle` is where the axis meets the face.
    fn new(aim: Point, forward: &Direction, per_distance: f64, texel: f64, middle: [f64; 2], size: [u32; 2]) -> Self {
        let (right, up) = frame_facing(forward);
        let row = |axis: Vector| (axis / texel).push(0.0).transpose();
        let w: RowVector4<f64> = (**forward * per_distance).push(1.0).transpose();
        Self {
            aim,
            clip_from_aim: Matrix4::from_rows(&[
                row(right) + w * middle[0],
                row(up) + w * middle[1],
                row(-**forward),
                w,
            ]),
            texel,
            convergence: (texel * per_distance) as f32,
            size,
            pages: std::iter::repeat_with(OnceBox::new).take((size[0] * size[1]) as usize).collect(),
        }
    }

    pub fn clip_from_render(&self, view: &View) -> Matrix4<f64> {
        self.clip_from_aim * Matrix4::new_scaling(view.scale.recip()).append_translation(&(view.eye - self.aim))
    }
}
