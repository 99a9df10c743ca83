//! What a cone node has told the server.

use godot::prelude::*;
use stealth_core::Id;

use super::guard_above;
use crate::engine::convert::id_of;
use crate::nodes::class::NodeEvent;
use crate::nodes::guard;
use crate::server;
use crate::server::cones::{ConeDim, ConeSpec, Mode, requests};
use crate::server::guards::{self, GuardSpec};

#[derive(Default)]
pub struct Registration {
    /// The node whose guard it shows: its own if it is alone, and none before it first enters the tree.
    pub source: Id,
    runs: bool,
}

impl Registration {
    pub fn live<D: ConeDim>(
        &mut self,
        node: &Gd<Node>,
        event: NodeEvent,
        specs: impl FnOnce() -> (ConeSpec, GuardSpec),
    ) {
        let id = id_of(node);
        match event {
            NodeEvent::Entered => {
                let (spec, sensor) = specs();
                let (source, mode) = (guard_above::<D>(node).map_or(id, |guard| id_of(&guard)), spec.mode);
                (self.source, self.runs) = (source, node.can_process());
                guard::live::<D>(id, if source == id { event } else { NodeEvent::Freed }, || sensor);
                requests::change::<D>(move |registry| registry.enter(id, source, spec));
                self.pace_sensor::<D>(id, mode);
            }
            NodeEvent::Processing(runs) => {
                self.runs = runs;
                requests::change::<D>(move |registry| registry.set_processing(id, runs));
                self.pace_sensor::<D>(id, specs().0.mode);
            }
            NodeEvent::Exited | NodeEvent::Freed if self.source != Id::NONE => {
                guard::live::<D>(id, event, || specs().1);
                requests::change::<D>(
                    move |registry| if event == NodeEvent::Freed { registry.remove(id) } else { registry.exit(id) },
                );
            }
            _ => {}
        }
    }

    pub fn configure<D: ConeDim>(&self, id: Id, (spec, sensor): (ConeSpec, GuardSpec)) {
        server::post(move |server| guards::configure(D::state(server), id, sensor));
        self.pace_sensor::<D>(id, spec.mode);
        requests::change::<D>(move |registry| registry.configure(id, spec));
    }

    /// A manual cone's sensor stays paused, and so keeps seeing what it saw at the last `refresh`.
    fn pace_sensor<D: ConeDim>(&self, id: Id, mode: Mode) {
        let runs = self.runs && mode != Mode::Manual;
        server::post(move |server| guards::set_processing(D::state(server), id, runs));
    }
}
