use glam::{FloatExt, Vec2};

/// Joining two patches may move the floor by this much.
const SAME_HEIGHT: f32 = 0.003;

/// A rectangle of floor in world X and Z.
#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    pub min: Vec2,
    pub max: Vec2,
    /// At the corners: along X first, then along Z.
    pub heights: [f32; 4],
}

impl Patch {
    pub fn new(min: Vec2, max: Vec2, height_at: impl Fn(Vec2) -> f32) -> Patch {
        Patch { min, max, heights: corners(min, max).map(height_at) }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn height_at(&self, point: Vec2) -> f32 {
        let share = (point - self.min) / (self.max - self.min);
        let [a, b, c, d] = self.heights;
        a.lerp(b, share.x).lerp(c.lerp(d, share.x), share.y)
    }

    /// The one patch that this and the next along `axis` make, if they share a side and carry on into each other.
    fn joined(&self, next: &Patch, axis: usize) -> Option<Patch> {
        let across = 1 - axis;
        if self.max[axis] != next.min[axis]
            || self.min[across] != next.min[across]
            || self.max[across] != next.max[across]
        {
            return None;
        }
        let heights = std::array::from_fn(|corner| if corner >> axis & 1 == 0 { self } else { next }.heights[corner]);
        let whole = Patch { min: self.min, max: next.max, heights };
        let fits = |part: &Patch| {
            let mut corners = corners(part.min, part.max).into_iter().zip(part.heights);
            corners.all(|(corner, height)| (whole.height_at(corner) - height).abs() < SAME_HEIGHT)
        };
        (fits(self) && fits(next)).then_some(whole)
    }
}

fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), Vec2::new(min.x, max.y), max]
}

/// Joins patches into rows, and rows into blocks. Each must come before those beyond it along either axis.
pub(super) fn join(patches: &mut Vec<Patch>) {
    for axis in [0, 1] {
        let mut kept = 0;
        for index in 0..patches.len() {
            let next = patches[index];
            match (0..kept).rev().find_map(|earlier| Some((earlier, patches[earlier].joined(&next, axis)?))) {
                Some((earlier, whole)) => patches[earlier] = whole,
                None => {
                    patches[kept] = next;
                    kept += 1;
                }
            }
        }
        patches.truncate(kept);
    }
}
