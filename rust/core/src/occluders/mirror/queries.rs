use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::bounds::{Bounds, Line};
use super::cut::{Cut, Outline};
use super::shapes::Touch;
use super::{Edge, Mirror};
use crate::occluders::{Answer, Filter, Hit, Ray};

impl Mirror {
    /// The first mirrored obstacle along the ray.
    pub fn cast(&self, ray: &Ray) -> Answer<Option<Hit>> {
        let Answer { found, live_mask } = self.trace::<false>(ray);
        let found = found.map(|(index, touch)| {
            let placed = &self.placed[index as usize];
            Hit {
                position: ray.from + (ray.to - ray.from) * touch.t,
                normal: (placed.to_local.matrix3.transpose() * touch.normal).normalize_or_zero().into(),
                collider: placed.collider.id,
            }
        });
        Answer { found, live_mask }
    }

    /// Whether any mirrored obstacle lies along the ray.
    pub fn blocks(&self, ray: &Ray) -> Answer<bool> {
        let Answer { found, live_mask } = self.trace::<true>(ray);
        Answer { found: found.is_some(), live_mask }
    }

    /// Appends the edges that face `eye`, in the level plane through it, of every obstacle that may reach into the
    /// box from `min` to `max` (world X and Z). Finds true if the eye is inside a solid obstacle.
    ///
    /// Edges come in no order, may cross each other, and may reach beyond the box.
    pub fn section(&self, eye: Vec3, min: Vec2, max: Vec2, filter: Filter, edges: &mut Vec<Edge>) -> Answer<bool> {
        let (filter, mut live_mask) = self.divide(filter);
        if filter.mask == 0 {
            return Answer { found: false, live_mask };
        }
        let region = Bounds::of([Vec3A::new(min.x, eye.y, min.y), Vec3A::new(max.x, eye.y, max.y), eye.into()]);
        let mut outline = Outline { eye: eye.xz(), edges };
        let mut found = false;
        let mut visit = |index: u32| {
            let placed = &self.placed[index as usize];
            let collider = &placed.collider;
            if !collider.counts_for(&filter) {
                return;
            }
            if let Some(upright) = &placed.upright {
                found |= upright.section(eye.y, &mut outline);
            } else if collider.shape.is_unknown() {
                live_mask |= collider.layers & filter.mask;
            } else {
                found |= collider.shape.section(&mut Cut::new(placed, eye, region, self.tolerance, &mut outline));
            }
        };
        self.endless.iter().copied().for_each(&mut visit);
        self.grid.overlapping(region, visit);
        Answer { found, live_mask }
    }

    /// True only if nothing on the filter's layers reaches into a box. `frame` turns and shifts it, with no scale.
    /// Shapes count as the boxes round them, and a layer that is not mirrored as full.
    #[cfg(feature = "host")]
    pub fn is_box_empty(&self, frame: &glam::Affine3A, half: Vec3, filter: Filter) -> bool {
        let (filter, live_mask) = self.divide(filter);
        let counts = |index: &u32| self.placed[*index as usize].collider.counts_for(&filter);
        if live_mask != 0 || self.endless.iter().any(counts) {
            return false;
        }
        let (own, inverse, mut is_empty) = (Bounds::around(Vec3A::ZERO, half.into()), frame.inverse(), true);
        let overlap = |a: Bounds, b: Bounds| (a.center() - b.center()).abs().cmple(a.half() + b.half()).all();
        self.grid.overlapping(own.transformed(frame), |index| {
            let placed = &self.placed[index as usize];
            is_empty &= !counts(&index)
                || placed.collider.shape.bounds().is_some_and(|other| {
                    !overlap(own.transformed(&(placed.to_local * *frame)), other)
                        || !overlap(other.transformed(&(inverse * placed.collider.transform)), own)
                });
        });
        is_empty
    }

    /// Visits the colliders whose boxes may reach into a box. One that is in several pieces comes once for each.
    #[cfg(feature = "host")]
    pub fn for_each_near(&self, min: Vec3, max: Vec3, mut visit: impl FnMut(&super::Collider)) {
        let mut visit = |index: u32| visit(&self.placed[index as usize].collider);
        self.endless.iter().copied().for_each(&mut visit);
        self.grid.overlapping(Bounds { min: min.into(), max: max.into() }, visit);
    }

    /// The part of a filter that is mirrored, and the layers that are not.
    #[inline]
    fn divide(&self, filter: Filter) -> (Filter, u32) {
        (Filter { mask: filter.mask & self.layers, ..filter }, filter.mask & !self.layers)
    }

    /// With `ANY`, stops at whichever hit it comes upon.
    #[inline(always)]
    fn trace<const ANY: bool>(&self, ray: &Ray) -> Answer<Option<(u32, Touch)>> {
        let (filter, live_mask) = self.divide(ray.filter);
        let mut answer = Answer { found: None, live_mask };
        if filter.mask == 0 {
            return answer;
        }
        let line = Line { from: ray.from.into(), delta: Vec3A::from(ray.to) - Vec3A::from(ray.from) };
        let mut limit = 1.0;
        for &index in &self.endless {
            limit = self.meet::<ANY>(index, &line, limit, &filter, &mut answer).unwrap_or(limit);
        }
        if !(ANY && answer.found.is_some()) {
            self.grid.along(&line, limit, |index, limit| {
                let met = self.meet::<ANY>(index, &line, *limit, &filter, &mut answer);
                *limit = met.unwrap_or(*limit);
                if ANY && met.is_some() { Break(()) } else { Continue(()) }
            });
        }
        answer
    }

    /// Records a hit on one collider before `limit`, and gives its place on the line.
    #[inline(always)]
    fn meet<const ANY: bool>(
        &self,
        index: u32,
        line: &Line,
        limit: f32,
        filter: &Filter,
        answer: &mut Answer<Option<(u32, Touch)>>,
    ) -> Option<f32> {
        let placed = &self.placed[index as usize];
        let collider = &placed.collider;
        if !collider.counts_for(filter) {
            return None;
        }
        let touch = collider.shape.cast::<ANY>(&line.transformed(&placed.to_local), limit)?;
        if collider.shape.is_unknown() {
            answer.live_mask |= collider.layers & filter.mask;
            return None;
        }
        answer.found = Some((index, touch));
        Some(touch.t)
    }
}
