//! One behaviour's share of a tick: its script, then the core, then its body, then its signals.

use std::marker::PhantomData;

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::Id;
use stealth_core::behavior::{BehaviorKey, Body, Senses, Situation, Space, Step, Tidings};
use stealth_core::guard::Status;
use stealth_core::occluders::Filter;

use super::actor::{Actor, Topic, TurnMode};
use super::avoidance::Agent;
use super::checks::{SETTLED_AGE, check_meter};
use super::motion::{Build, Motion, Stance};
use super::navigation::{AgentSettings, Map};
use super::route::NodeRoute;
use super::terrain::Level;
use super::{Behaviors, Mover, announce};
use crate::engine::convert::{id_of, object_of};
use crate::server::{Realm, Server, with};

/// Puts a behaviour into its guard's troop. `None` if it has no guard to move.
pub(super) fn muster<D: Mover>(server: &mut Server, node: Id) -> Option<()> {
    let (realm, common) = D::split(server);
    let behaviors = common.behaviors;
    let (actor, behavior) = behaviors.get(node)?;
    let guard = actor.guard;
    if !actor.in_tree {
        behavior.suspend();
        if realm.guard_and_link(guard).is_some_and(|(_, link)| link.in_tree) {
            behaviors.release_guard(node);
        }
        return None;
    }
    let is_first = *behaviors.of_guard.entry(guard).or_insert(node) == node;
    let Some(place) = realm.places.get(&guard).filter(|_| is_first) else {
        let class = if D::IS_FLAT { "StealthGuard2D" } else { "StealthGuard" };
        let text = format_args!("it must be the only behavior directly under a {class}, and does nothing until it is.");
        behaviors.actors.get_mut(&node)?.warn_once(Topic::Parent, text);
        return None;
    };
    // The audit of guards would notice a new authority only after the body had walked on for a while.
    let space = &mut realm.spaces[place.space];
    let link = space.links.get_mut(place.guard).filter(|link| link.in_tree)?;
    link.identity.read_authority(link.node.upcast_ref(), &mut realm.peers);
    space.world.guard_mut(place.guard)?.set_status(link.status());
    behaviors.transfer(node, space.rid);
    Some(())
}

pub(super) fn act<D: Mover>(node: Id, delta: f64) {
    let mut thought = None;
    let script = with(|server| {
        let script = scripted_tick::<D>(server, node);
        if script.is_none() {
            thought = think::<D>(server, node, delta as f32);
        }
        script
    });
    if let Some((state, method)) = script.flatten() {
        announce::call_state(node, state, &method, &[delta.to_variant()]);
        thought = with(|server| think::<D>(server, node, delta as f32)).flatten();
    }
    thought.into_iter().for_each(Motion::apply);
    announce::announce(node);
}

/// The state node whose `_tick` is due.
fn scripted_tick<D: Mover>(server: &mut Server, node: Id) -> Option<(Id, StringName)> {
    let (realm, common) = D::split(server);
    let actor = common.behaviors.actors.get(&node)?;
    let runs = |node| object_of::<Node>(node).is_some_and(|node| node.is_inside_tree() && node.can_process());
    let is_present = actor.states.iter().any(|state| state.node == actor.running && runs(state.node));
    let is_due = is_present && actor.in_tree && actor.can_process && realm.guard(actor.guard)?.is_active();
    is_due.then(|| (actor.running, common.behaviors.names.tick.clone()))
}

fn think<D: Mover>(server: &mut Server, node: Id, delta: f32) -> Option<Motion<D>> {
    let (realm, common) = D::split(server);
    let Behaviors { actors, troops, waypoints, .. } = &mut *common.behaviors;
    let actor = actors.get_mut(&node)?;
    let troop = troops.get_mut(&actor.troop)?;
    let behavior = troop.crowd.get_mut(actor.key)?;
    let place = *realm.places.get(&actor.guard)?;
    let world = &mut realm.spaces[place.space];
    let (link, space) = (&world.links[place.guard], behavior.settings.space);
    let status = world.world.guard(place.guard)?.status();
    let stance = Stance::of(link);

    if status == Status::Off {
        behavior.suspend();
        actor.agent = None;
        return halt(actor, stance?);
    }
    let runs = status == Status::Active && actor.in_tree && actor.can_process;
    if !runs || !stance.as_ref()?.is_movable() {
        behavior.freeze();
        actor.agent = None;
        return halt(actor, stance?);
    }
    let stance = stance?;
    actor.name_states(behavior);
    let turned = match actor.spec.turn_mode {
        TurnMode::Body if actor.spec.drive_body => Some(stance.body.clone()),
        TurnMode::Guard if actor.spec.drive_body => Some(link.node.clone()),
        _ => None,
    };
    if troop.navigation.is_none() {
        troop.navigation = D::map_of(&link.node.clone().upcast());
    }
    let map = troop.navigation.as_ref()?;
    let body = read_body(actor, &stance, turned.is_some(), map);
    let eye = link.pose();
    let route = NodeRoute::<D>::new(actor.spec.route, waypoints, space);

    let (step, tidings) = world.with_occluders(&realm.owners, |world, rays| {
        let guard = world.guard_mut(place.guard)?;
        let sight = guard.settings().filter(true);
        let solid = Filter { mask: D::collision_mask(&stance.body).unwrap_or(sight.mask), areas: false, ..sight };
        let (layers, position) = (actor.spec.navigation_layers, body.position);
        let mut level =
            Level::<D> { space, map, layers, rays, sight, solid, position, paths_asked: 0, dimension: PhantomData };
        // The core guard's eye is that of its last look, which may be several ticks old.
        let senses = Senses::of(guard, space);
        let senses = eye.map_or(senses, |eye| senses.looking_from(eye, space));
        let step = troop.crowd.tick(actor.key, &Situation { delta, body, senses, route: &route }, &mut level);
        common.stats.paths += level.paths_asked;
        common.stats.other_rays += rays.rays;

        let behavior = troop.crowd.get_mut(actor.key)?;
        // Reaching for the meter makes the next tick integrate it, which a calm guard can do without.
        if std::mem::replace(&mut actor.holds_decay, behavior.holds_decay()) || actor.holds_decay {
            guard.meter_mut().into_iter().for_each(|meter| meter.hold_decay(actor.holds_decay));
        }
        troop.complaint.check::<D>(actor, behavior, map);
        check_meter(actor, guard.meter().is_some());
        Some((step?, behavior.take_call(guard)))
    })?;

    actor.agent.iter_mut().for_each(|agent| agent.submit::<D>(body.position, step.preferred));
    actor.was_driving = actor.spec.drive_body;
    let step_height = actor.spec.step_height;
    let motion = actor.was_driving.then(|| Motion { stance, turned, step, space, step_height, delta: delta.min(1.0) });
    if let Some(tidings) = tidings {
        let caller = (actor.troop, actor.key);
        tell_squad(realm, common.behaviors, caller, &tidings);
    }
    motion
}

/// Clears the body's velocity once, so that whatever is animated by it stops too.
fn halt<D: Mover>(actor: &mut Actor, stance: Stance<D>) -> Option<Motion<D>> {
    let (step, space) = (Step::default(), actor.spec.settings.space);
    std::mem::take(&mut actor.was_driving).then_some(Motion {
        stance,
        turned: None,
        step,
        space,
        step_height: 0.0,
        delta: 0.0,
    })
}

fn read_body<D: Mover>(actor: &mut Actor, stance: &Stance<D>, turns: bool, map: &Map) -> Body {
    let space = actor.spec.settings.space;
    let build = actor.build.filter(|build| build.body == id_of(&stance.body) && actor.age != SETTLED_AGE - 1);
    let build =
        *actor.build.insert(build.unwrap_or_else(|| Build::of::<D>(&stance.body, actor.spec.body_radius, space)));

    // A little wider than the body, so that two who pass do not rub.
    let settings = AgentSettings { radius: 1.1 * build.radius, layers: actor.spec.avoidance_layers };
    let avoids = settings.layers != 0 && space != Space::Side;
    actor.agent.take_if(|agent| !avoids || agent.settings != settings);
    if avoids && actor.agent.is_none() {
        actor.agent = Some(Agent::new::<D>(map, settings));
    }
    Body {
        position: space.inward(stance.position),
        facing: space.inward(stance.facing),
        turns,
        radius: build.radius,
        touching: D::is_touching(&stance.body, space),
        avoidance: actor.agent.as_mut().map(Agent::take_correction).unwrap_or_default(),
    }
}

fn tell_squad<D: Mover>(
    realm: &mut Realm<D>,
    behaviors: &mut Behaviors,
    (troop, caller): (Option<Rid>, BehaviorKey),
    tidings: &Tidings,
) -> Option<()> {
    let troop = behaviors.troops.get_mut(&troop)?;
    for key in troop.crowd.listeners(caller).collect::<SmallVec<[_; 32]>>() {
        let guard = behaviors.actors.get(&troop.nodes[key]).and_then(|actor| realm.guard_mut(actor.guard));
        if let Some(guard) = guard.filter(|guard| guard.is_active()) {
            troop.crowd.get_mut(key)?.hear_call(tidings, guard);
        }
    }
    Some(())
}
