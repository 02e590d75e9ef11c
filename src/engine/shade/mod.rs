//! How a surface answers light. Every mode takes its materials through one [`Bsdf`].
//!
//! The models are [`phong`] and [`pbr`], and [`patterns`] vary either over a surface. What asks them is [`whitted`]'s
//! integrator, or the path tracer. [`forward`] shading and the [`views`] stand in for those.

mod bsdf;
#[cfg(test)]
mod fixtures;
mod forward;
mod openness;
mod optics;
mod patterns;
mod pbr;
mod phong;
mod rays;
mod values;
mod views;
mod whitted;

pub(crate) use bsdf::{Beam, Bsdf, ShadingPoint};
pub use forward::ForwardShading;
pub(crate) use openness::{Floor, FloorShadows, Occlusion, OcclusionCache};
pub(crate) use pbr::Pbr;
pub(crate) use phong::{FlatBlock, Phong};
pub(crate) use rays::{CameraHits, RAY_FIELDS, RayState, Vertex, arriving, backdrop, sky, toward};
pub use views::Show;
pub(crate) use views::{Viewer, ink_on};
pub(crate) use whitted::Whitted;

/// Evaluates an expression with `$bsdf<S>` as the world's model of materials.
macro_rules! with_bsdf {
    ($world:expr, $bsdf:ident => $body:expr) => {
        if $world.style.physical {
            use $crate::engine::shade::Pbr as $bsdf;
            $body
        } else {
            use $crate::engine::shade::Phong as $bsdf;
            $body
        }
    };
}
pub(crate) use with_bsdf;
