//! Tries jumps, drops and ladders.

use glam::{Vec2, Vec3Swizzles};

use super::{Agility, Flight, Platformer};

/// Metres by which the feet pass over a ledge.
const CLEARANCE: f32 = 0.15;
/// The straight pieces in which the way up, and the way down, are tried.
const CHORDS: usize = 4;

impl Agility {
    /// Seconds in the air, for a jump that rises by `apex` and ends `rise` above its start.
    fn air_time(&self, apex: f32, rise: f32) -> f32 {
        self.fall_time(apex) + self.fall_time(apex - rise)
    }

    fn fall_time(&self, height: f32) -> f32 {
        (2.0 * height.max(0.0) / self.gravity).sqrt()
    }

    fn highest(&self) -> f32 {
        self.jump_height + CLEARANCE * self.unit
    }

    /// How far a jump carries that ends `rise` above its start.
    pub(super) fn reach(&self, rise: f32) -> f32 {
        if self.jump_height > 0.0 { self.speed * self.air_time(self.highest(), rise) } else { 0.0 }
    }

    pub(super) fn allows(&self, rise: f32) -> bool {
        let slack = 2.0 * self.hover().y;
        self.gravity > 0.0 && (-self.max_drop.max(self.step_height) - slack..=self.jump_height + slack).contains(&rise)
    }

    /// `None` if it would have to go too fast. With `waits`, it rises to the ledge before it moves toward it.
    fn arc(&self, from: Vec2, bend: Vec2, to: Vec2, apex: f32, waits: bool) -> Option<Flight> {
        let (rise, hover) = (to.y - bend.y, self.hover());
        let (air_time, up_time) = (self.air_time(apex, rise), self.fall_time(apex));
        let delay = if waits {
            up_time - self.fall_time(apex - if rise > self.step_height { rise } else { 0.8 * apex })
        } else {
            0.0
        };
        let [from, bend, to] = [from, bend, to].map(|point| (point + hover).extend(0.0));
        let run_time = if from == bend { 0.0 } else { from.distance(bend) / self.speed };
        let launch = self.gravity * up_time;
        ((to.x - bend.x).abs() <= self.speed * (air_time - delay) && (run_time + air_time).is_finite())
            .then_some(Flight { from, bend, to, run_time, air_time, delay, launch, is_ladder: false, time: 0.0 })
    }
}

impl Platformer<'_> {
    /// The gentlest jump or drop between two places on the floor, if the body can make one.
    pub fn leap(&mut self, from: Vec2, to: Vec2) -> Option<Flight> {
        let (agility, offset) = (self.agility, to - from);
        agility.allows(offset.y).then_some(())?;
        if offset.y < 0.0 && offset.x.abs() <= agility.stride() && self.passes_floor(from) {
            let below = from - Vec2::Y * agility.sink;
            let fall = agility.arc(from, from, to, 0.0, false);
            if fall.is_some() && self.is_clear([below, to + agility.hover()].into_iter()) {
                return fall;
            }
        }
        let is_step_off = offset.y < 0.0 && offset.x.abs() <= agility.half_width + 3.0 * agility.stride();
        let drops = [0.25, 0.5, 0.75, 1.0].into_iter().filter(|_| is_step_off);
        let drops = drops.filter_map(|share| agility.arc(from, from + Vec2::X * share * offset.x, to, 0.0, false));
        let lowest = (offset.y.max(0.0) + 2.0 * CLEARANCE * agility.unit).min(agility.highest());
        let apexes = [0.0, 0.33, 0.67, 1.0].map(|share| lowest + share * (agility.highest() - lowest));
        let count = if agility.jump_height == 0.0 {
            0
        } else if lowest == agility.highest() {
            1
        } else {
            4
        };
        let jumps = apexes.into_iter().take(count).flat_map(|apex| [(apex, false), (apex, true)]);
        let jumps = jumps.filter_map(|(apex, waits)| agility.arc(from, from, to, apex, waits));
        drops.chain(jumps).find(|flight| self.can_fly(flight))
    }

    /// Whether the floor is still there.
    pub fn can_land(&mut self, feet: Vec2) -> bool {
        self.fall(feet + self.agility.hover(), 0.2 * self.agility.unit).is_some()
    }

    /// Whether it can set off. On a ladder it waits behind whoever is in the way.
    pub fn is_free(&mut self, flight: &Flight) -> bool {
        let falls_through = flight.launch == 0.0 && flight.bend.y > flight.to.y && self.is_on_one_way(flight.bend.xy());
        flight.is_ladder || falls_through || self.can_fly(&Flight { from: flight.bend, ..*flight })
    }

    /// Whether the body stands on a one-way platform that it could drop through.
    pub fn is_on_one_way(&mut self, feet: Vec2) -> bool {
        let hover = self.agility.hover();
        self.fall(feet + hover, 4.0 * hover.y).is_some() && self.passes_floor(feet)
    }

    /// Whether nothing is in the way of a jump or a drop.
    fn can_fly(&mut self, flight: &Flight) -> bool {
        let top = flight.launch / self.agility.gravity;
        let parts = [0.0, flight.delay, top, flight.air_time];
        let times = parts.windows(2).filter(|part| part[1] > part[0]).flat_map(|part| {
            (1..=CHORDS).map(|at| flight.run_time + part[0] + (part[1] - part[0]) * at as f32 / CHORDS as f32)
        });
        self.is_clear([0.0, flight.run_time].into_iter().chain(times).map(|time| flight.at(time).xy()))
    }

    /// Whether the body gets along a line of points. It may brush against something.
    fn is_clear(&mut self, mut points: impl Iterator<Item = Vec2>) -> bool {
        let (slack, mut from) = (1.5 * self.agility.hover().y, points.next().unwrap_or_default());
        points.all(|to| {
            let (start, motion) = (from, to - std::mem::replace(&mut from, to));
            motion == Vec2::ZERO || self.sweep(start, motion).is_none_or(|hit| hit.travel.distance(motion) <= slack)
        })
    }

    /// Whether what the body stands on is a one-way platform, with room below.
    fn passes_floor(&mut self, feet: Vec2) -> bool {
        let down = Vec2::NEG_Y * self.agility.sink;
        self.sweep(feet + down, down).is_none() && self.sweep(feet + 2.0 * down, 0.1 * down).is_none()
    }

    /// Where the body lands if it goes down through its floor. At the very end of that, it steps off instead.
    pub(super) fn fall_through(&mut self, feet: Vec2) -> Option<Vec2> {
        let Agility { max_drop, sink, .. } = self.agility;
        (max_drop > sink && self.passes_floor(feet) && self.is_firm(feet))
            .then(|| self.fall(feet - Vec2::Y * sink, max_drop))?
    }

    /// The way along a navigation link: straight if that is free, and else up before it goes across.
    pub fn ladder(&mut self, from: Vec2, to: Vec2) -> Flight {
        let [from, to] = [from, to].map(|end| end + self.agility.hover());
        let [low, high] = if from.y < to.y { [from, to] } else { [to, from] };
        let bend = if self.is_clear([low, high].into_iter()) { from } else { low.with_y(high.y) };
        Flight::ladder(from.extend(0.0), bend.extend(0.0), to.extend(0.0))
    }

    /// Adds the way from where the body is to where a jump or a drop starts. `None` if that is far.
    pub fn set_off(&self, mut flight: Flight, feet: Vec2) -> Option<Flight> {
        let from = (feet + self.agility.hover()).extend(0.0);
        (from.distance(flight.from) < 0.6 * self.agility.unit).then_some(())?;
        (flight.from, flight.run_time) = (from, from.distance(flight.bend) / self.agility.speed.max(self.agility.unit));
        Some(flight)
    }
}
