//! The zip archive of a 3MF file, and the XML in it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, BufReader, Cursor, Read};

use percent_encoding::percent_decode_str;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use crate::base::diagnostic::quoted;
use crate::formats::building::budget::Budget;
use crate::formats::fault::Fault;
use crate::formats::text::decoded;

pub(super) struct Package {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// The index of each entry, by its [`key`].
    entries: HashMap<String, usize>,
    budget: Budget,
}

/// The start of an XML element.
pub(super) struct Tag<'a> {
    start: &'a BytesStart<'a>,
    /// How many elements it lies within.
    pub depth: usize,
}

/// The one spelling of a part's name.
pub(super) fn key(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl Package {
    pub fn new(bytes: Vec<u8>) -> Result<Self, Fault> {
        let budget = Budget::for_file(bytes.len() as u64);
        let archive = ZipArchive::new(Cursor::new(bytes));
        let archive =
            archive.map_err(|cause| Fault::damaged(format!("it is cut short, or no zip archive: {cause}")))?;
        let entries =
            (0..archive.len()).filter_map(|index| Some((key(&archive.name_for_index(index)?.ok()?), index))).collect();
        Ok(Self { archive, entries, budget })
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(&key(name))
    }

    pub fn has_one_ending_in(&self, end: &str) -> bool {
        self.entries.keys().any(|name| name.ends_with(end))
    }

    /// It gives no more bytes than it declares.
    fn open(&mut self, name: &str) -> Result<impl Read, Fault> {
        let missing = || Fault::damaged(format!("its part {} is missing", quoted(name.as_bytes())));
        let entry = self.archive.by_index(*self.entries.get(&key(name)).ok_or_else(missing)?);
        let entry = entry.map_err(|cause| unreadable(name, &cause))?;
        self.budget.spend(entry.size().try_into().unwrap_or(usize::MAX), 1, || quoted(name.as_bytes()))?;
        Ok(entry)
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        self.open(name)?.read_to_end(&mut bytes).map_err(|cause: io::Error| unreadable(name, &cause))?;
        Ok(bytes)
    }

    /// Hands the start of each element of a part to `take`.
    pub fn for_each_tag(&mut self, name: &str, mut take: impl FnMut(&Tag) -> Result<(), Fault>) -> Result<(), Fault> {
        let mut reader = Reader::from_reader(BufReader::with_capacity(64 << 10, decoded(self.open(name)?)));
        reader.config_mut().trim_text_start = true;
        let mut buffer = Vec::new();
        let mut depth = 0;
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).map_err(|cause| unreadable(name, &cause))? {
                Event::Empty(start) => take(&Tag { start: &start, depth })?,
                Event::Start(start) => {
                    take(&Tag { start: &start, depth })?;
                    depth += 1;
                }
                Event::End(_) => depth = depth.saturating_sub(1),
                Event::DocType(_) => return Err(unreadable(name, &"it has a DTD, which 3MF forbids")),
                Event::Eof if depth > 0 => return Err(unreadable(name, &"it is cut short")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

fn unreadable(name: &str, cause: &dyn std::fmt::Display) -> Fault {
    let cause: String = cause.to_string().chars().take(200).collect();
    Fault::damaged(format!("its part {} cannot be read: {cause}", quoted(name.as_bytes())))
}

impl<'a> Tag<'a> {
    /// Without its prefix, since writers have got namespaces wrong.
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// The values of some attributes. Only `path` may have a prefix.
    pub fn values<const N: usize>(&self, keys: [&str; N]) -> [Option<Cow<'a, str>>; N] {
        let mut values = [const { None }; N];
        for attribute in self.start.attributes().with_checks(false).map_while(Result::ok) {
            let key = if attribute.key.0.ends_with(":path") { "path" } else { attribute.key.0 };
            if let Some(at) = keys.iter().position(|wanted| *wanted == key) {
                let is_plain = !attribute.value.contains('&');
                values[at] = if is_plain {
                    Some(attribute.value)
                } else {
                    attribute.normalized_value(XmlVersion::default()).ok()
                };
            }
        }
        values
    }

    pub fn value(&self, key: &str) -> Option<Cow<'a, str>> {
        let [value] = self.values([key]);
        value
    }

    /// `None` for one that is missing or no whole number.
    pub fn wholes<const N: usize>(&self, keys: [&str; N]) -> [Option<u32>; N] {
        self.values(keys).map(|value| value?.trim().parse().ok())
    }
}

/// From `#RRGGBB`, with or without an alpha after it.
pub(super) fn colour(text: &str) -> Option<[u8; 3]> {
    let [_, red, green, blue] = u32::from_str_radix(text.trim().strip_prefix('#')?.get(..6)?, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}
