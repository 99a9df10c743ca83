//! Suspicion over time, with the thresholds, a band for each state and a row of marks.

use godot::classes::Control;
use godot::prelude::*;
use stealth_core::host::recording::{Event, History, Status, clock};
use stealth_core::suspicion::{FULL, State};

use super::paint::{self, Painter};
use super::view::View;
use crate::editor::base::widgets::scaled;

/// The heights of the row of marks, the band of states and the time axis.
const ROW: f32 = 16.0;
const LEFT: f32 = 24.0;
/// How many pixels from a mark the pointer finds it.
const GRAB: f32 = 4.0;

/// Where times and values lie on the control.
pub struct Axes {
    start: f64,
    end: f64,
    /// That of the curve. The marks are above it, and the states and the times below.
    area: Rect2,
}

impl Axes {
    pub fn of(view: &View, control: &Gd<Control>) -> Axes {
        let ((start, end), corner) = (view.range(), Vector2::new(scaled(LEFT), scaled(ROW)));
        let size = control.get_size() - corner - Vector2::new(scaled(8.0), scaled(2.0 * ROW));
        Axes { start, end, area: Rect2::new(corner, size.coord_max(Vector2::ONE)) }
    }

    fn x(&self, time: f64) -> f32 {
        self.area.position.x + ((time - self.start) / (self.end - self.start)) as f32 * self.area.size.x
    }

    fn y(&self, suspicion: f32) -> f32 {
        self.area.end().y - suspicion / FULL as f32 * self.area.size.y
    }

    pub fn time_at(&self, x: f32) -> f64 {
        let share = ((x - self.area.position.x) / self.area.size.x).clamp(0.0, 1.0);
        self.start + f64::from(share) * (self.end - self.start)
    }

    /// The marks under the pointer, if that is on their row.
    pub fn marks_at<'a>(&self, history: &'a History, point: Vector2) -> impl Iterator<Item = &'a (f64, Event)> {
        let [start, end] = [-GRAB, GRAB].map(|offset| self.time_at(point.x + scaled(offset)));
        let is_on_row = point.y <= self.area.position.y;
        history.marks.between(start, end).filter(move |(_, event)| is_on_row && paint::of_mark(event).is_some())
    }
}

pub fn draw(view: &View, control: Gd<Control>) {
    let (axes, mut painter) = (Axes::of(view, &control), Painter::new(control));
    let Some(history) = view.history() else { return painter.notice("Pick a guard") };
    let (Rect2 { position: top_left, .. }, corner) = (axes.area, axes.area.end());
    let (start, end) = (axes.start.max(history.span().0), axes.end.min(view.timeline().end()).min(history.span().1));
    for (from, to, level) in runs(history, start, end, |status| status.level.filter(|_| status.is_on)) {
        let color = level.filter(|level| *level != State::Unaware).map(|level| paint::of_level(level).with_alpha(0.16));
        color.inspect(|color| {
            painter.rect(Vector2::new(axes.x(from), top_left.y), Vector2::new(axes.x(to), corner.y), *color)
        });
    }
    for (from, to, state) in runs(history, start, end, Status::state_name) {
        let (left, right, bottom) = (axes.x(from), axes.x(to), corner.y + scaled(ROW));
        let color = paint::of_state(state).darkened(0.35);
        painter.rect(Vector2::new(left, corner.y + 2.0), Vector2::new(right.max(left + 1.0), bottom), color);
        if painter.text_width(state) + scaled(4.0) < right - left {
            painter.text(Vector2::new(left + scaled(2.0), bottom - scaled(3.0)), state, Color::WHITE);
        }
    }
    draw_times(&mut painter, &axes);

    let thresholds = history.profile_near(view.time()).and_then(|profile| profile.thresholds);
    for (value, level) in thresholds.into_iter().flatten().zip(&State::ALL[1..]) {
        let (y, color) = (axes.y(value), paint::of_level(*level));
        painter.lines([[Vector2::new(top_left.x, y), Vector2::new(corner.x, y)]], 1.0, color.with_alpha(0.5));
        painter.text(Vector2::new(scaled(3.0), y + scaled(4.0)), &format!("{value:.0}"), color);
    }
    if thresholds.is_some() {
        let point = |(time, suspicion)| Vector2::new(axes.x(time), axes.y(suspicion));
        painter.polyline(&history.suspicion(start, end).into_iter().map(point).collect::<Vec<_>>(), 2.0, Color::WHITE);
    } else {
        painter.notice("It has no SuspicionMeter");
    }

    for (time, color) in history.marks.between(start, end).filter_map(|(time, it)| Some((*time, paint::of_mark(it)?))) {
        let (tip, side) = (Vector2::new(axes.x(time), top_left.y - scaled(2.0)), scaled(4.0));
        painter.triangle([tip, tip + Vector2::new(-side, -2.5 * side), tip + Vector2::new(side, -2.5 * side)], color);
    }
    let x = axes.x(view.time());
    painter.lines([[Vector2::new(x, top_left.y), Vector2::new(x, corner.y + scaled(ROW))]], 1.5, paint::PATH);
}

fn draw_times(painter: &mut Painter, axes: &Axes) {
    let least = (axes.end - axes.start) * f64::from(scaled(50.0) / axes.area.size.x);
    let step = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0].into_iter().find(|step| *step >= least);
    let step = step.unwrap_or((least / 60.0).ceil() * 60.0);
    let times = (0..200).map(|at| ((axes.start / step).ceil() + f64::from(at)) * step);
    for time in times.take_while(|time| *time <= axes.end) {
        let (x, bottom, text) = (axes.x(time), axes.area.end().y, clock(time));
        let text = text.trim_end_matches(".0");
        painter.lines(
            [[Vector2::new(x, axes.area.position.y), Vector2::new(x, bottom)]],
            1.0,
            paint::FAINT.with_alpha(0.2),
        );
        painter.text(
            Vector2::new(x - painter.text_width(text) / 2.0, bottom + scaled(2.0 * ROW - 3.0)),
            text,
            paint::FAINT,
        );
    }
}

/// The stretches of time over which something of the guard's status stays the same.
fn runs<'a, T: PartialEq>(
    history: &'a History,
    start: f64,
    end: f64,
    of: impl Fn(&'a Status) -> T,
) -> Vec<(f64, f64, T)> {
    let mut runs: Vec<(f64, f64, T)> = Vec::new();
    for (time, value) in history.statuses.over(start, end).filter(|_| start <= end).map(|(time, it)| (time, of(it))) {
        if runs.last().is_none_or(|(.., last)| *last != value) {
            runs.last_mut().into_iter().for_each(|(_, until, _)| *until = time);
            runs.push((time, end, value));
        }
    }
    runs
}
