//! Why another program's picture of a scene differs from tessray's.

mod patches;
mod patterns;
mod readings;
mod tolerance;
mod verdict;

pub(crate) use patterns::Pattern;
pub(crate) use readings::Departure;
pub(crate) use verdict::{Comparison, compare};
