//! The large things that scenes share, each with what makes it quick to read.

pub(crate) mod environment;
pub(crate) mod mesh;
pub(crate) mod texture;
