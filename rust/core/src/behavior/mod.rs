//! What a guard does about what it senses.
//!
//! A [`Crowd`] holds the [`Behavior`]s of one world. Each tick the host gives every behaviour a snapshot of its guard
//! ([`Senses`]) and of its [`Body`], answers questions about the level ([`Terrain`]), and applies the [`Step`] that
//! comes back.

pub(crate) mod agents;
mod crowd;
mod event;
mod grid_search;
pub(crate) mod level;
mod machine;
mod name;
mod navigation;
pub(crate) mod open_way;
mod patrol_preview;
pub(crate) mod platforms;
pub(crate) mod polyline;
pub(crate) mod ranges;
mod resources;
mod route;
pub(crate) mod search;
mod senses;
mod settings;
pub(crate) mod side_path;
mod states;
mod terrain;
mod values;
pub(crate) mod walker;

pub use crowd::{BehaviorKey, Crowd, PATHS_PER_TICK, Situation};
pub use event::Event;
pub use machine::{Behavior, SavedBehavior, SquadCall};
pub use name::StateName;
pub use patrol_preview::PatrolPreview;
pub use route::{Route, Waypoint};
pub(crate) use search::{SearchMap, SearchMapTable};
use senses::Urgency;
pub use senses::{Body, Lead, Senses};
pub use settings::{MovementPlane, PostMode, RouteMode, Settings};
pub(crate) use states::Subject;
pub use terrain::{Corner, Terrain};
pub use values::{MAX_COORDINATE, is_in_bounds};
pub(crate) use values::{optional_whole, whole};
pub use walker::Step;

#[deprecated(note = "renamed to `SquadCall`")]
pub type Tidings = SquadCall;

#[deprecated(note = "renamed to `PatrolPreview`")]
pub type Rehearsal = PatrolPreview;

// Not a type alias, through which `use Space::Side` would no longer compile.
/// Deprecated: renamed to [`MovementPlane`].
pub use MovementPlane as Space;
