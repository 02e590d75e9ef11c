//! Files into scenes and models, with diagnostics for whatever was not taken as written.
//!
//! `open` hands a file to one of the `readers`, of which each format has one. They share the other four folders:
//! `files` finds and opens, `text` reads words and numbers, `building` makes meshes, and `pictures` decodes.

mod building;
mod choice;
mod fault;
mod files;
mod model_draft;
mod open;
mod open_error;
mod pictures;
mod readers;
mod reading;
mod source;
mod spelling;
mod strangers;
mod text;

pub(crate) use building::faces::{MAX_MESH_COUNT, line_corners, point_corners};
pub(crate) use choice::Choice;
pub(crate) use files::names::{EXTENSIONS, folder_of, may_name_files, names_a_model, names_a_script};
pub(crate) use files::stamp::{Stamp, is_as_first_read, note_files_as_read};
pub(crate) use files::{Files, STANDARD_STREAM, confine_named_files};
pub(crate) use open::open;
pub use open_error::OpenError;
pub(crate) use pictures::decoding::MAX_PICTURE_SIDE;
pub(crate) use pictures::panoramas::{PANORAMA_HELP, read_panorama};
pub(crate) use pictures::{read_pixels, read_texture};
#[cfg(feature = "window")]
pub(crate) use readers::rt::rewrite::{Change, FileLines, Values, rewrite};
pub(crate) use readers::rt::text_of_stage;
pub(crate) use readers::transforms_json::{Photo, read_photos, text_of_photos};
pub(crate) use reading::{Content, Opened, Reading};
pub(crate) use source::Source;
pub(crate) use spelling::nearest;
pub(crate) use text::excerpts::with_its_line;
pub(crate) use text::read_stream;
