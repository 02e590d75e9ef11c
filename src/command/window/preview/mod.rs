//! The window's pictures, drawn on a thread of their own: drafts while the view moves, and the finished one at rest.

mod outline;
mod pacing;
mod picture;
mod previewer;
mod worker;

pub(super) use picture::{Order, Picture, Progress};
pub(super) use previewer::Previewer;
#[cfg(test)]
pub(super) use previewer::finer_draft;
pub(super) use worker::Worker;
