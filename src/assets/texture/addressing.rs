//! Which texels a coordinate stands for.

use serde::{Deserialize, Serialize};

/// What lies beyond a picture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wrap {
    /// The picture starts again.
    #[default]
    Repeat,
    /// The edge goes on.
    Clamp,
    /// Its mirror image follows.
    Mirror,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Addressing {
    /// Along u and v.
    pub wraps: [Wrap; 2],
    /// Texels that are larger than a pixel show as squares.
    pub is_nearest: bool,
}

impl Wrap {
    /// The same place in the pattern, as near to 0 as can be.
    #[inline(always)]
    pub(crate) fn reduced(self, at: f64) -> f64 {
        match self {
            Self::Repeat => at - at.floor(),
            Self::Clamp => at,
            Self::Mirror => at - 2.0 * (at / 2.0).floor(),
        }
    }
}

impl Addressing {
    pub fn clamped_if(is_clamped: bool) -> Self {
        Self { wraps: [if is_clamped { Wrap::Clamp } else { Wrap::Repeat }; 2], is_nearest: false }
    }

    pub fn is_clamped(&self) -> bool {
        self.wraps == [Wrap::Clamp; 2]
    }
}
