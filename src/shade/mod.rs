//! How a surface answers light.

#[cfg(test)]
mod fixtures;
mod flight;
mod look;
mod optics;
mod paint;
mod phong;
mod polygons;
mod reach;
mod views;
mod whitted;

pub(crate) use flight::{FLIGHT_FIELDS, Flight, sky};
pub(crate) use look::Look;
pub(crate) use optics::{Split, kept_above};
pub(crate) use phong::Phong;
pub(crate) use reach::arriving;
pub use views::Show;
pub(crate) use views::Viewer;
pub(crate) use whitted::{Lighting, Whitted, toward};
