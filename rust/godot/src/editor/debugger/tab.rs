//! The tab: takes in a game's entries, answers its controls, and keeps them up to date.

use godot::classes::node::AutoTranslateMode;
use godot::classes::object::ConnectFlags;
use godot::classes::{
    EditorDebuggerSession, IMarginContainer, InputEvent, InputEventMouse, InputEventMouseButton, MarginContainer,
};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::host::recording::{MOST_FILE_BYTES, PERIOD, Recording, RecordingError, VERSION, clock};

use super::controls::{Controls, SPANS};
use super::plot::Axes;
use super::view::View;
use super::{mark_list, picture, plot};
use crate::editor::base::counted;
use crate::editor::base::widgets::{Panel, set_status};
use crate::engine::files;
use crate::server::debug::remote;

const EMPTY: &str = "Run a scene that has guards, or open a recording. If a game is running and nothing comes, \
                     see that the project setting stealth_kit/recording is not Never.";

#[derive(GodotClass)]
#[class(tool, init, internal, base = MarginContainer)]
pub struct StealthDebugger {
    view: View,
    controls: Option<Controls>,
    session: Option<Gd<EditorDebuggerSession>>,
    /// The guard that the game has been told to highlight.
    highlighted: Id,
    /// What came of the last thing that the user did, and whether it went wrong.
    notice: Option<(String, bool)>,
    /// That of the recording that is open.
    file_name: String,
    is_stale: bool,
    base: Base<MarginContainer>,
}

#[godot_api]
impl IMarginContainer for StealthDebugger {
    fn process(&mut self, _delta: f64) {
        let is_shown = self.base().is_visible_in_tree();
        if is_shown && std::mem::take(&mut self.is_stale) {
            self.refresh();
        }
        let wanted = if is_shown && self.view.opened.is_none() { self.view.picked } else { Id::NONE };
        if let Some(session) = self.session.as_mut().filter(|session| wanted != self.highlighted && session.is_active())
        {
            self.highlighted = wanted;
            session.send_message_ex(remote::PICK).data(&varray![wanted.0 as i64]).done();
        }
    }
}

#[godot_api]
impl StealthDebugger {
    #[func]
    fn _act(&mut self, event: String) {
        let (Some(controls), view) = (&mut self.controls, &mut self.view) else { return };
        match event.as_str() {
            "Guards" => view.pick(controls.guards.selected()),
            "NoGuard" => view.pick(Id::NONE),
            "Marks" => controls.marks.choose().into_iter().for_each(|time| view.go_to(time)),
            "Time" => view.go_to(controls.slider.get_value()),
            "Live" if view.is_live() => view.go_to(view.time()),
            "Live" => view.go_live(),
            "Open" => controls.open_dialog.popup_centered_ratio_ex().ratio(0.6).done(),
            "Save" => controls.save_dialog.popup_centered_ratio_ex().ratio(0.6).done(),
            _ => {}
        }
        (self.notice, self.is_stale) = (None, true);
    }

    /// A new game has connected. Its first entries may come in the same frame, so this is not deferred.
    #[func]
    fn _start(&mut self) {
        self.view.show(None);
        (self.view.live, self.highlighted, self.notice, self.is_stale) = (Recording::default(), Id::NONE, None, true);
    }

    #[func]
    fn _open(&mut self, path: GString) {
        let opened = files::read(&path, MOST_FILE_BYTES).map_err(files::reason).and_then(|(length, bytes)| {
            let bytes = bytes.ok_or(RecordingError::TooLarge(length));
            bytes.and_then(|bytes| Recording::from_file(bytes.as_slice())).map_err(|error| error.to_string())
        });
        let notice = match opened {
            Ok(recording) => {
                self.view.show(Some(recording));
                self.file_name = path.get_file().to_string();
                None
            }
            Err(why) => Some((format!("{} was not opened: {why}.", path.get_file()), true)),
        };
        (self.notice, self.is_stale) = (notice, true);
    }

    #[func]
    fn _save(&mut self, path: GString) {
        let notice = match files::write(&path, &self.view.recording().log().to_file()) {
            Ok(()) => (format!("Saved {path}."), false),
            Err(error) => (format!("{path} was not written: {}.", files::reason(error)), true),
        };
        (self.notice, self.is_stale) = (Some(notice), true);
    }

    #[func]
    fn _draw_plot(&self) {
        self.controls.as_ref().inspect(|controls| plot::draw(&self.view, controls.plot.clone()));
    }

    #[func]
    fn _draw_picture(&self) {
        self.controls.as_ref().inspect(|controls| picture::draw(&self.view, controls.picture.clone()));
    }

    /// Dragging scrubs, a click on a mark goes to it, and the left and right keys step.
    #[func]
    fn _plot_input(&mut self, event: Gd<InputEvent>) {
        let (Some(controls), Some(history)) = (&mut self.controls, self.view.history()) else { return };
        let is_pressed = |action: &str| event.is_action_pressed_ex(action).allow_echo(true).done();
        let steps = i8::from(is_pressed("ui_right")) - i8::from(is_pressed("ui_left"));
        let mut wanted = (steps != 0).then(|| self.view.time() + PERIOD * f64::from(steps));
        if let Ok(mouse) = event.try_cast::<InputEventMouse>() {
            let (axes, point) = (Axes::of(&self.view, &controls.plot), mouse.get_position());
            let marks: Vec<_> = axes.marks_at(history, point).take(8).collect();
            let lines = marks.iter().map(|(time, event)| mark_list::line(history, *time, event));
            controls.plot.set_tooltip_text(&lines.collect::<Vec<_>>().join("\n"));
            let time = axes.time_at(point.x);
            let nearest = marks.iter().map(|mark| mark.0).min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs()));
            wanted = mouse.get_button_mask().is_set(MouseButtonMask::LEFT).then(|| nearest.unwrap_or(time));
        }
        if let Some(time) = wanted {
            controls.plot.accept_event();
            self.view.go_to(time);
            self.is_stale = true;
        }
    }

    #[func]
    fn _picture_input(&mut self, event: Gd<InputEvent>) {
        let button = event.try_cast::<InputEventMouseButton>().ok().filter(|event| event.is_pressed());
        let step = match button.map(|button| button.get_button_index()) {
            Some(MouseButton::WHEEL_UP) => 0.25,
            Some(MouseButton::WHEEL_DOWN) => -0.25,
            _ => return,
        };
        (self.view.zoom, self.is_stale) = ((self.view.zoom + step).clamp(-2.0, 4.0), true);
    }
}

impl StealthDebugger {
    pub fn create(mut session: Gd<EditorDebuggerSession>) -> Gd<StealthDebugger> {
        let mut tab = StealthDebugger::new_alloc();
        tab.set_name("Stealth");
        let mut frame = Panel::new(tab.callable("_act"));
        // A guard that is called "Open" is not the editor's to translate.
        frame.container.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        tab.add_child(&frame.container);
        let mut controls = Controls::new(&frame);
        session.connect("started", &tab.callable("_start"));
        for (control, name) in [(&mut controls.plot, "plot"), (&mut controls.picture, "picture")] {
            control.connect("draw", &tab.callable(&format!("_draw_{name}")));
            control.connect("gui_input", &tab.callable(&format!("_{name}_input")));
        }
        controls.open_dialog.connect_flags("file_selected", &tab.callable("_open"), ConnectFlags::DEFERRED);
        controls.save_dialog.connect_flags("file_selected", &tab.callable("_save"), ConnectFlags::DEFERRED);
        let mut bound = tab.bind_mut();
        (bound.controls, bound.session, bound.is_stale) = (Some(controls), Some(session), true);
        drop(bound);
        tab
    }

    /// Takes a message of the game's.
    pub fn receive(&mut self, data: &VarArray) {
        let version = data.get(0).and_then(|it| it.try_to::<u32>().ok()).unwrap_or_default();
        let bytes = data.get(1).and_then(|it| it.try_to::<PackedByteArray>().ok()).ok_or(RecordingError::Damaged);
        let bytes = if version > VERSION { Err(RecordingError::Newer(version)) } else { bytes };
        if let Err(error) = bytes.and_then(|bytes| self.view.live.append(bytes.as_slice())) {
            self.notice = Some((format!("The game's recording cannot be read: {error}."), true));
        }
        self.is_stale = true;
    }

    fn refresh(&mut self) {
        let (Some(controls), view) = (&mut self.controls, &mut self.view) else { return };
        view.span = SPANS[controls.span.get_selected().max(0) as usize].1;
        view.follow_path();
        let (time, timeline, is_empty) = (view.time(), view.timeline(), view.recording().log().is_empty());
        let left_out = controls.guards.refresh(view);
        controls.marks.refresh(view);
        controls.live.set_pressed_no_signal(view.is_live());
        controls.save.set_disabled(is_empty);
        controls.slider.set_block_signals(true);
        controls.slider.set_min(timeline.start());
        controls.slider.set_max(timeline.end());
        controls.slider.set_value(time);
        controls.slider.set_block_signals(false);
        controls.clock.set_text(&format!("{} / {}", clock(time), clock(timeline.end())));
        let sightings = view.history().and_then(|history| history.profile_at(time).zip(history.sightings.at(time)));
        let lines = sightings.into_iter().flat_map(|(profile, all)| all.iter().map(|it| it.describe(profile)));
        let lines: Vec<_> = lines.collect();
        controls.sightings.set_text(&lines.iter().map(|line| format!("It {line}.")).collect::<Vec<_>>().join(" "));
        controls.sightings.set_tooltip_text(&lines.join("\n"));
        controls.plot.queue_redraw();
        controls.picture.queue_redraw();

        let hint = match left_out {
            0 if view.opened.is_some() => Some(format!("Showing {}.", self.file_name)),
            0 => is_empty.then(|| EMPTY.to_string()),
            count => Some(format!("The list leaves out {}. Type in the filter.", counted(count, "guard"))),
        };
        let (text, is_warning) = self.notice.clone().unwrap_or((hint.unwrap_or_default(), false));
        controls.status.set_visible(!text.is_empty());
        set_status(&mut controls.status, &text, is_warning);
    }
}
