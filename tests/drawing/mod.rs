//! Scene text into a picture, through the public API.

use std::fs;

use tempfile::TempDir;
use tessray::{Image, Renderer, Scene, Settings};

/// A semicolon in `scene` ends a line.
pub fn draw(scene: &str, settings: &Settings) -> Image {
    draw_beside(&[], scene, settings)
}

/// `files` are the names and contents of what the scene refers to.
pub fn draw_beside(files: &[(String, String)], scene: &str, settings: &Settings) -> Image {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    let path = folder.path().join("scene.rt");
    fs::write(&path, scene.replace(';', "\n")).unwrap();
    Renderer::new(&Scene::open(path).unwrap(), settings).unwrap().render().unwrap()
}

/// The column and row of every pixel.
pub fn places(image: &Image) -> impl Iterator<Item = (u32, u32)> + use<> {
    let width = image.width();
    (0..image.height()).flat_map(move |y| (0..width).map(move |x| (x, y)))
}
