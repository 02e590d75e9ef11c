//! Pictures, animations and region files, and writing them without harming what was there.

#[cfg(feature = "cli")]
mod animation;
mod deflate;
mod filter;
mod format;
#[cfg(feature = "cli")]
pub(crate) mod lettering;
#[cfg(feature = "cli")]
mod merge;
#[cfg(feature = "cli")]
mod palette;
#[cfg(feature = "cli")]
mod passes;
mod pixels;
#[cfg(feature = "cli")]
mod record;
mod replace;
mod saving;
#[cfg(feature = "cli")]
mod sheet;
mod strips;
#[cfg(feature = "cli")]
mod terminal;

pub use format::ImageFormat;
pub(crate) use replace::replace_file;
#[cfg(feature = "cli")]
pub(crate) use {
    animation::{Animated, Animation},
    merge::{MergeError, Mosaic},
    passes::{Pass, PassFormat},
    record::Record,
    replace::Draft,
    sheet::{Cell, Sheet},
    terminal::Protocol,
};
