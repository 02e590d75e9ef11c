//! Drawing one tile, from first sample to developed pixels.

mod canvas;
mod edges;
mod paths;
mod renderer;

pub(super) use paths::{PathRenderer, TracedTile};
pub(super) use renderer::{GoesOn, TileRenderer};
