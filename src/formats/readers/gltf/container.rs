//! A `.gltf` or a `.glb`, told by its contents, into its JSON and its binary chunk.

use std::borrow::Cow;
use std::io::Read;

use serde::Deserialize;

use super::data::Data;
use super::json::{Asset, Gltf};
use crate::base::diagnostic::quoted;
use crate::formats::fault::Fault;
use crate::formats::text::decoded;

const HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

const KNOWN_EXTENSIONS: [&str; 20] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Parts of the names of extensions that hold no looks, or that have a fallback.
const HARMLESS: [&str; 10] =
    ["xmp", "metadata", "physics", "audio", "collider", "technique", "_lod", "packing", "alt_materials", "VRM"];

/// Whether a picture may be wrong for want of an extension.
pub(super) fn is_missed(extension: &str) -> bool {
    !KNOWN_EXTENSIONS.contains(&extension) && !HARMLESS.iter().any(|part| extension.contains(part))
}

pub(super) fn open(file: Data) -> Result<(Gltf, Option<Data>), Fault> {
    let (text, binary) = if file.starts_with(b"glTF") { chunks(&file)? } else { (file, None) };
    let gltf = parse(&text)?;
    check_version(&gltf.asset)?;
    match gltf.extensions_required.iter().find(|name| !KNOWN_EXTENSIONS.contains(&name.as_str())) {
        Some(name) => {
            let message = format!("it requires the extension {}, which is not supported", quoted(name.as_bytes()));
            Err(Fault::new(message, "export it without that extension"))
        }
        None => Ok((gltf, binary)),
    }
}

fn chunks(file: &Data) -> Result<(Data, Option<Data>), Fault> {
    let cut_short = |part: &str| Fault::damaged(format!("it is cut short in its {part}"));
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    match word(4).ok_or_else(|| cut_short("header"))? {
        2 => {}
        version => return Err(other_version(&format!("{version}.0"))),
    }
    let chunk = |start: usize| file.part(start + CHUNK_HEADER_BYTES, word(start)?);
    let text = chunk(HEADER_BYTES).ok_or_else(|| cut_short("JSON"))?;
    let mut start = HEADER_BYTES + CHUNK_HEADER_BYTES + text.len();
    while let Some(kind) = file.get(start + 4..start + CHUNK_HEADER_BYTES) {
        match chunk(start) {
            binary if kind == b"BIN\0" => {
                return Ok((text, Some(binary.ok_or_else(|| cut_short("binary chunk, buffers[0]"))?)));
            }
            other => start += other.map_or(file.len(), |other| CHUNK_HEADER_BYTES + other.len()),
        }
    }
    Ok((text, None))
}

fn parse(bytes: &[u8]) -> Result<Gltf, Fault> {
    #[derive(Deserialize)]
    struct Head {
        asset: Asset,
    }
    // Names are written in any code page, and a chunk may be padded with zeros.
    let mut unmarked = Vec::new();
    let bytes = if bytes.starts_with(b"{") {
        bytes
    } else {
        decoded(bytes).read_to_end(&mut unmarked).map_or(bytes, |_| &unmarked)
    };
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
    let text = text.trim_end_matches('\0');
    serde_json::from_str(text).or_else(|_| {
        // Version 1 has objects where version 2 has lists.
        serde_json::from_str::<Head>(text).map_or(Ok(()), |head| check_version(&head.asset))?;
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
            let cause: String = error.inner().to_string().chars().take(200).collect();
            let part = Some(error.path().to_string()).filter(|path| path.len() > 1);
            let part = part.map(|path| format!(" at {}", quoted(path.as_bytes()))).unwrap_or_default();
            Fault::damaged(format!("its JSON cannot be read{part}: {cause}"))
        })
    })
}

fn check_version(asset: &Asset) -> Result<(), Fault> {
    let version = asset.version.as_str().map_or_else(|| asset.version.to_string(), str::to_owned);
    if asset.version.is_null() || version.starts_with('2') { Ok(()) } else { Err(other_version(&version)) }
}

fn other_version(version: &str) -> Fault {
    Fault::new(
        format!("it is glTF of version {}, and only 2.0 is read", quoted(version.as_bytes())),
        "convert it to glTF 2.0",
    )
}
