//! What the user described, in `f64` world coordinates. Every format and every mode shares this one model.

mod as_phong;
mod as_physical;
mod bounds;
mod camera;
mod clip_matrix;
mod colour;
mod description;
mod environment;
mod extremes;
mod framing;
mod light;
mod map;
mod material;
mod metering;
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
mod sharing;
mod space;
mod specks;
mod stage;
mod stage_lights;
mod sweep;
mod transform;
mod trs;
mod viewpoint;
mod visible;

pub(crate) use as_phong::VertexColours;
pub(crate) use bounds::Bounds;
pub(crate) use camera::{Axis, Camera, Projection};
pub(crate) use colour::{Rgb, rgb_from_bytes};
pub(crate) use description::{Background, DEFAULT_SIZE, Description, MAX_LIGHTS, MAX_OBJECTS};
pub use environment::Materials;
pub(crate) use environment::{Backdrop, Environment, Lighting, STRENGTHS};
pub(crate) use light::{Ambient, Light, LightKind};
pub(crate) use map::Map;
pub(crate) use material::{AlphaUse, Finish, Material, Patterns};
pub(crate) use metering::metered;
pub(crate) use model::Model;
pub(crate) use motion::{Clip, Motion, Posed, Rig};
pub(crate) use object::Object;
pub(crate) use part::Part;
pub(crate) use physical::{AlphaMode, Physical, Textured};
pub(crate) use polygons::Polygons;
#[cfg(feature = "window")]
pub(crate) use pose::{Edit, Item, Pose};
pub(crate) use script::{Display, Script};
pub(crate) use shape::Shape;
#[cfg(feature = "pack")]
pub(crate) use sharing::with_sharing;
pub use space::Up;
pub(crate) use space::{Direction, MAX_MAGNITUDE, Point, Vector, direction_of, frame_facing, median};
pub(crate) use stage::{Side, Stage, Staging, unstaged};
pub(crate) use stage_lights::{STAGE_AMBIENT, stage_lights, studio_turn};
pub(crate) use transform::Transform;
pub(crate) use trs::Trs;
pub(crate) use viewpoint::{Aim, Station};
