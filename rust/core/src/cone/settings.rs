use crate::occluders::Filter;

/// How a cone is cut and drawn. What it covers is its [`View`](crate::sight::View).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub shape: Shape,
    /// The number of rays, or with `adaptive` the number that a quarter turn gets before refinement.
    pub resolution: u32,
    /// Whether to find corners: exactly on mirrored layers, with further rays on the others.
    pub adaptive: bool,
    pub filter: Filter,
    pub floor: Floor,
    /// The layers that the floor is on.
    pub floor_mask: u32,
    pub low_cover: LowCover,
    /// World units in a metre.
    pub unit: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            shape: Shape::Fan,
            resolution: 32,
            adaptive: true,
            filter: Filter { mask: 1, ..Filter::default() },
            floor: Floor::Follow,
            floor_mask: 1,
            low_cover: LowCover::None,
            unit: 1.0,
        }
    }
}

impl Settings {
    /// How far an outline may stray from the truth: a centimetre.
    pub(super) fn tolerance(&self) -> f32 {
        0.01 * self.unit
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The level slice through the eye.
    Fan,
    /// The surface of each zone.
    Volume,
}

/// The height at which a fan is drawn. With no floor under the eye it is always the eye's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Floor {
    /// That of the eye.
    Ignore,
    /// That of the floor under the eye.
    Flat,
    /// That of the floor under each point.
    Follow,
}

/// What splits a fan into a band where a crouching target is seen and one where only a standing target is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LowCover {
    None,
    /// Whatever hides a point this high above the floor.
    Height(f32),
    /// Whatever is on these layers.
    Layers(u32),
}
