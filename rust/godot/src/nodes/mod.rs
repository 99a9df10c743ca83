//! The classes that users see. Each holds its settings and hands them to the server; none has a per-frame callback.

pub mod argument;
pub mod behavior;
mod class;
mod cone;
mod cover;
mod evidence;
pub mod guard;
mod limits;
mod meter;
mod noise;
mod sightings;
mod singleton;
mod slot;
mod target;
pub mod warnings;
mod zone;

pub use singleton::StealthServer;

use crate::server::NodeCalls;

pub const CALLS: NodeCalls = NodeCalls {
    emit_noise: noise::emit_noise,
    is_evidence_active: evidence::is_active,
    set_evidence_active: evidence::set_active,
    set_guard_enabled: guard::set_enabled,
    set_suspicion_floor: meter::set_floor,
};
