//! The triangles of one zone of a volume.

use glam::{Affine3A, Vec2, Vec3};
use smallvec::SmallVec;

use super::borders::{Borders, Crossing};
use super::grid::{Grid, Triangle};
use super::sample::Sample;
use crate::cone::floor::LIFT;
use crate::cone::mesh::{Mesh, Packed, Vertex};

/// How strongly each part is drawn: where the view lands on something, its sides, and its far end in open air.
const LANDED: f32 = 255.0;
const SIDE: f32 = 110.0;
const OPEN: f32 = 30.0;

pub(super) struct Shell<'a> {
    pub eye: Vec3,
    pub to_local: &'a Affine3A,
    /// The distance of this zone, and of the longest.
    pub range: f32,
    pub reach: f32,
    pub strength: f32,
    pub grid: &'a Grid,
    pub samples: &'a [Sample],
    pub borders: &'a Borders,
}

impl Shell<'_> {
    /// Adds the far end. A triangle that borders cross is split, and each part lies on its own surface.
    pub fn add_end(&self, vertices: &mut Vec<Packed>, mesh: &mut Mesh) {
        vertices.clear();
        vertices.extend(self.samples.iter().map(|sample| self.vertex(sample).packed()));
        for triangle in &self.grid.triangles {
            let corners = triangle.corners.map(|corner| vertices[usize::from(corner)]);
            match triangle.edges.map(|edge| self.borders.on_edge(edge)) {
                [None, None, None] => mesh.push(corners),
                crossings => self.add_split(triangle, corners, crossings, mesh),
            }
        }
    }

    /// Adds the triangles from the eye to the rim.
    pub fn add_sides(&self, mesh: &mut Mesh) {
        let alpha = (SIDE * self.strength) as u8;
        let apex = Vertex { position: self.to_local.transform_point3(self.eye), uv: Vec2::X, alpha }.packed();
        let mut add = |from: &Sample, to: &Sample| {
            let [from, to] = [from, to].map(|end| Vertex { alpha, ..self.vertex(end) }.packed());
            mesh.push([apex, to, from]);
        };
        for edge in self.grid.rim.clone() {
            let [from, to] = self.grid.edges[edge].map(|end| &self.samples[usize::from(end)]);
            if let Some(crossing) = self.borders.on_edge(edge as u16) {
                // Both ends of a step are lifted along their ray. Lifted apart, the two triangles would show a seam.
                let end = |side| {
                    let mut end = self.side_of(crossing, side);
                    end.normal = if crossing.is_crease { end.normal } else { -end.toward };
                    end
                };
                add(from, &end(0));
                add(&end(1), to);
            } else {
                add(from, to);
            }
        }
    }

    /// Each part runs from one crossing round the triangle to the next, and back by the corner of the borders.
    fn add_split(&self, triangle: &Triangle, corners: [Packed; 3], crossings: [Option<&Crossing>; 3], mesh: &mut Mesh) {
        let samples = triangle.corners.map(|corner| &self.samples[usize::from(corner)]);
        let middle = self.borders.corner_in(triangle, samples).or_else(|| {
            let [a, b, c] = [crossings[0]?, crossings[1]?, crossings[2]?];
            Some(((a.toward + b.toward + c.toward).try_normalize()?, (a.share + b.share + c.share) / 3.0))
        });
        // The end of a crossing that is toward one of the corners of its edge.
        let end = |crossing: &Crossing, edge: usize, corner: usize| {
            let is_second = self.grid.edges[usize::from(triangle.edges[edge])][1] == triangle.corners[corner];
            self.side_of(crossing, usize::from(is_second))
        };
        for (edge, crossing) in crossings.iter().enumerate().filter_map(|(edge, crossing)| Some((edge, (*crossing)?))) {
            let start = end(crossing, edge, (edge + 1) % 3);
            let mut part = SmallVec::<[Packed; 6]>::new();
            part.extend(middle.map(|(toward, share)| self.vertex(&start.carried(toward, share, self.range)).packed()));
            part.push(self.vertex(&start).packed());
            for corner in (edge + 1..edge + 4).map(|corner| corner % 3) {
                part.push(corners[corner]);
                if let Some(next) = crossings[corner] {
                    part.push(self.vertex(&end(next, corner, corner)).packed());
                    break;
                }
            }
            part[1..].windows(2).for_each(|pair| mesh.push([part[0], pair[0], pair[1]]));
        }
    }

    #[inline]
    fn side_of(&self, crossing: &Crossing, side: usize) -> Sample {
        let mut sample = crossing.sides[side].carried(crossing.toward, crossing.share, self.range);
        if crossing.is_crease {
            // Both sides are lifted to one point, so that no crack opens between them.
            let [a, b] = [0, 1].map(|side| crossing.sides[side].normal);
            sample.normal = (a + b) / (1.0 + a.dot(b)).max(0.5);
        }
        sample
    }

    #[inline]
    fn vertex(&self, sample: &Sample) -> Vertex {
        let point = self.eye + sample.toward * sample.distance + sample.normal * LIFT;
        Vertex {
            position: self.to_local.transform_point3(point),
            uv: Vec2::new(sample.share, (sample.distance / self.reach).min(1.0)),
            alpha: (if sample.collider.is_some() { LANDED } else { OPEN } * self.strength) as u8,
        }
    }
}
