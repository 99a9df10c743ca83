//! The level builder's dock.

mod arrange;
mod brush;
mod check;
mod coverage;
mod palette;
mod place;
mod thumbnails;

use godot::classes::scroll_container::ScrollMode;
use godot::classes::{
    Button, ButtonGroup, Camera3D, EditorInterface, IMarginContainer, InputEvent, InputEventMouseMotion, Label,
    MarginContainer, ScrollContainer, StyleBoxEmpty, TabContainer,
};
use godot::prelude::*;

use super::base::tree::edited_scene;
use super::base::widgets::{Panel, set_status};
use super::base::{Report, counted};
use crate::engine::tree;

/// What the dock's last line says.
pub struct Status {
    text: String,
    is_warning: bool,
}

impl Status {
    fn info(text: impl Into<String>) -> Status {
        Status { text: text.into(), is_warning: false }
    }

    fn warning(text: impl Into<String>) -> Status {
        Status { text: text.into(), is_warning: true }
    }

    fn of(verb: &str, report: Report) -> Status {
        let done = (report.count > 0).then(|| format!("{verb} {}.", counted(report.count, "node")));
        let is_warning = !report.notes.is_empty();
        let text = done.into_iter().chain(report.notes).reduce(|all, next| all + " " + &next);
        Status { text: text.unwrap_or_else(|| "Everything is in place already.".into()), is_warning }
    }
}

/// A tab of the dock.
trait Page {
    /// Answers one of its controls, by name.
    fn act(&mut self, event: &str, scene: &Gd<Node>) -> Option<Status>;

    /// Takes the events that need no open scene. False for any other event.
    fn notice(&mut self, _event: &str) -> bool {
        false
    }

    /// Runs every frame.
    fn step(&mut self) -> Option<Status> {
        None
    }

    /// Another scene has been opened, or none.
    fn leave_scene(&mut self) {}

    /// Is offered each event of the 3D view before the editor.
    fn view_input(&mut self, _camera: &Gd<Camera3D>, _event: &Gd<InputEvent>) -> Input {
        Input::Passed
    }

    /// The pointer is at that place of the 2D view's canvas.
    fn point_at(&mut self, _place: Vector2) {}
}

/// What a page did with an event of the 3D view.
enum Input {
    Passed,
    Taken(Option<Status>),
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = MarginContainer)]
pub struct StealthDock {
    pages: Vec<Box<dyn Page>>,
    status: Option<Gd<Label>>,
    scene: Option<InstanceId>,
    base: Base<MarginContainer>,
}

#[godot_api]
impl IMarginContainer for StealthDock {
    fn process(&mut self, _delta: f64) {
        self.follow_scene();
        let status = self.pages.iter_mut().filter_map(|page| page.step()).last();
        self.show_status(status);
    }
}

#[godot_api]
impl StealthDock {
    #[func]
    fn _act(&mut self, event: String, page: u32) {
        let scene = self.follow_scene();
        let Some(page) = self.pages.get_mut(page as usize) else { return };
        let status = match scene {
            _ if page.notice(&event) => None,
            Some(scene) => page.act(&event, &scene),
            None => Some(Status::warning("No scene is open. Open one first.")),
        };
        self.show_status(status);
    }

    /// Brings its tab to the front, wherever the user keeps it.
    #[func(gd_self)]
    fn _reveal(this: Gd<Self>) {
        for mut node in tree::lineage(&this.upcast()) {
            // From Godot 4.6 it lies in an `EditorDock`, which may have been closed.
            if node.is_class("EditorDock") {
                node.call("make_visible", &[]);
                break;
            }
            if node.get_parent().is_some_and(|parent| parent.is_class("TabContainer")) {
                node.call("show", &[]);
            }
        }
    }

    #[func]
    fn _canvas_input(&mut self, event: Gd<InputEvent>) {
        let view = EditorInterface::singleton().get_editor_viewport_2d();
        if let (Some(view), Ok(motion)) = (view, event.try_cast::<InputEventMouseMotion>()) {
            let place = view.get_global_canvas_transform().affine_inverse() * motion.get_position();
            self.pages.iter_mut().for_each(|page| page.point_at(place));
        }
    }
}

impl StealthDock {
    pub fn create() -> Gd<StealthDock> {
        type Build = fn(&Panel) -> Box<dyn Page>;
        let builds: [(&str, Build); 4] = [
            ("Arrange", arrange::build),
            ("Place", place::build),
            ("Check", check::build),
            ("Coverage", coverage::build),
        ];
        let mut dock = StealthDock::new_alloc();
        dock.set_name("Stealth");
        let frame = Panel::new(Callable::invalid());
        dock.add_child(&frame.container);
        // The container's own tabs are too wide for four to fit a dock.
        let (bar, group) = (frame.row(), ButtonGroup::new_gd());
        bar.container.clone().add_theme_constant_override("separation", 0);
        let mut tabs = frame.fill("Pages", TabContainer::new_alloc(), 0.0);
        tabs.set_tabs_visible(false);
        tabs.add_theme_stylebox_override("panel", &StyleBoxEmpty::new_gd());
        let mut pages = Vec::new();
        for (index, (title, build)) in builds.into_iter().enumerate() {
            let panel = Panel::new(dock.callable("_act").bind(vslice![index as u32]));
            tabs.add_child(&scrolling(title, &panel));
            pages.push(build(&panel));
            let mut tab = bar.add(&format!("Show{title}"), Button::new_alloc());
            tab.set_text(title);
            tab.set_theme_type_variation("FlatMenuButton");
            tab.set_toggle_mode(true);
            tab.set_button_group(&group);
            tab.set_pressed(index == 0);
            tab.connect("pressed", &tabs.callable("set_current_tab").bind(vslice![index as u32]));
        }
        let status = frame.paragraph("Status", "");
        let mut bound = dock.bind_mut();
        (bound.pages, bound.status) = (pages, Some(status));
        drop(bound);
        dock
    }

    /// Whether a page took the event.
    pub fn view_input(&mut self, camera: &Gd<Camera3D>, event: &Gd<InputEvent>) -> bool {
        let taken = self.pages.iter_mut().find_map(|page| match page.view_input(camera, event) {
            Input::Passed => None,
            Input::Taken(status) => Some(status),
        });
        taken.map(|status| self.show_status(status)).is_some()
    }

    fn follow_scene(&mut self) -> Option<Gd<Node>> {
        let scene = edited_scene();
        let id = scene.as_ref().map(Gd::instance_id);
        if std::mem::replace(&mut self.scene, id) != id {
            self.pages.iter_mut().for_each(|page| page.leave_scene());
            self.show_status(Some(Status::info("")));
        }
        scene
    }

    fn show_status(&mut self, status: Option<Status>) {
        let (Some(label), Some(status)) = (&mut self.status, status) else { return };
        set_status(label, &status.text, status.is_warning);
    }
}

fn scrolling(title: &str, panel: &Panel) -> Gd<ScrollContainer> {
    let mut scroll = ScrollContainer::new_alloc();
    scroll.set_name(title);
    scroll.set_horizontal_scroll_mode(ScrollMode::DISABLED);
    let mut content = panel.container.clone();
    content.set_h_size_flags(godot::classes::control::SizeFlags::EXPAND_FILL);
    content.set_v_size_flags(godot::classes::control::SizeFlags::EXPAND_FILL);
    scroll.add_child(&content);
    scroll
}
