//! Where a URI leads. Nothing is ever fetched.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use crate::formats::files::model_search::Search;

pub(super) enum Resource {
    Bytes(Vec<u8>),
    File(PathBuf),
}

/// The error completes a sentence about the thing that has the URI.
pub(super) fn resolve(uri: &str, namer: &Path, search: Search) -> Result<Resource, String> {
    // One letter before the colon is a drive.
    let is_scheme =
        |name: &str| name.len() > 1 && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"+-.".contains(&it));
    let scheme = uri.split_once(':').filter(|(scheme, _)| is_scheme(scheme));
    if let Some((_, rest)) = scheme.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data")) {
        return inline_bytes(rest).map(Resource::Bytes).ok_or_else(|| "its `data:` URI cannot be read".to_owned());
    }
    let decoded: Vec<u8> = percent_decode_str(uri).collect();
    let has_host = matches!(decoded[..], [b'/' | b'\\', b'/' | b'\\', ..]);
    let file = || search.file(namer, &decoded).or_else(|| search.file(namer, uri.as_bytes()));
    let shown: String = uri.chars().take(200).collect();
    match scheme.is_some() || has_host {
        true => Err(format!("`{shown}` is not a file, and nothing is fetched")),
        false => file().map(Resource::File).ok_or_else(|| format!("`{shown}` cannot be found")),
    }
}

fn inline_bytes(uri: &str) -> Option<Vec<u8>> {
    let (kind, text) = uri.split_once(',')?;
    let text = std::borrow::Cow::from(percent_decode_str(text));
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Some(text.into_owned());
    }
    let digits: Vec<u8> = text.iter().copied().filter(|&digit| digit != b'=' && !digit.is_ascii_whitespace()).collect();
    STANDARD_NO_PAD.decode(digits).ok()
}
