//! What a file holds, counted.

use std::sync::Arc;

use crate::assets::mesh::Primitive;
use crate::scene::{Bounds, Clip, Description, Model, Object, Script, Shape};

#[derive(Clone)]
pub(super) struct Census {
    /// By the names that `check --json` gives them.
    pub counts: [(&'static str, u64); 9],
    pub mesh_triangles: u64,
    pub points: u64,
    pub lines: u64,
    pub bounds: Option<Bounds>,
    /// Those of a bare model.
    pub clips: Arc<[Clip]>,
}

impl Census {
    pub fn empty() -> Self {
        Self::of_scene(&Description::default())
    }

    pub fn of_scene(scene: &Description) -> Self {
        let shapes = || scene.objects.iter().map(|object| &object.shape);
        let count = |is_kind: fn(&Shape) -> bool| shapes().filter(|shape| is_kind(shape)).count() as u64;
        let total =
            |primitive| scene.objects.iter().filter_map(Object::model).map(|model| model.count(primitive)).sum();
        let counts = [
            ("spheres", count(|shape| matches!(shape, Shape::Sphere { .. }))),
            ("planes", count(|shape| matches!(shape, Shape::Plane { .. }))),
            ("cylinders", count(|shape| matches!(shape, Shape::Cylinder { .. }))),
            ("squares", count(|shape| matches!(shape, Shape::Square { .. }))),
            ("triangles", count(|shape| matches!(shape, Shape::Triangle(_)))),
            ("cones", count(|shape| matches!(shape, Shape::Cone { .. }))),
            ("lights", scene.lights.len() as u64),
            ("cameras", scene.cameras.len() as u64),
            ("meshes", count(|shape| matches!(shape, Shape::Model { .. }))),
        ];
        Self {
            counts,
            mesh_triangles: total(Primitive::Triangles),
            points: total(Primitive::Points),
            lines: total(Primitive::Lines),
            bounds: scene.bounds(),
            clips: Arc::default(),
        }
    }

    /// Of all displays together.
    pub fn of_script(Script { objects, lights, observers, .. }: Script) -> Self {
        let lights = lights.into_values().flatten().collect();
        Self::of_scene(&Description { objects, lights, cameras: observers, ..Description::default() })
    }

    pub fn of_model(model: &Model) -> Self {
        let count = |name: &str| match name {
            "meshes" => 1,
            "cameras" => model.cameras.len() as u64,
            "lights" => model.lights.len() as u64,
            _ => 0,
        };
        Self {
            counts: Self::empty().counts.map(|(name, _)| (name, count(name))),
            mesh_triangles: model.count(Primitive::Triangles),
            points: model.count(Primitive::Points),
            lines: model.count(Primitive::Lines),
            bounds: Some(model.bounds),
            clips: Arc::clone(&model.clips),
        }
    }
}
