//! Rays: the one ray–triangle test, the [`search`] of the BVHs for their hits, and the [`surface`] at a hit.
//!
//! A [`Tracer`] does both for any packet. A [`GBuffer`] finds the surfaces of a whole tile of the camera's hits.

mod camera;
mod gbuffer;
mod identify;
mod packet;
mod pencil;
mod query;
mod ray_queue;
mod search;
mod surface;
mod tracer;
mod triangle;

pub(crate) use camera::{CameraRays, Lens};
pub(crate) use gbuffer::GBuffer;
pub(crate) use identify::{NO_FACE, barycentrics_at, marked_lanes, objects_and_faces};
pub(crate) use packet::{Hits, RayPacket};
pub(crate) use pencil::Pencil;
pub(crate) use query::{RayKind, RayQuery};
pub(crate) use ray_queue::RayQueue;
pub(crate) use search::{Intersector, StackEntry, Traversal, winners_of_ties};
pub(crate) use surface::{Facet, Interaction, Stored, SurfacePacket, shadow_origin};
pub(crate) use tracer::Tracer;
pub(crate) use triangle::moller_trumbore;
