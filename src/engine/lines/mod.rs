//! Line drawings. Edges are chosen from the meshes, projected, and cut down to what the eye sees of them (Appel 1967).
//! Each tile then inks its own pixels.

mod choice;
mod hiding;
mod ink;
mod segment;

pub(crate) use choice::Selection;
pub(crate) use ink::Lines;
