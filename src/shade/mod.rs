//! How a surface answers light. Every mode takes its materials through one [`Bsdf`].

mod bsdf;
mod camera_hits;
mod direct;
#[cfg(test)]
mod fixtures;
mod flat;
mod forward;
mod openness;
mod optics;
mod patterns;
mod pbr;
mod phong;
mod polygons;
mod ray_state;
mod sheer_stack;
mod simple;
mod sky;
mod values;
mod vertex;
mod views;
mod visibility;
mod whitted;

pub(crate) use bsdf::{Beam, Bsdf, ShadingPoint, SimpleBsdf};
pub(crate) use camera_hits::CameraHits;
pub(crate) use flat::FlatBlock;
pub use forward::Forward;
pub(crate) use openness::{Floor, FloorShadows, Occlusion, OcclusionCache};
pub(crate) use pbr::Pbr;
pub(crate) use phong::{Phong, SimplePhong};
pub(crate) use ray_state::{RAY_FIELDS, RayState};
pub(crate) use sky::{backdrop, sky};
pub(crate) use vertex::Vertex;
pub use views::Show;
pub(crate) use views::{Viewer, ink_on};
pub(crate) use visibility::{arriving, toward};
pub(crate) use whitted::Whitted;

/// Evaluates an expression with `$bsdf<S>` as the world's model of materials.
macro_rules! with_bsdf {
    ($world:expr, $bsdf:ident => $body:expr) => {
        if $world.style.physical {
            use $crate::shade::Pbr as $bsdf;
            $body
        } else {
            use $crate::shade::Phong as $bsdf;
            $body
        }
    };
}
pub(crate) use with_bsdf;
