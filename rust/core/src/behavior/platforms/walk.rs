//! Tries a body on the floor.

use glam::{Vec2, Vec3Swizzles, vec2};

use super::{FLOOR, PlatformHit, Platformer};
use crate::behavior::side_path::FloorHit;

/// After so many slopes and steps in one stride, the way counts as shut.
const MOST_SLIDES: usize = 24;
/// The shares of the step height by which the body is lifted. The lower one fits under a lintel.
const LIFTS: [f32; 2] = [1.0, 0.5];
/// How far below a place its floor may be, in metres.
const FLOOR_DEPTH: f32 = 16.0;
/// No fall is followed further than this many metres.
const DEEPEST_FALL: f32 = 32.0;
/// A round body stands on the edge of a stair down to this height of the normal there.
const STAIR_EDGE: f32 = 0.4;
/// Metres that a guard keeps from the brink when it stands.
const BRINK: f32 = 0.25;

/// How a walk ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Walk {
    /// On the floor.
    To(Vec2),
    /// As near to a wall as it gets.
    Wall(Vec2),
    /// In the air, clear of the floor that it has left.
    Brink(Vec2),
    /// On a corner, or on a slope that is too steep to stand on.
    Steep(Vec2),
}

impl Platformer<'_> {
    /// The floor that a place in the air belongs to. The place may be a little inside it.
    pub fn floor_below(&mut self, point: Vec2) -> Option<Vec2> {
        let unit = self.agility.unit;
        [0.1, 0.6].into_iter().find_map(|lift| {
            match self.cast_down(point + Vec2::Y * lift * unit, FLOOR_DEPTH * unit) {
                Some(FloorHit::Surface(floor)) => Some(floor.xy()),
                _ => None,
            }
        })
    }

    /// Where the body comes to rest on a floor if it is let fall.
    pub(super) fn fall(&mut self, from: Vec2, depth: f32) -> Option<Vec2> {
        let hit = self.sweep(from, Vec2::NEG_Y * depth.min(DEEPEST_FALL * self.agility.unit))?;
        (hit.normal.y >= FLOOR).then(|| from + hit.travel)
    }

    /// Where the body stands over a point of the floor, if it fits. On a slope that is higher.
    pub(super) fn stand(&mut self, floor: Vec2) -> Option<Vec2> {
        let (gap, half_width) = (0.06 * self.agility.unit, self.agility.half_width);
        [gap, gap + half_width].into_iter().find_map(|lift| {
            let from = floor + Vec2::Y * lift;
            self.fall(from, lift + 2.0 * gap).filter(|feet| feet.y < from.y && (feet.x - from.x).abs() < gap)
        })
    }

    /// Whether there is floor at about the height of `feet`, this far to the side. A wall counts.
    fn has_floor(&mut self, feet: Vec2, aside: f32) -> bool {
        let rise = self.agility.descent();
        self.cast_down(feet + vec2(aside, rise), 2.0 * rise + self.agility.half_width).is_some()
    }

    /// Whether it would stand there with floor on both sides, and not on the very brink.
    pub(super) fn is_firm(&mut self, feet: Vec2) -> bool {
        [-BRINK, BRINK].into_iter().all(|side| self.has_floor(feet, 0.99 * side * self.agility.unit))
    }

    /// A point of the floor, moved in from the brink.
    pub(super) fn keep_from_brink(&mut self, floor: Vec2) -> Vec2 {
        let sides = [-BRINK, BRINK].map(|side| side * self.agility.unit);
        floor - Vec2::X * sides.into_iter().filter(|side| !self.has_floor(floor, *side)).sum::<f32>()
    }

    /// Whether it can stand on what it has come down on: a floor, or the edge of a tread that has another just below.
    fn is_footing(&mut self, hit: &PlatformHit) -> bool {
        let (step, inward) = (self.agility.step_height, -hit.normal.x.signum() * self.agility.hover().y);
        let mut drop_at =
            |aside: f32| match self.cast_down(hit.point + vec2(aside, inward.abs()), step + 2.0 * inward.abs()) {
                Some(FloorHit::Surface(floor)) => Some(hit.point.y - floor.y),
                _ => None,
            };
        hit.normal.y >= FLOOR
            || hit.normal.y >= STAIR_EDGE
                && drop_at(inward).is_some_and(|drop| drop.abs() < 0.5 * inward.abs())
                && drop_at(-inward).is_some()
    }

    /// How far the body must rise to get onto the step before it, if there is one. `side` is -1 or 1.
    pub fn step_ahead(&mut self, feet: Vec2, side: f32) -> Option<f32> {
        let (agility, hover) = (self.agility, self.agility.hover());
        // The first stays on one tread of a stair, and the second gets a round body far enough over the edge to stand.
        let footholds = [0.0, 0.5 * agility.half_width].map(|more| Vec2::X * side * (more + 0.1 * agility.unit));
        let mut tries = LIFTS.iter().flat_map(|share| footholds.map(|ahead| (share * agility.step_height, ahead)));
        (agility.step_height > 0.0).then_some(())?;
        tries.find_map(|(lift, ahead)| {
            let up = Vec2::Y * lift + hover;
            let raised = feet + self.sweep(feet, up).map_or(up, |hit| hit.travel);
            self.sweep(raised, ahead).is_none().then_some(())?;
            let top = self.sweep(raised + ahead, -up)?;
            let (rise, is_low) =
                (raised.y + top.travel.y - feet.y, top.point.y - feet.y <= agility.step_height + hover.y);
            (is_low && rise > 0.0 && self.is_footing(&top)).then_some(rise + 0.5 * hover.y)
        })
    }

    /// Walks to the next column on one side, or over corners to one of the few after it.
    pub(super) fn walk_on(&mut self, from: Vec2, side: i32) -> Walk {
        let (first, stride) = (self.agility.column(from.x), self.agility.stride());
        let mut end = Walk::Wall(from);
        for count in 1..=2 + (self.agility.half_width / stride).min(8.0) as i32 {
            end = self.walk(from, (first + count * side) as f32 * stride);
            if !matches!(end, Walk::Steep(_)) {
                break;
            }
        }
        end
    }

    /// Walks about a stride. It goes down only what it could come up again.
    pub(super) fn walk(&mut self, from: Vec2, x: f32) -> Walk {
        let (agility, hover) = (self.agility, self.agility.hover());
        let end = match self.slide(from, x) {
            Ok(end) => end,
            Err(wall) => return Walk::Wall(wall - hover),
        };
        if !self.has_floor(from, 0.5 * (x - from.x)) {
            let mut between = (1..8).map(|at| (from + hover).lerp(end, at as f32 / 8.0));
            if let Some(gap) = between.find(|place| self.sweep(*place, Vec2::NEG_Y * agility.descent()).is_none()) {
                return Walk::Brink(gap);
            }
        }
        let depth = agility.descent().max(1.05 * (x - from.x).abs()) + (end.y - from.y).max(0.0);
        match self.sweep(end, Vec2::NEG_Y * depth) {
            Some(hit) if !self.is_footing(&hit) => Walk::Steep(end),
            Some(hit) => {
                let feet = end.with_y(end.y + hit.travel.y);
                let is_back = |back: Vec2| back.y >= from.y - hover.y;
                let is_gentle = feet.y >= from.y - hover.y || self.slide(feet, from.x).is_ok_and(is_back);
                if is_gentle { Walk::To(feet) } else { Walk::Brink(end) }
            }
            None => Walk::Brink(end),
        }
    }

    /// Moves the body level, or up slopes and steps. The error is where a wall stops it.
    fn slide(&mut self, from: Vec2, x: f32) -> Result<Vec2, Vec2> {
        let (hover, side) = (self.agility.hover(), (x - from.x).signum());
        let (mut at, mut slope) = (from + hover, 0.0);
        for _ in 0..MOST_SLIDES {
            let motion = vec2(side, slope) * (side * (x - at.x)).max(0.0);
            let Some(hit) = self.sweep(at, motion) else { return Ok(at + motion) };
            at += hit.travel;
            if hit.normal.y >= FLOOR {
                (at, slope) = (at + hover, (-side * hit.normal.x / hit.normal.y).max(0.0));
            } else if slope > 0.0 && hit.normal.y < -0.1 {
                // The slope has ended under a low ceiling.
                (at, slope) = (at - hover, 0.0);
            } else {
                // It may have left a slope behind, and a step is measured from the floor.
                let floor =
                    self.sweep(at, Vec2::NEG_Y * self.agility.descent()).map_or(at - hover, |it| at + it.travel);
                let feet = at.with_y(floor.y);
                (at, slope) = (feet + Vec2::Y * self.step_ahead(feet, side).ok_or(feet + hover)?, 0.0);
            }
        }
        Err(at)
    }
}
