//! The lights of a scene.

use super::{Direction, Point, Rgb};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Light {
    pub kind: LightKind,
    /// A sun has none.
    pub position: Point,
    pub ratio: f32,
    pub colour: Rgb,
    /// Of a ball of light, which casts soft shadows. 0 for a point.
    pub radius: f64,
    /// Its line in the scene's file, or 0.
    pub line: usize,
}

/// A direction is the way that the light travels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LightKind {
    Point,
    /// Whole within the `inner` angle from its axis, and gone at the `outer`. Both are in degrees.
    Spot {
        direction: Direction,
        inner: f64,
        outer: f64,
    },
    Sun {
        direction: Direction,
    },
}

impl Light {
    pub fn point(position: Point, ratio: f32, colour: Rgb) -> Self {
        Self { kind: LightKind::Point, position, ratio, colour, radius: 0.0, line: 0 }
    }
}

/// The two are kept apart, since in path mode the ratio multiplies linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ambient {
    pub ratio: f32,
    pub colour: Rgb,
}
