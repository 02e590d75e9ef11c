//! Which mesh each drawn node shows, under which skin and weights, and how many times.

use std::collections::{HashMap, HashSet};

use nalgebra::Matrix4;

use super::clips::{Channel, Property};
use super::json::{self, Whole, find};
use super::nodes::{Layout, Local};
use super::store::Store;
use crate::formats::building::tree::check_placings;
use crate::formats::fault::Fault;
use crate::scene::Transform;

/// A mesh in one shape. All the nodes that show it so share its triangles.
pub(super) struct Variant {
    pub mesh: usize,
    pub skin: Option<usize>,
    pub weights: Vec<f32>,
    /// The node, if a clip moves its weights.
    pub driver: Option<usize>,
}

impl Variant {
    pub fn is_morphed(&self) -> bool {
        self.driver.is_some() || self.weights.iter().any(|&weight| weight != 0.0)
    }
}

/// Each joint's placing, and its inverse bind matrix.
pub(super) type Skin = Vec<(Option<u32>, Transform)>;

#[derive(Default)]
pub(super) struct Casting {
    pub variants: Vec<Variant>,
    /// Each node's variant, if it is drawn.
    pub roles: Vec<Option<u32>>,
    /// By node, and by the skin's index.
    pub instances: HashMap<usize, Vec<Transform>>,
    pub skins: HashMap<usize, Skin>,
    /// The most parts that a pose has.
    pub parts: usize,
}

impl Casting {
    pub fn new(store: &Store, layout: &Layout, channels: &[Channel]) -> Result<Self, Fault> {
        let gltf = store.gltf;
        let driven: HashSet<usize> =
            channels.iter().filter(|it| it.property == Property::Weights).map(|it| it.node).collect();
        let mut casting = Self { roles: vec![None; gltf.nodes.len()], ..Self::default() };
        let mut known = HashMap::new();
        for (_, index) in layout.drawn() {
            let node = &gltf.nodes[index];
            let Some(mesh) = node.mesh else { continue };
            let json::Mesh { primitives, weights } = find(&gltf.meshes, "meshes", mesh)?;
            if casting.roles[index].is_none() {
                let weights = node.weights.as_deref().unwrap_or(weights);
                let driver = driven.get(&index).copied();
                // Nodes with no weights of their own need not compare the mesh's.
                let own = node.weights.as_ref().map(|own| own.iter().map(|it| it.to_bits()).collect::<Vec<_>>());
                casting.roles[index] = Some(*known.entry((mesh, node.skin, own, driver)).or_insert_with(|| {
                    casting.variants.push(Variant {
                        mesh: mesh.0,
                        skin: node.skin.map(|it| it.0),
                        weights: weights.to_vec(),
                        driver,
                    });
                    casting.variants.len() as u32 - 1
                }));
                if let Some(skin) = node.skin.filter(|skin| !casting.skins.contains_key(&skin.0)) {
                    casting.skins.insert(skin.0, read_skin(store, layout, skin)?);
                }
                if let Some(instancing) = node.extensions.as_ref().and_then(|it| it.instancing.as_ref()) {
                    casting.instances.extend(read_instances(store, instancing, casting.parts)?.map(|it| (index, it)));
                }
            }
            casting.parts += primitives.len().max(1).saturating_mul(casting.instances.get(&index).map_or(1, Vec::len));
            check_placings(casting.parts as u64)?;
        }
        Ok(casting)
    }
}

fn read_skin(store: &Store, layout: &Layout, index: Whole) -> Result<Skin, Fault> {
    let skin = find(&store.gltf.skins, "skins", index)?;
    let numbers = skin.inverse_bind_matrices.map(|matrices| store.numbers(matrices)).transpose()?.unwrap_or_default();
    let mut matrices = numbers.chunks_exact(16).map(|it| Transform::of_matrix(&Matrix4::from_column_slice(it).cast()));
    let joint =
        |&node: &Whole| Ok((*find(&layout.first_placings, "nodes", node)?, matrices.next().unwrap_or_default()));
    skin.joints.iter().map(joint).collect()
}

/// `None` if it moves none. So many parts have been `placed` before.
fn read_instances(
    store: &Store,
    instancing: &json::Instancing,
    placed: usize,
) -> Result<Option<Vec<Transform>>, Fault> {
    let read = |key: &str| instancing.attributes.get(key).map(|&index| store.accessor(index)).transpose();
    let all = [read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?];
    let Some(count) = all.iter().flatten().map(|it| it.count).min() else { return Ok(None) };
    check_placings(count as u64 + placed as u64)?;
    let instance = |at: usize| {
        let [translation, rotation, scale] =
            all.each_ref().map(|it| Some(it.as_ref()?.row(at, [0.0; 4]).map(f64::from)));
        let triple = |[x, y, z, _]: [f64; 4]| [x, y, z];
        Local::new(translation.map(triple), rotation, scale.map(triple)).transform()
    };
    Ok(Some((0..count).map(instance).collect()))
}
