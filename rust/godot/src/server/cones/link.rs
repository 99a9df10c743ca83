//! One cone node, as the server knows it.

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::cone::{Floor, LowCover, Settings, Shape};
use stealth_core::guard::GuardSettings;
use stealth_core::{Id, Vec3};

use super::ConeDim;
use super::floor_layer::FloorLayer;
use super::look::Materials;
use super::renderer::{ConeRenderer, RenderDim};
use crate::server::Place;

/// CSG, GridMap and TileMapLayer build their collision late, so a cone that is younger than this draws itself again.
pub(super) const SETTLED_AGE: u8 = 3;

/// When a cone is drawn anew.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Physics,
    Process,
    /// Every so many seconds.
    Interval(f32),
    Manual,
}

/// A cone node's settings, less those that it takes from its guard.
#[derive(Clone)]
pub struct ConeSpec {
    pub mode: Mode,
    pub resolution: u32,
    pub adaptive: bool,
    pub cut_at_targets: bool,
    pub shows_low_cover: bool,
    pub wall_penetration: f32,
    /// In a y-sorted scene. `None` goes by the ground.
    pub lies_on_floor: Option<bool>,
    pub solid: Solid,
    pub materials: Materials,
}

/// The settings that only a world with height has.
#[derive(Clone, Copy)]
pub struct Solid {
    pub shape: Shape,
    pub floor: Floor,
    /// 0 stands for the obstacle mask.
    pub floor_mask: u32,
    pub crouch_height: f32,
}

impl Solid {
    pub const NONE: Solid = Solid { shape: Shape::Fan, floor: Floor::Ignore, floor_mask: 0, crouch_height: 0.0 };
}

impl ConeSpec {
    /// The core's settings, for showing a guard that has these.
    #[inline]
    pub fn settings<D: RenderDim>(&self, guard: &GuardSettings) -> Settings {
        let Solid { shape, floor, floor_mask, crouch_height } = self.solid;
        let low_cover = match self.shows_low_cover {
            false => LowCover::None,
            true if D::IS_FLAT => LowCover::Layers(guard.low_cover_mask),
            true => LowCover::Height(crouch_height),
        };
        Settings {
            shape,
            resolution: self.resolution,
            adaptive: self.adaptive,
            filter: guard.filter(false),
            floor,
            floor_mask: if floor_mask == 0 { guard.obstacle_mask } else { floor_mask },
            low_cover,
            unit: D::metre(),
        }
    }
}

pub(super) struct ConeLink<D: ConeDim> {
    /// Alive for as long as the link is kept.
    pub node: Gd<D::Node>,
    /// The node of the core guard that it shows: its own, if it is alone.
    pub source: Id,
    /// Where that guard was at the last update. `None` if it was off or away.
    pub place: Option<Place>,
    pub spec: ConeSpec,
    pub renderer: ConeRenderer<D>,
    pub in_tree: bool,
    pub can_process: bool,
    /// Ticks in the tree, up to [`SETTLED_AGE`].
    pub age: u8,
    /// Seconds until an interval is over, and the share of an interval by which it is staggered.
    pub wait: f32,
    pub phase: f32,
    /// What has fallen due, and has not been done because it was hidden or physics could not be asked.
    pub owes_mesh: bool,
    pub owes_outline: bool,
    pub owes_refresh: bool,
    /// A script has asked for the outline while physics could not be asked, and will likely do so again.
    pub keeps_outline: bool,
    /// Whether the update under way builds its mesh.
    pub is_drawing: bool,
    /// Whether its mesh was wanted when it last fell due, and the box that it was off the screen with, if it was.
    pub is_in_view: bool,
    pub culled: Option<[Vec3; 2]>,
    /// Seconds until it next looks for what the automatic mirror lacks.
    pub probe_wait: f32,
    /// The targets that have entered and not exited, in order of id.
    pub announced: SmallVec<[Id; 2]>,
    pub floor_layer: Option<Box<FloorLayer>>,
}

impl<D: ConeDim> ConeLink<D> {
    pub fn new(node: Gd<D::Node>, spec: ConeSpec, renderer: ConeRenderer<D>, phase: f32) -> Self {
        ConeLink {
            node,
            source: Id::NONE,
            place: None,
            spec,
            renderer,
            in_tree: false,
            can_process: true,
            age: 0,
            wait: 0.0,
            phase,
            owes_mesh: false,
            owes_outline: false,
            owes_refresh: false,
            keeps_outline: false,
            is_drawing: false,
            is_in_view: false,
            culled: None,
            probe_wait: f32::NEG_INFINITY,
            announced: SmallVec::new(),
            floor_layer: None,
        }
    }

    pub fn owe_all(&mut self) {
        (self.owes_mesh, self.owes_outline) = (true, true);
    }

    /// Lets a tick pass, and tells whether the cone is due. `has_frames` is false if frames cannot ask physics.
    #[inline]
    pub fn advance(&mut self, delta: f32, has_frames: bool) -> bool {
        let is_young = self.age < SETTLED_AGE;
        self.age += u8::from(is_young);
        match self.spec.mode {
            Mode::Physics => true,
            Mode::Process => !has_frames,
            Mode::Manual => false,
            Mode::Interval(interval) if is_young => {
                self.wait = interval * self.phase;
                true
            }
            Mode::Interval(interval) => {
                self.wait = self.wait.min(interval) - delta;
                // The margin keeps rounding from stretching an interval of whole ticks by one.
                let is_due = self.wait <= 0.01 * delta;
                self.wait = if is_due { (self.wait + interval).max(0.0) } else { self.wait };
                is_due
            }
        }
    }
}
