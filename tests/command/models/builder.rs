//! Writing small glTF files.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::holding;
use crate::folder::Folder;

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    /// The unit square, facing +z, as node 0, mesh 0 and material 0. Accessor 0 has its corners, 1 its UVs.
    pub fn square() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "materials": [{}],
            "nodes": [{"mesh": 0}]});
        let mut file = Self { json, buffer: Vec::new() };
        let corners = file.floats("VEC3", &[[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]]);
        let uvs = file.floats("VEC2", &[[0., 1.], [1., 1.], [1., 0.], [0., 0.]]);
        let indices = file.bytes("SCALAR", &[[0], [1], [2], [0], [2], [3]]);
        let attributes = json!({"POSITION": corners, "TEXCOORD_0": uvs});
        file.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}]);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, kind: &str, items: &[[f32; N]]) -> usize {
        let view = self.view(&items.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
        self.push("accessors", json!({"bufferView": view, "componentType": 5126, "type": kind, "count": items.len()}))
    }

    pub fn bytes<const N: usize>(&mut self, kind: &str, items: &[[u8; N]]) -> usize {
        let view = self.view(items.as_flattened());
        self.push("accessors", json!({"bufferView": view, "componentType": 5121, "type": kind, "count": items.len()}))
    }

    /// Makes this picture the base colour of material 0.
    pub fn paint(&mut self, picture: &[u8]) {
        self.json["images"] = json!([{"bufferView": self.view(picture)}]);
        self.json["textures"] = json!([{"source": 0}]);
        self.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
    }

    pub fn text(&self) -> String {
        let mut json = self.json.clone();
        let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.buffer));
        json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": uri}]);
        json.to_string()
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    /// A folder that holds it as `a.glb`.
    pub fn saved(&self) -> Folder {
        holding("a.glb", self.binary())
    }
}
