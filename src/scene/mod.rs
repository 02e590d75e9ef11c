//! What the user described, in `f64` world coordinates. Every format and every mode shares this one model.

mod cameras;
mod description;
#[cfg(feature = "window")]
mod editing;
mod environment;
mod light;
mod lighting;
mod materials;
mod models;
mod object;
mod script;
mod shape;
mod sharing;
mod space;
mod staging;

pub(crate) use cameras::{Aim, Axis, Camera, Projection, Station};
pub(crate) use description::{DEFAULT_SIZE, Description, MAX_LIGHTS, MAX_OBJECTS};
#[cfg(feature = "window")]
pub(crate) use editing::{Edit, Item, Pose};
pub(crate) use environment::{Backdrop, Background, Environment, STRENGTHS};
pub(crate) use light::{Ambient, Light, LightKind};
pub(crate) use lighting::Lighting;
pub use materials::Materials;
pub(crate) use materials::{
    AlphaMode, AlphaUse, Finish, Map, Material, Patterns, Physical, Rgb, Textured, VertexColours, rgb_from_bytes,
};
pub(crate) use models::{Clip, Model, Motion, Part, Polygons, Posed, Rig};
pub(crate) use object::Object;
pub(crate) use script::{Display, Script};
pub(crate) use shape::Shape;
#[cfg(feature = "pack")]
pub(crate) use sharing::with_sharing;
pub use space::Up;
pub(crate) use space::{
    Bounds, Direction, MAX_MAGNITUDE, Point, Transform, Trs, Vector, direction_of, frame_facing, median,
};
pub(crate) use staging::{STAGE_AMBIENT, Side, Stage, Staging, metered, stage_lights, studio_turn, unstaged};
