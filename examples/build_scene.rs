//! Builds a scene with a mesh from arrays, draws it, and asks what its middle shows:
//! `cargo run --release --example build_scene -- out.png`.

use std::error::Error;

use tessray::{Camera, Light, Material, Mesh, Object, Placement, Renderer, Scene, Settings};

fn main() -> Result<(), Box<dyn Error>> {
    let output = std::env::args_os().nth(1).ok_or("give a picture's name")?;
    let corners = [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [-1.0, 0.0, 1.0], [0.0, 1.8, 0.0]];
    let pyramid = Mesh::new(&corners, &[[1, 0, 4], [2, 1, 4], [3, 2, 4], [0, 3, 4]])?;
    let turned = Placement::at([-0.4, 0.0, 0.0]).rotation([0.0, 30.0, 0.0]);
    let scene = Scene::builder()
        .camera(Camera::new([0.0, 2.0, 6.0], [0.0, -0.2, -1.0], 60.0))
        .light(Light::new([-4.0, 7.0, 5.0], 0.9).radius(0.5))
        .ambient(0.2, [255, 255, 255])
        .background([70, 120, 220], [255, 255, 255])
        .object(Object::plane([0.0; 3], [0.0, 1.0, 0.0]))
        .object(Object::mesh(&pyramid, turned).material(Material::matte([230, 170, 60])))
        .object(Object::sphere([1.8, 0.7, 0.6], 0.7).material(Material::metal([220, 220, 230])))
        .build()?;

    let renderer = Renderer::new(&scene, &Settings::default().size(960, 540))?;
    renderer.render()?.save(output)?;
    if let Some(sight) = renderer.sights()?.at(480, 270) {
        println!("object {}, {} away, facing {:?}", sight.object(), sight.distance(), sight.normal());
    }
    Ok(())
}
