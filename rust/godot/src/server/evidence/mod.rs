//! Follows each finder to its evidence, and emits `reached`.

use std::collections::BTreeMap;

use godot::prelude::*;
use smallvec::smallvec;
use stealth_core::guard::Status;
use stealth_core::{Id, Vec3};

use super::signals::{Emission, drain};
use super::{Server, ServerDim, doors, with};
use crate::engine::convert::{id_of, object_of, variant_of};
use crate::engine::{direct, tree};

/// Evidence that has been moved this many metres is no longer where its finder is going.
const MOVED: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Finding {
    pub finder: Id,
    pub place: Vec3,
    pub has_gone_back: bool,
}

/// The evidence that has been found and not yet reached, by its node.
pub type Findings = BTreeMap<Id, Finding>;

/// Takes in this tick's findings. It comes before any handler hears of them.
pub fn note_findings<D: ServerDim>(server: &mut Server, space: super::SpaceId) {
    let (state, common) = D::split(server);
    for at in 0..state.spaces[space].world.findings().len() {
        let (found, space) = (state.spaces[space].world.findings()[at], &state.spaces[space]);
        let (finder, place) =
            (id_of(&space.links[found.guard].node), space.world.target(found.evidence).map(|it| it.origin));
        if let Some((behavior, place)) = common.behaviors.of_guard_mut(finder).zip(place) {
            if state.targets.mark_on(found.evidence).is_some_and(|mark| !mark.calls_squad) {
                behavior.keep_quiet();
            }
            state.findings.insert(found.evidence, Finding { finder, place, has_gone_back: false });
        }
        doors::notice(state, found.evidence, false);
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
            doors::notice(state, id, true);
            let emission = Emission::new(&evidence, &common.names.reached, || smallvec![variant_of(finding.finder)]);
            if emission.is_some() {
                return emission;
            }
        }
    }
}

/// `None` if it never will.
fn has_reached<D: ServerDim>(server: &mut Server, id: Id, finding: &mut Finding) -> Option<bool> {
    let (state, common) = D::split(server);
    let evidence = object_of::<D::Node>(id)?;
    let is_there = D::position(tree::in_tree(&evidence)?).distance(finding.place) < MOVED * D::METRE;
    let status = state.guard(finding.finder).filter(|_| is_there)?.status();
    if status != Status::Active {
        return (status == Status::Paused).then_some(false);
    }
    // A guard goes back only for evidence that something depends on.
    let matters = doors::openness(state, id).is_some_and(|it| it > 0.0)
        || direct::has_listeners(&evidence, &common.names.reached);
    finding.has_gone_back |= !matters;
    common.behaviors.of_guard_mut(finding.finder)?.reach_evidence(finding.place, &mut finding.has_gone_back)
}
