//! The gizmos of the 2D view, which has none of its own: they are drawn over it and take its input.

use godot::classes::{Control, EditorInterface, InputEvent, InputEventMouseButton, InputEventMouseMotion};
use godot::global::MouseButton;
use godot::prelude::*;
use stealth_core::Vec3;

use super::figure::Figure;
use super::handle::Handle;
use super::subject::{Subject, flat_classes};
use super::watch::Watch;
use crate::editor::base::convert::{from_vector2, to_vector2};
use crate::editor::base::selection::{is_saved, selected};
use crate::editor::base::tree::{cast, edited_scene};
use crate::editor::base::{editor_icon, is_escape};

/// How near a click must be to a handle, in pixels at an editor scale of 1.
const GRAB: f32 = 10.0;

#[derive(Default)]
pub struct Canvas {
    pub watch: Watch,
    drag: Option<Drag>,
}

struct Drag {
    node: Gd<Node>,
    handle: Handle,
    before: Variant,
}

impl Canvas {
    pub fn draw(&mut self, mut overlay: Gd<Control>) {
        let Some(scene) = edited_scene() else { return };
        let (width, selected) = (EditorInterface::singleton().get_editor_scale(), selected());
        let below = flat_classes().map(|class| scene.find_children_ex("*").type_(class).owned(false).done());
        for node in below.iter().flat_map(Array::iter_shared).chain([scene]) {
            let Some(to_view) = to_view(&node) else { continue };
            let Some((subject, in_full)) = self.watch.draw(&node) else { continue };
            let figure = Figure::new(&subject, in_full);
            for (colour, points) in &figure.strokes {
                let points: PackedVector2Array = points.iter().map(|point| to_view * to_vector2(*point)).collect();
                overlay.draw_multiline_ex(&points, *colour).width(width).antialiased(true).done();
            }
            let Some(icon) = editor_icon("EditorHandle").filter(|_| selected.contains(&node)) else { continue };
            for handle in &figure.handles {
                overlay.draw_texture(&icon, to_view * to_vector2(handle.position()) - icon.get_size() / 2.0);
            }
        }
    }

    /// Whether the event belongs to a handle.
    pub fn input(&mut self, event: Gd<InputEvent>) -> bool {
        self.drag.take_if(|drag| !drag.node.is_instance_valid());
        let click = event.clone().try_cast::<InputEventMouseButton>().ok();
        let is = |button, pressed| {
            click.as_ref().is_some_and(|it| it.get_button_index() == button && it.is_pressed() == pressed)
        };
        let cancel = is(MouseButton::RIGHT, true) || is_escape(&event);
        if let Some(drag) = self.drag.take_if(|_| cancel || is(MouseButton::LEFT, false)) {
            drag.handle.release(&drag.node, drag.before, cancel);
            return true;
        }
        if let (Some(drag), Ok(motion)) = (&self.drag, event.try_cast::<InputEventMouseMotion>()) {
            let at = to_view(&drag.node).unwrap_or_default().affine_inverse() * motion.get_position();
            drag.handle.drag(from_vector2(at), Vec3::NEG_Y);
            return true;
        }
        if is(MouseButton::LEFT, true) {
            self.drag = click.and_then(|click| grab(click.get_position()));
            return self.drag.is_some();
        }
        false
    }
}

fn grab(at: Vector2) -> Option<Drag> {
    let reach = GRAB * EditorInterface::singleton().get_editor_scale();
    selected().into_iter().filter(is_saved).find_map(|node| {
        let to_view = to_view(&node)?;
        let miss = |handle: &Handle| (to_view * to_vector2(handle.position())).distance_to(at);
        let handles = Figure::new(&Subject::read(&node)?, true).handles.into_iter();
        let handle = handles.filter(|handle| miss(handle) <= reach).min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        Some(Drag { before: handle.value(), node, handle })
    })
}

/// From the node's canvas to the pixels of the view. `None` if the node is not seen there.
fn to_view(node: &Gd<Node>) -> Option<Transform2D> {
    let view = EditorInterface::singleton().get_editor_viewport_2d()?;
    let item = cast::<Node2D>(node).filter(|item| item.is_visible_in_tree())?;
    (item.get_viewport()? == view.upcast()).then(|| item.get_viewport_transform())
}
