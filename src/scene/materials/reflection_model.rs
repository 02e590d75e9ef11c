//! Which reflection model a scene takes.

use serde::{Deserialize, Serialize};

/// How surfaces reflect light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Materials {
    /// Phong's model, with colours as they are written.
    #[default]
    Phong,
    /// glTF's physically based model, in linear light.
    Pbr,
}
