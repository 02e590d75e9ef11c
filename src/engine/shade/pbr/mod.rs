//! glTF's physically based model: a GGX lobe over a diffuse or a transmitting base, under a sheen and a clear coat.

mod albedo;
mod ambient;
mod boundary;
mod bsdf;
mod lobes;
mod microfacet;
mod sampling;
mod scattering;
mod surface;
#[cfg(test)]
mod tests;

pub(super) use microfacet::schlick;
pub(crate) use surface::Pbr;
