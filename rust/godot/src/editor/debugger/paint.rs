//! The tab's colours, and drawing on a control. The plot and the picture are dark in every editor theme.

use godot::classes::{Control, Font};
use godot::prelude::*;
use stealth_core::host::recording::Event;
use stealth_core::suspicion::State;

use crate::editor::base::widgets::scaled;

pub const BACKGROUND: Color = Color::from_rgb(0.09, 0.1, 0.12);
pub const TEXT: Color = Color::from_rgb(0.8, 0.82, 0.86);
pub const FAINT: Color = Color::from_rgb(0.45, 0.48, 0.54);
pub const SEEN: Color = Color::from_rgb(0.3, 0.95, 0.4);
pub const NOISE: Color = Color::from_rgb(1.0, 0.85, 0.3);
pub const PATH: Color = Color::from_rgb(0.4, 0.8, 1.0);
pub const DOOR: Color = Color::from_rgb(0.8, 0.58, 0.36);
pub const REPORT: Color = Color::from_rgb(0.9, 0.5, 1.0);
pub const BLOCKED: Color = Color::from_rgb(1.0, 0.3, 0.25);
pub const SEARCH: Color = Color::from_rgb(1.0, 0.55, 0.1);

pub fn of_level(level: State) -> Color {
    [Color::from_rgb(0.45, 0.7, 0.6), NOISE, SEARCH, BLOCKED][level as usize]
}

pub fn of_state(state: &str) -> Color {
    match state {
        "patrol" | "unaware" | "watching" => of_level(State::Unaware),
        "alert" => of_level(State::Alert),
        "search" | "searching" => of_level(State::Searching),
        "chase" => of_level(State::Chase),
        "return" => PATH,
        "off" | "idle" => FAINT,
        _ => REPORT,
    }
}

/// `None` for a mark that the plot's bands show.
pub fn of_mark(event: &Event) -> Option<Color> {
    Some(match event {
        Event::Saw(_) => SEEN,
        Event::Lost(_) => SEEN.darkened(0.45),
        Event::Heard { .. } => NOISE,
        Event::Found { .. } => SEARCH,
        Event::CallStarted | Event::Called(_) | Event::Told { .. } => REPORT,
        Event::Door { .. } | Event::Checked { .. } => DOOR,
        Event::Blocked { .. } | Event::Caught { .. } => BLOCKED,
        Event::Loaded | Event::Reset => TEXT,
        Event::Meter { .. } | Event::State { .. } | Event::Switched(_) => return None,
    })
}

/// Valid while the control draws itself. Widths and radii are at the editor's scale, and what is not finite is left out.
pub struct Painter {
    pub control: Gd<Control>,
    font: Option<Gd<Font>>,
    font_size: i32,
}

impl Painter {
    pub fn new(control: Gd<Control>) -> Painter {
        let mut painter = Painter { font: control.get_theme_default_font(), font_size: scaled(12.0) as i32, control };
        painter.rect(Vector2::ZERO, painter.control.get_size(), BACKGROUND);
        painter
    }

    pub fn rect(&mut self, from: Vector2, to: Vector2, color: Color) {
        if from.is_finite() && to.is_finite() {
            self.control.draw_rect(Rect2::from_position_end(from, to).abs(), color);
        }
    }

    /// Each pair of points is a line.
    pub fn lines(&mut self, ends: impl IntoIterator<Item = [Vector2; 2]>, width: f32, color: Color) {
        let points: PackedVector2Array = ends.into_iter().filter(|[a, b]| (*a + *b).is_finite()).flatten().collect();
        if !points.is_empty() {
            self.control.draw_multiline_ex(&points, color).width(scaled(width)).done();
        }
    }

    pub fn polyline(&mut self, points: &[Vector2], width: f32, color: Color) {
        self.lines(points.windows(2).map(|pair| [pair[0], pair[1]]), width, color);
    }

    pub fn triangle(&mut self, corners: [Vector2; 3], color: Color) {
        if corners.iter().all(|corner| corner.is_finite()) {
            let (corners, colors) = (PackedVector2Array::from(corners), PackedColorArray::from([color; 3]));
            self.control.draw_primitive(&corners, &colors, &PackedVector2Array::new());
        }
    }

    pub fn circle(&mut self, centre: Vector2, radius: f32, is_filled: bool, color: Color) {
        if centre.is_finite() {
            let width = if is_filled { -1.0 } else { scaled(1.5) };
            self.control
                .draw_circle_ex(centre, scaled(radius), color)
                .filled(is_filled)
                .width(width)
                .antialiased(true)
                .done();
        }
    }

    pub fn text_width(&self, text: &str) -> f32 {
        self.font.as_ref().map_or(0.0, |font| font.get_string_size_ex(text).font_size(self.font_size).done().x)
    }

    /// `at` is the left end of its baseline.
    pub fn text(&mut self, at: Vector2, text: &str, color: Color) {
        if let Some(font) = self.font.as_ref().filter(|_| at.is_finite()) {
            self.control.draw_string_ex(font, at.round(), text).font_size(self.font_size).modulate(color).done();
        }
    }

    /// Says why there is nothing to show.
    pub fn notice(&mut self, text: &str) {
        let at = self.control.get_size() / 2.0 - Vector2::new(self.text_width(text) / 2.0, 0.0);
        self.text(at, text, FAINT);
    }
}
