//! The window. Only `desktop` knows minifb, or needs a display.
//!
//! `desktop` turns input into an `action` or a gesture. The `editor` applies it to its `document` and its view, and
//! orders pictures from `preview`'s thread. `overlay` puts each picture and its captions on a `canvas`.

mod action;
mod canvas;
mod desktop;
mod document;
mod editor;
mod flight;
mod overlay;
mod preview;
#[cfg(test)]
mod tests;

pub(crate) use desktop::{Window, do_without_an_input_method, fitted_to_screen};
pub(crate) use document::{Document, Setup};
pub(crate) use editor::Editor;
pub(crate) use flight::fly_through;
