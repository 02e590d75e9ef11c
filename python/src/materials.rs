//! Textures and materials.

use std::path::PathBuf;

use pyo3::prelude::*;
use tessray::{MetallicRoughness, Wrap};

use crate::arrays::{Given, picture_size, rows};
use crate::faults::{bad, unreadable};
use crate::pickling::pickled_methods;
use crate::pool;

#[pyclass(frozen, module = "tessray._native")]
pub struct Texture(tessray::Texture);

#[pyclass(frozen, module = "tessray._native")]
pub struct Material(pub tessray::Material);

#[pymethods]
impl Texture {
    #[new]
    fn new(pixels: Given<u8>) -> PyResult<Self> {
        let [width, height] = picture_size(&pixels);
        let rows = rows(&pixels)?;
        pixels.py().detach(|| tessray::Texture::new(width, height, &rows)).map(Self).map_err(bad("texture"))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        pool::run(py, None, |_| tessray::Texture::open(path))?.map(Self).map_err(unreadable)
    }

    fn sampled(&self, wraps: [String; 2], is_nearest: bool) -> Self {
        let [along_u, along_v] = wraps.map(|name| match name.as_str() {
            "clamp" => Wrap::Clamp,
            "mirror" => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Self(self.0.clone().wrap(along_u, along_v).nearest(is_nearest))
    }
}

impl Material {
    fn coloured(
        plain: tessray::Material,
        [red, green, blue, alpha]: [f32; 4],
        texture: Option<&Texture>,
    ) -> PyResult<Self> {
        let material = plain.colour([red, green, blue]).opacity(alpha);
        Self::checked(texture.into_iter().fold(material, |material, texture| material.texture(&texture.0)))
    }

    fn checked(material: tessray::Material) -> PyResult<Self> {
        material.check().map_err(bad("material")).map(|()| Self(material))
    }
}

pickled_methods! {
    impl Material {
        #[staticmethod]
        fn phong(color: [f32; 4], texture: Option<&Texture>, kd: f32, ks: f32, shininess: f32, reflect: f32) -> PyResult<Self> {
            Self::coloured(tessray::Material::matte([0; 3]).phong(kd, ks, shininess).reflect(reflect), color, texture)
        }

        #[staticmethod]
        fn unlit(color: [f32; 4], texture: Option<&Texture>) -> PyResult<Self> {
            Self::coloured(tessray::Material::emitter([0; 3], 1.0), color, texture)
        }

        /// The `textures` are those of the colour, the metal and roughness, the normals, the occlusion and the emission.
        /// With `blends`, it is for forward shading.
        #[staticmethod]
        #[pyo3(signature = (color, metallic, roughness, emissive, textures, one_sided=false, blends=None))]
        fn metallic_roughness(
            color: [f32; 4],
            metallic: f32,
            roughness: f32,
            emissive: [f32; 3],
            textures: [Option<PyRef<Texture>>; 5],
            one_sided: bool,
            blends: Option<bool>,
        ) -> PyResult<Self> {
            let uses = [
                MetallicRoughness::texture,
                MetallicRoughness::metallic_roughness_texture,
                MetallicRoughness::normal_texture,
                MetallicRoughness::occlusion_texture,
                MetallicRoughness::emission_texture,
            ];
            let mut material = MetallicRoughness::new(color).metallic(metallic).roughness(roughness).emission(emissive);
            for (texture, with) in textures.iter().zip(uses) {
                material = texture.iter().fold(material, |material, texture| with(material, &texture.0));
            }
            Self::checked(blends.into_iter().fold(material.one_sided(one_sided), MetallicRoughness::forward_alpha).into())
        }
    }
}
