//! `tessray probe`: how one pixel got its colour, for people or as JSON.

use std::fmt::Write;
use std::path::PathBuf;

use nalgebra::Matrix4;
use serde_json::{Value, json};

use crate::command::cli::failure::Failure;
use crate::command::cli::flags::{JobArgs, settings, values};
use crate::command::cli::job::Job;
use crate::command::cli::printing::result;
use crate::command::explain::{Hit, LightTerms, Probe, probe};
use crate::engine::render::Mode;
use crate::scene::{Object, Point, Shape};

#[derive(clap::Args)]
pub(crate) struct ProbeArgs {
    /// A scene, a script or a model
    file: PathBuf,
    /// The pixel, from 0,0 at the top left
    #[arg(value_name = "X,Y", value_parser = values::pixel)]
    pixel: (u32, u32),
    /// Which of a script's pictures, from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::count(values::FRAMES))]
    frames: u32,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: JobArgs,
}

pub(crate) fn run(args: ProbeArgs) -> Result<(), Failure> {
    let mut settings = settings::from_flags(&args.job)?;
    if settings.mode == Mode::Path {
        return Err(Failure::usage("probe explains one ray and its lights, and path mode takes many"));
    }
    settings.samples.get_or_insert(1);
    let job = Job::start(args.file, &args.job, settings)?;
    job.with_scene(args.frames, |scene| {
        let (width, height) = job.settings.size_for(scene.description());
        let (x, y) = args.pixel;
        if x >= width || y >= height {
            return Err(Failure::usage(format!(
                "pixel {x},{y} is outside the picture, which runs from 0,0 to {},{}",
                width - 1,
                height - 1
            )));
        }
        let camera = job.camera(scene)?;
        let mut probe = probe(scene, &camera, &job.settings, [x, y])?;
        if job.is_script() {
            probe.projection = camera.clip_between_planes(f64::from(width) / f64::from(height));
        }
        let text = if args.json {
            as_json(&probe, [x, y], [width, height]).to_string()
        } else {
            as_text(&probe, [x, y], [width, height])
        };
        result::print(text.trim_end())
    })
}

fn rows(matrix: &Matrix4<f64>) -> [[f64; 4]; 4] {
    matrix.transpose().into()
}

fn xyz(point: Point) -> [f64; 3] {
    point.into()
}

/// A bare model, and the lights of its stage, have no line.
fn line_of(line: usize) -> Option<usize> {
    (line > 0).then_some(line)
}

fn as_json(probe: &Probe, pixel: [u32; 2], size: [u32; 2]) -> Value {
    let object = |object: &Object| json!({"kind": object.shape.name(), "line": line_of(object.line)});
    let light = |terms: &LightTerms| {
        json!({
            "line": line_of(terms.light.line), "position": xyz(terms.light.position),
            "n_dot_l": terms.n_dot_l, "r_dot_v": terms.r_dot_v, "blocker": terms.blocker.map(object),
            "diffuse": terms.diffuse, "specular": terms.specular,
        })
    };
    let hit = |hit: &Hit| {
        let mut keys = json!({
            "object": object(hit.object), "model": rows(&hit.model), "triangle": hit.triangle.map(xyz),
            "t": hit.t, "u": hit.u, "v": hit.v, "point": xyz(hit.point),
            "face_normal": hit.face_normal, "normal": hit.normal, "albedo": hit.albedo, "ambient": hit.ambient,
            "lights": hit.lights.iter().map(light).collect::<Vec<_>>(),
        });
        if let Some(exact) = &hit.exact {
            keys["exact"] = json!({"t": exact.t, "point": xyz(exact.point), "normal": xyz(exact.normal.into())});
        }
        if let Some([metallic, roughness]) = hit.finish {
            keys["metallic"] = metallic.into();
            keys["roughness"] = roughness.into();
        }
        keys
    };
    json!({
        "pixel": pixel, "size": size, "view": rows(&probe.view), "projection": rows(&probe.projection),
        "corners": probe.corners.map(xyz),
        "ray": {"origin": xyz(probe.origin), "direction": xyz(probe.direction.into())},
        "hit": probe.hit.as_ref().map(hit), "colour": probe.colour,
    })
}

/// Rows of numbers under headings.
#[derive(Default)]
struct Page(String);

impl Page {
    fn heading(&mut self, text: &str) {
        _ = writeln!(self.0, "\n{text}");
    }

    fn row<T: Into<f64>>(&mut self, name: &str, values: impl IntoIterator<Item = T>) {
        let number = |value: f64| match value.abs() {
            size if size >= 1e6 => format!("{value:>14.5e}"),
            size if size < 5e-7 => format!("{:>14.6}", 0.0),
            _ => format!("{value:>14.6}"),
        };
        _ = writeln!(
            self.0,
            "  {name:<14}{}",
            values.into_iter().map(|value| number(value.into())).collect::<String>()
        );
    }

    fn matrix(&mut self, heading: &str, matrix: &Matrix4<f64>) {
        self.heading(heading);
        rows(matrix).into_iter().for_each(|row| self.row("", row));
    }
}

fn named(name: &str, line: usize) -> String {
    line_of(line).map_or_else(|| format!("a {name}"), |line| format!("the {name} on line {line}"))
}

fn as_text(probe: &Probe, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> String {
    let mut page = Page(format!("Pixel {x},{y} of {width}x{height}\n"));
    page.matrix("View matrix", &probe.view);
    let depth = match [probe.projection.m33, probe.projection.m44] {
        [0.0, 0.0] => "1 / distance",
        [_, 0.0] => "0 at hither and 1 at yon",
        _ => "minus the distance",
    };
    page.matrix(&format!("Projection matrix (depth is {depth})"), &probe.projection);
    page.heading("Corners of the image plane, one unit in front of the eye");
    for (name, corner) in ["top left", "top right", "bottom left", "bottom right"].into_iter().zip(probe.corners) {
        page.row(name, xyz(corner));
    }
    page.heading("Ray through the centre of the pixel");
    page.row("origin", xyz(probe.origin));
    page.row("direction", xyz(probe.direction.into()));
    match &probe.hit {
        Some(hit) => describe_hit(&mut page, hit),
        None => page.heading("It hits nothing, and shows the background"),
    }
    let [red, green, blue] = probe.colour;
    page.heading(&format!("Colour in the picture: {red},{green},{blue}"));
    page.0
}

fn describe_hit(page: &mut Page, hit: &Hit) {
    page.matrix(
        &format!("It hits {}, whose model matrix is", named(hit.object.shape.name(), hit.object.line)),
        &hit.model,
    );
    page.heading(match hit.object.shape {
        Shape::Plane { .. } => {
            "Triangle: a plane is met by its equation, and these are for the triangle that lies there"
        }
        _ => "Triangle, which the ray meets by Möller–Trumbore",
    });
    for (name, corner) in ["a", "b", "c"].into_iter().zip(hit.triangle) {
        page.row(name, xyz(corner));
    }
    page.row("t, u, v", [hit.t, hit.u.into(), hit.v.into()]);
    page.row("point", xyz(hit.point));
    page.row("face normal", hit.face_normal);
    page.row("normal", hit.normal);
    if let Some(exact) = &hit.exact {
        page.heading(&format!("The true {}, as a program with no triangles meets it", hit.object.shape.name()));
        page.row("t", [exact.t]);
        page.row("point", xyz(exact.point));
        page.row("normal", xyz(exact.normal.into()));
    }
    page.heading(if hit.finish.is_some() {
        "Surface, in linear light; its ambient term has the environment"
    } else {
        "Surface"
    });
    page.row("albedo", hit.albedo);
    if let Some([metallic, roughness]) = hit.finish {
        page.row("metallic", [metallic]);
        page.row("roughness", [roughness]);
    }
    page.row("ambient term", hit.ambient);
    for terms in &hit.lights {
        let verdict = match terms.blocker {
            Some(blocker) => format!(": {} is in the way", named(blocker.shape.name(), blocker.line)),
            None if terms.n_dot_l <= 0.0 => ": the surface faces away".to_owned(),
            None => String::new(),
        };
        page.heading(&format!("From {}{verdict}", named("light", terms.light.line)));
        page.row("N.L, R.V", [terms.n_dot_l, terms.r_dot_v]);
        page.row("diffuse term", terms.diffuse);
        page.row("specular term", terms.specular);
    }
}
