use godot::classes::{
    Button, Camera3D, CheckBox, EditorInterface, InputEvent, InputEventMouse, InputEventMouseButton, SpinBox,
};
use godot::global::{Key, MouseButton, MouseButtonMask};
use godot::prelude::*;
use stealth_core::level::{BoundingVolume, Scatter};

use super::brush::Brush;
use super::palette::Palette;
use super::{Input, Page, Status};
use crate::editor::base::parts::bounds;
use crate::editor::base::selection::selected;
use crate::editor::base::tree::{cast, edited_scene};
use crate::editor::base::widgets::Panel;
use crate::editor::base::{is_escape, pressed_key};
use crate::editor::tools::arguments::MOST_SCATTERED;
use crate::editor::tools::prefabs::{self, Prefab};

struct Place {
    palette: Palette,
    placing: Gd<Button>,
    to_slope: Gd<CheckBox>,
    brush: Option<Brush>,
    pointer: Vector2,
    count: Gd<SpinBox>,
    spacing: Gd<SpinBox>,
    turn: Gd<SpinBox>,
    scale: [Gd<SpinBox>; 2],
    seed: Gd<SpinBox>,
}

pub fn build(panel: &Panel) -> Box<dyn Page> {
    let palette = Palette::new(panel);
    let row = panel.row();
    let mut placing = row.button("Placing", "Place", "Add", "Place the picked prefab with each click in the 3D view.");
    placing.set_toggle_mode(true);
    let to_slope = row.check("PlaceToSlope", "Align to slope");
    if let Some(history) = EditorInterface::singleton().get_editor_undo_redo() {
        panel.listen(&history, "history_changed", 0, "Edited");
        panel.listen(&history, "version_changed", 0, "Edited");
    }

    panel.heading("Scatter");
    let count = panel.field("Count", "How many to add.").number("Count", 20.0, [1.0, MOST_SCATTERED, 1.0], "");
    let spacing = panel.field("Spacing", "The least distance between two of them, seen from above.");
    let spacing = spacing.number("Spacing", 1.0, [0.0, 1000.0, 0.05], "m");
    let turn = panel.field("Random turn", "The range of turns about Y.").number("Turn", 360.0, [0.0, 360.0, 1.0], "°");
    let scale = [("Least scale", "MinScale"), ("Greatest scale", "MaxScale")].map(|(caption, name)| {
        panel.field(caption, "Each is scaled evenly.").number(name, 1.0, [0.05, 100.0, 0.05], "")
    });
    let seed =
        panel.field("Seed", "The same seed gives the same result.").number("Seed", 0.0, [0.0, 999_999.0, 1.0], "");
    let tip = "Strew the picked prefabs over the bounds of the selected nodes, such as a floor or an area.";
    panel.button("Scatter", "Scatter over Selection", "RandomNumberGenerator", tip);
    Box::new(Place {
        palette,
        placing,
        to_slope,
        brush: None,
        pointer: Vector2::ZERO,
        count,
        spacing,
        turn,
        scale,
        seed,
    })
}

impl Page for Place {
    fn act(&mut self, event: &str, scene: &Gd<Node>) -> Option<Status> {
        match event {
            "Scatter" => Some(self.scatter(scene).unwrap_or_else(Status::warning)),
            "Activate" => Some(self.arm(scene)),
            "Placing" | "Prefabs" if self.placing.is_pressed() => Some(self.arm(scene)),
            "Placing" => Some(self.disarm()),
            _ => None,
        }
    }

    fn notice(&mut self, event: &str) -> bool {
        match event {
            "Folder" => self.palette.choose_folder(),
            "Files" => self.palette.is_stale = true,
            "Edited" => self.brush.iter_mut().for_each(|brush| brush.scenery = None),
            _ => return false,
        }
        true
    }

    fn step(&mut self) -> Option<Status> {
        self.palette.step();
        // Clicks that place things while their button is out of sight would be a riddle.
        (self.brush.is_some() && !self.placing.is_visible_in_tree()).then(|| self.disarm())
    }

    fn leave_scene(&mut self) {
        self.disarm();
    }

    fn view_input(&mut self, camera: &Gd<Camera3D>, event: &Gd<InputEvent>) -> Input {
        let (Some(brush), Some(scene)) = (&mut self.brush, edited_scene()) else { return Input::Passed };
        if is_escape(event) {
            return Input::Taken(Some(self.disarm()));
        }
        let turns = pressed_key(event) == Some(Key::R);
        match event.clone().try_cast::<InputEventMouse>() {
            // The other buttons, and Alt with the left, steer the view.
            Ok(mouse) if mouse.is_alt_pressed() || mouse.get_button_mask().ord() > MouseButtonMask::LEFT.ord() => {
                return Input::Passed;
            }
            Ok(mouse) => self.pointer = mouse.get_position(),
            Err(_) if turns => brush.turn(),
            Err(_) => return Input::Passed,
        }
        brush.aim(&scene, camera, self.pointer, self.to_slope.is_pressed());
        match event.clone().try_cast::<InputEventMouseButton>() {
            Ok(click) if click.get_button_index() == MouseButton::LEFT => {
                Input::Taken(click.is_pressed().then(|| match brush.place(&scene) {
                    Some(node) => Status::info(format!("Placed {}. Esc stops.", node.get_name())),
                    None => Status::warning("There is no surface under the pointer. Click on one."),
                }))
            }
            _ if turns => Input::Taken(None),
            _ => Input::Passed,
        }
    }
}

impl Place {
    fn arm(&mut self, scene: &Gd<Node>) -> Status {
        self.disarm();
        match self.palette.picked().and_then(|mut scenes| Prefab::new(scenes.swap_remove(0), scene)) {
            Ok(prefab) => {
                self.brush = Some(Brush::new(prefab));
                self.placing.set_pressed_no_signal(true);
                Status::info("Click a surface in the 3D view. R turns the prefab, Esc stops.")
            }
            Err(reason) => Status::warning(reason),
        }
    }

    fn disarm(&mut self) -> Status {
        self.brush = None;
        self.placing.set_pressed_no_signal(false);
        Status::info("")
    }

    fn scatter(&mut self, scene: &Gd<Node>) -> Result<Status, String> {
        let boxes = selected().into_iter().filter_map(|node| Some(bounds(&cast(&node)?)?.aabb()));
        let area = boxes.reduce(|a, b| a.merged(&b)).filter(|area| area.extents().with_y(0.0).length() > 0.0);
        let area =
            area.ok_or("The selection has no extent. Select a floor, or an area with a shape, to scatter over.")?;
        let [a, b] = self.scale.each_ref().map(|scale| scale.get_value() as f32);
        let settings = Scatter {
            area,
            count: self.count.get_value() as usize,
            spacing: self.spacing.get_value() as f32,
            seed: self.seed.get_value() as u64,
            turn: self.turn.get_value() as f32,
            min_scale: a.min(b),
            max_scale: a.max(b),
            to_slope: self.to_slope.is_pressed(),
        };
        Ok(Status::of("Added", prefabs::scatter(self.palette.picked()?, scene, &settings, Some("Scatter")).1))
    }
}
