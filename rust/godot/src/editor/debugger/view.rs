//! What the tab shows: which recording, which guard and which moment.

use stealth_core::Id;
use stealth_core::host::recording::{History, Name, Recording, Timeline};

/// The plot is at least so many seconds wide.
const LEAST_SPAN: f64 = 10.0;

#[derive(Default)]
pub struct View {
    /// That of the session's game, and one from a file, which is shown in its place.
    pub live: Recording,
    pub opened: Option<Recording>,
    pub picked: Id,
    /// The path of the guard that was picked in the last run, until one of this run has it.
    pub wanted: Option<Name>,
    /// The moment, and the end of the plot. `None` follows the end of the recording.
    held: Option<(f64, f64)>,
    /// The most seconds that the plot shows.
    pub span: f64,
    /// Multiplies the picture's scale, in powers of two.
    pub zoom: f32,
}

impl View {
    pub fn recording(&self) -> &Recording {
        self.opened.as_ref().unwrap_or(&self.live)
    }

    pub fn timeline(&self) -> &Timeline {
        self.recording().timeline()
    }

    pub fn history(&self) -> Option<&History> {
        self.timeline().guard(self.picked)
    }

    pub fn is_live(&self) -> bool {
        self.held.is_none() && self.opened.is_none()
    }

    pub fn time(&self) -> f64 {
        self.held.map_or(f64::INFINITY, |(time, _)| time).max(self.timeline().start()).min(self.timeline().end())
    }

    /// The times at the ends of the plot. It moves no more than it must to keep the moment in.
    pub fn range(&self) -> (f64, f64) {
        let (first, last) = (self.timeline().start(), self.timeline().end());
        let (end, time) = (self.held.map_or(last, |(_, end)| end), self.time());
        let start = (end - self.span).min(time).max(time - self.span).max(first);
        (start, (start + self.span).min(end.max(time)).max(start + LEAST_SPAN))
    }

    pub fn go_to(&mut self, time: f64) {
        self.held = Some((time, self.range().1));
        self.held = Some((self.time(), self.range().1));
    }

    pub fn go_live(&mut self) {
        if self.opened.is_some() {
            self.show(None);
        }
        self.held = None;
    }

    /// Shows a file's recording from its end, or the game's.
    pub fn show(&mut self, opened: Option<Recording>) {
        let path = self.history().and_then(|history| history.profile_near(self.time())).map(|it| it.path.clone());
        (self.wanted, self.opened) = (path.or(self.wanted.take()), opened);
        (self.picked, self.held) = (Id::NONE, None);
    }

    /// A guard that was not there at this moment is shown at its nearest.
    pub fn pick(&mut self, guard: Id) {
        (self.picked, self.wanted) = (guard, None);
        if let Some(history) = self.history().filter(|history| history.profile_at(self.time()).is_none()) {
            let (first, last) = history.span();
            self.go_to(self.time().min(last - 0.001).max(first));
        }
    }

    /// Follows the pick by its path: into a new run or file, and across a level's restart.
    pub fn follow_path(&mut self) {
        let time = self.time();
        let absent = self.history().filter(|history| history.profile_at(time).is_none());
        let path = absent.and_then(|history| history.profile_near(time)).map(|it| &it.path).or(self.wanted.as_ref());
        let Some(path) = path else { return };
        let is_it = |(_, history, _): &(Id, &History, _)| history.profile_at(time).is_some_and(|it| it.path == *path);
        let found = self.timeline().guards(time).find(is_it).map(|(id, ..)| id);
        found.into_iter().for_each(|id| self.pick(id));
    }
}
