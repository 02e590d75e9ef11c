//! How a camera takes its view to the picture.

use serde::{Deserialize, Serialize};

use crate::scene::MAX_MAGNITUDE;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Projection {
    /// The field of view is in degrees, above 0 and below 180. Pixels are square.
    Perspective { fov: f64, across: Axis },
    /// The focal lengths, and the principal point from the top left, as shares of the picture's width and height.
    Intrinsics { focal: [f64; 2], centre: [f64; 2] },
    /// The length that the picture spans, and its width over its height if pixels are not square.
    Orthographic { span: f64, across: Axis, aspect: Option<f64> },
}

/// A side of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Axis {
    Width,
    Height,
}

impl Projection {
    /// With an angle in degrees over the picture's height, which is kept within what can be drawn.
    pub fn with_vertical_fov(degrees: f64) -> Self {
        Self::Perspective { fov: if degrees > 0.0 { degrees.clamp(1e-6, 179.0) } else { 45.0 }, across: Axis::Height }
    }

    /// Likewise, with parallel rays over this height.
    pub fn with_height(span: f64) -> Self {
        let span = if span.abs() > 0.0 { span.abs().clamp(MAX_MAGNITUDE.recip(), MAX_MAGNITUDE) } else { 1.0 };
        Self::Orthographic { span, across: Axis::Height, aspect: None }
    }

    /// From shares of the picture's sides. `None` where `f32` would no longer tell one pixel's ray from the next.
    pub fn calibrated(focal: [f64; 2], centre: [f64; 2]) -> Option<Self> {
        let is_sound =
            focal.iter().all(|share| (1e-3..=1e9).contains(share)) && centre.iter().all(|share| share.abs() <= 1e3);
        is_sound.then_some(Self::Intrinsics { focal, centre })
    }

    /// In degrees, if it is given so.
    pub fn fov(&self) -> Option<f64> {
        if let Self::Perspective { fov, .. } = self { Some(*fov) } else { None }
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self, Self::Orthographic { .. })
    }

    /// The factors that take x and y to the square from −1 to 1, and where the view's axis lies in that.
    pub(super) fn zoom_and_centre(&self, aspect: f64) -> ([f64; 2], [f64; 2]) {
        let both = |zoom: f64, across: Axis, aspect: f64| match across {
            Axis::Width => ([zoom, zoom * aspect], [0.0; 2]),
            Axis::Height => ([zoom / aspect, zoom], [0.0; 2]),
        };
        match *self {
            Self::Perspective { fov, across } => both(1.0 / (fov.to_radians() / 2.0).tan(), across, aspect),
            Self::Orthographic { span, across, aspect: own } => both(2.0 / span, across, own.unwrap_or(aspect)),
            Self::Intrinsics { focal, centre: [x, y] } => (focal.map(|it| 2.0 * it), [2.0 * x - 1.0, 1.0 - 2.0 * y]),
        }
    }
}
