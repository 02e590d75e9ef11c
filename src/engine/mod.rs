//! From a scene to pixels. The stages stand in the order of a frame, and each uses only those above it.

// Place the scene: once, and then for each view.
pub(crate) mod prepared;
pub(crate) mod world;

// Find what is seen.
pub(crate) mod trace;

pub(crate) mod raster;

// Find what is lit.
pub(crate) mod shadow;

// Colour it.
pub(crate) mod shade;

pub(crate) mod path;

pub(crate) mod lines;

// Do all that for each tile.
pub(crate) mod render;
