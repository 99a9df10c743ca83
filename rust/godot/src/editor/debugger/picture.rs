//! Draws one moment from above, with the picked guard in the middle.

use godot::classes::Control;
use godot::prelude::*;
use stealth_core::glam::{Vec2, Vec3Swizzles};
use stealth_core::host::recording::{Picture, Sample};

use super::paint::{self, Painter};
use super::view::View;
use crate::editor::base::widgets::scaled;

/// Names are left out where there are more than this many to write.
const MOST_NAMES: usize = 16;

pub fn draw(view: &View, control: Gd<Control>) {
    let (size, mut painter) = (control.get_size(), Painter::new(control));
    let Some(picture) = view.timeline().picture(view.picked, view.time()) else {
        return if view.history().is_some() {
            painter.notice("It was not in the level")
        };
    };
    let Picture { profile, sample, .. } = picture;
    let scale = (size.x * size.y).sqrt() / (1.5 * profile.reach().max(4.0 * profile.metre)) * view.zoom.exp2();
    let pixel = |point: Vec2| size / 2.0 + Vector2::from_array(((point - sample.eye.xz()) * scale).to_array());
    let (eye, status) = (size / 2.0, view.history().and_then(|history| history.statuses.at(view.time())));
    let color = paint::of_state(status.map_or("", |status| status.state_name()));

    for &(place, likelihood) in &picture.search {
        let half = Vector2::splat(0.4 * profile.metre * scale);
        let color = if likelihood > 0.0 {
            paint::SEARCH.with_alpha(0.1 + 0.5 * likelihood)
        } else {
            paint::FAINT.with_alpha(0.12)
        };
        painter.rect(pixel(place) - half, pixel(place) + half, color);
    }
    for rim in &picture.zones {
        let rim: Vec<Vector2> = rim.iter().copied().map(pixel).collect();
        rim.windows(2).for_each(|pair| painter.triangle([eye, pair[0], pair[1]], color.with_alpha(0.25)));
        painter.polyline(&rim, 1.0, color.with_alpha(0.6));
    }
    painter.lines(picture.low_walls.iter().map(|ends| ends.map(pixel)), 1.0, paint::FAINT);
    painter.lines(picture.walls.iter().map(|ends| ends.map(pixel)), 1.5, paint::TEXT);
    for (ends, is_open) in &picture.doors {
        painter.lines(
            [ends.map(pixel)],
            if *is_open { 1.0 } else { 3.0 },
            paint::DOOR.with_alpha(if *is_open { 0.5 } else { 1.0 }),
        );
    }
    let path: Vec<Vector2> = picture.path.iter().copied().map(pixel).collect();
    painter.polyline(&path, 2.0, paint::PATH);
    path.last().inspect(|end| painter.circle(**end, 3.5, false, paint::PATH));
    picture.noises.iter().for_each(|place| painter.circle(pixel(*place), 9.0, false, paint::NOISE));
    if let Some(focus) = sample.focus.map(|focus| pixel(focus.xz())) {
        let arms = [Vector2::new(1.0, 1.0), Vector2::new(1.0, -1.0)].map(|arm| arm * scaled(6.0));
        painter.lines(arms.map(|arm| [focus - arm, focus + arm]), 2.0, paint::REPORT);
    }
    draw_figures(&mut painter, &picture, &pixel, color);
    draw_scale(&mut painter, &picture, scale);
}

fn draw_figures(painter: &mut Painter, picture: &Picture, pixel: &dyn Fn(Vec2) -> Vector2, color: Color) {
    let (screen, eye) = (Rect2::new(Vector2::ZERO, painter.control.get_size()), pixel(picture.sample.eye.xz()));
    let mut names = Vec::new();
    for sighting in picture.sightings {
        let (width, color) = if sighting.is_visible() { (2.0, paint::SEEN) } else { (1.0, paint::FAINT) };
        painter.lines([[eye, pixel(sighting.position.xz())]], width, color);
    }
    for (other, sample) in picture.others.iter().filter(|(_, it)| screen.contains_point(pixel(it.eye.xz()))) {
        draw_guard(painter, pixel(sample.eye.xz()), sample, paint::FAINT);
        names.push((pixel(sample.eye.xz()), &other.name, paint::FAINT));
    }
    draw_guard(painter, eye, &picture.sample, color);
    for target in picture.targets.iter().filter(|it| screen.contains_point(pixel(it.position.xz()))) {
        let color = if target.is_evidence { paint::SEARCH } else { Color::WHITE };
        painter.circle(pixel(target.position.xz()), 4.0, !target.is_evidence, color);
        names.push((pixel(target.position.xz()), &target.name, color));
    }
    for (at, name, color) in names.iter().filter(|_| names.len() <= MOST_NAMES) {
        painter.text(*at + Vector2::new(7.0, -5.0) * scaled(1.0), name, *color);
    }
}

fn draw_guard(painter: &mut Painter, at: Vector2, sample: &Sample, color: Color) {
    let ahead = Vector2::from_array(sample.facing.normalize_or(Vec2::X).to_array()) * scaled(5.0);
    painter.triangle([at + ahead * 1.5, at - ahead + ahead.orthogonal(), at - ahead - ahead.orthogonal()], color);
}

fn draw_scale(painter: &mut Painter, picture: &Picture, scale: f32) {
    let most = scaled(70.0) / scale;
    let power = 10f32.powf(most.log10().floor());
    let length = [5.0, 2.0].into_iter().map(|times| times * power).find(|it| *it <= most).unwrap_or(power);
    let start = Vector2::new(scaled(6.0), painter.control.get_size().y - scaled(6.0));
    painter.lines([[start, start + Vector2::RIGHT * length * scale]], 2.0, paint::TEXT);
    painter.text(start + Vector2::UP * scaled(4.0), &picture.profile.length(length), paint::TEXT);
}
