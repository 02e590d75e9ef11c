//! Answers for people: why a picture is black, and how a pixel got its colour.

mod notes;
mod outlook;
mod probe;

pub(crate) use notes::{notes, shows_nothing};
pub(crate) use probe::{Hit, LightTerms, Probe, probe};
