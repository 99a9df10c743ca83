use glam::{Vec2, Vec3};

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In the space that the cone is drawn in.
    pub position: Vec3,
    /// On a fan, a map from above with the eye at the centre, ahead at the top, and the reach touching the sides.
    /// On a volume, the share of the way from the zone's axis to its edge, and of the way to the reach.
    pub uv: Vec2,
    /// How strongly to draw it, from 0 to 255.
    pub alpha: u8,
}

/// Triangles, clockwise from the front, packed as a renderer takes them.
#[derive(Default)]
pub struct Mesh {
    positions: Vec<[[u8; 4]; 3]>,
    attributes: Vec<[[u8; 4]; 3]>,
}

/// A vertex as it is stored.
#[derive(Clone, Copy)]
pub(super) struct Packed {
    position: [[u8; 4]; 3],
    attributes: [[u8; 4]; 3],
}

impl Vertex {
    #[inline]
    pub(super) fn packed(&self) -> Packed {
        let u = self.uv.x.to_bits() & !1 | u32::from(self.alpha < u8::MAX);
        Packed {
            position: self.position.to_array().map(f32::to_ne_bytes),
            attributes: [[255, 255, 255, self.alpha], u.to_ne_bytes(), self.uv.y.to_ne_bytes()],
        }
    }
}

impl Mesh {
    /// The bytes that a vertex takes in each of the two buffers.
    pub const STRIDE: usize = 12;
    /// A fan that would have more is simplified.
    pub(super) const MOST_FAN_TRIANGLES: usize = 1 << 14;

    pub fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// Three floats for each vertex.
    pub fn position_bytes(&self) -> &[u8] {
        self.positions.as_flattened().as_flattened()
    }

    /// For each vertex, white with its alpha in four bytes, then its UV in two floats. The lowest bit of U is set
    /// where the alpha is not full, for shaders that get the colour only after it has been tinted.
    pub fn attribute_bytes(&self) -> &[u8] {
        self.attributes.as_flattened().as_flattened()
    }

    /// Three for each triangle.
    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.positions.iter().zip(&self.attributes).map(|(position, &[colour, u, v])| Vertex {
            position: position.map(f32::from_ne_bytes).into(),
            uv: [u, v].map(f32::from_ne_bytes).into(),
            alpha: colour[3],
        })
    }

    pub(super) fn clear(&mut self) {
        self.positions.clear();
        self.attributes.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, corners: [Packed; 3]) {
        self.positions.extend_from_slice(&corners.map(|corner| corner.position));
        self.attributes.extend_from_slice(&corners.map(|corner| corner.attributes));
    }

    /// Adds triangles by their corners. One buffer is written at a time, straight from registers.
    #[inline]
    pub(super) fn extend(&mut self, corners: impl Iterator<Item = Vertex> + Clone) {
        self.positions.extend(corners.clone().map(|corner| corner.packed().position));
        self.attributes.extend(corners.map(|corner| corner.packed().attributes));
    }

    /// Turns every triangle over.
    pub(super) fn flip(&mut self) {
        for buffer in [&mut self.positions, &mut self.attributes] {
            buffer.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
    }
}
