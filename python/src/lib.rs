//! `tessray._native`: the library's types, for the Python package. That checks the arguments and names them, and hands
//! over arrays that are contiguous, aligned and of the right type.

mod arrays;
mod camera;
mod faults;
mod files;
mod geometry;
mod lights;
mod materials;
mod options;
mod pickling;
mod pool;
mod scene;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        camera::Camera,
        files::{encode_png, load, load_cameras, render_file, save_cameras, save_picture},
        geometry::{Mesh, Object},
        lights::{Environment, Light, Lighting},
        materials::{Material, Texture},
        options::Options,
        scene::Scene,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and gives its exit status.
    #[pyo3::pyfunction]
    fn command(arguments: Vec<std::ffi::OsString>) -> u8 {
        tessray::cli::main_with(arguments)
    }
}
