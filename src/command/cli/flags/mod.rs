//! The flags that several commands share, from how they are typed to the settings that they stand for.
//!
//! The doc comments of flags are the text of `--help`.

pub(super) mod choices;
pub(super) mod idle;
mod job;
mod render;
pub(super) mod settings;
mod threads;
pub(super) mod values;

pub(super) use job::{JobArgs, PoseArgs, ReadingArgs};
pub(super) use render::RenderArgs;
pub(super) use threads::ThreadArgs;
