//! The lines and handles of a gizmo, in world space.

use godot::prelude::*;
use stealth_core::Vec3;

use super::handle::{Handle, Track, turned};
use super::subject::{Dial, Doorway, Kind, Sector, Subject};
use crate::engine::{Dim2, Geometry};

const SIGHT: Color = Color::from_rgb(1.0, 0.82, 0.3);
const EXTRA_SIGHT: Color = Color::from_rgb(1.0, 0.58, 0.3);
const CLOSE: Color = Color::from_rgb(1.0, 0.4, 0.4);
const SOUND: Color = Color::from_rgb(0.4, 0.78, 1.0);
const ROUTE: Color = Color::from_rgb(0.45, 1.0, 0.65);
const PROP: Color = Color::from_rgb(0.8, 0.6, 1.0);
const DEGREES_PER_LINE: f32 = 4.0;

#[derive(Default)]
pub struct Figure {
    /// Pairs of points.
    pub strokes: Vec<(Color, Vec<Vec3>)>,
    /// Pairs of points that select the node when clicked. Its large shapes would steal clicks meant for the level.
    pub marker: Vec<Vec3>,
    pub handles: Vec<Handle>,
}

impl Figure {
    /// A node that is not selected shows only where it looks and walks.
    pub fn new(subject: &Subject, selected: bool) -> Figure {
        let mut pen = Pen { subject, figure: Figure::default(), alpha: if selected { 1.0 } else { 0.6 } };
        pen.marker();
        pen.route();
        subject.door.iter().for_each(|door| pen.doorway(door));
        if !selected {
            subject.sectors.iter().take(1).for_each(|sector| pen.fan(sector, SIGHT));
            return pen.figure;
        }
        for (index, sector) in subject.sectors.iter().enumerate() {
            pen.sector(sector, if index == 0 { SIGHT } else { EXTRA_SIGHT });
        }
        subject.close.iter().for_each(|dial| pen.ring(dial, CLOSE, -135.0));
        subject.sound.iter().for_each(|dial| pen.ring(dial, SOUND, 135.0));
        pen.figure
    }
}

struct Pen<'a> {
    subject: &'a Subject,
    figure: Figure,
    alpha: f32,
}

impl Pen<'_> {
    fn metre(&self) -> f32 {
        if self.subject.flat { Dim2::metre() } else { 1.0 }
    }

    fn line(&mut self, colour: Color, points: impl IntoIterator<Item = Vec3>) {
        let points: Vec<Vec3> = points.into_iter().collect();
        let colour = colour.with_alpha(colour.a * self.alpha);
        let pairs = points.windows(2).flatten().copied();
        match self.figure.strokes.iter_mut().find(|stroke| stroke.0 == colour) {
            Some(stroke) => stroke.1.extend(pairs),
            None => self.figure.strokes.push((colour, pairs.collect())),
        }
    }

    /// A line through `at` each angle from edge to edge of `degrees`.
    fn arc(&mut self, colour: Color, degrees: f32, at: impl Fn(f32) -> Vec3) {
        let (degrees, origin) = (degrees.min(360.0), self.subject.eye.origin);
        let lines = (degrees / DEGREES_PER_LINE).ceil().max(1.0);
        self.line(colour, (0..=lines as usize).map(|index| origin + at(degrees * (index as f32 / lines - 0.5))));
    }

    /// The zone's outline in the plane of its forward axis and `side`.
    fn wedge(&mut self, colour: Color, side: Vec3, radius: f32, degrees: f32) {
        let eye = self.subject.eye;
        let at = |angle| turned(eye.forward, side, angle) * radius;
        self.arc(colour, degrees, at);
        if degrees < 360.0 {
            self.line(colour, [eye.origin + at(-degrees / 2.0), eye.origin, eye.origin + at(degrees / 2.0)]);
        }
    }

    fn fan(&mut self, sector: &Sector, colour: Color) {
        self.wedge(colour, self.subject.eye.right(), sector.distance.value, sector.angle.value);
    }

    fn sector(&mut self, sector: &Sector, colour: Color) {
        let (eye, radius, angle) = (self.subject.eye, sector.distance.value, sector.angle.value.min(360.0));
        self.fan(sector, colour);
        self.distance_handle(&sector.distance, eye.forward);
        self.angle_handle(&sector.angle, eye.right(), radius, 360);
        if self.subject.flat {
            return;
        }
        let faint = colour.with_alpha(0.35);
        let Some(vertical) = &sector.vertical else {
            self.wedge(faint, eye.up, radius, angle);
            return self.arc(faint, 360.0, |roll| {
                turned(eye.forward, turned(eye.up, eye.right(), roll), angle / 2.0) * radius
            });
        };
        let height = vertical.value.min(180.0);
        let at = |yaw, pitch| turned(turned(eye.forward, eye.right(), yaw), eye.up, pitch) * radius;
        self.wedge(faint, eye.up, radius, height);
        for sign in [-0.5, 0.5] {
            self.arc(faint, angle, |yaw| at(yaw, height * sign));
            self.arc(faint, height, |pitch| at(angle * sign, pitch));
        }
        self.angle_handle(vertical, eye.up, radius, 180);
    }

    /// A level circle, with its handle at a bearing that keeps it clear of the zones' handles.
    fn ring(&mut self, dial: &Dial, colour: Color, bearing: f32) {
        let ahead = self.subject.eye.forward.with_y(0.0).normalize_or(Vec3::NEG_Z);
        let side = ahead.cross(Vec3::Y);
        self.arc(colour, 360.0, |angle| turned(ahead, side, angle) * dial.value);
        if self.subject.kind == Kind::Noise && !self.subject.flat {
            for axis in [ahead, side] {
                self.arc(colour.with_alpha(0.35), 360.0, |angle| turned(axis, Vec3::Y, angle) * dial.value);
            }
        }
        self.distance_handle(dial, turned(ahead, side, bearing));
    }

    fn distance_handle(&mut self, dial: &Dial, direction: Vec3) {
        let track = Track::Distance { direction, steps: if self.subject.flat { 1.0 } else { 20.0 } };
        self.figure.handles.push(Handle { dial: dial.clone(), origin: self.subject.eye.origin, track });
    }

    fn angle_handle(&mut self, dial: &Dial, side: Vec3, radius: f32, widest: u16) {
        let track = Track::Angle { ahead: self.subject.eye.forward, side, radius, widest };
        self.figure.handles.push(Handle { dial: dial.clone(), origin: self.subject.eye.origin, track });
    }

    fn marker(&mut self) {
        let (eye, size) = (self.subject.eye, 0.2 * self.metre());
        let (colour, tip) = match self.subject.kind {
            Kind::Guard | Kind::Cone => (SIGHT, 1.0),
            Kind::Noise => (SOUND, 1.0),
            Kind::Door => (PROP, 1.0),
            // Its tip is where the occupant comes out.
            Kind::HidingSpot => (PROP, 3.5),
            Kind::Waypoint => (ROUTE, if self.subject.points_the_way { 4.0 } else { 1.0 }),
        };
        let (ahead, side) = (eye.forward * size, eye.right() * size);
        let diamond = [ahead * tip, side, -ahead, -side, ahead * tip].map(|offset| eye.origin + offset);
        self.line(colour, diamond);
        self.figure.marker = diamond.windows(2).flatten().copied().collect();
    }

    /// The opening, the way through it, and the ground that the leaf sweeps.
    fn doorway(&mut self, door: &Doorway) {
        let (eye, colour) = (self.subject.eye, if door.is_locked { CLOSE } else { PROP });
        let (half, way) = (eye.right() * door.width / 2.0, eye.forward * self.metre());
        let up = Vec3::Y * if self.subject.flat { 0.0 } else { 2.0 };
        self.line(colour, [-half, half, half + up, up - half, -half].map(|offset| eye.origin + offset));
        self.line(colour, [eye.origin - way, eye.origin + way]);
        for way in [way, -way] {
            let barb = eye.right() * 0.15 * self.metre();
            self.line(colour, [0.8 * way + barb, way, 0.8 * way - barb].map(|offset| eye.origin + offset));
        }
        if let Some((hinge, [from, to])) = door.swing {
            let (hinge, shut) = (hinge.with_y(eye.origin.y), (eye.origin - hinge).with_y(0.0).normalize_or_zero());
            let at = |step: u8| {
                hinge + turned(shut, Vec3::Y.cross(shut), from + (to - from) * f32::from(step) / 24.0) * door.width
            };
            self.line(colour.with_alpha(0.5), [hinge].into_iter().chain((0..=24).map(at)).chain([hinge]));
        }
    }

    fn route(&mut self) {
        let size = 0.25 * self.metre();
        // Clear of the floor that waypoints usually lie on.
        let lift = Vec3::Y * if self.subject.flat { 0.0 } else { 0.05 };
        let stops: Vec<Vec3> = self.subject.route.iter().map(|stop| *stop + lift).collect();
        for (index, &from) in stops.iter().enumerate() {
            self.line(ROUTE, (0..=12).map(|step| from + turned(Vec3::X, Vec3::Z, step as f32 * 30.0) * size / 2.0));
            let Some(&to) = stops.get(index + 1).or(stops.first().filter(|_| self.subject.is_loop)) else { continue };
            let Some(ahead) = (to - from).try_normalize() else { continue };
            let (tip, side) = (from.lerp(to, 0.55), ahead.cross(Vec3::Y) * size * 0.7);
            self.line(ROUTE, [from, to]);
            self.line(ROUTE, [tip - ahead * size + side, tip, tip - ahead * size - side]);
        }
    }
}
