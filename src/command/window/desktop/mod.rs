//! The real window: its events in, and its pixels out.

mod keyboard;
mod pointer;
mod screen;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;
#[cfg(not(all(unix, not(target_os = "macos"))))]
#[path = "no_x11.rs"]
mod x11;

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, WindowOptions};
use rayon::ThreadPool;

use self::keyboard::Keyboard;
use self::pointer::{Button, ButtonEvent, Pointer};
use self::x11::{Buttons, NOTCH};
use super::action::{Action, Gesture};
use super::canvas::Canvas;
use super::editor::Editor;
use super::overlay::{self, Captions};
use super::preview::Worker;

pub(crate) use screen::fitted_to_screen;
pub(crate) use x11::do_without_an_input_method;

/// minifb can only be polled: this many times a second while anything happens, and after `DROWSY` of nothing.
const LIVELY_RATE: usize = 200;
const IDLE_RATE: usize = 30;
const DROWSY: Duration = Duration::from_secs(1);
/// minifb does not tell when a covered window is bared, so an unchanged picture is shown again this often.
const REPAINT: Duration = Duration::from_millis(400);

/// It belongs to the main thread.
pub(crate) struct Window {
    buttons: Option<Buttons>,
    /// The one that is down, as those tell.
    held: Option<Button>,
    window: minifb::Window,
    keys: Receiver<(Key, bool)>,
    keyboard: Keyboard,
    pointer: Pointer,
    pointer_at: [f64; 2],
    was_active: bool,
    canvas: Canvas,
    title: String,
    captions: Captions,
    presented: Instant,
}

/// Polling would miss a key that goes down and up within one frame.
struct KeyQueue(Sender<(Key, bool)>);

impl InputCallback for KeyQueue {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        _ = self.0.send((key, is_down));
    }
}

impl Window {
    pub fn open(editor: &Editor) -> Result<Self, minifb::Error> {
        let title = editor.title();
        let (width, height) = editor.size();
        let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window = minifb::Window::new(&title, width as usize, height as usize, options)?;
        let (queue, keys) = mpsc::channel();
        window.set_input_callback(Box::new(KeyQueue(queue)));
        // This waits for an answer from the display, which then knows of the window.
        window.update();
        Ok(Self {
            buttons: Buttons::of(window.get_window_handle()),
            held: None,
            window,
            keys,
            keyboard: Keyboard::default(),
            pointer: Pointer::default(),
            pointer_at: [0.0; 2],
            was_active: false,
            canvas: Canvas::default(),
            title,
            captions: Captions::default(),
            presented: Instant::now(),
        })
    }

    /// Until the user quits. Pictures are drawn on `pool`.
    pub fn run(mut self, mut editor: Editor, pool: ThreadPool) -> Result<(), minifb::Error> {
        let worker = Worker::start(pool);
        let mut last_turn = Instant::now();
        let mut last_stir = last_turn;
        while !editor.has_quit() {
            let now = Instant::now();
            editor.tick(now);
            let has_input = self.pass_input(&mut editor, now - std::mem::replace(&mut last_turn, now));
            let order = editor.new_order();
            if has_input || order.is_some() {
                last_stir = now;
            }
            order.into_iter().for_each(|order| worker.order(order));
            let arrived = worker.pictures.try_iter().last().map(|outcome| editor.receive(outcome));
            self.window.set_target_fps(if now - last_stir < DROWSY { LIVELY_RATE } else { IDLE_RATE });
            self.present(&editor, arrived.is_some())?;
            if !self.window.is_open() {
                editor.act(Action::Quit);
                if !editor.has_quit() {
                    // minifb cannot take back a press of the close button, so the warning needs a new window.
                    self = Self::open(&editor)?;
                }
            }
        }
        Ok(())
    }

    /// Whether there was any.
    fn pass_input(&mut self, editor: &mut Editor, elapsed: Duration) -> bool {
        let (width, height) = self.window.get_size();
        // A minimised window may have no size.
        if width > 0 && height > 0 {
            editor.resize((width as u32, height as u32));
        }
        let has_keys = self.pass_keys(editor, elapsed);
        self.pass_pointer(editor) || has_keys
    }

    /// Whether any went down or up.
    fn pass_keys(&mut self, editor: &mut Editor, elapsed: Duration) -> bool {
        let keys: Vec<_> = self.keys.try_iter().collect();
        keys.iter().filter_map(|&(key, is_down)| self.keyboard.change(key, is_down)).for_each(|it| editor.act(it));
        // On macOS minifb has it the wrong way round.
        let is_active = self.window.is_active() != cfg!(target_os = "macos");
        if std::mem::replace(&mut self.was_active, is_active) && !is_active {
            self.keyboard.release_all();
        }
        editor.fly(self.keyboard.flight(), elapsed);
        !keys.is_empty()
    }

    /// Whether a button changed, or it moved within the window.
    fn pass_pointer(&mut self, editor: &mut Editor) -> bool {
        let at = self.window.get_mouse_pos(MouseMode::Pass).map_or(self.pointer_at, |(x, y)| [x.into(), y.into()]);
        let has_moved = std::mem::replace(&mut self.pointer_at, at) != at;
        let mut has_events = false;
        for event in self.buttons.iter_mut().flat_map(Buttons::events) {
            has_events = true;
            match event {
                ButtonEvent::Change(at, down) => {
                    let gestures = [self.pointer.poll(at, self.held), self.pointer.poll(at, down)].concat();
                    gestures.into_iter().for_each(|gesture| editor.gesture(gesture));
                    self.held = down;
                    self.pointer_at = at;
                }
                ButtonEvent::Wheel(notches) => editor.gesture(Gesture::Zoom(notches)),
            }
        }
        let buttons = [
            (MouseButton::Left, Button::Left),
            (MouseButton::Right, Button::Right),
            (MouseButton::Middle, Button::Right),
        ];
        let down = buttons.into_iter().find_map(|(real, button)| self.window.get_mouse_down(real).then_some(button));
        let zoom = self.window.get_scroll_wheel().map(|(_, turn)| Gesture::Zoom((turn / NOTCH).into()));
        self.pointer
            .poll(self.pointer_at, self.held.or(down))
            .into_iter()
            .chain(zoom)
            .for_each(|gesture| editor.gesture(gesture));
        has_events || (has_moved && self.window.get_mouse_pos(MouseMode::Discard).is_some())
    }

    /// Also waits for the next turn, and gathers its events.
    fn present(&mut self, editor: &Editor, has_new_picture: bool) -> Result<(), minifb::Error> {
        let title = editor.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let captions = editor.captions();
        let size = editor.size();
        let is_resized = size != (self.canvas.width as u32, self.canvas.height as u32);
        if has_new_picture || is_resized || captions != self.captions {
            self.canvas.resize(size);
            overlay::compose(&mut self.canvas, editor.picture(), &captions);
            self.captions = captions;
        } else if self.presented.elapsed() < REPAINT {
            self.window.update();
            return Ok(());
        }
        self.presented = Instant::now();
        self.window.update_with_buffer(&self.canvas.pixels, self.canvas.width, self.canvas.height)
    }
}
