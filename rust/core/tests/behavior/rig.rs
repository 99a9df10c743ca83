use stealth_core::behavior::*;
use stealth_core::guard::Cause;
use stealth_core::suspicion::Meter;
use stealth_core::{Guard, Id, Pose, Vec3};

pub use crate::level::{Level, at};

pub const DELTA: f32 = 1.0 / 60.0;

/// A guard with a meter that moves only when a test moves it.
pub struct Actor {
    pub key: BehaviorKey,
    pub guard: Guard,
    pub body: Body,
    pub route: Vec<Waypoint>,
    /// A target that it sees, and which way that is going.
    pub sees: Option<(Vec3, Vec3)>,
    /// What its focus was, which a report cannot express.
    pub cause: Cause,
    heading: Vec3,
    pub events: Vec<Event>,
    pub trail: Vec<Vec3>,
}

pub struct Rig {
    pub level: Level,
    pub crowd: Crowd,
    pub actors: Vec<Actor>,
}

impl Rig {
    pub fn empty(level: Level) -> Rig {
        Rig { level, crowd: Crowd::default(), actors: Vec::new() }
    }

    /// One guard that faces -Z and does not scan, after its first tick.
    pub fn new(level: Level, position: Vec3) -> Rig {
        let mut rig = Rig::empty(level);
        rig.add(position, "");
        rig.tick();
        rig
    }

    pub fn add(&mut self, position: Vec3, squad: &str) {
        let settings = Settings { post_mode: PostMode::Still, squad: squad.into(), ..Settings::default() };
        let mut guard = Guard::default();
        guard.replace_meter(Some(Meter::default()));
        self.actors.push(Actor {
            key: self.crowd.insert(Behavior::new(settings)),
            guard,
            body: Body::new(position, Vec3::NEG_Z, 0.3),
            route: Vec::new(),
            sees: None,
            cause: Cause::Report,
            heading: Vec3::ZERO,
            events: Vec::new(),
            trail: Vec::new(),
        });
    }

    pub fn behavior(&mut self, actor: usize) -> &mut Behavior {
        self.crowd.get_mut(self.actors[actor].key).unwrap()
    }

    pub fn meter(&mut self, actor: usize) -> &mut Meter {
        self.actors[actor].guard.meter_mut().unwrap()
    }

    pub fn state(&self, actor: usize) -> &str {
        self.crowd.get(self.actors[actor].key).unwrap().state().as_str()
    }

    pub fn position(&self, actor: usize) -> Vec3 {
        self.actors[actor].body.position
    }

    pub fn degrees_off(&self, actor: usize, point: Vec3) -> f32 {
        self.actors[actor].body.facing.angle_between(point - self.position(actor)).to_degrees()
    }

    /// Gives the guard a new stimulus that adds `suspicion`.
    pub fn stimulate(&mut self, actor: usize, cause: Cause, position: Vec3, suspicion: f64) {
        let actor = &mut self.actors[actor];
        actor.cause = cause;
        actor.heading = Vec3::ZERO;
        actor.guard.report(position, suspicion, (cause == Cause::Sight).then_some(Id(1)));
    }

    /// Shows the guard a target for one tick.
    pub fn glimpse(&mut self, actor: usize, position: Vec3, heading: Vec3, suspicion: f64) {
        self.stimulate(actor, Cause::Sight, position, suspicion);
        self.actors[actor].sees = Some((position, heading));
        self.tick();
        self.actors[actor].sees = None;
    }

    pub fn tick(&mut self) {
        self.crowd.begin_tick();
        for actor in self.actors.iter_mut() {
            actor.tick(&mut self.crowd, &mut self.level);
        }
        for caller in 0..self.actors.len() {
            let Actor { key, guard, .. } = &self.actors[caller];
            let Some(call) = self.crowd.get_mut(*key).unwrap().take_call(guard) else { continue };
            let listeners: Vec<_> = self.crowd.listeners(*key).collect();
            for actor in self.actors.iter_mut().filter(|actor| listeners.contains(&actor.key)) {
                actor.cause = Cause::Report;
                self.crowd.get_mut(actor.key).unwrap().hear_call(&call, &mut actor.guard);
            }
        }
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DELTA).round() as usize).for_each(|_| self.tick());
    }

    /// Runs until the condition holds, and gives the seconds that took.
    #[track_caller]
    pub fn until(&mut self, limit: f32, condition: impl Fn(&Rig) -> bool) -> f32 {
        for tick in 0..(limit / DELTA) as usize {
            if condition(self) {
                return tick as f32 * DELTA;
            }
            self.tick();
        }
        panic!("not within {limit} s; guard 0 is at {} in {}", self.position(0), self.state(0));
    }

    #[track_caller]
    pub fn until_state(&mut self, limit: f32, state: &str) -> f32 {
        self.until(limit, |rig| rig.state(0) == state)
    }
}

impl Actor {
    fn tick(&mut self, crowd: &mut Crowd, level: &mut Level) {
        if !self.guard.is_active() {
            return crowd.get_mut(self.key).unwrap().suspend();
        }
        self.guard.set_eye(Pose::new(self.body.position + Vec3::Y * 1.6, self.body.facing, Vec3::Y).unwrap());
        let mut senses = Senses::of(&self.guard, MovementPlane::Solid);
        if let Some(focus) = &mut senses.focus {
            if let Some(seen) = self.sees {
                (focus.position, self.heading) = seen;
            }
            (focus.cause, focus.heading) = (self.cause, self.heading);
            senses.noise = (self.cause == Cause::Noise).then_some(focus.position);
        }
        senses.sees_focus = self.sees.is_some();
        let situation = Situation { delta: DELTA, body: self.body, senses, route: &self.route };
        let Some(step) = crowd.tick(self.key, &situation, level) else { return };
        assert!(step.velocity.is_finite() && step.facing.is_normalized(), "{step:?}");

        self.body.touching = false;
        for axis in Vec3::AXES {
            let moved = self.body.position + step.velocity * axis * DELTA;
            let stopped = level.is_solid(moved) && !level.is_solid(self.body.position);
            self.body.touching |= stopped;
            self.body.position = if stopped { self.body.position } else { moved };
        }
        if self.body.turns {
            self.body.facing = step.facing;
        }
        self.trail.push(self.body.position);
        self.events.extend(crowd.get_mut(self.key).unwrap().drain_events());
    }

    /// The states that it has changed to, with spaces between.
    pub fn states(&self) -> String {
        let names = self.events.iter().filter_map(|event| match event {
            Event::StateChanged { current, .. } => Some(current.as_str()),
            _ => None,
        });
        names.collect::<Vec<_>>().join(" ")
    }

    pub fn waypoints(&self) -> Vec<u32> {
        self.events.iter().filter_map(|e| if let Event::WaypointReached(at) = e { Some(*at) } else { None }).collect()
    }

    pub fn blocks(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::PathBlocked(_))).count()
    }

    pub fn closest_to(&self, point: Vec3) -> f32 {
        self.trail.iter().map(|place| place.distance(point)).fold(f32::MAX, f32::min)
    }
}

pub fn route(points: &[(f32, f32)]) -> Vec<Waypoint> {
    points.iter().map(|&(x, z)| at(x, z).into()).collect()
}
