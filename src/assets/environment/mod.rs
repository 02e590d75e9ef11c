//! The light from all round: a gradient, the built-in studio, or a picture. It is read sharply, blurred as a rough
//! surface blurs it, summed for matte ones, or sampled by its brightness.

mod distribution;
mod gradient;
mod harmonics;
mod light_map;
mod panorama;
mod prefilter;
mod sky;
mod sphere;
mod studio;
mod sun;
mod survey;
#[cfg(test)]
mod tests;

pub(crate) use distribution::Distribution;
pub(crate) use gradient::Gradient;
pub(crate) use panorama::Panorama;
pub(crate) use sky::{Sky, Surroundings};
pub(crate) use sphere::luminance;
