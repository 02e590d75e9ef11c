//! The editor's state, in words.

use super::navigation::Viewpoint;
use super::{Editor, MODES, Quitting, VIEWS};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::command::window::overlay::{Captions, Notice};
use crate::command::window::preview::{Picture, Progress};
use crate::engine::render::{Mode, Shading};
use crate::engine::shade::Show;
use crate::scene::Item;

const UNSAVED: &str = "There are unsaved edits. Save them, or press Esc or close again to quit without them.";
const CONFLICT: &str = "The file has changed on disk. Save twice to overwrite it, or undo your edits to load it.";

impl Editor {
    pub(in crate::command::window) fn title(&self) -> String {
        let name = self.document.setup.file.file_name().unwrap_or_default().to_string_lossy();
        let mark = if self.document.is_unsaved() { "*" } else { "" };
        format!("{mark}{} - tessray", name.replace(char::is_control, "?"))
    }

    pub(in crate::command::window) fn captions(&self) -> Captions {
        let standing = |holds: bool, text: &str| holds.then(|| Notice { text: text.into(), warns: true });
        let faults = self.document.fault.iter().flat_map(|fault| fault.diagnostics());
        Captions {
            status: self.status(),
            selection: self.selection.map(|item| self.description(item)),
            marker: self.selection.and_then(|item| self.marker(item)),
            notice: standing(self.quitting == Quitting::Warned, UNSAVED)
                .or_else(|| self.notice.as_ref().map(|(notice, _)| notice.clone()))
                .or_else(|| standing(self.document.is_in_conflict(), CONFLICT)),
            fault: faults.filter(|fault| fault.severity() == Severity::Error).take(1).flat_map(fault_lines).collect(),
            shows_help: self.shows_help,
        }
    }

    fn status(&self) -> String {
        let settings = &self.settings;
        let cameras = self.document.description().cameras.len();
        let (index, count) = (self.document.index(), self.document.count());
        let look = [
            name(&MODES, settings.mode),
            name(&VIEWS, settings.show).filter(|_| settings.show != Show::Lit),
            (settings.shading == Shading::Flat).then_some("flat"),
            (!settings.shadows && settings.mode != Mode::Raster).then_some("no shadows"),
        ];
        let parts = [
            Some(look.into_iter().flatten().collect::<Vec<_>>().join(", ")),
            self.picture.as_ref().map(cost),
            self.picture.as_ref().map(|picture| format!("{} triangles", rounded(picture.triangles))),
            (cameras > 1).then(|| format!("camera {}/{cameras}", self.camera + 1)),
            match self.document.source.frames_of_clips(1.0) {
                Some(_) if self.document.fps().is_some() => Some(format!("frame {}/{count}, Space", index + 1)),
                Some(_) => Some("Space plays".into()),
                None => (count > 1).then(|| format!("picture {}/{count}, Space", index + 1)),
            },
            self.document.is_unsaved().then(|| "unsaved".into()),
            Some("H help".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" | ")
    }

    fn description(&self, item: Item) -> String {
        let scene = self.document.description();
        let line = Some(scene.line_of(item)).filter(|&line| line > 0).map(|line| format!(", line {line}"));
        let values = match self.document.refusal() {
            Some(_) => "cannot be edited".into(),
            None => self.values(&scene.pose(item)).to_string(),
        };
        format!("{}{}: {values}", scene.name_of(item), line.unwrap_or_default())
    }

    fn marker(&self, item: Item) -> Option<[f64; 2]> {
        let bounds = self.document.description().bounds_of(item);
        let camera = self.picture.as_ref()?.order.camera;
        Viewpoint { camera, size: self.size }.place_of(&bounds.min).filter(|_| bounds.min == bounds.max)
    }
}

fn name<T: PartialEq>(all: &[(T, &'static str)], wanted: T) -> Option<&'static str> {
    all.iter().find(|(it, _)| *it == wanted).map(|(_, name)| *name)
}

fn cost(picture: &Picture) -> String {
    let time = picture.time.as_secs_f64() * 1e3;
    let share = 100 * picture.image.width / picture.order.size.0;
    match picture.progress {
        Progress::Draft if share < 100 => format!("{time:.1} ms at {share}%"),
        Progress::Samples(count) => format!("{count} x {time:.0} ms"),
        _ => format!("{time:.1} ms"),
    }
}

fn rounded(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}

pub(super) fn headline(diagnostic: &Diagnostic) -> String {
    let file = diagnostic.file().file_name().unwrap_or_default().to_string_lossy();
    let line = diagnostic.line().map(|line| format!(":{line}")).unwrap_or_default();
    format!("{file}{line}: {}: {}", diagnostic.severity(), diagnostic.message())
}

fn fault_lines(fault: &Diagnostic) -> Vec<String> {
    let excerpt = fault.excerpt().map(|(text, _)| format!("    {text}"));
    [Some(headline(fault)), excerpt, fault.help().map(|help| format!("help: {help}"))].into_iter().flatten().collect()
}
