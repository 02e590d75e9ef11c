//! FBX, binary or ASCII, read by ufbx and turned to y up, right-handed, in metres.

mod materials;
mod mesh;
mod rig;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;

use self::materials::{Textures, may_be_see_through};
use self::mesh::Template;
use self::rig::{FbxRig, MeshUse, allocator, visibilities};
use crate::base::diagnostic::Diagnostic;
use crate::formats::building::budget::{Budget, over_budget};
use crate::formats::building::tree::check_placings;
use crate::formats::choice::rigged;
use crate::formats::fault::Fault;
use crate::formats::files::MAX_FILE_BYTES;
use crate::formats::model_draft::ModelDraft;
use crate::formats::reading::Request;
use crate::formats::text::without_utf8_mark;
use crate::scene::{Clip, Material};

pub(super) fn read(&Request { path, reading, choice, .. }: &Request) -> io::Result<ModelDraft> {
    let bytes = reading.files.read(path, MAX_FILE_BYTES)?;
    let memory_limit = Budget::for_file(bytes.len() as u64).left().try_into().unwrap_or(usize::MAX);
    let scene = load(&bytes, memory_limit)?;
    drop(bytes);
    check_placings(scene.nodes.len() as u64)?;
    let clip_of = |stack: &ufbx::AnimStack| {
        let seconds = Some(stack.time_end - stack.time_begin).filter(|it| it.is_finite()).unwrap_or(0.0).max(0.0);
        Clip { name: stack.element.name.to_string(), seconds }
    };
    let clips: Vec<Clip> = scene.anim_stacks.into_iter().map(clip_of).collect();
    choice.scene_among(&[])?;
    let playing = choice.clip_among(&clips)?;

    // A clip may show a node that is hidden at rest.
    let is_played = playing.is_some_and(|playing| playing.time.is_some());
    let nodes = scene.nodes.into_iter().zip(visibilities(&scene)).filter(|&(_, is_visible)| is_visible || is_played);
    let drawn: Vec<_> = nodes.filter_map(|(node, _)| Some((node, &**node.mesh.as_ref()?))).collect();
    let used = drawn.iter().flat_map(|(node, _)| &node.materials);
    let (textures, named_files, mut warnings) = Textures::decode(used, &scene, path, reading);

    // Nodes share a mesh where they have as many materials, and share those where they are the same.
    let mut materials = vec![Material::default()];
    let mut templates = Vec::new();
    let mut uses = Vec::new();
    let mut template_indices = HashMap::new();
    let mut slots = HashMap::new();
    for (node, mesh) in drawn {
        let mut own: Vec<Option<&ufbx::Material>> = node.materials.into_iter().map(Some).collect();
        own.resize(own.len().max(1), None);
        let key = (mesh.element.typed_id as usize, own.len());
        if let Entry::Vacant(entry) = template_indices.entry(key) {
            let see_through: Vec<bool> = own.iter().map(|it| it.is_some_and(may_be_see_through)).collect();
            let (template, more) = Template::new(mesh, &see_through, path, reading.crease)?;
            warnings.extend(more);
            entry.insert(templates.len());
            templates.push((key.0, template));
        }
        let ids: Vec<u32> = own.iter().flatten().map(|material| material.element.typed_id).collect();
        let slots = slots.entry((ids, mesh.vertex_color.exists)).or_insert_with(|| {
            let first = materials.len() as u32;
            materials.extend(own.iter().map(|&material| textures.material(material, mesh.vertex_color.exists)));
            first..materials.len() as u32
        });
        uses.push(MeshUse {
            node: node.element.typed_id as usize,
            template: template_indices[&key],
            slots: slots.clone(),
        });
    }
    if !scene.nurbs_surfaces.is_empty() || !scene.nurbs_trim_surfaces.is_empty() {
        if uses.is_empty() {
            return Err(Fault::error(
                None,
                "it has only NURBS surfaces, which are not drawn",
                "convert them to meshes",
            ));
        }
        warnings.push(Diagnostic::warning(path, "its NURBS surfaces are left out").with_help("convert them to meshes"));
    }
    let rig = FbxRig { scene, clip: playing.map(|playing| playing.clip), memory_limit, templates, uses };
    ModelDraft::new(rigged(rig, materials, clips, playing), named_files, warnings)
}

fn load(bytes: &[u8], memory_limit: usize) -> Result<ufbx::SceneRoot, Fault> {
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_camera_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        evaluate_skinning: true,
        temp_allocator: allocator(memory_limit),
        result_allocator: allocator(memory_limit),
        ..Default::default()
    };
    ufbx::load_memory(without_utf8_mark(bytes), options).map_err(|error| match error.type_ {
        ufbx::ErrorType::MemoryLimit => over_budget("its arrays"),
        _ => Fault::damaged(format!("it cannot be read as FBX: {} {}", &*error.description, error.info()).trim_end()),
    })
}
