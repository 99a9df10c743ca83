use godot::classes::{CheckBox, OptionButton};
use godot::prelude::*;
use stealth_core::level::Edge;

use super::{Page, Status};
use crate::editor::base::selection::selected;
use crate::editor::base::widgets::Panel;
use crate::editor::tools::moves::Move;

struct Arrange {
    to_slope: Gd<CheckBox>,
    axis: Gd<OptionButton>,
}

pub fn build(panel: &Panel) -> Box<dyn Page> {
    panel.heading("Surface");
    let row = panel.row();
    row.button("Drop", "Drop", "MoveDown", "Let the selection fall until it rests on what is below.");
    let to_slope = row.check("DropToSlope", "Align to slope");

    panel.heading("Along an Axis");
    let axis =
        panel.field("Axis", "The world axis for snapping, aligning and distributing.").choice("Axis", &["X", "Y", "Z"]);
    panel.paragraph("Caption", "Snap to neighbor");
    let row = panel.row();
    row.button("SnapBack", "Minus", "", "Slide against the axis until face to face with a neighbor.");
    row.button("Snap", "Nearest", "", "Slide until face to face with the nearer neighbor on the axis.");
    row.button("SnapForth", "Plus", "", "Slide along the axis until face to face with a neighbor.");
    panel.paragraph("Caption", "Align");
    let row = panel.row();
    row.button("AlignMin", "Min", "", "Line up the low sides of the selected nodes' bounds.");
    row.button("AlignCenter", "Center", "", "Line up the centers of the selected nodes' bounds.");
    row.button("AlignMax", "Max", "", "Line up the high sides of the selected nodes' bounds.");
    panel.paragraph("Caption", "Distribute");
    let row = panel.row();
    row.button("EqualCenters", "Equal Centers", "", "Space the centers evenly between the outermost two nodes.");
    row.button("EqualGaps", "Equal Gaps", "", "Make the gaps equal between the outermost two nodes.");
    Box::new(Arrange { to_slope, axis })
}

impl Page for Arrange {
    fn act(&mut self, event: &str, _scene: &Gd<Node>) -> Option<Status> {
        let axis = self.axis.get_selected().max(0) as usize;
        let tool = match event {
            "Drop" => Move::Drop { to_slope: self.to_slope.is_pressed() },
            "SnapBack" => Move::Snap { axis, direction: -1.0 },
            "Snap" => Move::Snap { axis, direction: 0.0 },
            "SnapForth" => Move::Snap { axis, direction: 1.0 },
            "AlignMin" => Move::Align { axis, edge: Edge::Minimum },
            "AlignCenter" => Move::Align { axis, edge: Edge::Centre },
            "AlignMax" => Move::Align { axis, edge: Edge::Maximum },
            "EqualCenters" => Move::Distribute { axis, equal_gaps: false },
            "EqualGaps" => Move::Distribute { axis, equal_gaps: true },
            _ => return None,
        };
        Some(Status::of("Moved", tool.apply(&selected())))
    }
}
