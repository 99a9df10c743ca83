//! The way that sound takes round obstacles.

use glam::Vec3;

/// Sound travels this many metres above the walkable surface: over steps, and under lintels.
const HEIGHT: f32 = 0.8;
/// A path may run along a wall or touch its corner, so each leg is also tried this many metres to either side.
const LEEWAY: f32 = 0.1;

/// Finds ways over the walkable surface.
pub trait Paths {
    /// Fills `corners` with a way from near `from` to as near `to` as can be reached. Leaves it empty if there is no
    /// walkable surface.
    fn find(&mut self, from: Vec3, to: Vec3, corners: &mut Vec<Vec3>);
}

/// A world with no walkable surface, in which sound is muffled instead.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoPaths;

impl Paths for NoPaths {
    fn find(&mut self, _from: Vec3, _to: Vec3, _corners: &mut Vec<Vec3>) {}
}

/// The way from a noise to an ear.
pub(super) struct Way<'a> {
    pub from: Vec3,
    pub corners: &'a [Vec3],
    pub to: Vec3,
    pub metre: f32,
    pub is_flat: bool,
}

impl Way<'_> {
    pub fn is_under(&self, corner: Vec3, end: Vec3) -> bool {
        (corner - end).with_y(0.0).length() < LEEWAY * self.metre && (corner.y - end.y).abs() < 2.5 * self.metre
    }

    fn legs(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let lift = if self.is_flat { Vec3::ZERO } else { Vec3::Y * HEIGHT * self.metre };
        // A path's ends lie under the noise and the ear; going by them would add a climb that sound does not make.
        let last = self.corners.len().saturating_sub(1);
        let between = self.corners.iter().enumerate().filter(move |&(at, corner)| {
            !(at == 0 && self.is_under(*corner, self.from) || at == last && self.is_under(*corner, self.to))
        });
        let ends = between.map(move |(_, corner)| *corner + lift).chain([self.to]);
        ends.scan(self.from, |start, end| Some((std::mem::replace(start, end), end)))
    }

    pub fn length(&self) -> f32 {
        self.legs().map(|(start, end)| start.distance(end)).sum()
    }

    /// Whether nothing, such as a closed door, stands across it.
    pub fn is_open(&self, mut is_stopped: impl FnMut(Vec3, Vec3) -> bool) -> bool {
        self.legs().all(|(start, end)| {
            let Some(along) = (end - start).try_normalize() else { return true };
            let side = along.cross(Vec3::Y).normalize_or_zero() * LEEWAY * self.metre;
            let inset = along * (0.01 * self.metre).min(start.distance(end) / 4.0);
            [Vec3::ZERO, side, -side].into_iter().any(|shift| !is_stopped(start + inset + shift, end - inset + shift))
        })
    }
}
