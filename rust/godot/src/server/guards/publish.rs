//! Turns the core's notices into signals.
//!
//! A handler may free or change anything. So signals are taken one at a time, each from the state as the last
//! handler left it, and emitted with the lock released.

use godot::prelude::*;
use smallvec::smallvec;
use stealth_core::guard::SightNotice;
use stealth_core::suspicion::{Meter, MeterNotice};
use stealth_core::{Guard, GuardId, Id};

use super::{GuardLink, Role};
use crate::engine::convert::{object_of, variant_of};
use crate::server::signals::{Emission, Names, drain};
use crate::server::{Server, ServerDim, SpaceId, with};

/// Handlers that keep changing a meter get this many signals at once, and the rest at the next tick.
const MOST_METER_SIGNALS: u8 = 16;

/// Counts one meter's signals in one go.
#[derive(Default)]
pub struct MeterTurn(u8);

impl MeterTurn {
    /// The next signal of a meter on its own.
    pub fn next(&mut self, meter: &mut Meter, node: &Gd<Node>, names: &Names) -> Option<Emission> {
        self.next_with(meter, node, names, Id::NONE, Id::NONE)
    }

    /// The next signal of a guard's meter.
    pub fn next_of(&mut self, guard: &mut Guard, node: &Gd<Node>, names: &Names) -> Option<Emission> {
        let focus = guard.focus().and_then(|focus| focus.target).unwrap_or_default();
        let caught = guard.caught().unwrap_or_default();
        self.next_with(guard.meter_mut()?, node, names, focus, caught)
    }

    fn next_with(
        &mut self,
        meter: &mut Meter,
        node: &Gd<Node>,
        names: &Names,
        focus: Id,
        caught: Id,
    ) -> Option<Emission> {
        while self.0 < MOST_METER_SIGNALS {
            self.0 += 1;
            let emission = match meter.next_notice(self.0 > MOST_METER_SIGNALS / 2)? {
                MeterNotice::Suspicion(value) => {
                    Emission::new(node, &names.suspicion_changed, || smallvec![value.to_variant()])
                }
                MeterNotice::State { previous, current } => Emission::new(node, &names.state_changed, || {
                    smallvec![(previous as i64).to_variant(), (current as i64).to_variant()]
                }),
                MeterNotice::Detected => Emission::new(node, &names.target_detected, || smallvec![variant_of(focus)]),
                MeterNotice::Caught => Emission::new(node, &names.target_caught, || smallvec![variant_of(caught)]),
            };
            if emission.is_some() {
                return emission;
            }
        }
        None
    }
}

fn next_sight_signal<D: ServerDim>(guard: &mut Guard, link: &GuardLink<D>, names: &Names) -> Option<Emission> {
    loop {
        let emission = match guard.next_sight_notice()? {
            _ if link.role == Role::Sensor => None,
            SightNotice::Spotted(target) => match object_of::<Object>(target) {
                Some(node) => Emission::new(&link.node, &names.target_spotted, || smallvec![node.to_variant()]),
                None => {
                    guard.retract(target);
                    None
                }
            },
            SightNotice::Lost { target, last_known } => Emission::new(&link.node, &names.target_lost, || {
                smallvec![variant_of(target), D::from_core(last_known).to_variant()]
            }),
        };
        if emission.is_some() {
            return emission;
        }
    }
}

fn next_guard_signal<D: ServerDim>(
    guard: &mut Guard,
    link: &GuardLink<D>,
    names: &Names,
    turn: &mut MeterTurn,
) -> Option<Emission> {
    next_sight_signal(guard, link, names).or_else(|| turn.next_of(guard, link.meter.as_ref()?, names))
}

/// Emits the pending signals of one guard and of its meter, for methods that take effect at once.
pub fn announce_guard<D: ServerDim>(node: Id) {
    let mut turn = MeterTurn::default();
    drain(|| {
        with(|server| {
            let (state, common) = D::split(server);
            let (guard, link) = state.guard_and_link(node)?;
            next_guard_signal(guard, link, common.names, &mut turn)
        })?
    });
}

/// Whether the guard has announced a target that it has yet to lose.
pub fn has_sightings<D: ServerDim>(node: Id) -> bool {
    with(|server| D::state(server).guard(node).is_some_and(Guard::has_open_sightings)) == Some(true)
}

/// Emits `target_lost` for all that the guard sees.
pub fn end_sightings<D: ServerDim>(node: Id) {
    drain(|| {
        with(|server| {
            let (state, common) = D::split(server);
            let (guard, link) = state.guard_and_link(node)?;
            guard.lose_all();
            next_sight_signal(guard, link, common.names)
        })?
    });
}

/// Emits a tick's signals: noises, then evidence, then each guard's sight and meter.
pub fn announce_space<D: ServerDim>(id: SpaceId) {
    each(|server, at| {
        let (state, common) = D::split(server);
        let space = &state.spaces[id];
        let heard = space.heard.get(at)?;
        Some(space.links.get(heard.guard).and_then(|link| {
            Emission::new(&link.node, &common.names.noise_heard, || {
                let tag = space.tags.get(heard.tag as usize).cloned().unwrap_or_default();
                let position = D::from_core(heard.position);
                smallvec![
                    position.to_variant(),
                    heard.intensity.to_variant(),
                    tag.to_variant(),
                    variant_of(heard.source)
                ]
            })
        }))
    });
    announce_findings::<D>(id);
    let (mut at, mut turn) = (0, MeterTurn::default());
    drain(|| {
        with(|server| {
            let (state, common) = D::split(server);
            let space = &mut state.spaces[id];
            loop {
                let id: GuardId = *space.news.get(at)?;
                let pair = space.world.guard_mut(id).zip(space.links.get(id));
                let emission = pair.and_then(|(guard, link)| next_guard_signal(guard, link, common.names, &mut turn));
                if emission.is_some() {
                    return emission;
                }
                (at, turn) = (at + 1, MeterTurn::default());
            }
        })?
    });
}

fn announce_findings<D: ServerDim>(id: SpaceId) {
    let finding = |server: &mut Server, at: usize| D::state(server).spaces[id].world.findings().get(at).copied();
    // All are cleared before any handler runs, so that one which re-arms evidence has the last word.
    for (found, nodes) in (0..).map_while(|at| with(|server| Some((finding(server, at)?, server.nodes)))?) {
        (nodes.set_evidence_active)(found.evidence, false);
    }
    each(|server, at| {
        let found = finding(server, at / 2)?;
        let (state, common) = D::split(server);
        let evidence = object_of::<Object>(found.evidence);
        Some(state.spaces[id].links.get(found.guard).zip(evidence).and_then(|(link, evidence)| match at % 2 {
            0 => Emission::new(&link.node, &common.names.evidence_found, || smallvec![evidence.to_variant()]),
            _ => Emission::new(&evidence, &common.names.found, || smallvec![link.node.to_variant()]),
        }))
    });
}

/// Emits what `signal_at` gives for 0, 1, 2 and so on, until there is no such entry.
fn each(signal_at: impl Fn(&mut Server, usize) -> Option<Option<Emission>>) {
    let mut places = 0..;
    drain(|| with(|server| places.by_ref().map_while(|at| signal_at(server, at)).flatten().next())?);
}
