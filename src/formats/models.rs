//! A model's file, to the reader of its format.

use std::io;

use super::model_draft::ModelDraft;
use super::mtl::Definition;
use super::names::ModelFormat;
use super::reading::Request;
use super::{gltf, obj, off, ply, stl};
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
        ModelFormat::Fbx => return super::fbx::read(request),
        #[cfg(not(feature = "fbx"))]
        ModelFormat::Fbx => Err(super::fault::Fault::not_built("fbx").into()),
        #[cfg(feature = "3mf")]
        ModelFormat::ThreeMf => super::three_mf::read(path, reading),
        #[cfg(not(feature = "3mf"))]
        ModelFormat::ThreeMf => Err(super::fault::Fault::not_built("3mf").into()),
    }?;
    request.choice.check_against_plain_file()?;
    if matches!(format, ModelFormat::Stl | ModelFormat::ThreeMf) {
        draft.model.up = Up::Z;
    }
    Ok(draft)
}
