use glam::{Vec3, Vec3A};

use super::super::bounds::Line;
use super::super::cut::Cut;
use super::span::{Span, Touch};

/// Everything behind a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HalfSpace {
    pub normal: Vec3,
    pub distance: f32,
}

impl HalfSpace {
    pub fn cast(&self, line: &Line, limit: f32) -> Option<Touch> {
        Span::new(line, limit).behind(self.normal.into(), self.distance)?.touch()
    }

    pub fn section(&self, cut: &mut Cut) -> bool {
        let normal = Vec3A::from(self.normal);
        let gap = normal.dot(cut.eye) - self.distance;
        let Some(along) = normal.cross(cut.up).try_normalize() else { return gap <= 0.0 };
        let across = along.cross(cut.up).normalize();
        let distance = gap / normal.dot(across);
        let reach = 2.0 * cut.region().half().length();
        if gap > 0.0 && distance.abs() <= reach {
            let nearest = cut.eye - across * distance;
            cut.edge(nearest - along * reach, nearest + along * reach);
        }
        gap <= 0.0
    }
}
