//! The table of guards, as they are at the moment that is shown.

use std::cmp::Reverse;

use godot::classes::tree::SelectMode;
use godot::classes::{LineEdit, Tree, TreeItem};
use godot::prelude::*;
use stealth_core::Id;
use stealth_core::host::recording::{History, Profile};

use super::view::View;
use crate::editor::base::widgets::scaled;

/// Each with its least width.
const COLUMNS: [(&str, i32); 5] =
    [("Guard", 80), ("State", 74), ("Suspicion", 76), ("Focus", 100), ("Destination", 100)];
/// More would make the editor slow.
const MOST_ROWS: usize = 300;

pub struct GuardList {
    tree: Gd<Tree>,
    filter: Gd<LineEdit>,
    rows: Vec<(Id, Gd<TreeItem>)>,
}

impl GuardList {
    pub fn new(mut tree: Gd<Tree>, filter: Gd<LineEdit>) -> GuardList {
        tree.set_columns(COLUMNS.len() as i32);
        tree.set_column_titles_visible(true);
        tree.set_hide_root(true);
        tree.set_hide_folding(true);
        tree.set_select_mode(SelectMode::ROW);
        for (column, (title, width)) in (0..).zip(COLUMNS) {
            tree.set_column_title(column, title);
            tree.set_column_title_alignment(column, godot::global::HorizontalAlignment::LEFT);
            // Godot shares out whole pixels for each unit of the ratios, so they must be small.
            tree.set_column_expand_ratio(column, if width < 100 { 1 } else { 2 });
            tree.set_column_clip_content(column, true);
            tree.set_column_custom_minimum_width(column, scaled(width as f32) as i32);
        }
        GuardList { tree, filter, rows: Vec::new() }
    }

    pub fn selected(&self) -> Id {
        let item = self.tree.get_selected();
        self.rows.iter().find(|(_, row)| Some(row) == item.as_ref()).map_or(Id::NONE, |(id, _)| *id)
    }

    /// Gives the number of guards that there is no room for.
    pub fn refresh(&mut self, view: &View) -> usize {
        let (time, filter) = (view.time(), self.filter.get_text().to_string().to_lowercase());
        let fits = |profile: &Profile| filter.is_empty() || profile.path.to_lowercase().contains(&filter);
        let mut guards: Vec<_> = view.timeline().guards(time).filter(|(.., profile)| fits(profile)).collect();
        // Of a guard that restarts have made again and again, one row is enough: the present one, or else the latest.
        let is_absent = |history: &History| history.profile_at(time).is_none();
        guards.sort_by_key(|(id, history, it)| (&it.path, is_absent(history), *id != view.picked, Reverse(*id)));
        guards.dedup_by(|later, first| later.2.path == first.2.path && is_absent(later.1));
        guards.sort_by_key(|(_, history, profile)| (is_absent(history), &profile.name));
        let left_out = guards.drain(guards.len().min(MOST_ROWS)..).count();
        self.tree.set_block_signals(true);
        if !guards.iter().map(|(id, ..)| id).eq(self.rows.iter().map(|(id, _)| id)) {
            self.tree.clear();
            self.tree.create_item();
            self.rows = guards.iter().filter_map(|(id, ..)| Some((*id, self.tree.create_item()?))).collect();
        }
        for ((id, history, profile), (_, row)) in guards.into_iter().zip(&mut self.rows) {
            for (column, text) in (0..).zip(cells(history, profile, time)) {
                row.set_text(column, &text);
                row.set_tooltip_text(column, if column == 0 { &profile.path } else { text.as_str() });
            }
            if (id == view.picked) != row.is_selected(0) {
                if id == view.picked { row.select(0) } else { row.deselect(0) }
            }
        }
        self.tree.set_block_signals(false);
        left_out
    }
}

fn cells(history: &History, profile: &Profile, time: f64) -> [String; 5] {
    let name = profile.name.to_string();
    let now = history.profile_at(time).and(history.statuses.at(time)).zip(history.samples.at(time));
    let Some((status, sample)) = now else {
        return [name, "absent".into(), String::new(), String::new(), String::new()];
    };
    let suspicion = status.level.map(|_| format!("{:.0}", sample.suspicion));
    let destination = history.routes.at(time).and_then(|route| route.destination).map(|place| profile.place(place));
    let [suspicion, focus, destination] = [suspicion, status.focus_name(), destination].map(Option::unwrap_or_default);
    [name, status.state_name().into(), suspicion, focus, destination]
}
