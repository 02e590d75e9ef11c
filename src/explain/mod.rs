//! Answers for people: why a picture is black, how a pixel got its colour, why another program's picture differs, and
//! whether a model is sound.

mod compare;
mod darkness;
mod glance;
mod notes;
mod outlook;
mod probe;
mod solidity;

pub(crate) use compare::{Comparison, Pattern, Readings, compare};
pub(crate) use darkness::{causes_of_blankness, dark_picture};
pub(crate) use glance::Glance;
pub(crate) use notes::notes;
pub(crate) use probe::{Hit, LightTerms, Probe, probe};
pub(crate) use solidity::Solidity;
