//! What the readers build meshes with, within limits of size and memory.

pub(super) mod budget;
pub(super) mod deformable;
pub(super) mod faces;
pub(super) mod fans;
mod sweep;
pub(super) mod tree;
pub(super) mod values;
