//! What a region file says of its place in the whole picture: JSON, in a text chunk of the PNG.
//!
//! Users keep these files, so every format must stay readable. A change of meaning takes a new `FORMAT`.

use serde_json::{Value, json};

use crate::engine::render::settings::SIDES;

pub(super) const KEYWORD: &str = "tessray-region";
const FORMAT: u64 = 1;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// The version of tessray that drew it.
    pub version: String,
    pub whole: [u32; 2],
    pub corner: [u32; 2],
    pub frame: u32,
    /// Fingerprints of the files that were read, and of the flags that change pixels.
    pub scene: String,
    pub flags: String,
    /// It was drawn at any vector level but `sse4`, as were all whose records do not say.
    pub is_fused: bool,
}

impl Record {
    /// The keyword and the content of its chunk.
    pub fn text(&self) -> (&'static str, String) {
        let Self { version, whole, corner, frame, scene, flags, is_fused } = self;
        let record = json!({
            "format": FORMAT, "tessray": version, "whole": whole, "corner": corner,
            "frame": frame, "scene": scene, "flags": flags, "fused": is_fused,
        });
        (KEYWORD, record.to_string())
    }

    pub(super) fn parse(text: &str) -> Result<Self, &'static str> {
        const DAMAGED: &str = "its record of its place is damaged";
        let record: Value = serde_json::from_str(text).map_err(|_| DAMAGED)?;
        if record["format"].as_u64().ok_or(DAMAGED)? > FORMAT {
            return Err("it is in the format of a later version of tessray");
        }
        let number = |value: &Value| value.as_u64().and_then(|number| number.try_into().ok()).ok_or(DAMAGED);
        let pair = |key: &str| Ok::<_, &str>([number(&record[key][0])?, number(&record[key][1])?]);
        let string = |key: &str| record[key].as_str().map(str::to_owned).ok_or(DAMAGED);
        Ok(Self {
            version: string("tessray")?,
            whole: Some(pair("whole")?).filter(|whole| whole.iter().all(|side| SIDES.contains(side))).ok_or(DAMAGED)?,
            corner: pair("corner")?,
            frame: number(&record["frame"])?,
            scene: string("scene")?,
            flags: string("flags")?,
            is_fused: record.get("fused").map_or(Some(true), Value::as_bool).ok_or(DAMAGED)?,
        })
    }

    /// Why the two are not parts of one picture, if they are not.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let size = |record: &Self| format!("{}x{}", record.whole[0], record.whole[1]);
        Some(if self.version != other.version {
            format!("it was drawn by tessray {}, not {}", self.version, other.version)
        } else if self.whole != other.whole {
            format!("its picture is {}, not {}", size(self), size(other))
        } else if self.frame != other.frame {
            format!("it is of frame {}, not {}", self.frame, other.frame)
        } else if self.scene != other.scene {
            "its scene, or a file that the scene names, is different".to_owned()
        } else if self.flags != other.flags {
            "it was drawn with other flags, or another SMOOTH_SHADING".to_owned()
        } else if self.is_fused != other.is_fused {
            "only one of them was drawn with TESSRAY_SIMD=sse4, which rounds differently".to_owned()
        } else {
            return None;
        })
    }
}
