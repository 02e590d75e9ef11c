//! Why a picture cannot be drawn.

use std::fmt;

/// Why a picture cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenderError {
    /// A side is 0 or above 65,536, or there are more than 2^28 pixels.
    Size,
    /// The number of samples is 0 or above 65,536.
    Samples,
    /// The number of segments is below 3 or above 2,048.
    Segments,
    /// The number of bounces is above 65,536.
    Bounces,
    /// The exposure is not from −64 to 64 stops.
    Exposure,
    /// The clamp is not a finite number above 0.
    Clamp,
    /// The distance of the falloff is not a finite number above 0.
    Falloff,
    /// The scene has no camera of that number.
    NoSuchCamera,
    /// `TESSRAY_SIMD` names no vector level.
    SimdLevel,
    /// There is no memory for the picture.
    OutOfMemory,
    /// The caller broke off the drawing.
    Cancelled,
    /// The camera was given a number that it does not allow. [`Camera::check`](crate::Camera::check) says which.
    Camera,
    /// The region has no pixel, or reaches outside the picture.
    Region,
    /// The size of points or the width of lines is not from 0.5 to 256 pixels.
    MarkSize,
    /// The distance of ambient occlusion is not a finite number above 0.
    Occlusion,
    /// The crease of the edges is not from 0 to 180 degrees.
    Crease,
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Size => "a picture has 1 to 65,536 pixels a side, and at most 2^28 in all",
            Self::Samples => "a pixel takes 1 to 65,536 samples",
            Self::Segments => "a curved shape takes 3 to 2,048 segments",
            Self::Bounces => "a ray takes at most 65,536 bounces",
            Self::Exposure => "the exposure is from -64 to 64 stops",
            Self::Clamp => "the clamp is a finite number above 0",
            Self::Falloff => "the distance of the falloff is a finite number above 0",
            Self::NoSuchCamera => "the scene has no camera of that number",
            Self::Camera => "the camera was given a number that it does not allow",
            Self::Region => "a region has at least one pixel, and lies within the picture",
            Self::MarkSize => "points and lines are from 0.5 to 256 pixels wide",
            Self::Occlusion => "the distance of ambient occlusion is a finite number above 0",
            Self::Crease => "a crease is from 0 to 180 degrees",
            Self::SimdLevel => "TESSRAY_SIMD must be avx512, avx2, sse4, neon or portable",
            Self::OutOfMemory => "there is not enough memory for a picture of this size",
            Self::Cancelled => "the drawing was cancelled",
        })
    }
}

impl std::error::Error for RenderError {}
