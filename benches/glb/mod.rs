//! Writing a GLB file, and a mesh to put in it.

use serde_json::{Value, json};

pub const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;

#[derive(Default)]
pub struct Glb {
    buffer: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Glb {
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()}));
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, component: u32, kind: &str, items: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(items));
        self.accessors
            .push(json!({"bufferView": view, "componentType": component, "type": kind, "count": items.len()}));
        self.accessors.len() - 1
    }

    pub fn primitive(&mut self, sheet: &Sheet) -> Value {
        let attributes = json!({
            "POSITION": self.accessor(FLOAT, "VEC3", &sheet.positions),
            "NORMAL": self.accessor(FLOAT, "VEC3", &sheet.normals),
        });
        json!({"attributes": attributes, "indices": self.accessor(UNSIGNED_INT, "SCALAR", sheet.triangles.as_flattened())})
    }

    /// `json` has everything but the asset and the data.
    pub fn finish(self, mut json: Value) -> Vec<u8> {
        json["asset"] = json!({"version": "2.0"});
        json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        json["bufferViews"] = self.views.into();
        json["accessors"] = self.accessors.into();
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}

/// A rippled sheet that faces +y, 16 units each way, of two triangles for each cell.
pub struct Sheet {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Sheet {
    pub fn new(cells: u32) -> Self {
        let row = cells + 1;
        let vertex = |at: u32| {
            let [x, z] = [at % row, at / row].map(|step| 16.0 * step as f32 / cells as f32 - 8.0);
            let normal = nalgebra::Vector3::new(-x.cos() * z.cos(), 1.0, x.sin() * z.sin()).normalize();
            ([x, 2.0 + x.sin() * z.cos(), z], <[f32; 3]>::from(normal))
        };
        let (positions, normals) = (0..row * row).map(vertex).unzip();
        let corners = (0..row * cells).filter(|at| at % row != cells);
        let halves = |far: u32| [[far, far + row, far + row + 1], [far, far + row + 1, far + 1]];
        Self { positions, normals, triangles: corners.flat_map(halves).collect() }
    }
}
