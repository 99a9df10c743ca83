//! Lets the core try a side-on character on Godot's 2D physics.

use std::hash::BuildHasher;

use godot::classes::CharacterBody2D;
use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use stealth_core::behavior::{Corner, MovementPlane};
use stealth_core::glam::{Affine3A, Vec2, Vec3Swizzles};
use stealth_core::host::{
    Agility, Crossing, FloorHit, PlatformGraph, PlatformHit, PlatformSearch, PlatformWorld, Platformer, Unfinished,
};
use stealth_core::occluders::{Filter, Ray};
use stealth_core::{Id, Vec3};

use super::entry::Spec;
use super::level::GuardLevel;
use super::measures::Measures;
use super::motion::Driver;
use super::side_on::{SIDE, floor_hit, inward, outward, platform_hit};
use super::{Behaviors, Mover};
use crate::engine::SolidRays;
use crate::engine::convert::{from_vector2, object_of};
use crate::engine::sweeps::Sweeper;
use crate::server::hearing::SoundLosses;
use crate::server::targets::discovery::Discovery;

/// The rays and sweeps that all guards' searches share in a tick. A long path takes several.
const TESTS_PER_TICK: u32 = 600;
/// Those of them that may go to checking what is known, while no search is held up.
const SPARE_TESTS: u32 = 200;
/// Seconds for which a graph is kept that no guard has used.
const KEPT_TIME: f64 = 60.0;
/// A sweep passes no more characters and doors than this.
const MOST_PASSED: usize = 16;

/// What is known of every side-on level.
#[derive(Default)]
pub(super) struct Platforms {
    /// By the physics space and the build of the body.
    graphs: FxHashMap<u64, PlatformGraph>,
    search: PlatformSearch,
    scratch: Vec<Corner>,
    /// The sum of the ids of the nodes that the level is made of.
    level: u64,
    now: f64,
    tests: u32,
    /// Whether the last tick used up its tests.
    is_busy: bool,
}

impl Platforms {
    pub fn begin_tick(&mut self, delta: f64) {
        (self.now, self.is_busy, self.tests) = (self.now + delta, self.tests >= TESTS_PER_TICK, 0);
        self.graphs.retain(|_, graph| self.now - graph.now < KEPT_TIME);
    }
}

impl Behaviors {
    pub fn forget_platforms(&mut self) {
        self.platforms.graphs.clear();
    }

    /// Forgets the platforms when a part of the 2D level has entered or left the tree.
    pub fn follow_level<D: Mover>(&mut self, discovery: &Discovery<D>) {
        if D::IS_FLAT && !discovery.changes.is_empty() && !self.platforms.graphs.is_empty() {
            let parts = discovery.colliders.iter().filter(|collider| collider.kind.is_level());
            let level = parts.fold(0u64, |sum, collider| sum.wrapping_add(collider.id.0));
            if std::mem::replace(&mut self.platforms.level, level) != level {
                self.forget_platforms();
            }
        }
    }
}

impl Spec {
    /// What a side-on character of that width can do.
    pub fn agility(&self, half_width: f32, gravity: f32) -> Agility {
        let Spec { step_height, max_drop, jump_height, .. } = *self;
        let (unit, speed) = (self.settings.unit, self.settings.run_speed);
        // A platform holds a body that is in it by no more than its margin, which is a pixel by default.
        let sink = (0.15 * unit).max(2.0);
        Agility { unit, half_width, step_height, max_drop, jump_height, speed, gravity, sink }
    }
}

/// A side-on character's share of them.
pub(super) struct GuardPlatforms<'a> {
    pub shared: &'a mut Platforms,
    /// With no gravity, which is read when it is needed.
    pub agility: Agility,
    pub doors: &'a SoundLosses,
    /// Gravity, tiles and links reach a new level's physics and navigation over its first ticks.
    pub is_new: bool,
    pub is_unfinished: bool,
}

impl Measures {
    /// Any other side-on body has only rays to find its floor by.
    pub fn is_platformer(&self, plane: MovementPlane) -> bool {
        plane == SIDE && self.rid.is_some() && matches!(*self.driver, Driver::Character2(_))
    }
}

struct Physics<'a, D: Mover> {
    sweeper: &'a mut Sweeper<D>,
    rays: &'a mut dyn SolidRays,
    doors: &'a SoundLosses,
    body: Rid,
    pose: Affine3A,
    /// From its feet to its origin.
    origin: Vec2,
    solid: Filter,
    meets_characters: bool,
}

impl<D: Mover> Physics<'_, D> {
    /// Somebody who stands there will have moved on, and a door will open.
    fn passes(&self, collider: Id) -> bool {
        self.doors.doors.contains_key(&collider)
            || !self.meets_characters && object_of::<CharacterBody2D>(collider).is_some()
    }
}

impl<D: Mover> PlatformWorld for Physics<'_, D> {
    fn sweep(&mut self, from: Vec2, motion: Vec2) -> Option<PlatformHit> {
        let pose = Affine3A { translation: outward(from + self.origin).into(), ..self.pose };
        let mut passed = SmallVec::<[Rid; MOST_PASSED]>::new();
        loop {
            let hit = self.sweeper.test_past(self.body, pose, outward(motion), &passed)?;
            let rid = || D::body_rid(&object_of(hit.collider)?);
            match (passed.len() < MOST_PASSED && self.passes(hit.collider)).then(rid).flatten() {
                Some(rid) => passed.push(rid),
                None => return Some(platform_hit(&hit)),
            }
        }
    }

    fn cast_down(&mut self, mut from: Vec2, depth: f32) -> Option<FloorHit> {
        let to = from - Vec2::Y * depth;
        for _ in 0..MOST_PASSED {
            let hit = self.rays.cast_solid(&Ray { from: outward(from), to: outward(to), filter: self.solid })?;
            if !self.passes(hit.collider) {
                return Some(floor_hit(&hit));
            }
            from.y = Some(inward(hit.position).y - 0.25 * D::metre()).filter(|y| *y > to.y)?;
        }
        Some(FloorHit::Character)
    }
}

/// What a query of the platforms works with.
struct Query<'a, 'b> {
    body: &'a mut Platformer<'b>,
    agility: Agility,
    graph: &'a mut PlatformGraph,
    search: &'a mut PlatformSearch,
}

/// Each query gives `None` for a guard that is no side-on character.
impl<D: Mover> GuardLevel<'_, D> {
    /// False for one that has yet to touch its floor, as just after a jump.
    pub fn has_landed(&self) -> bool {
        !matches!(&*self.measures.driver, Driver::Character2(body) if self.platforms.is_some() && !body.is_on_floor())
    }

    /// Where its feet are.
    fn feet(&self) -> Vec2 {
        self.position.xy() - Vec2::Y * self.measures.soles
    }

    fn ask<R>(&mut self, meets_characters: bool, work: impl FnOnce(Query) -> R) -> Option<R> {
        let solid = self.platforms.as_ref().map(|_| self.solid())?;
        let (GuardPlatforms { shared, agility, doors, .. }, measures) = (self.platforms.as_mut()?, self.measures);
        let Driver::Character2(character) = &*measures.driver else { return None };
        let agility = Agility { gravity: from_vector2(character.get_gravity()).z, ..*agility };
        let Agility { unit, half_width, step_height, max_drop, jump_height, speed, gravity, sink: _ } = agility;
        let build = [unit, half_width, measures.height, step_height, max_drop, jump_height, speed, gravity];
        let key = FxBuildHasher.hash_one((self.concealment.1, solid.mask, measures.is_round, build.map(f32::to_bits)));
        let Platforms { graphs, search, now, tests, is_busy, .. } = &mut **shared;
        let graph = graphs.entry(key).or_default();
        (graph.now, search.most_tests) = (*now, TESTS_PER_TICK.saturating_sub(*tests));
        search.spare_tests = if *is_busy { 0 } else { SPARE_TESTS.saturating_sub(*tests) };
        let mut physics = Physics {
            sweeper: self.sweeper,
            rays: self.rays,
            doors,
            body: measures.rid?,
            pose: self.stance.transform,
            origin: Vec2::Y * measures.soles,
            solid,
            meets_characters,
        };
        let mut body = Platformer::new(&mut physics, agility);
        let result = work(Query { body: &mut body, agility, graph, search });
        *tests += body.tests;
        Some(result)
    }

    fn read_ladders(&mut self) -> Option<()> {
        self.platforms.as_mut()?.shared.search.set_ladders(&self.copy.links, self.layers);
        Some(())
    }

    pub fn platform_path(&mut self, to: Vec3, path: &mut Vec<Corner>) -> Option<()> {
        self.read_ladders()?;
        let ends = [self.feet(), to.xy()];
        let result = self.ask(false, |it| it.search.find_path(it.graph, it.body, ends, path))?;
        let platforms = self.platforms.as_mut()?;
        platforms.is_unfinished = result.is_err() || platforms.is_new && result != Ok(true);
        Some(())
    }

    /// The end of the way toward a place. `None` also while that takes more ticks to find.
    pub fn platform_near(&mut self, to: Vec3) -> Option<Vec3> {
        let mut path = std::mem::take(&mut self.platforms.as_mut()?.shared.scratch);
        path.clear();
        self.platform_path(to, &mut path);
        let platforms = self.platforms.as_mut()?;
        (platforms.shared.scratch, platforms.is_unfinished) = (path, false);
        platforms.shared.scratch.last().map(|end| end.position)
    }

    pub fn platform_below(&mut self, point: Vec3) -> Option<Vec3> {
        Some(self.ask(false, |it| it.body.floor_below(point.xy()))??.extend(0.0))
    }

    pub fn platform_spread(
        &mut self,
        from: Vec3,
        distance: f32,
        visit: &mut dyn FnMut(Vec3),
    ) -> Option<Result<(), Unfinished>> {
        self.read_ladders()?;
        self.ask(false, |it| it.search.spread(it.graph, it.body, from.xy(), distance, |place| visit(place.extend(0.0))))
    }

    /// Tries a jump again just before it is made.
    pub fn platform_crossing(&mut self, entry: Vec3, exit: Vec3) -> Option<Crossing> {
        self.read_ladders()?;
        let (feet, [from, to]) = (self.feet(), [entry.xy(), exit.xy()]);
        let flight = self.ask(false, |it| {
            if it.search.is_ladder([from, to], &it.agility) {
                let is_on_it = (feet.y - from.y).abs() < it.agility.unit;
                return is_on_it.then(|| it.body.ladder(feet, to));
            }
            let flight = it.body.leap(from, to).filter(|_| it.body.can_land(to));
            if flight.is_none() {
                it.graph.forget();
            }
            it.body.set_off(flight?, feet)
        })?;
        let Some(flight) = flight else { return Some(Crossing::Closed) };
        let is_free = self.ask(true, |it| it.body.is_free(&flight))?;
        Some(if is_free { Crossing::Flight(flight) } else { Crossing::Taken })
    }

    /// How far the body is put up to get onto a step, or down to get through a one-way platform.
    pub fn platform_shift(&mut self, velocity: Vec3, exit: Option<Vec3>) -> Option<f32> {
        let feet = self.platforms.as_ref().map(|_| self.feet())?;
        match exit {
            Some(exit) if velocity.y < 0.0 && exit.y < feet.y - 0.25 * D::metre() => {
                self.ask(false, |it| it.body.is_on_one_way(feet).then_some(-it.agility.sink))?
            }
            None if velocity.x != 0.0 && self.measures.driver.is_touching() => {
                self.ask(true, |it| it.body.step_ahead(feet, velocity.x.signum()))?
            }
            _ => None,
        }
    }
}
