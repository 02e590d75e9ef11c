//! Posing an FBX scene, which ufbx evaluates.

use std::ops::Range;

use nalgebra::Matrix3;

use super::mesh::Template;
use crate::scene::{Camera, Part, Posed, Projection, Rig, Transform, Vector};

pub(super) struct FbxRig {
    pub scene: ufbx::SceneRoot,
    pub clip: Option<usize>,
    /// The most memory that evaluating may take.
    pub memory_limit: usize,
    /// Each with the index of its mesh in the scene.
    pub templates: Vec<(usize, Option<Template>)>,
    pub uses: Vec<MeshUse>,
}

/// A node that shows a mesh.
pub(super) struct MeshUse {
    pub node: usize,
    pub template: usize,
    pub slots: Range<u32>,
}

pub(super) fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

/// For each node: it and all above it are. ufbx lists parents first.
pub(super) fn visibilities(scene: &ufbx::Scene) -> Vec<bool> {
    let mut visible: Vec<bool> = Vec::with_capacity(scene.nodes.len());
    for node in &scene.nodes {
        let above = node.parent.as_ref().and_then(|parent| visible.get(parent.element.typed_id as usize));
        visible.push(node.visible && above != Some(&false));
    }
    visible
}

fn transform(matrix: &ufbx::Matrix) -> Transform {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = *matrix;
    Transform {
        linear: Matrix3::new(m00, m01, m02, m10, m11, m12, m20, m21, m22),
        translation: Vector::new(m03, m13, m23),
    }
}

impl FbxRig {
    /// Time counts from the clip's start, and stops at its end.
    fn evaluated(&self, seconds: f64) -> Option<ufbx::SceneRoot> {
        let clip = &self.scene.anim_stacks[self.clip?];
        let options = ufbx::EvaluateOpts {
            evaluate_skinning: true,
            temp_allocator: allocator(self.memory_limit),
            result_allocator: allocator(self.memory_limit),
            ..Default::default()
        };
        let time = (clip.time_begin + seconds).min(clip.time_end).max(clip.time_begin);
        ufbx::evaluate_scene(&self.scene, &clip.anim, time, options).ok()
    }
}

impl Rig for FbxRig {
    fn pose(&self, seconds: Option<f64>) -> Posed {
        let later = seconds.and_then(|seconds| self.evaluated(seconds));
        let scene: &ufbx::Scene = later.as_ref().unwrap_or(&self.scene);
        let shape_of = |(mesh, template): &(usize, Option<Template>)| {
            Some(template.as_ref()?.posed(later.as_ref().map(|scene| &scene.meshes[*mesh])))
        };
        let shapes: Vec<Option<Part>> = self.templates.iter().map(shape_of).collect();

        let visible = visibilities(scene);
        let part_of = |MeshUse { node, template, slots }: &MeshUse| {
            let is_local = scene.meshes[self.templates[*template].0].skinned_is_local;
            let world = if is_local { transform(&scene.nodes[*node].geometry_to_world) } else { Transform::default() };
            let part = shapes[*template].as_ref().filter(|_| visible[*node])?.placed(&world)?;
            Some(Part { slots: slots.clone(), ..part })
        };
        let camera_of = |node: &ufbx::Node| {
            let camera = node.camera.as_ref()?;
            let world = transform(&node.node_to_world);
            let projection = match camera.projection_mode {
                ufbx::ProjectionMode::Perspective => Projection::with_vertical_fov(camera.field_of_view_deg.y),
                ufbx::ProjectionMode::Orthographic => Projection::with_height(camera.orthographic_size.y),
            };
            Some(Camera::on_node(&world, projection))
        };
        let cameras = scene.nodes.into_iter().filter_map(camera_of).collect();
        Posed { parts: self.uses.iter().filter_map(part_of).collect(), cameras, lights: Vec::new() }
    }
}
