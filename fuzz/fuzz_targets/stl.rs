//! STL models, which name no other file.

#![no_main]

use tessray_fuzz::open;

libfuzzer_sys::fuzz_target!(|text: &[u8]| open("a.stl", text, "a.stl"));
