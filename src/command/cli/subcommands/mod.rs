//! The commands that have a name, each with its own flags.

pub(super) mod bench;
mod census;
pub(super) mod check;
pub(super) mod compare;
pub(super) mod info;
pub(super) mod manual;
pub(super) mod merge;
pub(super) mod probe;
