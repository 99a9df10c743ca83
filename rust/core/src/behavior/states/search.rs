use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::chase::Pursuit;
use super::delay::Delay;
use super::scan::Scan;
use super::{Context, Outcome, SPLIT_DISTANCE};
use crate::behavior::navigation::Progress;
use crate::behavior::search::{SearchKey, SearchMap, Searches};
use crate::behavior::values::{Timer, whole};
use crate::behavior::{Lead, MovementPlane, Settings, ranges};
use crate::ground_motion::GroundMotion;
use crate::guard::Cause;

/// Seconds for which a guard keeps to a goal that it has already seen to be empty, so that it does not dither.
const COMMITMENT: f32 = 0.6;

/// Seconds between two searchers' giving up, and the most that a large group takes over it.
const LINGER_TIME: f32 = 1.2;
const MOST_LINGERING: f32 = 8.0;

/// How a search ends. The crowd lets those who are ready go one by one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Ending {
    is_ready: bool,
    is_over: bool,
    /// Since it came to the point of interest.
    swept: Timer,
    /// Since somebody near it gave up, counted so that it may follow at `LINGER_TIME`.
    lingered: Option<Timer>,
}

/// Goes to the point of interest, then to the likeliest places on the search map until none or no time is left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Search {
    time: Timer,
    /// Whether the point of interest has been dealt with.
    sweeping: bool,
    #[serde(default, with = "ranges::vector")]
    pub goal: Option<Vec3>,
    since_choice: Timer,
    #[serde(deserialize_with = "whole")]
    cursor: u32,
    pursuit: Pursuit,
    scan: Scan,
    #[serde(default)]
    ending: Ending,
    #[serde(default)]
    delay: Delay,
    /// A copy of the map, while the guard is in a save or between worlds.
    #[serde(rename = "map", skip_serializing_if = "Option::is_none")]
    pub carried: Option<Arc<SearchMap>>,
    #[serde(skip)]
    pub key: Option<SearchKey>,
}

impl Search {
    pub(super) fn enter(&mut self, context: &mut Context) {
        *self = Search::default();
        context.nav.set_destination(Self::lead(context).position);
    }

    pub(super) fn exit(&mut self) {
        self.key = None;
    }

    pub(super) fn carry(&mut self, motion: GroundMotion) {
        self.goal.iter_mut().for_each(|goal| motion.carry(goal));
        self.pursuit.carry(motion);
        self.carried.iter_mut().for_each(|map| Arc::make_mut(map).carry(motion));
    }

    pub fn is_sweeping(&self) -> bool {
        self.sweeping
    }

    pub fn call_off(&mut self) {
        self.ending.is_ready = true;
    }

    /// Ends it on its next tick, if it is ready to.
    pub fn give_up(&mut self) -> bool {
        let Ending { is_ready, is_over, lingered, .. } = self.ending;
        let may_go = is_ready && !is_over && lingered.is_none_or(|time| time.seconds() >= LINGER_TIME);
        self.ending.is_over |= may_go;
        may_go
    }

    /// Another has given up, of `searchers` round here.
    pub fn linger(&mut self, searchers: usize) {
        self.ending.lingered = Some(Timer::at((LINGER_TIME - MOST_LINGERING / searchers as f32).max(0.0)));
    }

    /// Swaps the shared map for a copy.
    pub fn pack(&mut self, searches: &Searches) {
        if let Some(map) = self.key.take().and_then(|key| searches.maps.get(key)) {
            self.carried = Some(Arc::new(map.detached()));
        }
    }

    pub fn unpack(&mut self, searches: &mut Searches, settings: &Settings) {
        if let Some(map) = self.carried.take() {
            self.key = Some(searches.adopt(map, settings));
        }
    }

    /// With nothing to go on, a guard searches around itself.
    fn lead(context: &Context) -> Lead {
        let here =
            Lead { position: context.nav.position(), heading: Vec3::ZERO, cause: Cause::Report, has_target: false };
        context.lead.unwrap_or(here)
    }

    pub(super) fn tick(&mut self, context: &mut Context) -> Outcome {
        let lead = Self::lead(context);
        if context.search_speed > 0.0 {
            context.nav.set_pace(context.search_speed);
        }
        if context.senses.sees_focus {
            *self = Search { pursuit: self.pursuit, ..Search::default() };
            self.pursuit.tick(lead.position, context);
            return Outcome::Running;
        }
        let key = self.key.filter(|&key| context.searches.maps.contains_key(key));
        let key =
            key.unwrap_or_else(|| context.searches.join(&lead, context.lead_age, context.settings, context.terrain));
        self.key = Some(key);

        let Searches { maps, ground, .. } = &mut *context.searches;
        maps[key].tick(ground, context.settings, context.delta, context.terrain, context.budget);
        maps[key].look(&mut self.cursor, context.senses, context.settings, context.delta, context.terrain);

        if self.ending.is_over {
            return Outcome::Done;
        }
        let Settings { search_time, investigate_time, .. } = *context.settings;
        let is_late = self.time.run(context.delta) >= search_time;
        self.ending.lingered.iter_mut().for_each(|time| _ = time.run(context.delta));
        if !self.sweeping {
            self.approach(lead.position, key, context);
        }
        // However long the way was, it has a look round the place.
        self.ending.is_ready |= if self.sweeping {
            let has_looked = self.ending.swept.run(context.delta) >= investigate_time.min(search_time);
            self.sweep(key, context) == Outcome::Done || is_late && has_looked
        } else {
            is_late && (context.nav.progress() == Progress::Stranded || context.settings.walk_speed == 0.0)
        };
        Outcome::Running
    }

    fn approach(&mut self, place: Vec3, key: SearchKey, context: &mut Context) {
        let near = context.is_within(place, SPLIT_DISTANCE);
        let pace = if context.search_speed > 0.0 { context.search_speed } else { context.settings.walk_speed };
        let is_delayed = self.delay.is_too_long(place, pace, context);
        let map = &mut context.searches.maps[key];
        match context.nav.progress() {
            Progress::Stopped => context.nav.set_destination(place),
            Progress::Walking => {
                // The map needs a moment to spread before it has anywhere else to offer.
                let is_taken = near && map.age() > 0.5 && map.is_origin_taken(context.key, context.nav.position());
                self.sweeping = is_taken || is_delayed;
            }
            Progress::Stranded if self.time.seconds() < context.settings.investigate_time => {
                context.face(place);
            }
            Progress::Stranded => self.scan.look_around(context),
            progress => {
                map.visited |= progress == Progress::Arrived;
                self.sweeping = true;
            }
        }
    }

    fn sweep(&mut self, key: SearchKey, context: &mut Context) -> Outcome {
        let (map, unit) = (&mut context.searches.maps[key], context.settings.unit);
        let progress = context.nav.progress();
        if let Some(goal) = self.goal.take_if(|_| progress.is_over()) {
            // What lies around a place that cannot be reached most likely cannot be either.
            // Platforms lie closer than storeys.
            let storey = if context.settings.space == MovementPlane::Side { 0.5 * unit } else { unit };
            map.wipe_around(goal, if progress == Progress::Arrived { unit } else { 3.0 * unit }, storey);
        }
        if self.since_choice.run(context.delta) >= COMMITMENT && !self.goal.is_some_and(|goal| map.is_suspect(goal)) {
            self.since_choice.restart();
            self.goal = map.claim(context.key, context.nav.position(), unit);
            context.nav.stop();
            match self.goal {
                Some(goal) => context.nav.set_destination(goal),
                None if map.is_exhausted() => return Outcome::Done,
                None => {}
            }
        }
        if self.goal.is_none() {
            self.scan.look_around(context);
        }
        Outcome::Running
    }
}
