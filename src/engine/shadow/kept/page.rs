//! The bounds of a square of texels, packed.

use once_cell::race::OnceBox;

use super::light_buffer::LightBuffer;
use super::survey::{CHUNKS_PER_SIDE, Depths, Survey, thickness};
use crate::base::simd::*;

/// Depths are kept as levels of this many bits, rounded the safe way. Level 0 stands for none.
const LEVEL_BITS: u32 = 15;
const LEVEL_MASK: u32 = (1 << LEVEL_BITS) - 1;
/// The bits above a texel's two levels: the light sees the front of its sheet, or the back.
const SIDE_SHIFT: u32 = 2 * LEVEL_BITS;

/// The side of a cell, in texels.
pub(super) const CELL_SIDE: u32 = 8;
const CELLS_PER_SIDE: usize = CHUNKS_PER_SIDE / 2;

pub(super) struct Page {
    /// Chunk by chunk, as a survey has them.
    texels: Vec<u32>,
    cells: [Cell; CELLS_PER_SIDE * CELLS_PER_SIDE],
    /// A depth times the first of these, plus the second, is its level.
    levels: [f32; 2],
    convergence: f32,
    /// 1/w of its nearest caster.
    pub magnification: f32,
    /// How far rounding may have moved its casters, in texels where w is 1: for the eye's place, and for their own.
    pub frame_blur: f32,
    pub mesh_blur: f32,
    /// It is made only if tangled points come to lie under the page.
    pub light_buffer: OnceBox<Option<LightBuffer>>,
}

/// What holds for all the texels of a square, in depths.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub dark_below: f32,
    /// Nothing lies above the first of these. Nothing but each texel's own sheet lies above the second.
    pub above_all: f32,
    pub above_the_rest: f32,
    /// Bit 0 is set if the light sees the front of some sheet, and bit 1 if it sees a back.
    pub sides: u32,
    /// Each texel has a sheet, which lies wholly above the rest.
    pub is_one_sheet: bool,
}

impl Cell {
    /// What holds for no texel at all.
    pub const EMPTY: Self =
        Self { dark_below: f32::MAX, above_all: f32::MIN, above_the_rest: f32::MIN, sides: 0, is_one_sheet: true };

    #[inline(always)]
    pub fn union(self, other: &Self) -> Self {
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        Self {
            dark_below: -greater(-self.dark_below, -other.dark_below),
            above_all: greater(self.above_all, other.above_all),
            above_the_rest: greater(self.above_the_rest, other.above_the_rest),
            sides: self.sides | other.sides,
            is_one_sheet: self.is_one_sheet & other.is_one_sheet,
        }
    }
}

/// [`Cell`] for each of sixteen texels.
struct TexelBounds<S: Simd> {
    dark_below: F<S>,
    above_all: F<S>,
    above_the_rest: F<S>,
    sides: U<S>,
}

impl<S: Simd> TexelBounds<S> {
    /// The nearest sheet covers a texel if no flaw comes near it. Otherwise it is one of the rest.
    #[inline(always)]
    fn new(simd: S, depths: &Depths, convergence: f32) -> Self {
        let (nearest, flaw) = (depths.nearest.load(simd), depths.flaw.load(simd));
        let underside = nearest - thickness(nearest, convergence);
        let covers = flaw.simd_lt(underside) & nearest.simd_gt(Depths::NONE);
        let rest = covers.select(depths.second.load(simd), nearest).max(flaw);
        let top = nearest.max(flaw);
        Self {
            dark_below: covers.select(underside, depths.filling.load(simd)),
            above_all: top + top.simd_gt(Depths::NONE).select(thickness(top, convergence), splat(simd, 0.0)),
            above_the_rest: rest + rest.simd_gt(Depths::NONE).select(thickness(rest, convergence), splat(simd, 0.0)),
            sides: covers.select((nearest.to_bits() & 1) + 1, U::splat(simd, 0)),
        }
    }
}

/// What texels say of sixteen points.
pub(super) struct Verdicts<S: Simd> {
    pub dark: Mask<S>,
    pub lit: Mask<S>,
}

impl Page {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, survey: &Survey, frame_blur: f32, mesh_blur: f32) -> Self {
        // Sum up the cells, and find the range of the depths.
        let convergence = survey.convergence;
        let mut cells = [Cell::EMPTY; CELLS_PER_SIDE * CELLS_PER_SIDE];
        let mut lowest = splat(simd, f32::MAX);
        for (index, depths) in survey.chunks.iter().enumerate() {
            let TexelBounds { dark_below, above_all, above_the_rest, sides } =
                TexelBounds::new(simd, depths, convergence);
            let cell = &mut cells[index / CHUNKS_PER_SIDE / 2 * CELLS_PER_SIDE + index % CHUNKS_PER_SIDE / 2];
            *cell = cell.union(&Cell {
                dark_below: dark_below.reduce_min(),
                above_all: above_all.reduce_max(),
                above_the_rest: above_the_rest.reduce_max(),
                sides: u32::from(sides.simd_eq(1).any_true()) | u32::from(sides.simd_eq(2).any_true()) << 1,
                is_one_sheet: (sides.simd_ne(0) & above_the_rest.simd_lt(dark_below)).all_true(),
            });
            for depth in [dark_below, above_the_rest] {
                lowest = depth.simd_gt(Depths::NONE).select(lowest.min(depth), lowest);
            }
        }
        let highest = cells.iter().fold(Cell::EMPTY, Cell::union).above_all;
        let is_empty = highest <= Depths::NONE;
        let lowest = if is_empty { 0.0 } else { lowest.reduce_min() };
        let per_depth = ((LEVEL_MASK - 4) as f32 / (highest - lowest).max(1.0)).min(64.0);
        let levels = [per_depth, 2.0 - lowest * per_depth];

        // Pack the texels.
        let mut texels = Vec::with_capacity(survey.chunks.len() * LANES);
        for depths in &survey.chunks {
            let bounds = TexelBounds::new(simd, depths, convergence);
            let dark_below = as_index(level(bounds.dark_below, levels).min(LEVEL_MASK as f32));
            let above_the_rest = as_index(level(bounds.above_the_rest, levels).ceil().min(LEVEL_MASK as f32));
            texels.extend_from_slice(
                (dark_below | (above_the_rest << LEVEL_BITS) | (bounds.sides << SIDE_SHIFT)).as_slice(),
            );
        }
        let magnification = if is_empty { 0.0 } else { 1.0 + convergence * highest };
        Self { texels, cells, levels, convergence, magnification, frame_blur, mesh_blur, light_buffer: OnceBox::new() }
    }

    /// By its column and row among the cells of the face.
    #[inline(always)]
    pub fn cell(&self, column: u32, row: u32) -> &Cell {
        &self.cells[row as usize % CELLS_PER_SIDE * CELLS_PER_SIDE + column as usize % CELLS_PER_SIDE]
    }

    /// Where a page keeps the texels of these columns and rows of the face.
    #[inline(always)]
    pub fn places<S: Simd>(column: U<S>, row: U<S>) -> U<S> {
        const { assert!(CHUNKS_PER_SIDE == 16) };
        ((row & 0x3C) << 6) | ((column & 0x3C) << 2) | ((row & 3) << 2) | (column & 3)
    }

    /// The texels of the corners and the middle of a packet.
    #[inline(always)]
    pub fn prefetch(&self, places: &Lanes<u32>) {
        for lane in [0, 3, 5, 10, 12, 15] {
            prefetch(&self.texels, places.0[lane] as usize);
        }
    }

    /// `sides` is 1 for a point that lies on the front of a caster within its texel, 2 on a back, and otherwise 3.
    #[inline(always)]
    pub fn verdicts<S: Simd>(&self, places: U<S>, depth: F<S>, sides: U<S>) -> Verdicts<S> {
        let texels = gather(&self.texels, places);
        let dark_below = as_float(texels & LEVEL_MASK);
        let above_the_rest = as_float((texels >> LEVEL_BITS) & LEVEL_MASK);
        let sheet = texels >> SIDE_SHIFT;
        let point = level(depth, self.levels);

        // A point that is above all the rest, and on a caster, can be on the texel's own sheet only.
        let top_side = fma(thickness(depth, self.convergence), 2.1 * self.levels[0], dark_below + 1.0);
        let is_clear_of_sheet = sheet.simd_eq(0) | sheet.simd_eq(sides) | point.simd_gt(top_side);
        Verdicts { dark: point.simd_lt(dark_below), lit: is_clear_of_sheet & point.simd_ge(above_the_rest) }
    }
}

#[inline(always)]
fn level<S: Simd>(depth: F<S>, [factor, offset]: [f32; 2]) -> F<S> {
    fma(depth, factor, offset).max(0.0)
}
