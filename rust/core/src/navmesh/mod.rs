//! A copy of a navigation map, for the questions that a host's pathfinder cannot answer or answers slowly: which floor
//! is below a point, how far a straight line stays on the mesh, and how the ground under a place has moved.
//!
//! These do not depend on which polygons are joined. Whatever touches at about one height can be walked across, so
//! hand-made meshes, overlaps and seams between regions need no special care.

mod short_path;
mod surface;
mod triangle;

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Affine3A, Quat, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use crate::behavior::level::walk_by_samples;
pub use surface::Surface;
use triangle::{Span, Triangle};

/// Metres by which the mesh may lie above or below a point that is on it.
const HEIGHT: f32 = 1.0;
/// Metres by which a bake may leave the mesh above the real floor.
const FLOAT: f32 = 0.75;
/// A line this many metres outside a polygon still counts as on it.
const TOLERANCE: f32 = 0.01;
/// A long line is followed in pieces of this many metres, to keep few triangles in hand.
const PIECE: f32 = 3.0;

/// Numbers the states of all meshes.
static REVISIONS: AtomicU64 = AtomicU64::new(0);

/// The triangle that a walker last asked about, with the mesh's revision. The next question is mostly about the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hint(Option<(Triangle, u64)>);

/// The surfaces of one navigation map. Lengths are world units.
#[derive(Debug)]
pub struct NavMesh {
    unit: f32,
    /// The widest gap between two surfaces that can be stepped over.
    pub seam: f32,
    surfaces: Vec<Surface>,
    tree: Bvh,
    revision: u64,
    spans: Vec<Span>,
    search: short_path::Search,
}

impl NavMesh {
    /// `unit` is the length of a metre.
    pub fn new(unit: f32, surfaces: Vec<Surface>) -> NavMesh {
        let bounds: Vec<Aabb> = surfaces.iter().map(Surface::bounds).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        NavMesh {
            unit,
            seam: 0.0,
            surfaces,
            tree,
            revision: REVISIONS.fetch_add(1, Ordering::Relaxed),
            spans: Vec::new(),
            search: Default::default(),
        }
    }

    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }

    pub fn move_surface(&mut self, index: usize, transform: Affine3A) {
        self.surfaces[index].place(transform);
        self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        self.tree.insert(self.surfaces[index].bounds(), index as u32);
    }

    /// The nearest point within `reach` along the ground and at about the same height, with the index of its surface.
    pub fn nearest(&self, point: Vec3, reach: f32, layers: u32) -> Option<(Vec3, usize)> {
        let height = HEIGHT * self.unit + reach.min(0.5 * self.unit);
        let score = |offset: Vec3| {
            offset.with_y(0.0).length() + (0.01 * offset.y.abs()).max(2.0 * (offset.y.abs() - FLOAT * self.unit))
        };
        self.best(point, reach, (height, height), layers, score)
    }

    /// As `nearest`, and much faster for a point on the mesh.
    pub fn nearest_with(&self, hint: &mut Hint, point: Vec3, reach: f32, layers: u32) -> Option<Vec3> {
        let height = Vec3::Y * FLOAT * self.unit;
        if let Some(place) = self.hinted(hint, layers).and_then(|triangle| self.under(triangle, point)) {
            return Some(place);
        }
        let area = Aabb::new(point - height, point + height);
        let mut found = None;
        self.triangles(&area, layers, |triangle| {
            found = found.or_else(|| Some((self.under(&triangle, point)?, triangle)));
        });
        if let Some((place, triangle)) = found {
            hint.0 = Some((triangle, self.revision));
            return Some(place);
        }
        Some(self.nearest(point, reach, layers)?.0)
    }

    /// The nearest point, however far away.
    pub fn closest(&self, point: Vec3, layers: u32) -> Option<(Vec3, usize)> {
        let all = (!self.surfaces.is_empty() && point.is_finite()).then(|| self.tree.root_aabb())?;
        let furthest = (point - all.mins).abs().max((point - all.maxs).abs()).length();
        let mut reach = self.unit + point.distance(point.clamp(all.mins, all.maxs));
        loop {
            let found = self.best(point, reach, (reach, reach), layers, Vec3::length_squared);
            if reach > furthest || found.is_some_and(|(place, _)| place.distance(point) <= reach) {
                return found;
            }
            reach = 3.0 * reach.max(self.unit);
        }
    }

    /// The floor that a point belongs to: below it or, where a bake has kept clear of a wall, a little to the side.
    /// `ceiling` tells whether there is one between the point and a height just above it.
    pub fn floor_below(&self, point: Vec3, layers: u32, ceiling: impl FnOnce(f32) -> bool) -> Option<(Vec3, usize)> {
        let below = |above: f32| {
            let score = |offset: Vec3| offset.with_y(0.0).length() + 0.4 * offset.y.abs();
            self.best(point, 1.5 * self.unit, (100.0 * self.unit, above), layers, score)
        };
        let (floor, surface) = below(FLOAT * self.unit)?;
        let lower = (floor.y > point.y).then(|| below(0.0)).flatten();
        lower.filter(|(lower, _)| floor.y - lower.y > self.unit && ceiling(floor.y)).or(Some((floor, surface)))
    }

    /// The last point on the mesh of the straight way toward `to`, whose height is ignored.
    pub fn walk(&mut self, from: Vec3, to: Vec3, layers: u32) -> Vec3 {
        let mut here = from;
        loop {
            let (rest, piece) = ((to - here).with_y(0.0), PIECE * self.unit);
            let goal = here + rest.clamp_length_max(piece);
            let reached = self.walk_piece(here, goal, layers);
            let is_through = (reached - goal).with_y(0.0).length() < TOLERANCE * self.unit && reached != here;
            if !is_through || rest.length() <= piece {
                return reached;
            }
            here = reached;
        }
    }

    /// As `walk`, and much faster within one triangle.
    pub fn walk_with(&mut self, hint: &Hint, from: Vec3, to: Vec3, layers: u32) -> Vec3 {
        let within = self.hinted(hint, layers).filter(|triangle| self.under(triangle, from).is_some());
        within.and_then(|triangle| triangle.under(to)).unwrap_or_else(|| self.walk(from, to, layers))
    }

    fn hinted<'a>(&self, hint: &'a Hint, layers: u32) -> Option<&'a Triangle> {
        let (triangle, revision) = hint.0.as_ref()?;
        (*revision == self.revision && triangle.layers & layers != 0).then_some(triangle)
    }

    fn under(&self, triangle: &Triangle, point: Vec3) -> Option<Vec3> {
        triangle.under(point).filter(|place| (place.y - point.y).abs() <= FLOAT * self.unit)
    }

    fn walk_piece(&mut self, from: Vec3, to: Vec3, layers: u32) -> Vec3 {
        let (length, tolerance) = (from.distance(to), TOLERANCE * self.unit);
        let pad = Vec3::new(tolerance, HEIGHT * self.unit + 1.5 * length, tolerance);
        let area = Aabb::new(from.min(to) - pad, from.max(to) + pad);
        self.spans.clear();
        for index in self.tree.intersect_aabb(&area) {
            let surface = &self.surfaces[index as usize];
            if surface.is_unread() {
                return walk_by_samples(from, to, self.unit, |point, reach| {
                    Some(self.nearest(point, reach, layers)?.0)
                });
            }
            surface
                .triangles(&area, layers, |triangle, _| self.spans.extend(triangle.span(from, to, tolerance, index)));
        }
        let (mut share, mut height, mut surface) = (0.0, from.y, None);
        while share < 1.0 {
            let goes_on = |span: &&Span| {
                let gap = if surface.is_some_and(|it| it != span.surface) { self.seam } else { 0.0 };
                let step = if surface.is_some() { 0.6 } else { HEIGHT } * self.unit;
                span.end > share
                    && (span.start - share) * length <= gap + tolerance
                    && (span.height(share.max(span.start)) - height).abs() <= step
            };
            let Some(span) = self.spans.iter().filter(goes_on).max_by(|a, b| a.end.total_cmp(&b.end)) else { break };
            (share, height, surface) = (span.end, span.height(span.end), Some(span.surface));
        }
        from.lerp(to, share).with_y(height)
    }

    /// Pairs of points that face each other across a gap as narrow as a doorway is deep, the nearest to `point` first.
    pub fn gaps(&self, point: Vec3, reach: f32, layers: u32) -> Vec<[Vec3; 2]> {
        let (area, unit) = (Aabb::new(point - reach, point + reach), self.unit);
        let mut edges = Vec::new();
        self.triangles(&area, layers, |triangle| edges.extend(triangle.edges()));
        let on_mesh = |place: Vec3| Some(self.nearest(place, TOLERANCE * unit, layers)?.0);
        let mut gaps = Vec::new();
        for (from, to) in edges {
            let (count, side) =
                ((from.distance(to) / (0.15 * unit)).ceil().min(1e4), (to - from).cross(Vec3::Y).normalize_or_zero());
            let places = (0..count as u32).map(|at| from.lerp(to, at as f32 / count));
            for near in places.filter(|near| near.distance(point) < reach) {
                // At a sealed doorway the mesh often comes to a point, and neither edge faces across.
                let turns = if near == from { 16 } else { 2 };
                for turn in 0..turns {
                    let angle = std::f32::consts::TAU * turn as f32 / turns as f32;
                    let outward = Quat::from_rotation_y(angle) * if near == from { Vec3::X } else { side };
                    let across = (1..=10).map(|step| on_mesh(near + outward * 0.25 * step as f32 * unit));
                    let far = on_mesh(near + outward * 0.1 * unit).is_none().then(|| across.flatten().next()).flatten();
                    gaps.extend(far.filter(|far| (far.y - near.y).abs() < 0.5 * unit).map(|far| [near, far]));
                }
            }
        }
        gaps.sort_by(|a, b| a[0].distance(point).total_cmp(&b[0].distance(point)));
        gaps
    }

    fn triangles(&self, area: &Aabb, layers: u32, mut visit: impl FnMut(Triangle)) {
        for index in self.tree.intersect_aabb(area) {
            self.surfaces[index as usize].triangles(area, layers, |triangle, _| visit(triangle));
        }
    }

    /// Of the points within `reach` along the ground and within `(below, above)`, the one whose offset scores least.
    fn best(
        &self,
        point: Vec3,
        reach: f32,
        (below, above): (f32, f32),
        layers: u32,
        score: impl Fn(Vec3) -> f32,
    ) -> Option<(Vec3, usize)> {
        let area = Aabb::new(point - Vec3::new(reach, below, reach), point + Vec3::new(reach, above, reach));
        let (mut best, mut least) = (None, f32::INFINITY);
        for index in self.tree.intersect_aabb(&area).map(|index| index as usize) {
            self.surfaces[index].closest_points(point, &area, layers, self.unit, |place| {
                let offset = place - point;
                let is_within = offset.with_y(0.0).length_squared() <= reach * reach;
                if is_within && (-below..=above).contains(&offset.y) && score(offset) < least {
                    (best, least) = (Some((place, index)), score(offset));
                }
            });
        }
        best
    }
}
