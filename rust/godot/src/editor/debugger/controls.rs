//! Lays the tab out.

use godot::classes::control::{FocusMode, MouseFilter, SizeFlags};
use godot::classes::file_dialog::{Access, FileMode};
use godot::classes::text_server::OverrunBehavior;
use godot::classes::{
    Button, Control, FileDialog, HSlider, HSplitContainer, ItemList, Label, LineEdit, OptionButton, Tree,
    VSplitContainer,
};
use godot::prelude::*;

use super::guard_list::GuardList;
use super::mark_list::MarkList;
use crate::editor::base::widgets::{Panel, scaled};

pub const SPANS: [(&str, f64); 5] =
    [("15 s", 15.0), ("1 min", 60.0), ("3 min", 180.0), ("10 min", 600.0), ("All", 1e9)];
const FIRST_SPAN: i32 = 2;

pub struct Controls {
    pub guards: GuardList,
    pub marks: MarkList,
    pub plot: Gd<Control>,
    pub picture: Gd<Control>,
    /// What the guard makes of the targets near it.
    pub sightings: Gd<Label>,
    pub live: Gd<Button>,
    pub save: Gd<Button>,
    pub slider: Gd<HSlider>,
    pub clock: Gd<Label>,
    pub span: Gd<OptionButton>,
    pub status: Gd<Label>,
    pub open_dialog: Gd<FileDialog>,
    pub save_dialog: Gd<FileDialog>,
}

impl Controls {
    pub fn new(frame: &Panel) -> Controls {
        let bar = frame.row();
        let mut filter = bar.add("GuardFilter", LineEdit::new_alloc());
        filter.set_placeholder("Filter Guards");
        filter.set_clear_button_enabled(true);
        filter.set_stretch_ratio(0.35);
        bar.listen(&filter, "text_changed", 1, "GuardFilter");
        let mut live = bar.button("Live", "Live", "", "Follow the running game.");
        live.set_toggle_mode(true);
        let mut slider = bar.add("Time", HSlider::new_alloc());
        slider.set_step(0.1);
        slider.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        bar.listen(&slider, "value_changed", 1, "Time");
        let clock = bar.add("Clock", Label::new_alloc());
        let mut span = bar.choice("Span", &SPANS.map(|(name, _)| name));
        span.set_fit_to_longest_item(true);
        span.set_text_overrun_behavior(OverrunBehavior::NO_TRIMMING);
        span.set_tooltip_text("How much time the plot shows.");
        span.select(FIRST_SPAN);
        let open = bar.button("Open", "Open", "Load", "Open a recording, such as one from a playtester.");
        let save = bar.button("Save", "Save", "Save", "Save this recording.");
        let narrow: [Gd<Control>; 5] = [
            live.clone().upcast(),
            clock.clone().upcast(),
            span.clone().upcast(),
            open.upcast(),
            save.clone().upcast(),
        ];
        narrow.into_iter().for_each(|mut control| control.set_h_size_flags(SizeFlags::FILL));
        let status = frame.paragraph("Status", "");

        let columns = frame.fill("Columns", HSplitContainer::new_alloc(), 250.0).upcast();
        let rows = part(&columns, "Rows", VSplitContainer::new_alloc(), 3.0).upcast();
        let top = part(&rows, "Top", HSplitContainer::new_alloc(), 1.5).upcast();
        let mut tree = part(&top, "Guards", Tree::new_alloc(), 1.35);
        for text in ["font_size", "title_button_font_size"] {
            tree.add_theme_font_size_override(text, scaled(13.0) as i32);
        }
        frame.listen(&tree, "item_selected", 0, "Guards");
        frame.listen(&tree, "nothing_selected", 0, "NoGuard");
        let plot = canvas(part(&top, "Plot", Control::new_alloc(), 1.0));
        let mut list = part(&rows, "Marks", ItemList::new_alloc(), 1.0);
        list.add_theme_font_size_override("font_size", scaled(13.0) as i32);
        frame.listen(&list, "item_selected", 1, "Marks");
        let mut picture = canvas(part(&columns, "Picture", Control::new_alloc(), 1.0));
        picture.set_tooltip_text("The mouse wheel zooms.");
        let mut sightings = frame.add("Sightings", Label::new_alloc());
        sightings.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        sightings.set_mouse_filter(MouseFilter::PASS);

        let dialog = |name: &str, mode: FileMode| {
            let mut dialog = FileDialog::new_alloc();
            dialog.set_name(name);
            dialog.set_access(Access::FILESYSTEM);
            dialog.set_file_mode(mode);
            dialog.add_filter("*.stealthrec ; Stealth Kit recordings");
            frame.container.clone().add_child(&dialog);
            dialog
        };
        let (open_dialog, save_dialog) =
            (dialog("OpenDialog", FileMode::OPEN_FILE), dialog("SaveDialog", FileMode::SAVE_FILE));
        let (guards, marks) = (GuardList::new(tree, filter), MarkList::new(list));
        Controls {
            guards,
            marks,
            plot,
            picture,
            sightings,
            live,
            save,
            slider,
            clock,
            span,
            status,
            open_dialog,
            save_dialog,
        }
    }
}

/// Adds one side of a split container.
fn part<T: Inherits<Control>>(parent: &Gd<Control>, name: &str, control: Gd<T>, share: f32) -> Gd<T> {
    let mut added = control.clone().upcast::<Control>();
    added.set_name(name);
    added.set_h_size_flags(SizeFlags::EXPAND_FILL);
    added.set_v_size_flags(SizeFlags::EXPAND_FILL);
    added.set_stretch_ratio(share);
    parent.clone().add_child(&added);
    control
}

fn canvas(mut control: Gd<Control>) -> Gd<Control> {
    control.set_clip_contents(true);
    control.set_focus_mode(FocusMode::CLICK);
    control.set_custom_minimum_size(Vector2::new(scaled(120.0), scaled(100.0)));
    control
}
