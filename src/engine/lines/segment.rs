//! An edge as the picture has it.

use std::ops::Range;

use nalgebra::{Matrix4, Vector4};

use crate::base::film::Region;
use crate::engine::world::View;
use crate::scene::Vector;

/// A segment is seen or hidden in steps of at most this many pixels.
const STEP: f32 = 1.5;

/// For each end: its x and y in pixels, and the rasterizer's depth, all of which are linear along it.
#[derive(Clone, Copy)]
pub(super) struct Segment([[f32; 3]; 2]);

impl Segment {
    pub fn steps(&self) -> u32 {
        let [from, to] = self.0;
        let [across, down] = [to[0] - from[0], to[1] - from[1]];
        ((across * across + down * down).sqrt() / STEP) as u32 + 1
    }

    /// The point at a share of its length.
    pub fn at(&self, share: f32) -> [f32; 3] {
        let [from, to] = self.0;
        [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
    }

    /// Its steps that may come within `reach` of a region.
    pub fn steps_near(&self, region: &Region, reach: f32) -> Range<u32> {
        let [from, to] = self.0;
        let (mut first, mut last) = (0f32, 1f32);
        for axis in 0..2 {
            let span = region.span(axis);
            let run = to[axis] - from[axis];
            let [low, high] = [span.start as f32 - reach, span.end as f32 + reach].map(|at| (at - from[axis]) / run);
            first = first.max(low.min(high));
            last = last.min(low.max(high));
        }
        let steps = self.steps();
        if first > last { 0..0 } else { (first * steps as f32) as u32..steps.min((last * steps as f32) as u32 + 1) }
    }
}

/// Clips edges to a picture with a margin (Liang and Barsky 1984), and projects them.
pub(super) struct Projector {
    pixels_from_render: Matrix4<f64>,
    /// A point p of render space is inside where plane · (p, 1) is not below 0.
    planes: [Vector4<f64>; 6],
}

impl Projector {
    pub fn new(view: &View, (width, height): (u32, u32), margin: f64) -> Self {
        const NEAREST: f64 = 1e-6;
        let pixels_from_render = view.pixels_from_render([0.0; 2]);
        let [x, y, w] = [0, 1, 3].map(|row| pixels_from_render.row(row).transpose());
        let planes = [
            view.forward.push(-f64::from(view.depths[0]).max(NEAREST)),
            (-view.forward).push(view.depths[1].min(f32::MAX).into()),
            x + w * margin,
            y + w * margin,
            w * (f64::from(width) + margin) - x,
            w * (f64::from(height) + margin) - y,
        ];
        Self { pixels_from_render, planes }
    }

    pub fn segment(&self, ends: [Vector; 2]) -> Option<Segment> {
        let [from, to] = ends.map(|end| end.push(1.0));
        let (mut first, mut last) = (0f64, 1f64);
        for plane in &self.planes {
            let [start, end] = [plane.dot(&from), plane.dot(&to)];
            match [start < 0.0, end < 0.0] {
                [true, true] => return None,
                [true, false] => first = first.max(start / (start - end)),
                [false, true] => last = last.min(start / (start - end)),
                [false, false] => {}
            }
        }
        let project = |share: f64| {
            let point = self.pixels_from_render * from.lerp(&to, share);
            (point.xyz() / point.w).cast::<f32>().into()
        };
        let ends: [[f32; 3]; 2] = [first, last].map(project);
        (first < last && ends.as_flattened().iter().all(|at| at.is_finite())).then_some(Segment(ends))
    }
}
