use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::CELL;
use crate::behavior::resources::QueryBudget;
use crate::behavior::values::level;
use crate::behavior::{MovementPlane, Settings, Terrain};

/// More columns than this are forgotten, so that an endless world does not grow the cache without end.
const MAX_COLUMNS: usize = 1 << 16;

/// Cells lie on a lattice this many metres fine, which keeps saves short.
const GRAIN: f32 = 0.125;

/// The terrain cannot be asked on this tick.
pub(in crate::behavior) struct OutOfBudget;

/// Remembers where each column of the grid can be stood on. Asking is slow, and every search wants the same answers.
#[derive(Debug, Default)]
pub(in crate::behavior) struct Ground {
    /// By the terrain's version too, which differs for guards on other layers or maps.
    places: FxHashMap<(u64, IVec3), Option<Vec3>>,
}

impl Ground {
    /// The column that holds a position, with its height in metres.
    pub fn column(position: Vec3, unit: f32) -> IVec3 {
        (position / (Vec3::new(CELL, 1.0, CELL) * unit)).round().clamp(Vec3::splat(-1e9), Vec3::splat(1e9)).as_ivec3()
    }

    pub fn forget(&mut self) {
        self.places.clear();
    }

    pub fn snap(position: Vec3, unit: f32) -> Vec3 {
        (position / (GRAIN * unit)).round() * GRAIN * unit
    }

    /// The place to stand in a column, if it has one within a slope's height.
    pub fn stand(
        &mut self,
        column: IVec3,
        settings: &Settings,
        terrain: &mut dyn Terrain,
        budget: &mut QueryBudget,
    ) -> Result<Option<Vec3>, OutOfBudget> {
        let unit = settings.unit;
        let version = terrain.version();
        if self.places.len() >= MAX_COLUMNS {
            self.forget();
        }
        // Seen from the side, the terrain is the guard's own idea of a floor and not a map that all share.
        let shared = settings.space != MovementPlane::Side;
        if let Some(&known) = self.places.get(&(version, column)).filter(|_| shared) {
            return Ok(known);
        }
        let centre = column.as_vec3() * Vec3::new(CELL, 1.0, CELL) * unit;
        let closest = budget.take_probe().then(|| terrain.closest_point(centre)).flatten().ok_or(OutOfBudget)?;
        let offset = closest - centre;
        let place =
            (level(offset).abs().max_element() <= 0.5 * CELL * unit && offset.y.abs() <= 2.0 * unit).then(|| {
                let inside = Vec3::new(0.5 * CELL - GRAIN, f32::INFINITY, 0.5 * CELL - GRAIN) * unit;
                let offset = Self::off_walls(closest, settings, terrain) - centre;
                Self::snap(centre + offset.clamp(-inside, inside), unit)
            });
        if shared {
            self.places.insert((version, column), place);
        }
        Ok(place)
    }

    /// Navigation made of tiles reaches the faces of walls, where every ray would be blocked.
    pub fn off_walls(place: Vec3, settings: &Settings, terrain: &mut dyn Terrain) -> Vec3 {
        if settings.space != MovementPlane::Flat {
            return place;
        }
        let reach = 0.25 * settings.unit;
        let diagonals = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z) * reach);
        let solid = diagonals.into_iter().filter(|&aside| !terrain.is_visible(place + aside, place + 0.9 * aside));
        place - solid.sum::<Vec3>().clamp(Vec3::splat(-reach), Vec3::splat(reach))
    }
}
