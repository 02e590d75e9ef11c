//! Work of many pictures: which frames an input has, which of them a job draws, and what their files are called.

mod fingerprint;
mod frames;
mod inputs;
mod list;
mod names;
mod rig;
mod shard;
mod spared;

pub(crate) use fingerprint::{fingerprint_of_flags, fingerprint_of_source};
pub(crate) use frames::{Reel, Shot};
pub(crate) use inputs::InputFile;
pub(crate) use list::read_list;
pub(crate) use names::{Claims, Pattern, beside, partial};
pub(crate) use rig::Rig;
pub(crate) use shard::Shard;
pub(crate) use spared::Spared;
