//! What the user reads: results on standard output, and messages and progress on standard error.

mod progress;
pub(super) mod report;
pub(super) mod result;
pub(super) mod terminal;

pub(super) use progress::Progress;
