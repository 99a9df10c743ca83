//! One physics tick, for everyone: gather, look and listen, ask scripts, integrate, publish, act, draw.

use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::sight::Surroundings;

use super::behaviors::Mover;
use super::guards::{gather, identity, instant, publish, scripts, setup};
use super::hearing::{self, footsteps};
use super::options::Stats;
use super::targets::{self, discovery};
use super::{Server, ServerDim, SpaceId, alarms, animation, behaviors, concealment, cones, debug};
use super::{doors, evidence, hiding, mirror, tallies, voices, with};
use crate::engine::{Dim2, Dim3, report, tree};

/// What changes with no notice is read again within this many seconds.
const AUDIT_SECONDS: f64 = 0.4;

/// Why guards look.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    Tick,
    /// A script has asked.
    Now,
}

/// Serves `StealthServer.sense_now()`. Meters and memories go on by `seconds`.
pub fn sense_now(seconds: f64) {
    let refusal = with(|server| {
        server.wake();
        let is_ready = |has_guards: bool, can_cast: bool| can_cast || !has_guards;
        if !is_ready(!server.three.places.is_empty(), server.three.can_cast_rays())
            || !is_ready(!server.two.places.is_empty(), server.two.can_cast_rays())
            || !godot::init::is_main_thread()
        {
            Some("needs physics, which runs on another thread now. Call it from _physics_process.")
        } else if std::mem::replace(&mut server.is_sensing, true) {
            Some("was called while guards were looking, as from one of their signals. Call it with call_deferred.")
        } else {
            None
        }
    });
    match refusal {
        Some(Some(text)) => report::error(format_args!("StealthServer.sense_now {text}")),
        Some(None) => {
            sense_at_once::<Dim3>(seconds);
            sense_at_once::<Dim2>(seconds);
            tallies::tick(seconds as f32, true);
            with(|server| {
                server.is_sensing = false;
                debug::sampling::after_turn(server, seconds);
            });
        }
        None => {}
    }
}

fn sense_at_once<D: Mover + cones::ConeDim>(seconds: f64) {
    if with(|server| D::state(server).places.is_empty()) == Some(false) {
        if tree::is_paused() {
            doors::advance_in_pause::<D>(seconds as f32);
        }
        sense::<D>(seconds, Look::Now);
        with(|server| instant::end(D::state(server)));
        cones::refresh_all::<D>();
    }
}

pub(super) fn run(delta: f64) {
    let start = Instant::now();
    let next_tick_work = with(|server| {
        server.ticks += 1;
        server.stats = Stats { tick_usec: server.stats.tick_usec, ..Stats::default() };
        debug::sampling::advance(server, delta);
        std::mem::take(&mut server.next_tick_work)
    });
    next_tick_work.into_iter().flatten().for_each(|work| work());
    with(|server| {
        behaviors::follow_ground(server);
        server.is_sensing = true;
    });
    sense::<Dim3>(delta, Look::Tick);
    sense::<Dim2>(delta, Look::Tick);
    with(|server| server.is_sensing = false);
    alarms::tick(delta as f32);
    behaviors::tick(delta, |server| {
        lend_level::<Dim3>(server);
        lend_level::<Dim2>(server);
    });
    alarms::take_calls();
    act_on_level::<Dim3>();
    act_on_level::<Dim2>();
    tallies::tick(delta as f32, false);
    voices::tick(delta as f32);
    animation::tick(delta as f32);
    cones::tick(delta);
    with(|server| {
        debug::sampling::sample(server, false);
        debug::remote::send_if_due(server);
        server.stats.tick_usec = start.elapsed().as_secs_f64() * 1e6;
        debug::draw(server, delta as f32);
    });
    report::flush();
}

fn lend_level<D: ServerDim>(server: &mut Server) {
    doors::lend::<D>(server);
    hiding::lend::<D>(server);
}

fn act_on_level<D: ServerDim>() {
    evidence::announce::<D>();
    doors::act::<D>();
    hiding::act::<D>();
}

fn sense<D: Mover>(delta: f64, look: Look) {
    let mut peers_changed = false;
    if look == Look::Tick {
        doors::advance::<D>(delta as f32);
        peers_changed = identity::read_peers::<D>();
        footsteps::step::<D>(delta as f32);
        mirror::prepare::<D>();
    }
    for space in with(|server| look_and_listen::<D>(server, delta as f32, look, peers_changed)).unwrap_or_default() {
        scripts::ask::<D>(space);
        with(|server| integrate::<D>(server, space, delta));
        publish::announce_space::<D>(space);
    }
    concealment::announce_light::<D>();
}

/// Returns the spaces that have guards. No code of the user's runs in here, so every node stays as it was read.
fn look_and_listen<D: Mover>(
    server: &mut Server,
    delta: f32,
    look: Look,
    peers_changed: bool,
) -> SmallVec<[SpaceId; 16]> {
    let later_spaces = if D::IS_FLAT { 0 } else { server.two.spaces.values().filter(|space| space.may_cast()).count() };
    let (state, common) = D::split(server);
    state.ticks = common.ticks;
    let turns = (f64::from(Engine::singleton().get_physics_ticks_per_second()) * AUDIT_SECONDS).max(1.0) as usize;
    let turn = (common.ticks % turns as u64) as usize;
    gather::audit_guards(state, turn, turns);
    discovery::discover(state, turn, turns);
    common.behaviors.follow_level(&state.discovery);
    targets::gather_targets(state);
    // Whatever has run the script that asks may still hold a space.
    if look == Look::Tick {
        state.drop_unused_spaces();
    }
    state.spaces.values_mut().for_each(|space| space.caster.begin_tick());
    mirror::upkeep(state, common.options, common.recording.is_on());
    state.owners.changed.clear();
    state.spaces.values_mut().for_each(|space| space.apply(common.options));
    concealment::apply_cover(state);
    concealment::apply_disguises(state);
    state
        .sound_losses
        .note(state.discovery.changes.iter().copied().filter(|id| state.discovery.collider(*id).is_some()));
    common.stats.other_rays += concealment::apply_light(state, turn, turns);
    let note_blockers = state.has_threaded_physics();
    let guarded: SmallVec<[SpaceId; 16]> =
        state.spaces.iter().filter(|(_, space)| !space.links.is_empty()).map(|(id, _)| id).collect();
    for (at, id) in guarded.iter().enumerate() {
        let sharers = 1 + later_spaces + guarded[at + 1..].iter().filter(|id| state.spaces[**id].may_cast()).count();
        let space = &mut state.spaces[*id];
        space.any_member().inspect(|member| space.ready_caster(member));
        if look == Look::Tick {
            gather::read_guards(space, delta, &mut state.peers, peers_changed);
            setup::check_setup(space, &state.owners);
        } else {
            instant::begin(space, common.ticks);
        }

        let mut live = space.caster.rays(&state.owners);
        let mut around = Surroundings::new(&mut live);
        (around.mirror, around.workers, around.note_blockers) =
            (space.mirror.mirror(), Some(&mut *common.workers), note_blockers);
        // Spaces share what is left evenly, and take turns at the remainder.
        around.budget =
            Some(common.options.max_rays_per_tick).filter(|most| *most > 0 && look == Look::Tick).map(|most| {
                (most.saturating_sub(common.stats.sight_rays) + (common.ticks % sharers as u64) as usize) / sharers
            });
        common.stats.sight_rays += space.world.look(if look == Look::Tick { delta } else { 0.0 }, &mut around);
        if look == Look::Now {
            space.world.stirred_guards_mut().for_each(|(_, guard)| guard.skip_lose_delay());
        }

        let copies = &mut common.behaviors.map_copies::<D>(common.ticks);
        let (rays, paths) = hearing::listen(space, &state.owners, &mut state.sound_losses, copies);
        common.stats.other_rays += rays;
        common.stats.paths += paths;
        scripts::prepare_questions(space, &mut state.peers);
    }
    guarded
}

fn integrate<D: ServerDim>(server: &mut Server, id: SpaceId, delta: f64) {
    behaviors::bar_catches::<D>(server, id);
    evidence::note_findings::<D>(server, id);
    let (state, common) = D::split(server);
    let space = &mut state.spaces[id];
    space.news.clear();
    if common.recording.is_on() {
        debug::marks::note_findings(space, common.recording);
        debug::marks::hear(space, common.recording);
        debug::marks::integrate(space, &state.owners, common.recording, delta);
    } else {
        space.heard.retain(|heard| space.world.hear(heard));
        space.world.integrate(delta, |guard, _| space.news.push(guard));
    }
    common.tallies.observe(space, common.behaviors);
}
