//! Finding the solids that may lie between a light and a block of visible points.

use std::ops::ControlFlow;

use super::Receivers;
use super::blocker::{Candidates, darken};
use super::traced::darken_by_rays;
use crate::mesh::Solid;
use crate::simd::*;
use crate::trace::Pending;
use crate::world::{Lamp, SolidCaster, World};

/// Room for rounding, as a share of the distance from the light.
const ROUNDING: f32 = 2e-6;

/// Tracing the rays of a block takes about as long as testing it against this many solids.
const CROWD: u32 = 128;

/// Sixteen cones with their tips at the light. A cosine of −1 with a sine of 0 holds every direction.
#[derive(Clone, Copy)]
struct Beams<S: Simd> {
    axis: V3<S>,
    sine: F<S>,
    cosine: F<S>,
    length: F<S>,
}

impl<S: Simd> Beams<S> {
    /// Cones with these sines, except that wide ones hold everything.
    #[inline(always)]
    fn new(axis: V3<S>, sine: F<S>, length: F<S>) -> Self {
        let (simd, narrow) = (sine.simd, sine.simd_lt(0.95));
        let sine = narrow.select(sine + ROUNDING, splat(simd, 0.0));
        Self { axis, sine, cosine: narrow.select(fma(-sine, sine, 1.0).sqrt(), splat(simd, -1.0)), length }
    }

    /// The one cone, in every lane, that holds those of the chosen lanes.
    #[inline(always)]
    fn union(&self, chosen: Mask<S>) -> Self {
        let (simd, zero) = (self.sine.simd, splat(self.sine.simd, 0.0));
        // A sum of lanes rounds differently on each level; their least and greatest do not.
        let (low, high) =
            extremes(self.axis.or(chosen, V3::splat(simd, [1.0; 3])), self.axis.or(chosen, V3::splat(simd, [-1.0; 3])));
        let axis = (V3::splat(simd, low) + V3::splat(simd, high)).unit();
        let (sine, cosine) = (axis.cross(self.axis).length_squared().sqrt(), axis.dot(self.axis));
        let acute = fma(cosine, self.cosine, -(sine * self.sine)).simd_gt(0.0) & self.cosine.min(cosine).simd_gt(0.0);
        let widest = acute.select(fma(sine, self.cosine, cosine * self.sine), splat(simd, 1.0));
        Self::new(
            axis,
            splat(simd, chosen.select(widest, zero).reduce_max()),
            splat(simd, chosen.select(self.length, zero).reduce_max()),
        )
    }

    /// Whether each cone may touch the ball in its lane, whose centre is given from the light.
    #[inline(always)]
    fn touch_balls(&self, centre: V3<S>, radius: F<S>) -> Mask<S> {
        let (along, across) = (centre.dot(self.axis), centre.cross(self.axis).length_squared().sqrt());
        let radius = fma(along.abs() + across, ROUNDING, radius);
        fma(across, self.cosine, -(along * self.sine)).simd_le(radius) & along.simd_le(self.length + radius)
    }

    /// Whether each cone may come within `radius` of a line, of which `point` is given from the light.
    #[inline(always)]
    fn touch_line(&self, point: V3<S>, direction: V3<S>, radius: F<S>) -> Mask<S> {
        let (normal, reach) = (self.axis.cross(direction), fma(self.length, self.sine + ROUNDING, radius));
        let gap = normal.dot(point);
        (gap * gap).simd_le(reach * reach * (normal.length_squared() + ROUNDING)) | self.cosine.simd_lt(0.0)
    }

    #[inline(always)]
    fn touch_solid(&self, shape: &SolidCaster, light: &Lamp) -> Mask<S> {
        let (simd, scale) = (self.sine.simd, shape.placement.scale.cast::<f32>());
        let centre = V3::splat(simd, (shape.placement.translation.coords - light.position).cast::<f32>());
        if shape.solid == Solid::Sphere {
            return self.touch_balls(centre, splat(simd, scale.x));
        }
        let axis = V3::splat(simd, shape.placement.rotation.matrix().column(2).into_owned().cast::<f32>());
        self.touch_balls(centre, splat(simd, scale.xz().norm())) & self.touch_line(centre, axis, splat(simd, scale.x))
    }
}

#[inline(always)]
fn extremes<S: Simd>(low: V3<S>, high: V3<S>) -> ([f32; 3], [f32; 3]) {
    (
        [low.x.reduce_min(), low.y.reduce_min(), low.z.reduce_min()],
        [high.x.reduce_max(), high.y.reduce_max(), high.z.reduce_max()],
    )
}

/// The boxes round sixteen blocks of points.
struct Group {
    low: [Lanes<f32>; 3],
    high: [Lanes<f32>; 3],
    /// The blocks that hold any point.
    filled: u16,
}

#[derive(Default)]
pub(super) struct Blocks {
    groups: Vec<Group>,
    nodes: Vec<u32>,
    /// The instances that the beams of one group touch, and which blocks do.
    touched: Vec<(u32, u16)>,
    candidates: Candidates,
    stack: Vec<Pending>,
}

impl Blocks {
    #[simd]
    pub fn bound<S: Simd>(&mut self, simd: S, receivers: Receivers) {
        self.groups.clear();
        for first_block in (0..receivers.blocks()).step_by(LANES) {
            let (mut lows, mut highs) = ([[splat(simd, f32::MAX); LANES]; 3], [[splat(simd, f32::MIN); LANES]; 3]);
            for (lane, block) in (first_block..receivers.blocks()).take(LANES).enumerate() {
                let (mut low, mut high) = (V3::splat(simd, [f32::MAX; 3]), V3::splat(simd, [f32::MIN; 3]));
                for packet in receivers.block(block) {
                    let seen = mask(simd, receivers.seen[packet]);
                    let point = V3::load(simd, &receivers.surfaces[packet].point);
                    (low, high) = (low.min(point).or(seen, low), high.max(point).or(seen, high));
                }
                (lows[0][lane], lows[1][lane], lows[2][lane]) = (low.x, low.y, low.z);
                (highs[0][lane], highs[1][lane], highs[2][lane]) = (high.x, high.y, high.z);
            }
            let low = V3::new(least_of_each(&lows[0]), least_of_each(&lows[1]), least_of_each(&lows[2]));
            let high = V3::new(greatest_of_each(&highs[0]), greatest_of_each(&highs[1]), greatest_of_each(&highs[2]));
            let (filled, origin) = (low.x.simd_le(high.x), V3::splat(simd, [0.0; 3]));
            let (low, high) = (low.or(filled, origin).stored(), high.or(filled, origin).stored());
            self.groups.push(Group { low, high, filled: bits(filled) });
        }
    }

    /// Darkens the points that a solid hides from the light.
    #[simd]
    pub fn cast<S: Simd>(&mut self, simd: S, world: &World, light: &Lamp, receivers: Receivers, dark: &mut [u16]) {
        let lamp = V3::splat(simd, light.position.cast::<f32>());
        for (group, first_block) in (0..self.groups.len()).zip((0..).step_by(LANES)) {
            let filled = self.groups[group].filled;
            if filled == 0 {
                continue;
            }
            let beams = block_beams(&self.groups[group], lamp, first_block, receivers);
            if self.find_solids(world, light, &beams, filled).is_break() {
                for block in each_lane(filled) {
                    darken_by_rays(simd, (world, lamp), first_block + block, receivers, (dark, &mut self.stack));
                }
                continue;
            }
            for &(index, blocks) in &self.touched {
                let Some(shape) = world.instances[index as usize].solid_seen_from_outside() else { continue };
                let results = (&mut *dark, &mut self.candidates);
                darken(simd, (shape, index, light), (first_block, blocks), receivers, results);
            }
        }
    }

    /// Lists the solids that the `filled` beams touch, but gives up on a crowd of them.
    #[inline(always)]
    fn find_solids<S: Simd>(&mut self, world: &World, light: &Lamp, beams: &Beams<S>, filled: u16) -> ControlFlow<()> {
        let simd = beams.sine.simd;
        let (lamp, whole) = (V3::splat(simd, light.position.cast::<f32>()), beams.union(mask(simd, filled)));
        let mut pairs = 0;
        self.touched.clear();
        self.nodes.clear();
        self.nodes.push(0);
        while let Some(index) = self.nodes.pop() {
            let node = &world.tree.nodes[index as usize];
            let radius = V3::load(simd, &node.reach).length_squared().sqrt();
            let touched = node.children & bits(whole.touch_balls(V3::load(simd, &node.centre) - lamp, radius));
            self.nodes.extend(each_lane(touched & !node.leaves).map(|lane| node.first[lane]));
            for lane in each_lane(touched & node.leaves) {
                let index = world.instance_at(node.first[lane]);
                let Some(shape) = world.instances[index].solid_seen_from_outside() else { continue };
                let blocks = filled & bits(beams.touch_solid(shape, light));
                if blocks != 0 {
                    self.touched.push((index as u32, blocks));
                    pairs += blocks.count_ones();
                }
            }
            if pairs > CROWD * filled.count_ones() {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}

/// A cone round each block of a group.
#[inline(always)]
fn block_beams<S: Simd>(group: &Group, lamp: V3<S>, first_block: usize, receivers: Receivers) -> Beams<S> {
    // A block that looks wider than this reaches far in depth, as at the horizon, and its box says little.
    const WIDE: f32 = 0.1;
    let simd = lamp.x.simd;
    let (low, high) = (V3::load(simd, &group.low), V3::load(simd, &group.high));
    let (centre, radius) = ((low + high) * splat(simd, 0.5) - lamp, (high - low).length_squared().sqrt() * 0.5);
    let distance = centre.length_squared().sqrt().max(f32::MIN_POSITIVE);
    let (mut axis, mut sine) = (centre.unit(), radius / distance);
    for block in each_lane(group.filled & bits(sine.simd_gt(WIDE))) {
        let (mut low, mut high) = (V3::splat(simd, [1.0; 3]), V3::splat(simd, [-1.0; 3]));
        for packet in receivers.block(first_block + block) {
            let seen = mask(simd, receivers.seen[packet]);
            let direction = (V3::load(simd, &receivers.surfaces[packet].point) - lamp).unit();
            (low, high) = (low.min(direction).or(seen, low), high.max(direction).or(seen, high));
        }
        let (low, high) = extremes(low, high);
        let (low, high) = (V3::splat(simd, low), V3::splat(simd, high));
        let only = mask(simd, 1 << block);
        axis = (low + high).unit().or(only, axis);
        sine = only.select(((high - low).length_squared() / (low + high).length_squared().max(1e-9)).sqrt(), sine);
    }
    Beams::new(axis, sine, distance + radius)
}
