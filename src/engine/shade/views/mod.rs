//! What a pixel shows in place of light.

mod depth;
#[cfg(test)]
mod tests;
mod viewer;
mod wireframe;

pub use viewer::Show;
pub(crate) use viewer::Viewer;
pub(crate) use wireframe::ink_on;
