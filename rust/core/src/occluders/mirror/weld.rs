use glam::{Affine3A, Vec3A};

use super::bounds::Bounds;
use super::{Piece, Shape};

/// Joins the boxes that lie along the axes and together form a larger box. A wall of tiles then has one side for a
/// cone to sort, and not one for each tile.
pub fn weld(pieces: &mut Vec<Piece>) {
    let mut boxes = Vec::new();
    pieces.retain(|piece| aligned(piece).map(|bounds| boxes.push((bounds, piece.layers))).is_none());
    let smallest = boxes.iter().map(|(bounds, _)| bounds.half().max_element()).fold(f32::MAX, f32::min);
    let grain = smallest * 1e-3;
    for axis in [0, 2, 1] {
        let row = |&(bounds, layers): &(Bounds, u32)| {
            let across = |corner: Vec3A| [1, 2].map(|turn| (corner[(axis + turn) % 3] / grain).round() as i64);
            (layers, across(bounds.min), across(bounds.max))
        };
        boxes.sort_by(|a, b| row(a).cmp(&row(b)).then(a.0.min[axis].total_cmp(&b.0.min[axis])));
        boxes.dedup_by(|next, run| {
            let joins = row(next) == row(run) && next.0.min[axis] <= run.0.max[axis] + grain;
            if joins {
                run.0 = run.0.union(next.0);
            }
            joins
        });
    }
    pieces.extend(boxes.into_iter().map(|(bounds, layers)| Piece {
        shape: Shape::cuboid((bounds.max - bounds.min).into()),
        local: Affine3A::from_translation(bounds.center().into()),
        layers,
    }));
}

/// The piece's bounds, if it is a box that fills them.
fn aligned(piece: &Piece) -> Option<Bounds> {
    let bounds = Bounds::around(Vec3A::ZERO, piece.shape.as_cuboid()?).transformed(&piece.local);
    let matrix = piece.local.matrix3.abs();
    let straight = (0..3).map(|axis| matrix.col(axis)).all(|axis| axis.element_sum() <= axis.max_element() * 1.000_01);
    let solid = matrix.determinant().is_normal() && bounds.is_usable() && bounds.half().max_element() > 0.0;
    (straight && solid).then_some(bounds)
}
