//! What a guard sees, and how fast that makes it suspicious.

mod batch;
mod budget;
mod explain;
mod index;
mod look;
mod rule;
mod touch;
mod view;
mod zone;

pub(crate) use batch::Glimpse;
pub use explain::{Explanation, Reason};
pub(crate) use look::Looks;
pub use look::Surroundings;
pub use rule::Factors;
pub(crate) use rule::ray_between;
pub use view::View;
pub use zone::Zone;
