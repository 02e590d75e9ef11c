//! What a model has besides its meshes: cameras, lights, and the clips that move them all.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Part;
use crate::scene::{Camera, Light};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clip {
    pub name: String,
    pub seconds: f64,
}

/// A model at one moment, in its own coordinates.
#[derive(Default)]
pub(crate) struct Posed {
    pub parts: Vec<Part>,
    pub cameras: Vec<Camera>,
    pub lights: Vec<Light>,
}

/// A model's nodes and skins, with one clip.
pub(crate) trait Rig: Send + Sync + RefUnwindSafe {
    /// At a time of the clip, or at rest. It has the same cameras at any time.
    fn pose(&self, seconds: Option<f64>) -> Posed;
}

#[derive(Clone)]
pub(crate) struct Motion {
    pub rig: Arc<dyn Rig>,
    /// The length of the clip, and the time in it that the model shows.
    pub seconds: f64,
    pub now: f64,
}

impl Motion {
    /// So many that a loop repeats none.
    pub fn frames(&self, per_second: f64) -> usize {
        ((self.seconds * per_second).round() as usize).max(1)
    }
}
