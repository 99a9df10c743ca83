//! The classes that users see. Each holds its settings and hands them to the server; none has a per-frame callback.

mod alarm;
mod animator;
pub mod argument;
pub mod behavior;
mod class;
mod cone;
mod cover;
mod door;
mod evidence;
pub mod guard;
mod hiding_spot;
mod limits;
mod meter;
mod noise;
mod restricted_area;
mod sightings;
mod singleton;
mod slot;
mod tally;
mod target;
mod voice;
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
    work_door: door::work,
    load_door: door::load,
    announce_door: door::announce,
    check_spot: hiding_spot::check,
    spot_occupant: hiding_spot::occupant,
    set_spot_occupant: hiding_spot::set_occupant,
    speak: voice::speak,
    animate: animator::animate,
};
