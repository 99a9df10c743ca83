//! Lines boxes up along a world axis. Both functions return how far each box moves.

use super::{Aabb, BoundingVolume};

/// The part of a box that is lined up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Minimum,
    Centre,
    Maximum,
}

impl Edge {
    fn of(self, aabb: &Aabb, axis: usize) -> f32 {
        match self {
            Edge::Minimum => aabb.mins[axis],
            Edge::Centre => aabb.center()[axis],
            Edge::Maximum => aabb.maxs[axis],
        }
    }
}

/// Brings an edge of each box to the same edge of the box round them all.
pub fn align(boxes: &[Aabb], axis: usize, edge: Edge) -> Vec<f32> {
    let Some(all) = boxes.iter().copied().reduce(|a, b| a.merged(&b)) else { return Vec::new() };
    boxes.iter().map(|aabb| edge.of(&all, axis) - edge.of(aabb, axis)).collect()
}

/// Spaces the centres, or the gaps, evenly between the two outermost boxes, which stay. The order is kept.
pub fn distribute(boxes: &[Aabb], axis: usize, equal_gaps: bool) -> Vec<f32> {
    let centre = |index: usize| boxes[index].center()[axis];
    let half = |index: usize| if equal_gaps { boxes[index].half_extents()[axis] } else { 0.0 };
    let mut order: Vec<usize> = (0..boxes.len()).collect();
    order.sort_by(|a, b| centre(*a).total_cmp(&centre(*b)));
    let mut offsets = vec![0.0; boxes.len()];
    let [first, ref inner @ .., last] = order[..] else { return offsets };

    let mut cursor = centre(first) + half(first);
    let filled: f32 = inner.iter().map(|index| 2.0 * half(*index)).sum();
    let gap = (centre(last) - half(last) - cursor - filled) / (inner.len() + 1) as f32;
    for &index in inner {
        offsets[index] = cursor + gap + half(index) - centre(index);
        cursor += gap + 2.0 * half(index);
    }
    offsets
}
