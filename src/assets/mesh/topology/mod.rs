//! How a mesh's triangles are joined: at vertices, along edges, and into sheets and polygons.

mod buckets;
mod edges;
mod incidence;
mod outlines;
mod seams;
mod sides;
mod weld;

pub(super) use edges::edges_of;
pub(crate) use edges::{Edge, Joint};
pub(super) use incidence::Incidence;
pub(super) use outlines::outlines_of;
pub(crate) use seams::ROUGH;
pub(super) use seams::seams_of;
pub(crate) use sides::Sides;
pub(crate) use weld::{Soup, number_places};
