//! Draws a file, and shows the progress: `cargo run --release --example render_file -- scenes/room.rt out.png`.

use std::error::Error;
use std::ops::ControlFlow;

use tessray::{Renderer, Scene, Settings};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("give a scene and a picture's name".into());
    };
    let (scene, warnings) = Scene::open_with_warnings(input)?;
    warnings.iter().for_each(|warning| eprintln!("{warning}"));
    let image = Renderer::new(&scene, &Settings::default())?.render_with_progress(|done| {
        eprint!("\r{:3.0}%", 100.0 * done);
        ControlFlow::Continue(())
    })?;
    eprintln!();
    Ok(image.save(output)?)
}
