//! Forward shading as pyrender's OpenGL programs do it, for pictures that were tuned under them. It is not glTF's
//! model, and its result is the finished pixel: with the curve, the background, and an alpha that nothing is multiplied
//! by.

mod blending;
mod karis;
mod look;
mod shader;

pub use look::ForwardShading;
