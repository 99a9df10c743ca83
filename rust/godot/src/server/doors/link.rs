//! The navigation link through a doorway that the bake has sealed.

use std::marker::PhantomData;

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::host::Door;

use crate::server::ServerDim;
use crate::server::behaviors::MapCopy;

/// A link that joins nothing is waited for during this many ticks after the map has next changed, and the second
/// number at most.
const PATIENCE: [u64; 2] = [30, 600];

pub(super) struct NavigationLink<D: ServerDim> {
    made: Option<(Rid, [Vec3; 2])>,
    /// The map's version and the door's place when the doorway was last looked at.
    seen: Option<(u32, Vec3)>,
    /// The tick until which it is waited for, while paths do not lead through it yet.
    awaited: Option<u64>,
    dim: PhantomData<D>,
}

impl<D: ServerDim> Default for NavigationLink<D> {
    fn default() -> Self {
        NavigationLink { made: None, seen: None, awaited: None, dim: PhantomData }
    }
}

impl<D: ServerDim> NavigationLink<D> {
    /// Makes, moves or drops the link. True while it has yet to reach the map.
    pub fn keep_up(&mut self, door: &Door, copy: &mut MapCopy, tick: u64) -> bool {
        let now = Some((copy.version, door.frame.position));
        if std::mem::replace(&mut self.seen, now) != now {
            let (mesh, unit) = (std::cell::RefCell::new(&mut copy.mesh), D::metre());
            let nearest = |point, reach| Some(mesh.borrow().nearest(point, reach, u32::MAX)?.0);
            let reaches = |from, to: Vec3| mesh.borrow_mut().walk(from, to, u32::MAX).distance(to) < 0.3 * unit;
            let ends = door.link_ends(unit, nearest, reaches);
            self.awaited = self.awaited.map(|until| until.min(tick + PATIENCE[0]));
            self.join(ends, copy.map.rid, tick);
            self.awaited.take_if(|_| self.made.is_none_or(|(_, ends)| Self::leads_through(ends, copy)));
        }
        self.awaited.take_if(|until| tick >= *until);
        self.awaited.is_some()
    }

    fn join(&mut self, ends: Option<[Vec3; 2]>, map: Rid, tick: u64) {
        let is_same = |old: [Vec3; 2], new: [Vec3; 2]| (0..2).all(|at| old[at].distance(new[at]) < 0.01 * D::metre());
        match (self.made, ends) {
            (Some((_, old)), Some(new)) if is_same(old, new) => {}
            (Some((link, _)), Some(new)) => self.made = Some((D::place_link(Some(link), map, new), new)),
            (None, Some(new)) => {
                (self.made, self.awaited) = (Some((D::place_link(None, map, new), new)), Some(tick + PATIENCE[1]));
            }
            (_, None) => self.made.take().into_iter().for_each(|(link, _)| D::free_rid(link)),
        }
    }

    fn leads_through([from, to]: [Vec3; 2], copy: &MapCopy) -> bool {
        let mut path = Vec::new();
        D::find_path(&copy.map, u32::MAX, from, to, &mut path);
        path.len() <= 4 && path.last().is_some_and(|end| end.position.distance(to) < 0.2 * D::metre())
    }
}

impl<D: ServerDim> Drop for NavigationLink<D> {
    fn drop(&mut self) {
        self.made.into_iter().for_each(|(link, _)| D::free_rid(link));
    }
}
