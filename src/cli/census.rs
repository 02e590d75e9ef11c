//! What a file holds, counted.

use crate::scene::{Bounds, Description, Model, Script, Shape};

#[derive(Clone, Copy)]
pub(super) struct Census {
    /// By the names that `check --json` gives them.
    pub counts: [(&'static str, u64); 9],
    pub mesh_triangles: u64,
    pub bounds: Option<Bounds>,
}

impl Census {
    pub fn empty() -> Self {
        Self::of_scene(&Description::default())
    }

    pub fn of_scene(scene: &Description) -> Self {
        let shapes = || scene.objects.iter().map(|object| &object.shape);
        let count = |is_kind: fn(&Shape) -> bool| shapes().filter(|shape| is_kind(shape)).count() as u64;
        let triangles = |shape: &Shape| match shape {
            Shape::Model { model, .. } => model.triangle_count(),
            _ => 0,
        };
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
        Self { counts, mesh_triangles: shapes().map(triangles).sum(), bounds: scene.bounds() }
    }

    /// Of all displays together.
    pub fn of_script(Script { objects, lights, observers, .. }: Script) -> Self {
        let lights = lights.into_values().flatten().collect();
        Self::of_scene(&Description { objects, lights, cameras: observers, ..Description::default() })
    }

    pub fn of_model(model: &Model) -> Self {
        let counts = Self::empty().counts.map(|(name, _)| (name, u64::from(name == "meshes")));
        Self { counts, mesh_triangles: model.triangle_count(), bounds: Some(model.bounds) }
    }
}
