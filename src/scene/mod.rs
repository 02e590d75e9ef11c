//! What the user described, in `f64` world coordinates. Every format and every mode shares this one model.

mod as_phong;
mod bounds;
mod camera;
mod colour;
mod description;
mod extremes;
mod framing;
mod light;
mod map;
mod material;
mod model;
mod motion;
mod object;
mod part;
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

pub(crate) use as_phong::VertexColours;
pub(crate) use bounds::Bounds;
pub(crate) use camera::{Axis, Camera, Projection};
pub(crate) use colour::{Rgb, rgb_from_bytes};
pub(crate) use description::{Background, Description, MAX_LIGHTS, MAX_OBJECTS};
pub(crate) use light::{Ambient, Light, LightKind};
pub(crate) use map::Map;
pub(crate) use material::{Finish, Material, Patterns};
pub(crate) use model::Model;
pub(crate) use motion::{Clip, Motion, OwnLight, Posed, Rig};
pub(crate) use object::Object;
pub(crate) use part::Part;
pub(crate) use physical::{AlphaMode, Physical, Textured};
pub(crate) use polygons::Polygons;
#[cfg(feature = "window")]
pub(crate) use pose::{Edit, Item, Pose};
pub(crate) use script::{Display, Script};
pub(crate) use shape::Shape;
pub(crate) use space::{Direction, MAX_MAGNITUDE, Point, Up, Vector, direction_of, frame_facing, median};
pub(crate) use stage::{Side, Stage, Staging};
pub(crate) use transform::Transform;
pub(crate) use trs::Trs;
