//! What the window's editor can pick in a scene, and do to it.

mod item;
mod pose;

pub(crate) use item::Item;
pub(crate) use pose::{Edit, Pose};
