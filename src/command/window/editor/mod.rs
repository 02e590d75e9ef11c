//! All that the window knows and does, apart from the window itself.

mod captions;
mod editing;
mod files;
mod free_name;
mod navigation;
mod playing;
mod rescue;
mod viewing;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use self::rescue::Rescue;
use super::action::Action;
use super::document::Document;
use super::overlay::Notice;
use super::preview::{Order, Picture};
use crate::api::Renderer;
use crate::base::diagnostic::Diagnostic;
use crate::engine::render::{Mode, RenderError, Settings, Shading};
use crate::engine::shade::Show;
use crate::scene::{Camera, Item, Point};

const NOTICE_TIME: Duration = Duration::from_secs(4);
const FILE_POLL: Duration = Duration::from_millis(100);

const MODES: [(Mode, &str); 4] =
    [(Mode::Hybrid, "hybrid"), (Mode::Trace, "trace"), (Mode::Raster, "raster"), (Mode::Path, "path")];
const VIEWS: [(Show, &str); 8] = [
    (Show::Lit, "lit"),
    (Show::Normals, "normals"),
    (Show::Depth, "depth"),
    (Show::Ids, "ids"),
    (Show::Wireframe, "wireframe"),
    (Show::WireframeAll, "wireframe-all"),
    (Show::Outline, "outline"),
    (Show::Albedo, "albedo"),
];

pub(crate) struct Editor {
    document: Document,
    settings: Settings,
    size: (u32, u32),
    /// The index of the scene's camera that the view began from, and the view once it has moved.
    camera: usize,
    moved_view: Option<Camera>,
    /// What a drag holds, and how fast the present flight is.
    grip: Option<Grip>,
    speed: Option<f64>,
    selection: Option<Item>,
    /// How far an arrow moves the selection. It holds until the view changes, so that opposite keys cancel.
    step: Option<f64>,
    /// While a clip plays: when that began, and at which frame.
    playing: Option<(Instant, usize)>,
    ordered: Option<Order>,
    picture: Option<Picture>,
    /// A picture is to be saved, once it is good enough.
    wants_snapshot: bool,
    pub(super) snapshot_folder: PathBuf,
    /// With when it was given.
    notice: Option<(Notice, Instant)>,
    shows_help: bool,
    pub(super) rescue: Option<Rescue>,
    quitting: Quitting,
    now: Instant,
    polled: Instant,
}

/// What a drag orbits, and the depth of what it pans.
#[derive(Clone, Copy)]
struct Grip {
    pivot: Point,
    depth: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Quitting {
    No,
    Warned,
    Yes,
}

impl Editor {
    /// Checks the settings, and prepares the scene.
    pub fn new(mut document: Document, size: (u32, u32)) -> Result<Self, RenderError> {
        document.show(0, size);
        let flags = Settings { size: Some(size), ..document.settings().clone() };
        Renderer::new(&document.scene, &flags)?;
        Ok(Self {
            playing: document.fps().map(|_| (Instant::now(), 0)),
            document,
            camera: flags.camera,
            settings: Settings { camera: 0, ..flags },
            size,
            moved_view: None,
            grip: None,
            speed: None,
            selection: None,
            step: None,
            ordered: None,
            picture: None,
            wants_snapshot: false,
            snapshot_folder: PathBuf::new(),
            notice: None,
            shows_help: false,
            rescue: cfg!(target_os = "macos").then(Rescue::default),
            quitting: Quitting::No,
            now: Instant::now(),
            polled: Instant::now(),
        })
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.document.source.warnings
    }

    pub(super) fn size(&self) -> (u32, u32) {
        self.size
    }

    pub(super) fn picture(&self) -> Option<&Picture> {
        self.picture.as_ref()
    }

    pub(super) fn has_quit(&self) -> bool {
        self.quitting == Quitting::Yes
    }

    pub(super) fn resize(&mut self, size: (u32, u32)) {
        self.size = size;
        if self.moved_view.is_none() {
            self.document.show(self.document.index(), size);
        }
    }

    pub(super) fn act(&mut self, action: Action) {
        if self.has_quit() {
            return;
        }
        let was_warned = std::mem::replace(&mut self.quitting, Quitting::No) == Quitting::Warned;
        self.notice = None;
        match action {
            Action::Quit if self.document.is_unsaved() && !was_warned => self.quitting = Quitting::Warned,
            Action::Quit => self.quitting = Quitting::Yes,
            Action::NextCamera => self.look_through((self.camera + 1) % self.document.description().cameras.len()),
            Action::NextPicture => self.play_or_show_next(),
            Action::SelectNext => self.select_after(self.document.description().items()),
            Action::SelectPrevious => self.select_after(self.document.description().items().rev()),
            Action::Nudge { nudge, sign, repeats } => self.nudge(nudge, sign, repeats),
            Action::StoreView => self.store_view(),
            Action::Delete => self.delete(),
            Action::Copy => self.copy(),
            Action::Undo => self.retrace(Document::undo, "undo"),
            Action::Redo => self.retrace(Document::redo, "redo"),
            Action::Save => self.save(),
            Action::NextMode => self.settings.mode = following(&MODES, self.settings.mode),
            Action::NextView => self.settings.show = following(&VIEWS, self.settings.show),
            Action::ToggleShading if self.settings.shading == Shading::Flat => self.settings.shading = Shading::Smooth,
            Action::ToggleShading => self.settings.shading = Shading::Flat,
            Action::ToggleShadows if self.settings.mode == Mode::Raster => {
                self.tell("Raster mode has no shadows. M changes the mode.");
            }
            Action::ToggleShadows => self.settings.shadows ^= true,
            Action::Frame => self.frame(),
            Action::SavePicture => {
                self.wants_snapshot = true;
                self.tell("The picture is saved as soon as it is sharp.");
                self.take_snapshot();
            }
            Action::ToggleHelp => self.shows_help ^= true,
        }
    }

    /// Lets time pass: notices fade, a clip plays, and files are looked at.
    pub(super) fn tick(&mut self, now: Instant) {
        self.now = now;
        self.notice.take_if(|(_, given)| now - *given > NOTICE_TIME);
        self.play_on();
        if now - self.polled >= FILE_POLL {
            self.polled = now;
            self.reload();
            self.rescue.iter_mut().for_each(|rescue| rescue.follow(&self.document));
        }
    }

    pub(super) fn order(&self) -> Order {
        Order {
            scene: self.document.scene.clone(),
            settings: self.settings.clone(),
            size: self.size,
            camera: self.view().camera,
            selected: if let Some(Item::Object(index)) = self.selection { Some(index) } else { None },
        }
    }

    /// The order, if it is not the one that was last given.
    pub(super) fn new_order(&mut self) -> Option<Order> {
        let order = self.order();
        let is_old =
            self.ordered.as_ref().is_some_and(|old| old.shares_pixels(&order) && old.selected == order.selected);
        (!is_old).then(|| self.ordered.insert(order).clone())
    }

    pub(super) fn receive(&mut self, outcome: Result<Picture, RenderError>) {
        match outcome {
            Ok(picture) => self.picture = Some(picture),
            Err(error) => self.warn(format!("Cannot draw: {error}.")),
        }
        self.take_snapshot();
    }

    fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some((Notice { text: text.into(), warns: false }, self.now));
    }

    fn warn(&mut self, text: impl Into<String>) {
        self.notice = Some((Notice { text: text.into(), warns: true }, self.now));
    }
}

fn following<T: Copy + PartialEq>(all: &[(T, &str)], present: T) -> T {
    all[all.iter().position(|(it, _)| *it == present).map_or(0, |at| (at + 1) % all.len())].0
}
