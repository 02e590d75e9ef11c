//! A fast CPU renderer for glTF, OBJ, STL, PLY, 3MF, FBX and OFF models, miniRT scenes and rasterizer scripts.
//!
//! Get a [`Scene`] from [`Scene::open`] or [`Scene::builder`], choose [`Settings`], and let a [`Renderer`] draw it.
//! A scene can also be changed between frames, and [drawn](Scene::render) through any [`Camera`].
//!
//! ```
//! use tessray::{Renderer, Scene, Settings};
//!
//! let scene = Scene::open("scenes/room.rt")?;
//! let image = Renderer::new(&scene, &Settings::default().size(320, 180))?.render()?;
//! assert_eq!(image.rgb_bytes().len(), 320 * 180 * 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The features `cli` and `window`, which are on by default, only add the command. Turn them off for the library alone.
//! The feature `formats`, also on by default, stands for the decoders `3mf`, `dds`, `draco`, `fbx`, `ktx2`, `meshopt`,
//! `tiff` and `webp`. The last default one, `pack`, turns scenes into bytes for other processes.
//!
//! What is hidden from this reference serves only the command and the Python package, and may change.
//!
//! # Conventions
//! - The world is right-handed with y up. Screen right is forward × y, and the field of view is horizontal.
//! - The front of a triangle is the side from which its corners run counter-clockwise.
//! - Pixels count from the top left, and the centre of pixel (x, y) is (x + ½, y + ½).
//! - Colours are used as written, with no gamma, except in [`Mode::Path`] and under [`Materials::Pbr`], which take
//!   them as sRGB.

// The core has parts that only the command or a decoder calls. The full build still finds what is really unused.
#![cfg_attr(not(all(feature = "window", feature = "formats")), allow(dead_code, unused_imports))]

mod api;
mod assets;
mod base;
#[cfg(feature = "cli")]
mod command;
mod engine;
mod formats;
mod output;
mod scene;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualExamples;

#[cfg(feature = "pack")]
pub use api::Pack;
pub use api::{
    BuildError, Calibration, Camera, CameraList, Environment, Framing, Light, Material, Mesh, MeshBuilder,
    MetallicRoughness, Object, Opening, Placement, Renderer, Scene, SceneBuilder, Sight, Sights, Texture,
};
pub use assets::texture::Wrap;
pub use base::diagnostic::{Diagnostic, Severity};
pub use base::film::{Array, Image, Output, Tone};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use command::cli;
pub use engine::render::{Drawing, Hit, Mode, OnProgress, RenderError, Settings, Shading};
#[doc(hidden)]
pub use engine::shade::ForwardShading;
pub use engine::shade::Show;
pub use engine::world::Specular;
pub use formats::OpenError;
pub use output::ImageFormat;
pub use scene::{Materials, Up};
