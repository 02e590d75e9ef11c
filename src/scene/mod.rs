//! What the user described, in `f64` world coordinates. Every format and every mode shares this one model.

mod bounds;
mod camera;
mod framing;
mod material;
mod model;
mod polygons;
#[cfg(feature = "window")]
mod pose;
mod script;
mod shape;
mod stage;
mod visible;

pub(crate) use bounds::Bounds;
pub(crate) use camera::{Camera, frame_facing};
pub(crate) use material::{Finish, Map, Material, Patterns, Rgb, rgb_from_bytes};
pub(crate) use model::Model;
pub(crate) use polygons::Polygons;
#[cfg(feature = "window")]
pub(crate) use pose::{Edit, Item, Pose};
pub(crate) use script::{Display, Script};
pub(crate) use shape::{Shape, Trs};
pub(crate) use stage::{Side, Stage, Staging, Up};

pub(crate) type Point = nalgebra::Point3<f64>;
pub(crate) type Vector = nalgebra::Vector3<f64>;
pub(crate) type Direction = nalgebra::UnitVector3<f64>;

/// Beyond this, sums and squares of coordinates are no longer safe.
pub(crate) const MAX_MAGNITUDE: f64 = 1e15;
pub(crate) const MAX_LIGHTS: usize = 4096;
pub(crate) const MAX_OBJECTS: usize = 10_000_000;

/// `None` for zero.
pub(crate) fn direction_of(vector: Vector) -> Option<Direction> {
    // The square of a tiny length would vanish.
    (vector.amax() > 0.0).then(|| Direction::new_normalize(vector / vector.amax()))
}

/// Objects, lights and cameras, ready to be drawn by a [`Renderer`](crate::Renderer).
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The picture's width and height, if the file gives them.
    pub(crate) size: Option<(u32, u32)>,
    pub(crate) ambient: Ambient,
    pub(crate) background: Background,
    pub(crate) cameras: Vec<Camera>,
    pub(crate) lights: Vec<Light>,
    pub(crate) objects: Vec<Object>,
    /// The camera sees through triangles that face away, whatever the settings say.
    pub(crate) cull_backfaces: bool,
}

impl Scene {
    /// The box round every object but the planes, if there is one.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.objects.iter().filter_map(|object| object.shape.bounds()).reduce(Bounds::union)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub shape: Shape,
    /// `None` leaves a model its own materials, and makes any other shape light grey.
    pub material: Option<Material>,
    /// Its line in the scene's file, or 0.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Light {
    pub position: Point,
    pub ratio: f32,
    pub colour: Rgb,
    /// Of a ball of light, which casts soft shadows. 0 for a point.
    pub radius: f64,
    /// Its line in the scene's file, or 0.
    pub line: usize,
}

/// The two are kept apart, since in path mode the ratio multiplies linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ambient {
    pub ratio: f32,
    pub colour: Rgb,
}

/// What a ray that meets nothing sees: a blend, linear in the y of its direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Background {
    pub up: Rgb,
    pub down: Rgb,
}

impl Background {
    pub fn plain(colour: Rgb) -> Self {
        Self { up: colour, down: colour }
    }
}
