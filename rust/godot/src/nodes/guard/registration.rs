//! What a guard node has told the server, and what waits until it can.

use godot::prelude::*;
use stealth_core::Id;

use crate::nodes::class::NodeEvent;
use crate::server::guards::{self, GuardSpec};
use crate::server::{self, ServerDim};

/// A call of `report`, given the guard's node.
pub type PendingReport = Box<dyn FnOnce(Id)>;

#[derive(Default)]
pub struct Registration {
    /// Whether it has ever entered the tree.
    is_registered: bool,
    #[expect(clippy::box_collection, reason = "few guards have any, and a guard's memory counts")]
    early_reports: Option<Box<Vec<PendingReport>>>,
}

impl Registration {
    pub fn is_registered(&self) -> bool {
        self.is_registered
    }

    /// Returns whether the server is to be told.
    pub fn note(&mut self, event: NodeEvent) -> bool {
        self.is_registered |= event == NodeEvent::Entered;
        self.is_registered
    }

    pub fn configure<D: ServerDim>(&self, id: Id, spec: impl FnOnce() -> GuardSpec) {
        if self.is_registered {
            let spec = spec();
            server::post(move |server| guards::configure(D::state(server), id, spec));
        }
    }

    /// Gives the report back if it can be made now.
    pub fn hold(&mut self, report: PendingReport) -> Option<PendingReport> {
        if self.is_registered {
            return Some(report);
        }
        self.early_reports.get_or_insert_default().push(report);
        None
    }

    /// Returns whether it is registered.
    pub fn forget_reports(&mut self) -> bool {
        self.early_reports = None;
        self.is_registered
    }

    /// By then its meter and behaviour have entered too.
    pub fn tell_next_tick(&mut self, guard: Id) {
        if let Some(reports) = self.early_reports.take() {
            server::next_tick(guard, move |_: Gd<Node>| reports.into_iter().for_each(|tell| tell(guard)));
        }
    }
}

/// Passes a point in the life of a guard, or of a lone cone, on to the server.
pub fn live<D: ServerDim>(id: Id, event: NodeEvent, spec: impl FnOnce() -> GuardSpec) {
    match event {
        NodeEvent::Entered => {
            let spec = spec();
            server::post(move |server| {
                server.wake();
                guards::enter(D::state(server), id, spec);
            });
        }
        NodeEvent::Exited => server::post(move |server| guards::exit(D::state(server), id)),
        NodeEvent::Processing(runs) => server::post(move |server| guards::set_processing(D::state(server), id, runs)),
        NodeEvent::Unparented => {}
        NodeEvent::Freed => server::post(move |server| guards::remove(D::state(server), id)),
    }
}
