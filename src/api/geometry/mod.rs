//! What there is to see: shapes and meshes, and where they are placed.

mod mesh;
mod mesh_builder;
mod object;
mod placement;
mod vertices;

pub use mesh::Mesh;
pub use mesh_builder::MeshBuilder;
pub use object::Object;
pub use placement::Placement;
