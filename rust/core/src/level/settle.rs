//! Moves props until they rest against the scenery. A prop's index is the owner of its own solids.

use glam::Vec3;

use super::solid::invert;
use super::{Bounds, Scenery};

/// A face steeper than this cosine is an edge or a wall, not a slope to stand on.
const STEEPEST: f32 = 0.2;

impl Scenery {
    /// Drops the props, lowest first so that they stack. `None` for one with nothing below it.
    pub fn drop_all(&mut self, props: &[Bounds], to_slope: bool) -> Vec<Option<Bounds>> {
        self.in_turn(props, Vec3::NEG_Y, |scenery, prop, counts| scenery.drop_one(prop, to_slope, counts))
    }

    /// Slides the props along a unit vector, foremost first. `None` for one with nothing in its way.
    pub fn slide_all(&mut self, props: &[Bounds], direction: Vec3) -> Vec<Option<Bounds>> {
        self.in_turn(props, direction, |scenery, prop, counts| {
            Some(prop.shifted(direction * scenery.sweep(prop, direction, counts)?.distance))
        })
    }

    /// Slides each prop along a unit vector or against it, whichever way its neighbour is nearer.
    pub fn snap_all(&mut self, props: &[Bounds], axis: Vec3) -> Vec<Option<Bounds>> {
        let snap = |(index, prop): (usize, &Bounds)| {
            let offset = |way: Vec3| Some(way * self.sweep(prop, way, |owner| owner != index)?.distance);
            let nearest = [axis, -axis].into_iter().filter_map(offset).min_by(|a, b| a.length().total_cmp(&b.length()));
            self.follow(index, prop, prop.shifted(nearest?))
        };
        props.iter().enumerate().map(snap).collect()
    }

    /// Where one prop comes to rest. With `to_slope` its Y axis follows the ground's normal.
    pub fn drop_one(&self, prop: &Bounds, to_slope: bool, counts: impl Fn(usize) -> bool) -> Option<Bounds> {
        let hit = self.sweep(prop, Vec3::NEG_Y, &counts)?;
        let rested = prop.shifted(Vec3::NEG_Y * hit.distance);
        if !to_slope || hit.normal.y < STEEPEST {
            return Some(rested);
        }
        let tilted = rested.tilted(hit.normal);
        // Turning about the centre has moved the origin. It slides back over its spot, parallel to the slope.
        let drift = (prop.origin() - tilted.origin()).with_y(0.0);
        let tilted = tilted.shifted(drift.with_y(-drift.dot(hit.normal) / hit.normal.y));
        let again = self.sweep(&tilted, Vec3::NEG_Y, &counts);
        Some(again.map_or(rested, |hit| tilted.shifted(Vec3::NEG_Y * hit.distance)))
    }

    fn in_turn(
        &mut self,
        props: &[Bounds],
        direction: Vec3,
        settle: impl Fn(&Scenery, &Bounds, &dyn Fn(usize) -> bool) -> Option<Bounds>,
    ) -> Vec<Option<Bounds>> {
        let front = |index: &usize| props[*index].centre().dot(direction) + props[*index].length_along(direction) / 2.0;
        let mut order: Vec<usize> = (0..props.len()).collect();
        order.sort_by(|a, b| front(b).total_cmp(&front(a)));
        let (mut waiting, mut places) = (vec![true; props.len()], vec![None; props.len()]);
        for index in order {
            let place = settle(self, &props[index], &|owner| waiting.get(owner) != Some(&true));
            places[index] = place.and_then(|place| self.follow(index, &props[index], place));
            waiting[index] = false;
        }
        places
    }

    fn follow(&mut self, owner: usize, from: &Bounds, to: Bounds) -> Option<Bounds> {
        self.move_owner(owner, to.transform * invert(from.transform)?);
        Some(to)
    }
}
