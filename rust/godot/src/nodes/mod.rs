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
mod singleton;
mod slot;
mod target;
pub mod warnings;
mod zone;

pub use singleton::StealthServer;
