//! Calls `_modify_rate` and `_modify_noise`, for the guards whose scripts have them.

use godot::prelude::*;
use smallvec::{SmallVec, smallvec};
use stealth_core::{GuardId, Id};

use super::Topic;
use super::identity::Peers;
use crate::engine::convert::variant_of;
use crate::server::{Server, ServerDim, Space, SpaceId, with};

/// A value that a script has a say in.
#[derive(Clone, Copy)]
pub enum Question {
    Rate {
        guard: GuardId,
        target: Id,
    },
    /// By its place among the space's heard noises.
    Noise(usize),
}

struct Call {
    guard: GuardId,
    node: Gd<Object>,
    method: StringName,
    arguments: SmallVec<[Variant; 3]>,
}

/// Reads what only the guards that sense something need, and lists what their scripts must be asked.
pub fn prepare_questions<D: ServerDim>(space: &mut Space<D>, peers: &mut Peers) {
    space.questions.clear();
    for (at, heard) in space.heard.iter().enumerate() {
        let Some(link) = space.links.get_mut(heard.guard) else { continue };
        link.identity.read_authority(&link.node, peers);
        link.identity.read_script(link.node.upcast_ref());
        space.world.guard_mut(heard.guard).into_iter().for_each(|guard| guard.set_status(link.status()));
        space.questions.extend(link.identity.modifies_noise.then_some(Question::Noise(at)));
    }
    for (id, guard) in space.world.stirred_guards_mut().filter(|(_, guard)| guard.is_active()) {
        let link = &mut space.links[id];
        if guard.has_new_sighting() {
            link.identity.read_authority(&link.node, peers);
            link.identity.read_script(link.node.upcast_ref());
            guard.set_status(link.status());
        }
        if link.body.is_some() && guard.may_catch() {
            link.read_feet(guard);
        }
        if link.identity.modifies_rate {
            let fresh = guard.tracks().filter(|track| track.fresh);
            space.questions.extend(fresh.map(|track| Question::Rate { guard: id, target: track.target }));
        }
    }
}

pub fn ask<D: ServerDim>(space: SpaceId) {
    let mut at = 0;
    let next = |server: &mut Server, at: usize| {
        let question = *D::state(server).spaces[space].questions.get(at)?;
        Some((question, call_for::<D>(server, space, question)))
    };
    while let Some((question, call)) = with(|server| next(server, at)).flatten() {
        at += 1;
        let Some(mut call) = call else { continue };
        #[expect(clippy::disallowed_methods, reason = "no lock is held")]
        let answer = as_number(&call.node.try_call(&call.method, &call.arguments).unwrap_or_default());
        with(|server| take_answer(&mut D::state(server).spaces[space], question, &call, answer));
    }
}

/// `None` if an earlier script has made the question moot.
fn call_for<D: ServerDim>(server: &mut Server, space: SpaceId, question: Question) -> Option<Call> {
    let (state, common) = D::split(server);
    let space = &state.spaces[space];
    let (guard, method, arguments) = match question {
        Question::Rate { guard, target } => {
            let rate = space.world.guard(guard)?.track(target)?.rate;
            let target = Some(variant_of(target)).filter(|target| !target.is_nil())?;
            (guard, &common.names.modify_rate, smallvec![target, rate.to_variant()])
        }
        Question::Noise(at) => {
            let heard = &space.heard[at];
            let tag = space.tags.get(heard.tag as usize)?.to_variant();
            (
                heard.guard,
                &common.names.modify_noise,
                smallvec![heard.intensity.to_variant(), tag, variant_of(heard.source)],
            )
        }
    };
    Some(Call { guard, node: space.links.get(guard)?.node.clone().upcast(), method: method.clone(), arguments })
}

/// Anything else becomes text, which may run its `_to_string`.
fn as_number(answer: &Variant) -> Result<f32, String> {
    let is_number = matches!(answer.get_type(), VariantType::INT | VariantType::FLOAT);
    let value = answer.try_to_relaxed::<f64>().ok().filter(|value| is_number && !value.is_nan());
    value.map(|value| value.clamp(0.0, 1e9) as f32).ok_or_else(|| answer.to_string())
}

fn take_answer<D: ServerDim>(space: &mut Space<D>, question: Question, call: &Call, answer: Result<f32, String>) {
    match (answer, question) {
        (Ok(rate), Question::Rate { guard, target }) => {
            space.world.guard_mut(guard).into_iter().for_each(|guard| guard.set_rate(target, rate));
        }
        (Ok(intensity), Question::Noise(at)) => space.heard[at].intensity = intensity,
        (Err(answer), _) => space.links.get_mut(call.guard).into_iter().for_each(|link| {
            let text =
                format!("{} gave {answer}, but must return a number. Using the value it was given.", call.method);
            link.warn_once(Topic::Script, text);
        }),
    }
}
