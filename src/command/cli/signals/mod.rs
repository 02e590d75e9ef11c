//! The signals that end a run, and what is done before it ends.

mod hang_up;
mod interrupt;

pub(super) use interrupt::Interrupt;
