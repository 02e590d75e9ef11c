//! A reference scene as the files that tessray reads.

use super::{AMBIENT, Reference, Shape, Vector};

fn triple(vector: &Vector) -> String {
    format!("{},{},{}", vector.x, vector.y, vector.z)
}

impl Reference {
    /// The `.rt` text, with the world scaled and then moved, which changes nothing in the picture.
    pub fn text(&self, scale: f64, shift: Vector) -> String {
        let at = |point: &Vector| triple(&(point * scale + shift));
        let mut lines = vec![
            format!("A {AMBIENT} 255,255,255"),
            format!("C {} {} {}", at(&self.eye), triple(&self.forward), self.fov),
        ];
        lines.extend(self.lights.iter().map(|(position, ratio)| format!("L {} {ratio}", at(position))));
        for (shape, colour) in &self.objects {
            let fields = match shape {
                Shape::Sphere { centre, diameter } => format!("sp {} {}", at(centre), diameter * scale),
                Shape::Plane { point, normal } => format!("pl {} {}", at(point), triple(normal)),
                Shape::Square { centre, normal, side } => {
                    format!("sq {} {} {}", at(centre), triple(normal), side * scale)
                }
                Shape::Cylinder { centre, axis, diameter, height } => {
                    format!("cy {} {} {} {}", at(centre), triple(axis), diameter * scale, height * scale)
                }
                Shape::Cone { apex, axis, diameter, height } => {
                    format!("co {} {} {} {}", at(apex), triple(axis), diameter * scale, height * scale)
                }
                Shape::Triangle([a, b, c]) => format!("tr {} {} {}", at(a), at(b), at(c)),
                Shape::Octahedron { position, degrees, scale: sides } => {
                    format!("obj octahedron.obj {} {} {}", at(position), triple(degrees), triple(&(sides * scale)))
                }
            };
            lines.push(format!("{fields} {}", triple(colour)));
        }
        lines.join("\n")
    }
}

/// The name and contents of the model that [`Shape::Octahedron`] places.
pub fn octahedron_file() -> (String, String) {
    let corners = ["1 0 0", "-1 0 0", "0 1 0", "0 -1 0", "0 0 1", "0 0 -1"];
    let faces = [[1, 3, 5], [3, 2, 5], [2, 4, 5], [4, 1, 5], [3, 1, 6], [2, 3, 6], [4, 2, 6], [1, 4, 6]];
    let corners = corners.map(|corner| format!("v {corner}\nvn {corner}\n"));
    let faces = faces.map(|[a, b, c]| format!("f {a}//{a} {b}//{b} {c}//{c}\n"));
    ("octahedron.obj".into(), corners.concat() + &faces.concat())
}
