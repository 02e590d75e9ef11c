//! Selecting and editing.

use nalgebra::Rotation3;

use super::Editor;
use crate::command::window::action::Nudge;
use crate::command::window::document::Document;
use crate::formats::Values;
use crate::scene::{Camera, Edit, Item, MAX_LIGHTS, Pose, Vector};

const TURN_DEGREES: f64 = 5.0;
/// A step of a move is a round number, and at most this share of the view's width at the selection.
const STEP_SHARE: f64 = 1.0 / 50.0;

impl Editor {
    pub(super) fn select(&mut self, item: Option<Item>) {
        self.selection = item;
        self.step = None;
    }

    /// Selects the next of `items`, or nothing after the last.
    pub(super) fn select_after(&mut self, mut items: impl Iterator<Item = Item>) {
        if let Some(selected) = self.selection {
            items.find(|&item| item == selected);
        }
        self.select(items.next());
    }

    pub(super) fn nudge(&mut self, nudge: Nudge, sign: i32, repeats: bool) {
        let Some((item, _)) = self.selected_line() else { return };
        let (edit, verb) = match nudge {
            Nudge::Move(way) => (Edit::Move(self.world_axes()[way] * self.step_for(item) * f64::from(sign)), "move"),
            Nudge::Turn(axis) => {
                let angle = (TURN_DEGREES * f64::from(sign)).to_radians();
                (Edit::Turn(Rotation3::from_axis_angle(&Vector::ith_axis(axis), angle)), "rotate")
            }
            Nudge::Grow => (Edit::Grow(sign), "change"),
            Nudge::Heighten => (Edit::Heighten(sign), "change"),
        };
        let pose = self.document.description().pose(item).edited(edit, self.document.setup.reading.cylinders_from_base);
        if !self.apply(item, pose, repeats) {
            self.tell(format!("This {} cannot {verb} that way.", self.document.description().name_of(item)));
        }
    }

    pub(super) fn store_view(&mut self) {
        if self.refuses_edits() {
            return;
        }
        let Camera { position, forward, .. } = self.view().camera;
        let stored = Camera { position, forward, ..self.document.description().cameras[self.camera] };
        if self.apply(Item::Camera(self.camera), Pose::Camera(stored), false) {
            self.moved_view = None;
            self.tell(format!("Stored the view in camera {}.", self.camera + 1));
        } else {
            self.tell(format!("Camera {} stays as it is.", self.camera + 1));
        }
    }

    /// Does nothing if the file would not change, or could not be read again.
    fn apply(&mut self, item: Item, pose: Pose, continues: bool) -> bool {
        let values = self.values(&pose);
        // The camera of `--eye` stands on no line.
        let applies = self.document.description().line_of(item) > 0
            && values.are_in_range()
            && values.differences(&self.values(&self.document.description().pose(item))).contains(&true);
        if applies {
            self.document.edit(item, pose, continues);
        }
        applies
    }

    pub(super) fn values(&self, pose: &Pose) -> Values {
        Values::of(pose, self.document.setup.reading.cylinders_from_base)
    }

    /// Undoes or redoes.
    pub(super) fn retrace(&mut self, step: fn(&mut Document) -> Option<usize>, verb: &str) {
        match self.keeping_places(step) {
            Some(line) => self.tell(format!("Line {line}: {verb}.")),
            None => self.tell(format!("There is nothing to {verb}.")),
        }
    }

    pub(super) fn delete(&mut self) {
        let Some((item, line)) = self.selected_line() else { return };
        let scene = self.document.description();
        if matches!(item, Item::Camera(_)) && scene.cameras.iter().filter(|camera| camera.line > 0).count() == 1 {
            return self.tell("A scene needs its last camera.");
        }
        let name = scene.name_of(item);
        self.keeping_places(|document| document.remove(line));
        self.tell(format!("Removed the {name} on line {line}."));
    }

    pub(super) fn copy(&mut self) {
        let Some((item, line)) = self.selected_line() else { return };
        if matches!(item, Item::Light(_)) && self.document.description().lights.len() >= MAX_LIGHTS {
            return self.tell("A scene has at most 4,096 lights.");
        }
        let new = self.document.copy(line);
        self.select(self.document.description().item_on_line(new));
        self.tell("The copy is selected, in the same place. The arrows move it.");
    }

    /// The selection and its line, or else a notice of why there is none to edit.
    fn selected_line(&mut self) -> Option<(Item, usize)> {
        if self.refuses_edits() {
            return None;
        }
        let selected = self.selection.map(|item| (item, self.document.description().line_of(item)));
        if selected.is_none() {
            self.tell("Nothing is selected. Click an object, or press Tab.");
        }
        selected.filter(|&(_, line)| line > 0)
    }

    /// Keeps the selection and the view through a change that may add or remove things, and so renumber the rest.
    fn keeping_places<T>(&mut self, change: impl FnOnce(&mut Document) -> T) -> T {
        let selected = self.selection.map(|item| self.document.description().line_of(item));
        let camera = self.document.description().cameras[self.camera];
        let outcome = change(&mut self.document);
        let scene = self.document.description();
        self.selection = selected.and_then(|line| if line == 0 { self.selection } else { scene.item_on_line(line) });
        self.camera = scene.cameras.iter().position(|it| it.line == camera.line).unwrap_or_else(|| {
            self.moved_view.get_or_insert(camera);
            0
        });
        outcome
    }

    pub(super) fn refuses_edits(&mut self) -> bool {
        self.document.refusal().inspect(|&refusal| self.warn(refusal)).is_some()
    }

    /// The world's axes that are nearest to the screen's right, up and forward, so that a move changes one number.
    fn world_axes(&self) -> [Vector; 3] {
        let mut free = vec![0, 1, 2];
        self.view().axes().map(|screen| {
            free.sort_by(|&a, &b| screen[a].abs().total_cmp(&screen[b].abs()));
            free.pop().map_or_else(Vector::zeros, |axis| *Vector::ith_axis(axis) * screen[axis].signum())
        })
    }

    fn step_for(&mut self, item: Item) -> f64 {
        let view = self.view();
        let typical = self.typical_distance();
        let bounds = self.document.description().bounds_of(item);
        // The one point of a plane, a light or a camera may be anywhere, even at the eye.
        let is_point = bounds.min == bounds.max;
        let distance = if is_point { typical } else { (bounds.centre() - view.camera.position).norm() };
        let width = view.pixel_span(distance.max(0.01 * typical)) * f64::from(view.size.0);
        *self.step.get_or_insert(rounded_down(STEP_SHARE * width.min(2.0 * distance.max(typical))))
    }
}

/// To 1, 2 or 5 times a power of ten.
fn rounded_down(length: f64) -> f64 {
    let power = 10f64.powi(length.log10().floor() as i32);
    [5.0, 2.0].map(|digit| digit * power).into_iter().find(|&round| round <= length).unwrap_or(power)
}
