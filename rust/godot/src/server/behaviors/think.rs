//! One behaviour's share of a tick: its script, then the core, then its body, then its signals.

use godot::prelude::*;
use stealth_core::behavior::{Body, MovementPlane, Senses, Situation};
use stealth_core::guard::Status;
use stealth_core::host::Obstacle;
use stealth_core::{Id, Target, Vec3};

use super::checks::{SETTLED_AGE, check_meter};
use super::drive::{FALL_TIME, MoveMode, fall, halt};
use super::entry::{Topic, TurnMode};
use super::handles::share;
use super::level::GuardLevel;
use super::measures::Measures;
use super::motion::{Drive, Motion};
use super::platforms::GuardPlatforms;
use super::stance::Stance;
use super::{Behaviors, Mover, announce, pitch, tell_squad};
use crate::engine::convert::{id_of, object_of};
use crate::server::{Server, with};

/// On ground that is still, waypoints and the body's motion mode are read once in this many ticks.
const READ_TICKS: u64 = 6;

/// Puts a behaviour into its guard's crowd. `None` if it has no guard to move.
pub(super) fn attach_to_guard<D: Mover>(server: &mut Server, node: Id) -> Option<()> {
    let (state, common) = D::split(server);
    let behaviors = common.behaviors;
    let entry = behaviors.entries.get_mut(&node)?;
    let guard = entry.guard;
    entry.map = None;
    if !entry.in_tree {
        behaviors.get(node)?.1.suspend();
        if state.guard_and_link(guard).is_some_and(|(_, link)| link.in_tree) {
            behaviors.release_guard(node);
        }
        return None;
    }
    let is_first = *behaviors.of_guard.entry(guard).or_insert(node) == node;
    let Some(place) = state.places.get(&guard).filter(|_| is_first) else {
        let class = if D::IS_FLAT { "StealthGuard2D" } else { "StealthGuard" };
        let text = format_args!("it must be the only behavior directly under a {class}, and does nothing until it is.");
        entry.warn_once(Topic::Parent, text);
        return None;
    };
    // The audit of guards would notice a new authority only after the body had walked on for a while.
    let space = &mut state.spaces[place.space];
    let link = space.links.get_mut(place.guard).filter(|link| link.in_tree)?;
    link.identity.read_authority(&link.node, &mut state.peers);
    space.world.guard_mut(place.guard)?.set_status(link.status());
    let group = behaviors.groups.entry(Some(space.rid)).or_default();
    group.map = group.map.or_else(|| D::world_map(&link.node.clone().upcast()));
    entry.map = entry.spec.map.or(group.map);
    if entry.group != Some(space.rid) {
        behaviors.transfer(node, space.rid);
    }
    Some(())
}

pub(super) fn act<D: Mover>(node: Id, delta: f64) {
    let (mut thought, mut has_news) = (None, true);
    let script = with(|server| {
        let script = scripted_tick::<D>(server, node);
        if script.is_none() {
            thought = think::<D>(server, node, delta as f32, &mut has_news);
        }
        script
    });
    if let Some((state, method)) = script.flatten() {
        announce::call_state(node, state, &method, &[delta.to_variant()]);
        thought = with(|server| think::<D>(server, node, delta as f32, &mut has_news)).flatten();
    }
    if let Some(motion) = thought {
        motion.apply();
    }
    if has_news {
        announce::announce(node);
    }
}

/// The state node whose `_tick` is due.
fn scripted_tick<D: Mover>(server: &mut Server, node: Id) -> Option<(Id, StringName)> {
    let (state, common) = D::split(server);
    let entry = common.behaviors.entries.get(&node)?;
    let runs = |node| object_of::<Node>(node).is_some_and(|node| node.is_inside_tree() && node.can_process());
    let is_present = entry.states.iter().any(|state| state.node == entry.running && runs(state.node));
    let is_due = is_present && entry.in_tree && entry.can_process && state.guard(entry.guard)?.is_active();
    is_due.then(|| (entry.running, common.behaviors.names.tick.clone()))
}

/// Clears `has_news` if there is nothing to announce.
fn think<D: Mover>(server: &mut Server, node: Id, delta: f32, has_news: &mut bool) -> Option<Motion<D>> {
    let (state, common) = D::split(server);
    let Behaviors { entries, groups, maps, platforms, waypoints, is_time_stopped, .. } = &mut *common.behaviors;
    let entry = entries.get_mut(&node)?;
    let group = groups.get_mut(&entry.group)?;
    let behavior = group.crowd.get_mut(entry.key)?;
    let place = *state.places.get(&entry.guard)?;
    let world = &mut state.spaces[place.space];
    let (link, plane) = (&world.links[place.guard], behavior.settings.space);
    let status = world.world.guard(place.guard)?.status();
    let (stance, ground_motion) = (Stance::of(link, entry), entry.ground_motion.take());

    let runs = status == Status::Active && entry.in_tree && entry.can_process;
    if !runs || !stance.as_ref()?.can_process {
        if !link.enabled && !link.is_puppet() && plane == MovementPlane::Side && behavior.step().on_link {
            entry.fall_time = if entry.was_driving { FALL_TIME } else { 0.0 };
        }
        if status == Status::Off {
            behavior.suspend()
        } else {
            behavior.freeze()
        }
        (entry.agent, entry.is_avoided) = (None, false);
        let is_falling = entry.fall_time > 0.0 && !entry.was_driving && !link.enabled;
        return if is_falling { fall(entry, stance?, delta) } else { halt(entry, stance?) };
    }
    let stance = stance?;
    entry.fall_time = 0.0;
    entry.name_states(behavior);
    let copy = maps.get_mut(&(entry.map?, D::IS_FLAT))?;
    let known = entry.measures.take().filter(|it| it.body == id_of(&stance.body) && entry.age != SETTLED_AGE - 1);
    let mut measures = known.unwrap_or_else(|| Box::new(Measures::of(&stance, &entry.spec)));
    let is_stale = copy.is_moving || common.ticks.wrapping_add(entry.node.0).is_multiple_of(READ_TICKS);
    if is_stale {
        measures.kind = measures.driver.kind(plane);
    }
    let (mode, drives) = (MoveMode::of(entry, measures.kind, behavior.is_snagged(), delta), entry.spec.drive_body);
    let handles = entry.handles.get::<D>()?;
    let turned = match entry.spec.turn_mode {
        TurnMode::Body if drives => Some(None),
        TurnMode::Guard if drives => {
            Some((id_of(&link.node) != id_of(&stance.body)).then(|| share::<D>(&mut handles.guard, &link.node)))
        }
        _ => None,
    };

    let ride = mode.ride(entry, stance.position, ground_motion);
    let position = ride.map_or(stance.position, |motion| motion.transform_point3(stance.position));
    let facing = ride.map_or(stance.facing, |motion| motion.transform_vector3(stance.facing));
    let was_slid = !mode.is_carried || behavior.step().on_link;
    let body = Body {
        turns: turned.is_some(),
        touching: was_slid && measures.driver.is_touching(),
        ..Body::new(plane.inward(position), plane.inward(facing), measures.radius)
    };
    entry.is_avoided = entry.spec.walking.avoidance_layers != 0 && plane != MovementPlane::Side;

    let space = world.rid;
    let thought = world.with_occluders(&state.owners, |world, rays| {
        let mirror = rays.mirror().filter(|_| is_far_from_all(position, world.targets(), D::metre()));
        let scale = world.scale();
        let guard = world.guard_mut(place.guard)?;
        let mut build = measures.build(&stance.transform);
        (build.is_carried, build.is_grounded, build.makes_way) = (mode.is_carried, mode.is_grounded, drives);
        build.is_barred = guard.is_focus_barred();
        let mut level = GuardLevel::<D> {
            plane,
            copy: &mut *copy,
            layers: entry.spec.navigation_layers,
            rays: &mut *rays,
            platforms: measures.is_platformer(plane).then(|| GuardPlatforms {
                shared: platforms,
                agility: entry.spec.agility(measures.radius, 0.0),
                doors: &state.sound_losses,
                is_new: entry.age < SETTLED_AGE,
                is_unfinished: false,
            }),
            sweeper: &mut state.sweeper,
            concealment: (&mut state.concealment, space, scale),
            sight: guard.settings().filter(true),
            stance: &stance,
            measures: &measures,
            is_grounded: mode.is_grounded,
            step_height: entry.spec.step_height,
            avoids: entry.is_avoided,
            mirror,
            position: body.position,
            hint: entry.hint,
            paths_asked: 0,
        };
        // The core guard's eye is that of its last look, which may be several ticks old.
        let senses = Senses::of(guard, plane).looking_from(stance.eye, plane);
        let route = entry.handles.get::<D>()?.route.read(entry.spec.route, is_stale, waypoints, plane);
        let step =
            group.crowd.tick_in(entry.key, &Situation { delta, body, senses, route: &route }, &build, &mut level);
        let corner = level.platforms.as_ref().and_then(|_| group.crowd.get(entry.key)?.path().next());
        // After a tick in which no time passed, Godot Physics gives moving platforms a velocity that is not a number.
        let moves = step.filter(|_| drives).map(|step| match is_time_stopped[0] {
            true => (position, Drive::Nothing),
            false => {
                mode.drive(entry, (position, ground_motion.is_some()), (&step, corner), delta.min(1.0), &mut level)
            }
        });
        entry.hint = level.hint;
        common.stats.paths += level.paths_asked;
        common.stats.other_rays += rays.rays;

        let behavior = group.crowd.get_mut(entry.key)?;
        // Reaching for the meter makes the next tick integrate it, which a calm guard can do without.
        if std::mem::replace(&mut entry.holds_decay, behavior.holds_decay()) || entry.holds_decay {
            guard.meter_mut().into_iter().for_each(|meter| meter.hold_decay(entry.holds_decay));
        }
        *has_news = behavior.has_events() || !entry.pending.is_empty();
        group.missing_navigation.check(entry, behavior, copy.has_regions());
        check_meter(entry, guard.meter().is_some());
        Some((step?, moves, behavior.take_call(guard).map(|call| (call, behavior.has_radio()))))
    });
    entry.measures = Some(measures);
    let (step, moves, call) = thought?;

    if D::IS_FLAT
        && plane == MovementPlane::Flat
        && !copy.sources.is_empty()
        && !std::mem::replace(&mut copy.has_had_guard, true)
    {
        group.reach_checks.raise_for_tiles(entry);
    }
    let layers = if entry.is_avoided { entry.spec.walking.avoidance_layers } else { 0 };
    let shown = Obstacle { position, velocity: step.velocity.with_y(0.0), radius: body.radius, layers, id: Id::NONE };
    copy.game_agents.show::<D>(&copy.map, &mut entry.agent, &shown, common.ticks);
    entry.was_driving = drives;
    let pitch = (entry.spec.max_pitch > 0.0 && turned.is_some()).then(|| {
        let guard = &state.spaces[place.space].links[place.guard].node;
        let angle = pitch::next::<D>(&entry.spec, group.crowd.get(entry.key)?, (guard, &stance), delta)?;
        Some((share::<D>(&mut entry.handles.get::<D>()?.guard, guard), angle))
    });
    let motion = moves.map(|(position, drive)| {
        let turn = turned.map(|node| (plane.outward(step.facing), node));
        Motion { stance, position, turn, pitch: pitch.flatten(), plane, drive }
    });
    let caller = entry.guard;
    match call {
        Some((call, true)) => server.behaviors.radio_calls.push((caller, call)),
        Some((call, false)) => _ = tell_squad(server, caller, &call),
        None => {}
    }
    motion
}

/// The mirror holds no targets, so near one physics must be asked. With many, that is cheaper than looking.
fn is_far_from_all(position: Vec3, targets: &[Target], metre: f32) -> bool {
    targets.len() <= 32 && targets.iter().all(|target| target.origin.distance_squared(position) > 16.0 * metre * metre)
}
