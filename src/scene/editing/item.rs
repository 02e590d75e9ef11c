//! The objects, lights and cameras of a scene, as things to pick.

use super::Pose;
use crate::scene::{Bounds, Camera, Description, Light, Object, Shape, Vector};

/// A part of a scene, by its index among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Object(usize),
    Light(usize),
    Camera(usize),
}

impl Description {
    /// The objects, then the lights, then the cameras.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = Item> + Clone + use<> {
        (0..self.objects.len())
            .map(Item::Object)
            .chain((0..self.lights.len()).map(Item::Light))
            .chain((0..self.cameras.len()).map(Item::Camera))
    }

    pub fn line_of(&self, item: Item) -> usize {
        match item {
            Item::Object(index) => self.objects[index].line,
            Item::Light(index) => self.lights[index].line,
            Item::Camera(index) => self.cameras[index].line,
        }
    }

    /// For an `.rt` scene, whose items are in the order of their lines.
    pub fn item_on_line(&self, line: usize) -> Option<Item> {
        (self.objects.binary_search_by_key(&line, |object| object.line).map(Item::Object))
            .or_else(|_| self.lights.binary_search_by_key(&line, |light| light.line).map(Item::Light))
            .or_else(|_| self.cameras.binary_search_by_key(&line, |camera| camera.line).map(Item::Camera))
            .ok()
    }

    /// Adds what one line has on another, which comes after all the rest.
    pub fn copy_item(&mut self, origin: usize, line: usize) {
        match self.item_on_line(origin) {
            Some(Item::Object(index)) => self.objects.push(Object { line, ..self.objects[index].clone() }),
            Some(Item::Light(index)) => self.lights.push(Light { line, ..self.lights[index] }),
            Some(Item::Camera(index)) => self.cameras.push(Camera { line, ..self.cameras[index] }),
            None => {}
        }
    }

    pub fn name_of(&self, item: Item) -> &'static str {
        match item {
            Item::Object(index) => self.objects[index].shape.name(),
            Item::Light(_) => "light",
            Item::Camera(_) => "camera",
        }
    }

    /// A light, a camera or a plane counts as its one point.
    pub fn bounds_of(&self, item: Item) -> Bounds {
        let bounds = if let Item::Object(index) = item { self.objects[index].shape.bounds() } else { None };
        bounds.unwrap_or_else(|| Bounds::around(self.pose(item).position(false), Vector::zeros()))
    }

    pub fn pose(&self, item: Item) -> Pose {
        match item {
            Item::Object(index) => match &self.objects[index].shape {
                Shape::Model { placement, .. } => Pose::Mesh(*placement),
                shape => Pose::Primitive(shape.clone()),
            },
            Item::Light(index) => Pose::Light(self.lights[index]),
            Item::Camera(index) => Pose::Camera(self.cameras[index]),
        }
    }
}
