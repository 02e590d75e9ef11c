//! The lights of a scene.

use serde::{Deserialize, Serialize};

use super::{Direction, Point, Rgb};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Light {
    pub kind: LightKind,
    /// A sun has none.
    pub position: Point,
    pub ratio: f32,
    pub colour: Rgb,
    /// Of a ball of light, which casts soft shadows. 0 for a point.
    pub radius: f64,
    /// If it fades as 1/d² whatever the settings say: the distance at which it ends, which may be infinite.
    pub range: Option<f64>,
    /// Its colour is linear light. Under the physically based model its ratio is glTF's intensity, and it fades.
    pub is_punctual: bool,
    /// Its line in the scene's file, or 0.
    pub line: usize,
}

/// A direction is the way that the light travels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
        Self { kind: LightKind::Point, position, ratio, colour, radius: 0.0, range: None, is_punctual: false, line: 0 }
    }

    /// Its direction is the way that the light travels.
    pub fn sun(direction: Direction, ratio: f32, colour: Rgb) -> Self {
        Self { kind: LightKind::Sun { direction }, ..Self::point(Point::origin(), ratio, colour) }
    }

    /// A sun's or a spot's.
    pub fn direction_mut(&mut self) -> Option<&mut Direction> {
        match &mut self.kind {
            LightKind::Point => None,
            LightKind::Spot { direction, .. } | LightKind::Sun { direction } => Some(direction),
        }
    }
}

/// The two are kept apart, since in path mode the ratio multiplies linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ambient {
    pub ratio: f32,
    pub colour: Rgb,
}
