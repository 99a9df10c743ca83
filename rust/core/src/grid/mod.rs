//! Finds the things near a place: a grid over packed arrays, tested four at a time.
//!
//! It holds what is small and moves, which is targets, their points and guards' ears. Views, covers, lights and noises
//! each ask it what lies within their reach. It is filled anew in each tick, in linear time and with no allocation,
//! which a tree such as parry's `Bvh` is not made for.

mod layout;
#[cfg(test)]
mod tests;

use glam::{BVec4A, Vec3, Vec4};

use layout::Layout;

const LANES: usize = 4;
/// Below this many spheres or queries, testing every sphere is faster than sorting them into cells.
const FEWEST_SPHERES: usize = 32;
const FEWEST_QUERIES: usize = 16;

#[derive(Clone, Copy)]
struct Sphere {
    centre: Vec3,
    radius: f32,
    item: u32,
}

/// Four spheres.
pub(crate) struct Lanes {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
    pub radius: Vec4,
}

/// Spheres sorted by cell. Rows of cells lie end to end, so a query scans one stretch for each row that it reaches.
#[derive(Default)]
pub(crate) struct Grid {
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
    radius: Vec<f32>,
    items: Vec<u32>,
    /// Where each cell begins, and the last one ends.
    starts: Vec<u32>,
    /// `None` if all are in one cell.
    layout: Option<Layout>,
    largest_radius: f32,
    unsorted: Vec<Sphere>,
}

impl Grid {
    /// Fills it with numbered spheres, less those that are not finite, for about that many `queries`.
    pub fn rebuild(&mut self, spheres: impl Iterator<Item = (usize, Vec3, f32)>, queries: usize) {
        self.unsorted.clear();
        for (item, centre, radius) in spheres.filter(|(_, centre, radius)| centre.is_finite() && radius.is_finite()) {
            // The margin covers rounding, which grows with the distance from the origin.
            let radius = radius + 1e-3 + centre.abs().max_element() * 1e-6;
            self.unsorted.push(Sphere { centre, radius, item: item as u32 });
        }
        let count = self.unsorted.len();
        let layout = (count >= FEWEST_SPHERES && queries >= FEWEST_QUERIES).then(|| Layout::fit(&self.unsorted));
        let cell_of = |sphere: &Sphere| layout.as_ref().map_or(0, |layout| layout.cell(sphere.centre));
        self.starts.clear();
        // The room is the same for every layout, so that spheres which move cause no allocation.
        self.starts.reserve(Layout::most_cells(count) + 1);
        self.starts.resize(layout.as_ref().map_or(1, Layout::cells) + 1, 0);
        self.unsorted.iter().for_each(|sphere| self.starts[cell_of(sphere)] += 1);
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        for lane in [&mut self.x, &mut self.y, &mut self.z, &mut self.radius] {
            lane.resize(count + LANES, 0.0);
        }
        self.items.resize(count, 0);
        for sphere in self.unsorted.iter().rev() {
            let start = &mut self.starts[cell_of(sphere)];
            *start -= 1;
            let at = *start as usize;
            (self.x[at], self.y[at], self.z[at]) = sphere.centre.into();
            (self.radius[at], self.items[at]) = (sphere.radius, sphere.item);
        }
        self.largest_radius = self.unsorted.iter().map(|sphere| sphere.radius).fold(0.0, f32::max);
        self.layout = layout;
    }

    /// Calls `found` with each sphere that touches the box, and a few that just miss it.
    pub fn in_box(&self, min: Vec3, max: Vec3, found: impl FnMut(usize)) {
        let touches = |spheres: Lanes| {
            let within = |at: Vec4, axis: usize| {
                (at + spheres.radius).cmpge(Vec4::splat(min[axis]))
                    & (at - spheres.radius).cmple(Vec4::splat(max[axis]))
            };
            within(spheres.x, 0) & within(spheres.y, 1) & within(spheres.z, 2)
        };
        self.select(min, max, touches, found);
    }

    /// Calls `found` with each sphere that passes the `test`, of those in and near the box.
    #[inline(always)]
    pub fn select(&self, min: Vec3, max: Vec3, test: impl Fn(Lanes) -> BVec4A, mut found: impl FnMut(usize)) {
        let Some(layout) = &self.layout else { return self.scan(0, self.items.len(), &test, &mut found) };
        for cells in layout.rows_over(min - self.largest_radius, max + self.largest_radius) {
            self.scan(self.starts[cells.start] as usize, self.starts[cells.end] as usize, &test, &mut found);
        }
    }

    #[inline(always)]
    fn scan(&self, start: usize, end: usize, test: &impl Fn(Lanes) -> BVec4A, found: &mut impl FnMut(usize)) {
        #[cfg(test)]
        tests::count_work(1 + end.saturating_sub(start));
        for at in (start..end).step_by(LANES) {
            let load = |lane: &[f32]| Vec4::from_slice(&lane[at..at + LANES]);
            let spheres = Lanes { x: load(&self.x), y: load(&self.y), z: load(&self.z), radius: load(&self.radius) };
            let mut passed = test(spheres).bitmask() & ((1 << (end - at).min(LANES)) - 1);
            while passed != 0 {
                found(self.items[at + passed.trailing_zeros() as usize] as usize);
                passed &= passed - 1;
            }
        }
    }
}
