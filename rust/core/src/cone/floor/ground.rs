use glam::{IVec2, Vec2, Vec3};

use super::patch::Patch;
use super::{FloorArea, Floors, TILE, TILE_OFFSET, tile_of};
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
        for (z, row) in strips(&whole, 1, floor_area, TILE) {
            for (x, piece) in strips(&row, 0, floor_area, TILE) {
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

    /// As [`Ground::drape`], but it cuts only along a grid of squares, and follows the floor only at the cuts.
    pub fn drape_coarsely(&self, corners: [Vec2; 3], square: f32, mut add: impl FnMut([Vec3; 3])) {
        let Some((_, floor_area)) = &self.uneven else { return self.drape(corners, add) };
        let (min, max) = floor_area.bounds();
        let raised = |at: Vec2| {
            let is_inside = at.cmpge(min).all() && at.cmplt(max).all();
            Vec3::new(at.x, if is_inside { self.height_at(at) } else { self.level }, at.y)
        };
        if square.is_infinite() {
            return add(corners.map(raised));
        }
        for (_, row) in strips(&Polygon::triangle(corners), 1, floor_area, square) {
            for (_, piece) in strips(&row, 0, floor_area, square) {
                piece.triangles().for_each(|triangle| add(triangle.map(raised)));
            }
        }
    }

    /// About how many triangles [`Ground::drape_coarsely`] makes of one: two for each line that it crosses.
    pub fn pieces(&self, corners: [Vec2; 3], square: f32) -> f32 {
        let Some((_, floor_area)) = &self.uneven else { return 1.0 };
        let ((min, max), (first, last)) = (Polygon::triangle(corners).bounds(), floor_area.bounds());
        let size = (max.min(last) - min.max(first)).max(Vec2::ZERO);
        1.0 + 2.0 * size.element_sum() / square
    }
}

/// Cuts a polygon into strips of a width along one axis. All that lies beyond the area on a side is one strip.
#[inline]
fn strips(polygon: &Polygon, axis: usize, floor_area: &FloorArea, width: f32) -> impl Iterator<Item = (i32, Polygon)> {
    let ((min, max), (near, far)) = (polygon.bounds(), floor_area.bounds());
    let index_of = |at: f32| ((at - TILE_OFFSET) / width).floor() as i32;
    let (before, after) = (index_of(near[axis] - width / 2.0), index_of(far[axis] + width / 2.0));
    let [first, last] = [min, max].map(|point| index_of(point[axis]).max(before).min(after));
    let strip = move |index: i32| {
        let start = index as f32 * width + TILE_OFFSET;
        let from = if index == first { min[axis] - 1.0 } else { start };
        let to = if index == last { max[axis] + 1.0 } else { start + width };
        (index, polygon.between(Vec2::AXES[axis], from, to))
    };
    (first..=last).map(strip).filter(|(_, strip)| !strip.is_empty())
}
