//! The marks that the senses add to a recording.

use godot::prelude::*;
use stealth_core::host::recording::{Event, suspicion_of};

use crate::engine::Owners;
use crate::engine::convert::id_of;
use crate::server::guards::Role;
use crate::server::recording::Recording;
use crate::server::{ServerDim, Space};

pub fn note_findings<D: ServerDim>(space: &Space<D>, recording: &mut Recording) {
    for found in space.world.findings() {
        let Some(it) = space.world.target(found.evidence) else { continue };
        let (position, is_body, worth) = (it.origin, it.is_body, it.evidence.unwrap_or_default() as f32);
        let finder = id_of(&space.links[found.guard].node);
        recording.mark(finder, |names| Event::Found { evidence: names.of(found.evidence), position, is_body, worth });
    }
}

/// Lets guards take in this tick's noises, and keeps those that they did.
pub fn hear<D: ServerDim>(Space { heard, world, links, tags, .. }: &mut Space<D>, recording: &mut Recording) {
    heard.retain(|heard| {
        let before = world.guard(heard.guard).map_or(0.0, suspicion_of);
        let is_heard = world.hear(heard);
        if let Some((guard, link)) = world.guard(heard.guard).zip(links.get(heard.guard)).filter(|_| is_heard) {
            recording.mark(id_of(&link.node), |names| {
                let tag = names.of_tag(tags.get(heard.tag as usize).unwrap_or(&StringName::default()));
                Event::of_noise(heard, tag, suspicion_of(guard) - before, &mut |id| names.of(id))
            });
        }
        is_heard
    });
}

/// Lets time pass for the guards, and marks what they are about to announce.
pub fn integrate<D: ServerDim>(space: &mut Space<D>, owners: &Owners, recording: &mut Recording, delta: f64) {
    let Recording { recorder, names, sampling, .. } = recording;
    space.world.integrate(delta, |id, guard| {
        space.news.push(id);
        sampling.with_news.extend(Event::is_due(guard).then_some(id));
    });
    for id in sampling.with_news.drain(..) {
        let Some(node) = space.links.get(id).filter(|link| link.role == Role::Guard).map(|link| id_of(&link.node))
        else {
            continue;
        };
        space.with_occluders(owners, |world, occluders| {
            let (Some(guard), names) = (world.guard(id), &mut |id| names.of(id)) else { return };
            Event::of_sight(guard, world, occluders, names, |event| recorder.mark(node, event));
            recorder.follow_meter(node, guard);
            Event::of_catch(guard, names).into_iter().for_each(|event| recorder.mark(node, event));
        });
    }
}
