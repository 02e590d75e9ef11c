//! Making a scene of a bare model: a camera that frames it, and lights that show it.

mod framing;
mod lights;
mod options;
mod own_lights;
mod specks;
mod stage;
mod sweep;
mod visible;

pub(crate) use lights::{STAGE_AMBIENT, stage_lights, studio_turn};
pub(crate) use options::{Side, Staging};
pub(crate) use own_lights::metered;
pub(crate) use stage::{Stage, unstaged};
