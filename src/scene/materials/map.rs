//! How a picture lies on a surface.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::assets::texture::{Addressing, Texture};

/// A picture on a surface, read at `coordinates × scale + offset`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Map {
    #[serde(with = "crate::scene::sharing")]
    pub texture: Arc<Texture>,
    pub scale: [f32; 2],
    pub offset: [f32; 2],
    /// If it is turned: how much of v is added to u, and of u to v.
    pub skew: [f32; 2],
    /// Which of a mesh's sets of coordinates it takes.
    pub set: u8,
    pub addressing: Addressing,
}

impl Map {
    pub fn new(texture: Arc<Texture>) -> Self {
        Self { texture, scale: [1.0; 2], offset: [0.0; 2], skew: [0.0; 2], set: 0, addressing: Addressing::default() }
    }

    /// Whether each of its texels lies just where one of the other's does.
    pub fn lies_like(&self, other: &Self) -> bool {
        (self.scale, self.offset, self.skew) == (other.scale, other.offset, other.skew)
            && (self.set, self.addressing, self.texture.size()) == (other.set, other.addressing, other.texture.size())
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texture, &other.texture) && self.lies_like(other)
    }
}
