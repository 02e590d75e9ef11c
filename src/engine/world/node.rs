//! A node of the scene's BVH, in render space.

use once_cell::race::OnceBox;

use super::tessellation::MOST_SWELLING;
use super::{Detail, Instance, Style, View, marks};
use crate::assets::mesh::{Aabb, BvhNode, row_of};
use crate::base::simd::LANES;
use crate::engine::prepared::{SceneNode, Summary, feature};

/// The `first` of a leaf is the id of its instance: the index of this node times sixteen, plus the lane.
#[derive(Default)]
pub(crate) struct PlacedNode<'a> {
    pub boxes: BvhNode,
    /// The children that may hold solids which cast their own shadows, things that cast them by their triangles, and
    /// among those, things that let light through.
    pub solid_casters: u16,
    pub triangle_casters: u16,
    pub translucent_casters: u16,
    /// The children that hold anything which stops all light.
    pub opaque_casters: u16,
    pub(super) instances: [OnceBox<Instance<'a>>; LANES],
}

impl PlacedNode<'_> {
    pub(super) fn new(node: &SceneNode, index: u32, view: &View, style: &Style) -> Box<Self> {
        let mut placed = Box::<Self>::default();
        for (lane, child) in node.children.iter().enumerate().filter(|(_, child)| !child.is_empty()) {
            if node.leaves >> lane & 1 == 1 {
                placed.set_leaf(lane, index, child, view, style);
            } else {
                placed.set_child(lane, node.first[lane], child, view, style);
            }
        }
        placed
    }

    /// `index` is that of this node.
    pub(super) fn set_leaf(&mut self, lane: usize, index: u32, child: &Summary, view: &View, style: &Style) {
        self.set_child(lane, index * LANES as u32 + lane as u32, child, view, style);
        self.boxes.count[lane] = 1;
        self.boxes.leaves |= 1 << lane;
    }

    pub(super) fn set_child(&mut self, lane: usize, first: u32, child: &Summary, view: &View, style: &Style) {
        let [min, max] = [child.bounds.min, child.bounds.max].map(|corner| view.point(&corner));
        let mut swelling = (max - min) * if child.solids > 0 { MOST_SWELLING / 2.0 } else { 0.0 };
        if child.has(feature::MARKS) {
            swelling.add_scalar_mut(marks::reach(view, style, min.abs().sup(&max.abs()).norm()));
        }
        self.boxes.set_bounds(lane, &Aabb { min: row_of(min - swelling), max: row_of(max + swelling) });
        self.boxes.first[lane] = first;
        self.boxes.children |= 1 << lane;

        let shows_facets = matches!(style.detail, Detail::Segments(_));
        let is_translucent = child.has(style.translucent());
        let has_opaque = child.has_opaque(style.translucent());
        let by_triangles = (child.triangles > 0 && child.lacks != 0) || shows_facets || is_translucent;
        self.solid_casters |= u16::from(child.solids > 0 && !shows_facets && has_opaque) << lane;
        self.triangle_casters |= u16::from(by_triangles) << lane;
        self.translucent_casters |= u16::from(is_translucent) << lane;
        self.opaque_casters |= u16::from(has_opaque) << lane;
    }
}
