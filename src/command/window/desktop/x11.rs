//! What minifb lacks or gets wrong on X11.

#![allow(unsafe_code)]

use std::ffi::c_void;

use x11_dl::xlib::{self, Display, Xlib};

use super::pointer::{Button, ButtonEvent};

/// What minifb reports for one notch of the wheel: it counts the release too.
pub(super) const NOTCH: f32 = 2.0;

/// To be called before any thread is started. minifb frees its window twice if the input method does not answer, and the
/// window takes no text.
pub(crate) fn do_without_an_input_method() {
    // SAFETY: the command has only its main thread so far, so nothing reads the environment meanwhile.
    unsafe { std::env::set_var("XMODIFIERS", "@im=none") };
}

pub(super) fn screen_size() -> Option<(u32, u32)> {
    let xlib = Xlib::open().ok()?;
    // SAFETY: no other thread uses Xlib yet, and XInitThreads comes before any other call, as minifb's own call of it
    // requires. A null name means the default display, which is checked for null and not used once it is closed.
    let (width, height) = unsafe {
        (xlib.XInitThreads)();
        let display = (xlib.XOpenDisplay)(std::ptr::null());
        if display.is_null() {
            return None;
        }
        let screen = (xlib.XDefaultScreen)(display);
        let size = ((xlib.XDisplayWidth)(display, screen), (xlib.XDisplayHeight)(display, screen));
        (xlib.XCloseDisplay)(display);
        size
    };
    Some((width.try_into().ok()?, height.try_into().ok()?))
}

/// Every press and release in a window, where minifb tells only how the buttons stand. An invisible child that covers
/// the window takes them, on a connection of its own.
pub(super) struct Buttons {
    xlib: Xlib,
    display: *mut Display,
}

impl Buttons {
    /// The server must know of the window by now.
    pub fn of(window: *mut c_void) -> Option<Self> {
        const SIDE: u32 = i16::MAX as u32;
        let xlib = Xlib::open().ok()?;
        // SAFETY: the display is checked for null, and open until this is dropped. All zeros are valid attributes, of
        // which the mask names the one that is set. An input-only window takes a depth of 0 and a null visual.
        unsafe {
            let display = Some((xlib.XOpenDisplay)(std::ptr::null())).filter(|display| !display.is_null())?;
            let mut attributes: xlib::XSetWindowAttributes = std::mem::zeroed();
            attributes.event_mask = xlib::ButtonPressMask | xlib::ButtonReleaseMask;
            let parent = window.addr() as xlib::Window;
            let class = xlib::InputOnly as u32;
            let visual = std::ptr::null_mut();
            let child = (xlib.XCreateWindow)(
                display,
                parent,
                0,
                0,
                SIDE,
                SIDE,
                0,
                0,
                class,
                visual,
                xlib::CWEventMask,
                &raw mut attributes,
            );
            (xlib.XMapWindow)(display, child);
            (xlib.XSync)(display, xlib::False);
            Some(Self { xlib, display })
        }
    }

    pub fn events(&mut self) -> impl Iterator<Item = ButtonEvent> {
        let next = move || {
            // SAFETY: the display is open, and all zeros are a valid event. One that matches the mask is a button's.
            unsafe {
                let mut event: xlib::XEvent = std::mem::zeroed();
                let mask = xlib::ButtonPressMask | xlib::ButtonReleaseMask;
                ((self.xlib.XCheckMaskEvent)(self.display, mask, &raw mut event) != 0).then_some(event.button)
            }
        };
        std::iter::from_fn(next).filter_map(|event| {
            let at = [event.x.into(), event.y.into()];
            match (event.button, event.type_ == xlib::ButtonPress) {
                (xlib::Button1, true) => Some(ButtonEvent::Change(at, Some(Button::Left))),
                (xlib::Button2 | xlib::Button3, true) => Some(ButtonEvent::Change(at, Some(Button::Right))),
                (xlib::Button1..=xlib::Button3, false) => Some(ButtonEvent::Change(at, None)),
                (xlib::Button4, true) => Some(ButtonEvent::Wheel(1.0)),
                (xlib::Button5, true) => Some(ButtonEvent::Wheel(-1.0)),
                _ => None,
            }
        })
    }
}

impl Drop for Buttons {
    fn drop(&mut self) {
        // SAFETY: the display is open, and is not used again.
        unsafe { (self.xlib.XCloseDisplay)(self.display) };
    }
}
