//! Visible points as a light sees them, in chunks of sixteen under two levels of boxes.

use crate::base::simd::*;
use crate::engine::shadow::boxes::{Boxes, NO_SIDES, Rect};

/// Sixteen points. A lane that holds none has an infinite depth, so nothing lies before it.
#[derive(Clone, Copy, Default)]
pub(super) struct Chunk {
    pub x: Lanes<f32>,
    pub y: Lanes<f32>,
    pub depth: Lanes<f32>,
}

impl Chunk {
    /// The points that a caster may hide.
    #[inline(always)]
    pub fn behind<S: Simd>(&self, simd: S, caster: &Rect) -> u16 {
        bits(caster.hides(V3::new(self.x.load(simd), self.y.load(simd), self.depth.load(simd))))
    }
}

#[derive(Default)]
pub(super) struct ReceiverGrid {
    /// Blocks of sixteen chunks. Those past the last block are stale.
    pub chunks: Vec<[Chunk; LANES]>,
    /// The lanes of each chunk that hold a point, and those of them that no caster has hidden yet.
    present: Vec<[u16; LANES]>,
    pub lit: Vec<[u16; LANES]>,
    /// The boxes of each block's chunks.
    pub chunk_boxes: Vec<Boxes>,
    /// The boxes of sixteen blocks at a time.
    pub block_boxes: Vec<Boxes>,
    pub whole: Rect,
    /// No point that the view takes has a larger x or y.
    pub extent: f32,
    /// The mean area of a block's box.
    pub block_size: f32,
}

impl ReceiverGrid {
    #[inline(always)]
    pub fn clear(&mut self, extent: f32) {
        self.extent = extent;
        self.chunk_boxes.clear();
        self.present.clear();
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.chunk_boxes.len()
    }

    /// The chunks to fill in before [`Self::keep_block`].
    #[inline(always)]
    pub fn next_block(&mut self) -> &mut [Chunk; LANES] {
        let block = self.blocks();
        if self.chunks.len() == block {
            self.chunks.push(Default::default());
        }
        &mut self.chunks[block]
    }

    /// Adds the first `count` chunks of the next block.
    #[simd]
    #[inline(never)]
    pub fn keep_block<S: Simd>(&mut self, simd: S, count: usize) {
        let block = self.blocks();
        let nothing = splat(simd, f32::INFINITY);
        let chunks = &mut self.chunks[block];
        chunks[count..].iter_mut().for_each(|chunk| chunk.depth = Lanes([f32::INFINITY; LANES]));
        let mut sides = [[nothing; LANES]; 4];
        let mut depths = [nothing; LANES];
        let mut all_present = [0; LANES];
        for lane in 0..LANES {
            let (x, y) = (chunks[lane].x.load(simd), chunks[lane].y.load(simd));
            depths[lane] = chunks[lane].depth.load(simd);
            let present = depths[lane].simd_lt(nothing);
            all_present[lane] = bits(present);
            for side in 0..4 {
                sides[side][lane] = present.select(if side < 2 { x } else { y }, splat(simd, NO_SIDES[side]));
            }
        }
        self.present.push(all_present);
        self.chunk_boxes.push(Boxes::round_each(&sides, &depths));
    }

    /// Makes the upper boxes, once all blocks are in.
    #[simd]
    #[inline(never)]
    pub fn finish<S: Simd>(&mut self, simd: S) {
        self.lit.clone_from(&self.present);
        self.block_boxes.clear();
        for blocks in self.chunk_boxes.chunks(LANES) {
            self.block_boxes.push(round_boxes(simd, blocks));
        }
        let mut whole = Rect { sides: NO_SIDES, depth: f32::INFINITY };
        for boxes in &self.block_boxes {
            let [left, right, top, bottom] = &boxes.sides;
            let old = whole.sides;
            let (left, right) = (left.load(simd).reduce_min(), right.load(simd).reduce_max());
            let (top, bottom) = (top.load(simd).reduce_min(), bottom.load(simd).reduce_max());
            whole.sides = [left.min(old[0]), right.max(old[1]), top.min(old[2]), bottom.max(old[3])];
            whole.depth = boxes.depth.load(simd).reduce_min().min(whole.depth);
        }
        self.whole = whole;
        self.block_size = total_size(simd, &self.block_boxes) / self.blocks() as f32;
    }

    /// Leaves the dark points out of the depths of the boxes, so that casters pass over what is wholly in shadow.
    #[simd]
    #[inline(never)]
    pub fn retire_dark<S: Simd>(&mut self, simd: S) {
        let nothing = splat(simd, f32::INFINITY);
        for block in (0..self.blocks()).filter(|&block| self.lit[block] != self.present[block]) {
            let mut depths = [nothing; LANES];
            for ((depth, chunk), &lit) in depths.iter_mut().zip(&self.chunks[block]).zip(&self.lit[block]) {
                *depth = mask(simd, lit).select(chunk.depth.load(simd), nothing);
            }
            let depth = least_of_each(&depths);
            self.chunk_boxes[block].depth = depth.into();
            self.block_boxes[block / LANES].depth.0[block % LANES] = depth.reduce_min();
        }
    }

    /// The lanes of each of a block's chunks that are found to be in shadow.
    #[inline(always)]
    pub fn hidden(&self, block: usize) -> [u16; LANES] {
        std::array::from_fn(|chunk| self.present[block][chunk] & !self.lit[block][chunk])
    }

    /// The chunks of a block that have a lit point, and whose boxes a caster may hide.
    #[inline(always)]
    pub fn chunks_behind<S: Simd>(&self, simd: S, block: usize, caster: &Rect) -> Mask<S> {
        let open = fearless_simd::u16x16::load_array_ref(simd, &self.lit[block]).simd_ne(0).to_bitmask();
        self.chunk_boxes[block].behind(simd, caster) & mask(simd, open as u16)
    }

    /// How many chunks' boxes lie over an average place in the whole one.
    #[inline(always)]
    pub fn overlap<S: Simd>(&self, simd: S) -> f32 {
        let [width, height] = self.whole.size();
        total_size(simd, &self.chunk_boxes) / (width * height)
    }
}

#[inline(always)]
fn total_size<S: Simd>(simd: S, all: &[Boxes]) -> f32 {
    let mut sum = splat(simd, 0.0);
    for boxes in all {
        sum += boxes.sizes(simd);
    }
    sum.as_slice().iter().sum()
}

#[inline(always)]
fn round_boxes<S: Simd>(simd: S, boxes: &[Boxes]) -> Boxes {
    let nothing = splat(simd, f32::INFINITY);
    let (mut sides, mut depths) = ([[nothing; LANES]; 4], [nothing; LANES]);
    for lane in 0..LANES {
        for side in 0..4 {
            sides[side][lane] = match boxes.get(lane) {
                Some(boxes) => boxes.sides[side].load(simd),
                None => splat(simd, NO_SIDES[side]),
            };
        }
        if let Some(boxes) = boxes.get(lane) {
            depths[lane] = boxes.depth.load(simd);
        }
    }
    Boxes::round_each(&sides, &depths)
}
