//! What either form of STL holds.

use crate::assets::mesh::{Attribute, Soup};
use crate::scene::Point;

#[derive(Default)]
pub(super) struct Facets {
    /// Three corners for each, which count from `origin`.
    pub soup: Soup,
    pub origin: Point,
    pub colours: Option<Attribute>,
    /// What may be wrong with the file.
    pub doubts: Vec<String>,
}
