//! The nodes of one scene, laid out under their parents.

use nalgebra::{Matrix4, Quaternion, UnitQuaternion};

use super::json::{self, Gltf, Whole, find};
use crate::formats::building::tree::{Placing, Tree};
use crate::formats::fault::Fault;
use crate::scene::{Transform, Vector};

/// A node's own transform.
#[derive(Clone)]
pub(super) struct Local {
    pub translation: [f64; 3],
    pub rotation: [f64; 4],
    pub scale: [f64; 3],
    /// In place of the three.
    pub matrix: Option<Box<[f64; 16]>>,
}

impl Local {
    pub fn new(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> Self {
        Self {
            translation: translation.unwrap_or_default(),
            rotation: rotation.unwrap_or_default(),
            scale: scale.unwrap_or([1.0; 3]),
            matrix: None,
        }
    }

    /// Some exporters write a matrix that does nothing beside the three.
    pub fn of(node: &json::Node) -> Self {
        let matrix =
            node.matrix.clone().filter(|matrix| Matrix4::from_column_slice(&matrix[..]) != Matrix4::identity());
        Self { matrix, ..Self::new(node.translation, node.rotation, node.scale) }
    }

    pub fn transform(&self) -> Transform {
        if let Some(matrix) = &self.matrix {
            return Transform::of_matrix(&Matrix4::from_column_slice(&matrix[..]));
        }
        let rotation = UnitQuaternion::try_new(Quaternion::from(self.rotation), 0.0).unwrap_or_default();
        let unscaled = Transform { linear: rotation.to_rotation_matrix().into(), translation: self.translation.into() };
        unscaled.prescaled(&Vector::from(self.scale))
    }
}

pub(super) struct Layout {
    /// Those of the scene, and then any others that hold the joints of its skins.
    pub placings: Vec<Placing>,
    pub in_scene: usize,
    /// For each placing of the scene.
    is_visible: Vec<bool>,
    /// For each node.
    pub first_placings: Vec<Option<u32>>,
}

/// Each node's children.
struct Family(Vec<Box<[u32]>>);

impl Tree for Family {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn children(&self, node: u32) -> &[u32] {
        &self.0[node as usize]
    }

    fn name(&self, node: u32) -> String {
        format!("nodes[{node}]")
    }
}

impl Layout {
    /// With no `scene` chosen: the file's own, else its first, else every node that has no parent.
    pub fn new(gltf: &Gltf, scene: Option<usize>) -> Result<Self, Fault> {
        let checked = |nodes: &[Whole]| -> Result<Box<[u32]>, Fault> {
            nodes.iter().map(|&node| find(&gltf.nodes, "nodes", node).map(|_| node.0 as u32)).collect()
        };
        let family = Family(gltf.nodes.iter().map(|node| checked(&node.children)).collect::<Result<_, _>>()?);
        let mut has_parent = vec![false; family.len()];
        family.0.iter().flatten().for_each(|&child| has_parent[child as usize] = true);
        let orphans = || (0..family.len() as u32).filter(|&node| !has_parent[node as usize]);
        let roots = match gltf.scenes.is_empty() {
            true => orphans().collect(),
            false => {
                checked(&find(&gltf.scenes, "scenes", scene.map(Whole).or(gltf.scene).unwrap_or_default())?.nodes)?
            }
        };

        let mut layout = Self {
            placings: Vec::new(),
            in_scene: 0,
            is_visible: Vec::new(),
            first_placings: vec![None; family.len()],
        };
        layout.add(family.placings(&roots)?);
        layout.in_scene = layout.placings.len();
        for placing in &layout.placings {
            let is_hidden = gltf.nodes[placing.node as usize]
                .extensions
                .as_ref()
                .is_some_and(|it| it.visibility["visible"] == false);
            layout
                .is_visible
                .push(!is_hidden && placing.parent.is_none_or(|parent| layout.is_visible[parent as usize]));
        }
        let mut joints = gltf.skins.iter().flat_map(|skin| &skin.joints);
        if joints.any(|joint| layout.first_placings.get(joint.0) == Some(&None)) {
            let others: Vec<u32> = orphans().filter(|&node| layout.first_placings[node as usize].is_none()).collect();
            layout.add(family.placings(&others)?);
        }
        Ok(layout)
    }

    fn add(&mut self, placings: Vec<Placing>) {
        let first = self.placings.len() as u32;
        for Placing { node, parent } in placings {
            self.first_placings[node as usize].get_or_insert(self.placings.len() as u32);
            self.placings.push(Placing { node, parent: parent.map(|parent| parent + first) });
        }
    }

    /// The placings that are drawn, each with its node.
    pub fn drawn(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.in_scene).filter(|&at| self.is_visible[at]).map(|at| (at, self.placings[at].node as usize))
    }

    /// The transform of each placing, from those of the nodes.
    pub fn worlds(&self, locals: &[Local]) -> Vec<Transform> {
        let mut worlds: Vec<Transform> = Vec::with_capacity(self.placings.len());
        for placing in &self.placings {
            let own = locals[placing.node as usize].transform();
            worlds.push(placing.parent.map_or(own, |parent| worlds[parent as usize] * own));
        }
        worlds
    }
}
