//! Guards on levels drawn in text, with senses that the tests dictate.

mod level;
mod movement;
mod old_names;
mod orders;
mod patrol;
mod reactions;
mod rig;
mod save_size;
mod saves;
mod search;
#[cfg(feature = "host")]
mod side_path;
mod squads;
