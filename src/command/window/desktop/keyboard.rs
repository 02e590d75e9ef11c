//! Keys going down and up, into actions and a direction of flight.

use minifb::Key;

use crate::command::window::action::{Action, Nudge};
use crate::scene::Vector;

const COMMAND: [Key; 2] =
    if cfg!(target_os = "macos") { [Key::LeftSuper, Key::RightSuper] } else { [Key::LeftCtrl, Key::RightCtrl] };
const SHIFT: [Key; 2] = [Key::LeftShift, Key::RightShift];
/// The keys that fly right and left, up and down, forward and back.
const FLIGHT: [[Key; 2]; 3] = [[Key::D, Key::A], [Key::E, Key::Q], [Key::W, Key::S]];
const HURRY: f64 = 4.0;

#[derive(Default)]
pub(super) struct Keyboard {
    held: Vec<Key>,
    /// Those that went down without the command key. One that is up again stays for one flight, so that no tap is lost.
    flying: Vec<(Key, Tap)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Tap {
    Fresh,
    Flown,
}

impl Keyboard {
    /// A key that goes down while it is held is the system's repeat.
    pub fn change(&mut self, key: Key, is_down: bool) -> Option<Action> {
        let repeats = self.held.contains(&key);
        if !is_down {
            self.held.retain(|&held| held != key);
            return None;
        }
        let (command, shift) = (self.holds(COMMAND), self.holds(SHIFT));
        if !repeats {
            self.held.push(key);
            self.flying.retain(|&(flying, _)| flying != key);
            self.flying.extend((!command).then_some((key, Tap::Fresh)));
        }
        // On Windows minifb keeps this from the system.
        if key == Key::F4 && !repeats && self.holds([Key::LeftAlt, Key::RightAlt]) {
            return Some(Action::Quit);
        }
        let action = if command { with_command(key, shift) } else { plain(key, shift, repeats) }?;
        let may_repeat = matches!(
            action,
            Action::Nudge { .. } | Action::Undo | Action::Redo | Action::SelectNext | Action::SelectPrevious
        );
        (!repeats || may_repeat).then_some(action)
    }

    /// For when the window loses the keyboard, after which it hears of no release.
    pub fn release_all(&mut self) {
        *self = Self::default();
    }

    /// How fast to fly right, up and forward now, where 1 is the usual speed.
    pub fn flight(&mut self) -> Vector {
        self.flying.retain(|(key, tap)| *tap == Tap::Fresh || self.held.contains(key));
        self.flying.iter_mut().for_each(|(_, tap)| *tap = Tap::Flown);
        let level = |key: Key| f64::from(!self.holds(COMMAND) && self.flying.iter().any(|&(flying, _)| flying == key));
        Vector::from(FLIGHT.map(|[more, less]| level(more) - level(less))) * if self.holds(SHIFT) { HURRY } else { 1.0 }
    }

    fn holds(&self, either: [Key; 2]) -> bool {
        either.iter().any(|key| self.held.contains(key))
    }
}

fn with_command(key: Key, shift: bool) -> Option<Action> {
    match key {
        Key::S => Some(Action::Save),
        Key::D => Some(Action::Copy),
        Key::Z if shift => Some(Action::Redo),
        Key::Z => Some(Action::Undo),
        Key::Y => Some(Action::Redo),
        _ => None,
    }
}

fn plain(key: Key, shift: bool, repeats: bool) -> Option<Action> {
    let nudge = |nudge, sign| Action::Nudge { nudge, sign, repeats };
    let (resize, way) = if shift { (Nudge::Heighten, -1) } else { (Nudge::Grow, 1) };
    Some(match key {
        Key::Escape => Action::Quit,
        Key::C => Action::NextCamera,
        Key::Space | Key::Enter | Key::NumPadEnter => Action::NextPicture,
        Key::Tab if shift => Action::SelectPrevious,
        Key::Tab => Action::SelectNext,
        Key::Right => nudge(Nudge::Move(0), 1),
        Key::Left => nudge(Nudge::Move(0), -1),
        Key::Up => nudge(Nudge::Move(1), 1),
        Key::Down => nudge(Nudge::Move(1), -1),
        Key::PageUp => nudge(Nudge::Move(2), 1),
        Key::PageDown => nudge(Nudge::Move(2), -1),
        Key::X => nudge(Nudge::Turn(0), way),
        Key::Y => nudge(Nudge::Turn(1), way),
        Key::Z => nudge(Nudge::Turn(2), way),
        Key::Equal | Key::NumPadPlus => nudge(resize, 1),
        Key::Minus | Key::NumPadMinus => nudge(resize, -1),
        Key::K => Action::StoreView,
        Key::Delete | Key::Backspace => Action::Delete,
        Key::M => Action::NextMode,
        Key::V => Action::NextView,
        Key::N => Action::ToggleShading,
        Key::B => Action::ToggleShadows,
        Key::F => Action::Frame,
        Key::P => Action::SavePicture,
        Key::H | Key::F1 => Action::ToggleHelp,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_release_of_one_command_key_leaves_the_other_held() {
        let mut keyboard = Keyboard::default();
        keyboard.change(COMMAND[0], true);
        keyboard.change(COMMAND[1], false);
        assert_eq!(keyboard.change(Key::S, true), Some(Action::Save));
        keyboard.release_all();
        keyboard.change(Key::LeftAlt, true);
        assert_eq!(keyboard.change(Key::F4, true), Some(Action::Quit));
    }

    #[test]
    fn a_tap_between_two_frames_flies_once() {
        let mut keyboard = Keyboard::default();
        keyboard.change(Key::W, true);
        keyboard.change(Key::W, false);
        assert_eq!([keyboard.flight(), keyboard.flight()], [Vector::z(), Vector::zeros()]);
    }

    #[test]
    fn letters_pressed_with_the_command_key_neither_fly_nor_turn() {
        let mut keyboard = Keyboard::default();
        keyboard.change(COMMAND[0], true);
        assert_eq!(keyboard.change(Key::X, true), None);
        assert_eq!(keyboard.change(Key::Z, true), Some(Action::Undo));
        assert_eq!(keyboard.change(Key::S, true), Some(Action::Save));
        keyboard.change(COMMAND[0], false);
        assert_eq!(keyboard.flight(), Vector::zeros());
    }

    #[test]
    fn a_held_key_repeats_an_edit_but_never_confirms_quitting() {
        let mut keyboard = Keyboard::default();
        let grow = |repeats| Some(Action::Nudge { nudge: Nudge::Grow, sign: 1, repeats });
        assert_eq!([(); 2].map(|()| keyboard.change(Key::NumPadPlus, true)), [grow(false), grow(true)]);
        assert_eq!([(); 2].map(|()| keyboard.change(Key::Escape, true)), [Some(Action::Quit), None]);
    }
}
