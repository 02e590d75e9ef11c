//! `tessray compare`: why another program's picture differs, for people or as JSON.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::api::Scene;
use crate::command::batch::{InputFile, Spared};
use crate::command::cli::cameras;
use crate::command::cli::destination::{Destination, FRAMES_PER_SECOND};
use crate::command::cli::failure::Failure;
use crate::command::cli::flags::{ThreadArgs, values};
use crate::command::cli::printing::{report, result};
use crate::command::cli::signals::Interrupt;
use crate::command::explain::{Comparison, Departure, Pattern, compare};
use crate::engine::render::Settings;
use crate::formats::{Content, Reading, Source, read_pixels};
use crate::scene::{Shape, Staging};

const MOST_OBJECTS_SHOWN: usize = 6;

#[derive(clap::Args)]
pub(crate) struct CompareArgs {
    /// The scene or script that both programs drew
    scene: PathBuf,
    /// The other program's picture of it
    picture: PathBuf,
    /// Write that picture, tessray's and their differences side by side
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Which camera it was drawn through, from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = values::count(1..=u32::MAX))]
    camera: u32,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(crate) fn run(args: &CompareArgs, interrupt: &Interrupt) -> Result<(), Failure> {
    let destination = args.output.as_deref().map(|path| Destination::of(path, false, FRAMES_PER_SECOND)).transpose()?;
    args.threads.start()?;
    let reading = Reading::default();
    let source = Source::open(&args.scene, &reading)?;
    let picture = read_pixels(&args.picture).map_err(|cause| {
        let help = "give the scene first, and then a PNG, BMP, PPM, JPEG, TGA or XPM file";
        Failure::problem(format!("cannot read {}: {cause}", args.picture.display()), help)
    })?;
    if let Some(output) = &args.output {
        let inputs = [InputFile::named(args.scene.clone())];
        let spared = Spared::new(&inputs, &reading);
        spared.add(source.named_files.iter().chain([&args.picture]));
        Failure::unless_replaceable(output, &spared)?;
    }

    let scene_of = |source: &Source| Scene::of(source.scene(0, &Staging::default(), Some(picture.dimensions())));
    let scene = scene_of(&source);
    let settings = Settings::default().for_file(&args.scene).camera(args.camera as usize - 1);
    cameras::chosen(&args.scene, &scene, &settings)?;
    let has_cylinders = scene.description().objects.iter().any(|object| matches!(object.shape, Shape::Cylinder { .. }));
    let from_base = Reading { cylinders_from_base: true, ..Reading::default() };
    let from_base =
        (has_cylinders && args.scene.is_file()).then(|| Source::open(&args.scene, &from_base)).transpose()?;
    let has_fov_axis = matches!(source.content, Content::Scene(_));
    let comparison = compare(&scene, from_base.as_ref().map(scene_of).as_ref(), has_fov_axis, &settings, &picture)?;

    if let Some((path, destination)) = args.output.as_ref().zip(destination) {
        interrupt.tidy_up_first()?;
        destination.save(path, &comparison.panels(&picture), None).map_err(|error| Failure::unwritten(path, &error))?;
    }
    report::diagnostics(&source.warnings);
    result::print(&if args.json { as_json(&comparison) } else { as_text(&comparison, args, picture.dimensions()) })?;
    if comparison.is_same() { Ok(()) } else { Err(Failure::Reported) }
}

fn as_json(comparison: &Comparison) -> String {
    let reading = |it: &Departure| (it.key.to_owned(), it.choice.parse().map_or(it.choice.into(), Value::Bool));
    let objects = comparison
        .objects
        .iter()
        .map(|it| json!({"line": (it.line > 0).then_some(it.line), "differing": it.differing}));
    result::json(&json!({
        "same": comparison.is_same(),
        "differing": comparison.differing,
        "readings": comparison.readings.departures().map(reading).collect::<Map<_, _>>(),
        "objects": objects.collect::<Value>(),
        "worst": comparison.worst,
    }))
}

fn percent(share: f64) -> String {
    match 100.0 * share {
        ..0.1 => "under 0.1%".into(),
        percent @ ..10.0 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

fn as_text(comparison: &Comparison, args: &CompareArgs, size: (u32, u32)) -> String {
    let departures: Vec<_> = comparison.readings.departures().collect();
    let mut paragraphs = Vec::new();
    if !departures.is_empty() {
        let line = |it: &&Departure| {
            format!("\n  - {}{}", it.words, it.flag.map(|flag| format!(" In tessray: {flag}")).unwrap_or_default())
        };
        paragraphs.push(format!(
            "Your picture is nearest to tessray's with these differences:{}",
            departures.iter().map(line).collect::<String>()
        ));
    }
    let opening = if departures.is_empty() { "The" } else { "Apart from that, the" };
    if comparison.is_same() {
        paragraphs.push(format!("{opening} pictures are the same."));
    } else {
        let objects = comparison.objects.iter().filter(|it| it.line > 0).take(MOST_OBJECTS_SHOWN);
        let objects =
            objects.map(|it| format!("\n  - {} of the {} on line {}", percent(it.differing), it.name, it.line));
        let objects =
            Some(objects.collect::<String>()).filter(|it| !it.is_empty()).map_or(".".into(), |it| format!(":{it}"));
        paragraphs
            .push(format!("{opening} pictures differ in {} of their pixels{objects}", percent(comparison.differing)));
    }
    paragraphs.extend(comparison.patterns.iter().map(|&pattern| advice(pattern, comparison)));
    if let Some([x, y]) = comparison.worst {
        let row = if comparison.readings.upside_down { size.1 as usize - 1 - y } else { y };
        let camera = (args.camera > 1).then(|| format!(" --camera {}", args.camera));
        let flags: String = departures.iter().filter_map(|it| Some(format!(" {}", it.flag?))).chain(camera).collect();
        let place = if comparison.is_same() {
            "is among the few that differ"
        } else {
            "lies in the largest patch that differs"
        };
        paragraphs.push(format!(
            "Your pixel {x},{y} {place}. This prints every step to its colour:\n  \
             tessray probe {} {x},{row} --size {}x{}{flags}",
            as_argument(&args.scene),
            size.0,
            size.1
        ));
    }
    paragraphs.join("\n\n")
}

fn advice(pattern: Pattern, comparison: &Comparison) -> String {
    match pattern {
        Pattern::Acne => {
            "The dark specks are shadow acne: by rounding, a shadow ray hits the surface that it starts from.\n\
             Start it a little way out along the normal, such as 0.0001."
                .into()
        }
        Pattern::Wrapping => "The brightest colours wrap past 255, and start again from 0.\n\
                              Clamp each channel before you pack it into a pixel."
            .into(),
        Pattern::Missing(line) => {
            let name = comparison.objects.iter().find(|it| it.line == line).map_or("object", |it| it.name);
            format!(
                "The {name} on line {line} is missing, or somewhere else: you show what lies behind it.\n\
                 See that its line is read, and that of all hits ahead you keep the nearest."
            )
        }
    }
}

/// As a shell takes it.
fn as_argument(path: &Path) -> String {
    let name = report::escaped(&path.to_string_lossy());
    let name = if name.starts_with('-') { format!("./{name}") } else { name };
    shlex::try_quote(&name).map_or_else(|_| name.clone(), Into::into)
}
