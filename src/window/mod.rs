//! The window. Only `desktop` and `keyboard` know minifb, and only `desktop` and `x11` need a display.
//!
//! `keyboard` and `pointer` turn input into actions and gestures. The [`Editor`] applies them to its document and
//! its view, and orders pictures from the `worker`'s thread. `overlay` puts each picture and its captions on a
//! `canvas`.

mod action;
mod canvas;
mod desktop;
mod document;
mod editor;
mod flight;
mod free_name;
mod history;
mod keyboard;
mod loading;
mod navigation;
mod outline;
mod overlay;
mod pacing;
mod pointer;
mod preview;
mod rescue;
mod revision;
mod screen;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;
#[cfg(not(all(unix, not(target_os = "macos"))))]
#[path = "no_x11.rs"]
mod x11;

#[cfg(test)]
mod tests;
mod watch;
mod worker;

pub(crate) use desktop::Window;
pub(crate) use document::Document;
pub(crate) use editor::Editor;
pub(crate) use flight::fly_through;
pub(crate) use loading::Setup;
pub(crate) use screen::fitted_to_screen;
pub(crate) use x11::do_without_an_input_method;
