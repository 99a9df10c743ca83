use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::chase::Pursuit;
use super::scan::Scan;
use super::{Context, Outcome, SPLIT_DISTANCE};
use crate::behavior::navigation::Progress;
use crate::behavior::search::{SearchKey, SearchMap, Searches};
use crate::behavior::values::{Timer, whole};
use crate::behavior::{Lead, Settings};
use crate::guard::Cause;

/// Seconds for which a guard keeps to a goal that it has already seen to be empty, so that it does not dither.
const COMMITMENT: f32 = 0.6;

/// Goes to the point of interest, then to the likeliest places on the search map until none or no time is left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Search {
    time: Timer,
    /// Whether the point of interest has been dealt with.
    sweeping: bool,
    pub goal: Option<Vec3>,
    since_choice: Timer,
    #[serde(deserialize_with = "whole")]
    cursor: u32,
    pursuit: Pursuit,
    scan: Scan,
    /// A copy of the map, while the guard is in a save or between worlds.
    #[serde(rename = "map")]
    pub carried: Option<Box<SearchMap>>,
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

    /// Swaps the shared map for a copy.
    pub fn pack(&mut self, searches: &Searches) {
        if let Some(map) = self.key.take().and_then(|key| searches.maps.get(key)) {
            self.carried = Some(Box::new(map.clone()));
        }
    }

    pub fn unpack(&mut self, searches: &mut Searches, settings: &Settings) {
        if let Some(map) = self.carried.take() {
            self.key = Some(searches.adopt(*map, settings));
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
        maps[key].tick(ground, context.settings, context.delta, context.terrain, context.allowance);
        maps[key].look(&mut self.cursor, context.senses, context.settings, context.delta, context.terrain);

        if self.time.run(context.delta) >= context.settings.search_time {
            return Outcome::Done;
        }
        if !self.sweeping {
            self.approach(lead.position, key, context);
        }
        if self.sweeping { self.sweep(key, context) } else { Outcome::Running }
    }

    fn approach(&mut self, place: Vec3, key: SearchKey, context: &mut Context) {
        let near = context.is_within(place, SPLIT_DISTANCE);
        let map = &mut context.searches.maps[key];
        match context.nav.progress() {
            Progress::Stopped => context.nav.set_destination(place),
            Progress::Walking => {
                // The map needs a moment to spread before it has anywhere else to offer.
                self.sweeping = near && map.age() > 0.5 && map.is_origin_taken(context.key, context.nav.position());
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
            map.wipe_around(goal, if progress == Progress::Arrived { unit } else { 3.0 * unit }, unit);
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
