//! The `tessray` command and its window. The library uses nothing of this.

mod batch;
pub mod cli;
mod explain;
#[cfg(feature = "window")]
mod window;
