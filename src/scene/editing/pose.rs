//! What an edit can change of an object, a light or a camera, and the edits themselves.

use nalgebra::Rotation3;

use crate::scene::{Camera, Light, Object, Point, Projection, Shape, Trs, Vector};

/// How far one step changes a size, a light's ratio and a field of view.
const GROWTH: f64 = 1.1;
const RATIO_STEP: f64 = 0.05;
const FOV_STEP: f64 = 5.0;

#[derive(Clone, Debug)]
pub(crate) enum Pose {
    /// Any shape but a mesh.
    Primitive(Shape),
    /// Only the placement, which still holds when the mesh's file is read again.
    Mesh(Trs),
    Light(Light),
    Camera(Camera),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edit {
    Move(Vector),
    Turn(Rotation3<f64>),
    /// By this many steps, which shrink if negative. It brightens a light, and widens a camera's view.
    Grow(i32),
    /// The same, but of a cylinder or cone only the height.
    Heighten(i32),
}

impl Pose {
    /// `None` if it is not that of such an object.
    pub fn given_to(&self, object: &Object) -> Option<Object> {
        let shape = match (self, &object.shape) {
            (Self::Primitive(shape), _) => shape.clone(),
            (Self::Mesh(to), Shape::Model { model, .. }) => Shape::Model { model: model.clone(), placement: *to },
            _ => return None,
        };
        Some(Object { shape, ..object.clone() })
    }

    /// The point that its line gives, or the middle of a triangle. Turning and growing leave it in place.
    pub fn position(&self, cylinders_from_base: bool) -> Point {
        match self {
            Self::Primitive(Shape::Cylinder { centre, axis, height, .. }) if cylinders_from_base => {
                centre - **axis * (height / 2.0)
            }
            Self::Primitive(Shape::Cone { apex, .. }) => *apex,
            Self::Primitive(Shape::Triangle([a, b, c])) => a + ((b - a) + (c - a)) / 3.0,
            Self::Primitive(shape) => shape.placement().translation,
            Self::Mesh(placement) => placement.translation,
            Self::Light(Light { position, .. }) | Self::Camera(Camera { position, .. }) => *position,
        }
    }

    pub fn edited(&self, edit: Edit, cylinders_from_base: bool) -> Self {
        let pivot = self.position(cylinders_from_base);
        let mut pose = self.clone();
        match edit {
            Edit::Move(by) => pose.shift(by),
            Edit::Turn(rotation) => pose.turn(&rotation),
            Edit::Grow(steps) => pose.grow(steps, true),
            Edit::Heighten(steps) => pose.grow(steps, false),
        }
        if !matches!(edit, Edit::Move(_)) {
            pose.shift(pivot - pose.position(cylinders_from_base));
        }
        pose
    }

    fn shift(&mut self, by: Vector) {
        match self {
            Self::Primitive(Shape::Triangle(corners)) => corners.iter_mut().for_each(|corner| *corner += by),
            Self::Primitive(
                Shape::Sphere { centre: point, .. }
                | Shape::Plane { point, .. }
                | Shape::Cylinder { centre: point, .. }
                | Shape::Cone { apex: point, .. }
                | Shape::Square { centre: point, .. },
            )
            | Self::Mesh(Trs { translation: point, .. })
            | Self::Light(Light { position: point, .. })
            | Self::Camera(Camera { position: point, .. }) => *point += by,
            Self::Primitive(_) => {}
        }
    }

    fn turn(&mut self, rotation: &Rotation3<f64>) {
        match self {
            Self::Primitive(Shape::Triangle(corners)) => *corners = corners.map(|corner| rotation * corner),
            Self::Primitive(
                Shape::Plane { normal: direction, .. }
                | Shape::Cylinder { axis: direction, .. }
                | Shape::Cone { axis: direction, .. }
                | Shape::Square { normal: direction, .. },
            )
            | Self::Camera(Camera { forward: direction, .. }) => *direction = rotation * *direction,
            Self::Mesh(placement) => placement.rotation = rotation * placement.rotation,
            Self::Light(light) => {
                if let Some(direction) = light.direction_mut() {
                    *direction = rotation * *direction;
                }
            }
            Self::Primitive(_) => {}
        }
    }

    fn grow(&mut self, steps: i32, widens: bool) {
        let factor = GROWTH.powi(steps);
        match self {
            Self::Primitive(Shape::Triangle(corners)) => *corners = corners.map(|corner| corner * factor),
            Self::Primitive(Shape::Sphere { radius: size, .. } | Shape::Square { side: size, .. }) => *size *= factor,
            Self::Primitive(Shape::Cylinder { radius, height, .. } | Shape::Cone { radius, height, .. }) => {
                *radius *= if widens { factor } else { 1.0 };
                *height *= factor;
            }
            Self::Primitive(_) => {}
            Self::Mesh(placement) => placement.scale *= factor,
            Self::Light(light) => {
                // Rounded, or the errors of `f32` would add up and reach the file.
                let ratio = f64::from(light.ratio) + RATIO_STEP * f64::from(steps);
                light.ratio = ((ratio * 1e6).round() / 1e6).clamp(0.0, 1.0) as f32;
            }
            Self::Camera(Camera { projection: Projection::Perspective { fov, .. }, .. }) => {
                *fov = (*fov + FOV_STEP * f64::from(steps)).clamp(1.0, 179.0);
            }
            Self::Camera(_) => {}
        }
    }
}
