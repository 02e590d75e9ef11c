//! Files into scenes and models, with diagnostics for whatever was not taken as written.

mod budget;
mod choice;
mod deformable;
mod faces;
mod fans;
mod fault;
#[cfg(feature = "fbx")]
mod fbx;
mod files;
mod gltf;
mod look_up;
mod model_draft;
mod models;
mod mtl;
mod names;
mod numbers;
mod obj;
mod off;
mod open;
mod panoramas;
mod picture_files;
mod pictures;
mod ply;
mod reading;
mod rt;
mod script;
mod search;
mod source;
mod spelling;
mod stamp;
mod stl;
mod strangers;
mod stream;
mod sweep;
mod text;
#[cfg(feature = "3mf")]
mod three_mf;
mod transforms;
mod tree;

pub(crate) use choice::Choice;
pub(crate) use faces::MAX_MESH_COUNT;
pub(crate) use files::{Files, STANDARD_STREAM, confine_named_files};
pub(crate) use names::{EXTENSIONS, may_name_files, names_a_model, names_a_script};
pub(crate) use open::{open, with_its_line};
pub(crate) use panoramas::{PANORAMA_HELP, read_panorama};
pub(crate) use picture_files::MAX_PICTURE_SIDE;
pub(crate) use pictures::{read_pixels, read_texture};
pub(crate) use reading::{Content, Opened, Reading};
#[cfg(feature = "window")]
pub(crate) use rt::rewrite::{Change, FileLines, Values, rewrite};
pub(crate) use rt::text_of_stage;
pub use source::OpenError;
pub(crate) use source::Source;
pub(crate) use stamp::{Stamp, is_as_first_read, note_files_as_read};
pub(crate) use text::read_stream;
pub(crate) use transforms::{Photo, read_photos, text_of_photos};
