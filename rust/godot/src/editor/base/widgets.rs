//! The controls of the dock and of the debugger's tab. Each has a name, and each button sends its name to its owner.

use godot::classes::control::SizeFlags;
use godot::classes::object::ConnectFlags;
use godot::classes::text_server::{AutowrapMode, OverrunBehavior};
use godot::classes::{
    BoxContainer, Button, CheckBox, Control, EditorInterface, HBoxContainer, Label, OptionButton, SpinBox,
    VBoxContainer,
};
use godot::prelude::*;

use super::editor_icon;

/// Fills a container with controls.
#[derive(Clone)]
pub struct Panel {
    pub container: Gd<BoxContainer>,
    /// The owner's method that takes the name of what happened. It is no closure, since one of those that outlived the
    /// library would crash the editor.
    listener: Callable,
}

impl Panel {
    pub fn new(listener: Callable) -> Panel {
        Panel { container: VBoxContainer::new_alloc().upcast(), listener }
    }

    pub fn add<T: Inherits<Control>>(&self, name: &str, control: Gd<T>) -> Gd<T> {
        let mut added = control.clone().upcast::<Control>();
        added.set_name(name);
        added.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.container.clone().add_child(&added);
        control
    }

    /// Adds a control that takes the height that is left, and at least `height`.
    pub fn fill<T: Inherits<Control>>(&self, name: &str, control: Gd<T>, height: f32) -> Gd<T> {
        let mut added = self.add(name, control.clone()).upcast::<Control>();
        added.set_v_size_flags(SizeFlags::EXPAND_FILL);
        added.set_custom_minimum_size(Vector2::new(0.0, scaled(height)));
        control
    }

    /// Sends `event` to the owner whenever the signal, which has that many arguments, is emitted. It arrives deferred,
    /// so never while the owner is at work.
    pub fn listen<T: Inherits<Object>>(&self, source: &Gd<T>, signal: &str, arguments: usize, event: &str) {
        let bound = self.listener.bind(vslice![event]);
        let callable = if arguments > 0 { bound.unbind(arguments) } else { bound };
        source.clone().upcast::<Object>().connect_flags(signal, &callable, ConnectFlags::DEFERRED);
    }

    pub fn row(&self) -> Panel {
        let row = self.add("Row", HBoxContainer::new_alloc());
        Panel { container: row.upcast(), listener: self.listener.clone() }
    }

    /// A row that starts with a caption.
    pub fn field(&self, caption: &str, tip: &str) -> Panel {
        let row = self.row();
        let mut label = row.add("Caption", Label::new_alloc());
        label.set_text(caption);
        label.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        label.set_tooltip_text(tip);
        label.set_mouse_filter(godot::classes::control::MouseFilter::PASS);
        row
    }

    pub fn heading(&self, text: &str) {
        let mut label = self.add("Heading", Label::new_alloc());
        label.set_text(text);
        label.set_theme_type_variation("HeaderSmall");
        label.set_vertical_alignment(godot::global::VerticalAlignment::BOTTOM);
        label.set_custom_minimum_size(Vector2::new(0.0, scaled(30.0)));
    }

    pub fn paragraph(&self, name: &str, text: &str) -> Gd<Label> {
        let mut label = self.add(name, Label::new_alloc());
        label.set_text(text);
        label.set_autowrap_mode(AutowrapMode::WORD_SMART);
        label.set_custom_minimum_size(Vector2::new(scaled(200.0), 0.0));
        label
    }

    pub fn button(&self, name: &str, text: &str, icon: &str, tip: &str) -> Gd<Button> {
        let mut button = self.add(name, Button::new_alloc());
        button.set_text(text);
        button.set_tooltip_text(tip);
        if !icon.is_empty() {
            button.set_button_icon(editor_icon(icon).as_ref());
        }
        self.listen(&button, "pressed", 0, name);
        button
    }

    pub fn icon_button(&self, name: &str, icon: &str, tip: &str) {
        self.button(name, "", icon, tip).set_h_size_flags(SizeFlags::FILL);
    }

    pub fn check(&self, name: &str, text: &str) -> Gd<CheckBox> {
        let mut check = self.add(name, CheckBox::new_alloc());
        check.set_text(text);
        check
    }

    pub fn choice(&self, name: &str, items: &[&str]) -> Gd<OptionButton> {
        let mut choice = self.add(name, OptionButton::new_alloc());
        choice.set_fit_to_longest_item(false);
        choice.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        items.iter().for_each(|item| choice.add_item(*item));
        self.listen(&choice, "item_selected", 1, name);
        choice
    }

    /// `range` is the least value, the greatest and the step.
    pub fn number(&self, name: &str, value: f64, range: [f64; 3], unit: &str) -> Gd<SpinBox> {
        let mut spin = self.add(name, SpinBox::new_alloc());
        spin.set_min(range[0]);
        spin.set_max(range[1]);
        spin.set_step(range[2]);
        spin.set_value(value);
        spin.set_suffix(unit);
        spin.set_select_all_on_focus(true);
        spin
    }
}

/// Pixels at the editor's scale.
pub fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}

/// Sets a label's text, in the editor's colour for warnings if it is one.
pub fn set_status(label: &mut Gd<Label>, text: &str, is_warning: bool) {
    label.set_text(text);
    match EditorInterface::singleton().get_editor_theme().filter(|_| is_warning) {
        Some(theme) => label.add_theme_color_override("font_color", theme.get_color("warning_color", "Editor")),
        None => label.remove_theme_color_override("font_color"),
    }
}
