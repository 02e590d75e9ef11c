//! The user's choice of how a file is lit.

use super::{Environment, Materials};

/// What the user asks of any file, over what the file says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lighting {
    pub materials: Option<Materials>,
    pub environment: Environment,
    /// Multiplies a bare model's own lights, in place of metering them.
    pub light_strength: Option<f64>,
}

impl Lighting {
    /// For a file that would take `usual`.
    pub fn materials_for(&self, usual: Materials) -> Materials {
        self.materials.unwrap_or(if self.environment.sky.is_some() { Materials::Pbr } else { usual })
    }
}
