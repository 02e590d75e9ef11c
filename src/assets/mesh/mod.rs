//! Triangle meshes: how they are stored, made, and clustered under a bounding volume hierarchy.

mod bvh;
mod fetching;
mod geometry;
pub(crate) mod normals;
mod positions;
mod shapes;
mod topology;
mod triangle_mesh;

pub(crate) use bvh::{Aabb, Bvh, BvhNode, partition};
pub(crate) use geometry::{Attribute, Corners, Geometry, PARALLEL_GRAIN, Primitive, Row, row_of, vector_of};
pub(crate) use positions::{Positions, UNUSABLE};
pub(crate) use shapes::{Atlas, ICOSPHERE_SAGITTA, Lathe, Solid, icosphere, refined_sphere};
pub(crate) use topology::{Edge, Joint, ROUGH, Sides, Soup, number_places};
pub(crate) use triangle_mesh::{Round, TriangleMesh};
