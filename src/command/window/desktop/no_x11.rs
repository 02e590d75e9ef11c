//! What stands in for `x11` on other systems.

use std::ffi::c_void;

use super::pointer::ButtonEvent;

/// What minifb reports for one notch of the wheel.
pub(super) const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 1.0 };

pub(crate) fn do_without_an_input_method() {}

pub(super) fn screen_size() -> Option<(u32, u32)> {
    None
}

pub(super) enum Buttons {}

impl Buttons {
    pub fn of(_: *mut c_void) -> Option<Self> {
        None
    }

    pub fn events(&mut self) -> impl Iterator<Item = ButtonEvent> {
        std::iter::empty()
    }
}
