//! What the user described, in `f64` world coordinates. Every format and every mode shares this one model.

mod bounds;
mod camera;
mod description;
mod extremes;
mod framing;
mod light;
mod material;
mod model;
mod motion;
mod object;
mod physical;
mod polygons;
#[cfg(feature = "window")]
mod pose;
mod script;
mod shape;
mod space;
mod specks;
mod stage;
mod sweep;
mod transform;
mod trs;
mod visible;

pub(crate) use bounds::Bounds;
pub(crate) use camera::{Axis, Camera, Projection};
pub(crate) use description::{Background, Description, MAX_LIGHTS, MAX_OBJECTS};
pub(crate) use light::{Ambient, Light, LightKind};
pub(crate) use material::{Finish, Map, Material, Patterns, Rgb, rgb_from_bytes};
pub(crate) use model::{Model, Part};
pub(crate) use motion::{Clip, Motion, OwnLight, Posed, Rig};
pub(crate) use object::Object;
pub(crate) use physical::{AlphaMode, Physical, Textured, VertexColours};
pub(crate) use polygons::Polygons;
#[cfg(feature = "window")]
pub(crate) use pose::{Edit, Item, Pose};
pub(crate) use script::{Display, Script};
pub(crate) use shape::Shape;
pub(crate) use space::{Direction, MAX_MAGNITUDE, Point, Up, Vector, direction_of, frame_facing, median};
pub(crate) use stage::{Side, Stage, Staging};
pub(crate) use transform::Transform;
pub(crate) use trs::Trs;
