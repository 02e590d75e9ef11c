//! What to draw, and how.

mod choices;
mod limits;
mod style;

pub use choices::{Mode, Settings, Shading};
pub(crate) use limits::{BOUNCES, MARK_SIZES, MOST_PIXELS, SAMPLES, SEGMENTS, SIDES, STOPS, is_positive};
