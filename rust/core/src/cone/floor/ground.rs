use glam::{IVec2, Vec2, Vec3};

use super::patch::Patch;
use super::{FloorArea, Floors, TILE, corner_of, tile_of};
use crate::cone::polygon::Polygon;

/// The floor under one fan.
pub(in crate::cone) struct Ground<'a> {
    /// The height under the eye, and wherever nothing better is known.
    pub level: f32,
    uneven: Option<(&'a Floors, FloorArea)>,
}

impl<'a> Ground<'a> {
    /// `uneven` is the fan's area, unless all of that is level.
    pub fn new(level: f32, floors: &'a Floors, uneven: Option<FloorArea>) -> Self {
        Ground { level, uneven: uneven.map(|floor_area| (floors, floor_area)) }
    }

    pub fn is_level(&self) -> bool {
        self.uneven.is_none()
    }

    pub fn height_at(&self, point: Vec2) -> f32 {
        let patches = self.uneven.map_or(&[][..], |(floors, floor_area)| floors.patches(tile_of(point), &floor_area));
        let heights = patches.iter().filter(|patch| patch.contains(point)).map(|patch| patch.height_at(point));
        heights.reduce(f32::max).unwrap_or(self.level)
    }

    /// Cuts a triangle in world X and Z into pieces that each lie on the floor.
    pub fn drape(&self, corners: [Vec2; 3], mut add: impl FnMut([Vec3; 3])) {
        let mut lay = |polygon: &Polygon, patch: Option<&Patch>| {
            let raised = |at: Vec2| Vec3::new(at.x, patch.map_or(self.level, |patch| patch.height_at(at)), at.y);
            polygon.triangles().for_each(|triangle| add(triangle.map(raised)));
        };
        let whole = Polygon::triangle(corners);
        let Some((floors, floor_area)) = &self.uneven else { return lay(&whole, None) };
        for (z, row) in strips(&whole, 1, floor_area) {
            for (x, piece) in strips(&row, 0, floor_area) {
                let place = IVec2::new(x, z);
                let on_site = place.cmpge(floor_area.first).all() && place.cmple(floor_area.last).all();
                match if on_site { floors.patches(place, floor_area) } else { &[] } {
                    [] => lay(&piece, None),
                    [patch] => lay(&piece, Some(patch)),
                    patches => {
                        let (min, max) = piece.bounds();
                        for patch in
                            patches.iter().filter(|patch| patch.min.cmplt(max).all() && patch.max.cmpgt(min).all())
                        {
                            let part = piece.between(Vec2::X, patch.min.x, patch.max.x);
                            lay(&part.between(Vec2::Y, patch.min.y, patch.max.y), Some(patch));
                        }
                    }
                }
            }
        }
    }
}

/// Cuts a polygon at the tiles' borders along one axis. All that lies beyond the area on a side is one strip.
fn strips(polygon: &Polygon, axis: usize, floor_area: &FloorArea) -> impl Iterator<Item = (i32, Polygon)> {
    let (min, max) = polygon.bounds();
    let (before, after) = (floor_area.first[axis].saturating_sub(1), floor_area.last[axis].saturating_add(1));
    let [first, last] = [min, max].map(|point| tile_of(point)[axis].clamp(before, after));
    let strip = move |index: i32| {
        let start = corner_of(IVec2::splat(index)).x;
        let from = if index == first { min[axis] - 1.0 } else { start };
        let to = if index == last { max[axis] + 1.0 } else { start + TILE };
        (index, polygon.between(Vec2::AXES[axis], from, to))
    };
    (first..=last).map(strip).filter(|(_, strip)| !strip.is_empty())
}
