//! Answers for people: why a picture is black, how a pixel got its colour, why another program's picture differs, and
//! whether a model is sound.

mod blankness;
mod compare;
mod probe;
mod solidity;

pub(crate) use blankness::{Glance, notes_on_file, notes_on_picture};
pub(crate) use compare::{Comparison, Departure, Pattern, compare};
pub(crate) use probe::{Hit, LightTerms, Probe, probe};
pub(crate) use solidity::Solidity;
