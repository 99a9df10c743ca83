//! Follows each finder to its evidence, and emits `reached`.

use std::collections::BTreeMap;

use godot::prelude::*;
use smallvec::smallvec;
use stealth_core::guard::Status;
use stealth_core::{Id, Vec3};

use super::signals::{Emission, drain};
use super::{DimensionState, Server, ServerDim, alarms, doors, with};
use crate::engine::convert::{id_of, object_of, variant_of};
use crate::engine::{direct, tree};

/// Evidence that has been moved this many metres is no longer where its finder is going.
const MOVED: f32 = 1.5;
/// Guards other than the finder are looked for once in so many ticks.
const OTHERS_PERIOD: u8 = 8;

#[derive(Clone, Copy)]
pub struct Finding {
    pub finder: Id,
    pub place: Vec3,
    pub has_gone_back: bool,
    ticks: u8,
}

impl Finding {
    pub fn new(finder: Id, place: Vec3, has_gone_back: bool) -> Finding {
        Finding { finder, place, has_gone_back, ticks: 0 }
    }
}

/// The evidence that has been found and not yet reached, by its node.
pub type Findings = BTreeMap<Id, Finding>;

/// Takes in this tick's findings. It comes before any handler hears of them.
pub fn note_findings<D: ServerDim>(server: &mut Server, space: super::SpaceId) {
    for at in 0..D::state(server).spaces[space].world.findings().len() {
        let (state, common) = D::split(server);
        let (found, space) = (state.spaces[space].world.findings()[at], &state.spaces[space]);
        let (finder, place) =
            (id_of(&space.links[found.guard].node), space.world.target(found.evidence).map(|it| it.origin));
        let mark = state.targets.mark_on(found.evidence);
        let is_quiet = mark.is_some_and(|mark| !mark.calls_squad);
        let is_alarming = mark.is_some_and(|mark| mark.calls_squad && mark.evidence > Some(0.0));
        state.findings.extend(place.map(|place| (found.evidence, Finding::new(finder, place, false))));
        doors::notice(state, found.evidence, false);
        match (common.behaviors.of_guard_mut(finder), place) {
            (Some(behavior), _) if is_quiet => behavior.keep_quiet(),
            (None, Some(place)) if is_alarming => alarms::take_finding(server, finder, place),
            _ => {}
        }
    }
}

/// Comes after the guards' ticks, outside the lock.
pub fn announce<D: ServerDim>() {
    let mut after = Id::NONE;
    drain(|| with(|server| next_reached::<D>(server, &mut after))?);
}

fn next_reached<D: ServerDim>(server: &mut Server, after: &mut Id) -> Option<Emission> {
    loop {
        let (&id, &finding) = D::state(server).findings.range(Id(after.0 + 1)..).next()?;
        let mut finding = finding;
        *after = id;
        let is_reached = has_reached::<D>(server, id, &mut finding);
        let (state, common) = D::split(server);
        _ = if is_reached == Some(false) { state.findings.insert(id, finding) } else { state.findings.remove(&id) };
        if let Some(evidence) = object_of::<Node>(id).filter(|_| is_reached == Some(true)) {
            let is_body = state.targets.mark_on(id).is_some_and(|mark| mark.is_body);
            if is_body || matters(state, &evidence, &common.names.reached) {
                let behavior = common.behaviors.of_guard_mut(finding.finder);
                behavior.into_iter().for_each(|behavior| behavior.stop_at_evidence(finding.place, is_body));
            }
            doors::notice(state, id, true);
            let emission = Emission::new(&evidence, &common.names.reached, || smallvec![variant_of(finding.finder)]);
            if emission.is_some() {
                return emission;
            }
        }
    }
}

/// Whether something depends on a guard's getting there. A guard goes back only for such evidence.
fn matters<D: ServerDim>(
    state: &DimensionState<D>,
    evidence: &Gd<impl Inherits<Object>>,
    reached: &StringName,
) -> bool {
    doors::openness(state, id_of(evidence)).is_some_and(|it| it > 0.0) || direct::has_listeners(evidence, reached)
}

/// Whether the finder stands at it, or a guard who was sent there, who then counts as the finder. `None` if nobody will.
fn has_reached<D: ServerDim>(server: &mut Server, id: Id, finding: &mut Finding) -> Option<bool> {
    let (state, common) = D::split(server);
    let evidence = object_of::<D::Node>(id)?;
    (D::position(tree::in_tree(&evidence)?).distance(finding.place) < MOVED * D::metre()).then_some(())?;
    let matters = matters(state, &evidence, &common.names.reached);
    finding.has_gone_back |= !matters;
    let by_finder = match state.guard(finding.finder).map(|guard| guard.status()) {
        Some(Status::Active) => (common.behaviors.of_guard_mut(finding.finder))
            .and_then(|behavior| behavior.reach_evidence(finding.place, &mut finding.has_gone_back)),
        status => (status == Some(Status::Paused)).then_some(false),
    };
    if by_finder == Some(true) || !matters {
        return by_finder;
    }
    finding.ticks = (finding.ticks + 1) % OTHERS_PERIOD;
    let space = (finding.ticks == 0).then(|| D::space_of(&evidence.upcast())).flatten();
    let other = space.and_then(|space| {
        let key = common.behaviors.crowd_mut(space)?.guard_at(finding.place)?;
        common.behaviors.guard_of(space, key)
    });
    finding.finder = other.unwrap_or(finding.finder);
    Some(other.is_some())
}
