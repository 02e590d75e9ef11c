//! The patterns on a surface: its colour, normal and opacity at each point.

mod apply;
mod chart;
mod checker;
mod colour_maps;
mod meshes;
mod relief;
mod shapes;
mod spots;
#[cfg(test)]
mod tests;
mod tint;

pub(super) use apply::apply;
pub(super) use colour_maps::ColourMaps;
pub(super) use tint::Tint;
