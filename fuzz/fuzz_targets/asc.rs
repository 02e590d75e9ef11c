//! ASC meshes, through a script.

#![no_main]

use tessray_fuzz::open;

libfuzzer_sys::fuzz_target!(|text: &[u8]| open("a.asc", text, "a.in"));
