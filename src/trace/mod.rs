//! Rays: the one ray–triangle test, the walk through the BVHs, and the surface at a hit.

mod camera;
mod facet;
mod gbuffer;
mod identify;
mod interaction;
mod intersect;
mod packet;
mod pencil;
mod ray_queue;
mod short_cuts;
mod surface;
mod tie;
mod tracer;
mod traversal;
mod triangle;

pub(crate) use camera::{CameraRays, Lens};
pub(crate) use facet::Facet;
pub(crate) use gbuffer::GBuffer;
pub(crate) use identify::{NO_FACE, barycentrics_at, marked_lanes, objects_and_faces};
pub(crate) use interaction::{Interaction, Stored, SurfacePacket, shadow_origin};
pub(crate) use intersect::{Intersector, RayKind, RayQuery};
pub(crate) use packet::{Hits, RayPacket};
pub(crate) use pencil::Pencil;
pub(crate) use ray_queue::RayQueue;
pub(crate) use tie::winners_of_ties;
pub(crate) use tracer::Tracer;
pub(crate) use traversal::{StackEntry, Traversal};
pub(crate) use triangle::moller_trumbore;
