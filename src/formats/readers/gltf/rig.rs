//! All that it takes to pose a glTF scene.

use std::borrow::Cow;
use std::collections::HashMap;

use rayon::prelude::*;

use super::casting::{Casting, Skin, Variant};
use super::clips::{Channel, Property};
use super::nodes::{Layout, Local};
use super::optics::Optics;
use super::piece::{Piece, Skinning};
use crate::scene::{Part, Posed, Rig, Transform};

pub(super) struct GltfRig {
    /// For each node, at rest.
    pub locals: Vec<Local>,
    pub layout: Layout,
    pub casting: Casting,
    pub optics: Optics,
    /// For each mesh. One that is not drawn has none.
    pub pieces: Vec<Vec<Piece>>,
    pub channels: Vec<Channel>,
}

impl Rig for GltfRig {
    fn pose(&self, seconds: Option<f64>) -> Posed {
        let (worlds, weights) = self.worlds_and_weights(seconds);

        // Give each variant its shape. A skinned part is no longer in its node's coordinates.
        let skinning = |(&index, skin): (&usize, &Skin)| {
            let joint =
                |&(placing, bind): &(Option<u32>, Transform)| placing.map_or(bind, |at| worlds[at as usize] * bind);
            (index, Skinning::new(&skin.iter().map(joint).collect::<Vec<_>>()))
        };
        let skinnings: HashMap<usize, Skinning> = self.casting.skins.iter().map(skinning).collect();
        let shaped = |variant: &Variant| -> Vec<(Part, bool)> {
            let weights = variant.driver.and_then(|node| weights.get(&node)).unwrap_or(&variant.weights);
            let skinning = variant.skin.map(|skin| &skinnings[&skin]);
            let posed =
                |piece: &Piece| Some((piece.posed(weights, skinning)?, skinning.is_some() && piece.is_skinned()));
            self.pieces[variant.mesh].par_iter().filter_map(posed).collect()
        };
        let shapes: Vec<_> = self.casting.variants.par_iter().map(shaped).collect();

        // Place them.
        let mut parts = Vec::with_capacity(self.casting.parts);
        let alone = [Transform::default()];
        for (placing, node) in self.layout.drawn() {
            let Some(variant) = self.casting.roles[node] else { continue };
            for &instance in self.casting.instances.get(&node).map_or(&alone[..], Vec::as_slice) {
                let world = worlds[placing] * instance;
                let placed =
                    |(part, is_skinned): &(Part, bool)| part.placed(if *is_skinned { &instance } else { &world });
                parts.extend(shapes[variant as usize].iter().filter_map(placed));
            }
        }
        Posed { parts, cameras: self.optics.cameras(&worlds), lights: self.optics.lights(&worlds) }
    }
}

impl GltfRig {
    /// The transform of each placing, and the weights of the nodes whose weights the clip moves.
    fn worlds_and_weights(&self, seconds: Option<f64>) -> (Vec<Transform>, HashMap<usize, Vec<f32>>) {
        let mut locals = Cow::Borrowed(&self.locals[..]);
        let mut weights = HashMap::new();
        for (channel, seconds) in self.channels.iter().filter_map(|channel| Some((channel, seconds?))) {
            let value = channel.at(seconds);
            let local = &mut locals.to_mut()[channel.node];
            match channel.property {
                Property::Translation => local.translation.copy_from_slice(&value),
                Property::Rotation => local.rotation.copy_from_slice(&value),
                Property::Scale => local.scale.copy_from_slice(&value),
                Property::Weights => {
                    _ = weights.insert(channel.node, value.iter().map(|&weight| weight as f32).collect())
                }
            }
            local.matrix.take_if(|_| channel.property != Property::Weights);
        }
        (self.layout.worlds(&locals), weights)
    }
}
