//! `tessray info`: the size of each model, and whether it is watertight.

use std::path::{Path, PathBuf};

use indicatif::HumanCount;
use serde_json::json;

use crate::assets::mesh::Primitive;
use crate::base::diagnostic::Diagnostic;
use crate::command::cli::failure::Failure;
use crate::command::cli::flags::{PoseArgs, ReadingArgs, ThreadArgs, settings};
use crate::command::cli::inputs;
use crate::command::cli::printing::{report, result};
use crate::command::explain::Solidity;
use crate::formats::{self, Content, Reading, STANDARD_STREAM, names_a_model};
use crate::scene::Vector;

#[derive(clap::Args)]
pub(crate) struct InfoArgs {
    /// Models (.glb, .gltf, .obj, .stl, .ply, .3mf, .fbx, .off), and folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    pose: PoseArgs,
}

struct Facts {
    triangles: u64,
    solidity: Solidity,
}

pub(crate) fn run(args: &InfoArgs) -> Result<(), Failure> {
    let mut reading = settings::reading(&args.reading, &args.pose)?;
    let is_model = |path: &Path| names_a_model(path.as_os_str().as_encoded_bytes());
    let inputs = inputs::gather(&args.files, None, is_model, &mut reading)?;
    args.threads.start()?;
    let mut has_failed = false;
    for file in &inputs {
        let (facts, diagnostics) = facts_of(file, &reading);
        has_failed |= facts.is_none();
        if args.json {
            result::print(&as_json(file, facts.as_ref(), &diagnostics))?;
        } else if let Some(facts) = facts {
            report::diagnostics(&diagnostics);
            result::print(&(as_text(file, &facts) + if inputs.len() > 1 { "\n" } else { "" }))?;
        } else {
            Failure::Input(diagnostics).report();
        }
    }
    if has_failed { Err(Failure::Reported) } else { Ok(()) }
}

fn facts_of(file: &Path, reading: &Reading) -> (Option<Facts>, Vec<Diagnostic>) {
    let refusal = |message: &str, help: &str| (None, vec![Diagnostic::error(file, message).with_help(help)]);
    if file != STANDARD_STREAM && file.read_dir().is_ok() {
        return refusal("this folder holds no model", "`tessray check` tells what scenes and scripts hold");
    }
    let formats::Opened { content, diagnostics, .. } = formats::open(file, reading);
    match content {
        Some(Content::Model(model)) => match Solidity::of(&model) {
            Some(solidity) => (Some(Facts { triangles: model.count(Primitive::Triangles), solidity }), diagnostics),
            None => refusal(
                "it is past the limit of 100 million triangles, or 300 million vertices",
                "`tessray check` gives its bounds",
            ),
        },
        Some(_) => refusal("this is not a model", "`tessray check` tells what a scene or a script holds"),
        None => (None, diagnostics),
    }
}

fn as_json(file: &Path, facts: Option<&Facts>, diagnostics: &[Diagnostic]) -> String {
    let solidity = facts.map(|facts| &facts.solidity);
    let bounds = solidity.and_then(|it| it.bounds);
    result::json(&json!({
        "file": file.to_string_lossy(),
        "ok": facts.is_some(),
        "triangles": facts.map(|facts| facts.triangles),
        "vertices": solidity.map(|it| it.vertices),
        "size": bounds.map(|bounds| <[f64; 3]>::from(bounds.max - bounds.min)),
        "bounds": bounds.map(|bounds| [bounds.min, bounds.max].map(<[f64; 3]>::from)),
        "area": solidity.map(|it| it.area),
        "volume": solidity.and_then(Solidity::volume),
        "shells": solidity.map(|it| it.shells),
        "open_edges": solidity.map(|it| it.open_edges),
        "crowded_edges": solidity.map(|it| it.crowded_edges),
        "flipped_edges": solidity.map(|it| it.flipped_edges),
        "watertight": solidity.map(Solidity::is_watertight),
        "inside_out": solidity.map(Solidity::is_inside_out),
        "diagnostics": result::diagnostics_as_json(diagnostics),
    }))
}

/// To six digits, which is what most files hold.
fn number(value: f64) -> String {
    (format!("{value:.5e}").parse().unwrap_or(value) + 0.0).to_string()
}

fn as_text(file: &Path, Facts { triangles, solidity }: &Facts) -> String {
    let joined = |parts: Vector, between: &str| <[f64; 3]>::from(parts).map(number).join(between);
    let count = |count: usize| HumanCount(count as u64).to_string();
    let rows = [
        ("triangles", Some(HumanCount(*triangles).to_string())),
        ("vertices", Some(count(solidity.vertices))),
        ("size", solidity.bounds.map(|it| joined(it.max - it.min, " x "))),
        (
            "bounds",
            solidity.bounds.map(|it| format!("{} to {}", joined(it.min.coords, ","), joined(it.max.coords, ","))),
        ),
        ("area", Some(number(solidity.area))),
        ("volume", solidity.volume().map(number)),
        ("shells", Some(count(solidity.shells))),
        ("watertight", Some(if solidity.is_watertight() { "yes" } else { "no" }.to_owned())),
    ];
    let edges = |edges: usize, what: &str| match edges {
        0 => None,
        1 => Some(format!("1 edge has {what}")),
        _ => Some(format!("{} edges have {what}", count(edges))),
    };
    let defects = [
        (solidity.shells == 0).then(|| "It has no faces.".to_owned()),
        edges(solidity.open_edges, "only one face, so the surface has a hole or a crack."),
        edges(solidity.crowded_edges, "more than two faces, so there is no telling the inside from the outside."),
        edges(solidity.flipped_edges, "two faces that point opposite ways, so some faces are flipped."),
        solidity.is_inside_out().then(|| "It is inside out: its faces point inward.".to_owned()),
    ];
    let rows = rows.into_iter().filter_map(|(name, value)| Some(format!("  {name:<11} {}", value?)));
    let lines = [report::escaped(&file.to_string_lossy())].into_iter().chain(rows);
    lines.chain(defects.into_iter().flatten().map(|defect| format!("  {defect}"))).collect::<Vec<_>>().join("\n")
}
