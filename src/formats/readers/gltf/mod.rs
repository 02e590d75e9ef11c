//! glTF 2.0, as JSON or GLB. Only what the chosen scene draws is read.

mod casting;
mod clips;
mod container;
mod data;
mod json;
mod material;
mod nodes;
mod optics;
mod palette;
mod piece;
mod primitive;
mod rig;
mod store;
mod textures;
mod unpack;
mod uri;

use std::collections::BTreeMap;
use std::io;

use rayon::prelude::*;

use self::casting::Casting;
use self::json::Whole;
use self::nodes::{Layout, Local};
use self::optics::Optics;
use self::palette::{Needs, Palette};
use self::piece::Piece;
use self::primitive::Wanted;
use self::rig::GltfRig;
use self::store::Store;
use crate::assets::mesh::Row;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::building::budget::Budget;
use crate::formats::choice::rigged;
use crate::formats::fault::Fault;
use crate::formats::files::MAX_FILE_BYTES;
use crate::formats::model_draft::ModelDraft;
use crate::formats::reading::Request;
use crate::scene::{Material, Model};

pub(super) fn read(request: &Request) -> io::Result<ModelDraft> {
    let Request { path, reading, choice, .. } = *request;
    let bytes = reading.files.read(path, MAX_FILE_BYTES)?;
    let budget = Budget::for_file(bytes.len() as u64);
    let (gltf, binary_chunk) = container::open(bytes.into())?;
    let store = Store::new(&gltf, binary_chunk, budget, path, reading);

    // Choose the scene and the clip.
    let names: Vec<&str> = gltf.scenes.iter().map(|scene| scene.name.as_deref().unwrap_or_default()).collect();
    let layout = Layout::new(&gltf, choice.scene_among(&names)?)?;
    let clips = clips::list(&store);
    let mut playing = choice.clip_among(&clips)?;
    let channels = match playing.map_or(Ok(Vec::new()), |playing| clips::channels(&store, playing.clip)) {
        // A fault in a clip that nobody has asked for only keeps it from being played.
        Err(_) if playing.take_if(|playing| playing.time.is_none()).is_some() => Vec::new(),
        channels => channels?,
    };

    // Read what it draws.
    let casting = Casting::new(&store, &layout, &channels)?;
    let optics = Optics::new(&gltf, &layout)?;
    let mut needs = Needs::default();
    let mut warnings = Vec::new();
    let (pieces, materials) = read_meshes(&store, &casting, request.is_patterned, &mut needs, &mut warnings)?;
    pay_for_poses(&store, &casting, &pieces)?;

    let played = playing.iter().filter(|it| it.time.is_some()).flat_map(|it| &gltf.animations[it.clip].channels);
    needs.extensions.extend(played.flat_map(|channel| channel.target.extensions.keys().cloned()));
    warnings.extend(needs.extensions.iter().filter(|name| container::is_missed(name)).map(|name| {
        let message = format!("the extension {} is not supported, and is ignored", quoted(name.as_bytes()));
        Diagnostic::warning(path, message).with_help("the picture may differ from what its author saw")
    }));
    let named_files = store.into_named_files();
    let locals = gltf.nodes.iter().map(Local::of).collect();
    let is_from_blender = gltf.asset.generator.as_str().is_some_and(|name| name.to_lowercase().contains("blender"));
    drop(gltf);
    let rig = GltfRig { locals, layout, casting, optics, pieces, channels };
    ModelDraft::new(Model { is_from_blender, ..rigged(rig, materials, clips, playing) }, named_files, warnings)
}

/// The pieces of each mesh, and their materials. Pictures and primitives are read on all threads together.
fn read_meshes(
    store: &Store,
    casting: &Casting,
    is_patterned: bool,
    needs: &mut Needs,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<Vec<Piece>>, Vec<Material>), Fault> {
    let gltf = store.gltf;
    let mut uses: BTreeMap<usize, (bool, bool)> = BTreeMap::new();
    for variant in &casting.variants {
        let (is_skinned, is_morphed) = uses.entry(variant.mesh).or_default();
        *is_skinned |= variant.skin.is_some();
        *is_morphed |= variant.is_morphed();
    }
    uses.keys().flat_map(|&mesh| &gltf.meshes[mesh].primitives).try_for_each(|it| needs.add(gltf, it.material))?;
    let mut wanted = Vec::new();
    for (&mesh, &(is_skinned, is_morphed)) in &uses {
        for (index, primitive) in gltf.meshes[mesh].primitives.iter().enumerate() {
            let name = format!("meshes[{mesh}].primitives[{index}]");
            let sets = &needs.sets[&primitive.material];
            let has_relief = needs.with_relief.contains(&primitive.material);
            wanted.push((mesh, Wanted { name, primitive, sets, is_patterned, has_relief, is_skinned, is_morphed }));
        }
    }

    let images: Vec<Whole> = needs.images.iter().copied().map(Whole).collect();
    let read_all = || wanted.par_iter().map(|(_, wanted)| primitive::read(store, wanted)).collect::<Vec<_>>();
    let (pictures, outcomes) = rayon::join(|| textures::decode(store, &images), read_all);
    let (pictures, more) = pictures?;
    warnings.extend(more);

    let mut palette = Palette::new(gltf, needs, pictures);
    let mut pieces: Vec<Vec<Piece>> = gltf.meshes.iter().map(|_| Vec::new()).collect();
    for ((mesh, wanted), outcome) in wanted.iter().zip(outcomes) {
        let (piece, more) = outcome?;
        warnings.extend(more);
        if let Some(mut piece) = piece {
            palette.paint(&mut piece, wanted.primitive.material)?;
            pieces[*mesh].push(piece);
        }
    }
    Ok((pieces, palette.materials))
}

/// Each further shape of one mesh is a copy of it.
fn pay_for_poses(store: &Store, casting: &Casting, pieces: &[Vec<Piece>]) -> Result<(), Fault> {
    let mut is_posed = vec![false; pieces.len()];
    for variant in casting.variants.iter().filter(|variant| variant.skin.is_some() || variant.is_morphed()) {
        if std::mem::replace(&mut is_posed[variant.mesh], true) {
            let geometries = pieces[variant.mesh].iter().map(|piece| &piece.mesh.part.mesh.geometry);
            let rows = geometries.map(|it| it.positions.len() + it.triangles.len()).sum();
            store.budget.spend(rows, size_of::<Row>(), || format!("the poses of meshes[{}]", variant.mesh))?;
        }
    }
    Ok(())
}
