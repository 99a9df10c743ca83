//! The tools that move a selection.

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::level::{self, Bounds, Edge};

use crate::editor::base::convert::{to_transform3, to_vector3};
use crate::editor::base::parts::{bounds, surfaces};
use crate::editor::base::tree::{level_of, parent_place};
use crate::editor::base::undo::{self, Change};
use crate::editor::base::{Report, counted, selection};

/// A move below this is rounding, and makes no undo step.
const STILL: f32 = 1e-5;

#[derive(Clone, Copy)]
pub enum Move {
    Drop {
        to_slope: bool,
    },
    /// `direction` is -1 or 1 along the axis, or 0 for the nearer side.
    Snap {
        axis: usize,
        direction: f32,
    },
    Align {
        axis: usize,
        edge: Edge,
    },
    Distribute {
        axis: usize,
        equal_gaps: bool,
    },
}

impl Move {
    /// Moves those of the nodes that can be moved, as one undo step.
    pub fn apply(self, nodes: &[Gd<Node>]) -> Report {
        let mut report = Report::default();
        let (mut props, mut before, mut broken) = (Vec::new(), Vec::new(), Vec::new());
        for node in selection::movable(nodes, &mut report) {
            match bounds(&node) {
                Some(bounds) => {
                    before.push(bounds);
                    props.push(node);
                }
                None => broken.push(node.get_name().to_string()),
            }
        }
        report.note_about(&broken, "its scale is zero or its transform is not finite, so left out.");
        let (action, least) = self.name_and_least();
        if props.len() < least {
            let wanted = counted(least, "3D node");
            report.notes.push(format!("{action} needs at least {wanted}, and got {}. Select more.", props.len()));
            return report;
        }

        let level = level_of(&props[0].clone().upcast());
        let (mut changes, mut stuck) = (Vec::new(), Vec::new());
        for ((node, before), after) in props.iter().zip(&before).zip(self.places(&level, &props, &before)) {
            match after {
                Some(after) => changes.extend(change(node, before, &after)),
                None => stuck.push(node.get_name().to_string()),
            }
        }
        let reason = if matches!(self, Move::Drop { .. }) { "below" } else { "in line along that axis" };
        report.note_about(&stuck, &format!("no collider or mesh lies {reason}, so not moved."));
        report.count = changes.len();
        undo::change(action, &level, &changes);
        report
    }

    fn name_and_least(self) -> (&'static str, usize) {
        match self {
            Move::Drop { .. } => ("Drop to Surface", 1),
            Move::Snap { .. } => ("Snap to Neighbor", 1),
            Move::Align { .. } => ("Align", 2),
            Move::Distribute { .. } => ("Distribute", 3),
        }
    }

    fn places(self, level: &Gd<Node>, nodes: &[Gd<Node3D>], props: &[Bounds]) -> Vec<Option<Bounds>> {
        let boxes: Vec<level::Aabb> = props.iter().map(Bounds::aabb).collect();
        let shift = |axis: usize, offsets: Vec<f32>| {
            props.iter().zip(offsets).map(|(prop, offset)| Some(prop.shifted(Vec3::AXES[axis] * offset))).collect()
        };
        match self {
            Move::Drop { to_slope } => surfaces(level, nodes).drop_all(props, to_slope),
            Move::Snap { axis, direction: 0.0 } => surfaces(level, nodes).snap_all(props, Vec3::AXES[axis]),
            Move::Snap { axis, direction } => surfaces(level, nodes).slide_all(props, Vec3::AXES[axis] * direction),
            Move::Align { axis, edge } => shift(axis, level::align(&boxes, axis, edge)),
            Move::Distribute { axis, equal_gaps } => shift(axis, level::distribute(&boxes, axis, equal_gaps)),
        }
    }
}

fn change(node: &Gd<Node3D>, before: &Bounds, after: &Bounds) -> Option<Change> {
    let (object, to_parent) = (node.clone().upcast(), parent_place(node).inverse());
    if !after.transform.matrix3.abs_diff_eq(before.transform.matrix3, STILL) {
        return Some(Change::to(object, "transform", to_transform3(to_parent * after.transform).to_variant()));
    }
    // Setting the whole transform would round the rotation and scale that the user typed.
    let offset = after.origin() - before.origin();
    let position = node.get_position() + to_vector3(to_parent.transform_vector3(offset));
    (offset.length() > STILL).then(|| Change::to(object, "position", position.to_variant()))
}
