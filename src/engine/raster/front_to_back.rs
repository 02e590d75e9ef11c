//! Walking a BVH from near to far, and passing over what is hidden already (Greene et al. 1993).

use super::depth::DepthBuffer;
use super::samples::Cells;
use super::{Footprint, Projection, Samples};
use crate::assets::mesh::BvhNode;
use crate::base::simd::*;

/// The children of a node as the camera sees them.
pub(super) struct Children<S: Simd> {
    /// Those that may cover a sample.
    pub visible: u16,
    cells: Cells<S>,
    nearest: F<S>,
}

impl<S: Simd> Children<S> {
    #[inline(always)]
    pub fn of(simd: S, node: &BvhNode, projection: &Projection, samples: &Samples) -> Self {
        Self::under(&projection.children(simd, node), node, samples)
    }

    /// From their footprints.
    #[inline(always)]
    pub fn under(footprint: &Footprint<S>, node: &BvhNode, samples: &Samples) -> Self {
        let (cells, over_samples) = samples.cells_under(footprint);
        Self { visible: node.children & bits(over_samples & samples.any_in(&cells)), cells, nearest: footprint.nearest }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub first: u32,
    pub is_leaf: bool,
    cells: [u32; 4],
    nearest: f32,
}

/// The children that wait, with the nearest of the last node on top.
#[derive(Default)]
pub(super) struct FrontToBack(Vec<Child>);

impl FrontToBack {
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, node: &BvhNode, children: &Children<S>, lanes: u16) {
        let floor = self.0.len();
        for lane in each_lane(lanes) {
            let child = Child {
                first: node.first[lane],
                is_leaf: node.leaves >> lane & 1 == 1,
                cells: children.cells.lane(lane),
                nearest: children.nearest[lane],
            };
            let mut at = self.0.len();
            self.0.push(child);
            while at > floor && self.0[at - 1].nearest > child.nearest {
                self.0[at] = self.0[at - 1];
                at -= 1;
            }
            self.0[at] = child;
        }
    }

    /// The next child that `buffer` does not hide.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S, buffer: &DepthBuffer, samples: &Samples) -> Option<Child> {
        loop {
            let child = self.0.pop()?;
            if !buffer.hides(simd, samples, child.cells, child.nearest) {
                return Some(child);
            }
        }
    }
}
