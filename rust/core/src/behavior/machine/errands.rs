//! What a guard does for a while in place of its state: checking a spot or evidence, or holding a place for an alarm.

use glam::Vec3;

use super::{Behavior, Lifecycle};
use crate::behavior::navigation::Navigation;
use crate::behavior::search::Searches;
use crate::behavior::states::{Check, State, Subject, Watch};
use crate::behavior::{Senses, StateName, Urgency};
use crate::guard::Cause;
use crate::hiding::{HidingSpot, HidingSpots};

/// A searcher considers the spots within this many metres of it, or of where its search began.
const NEAR: f32 = 6.0;
/// With nowhere else left to look, it considers them this far away.
const FAR: f32 = 30.0;

/// A guard has come to evidence within this many metres of its stopping distance, or the second if it gets no nearer.
const REACH: [f32; 2] = [0.7, 2.0];

impl Behavior {
    /// It has seen a target go into the spot. One with a meter has been told, and changes state by itself.
    pub(crate) fn witness(&mut self, spot: &HidingSpot, has_meter: bool) {
        if self.is_civilian || self.state().rank().is_none() {
            return;
        }
        if !has_meter && self.settings.auto_transitions {
            self.investigate(self.settings.space.inward(spot.position));
        }
        self.memory.check = Some(Check::of(spot, self.settings.space, true));
    }

    /// Drops the errands that are moot, and gives a searcher the next spot that it passes.
    pub(super) fn choose_errand(&mut self, senses: &Senses, spots: &HidingSpots, searches: &mut Searches) {
        let rank = self.state().rank().filter(|_| self.runs_built_in_state());
        let memory = &mut self.memory;
        let is_hunting = rank.is_some_and(|rank| rank > Urgency::Unaware) && !senses.sees_focus;
        let is_news = memory.stage != Lifecycle::Running;
        if memory.check.take_if(|check| !is_hunting || is_news && !check.is_sure).is_some() && rank.is_some() {
            memory.state.after_errand(&mut memory.walker);
        }
        memory.watch.iter_mut().for_each(|watch| watch.has_set_off &= rank == Some(Urgency::Unaware));
        let State::Search(search) = &memory.state else { return };
        let is_free = is_hunting && !is_news && memory.check.is_none() && !spots.is_empty() && search.is_sweeping();
        let Some(map) = search.key.filter(|_| is_free).and_then(|key| searches.maps.get_mut(key)) else { return };
        let (unit, plane, here) = (self.settings.unit, self.settings.space, memory.walker.position());
        let near = if map.is_exhausted() { FAR } else { NEAR } * unit;
        let is_new =
            |spot: &HidingSpot| map.may_hide_in(plane.inward(spot.position), plane.inward(spot.exit(unit)), unit);
        let mut next = [here, map.origin()].into_iter().map(|from| spots.nearest(plane.outward(from), near, is_new));
        if let Some((spot, random)) = next.find_map(|spot| spot).zip(memory.random.as_mut()) {
            map.note_spot(plane.inward(spot.position));
            memory.check = (random.between(0.0, 1.0) < spot.check_chance).then(|| Check::of(&spot, plane, false));
        }
    }

    /// Holds a place of the guard's world whenever it would patrol, looking toward another. `None` ends that.
    pub(crate) fn set_watch(&mut self, places: Option<[Vec3; 2]>) {
        let watch = places.map(|places| places.map(|place| self.settings.space.inward(place)));
        let before = std::mem::replace(&mut self.memory.watch, watch.map(|[place, toward]| Watch::new(place, toward)));
        if before.is_some_and(|watch| watch.has_set_off) && self.memory.stage != Lifecycle::Done {
            self.memory.walker.stop();
            self.memory.stage = Lifecycle::Entering;
        }
    }

    pub(crate) fn has_watch(&self) -> bool {
        self.memory.watch.is_some()
    }

    /// `None` in a state that only the game ends.
    pub(crate) fn rank(&self) -> Option<Urgency> {
        self.state().rank()
    }

    /// Lets a search for what it was only told of end.
    pub(crate) fn call_off_search(&mut self) {
        let is_hearsay = self.memory.lead.is_some_and(|lead| lead.cause == Cause::Report);
        self.search_mut().filter(|_| is_hearsay).into_iter().for_each(|(search, _)| search.call_off());
    }

    /// Whether it has walked up to a place of its world, or as near as it can.
    pub(crate) fn has_come_to(&self, place: Vec3) -> bool {
        let (place, walker, unit) = (self.settings.space.inward(place), &self.memory.walker, self.settings.unit);
        let is_goal = walker.destination().is_some_and(|goal| goal.distance(place) < 1.5 * unit);
        let reach = self.settings.stop_distance + REACH[usize::from(walker.progress().is_over())] * unit;
        // A lamp may hang well above its head.
        let level = place.with_y(walker.position().y);
        is_goal && walker.is_near(level, reach) && (-1.5..3.5).contains(&((place.y - level.y) / unit))
    }

    /// Stands for a moment at evidence that it has come to, unless it has somebody to pull out of hiding.
    pub(crate) fn stop_at(&mut self, place: Vec3, subject: Subject) {
        let is_hunting = self.rank().is_some_and(|rank| matches!(rank, Urgency::Alert | Urgency::Searching));
        let is_free = self.runs_built_in_state() && !self.is_civilian;
        if is_hunting && is_free && self.memory.check.is_none_or(|check| !check.is_sure) {
            self.memory.walker.stop();
            self.memory.check = Some(Check::at(self.settings.space.inward(place), subject));
        }
    }

    /// What it has stopped for, and faces.
    pub(crate) fn subject(&self) -> Option<Subject> {
        self.memory.check.filter(Check::is_looking).map(|check| check.subject)
    }

    /// Whether it is about its usual business, from which it may be sent somewhere.
    pub(crate) fn is_at_ease(&self) -> bool {
        matches!(self.state(), StateName::Patrol | StateName::Return)
            && self.settings.auto_transitions
            && !self.memory.orders.holding
    }
}
