//! A reader for each format, and the way from a model's file to its own.

#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
pub(super) mod mtl;
mod obj;
mod off;
mod ply;
pub(super) mod rt;
pub(super) mod script;
mod stl;
#[cfg(feature = "3mf")]
mod three_mf;
pub(super) mod transforms_json;

use std::io;

use self::mtl::Definition;
use super::files::names::ModelFormat;
use super::model_draft::ModelDraft;
use super::reading::Request;
use crate::scene::Up;

pub(super) fn read_model(format: ModelFormat, request: &Request) -> io::Result<ModelDraft> {
    let Request { path, reading, .. } = *request;
    let plain = |faces| ModelDraft::of_faces(faces, vec![Definition::default()], path, reading);
    let mut draft = match format {
        ModelFormat::Obj => obj::read(path, reading, request.is_patterned),
        ModelFormat::Stl => plain(stl::read(&reading.files, path)?),
        ModelFormat::Off => plain(off::read(&reading.files, path)?),
        ModelFormat::Ply => ply::read(path, reading),
        ModelFormat::Gltf => return gltf::read(request),
        #[cfg(feature = "fbx")]
        ModelFormat::Fbx => return fbx::read(request),
        #[cfg(not(feature = "fbx"))]
        ModelFormat::Fbx => Err(super::fault::Fault::not_built("fbx").into()),
        #[cfg(feature = "3mf")]
        ModelFormat::ThreeMf => three_mf::read(path, reading),
        #[cfg(not(feature = "3mf"))]
        ModelFormat::ThreeMf => Err(super::fault::Fault::not_built("3mf").into()),
    }?;
    request.choice.check_against_plain_file()?;
    if matches!(format, ModelFormat::Stl | ModelFormat::ThreeMf) {
        draft.model.up = Up::Z;
    }
    Ok(draft)
}
