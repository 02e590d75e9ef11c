//! Beams that hold all the shadow rays of a block of points (Amanatides 1984).

use super::{GroupBounds, Receivers};
use crate::assets::mesh::{BvhNode, Solid};
use crate::base::simd::*;
use crate::engine::world::{Light, PlacedSolid};

/// Room for rounding, as a share of a distance.
const ROUNDING: f32 = 2e-6;

/// A light this far off is too far to measure from.
const FAR: f64 = 1024.0;

/// Sixteen balls.
#[derive(Clone, Copy)]
pub(super) struct Balls<S: Simd> {
    pub centre: V3<S>,
    pub radius: F<S>,
}

impl<S: Simd> Balls<S> {
    #[inline(always)]
    pub fn round_boxes(simd: S, centre: &[Lanes<f32>; 3], half_size: &[Lanes<f32>; 3]) -> Self {
        Self { centre: V3::load(simd, centre), radius: V3::load(simd, half_size).length() }
    }

    /// The one ball, in every lane, that holds all the blocks of a group.
    #[inline(always)]
    fn round_group(simd: S, group: &GroupBounds) -> Self {
        let centre = V3::load(simd, &group.centre);
        let half_size = V3::load(simd, &group.half_size);
        let (low, high) = V3::extremes(centre - half_size, centre + half_size, mask(simd, group.filled));
        Self { centre: (low + high) * splat(simd, 0.5), radius: (high - low).length() * 0.5 }
    }
}

/// Sixteen cones, cut off at both ends. A cosine of −1 with a sine of 0 holds every direction.
#[derive(Clone, Copy)]
pub(super) struct Beams<S: Simd> {
    start: V3<S>,
    /// The radius at the start.
    width: F<S>,
    axis: V3<S>,
    sine: F<S>,
    cosine: F<S>,
    length: F<S>,
}

/// The beams of the blocks of a group, and in every lane the one beam that holds them all.
pub(super) struct GroupBeams<S: Simd> {
    pub blocks: Beams<S>,
    whole: Beams<S>,
}

impl<S: Simd> GroupBeams<S> {
    #[inline(always)]
    pub fn new(simd: S, light: &Light, group: &GroupBounds, first_block: usize, receivers: Receivers) -> Self {
        let lamp = V3::splat(simd, light.place);
        let balls = Balls::round_boxes(simd, &group.centre, &group.half_size);
        if light.position.amax() < FAR {
            let blocks = Beams::from_light(lamp, balls, group.filled, first_block, receivers);
            return Self { blocks, whole: blocks.union(mask(simd, group.filled)) };
        }
        Self {
            blocks: Beams::toward_light(lamp, balls),
            whole: Beams::toward_light(lamp, Balls::round_group(simd, group)),
        }
    }

    /// For a light that has a size.
    #[inline(always)]
    pub fn soft(simd: S, light: &Light, group: &GroupBounds) -> Self {
        Self {
            blocks: Beams::toward_ball(light, Balls::round_boxes(simd, &group.centre, &group.half_size)),
            whole: Beams::toward_ball(light, Balls::round_group(simd, group)),
        }
    }

    /// The lanes of a node whose boxes the whole beam may touch.
    #[inline(always)]
    pub fn touch_children(&self, simd: S, node: &BvhNode) -> u16 {
        bits(self.whole.touch_balls(Balls::round_boxes(simd, &node.centre, &node.half_size)))
    }
}

impl<S: Simd> Beams<S> {
    /// Cones with their tips at the light and these sines, except that wide ones hold everything.
    #[inline(always)]
    fn cones(lamp: V3<S>, axis: V3<S>, sine: F<S>, length: F<S>) -> Self {
        let simd = sine.simd;
        let is_narrow = sine.simd_lt(0.95);
        let sine = is_narrow.select(sine + ROUNDING, splat(simd, 0.0));
        let cosine = is_narrow.select(fma(-sine, sine, 1.0).sqrt(), splat(simd, -1.0));
        Self { start: lamp, width: lamp.abs().largest() * ROUNDING, axis, sine, cosine, length }
    }

    /// A cone round the ball of each of the `filled` blocks.
    #[inline(always)]
    fn from_light(
        lamp: V3<S>,
        Balls { centre, radius }: Balls<S>,
        filled: u16,
        first_block: usize,
        receivers: Receivers,
    ) -> Self {
        // A block that looks wider than this reaches far in depth, as at the horizon, and its box says little.
        const WIDE: f32 = 0.1;
        let simd = radius.simd;
        let distance = (centre - lamp).length().max(f32::MIN_POSITIVE);
        let mut axis = (centre - lamp).unit();
        let mut sine = radius / distance;

        // Bound such a block by the directions of its points instead.
        for block in each_lane(filled & bits(sine.simd_gt(WIDE))) {
            let mut low = V3::splat(simd, [1.0; 3]);
            let mut high = V3::splat(simd, [-1.0; 3]);
            for packet in receivers.block(first_block + block) {
                let seen = mask(simd, receivers.seen[packet]);
                let direction = (receivers.points(simd, packet) - lamp).unit();
                (low, high) = (low.min(direction).or(seen, low), high.max(direction).or(seen, high));
            }
            let (low, high) = V3::extremes(low, high, Mask::splat(simd, true));
            let only = mask(simd, 1 << block);
            axis = (low + high).unit().or(only, axis);
            sine = only.select(((high - low).length_squared() / (low + high).length_squared().max(1e-9)).sqrt(), sine);
        }
        Self::cones(lamp, axis, sine, distance + radius)
    }

    /// A cylinder from each ball to the light.
    #[inline(always)]
    fn toward_light(lamp: V3<S>, Balls { centre, radius }: Balls<S>) -> Self {
        Self {
            start: centre,
            width: fma(centre.abs().largest(), ROUNDING, radius),
            axis: (lamp - centre).unit(),
            sine: splat(radius.simd, 0.0),
            cosine: splat(radius.simd, 1.0),
            length: (lamp - centre).length(),
        }
    }

    /// From each ball to a light that has a size.
    #[inline(always)]
    pub fn toward_ball(light: &Light, balls: Balls<S>) -> Self {
        let simd = balls.radius.simd;
        let cylinders = Self::toward_light(V3::splat(simd, light.place), balls);
        let sine = splat(simd, light.radius) / cylinders.length.max(f32::MIN_POSITIVE);
        let cones = Self::cones(balls.centre, cylinders.axis, sine, cylinders.length + light.radius);
        Self { width: cylinders.width, ..cones }
    }

    /// The one cone, in every lane, that holds those of the chosen lanes. They have one tip.
    #[inline(always)]
    fn union(&self, chosen: Mask<S>) -> Self {
        let simd = self.sine.simd;
        let zero = splat(simd, 0.0);

        // A sum of lanes rounds differently on each level; their least and greatest do not.
        let (low, high) = V3::extremes(self.axis, self.axis, chosen);
        let axis = (low + high).unit();

        // Add each cone's own angle to that between the axes.
        let (sine, cosine) = (axis.cross(self.axis).length(), axis.dot(self.axis));
        let is_acute =
            fma(cosine, self.cosine, -(sine * self.sine)).simd_gt(0.0) & self.cosine.min(cosine).simd_gt(0.0);
        let sines = is_acute.select(fma(sine, self.cosine, cosine * self.sine), splat(simd, 1.0));
        let widest = splat(simd, chosen.select(sines, zero).reduce_max());
        Self::cones(self.start, axis, widest, splat(simd, chosen.select(self.length, zero).reduce_max()))
    }

    /// Whether each beam may touch the ball in its lane.
    #[inline(always)]
    pub fn touch_balls(&self, Balls { centre, radius }: Balls<S>) -> Mask<S> {
        let offset = centre - self.start;
        let (along, across) = (offset.dot(self.axis), offset.cross(self.axis).length());
        let radius = fma(along.abs() + across, ROUNDING, radius + self.width);
        let is_ahead = along.simd_ge(-radius) | self.cosine.simd_lt(0.0);
        is_ahead & fma(across, self.cosine, -(along * self.sine)).simd_le(radius) & along.simd_le(self.length + radius)
    }

    #[inline(always)]
    pub fn touch_solid(&self, shape: &PlacedSolid) -> Mask<S> {
        let simd = self.sine.simd;
        let centre = V3::splat(simd, shape.centre.cast::<f32>());
        let touch_ball = self.touch_balls(Balls { centre, radius: splat(simd, shape.bounding_radius as f32) });
        if shape.solid == Solid::Sphere {
            return touch_ball;
        }

        // Does each axis pass the solid's within the radius of both?
        let offset = centre - self.start;
        let along = (offset.length() + shape.bounding_radius as f32).min(self.length);
        let reach = fma(along, self.sine + ROUNDING, self.width + shape.radius as f32);
        let normal = self.axis.cross(V3::splat(simd, shape.axis.normalize().cast::<f32>()));
        let gap = normal.dot(offset);
        touch_ball
            & ((gap * gap).simd_le(reach * reach * (normal.length_squared() + ROUNDING)) | self.cosine.simd_lt(0.0))
    }
}
