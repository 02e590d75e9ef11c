//! `.in` scripts, which can name the meshes `a.obj` and `a.asc`.

#![no_main]

use tessray_fuzz::{open, without_separators};

libfuzzer_sys::fuzz_target!(|text: &[u8]| open("a.in", &without_separators(text), "a.in"));
