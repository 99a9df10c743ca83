//! Turns rays cast down on one tile into patches of floor.

use std::hash::{Hash, Hasher};

use glam::{Vec2, Vec3Swizzles};
use rustc_hash::FxHasher;

use super::TILE;
use super::patch::{Patch, join};
use crate::occluders::Hit;

const CELLS: usize = 8;
const CELL: f32 = TILE / CELLS as f32;
/// Samples along a side: the cells' corners, and one more at each end so that neighbouring tiles agree.
const SIDE: usize = CELLS + 3;
/// A cell with a ledge in it is looked at again in this many parts each way.
const LEDGE_PARTS: usize = 4;
/// The most that neighbouring samples differ on stairs. More is a ledge.
const STRIDE: f32 = 0.45;
/// The highest single step that the fan is lifted clear of.
const RISER: f32 = 0.25;
/// A raised, flat top is floor if a square this wide fits on it. Otherwise it is a prop, and the fan passes under it.
const PLATFORM: f32 = 2.0;

/// The floor's plane at a point.
#[derive(Clone, Copy)]
pub(super) struct FloorSample {
    at: Vec2,
    height: f32,
    slope: Vec2,
}

impl FloorSample {
    /// `None` for what is too steep to stand on, and for a ray that began inside a wall.
    pub fn of(hit: Hit) -> Option<FloorSample> {
        let slope = -hit.normal.xz() / hit.normal.y;
        (hit.normal.y > 0.5).then_some(FloorSample { at: hit.position.xz(), height: hit.position.y, slope })
    }

    fn height_at(&self, point: Vec2) -> f32 {
        self.height + self.slope.dot(point - self.at)
    }

    /// How far this plane passes above the other spot.
    fn above(&self, other: &FloorSample) -> f32 {
        self.height_at(other.at) - other.height
    }

    fn leads_to(&self, other: &FloorSample) -> bool {
        (self.height - other.height).abs() <= STRIDE || self.above(other).abs().max(other.above(self).abs()) <= RISER
    }

    /// How far to lift this spot so that the straight way to its neighbour clears the step or crest between them.
    fn clearance(&self, other: &FloorSample) -> f32 {
        let (mine, theirs) = (self.above(other), other.above(self));
        if !self.leads_to(other) || theirs <= 0.0 {
            0.0
        } else if mine > 0.0 {
            mine * theirs / (mine + theirs)
        } else {
            theirs.min(-mine)
        }
    }
}

/// The samples of one tile.
pub(super) struct TileSamples<P> {
    min: Vec2,
    /// Casts down at a point.
    probe: P,
    spots: [Option<FloorSample>; SIDE * SIDE],
}

impl<P: FnMut(Vec2) -> Option<FloorSample>> TileSamples<P> {
    /// Takes every other sample, which is enough to tell a plane, and to tell that nothing has changed.
    pub fn coarse(min: Vec2, probe: P) -> Self {
        let mut samples = TileSamples { min, probe, spots: [None; SIDE * SIDE] };
        samples.sample(true);
        samples
    }

    pub fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.spots.iter().for_each(|spot| spot.map(|spot| (spot.height * 200.0).round() as i32).hash(&mut hasher));
        hasher.finish()
    }

    /// Replaces `patches` with the tile's floor, for an eye that stands at the height `feet`.
    pub fn patches(mut self, feet: f32, patches: &mut Vec<Patch>) {
        patches.clear();
        let Some(first) = self.spots.iter().flatten().next().copied() else { return };
        if self.spots.iter().flatten().all(|spot| first.above(spot).abs() < 0.01) {
            return patches.push(Patch::new(self.min, self.min + TILE, |point| first.height_at(point)));
        }
        self.sample(false);
        self.drop_props(feet);
        let spots = self.filled(first);
        let lifted = |index: usize| {
            let lift = neighbours(index).map(|other| spots[index].clearance(&spots[other])).fold(0.0, f32::max);
            // On stairs the next sample may be two steps up, yet one step's lift clears both.
            let on_stairs = neighbours(index).any(|other| spots[index].above(&spots[other]) > 0.05);
            spots[index].height + if on_stairs { lift.min(RISER) } else { lift }
        };
        for index in (1..=CELLS).flat_map(|row| (1..=CELLS).map(move |column| row * SIDE + column)) {
            let corners = [index, index + 1, index + SIDE, index + SIDE + 1];
            let [a, b, c, d] = corners.map(|corner| spots[corner]);
            let (min, max) = (self.point(index), self.point(index + SIDE + 1));
            if a.leads_to(&b) && a.leads_to(&c) && d.leads_to(&b) && d.leads_to(&c) {
                patches.push(Patch { min, max, heights: corners.map(lifted) });
            } else {
                let mut corners = corners.map(|corner| FloorSample { height: lifted(corner), ..spots[corner] });
                corners.sort_unstable_by(|a, b| a.height.total_cmp(&b.height));
                patches.push(Patch::new(min, max, |point| corners[0].height_at(point)));
                self.ledge(min, [&corners[0], &corners[3]], patches);
            }
        }
        join(patches);
    }

    fn point(&self, index: usize) -> Vec2 {
        self.min + (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) - 1.0) * CELL
    }

    fn sample(&mut self, coarse: bool) {
        for index in (0..SIDE * SIDE).filter(|index| (index % SIDE % 2 == 1 && index / SIDE % 2 == 1) == coarse) {
            let at = self.point(index);
            self.spots[index] = (self.probe)(at);
        }
    }

    /// Adds the parts of a cell that are on the upper side of its ledge.
    fn ledge(&mut self, min: Vec2, [foot, top]: [&FloorSample; 2], patches: &mut Vec<Patch>) {
        let size = CELL / LEDGE_PARTS as f32;
        for part in 0..LEDGE_PARTS * LEDGE_PARTS {
            let min = min + Vec2::new((part % LEDGE_PARTS) as f32, (part / LEDGE_PARTS) as f32) * size;
            if (self.probe)(min + size / 2.0).is_some_and(|spot| top.above(&spot) < RISER.min(-foot.above(&spot))) {
                patches.push(Patch::new(min, min + size, |point| top.height_at(point)));
            }
        }
    }

    /// Forgets the tops of crates and low walls: what is raised, cut off by ledges, flat and narrow.
    fn drop_props(&mut self, feet: f32) {
        let base = self.spots.iter().flatten().fold(f32::INFINITY, |lowest, spot| lowest.min(spot.height)).max(feet);
        let mut waiting = self.spots;
        let mut region = [(0, FloorSample { at: Vec2::ZERO, height: 0.0, slope: Vec2::ZERO }); SIDE * SIDE];
        for start in 0..SIDE * SIDE {
            let Some(spot) = waiting[start].take() else { continue };
            region[0] = (start, spot);
            let (mut visited, mut count) = (0, 1);
            while visited < count {
                let (index, spot) = region[visited];
                visited += 1;
                for other in neighbours(index) {
                    if let Some(next) = waiting[other].take_if(|next| spot.leads_to(next)) {
                        region[count] = (other, next);
                        count += 1;
                    }
                }
            }
            let region = &region[..count];
            let heights = region.iter().map(|(_, spot)| spot.height);
            let (low, high) =
                heights.fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)));
            let climbs = count >= 6 && high - low > 0.15;
            if !(low <= base + STRIDE
                || climbs
                || [0, count / 2, count - 1].iter().any(|&at| self.is_wide(&region[at].1)))
            {
                region.iter().for_each(|&(index, _)| self.spots[index] = None);
            }
        }
    }

    fn is_wide(&mut self, spot: &FloorSample) -> bool {
        [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)].into_iter().any(|quadrant| {
            [Vec2::splat(0.5), Vec2::ONE, Vec2::X, Vec2::Y].into_iter().all(|corner| {
                (self.probe)(spot.at + quadrant * corner * PLATFORM).is_some_and(|far| spot.above(&far).abs() < STRIDE)
            })
        })
    }

    /// Carries the floor on under walls and props, and over holes, from the lowest side.
    fn filled(&mut self, fallback: FloorSample) -> [FloorSample; SIDE * SIDE] {
        for _ in 0..2 * SIDE {
            let known = self.spots;
            for index in (0..SIDE * SIDE).filter(|&index| known[index].is_none()) {
                let at = self.point(index);
                let carried = neighbours(index).filter_map(|other| known[other]);
                let carried = carried.map(|spot| FloorSample { at, height: spot.height_at(at), ..spot });
                self.spots[index] = carried.min_by(|a, b| a.height.total_cmp(&b.height));
            }
            if self.spots.iter().all(Option::is_some) {
                break;
            }
        }
        self.spots.map(|spot| spot.unwrap_or(fallback))
    }
}

fn neighbours(index: usize) -> impl Iterator<Item = usize> {
    let (column, row) = (index % SIDE, index / SIDE);
    let sides =
        [(column > 0, -1), (column + 1 < SIDE, 1), (row > 0, -(SIDE as isize)), (row + 1 < SIDE, SIDE as isize)];
    sides.into_iter().filter(|side| side.0).map(move |(_, step)| index.wrapping_add_signed(step))
}
