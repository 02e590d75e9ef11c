//! 3MF models. A checksum would refuse nearly every change to an archive, so any other input is put into one.

#![no_main]

use std::io::{Cursor, Write};

use tessray_fuzz::open_model;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Form feeds part the input into these.
const PARTS: [&str; 6] = [
    "3D/3dmodel.model",
    "3D/other.model",
    "Metadata/Slic3r_PE_model.config",
    "Metadata/Slic3r_PE.config",
    "Metadata/model_settings.config",
    "Metadata/project_settings.config",
];

fn archive(text: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in PARTS.into_iter().zip(text.split(|&byte| byte == 0x0c)) {
        archive.start_file(name, stored).unwrap();
        archive.write_all(part).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match bytes {
    [b'P', b'K', ..] => open_model("a.3mf", bytes),
    text => open_model("a.3mf", &archive(text)),
});
