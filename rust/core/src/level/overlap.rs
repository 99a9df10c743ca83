//! Finds solids that reach into each other.

use std::collections::BTreeMap;

use glam::Vec3;

use super::solid::Side;
use super::{Aabb, BoundingVolume, Scenery, Solid, TOUCH};

/// How many faces of a mesh are tried for lying inside another.
const MOST_PROBES: usize = 256;

/// Two owners that intersect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// The lower comes first.
    pub owners: (usize, usize),
    /// How far one must move to merely touch the other. Exact for convex solids, an estimate where there is a mesh.
    pub depth: f32,
    /// A box round the place where they meet.
    pub region: Aabb,
}

impl Scenery {
    /// Each pair of owners that intersects, once, deepest first. Touching does not count.
    pub fn overlaps(&self) -> Vec<Overlap> {
        let mut found: BTreeMap<(usize, usize), Overlap> = BTreeMap::new();
        for a in &self.solids {
            for b in self.near(&a.aabb()).filter(|b| a.owner < b.owner) {
                let Some((depth, region)) = meet(a, b) else { continue };
                let owners = (a.owner, b.owner);
                let known = found.entry(owners).or_insert(Overlap { owners, depth, region });
                *known = Overlap { owners, depth: known.depth.max(depth), region: known.region.merged(&region) };
            }
        }
        let mut overlaps: Vec<Overlap> = found.into_values().collect();
        overlaps.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        overlaps
    }

    /// Whether a solid reaches into any of the scenery.
    pub(super) fn intersects(&self, solid: &Solid) -> bool {
        self.near(&solid.aabb()).any(|other| meet(solid, other).is_some())
    }
}

fn meet(a: &Solid, b: &Solid) -> Option<(f32, Aabb)> {
    let region = a.aabb().intersection(&b.aabb())?;
    let (a, b) = if a.is_mesh() { (b, a) } else { (a, b) };
    let mut deepest: Option<f32> = None;
    a.pieces(&region, |ours| {
        b.pieces(&ours.aabb(), |theirs| {
            deepest = deepest.into_iter().chain(ours.depth(theirs)).reduce(f32::max);
        });
    });
    let depth = match (a.is_mesh(), b.is_mesh()) {
        // Two meshes whose faces are flush, such as a wall and its duplicate, have no triangles that cross.
        (true, _) if deepest.is_none() && (has_face_in(a, b, &region) || has_face_in(b, a, &region)) => {
            Some(region.extents().min_element())
        }
        (false, true) => deepest.into_iter().chain(buried(a, b)).reduce(f32::max),
        _ => deepest,
    };
    Some((depth?, region))
}

/// How far a convex solid whose centre is inside a closed mesh must move along a world axis to be out of it.
fn buried(solid: &Solid, mesh: &Solid) -> Option<f32> {
    let aabb = solid.aabb();
    Some((ways_out(mesh, aabb.center())? + aabb.half_extents()).min_element())
}

fn has_face_in(mesh: &Solid, other: &Solid, region: &Aabb) -> bool {
    let mut probes = Vec::new();
    mesh.pieces(region, |piece| probes.extend(piece.face().map(|(centre, normal)| centre - normal * 4.0 * TOUCH)));
    probes.retain(|probe| region.contains_local_point(*probe));
    let mut tried = probes.iter().step_by(probes.len() / MOST_PROBES + 1);
    tried.any(|probe| ways_out(other, *probe).is_some_and(|ways| ways.min_element() > TOUCH))
}

/// The shorter way out of a mesh along each axis. `None` unless the point sees the back of a face all six ways.
fn ways_out(mesh: &Solid, point: Vec3) -> Option<Vec3> {
    let way = |direction: Vec3| {
        let (distance, normal) = mesh.cast(point, direction, f32::MAX, Side::Both)?;
        (normal.dot(direction) > 0.0).then_some(distance)
    };
    let shorter = |axis: Vec3| Some(way(axis)?.min(way(-axis)?));
    Some(Vec3::new(shorter(Vec3::X)?, shorter(Vec3::Y)?, shorter(Vec3::Z)?))
}
