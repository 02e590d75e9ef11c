//! A shape at a place, with its material.

use serde::{Deserialize, Serialize};

use super::{Bounds, MAX_MAGNITUDE, Material, Model, Patterns, Shape, Transform, Vector};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Object {
    pub shape: Shape,
    /// `None` leaves a model its own materials, and makes any other shape light grey.
    pub material: Option<Material>,
    /// Moves the shape from where its own numbers put it. Boxed, since no line of a file has one.
    pub pose: Option<Box<Transform>>,
    pub is_visible: bool,
    /// Its line in the scene's file, or 0.
    pub line: usize,
}

impl Object {
    pub fn new(shape: Shape, material: Option<Material>, line: usize) -> Self {
        Self { shape, material, pose: None, is_visible: true, line }
    }

    pub fn set_pose(&mut self, pose: Transform) {
        // A model's parts are thickened as they are placed. What shrinks to a point is as small as a size may be.
        let speck = || Transform::moving(pose.translation).prescaled(&Vector::repeat(MAX_MAGNITUDE.recip()));
        let is_model = matches!(self.shape, Shape::Model { .. });
        **self.pose.get_or_insert_default() = if is_model { pose } else { pose.thickened().unwrap_or_else(speck) };
    }

    /// Gives it a material that the colours of its mesh multiply, if that has any.
    pub fn set_material(&mut self, mut material: Option<Material>) {
        if let (Some(material), Shape::Model { model, .. }) = (&mut material, &self.shape) {
            let own = model.materials[0].patterns.as_deref().filter(|patterns| patterns.vertex_colours);
            let mut patterns = material.patterns.take().unwrap_or_default();
            patterns.vertex_colours = own.is_some();
            patterns.in_light = own.is_some_and(|own| own.in_light);
            patterns.vertex_opacity = own.is_some_and(|own| own.vertex_opacity);
            material.patterns = Some(patterns).filter(|patterns| **patterns != Patterns::default());
        }
        self.material = material;
    }

    pub fn model(&self) -> Option<&Model> {
        if let Shape::Model { model, .. } = &self.shape { Some(model) } else { None }
    }

    /// The model matrix, which places the shape's unit form.
    pub fn world_from_unit(&self) -> Transform {
        let placed = self.shape.placement().transform();
        self.pose.as_deref().map_or(placed, |&pose| pose * placed)
    }

    /// `None` for a plane.
    pub fn bounds(&self) -> Option<Bounds> {
        self.shape.bounds_under(&self.world_from_unit())
    }
}
