//! One guard: its settings, what it remembers, and what it has to announce.

mod disguise;
mod focus;
mod integrate;
mod memory;
mod schedule;
mod settings;
mod stimulus;
mod suspects;

use glam::Vec3;
use smallvec::SmallVec;

use crate::hearing::Repeats;
use crate::occluders::{Occluders, Ray};
use crate::sight::{self, View};
use crate::suspicion::Meter;
use crate::{Id, Pose, Target};
pub use focus::{Cause, Focus};
use memory::Memory;
pub use memory::Track;
use schedule::Schedule;
pub use settings::GuardSettings;
use stimulus::Attention;
pub(crate) use stimulus::Stimulus;
pub(crate) use suspects::Suspects;

/// Whether a guard takes part in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Active,
    /// Time stands still for it: it keeps seeing what it saw.
    Paused,
    /// It loses sight of everything and keeps its memory.
    Off,
}

/// A change of sight that the host has yet to announce. Each `Spotted` is followed by exactly one `Lost`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SightNotice {
    Spotted(Id),
    Lost { target: Id, last_known: Vec3 },
}

type Blockers = SmallVec<[(Id, Id); 4]>;

/// Senses, memory and, if it has a meter, suspicion.
// In the order written, so that what every tick reads shares a few cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Guard {
    pub(crate) eye: Pose,
    pub(crate) status: Status,
    /// False only if a tick without a sighting would change nothing.
    pub(crate) stirred: bool,
    pub(crate) sees_focus: bool,
    pub(crate) schedule: Schedule,
    /// The view of `settings` at the world's sight scale, unless that is 1.
    scaled_view: Option<Box<View>>,
    pub(crate) settings: GuardSettings,
    pub(crate) meter: Option<Meter>,
    pub(crate) memory: Memory,
    pub(crate) focus: Option<Focus>,
    pub(crate) stimuli: u32,
    attention: Attention,
    pub(crate) last_noise: Option<Vec3>,
    pub(crate) repeats: Repeats,
    pub(crate) caught: Id,
    /// Where its body is, if it has one.
    feet: Option<Vec3>,
    /// A look too large for one tick's budget goes on with the targets after this one.
    pub(crate) resume_after: Id,
    /// Pairs of a target and what hid it at the last look, if the world records them.
    pub(crate) blockers: Option<Box<Blockers>>,
    sight_scale: f32,
    pub(crate) suspects: Option<Box<Suspects>>,
    pub(crate) unmasked: disguise::Unmasked,
    /// Whether a report has named its focus since the last tick.
    was_told: bool,
    /// It has found a body. That, or an alarm, keeps it as keen as a search does.
    pub(crate) is_wary: bool,
    pub(crate) is_alarmed: bool,
    /// Whether the evidence that it found last was a body.
    pub(crate) found_body: bool,
}

impl Default for Guard {
    fn default() -> Self {
        Guard::new(GuardSettings::default())
    }
}

impl Guard {
    pub fn new(settings: GuardSettings) -> Guard {
        Guard {
            eye: Pose::default(),
            status: Status::Active,
            stirred: false,
            sees_focus: false,
            schedule: Schedule::default(),
            scaled_view: None,
            settings,
            meter: None,
            memory: Memory::default(),
            focus: None,
            stimuli: 0,
            attention: Attention::default(),
            last_noise: None,
            repeats: Repeats::default(),
            caught: Id::NONE,
            feet: None,
            resume_after: Id::NONE,
            blockers: None,
            sight_scale: 1.0,
            suspects: None,
            unmasked: Vec::new(),
            was_told: false,
            is_wary: false,
            is_alarmed: false,
            found_body: false,
        }
    }

    pub fn settings(&self) -> &GuardSettings {
        &self.settings
    }

    /// Changes settings. They count from the next tick.
    pub fn configure(&mut self, change: impl FnOnce(&mut GuardSettings)) {
        let interval = self.settings.update_interval;
        change(&mut self.settings);
        if self.settings.update_interval != interval {
            self.schedule.hurry();
        }
        self.set_sight_scale(self.sight_scale);
    }

    pub(crate) fn set_sight_scale(&mut self, scale: f32) {
        self.sight_scale = scale;
        match &mut self.scaled_view {
            _ if scale == 1.0 => self.scaled_view = None,
            view => **view.get_or_insert_default() = self.settings.view.scaled(scale),
        }
    }

    /// Its view, at the world's sight scale.
    #[inline]
    pub fn view(&self) -> &View {
        self.scaled_view.as_deref().unwrap_or(&self.settings.view)
    }

    pub fn eye(&self) -> Pose {
        self.eye
    }

    #[inline]
    pub fn set_eye(&mut self, eye: Pose) {
        self.eye = eye;
    }

    /// Where its body is, for catching. Without one the eye stands in.
    pub fn set_feet(&mut self, feet: Option<Vec3>) {
        self.feet = feet;
    }

    pub fn status(&self) -> Status {
        self.status
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    pub fn set_status(&mut self, status: Status) {
        if status == Status::Off && self.status != Status::Off {
            self.lose_sight(|_| true);
            self.meter.iter_mut().for_each(|meter| meter.catch_due = false);
            self.schedule.hurry();
        }
        self.schedule.due &= status == Status::Active;
        self.status = status;
    }

    /// Waits again for the world's collision before it looks, as on entering a level.
    pub fn warm_up(&mut self) {
        self.schedule.restart();
    }

    /// Whether it has yet to take its first look.
    #[inline]
    pub fn is_warming_up(&self) -> bool {
        self.schedule.warm_up > 0 && self.is_active()
    }

    /// Whether it sees a target that has not been announced.
    #[inline]
    pub fn has_new_sighting(&self) -> bool {
        self.tracks().any(|track| !track.announced)
    }

    /// Lets `delta` seconds pass on its schedule, and tells whether it will look this tick. Only then need the host
    /// update its eye.
    #[inline]
    pub fn advance(&mut self, delta: f32) -> bool {
        if self.is_active() {
            self.schedule.advance(delta, self.settings.update_interval);
        }
        self.schedule.due
    }

    /// Makes it look this tick, whatever its interval, unless it is still warming up.
    pub fn look_now(&mut self) {
        self.schedule.due = self.is_active() && self.schedule.warm_up == 0;
    }

    pub fn meter(&self) -> Option<&Meter> {
        self.meter.as_ref()
    }

    pub fn meter_mut(&mut self) -> Option<&mut Meter> {
        self.stirred = true;
        self.meter.as_mut()
    }

    /// Gives it a meter, or takes it away, and returns the one that it had.
    pub fn replace_meter(&mut self, meter: Option<Meter>) -> Option<Meter> {
        (self.stirred, self.suspects) = (true, None);
        std::mem::replace(&mut self.meter, meter)
    }

    /// The targets that it sees, in order of id.
    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.memory.current.iter().filter(|track| track.seen)
    }

    /// What it knows of a target that it sees.
    pub fn track(&self, target: Id) -> Option<&Track> {
        self.memory.get(target).filter(|track| track.seen)
    }

    pub fn last_known_position(&self, target: Id) -> Option<Vec3> {
        self.memory.last_known(target)
    }

    /// Overrides the rate of a target in sight until the next look. 0 is seen but innocent.
    pub fn set_rate(&mut self, target: Id, rate: f32) {
        if let Some(track) = self.memory.get_mut(target).filter(|track| track.in_sight()) {
            track.rate = if rate > 0.0 { rate.min(f32::MAX) } else { 0.0 };
        }
    }

    /// The ray that decides whether it would see the point from `eye`. `None` if that is outside its view.
    pub fn sight_line(&self, eye: &Pose, point: Vec3, metre: f32) -> Option<Ray> {
        self.view()
            .contains(eye, point)
            .then(|| sight::ray_between(eye.origin, point, self.settings.filter(false), metre))
    }

    /// `metre` is that of the world's [`Scale`](crate::Scale).
    pub fn can_see_point(&self, point: Vec3, metre: f32, occluders: &mut dyn Occluders) -> bool {
        self.sight_line(&self.eye, point, metre).is_some_and(|ray| !occluders.blocks(&ray))
    }

    pub fn focus(&self) -> Option<Focus> {
        self.focus
    }

    /// Whether its focus is a suspicious target in sight.
    pub fn sees_focus(&self) -> bool {
        self.sees_focus
    }

    /// A counter that changes with each new noise, suspicious sighting, find or report.
    pub fn stimuli(&self) -> u32 {
        self.stimuli
    }

    /// Where the last noise that it heard came from.
    pub fn last_noise(&self) -> Option<Vec3> {
        self.last_noise
    }

    /// The target of its latest catch.
    pub fn caught(&self) -> Option<Id> {
        self.caught.some()
    }

    /// Tells it something, which adds `suspicion`. A guard that is off takes no notice.
    pub fn report(&mut self, position: Vec3, suspicion: f64, target: Option<Id>) {
        if self.status != Status::Off {
            self.perceive(Stimulus::at(Cause::Report, position, target, suspicion));
        }
    }

    /// Forgets everything. Targets in sight are lost, and spotted anew at the next look.
    pub fn reset(&mut self) {
        self.forget(|_| true);
        self.meter.iter_mut().for_each(Meter::reset);
        self.schedule.hurry();
        (self.focus, self.attention) = Default::default();
        self.last_noise = None;
        self.repeats = Repeats::default();
        self.resume_after = Id::NONE;
        (self.suspects, self.is_wary, self.was_told) = (None, false, false);
    }

    /// Takes the next change of sight to announce.
    pub fn next_sight_notice(&mut self) -> Option<SightNotice> {
        self.memory.next_notice().map(|track| match track.seen {
            true => SightNotice::Spotted(track.target),
            false => SightNotice::Lost { target: track.target, last_known: track.position },
        })
    }

    /// Forgets the targets that `doomed` picks, because they no longer exist.
    pub fn forget(&mut self, doomed: impl Fn(Id) -> bool) {
        self.lose_sight(&doomed);
        self.memory.forget(&doomed);
        self.unmasked.retain(|(target, _)| !doomed(*target));
        if let Some(focus) = &mut self.focus {
            focus.target = focus.target.filter(|target| !doomed(*target));
        }
    }

    /// Takes back the `Spotted` just taken, for a target that ceased to exist before the host could announce it.
    pub fn retract(&mut self, target: Id) {
        self.memory.get_mut(target).into_iter().for_each(|track| track.announced = false);
        self.forget(|other| other == target);
    }

    /// Notes what this tick's look made of a target.
    #[inline]
    pub(crate) fn sight(&mut self, target: &Target, exposure: f32, rate: f32) {
        let track = self.memory.get_or_add(target.id());
        (track.position, track.heading) = (target.origin, target.velocity);
        (track.exposure, track.rate) = (exposure, rate);
        (track.seen, track.fresh, track.gone, track.broken_for) = (true, true, false, 0.0);
        self.stirred = true;
    }

    pub(crate) fn lose_sight(&mut self, lost: impl Fn(Id) -> bool) {
        self.stirred = true;
        self.memory.current.iter_mut().filter(|track| lost(track.target)).for_each(Track::lose);
        self.sees_focus &= !self.focus.and_then(|focus| focus.target).is_some_and(lost);
    }
}
