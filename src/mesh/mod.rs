//! Triangle meshes: how they are stored, made, and clustered under a bounding volume hierarchy.

mod aabb;
mod atlas;
mod bvh;
mod bvh_build;
mod edges;
mod geometry;
mod icosphere;
mod incidence;
mod lathe;
mod morton;
pub(crate) mod normals;
mod outlines;
mod positions;
mod seams;
mod shared_normals;
mod sides;
mod star;
mod subdivide;
mod triangle_mesh;
mod wedge;
mod weld;

pub(crate) use aabb::Aabb;
pub(crate) use atlas::Atlas;
pub(crate) use bvh::{Bvh, BvhNode};
pub(crate) use edges::{Edge, Joint};
pub(crate) use geometry::{Attribute, Corners, Geometry, PARALLEL_GRAIN, Primitive, Row, row_of, vector_of};
pub(crate) use icosphere::{ICOSPHERE_SAGITTA, icosphere, refined_sphere};
pub(crate) use lathe::{Lathe, Solid};
pub(crate) use morton::partition;
pub(crate) use positions::{Positions, UNUSABLE};
pub(crate) use seams::ROUGH;
pub(crate) use sides::Sides;
pub(crate) use subdivide::split_edges;
pub(crate) use triangle_mesh::{Round, TriangleMesh};
pub(crate) use weld::{Soup, number_places};
