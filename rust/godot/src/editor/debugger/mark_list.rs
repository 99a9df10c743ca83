//! The picked guard's marks in words.

use godot::classes::{GradientTexture2D, ItemList};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::host::recording::{Event, History, clock};

use super::paint;
use super::view::View;
use crate::editor::base::widgets::scaled;

/// It lists so many on each side of the moment that is shown, and moves on by this many at a time.
const PAGE: usize = 150;

pub struct MarkList {
    list: Gd<ItemList>,
    swatch: Gd<GradientTexture2D>,
    /// Whose marks are listed, and the time of each.
    guard: Id,
    times: Vec<f64>,
    /// The row that the user has picked among those of one moment.
    chosen: Option<usize>,
}

impl MarkList {
    pub fn new(list: Gd<ItemList>) -> MarkList {
        let (mut swatch, mut white) = (GradientTexture2D::new_gd(), godot::classes::Gradient::new_gd());
        white.set_color(0, Color::WHITE);
        swatch.set_gradient(&white);
        swatch.set_width(scaled(8.0) as i32);
        swatch.set_height(scaled(8.0) as i32);
        MarkList { list, swatch, guard: Id::NONE, times: Vec::new(), chosen: None }
    }

    /// The time of the row that has just been picked.
    pub fn choose(&mut self) -> Option<f64> {
        self.chosen = self.list.get_selected_items().get(0).map(|row| row as usize);
        self.times.get(self.chosen?).copied()
    }

    pub fn refresh(&mut self, view: &View) {
        let (history, now) = (view.history(), view.time());
        let marks: Vec<_> =
            history.iter().flat_map(|it| it.marks.between(view.timeline().start(), f64::INFINITY)).collect();
        let page = marks.partition_point(|(time, _)| *time <= now) / PAGE;
        let marks = &marks[page.saturating_sub(1) * PAGE..marks.len().min((page + 2) * PAGE)];
        let is_same_guard = std::mem::replace(&mut self.guard, view.picked) == view.picked;
        if !is_same_guard || !marks.iter().map(|(time, _)| time).take(self.times.len()).eq(&self.times) {
            self.list.clear();
            (self.times, self.chosen) = Default::default();
        }
        for ((time, event), history) in marks[self.times.len()..].iter().zip(history.into_iter().cycle()) {
            let text = line(history, *time, event);
            let row = self.list.add_item_ex(&text).icon(&self.swatch).done();
            self.list.set_item_icon_modulate(row, paint::of_mark(event).unwrap_or(paint::FAINT));
            self.times.push(*time);
        }
        let chosen = self.chosen.filter(|row| self.times.get(*row) == Some(&now));
        match chosen.or(self.times.partition_point(|time| *time <= now).checked_sub(1)).map(|row| row as i32) {
            Some(row) if !self.list.is_selected(row) => {
                self.list.select(row);
                self.list.ensure_current_is_visible();
            }
            Some(_) => {}
            None => self.list.deselect_all(),
        }
    }
}

/// A mark as the list and the plot's tooltip word it.
pub fn line(history: &History, time: f64, event: &Event) -> String {
    format!("{}  {}", clock(time), history.describe(time, event))
}
