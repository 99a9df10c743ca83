//! What guards say, and who of a squad gets to say it.

use glam::Vec3;

use crate::behavior::Behavior;
use crate::guard::Cause;
use crate::suspicion::State;
use crate::{Guard, Id};

/// Seconds for which a bark waits for its turn.
const PATIENCE: f32 = 3.0;
/// Squadmates within this many metres take turns.
const EARSHOT: f32 = 20.0;

/// A kind of line, in the order in which one guard says those of the same urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bark {
    Spot,
    Body,
    Call,
    Lose,
    Evidence,
    Notice,
    Hear,
    Investigate,
    GiveUp,
}

impl Bark {
    pub const ALL: [Bark; 9] = {
        use Bark::*;
        [Spot, Body, Call, Lose, Evidence, Notice, Hear, Investigate, GiveUp]
    };

    pub fn name(self) -> &'static str {
        ["spot", "body", "call", "lose", "evidence", "notice", "hear", "investigate", "give_up"][self as usize]
    }

    pub fn named(name: &str) -> Option<Bark> {
        Bark::ALL.into_iter().find(|bark| bark.name() == name)
    }

    /// A more urgent line interrupts a less urgent one.
    fn urgency(self) -> u8 {
        [4, 3, 3, 2, 1, 1, 1, 1, 0][self as usize]
    }
}

/// What a guard's barks are the changes of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Mood {
    /// That of its behaviour, or else of its meter.
    level: State,
    stimuli: u32,
    /// It has seen the target that it is after, and has not broken off since.
    is_engaged: bool,
    is_investigating: bool,
    is_calling: bool,
}

/// A line that is being spoken, or was.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Utterance {
    speaker: Id,
    bark: Bark,
    position: Vec3,
    /// Seconds until it ends, and until its kind may be said again.
    left: f32,
    repeat_in: f32,
}

/// One guard's voice.
#[derive(Clone, Debug, Default)]
pub struct Voice {
    mood: Option<Mood>,
    /// For each kind, the seconds for which it may still be said.
    wishes: [f32; Bark::ALL.len()],
}

impl Voice {
    /// Takes the guard as it will next find it, with no bark, as after a load.
    pub fn forget(&mut self) {
        *self = Voice::default();
    }

    pub fn wish(&mut self, bark: Bark) {
        // What the guard meant to say before has been overtaken.
        let overtaken = Bark::ALL.into_iter().filter(|other| other.urgency() < bark.urgency() || bark == Bark::GiveUp);
        overtaken.for_each(|other| self.wishes[other as usize] = 0.0);
        self.wishes[bark as usize] = PATIENCE;
    }

    /// Takes in what has happened to the guard since the last tick.
    pub fn follow(&mut self, guard: &Guard, behavior: Option<&Behavior>, delta: f32) {
        self.wishes.iter_mut().for_each(|left| *left = (*left - delta).max(0.0));
        let (meter, rank) = (guard.meter().map_or(State::Unaware, |it| it.state()), behavior.and_then(Behavior::rank));
        let level =
            rank.unwrap_or(if guard.meter().is_some_and(|meter| meter.is_roused()) { meter } else { State::Unaware });
        let was_engaged = self.mood.is_some_and(|mood| mood.is_engaged);
        let now = Mood {
            level,
            stimuli: guard.stimuli(),
            is_engaged: meter == State::Chase && guard.sees_focus() || was_engaged && level == State::Chase,
            is_investigating: rank == Some(State::Searching)
                || rank == Some(State::Alert) && behavior.is_some_and(|it| it.destination().is_some()),
            is_calling: behavior.is_some_and(Behavior::is_calling),
        };
        // An alarm sends a guard out again when its search has ended, so it has not given up yet.
        let goes_on = level == State::Unaware && behavior.is_some_and(|it| it.alarm.is_hunt);
        let now = self.mood.filter(|mood| goes_on && mood.level == State::Searching).unwrap_or(now);
        let Some(before) = self.mood.replace(now).filter(|before| *before != now) else { return };
        let cause = guard.focus().map(|focus| focus.cause);
        let news = cause.filter(|_| now.stimuli != before.stimuli);
        let barks = [
            (Bark::GiveUp, now.level == State::Unaware && before.level > State::Unaware),
            (Bark::Investigate, now.is_investigating && !before.is_investigating && before.level < State::Chase),
            (Bark::Hear, news == Some(Cause::Noise) && before.level == State::Unaware),
            (Bark::Notice, cause == Some(Cause::Sight) && before.level == State::Unaware && now.level > before.level),
            (if guard.found_body { Bark::Body } else { Bark::Evidence }, news == Some(Cause::Evidence)),
            (Bark::Lose, before.is_engaged && !now.is_engaged && rank.is_some() == behavior.is_some()),
            (Bark::Spot, now.is_engaged && !before.is_engaged),
            (Bark::Call, now.is_calling && !before.is_calling),
        ];
        barks.into_iter().filter(|(_, is_due)| *is_due).for_each(|(bark, _)| self.wish(bark));
    }

    pub fn has_wish(&self) -> bool {
        self.wishes.iter().any(|left| *left > 0.0)
    }
}

/// The voices of one squad.
#[derive(Debug, Default)]
pub struct Chorus {
    said: Vec<Utterance>,
    /// The lines that have been spoken, the latest last.
    lines: Vec<Id>,
    random: Option<fastrand::Rng>,
}

impl Chorus {
    const MOST_LINES: usize = 128;

    pub fn tick(&mut self, delta: f32) {
        self.said.retain_mut(|it| {
            (it.left, it.repeat_in) = (it.left - delta, it.repeat_in - delta);
            it.left > 0.0 || it.repeat_in > 0.0
        });
    }

    /// What that speaker is saying. A line that is interrupted ends at once.
    pub fn speaking(&self, speaker: Id) -> Option<Bark> {
        self.said.iter().find(|it| it.speaker == speaker && it.left > 0.0).map(|it| it.bark)
    }

    pub fn silence(&mut self, speaker: Id) {
        self.said.iter_mut().filter(|it| it.speaker == speaker).for_each(|it| it.left = 0.0);
    }

    /// Forgets what the speaker has said, so that it may be said again.
    pub fn forget(&mut self, speaker: Id) {
        self.said.retain(|it| it.speaker != speaker);
    }

    /// The most urgent of a voice's wishes, if it may be said now. Follow it with [`begin`](Chorus::begin).
    pub fn grant(&mut self, voice: &mut Voice, position: Vec3, unit: f32) -> Option<Bark> {
        let is_near = |it: &Utterance| it.position.distance(position) < EARSHOT * unit;
        self.said.iter().filter(|it| is_near(it)).for_each(|it| voice.wishes[it.bark as usize] = 0.0);
        let bark = Bark::ALL.into_iter().find(|bark| voice.wishes[*bark as usize] > 0.0)?;
        if self.said.iter().any(|it| is_near(it) && it.left > 0.0 && it.bark.urgency() >= bark.urgency()) {
            return None;
        }
        self.said.iter_mut().filter(|it| is_near(it)).for_each(|it| it.left = 0.0);
        voice.wishes[bark as usize] = 0.0;
        Some(bark)
    }

    pub fn begin(&mut self, speaker: Id, bark: Bark, position: Vec3, seconds: f32, repeat_time: f32) {
        self.silence(speaker);
        self.said.push(Utterance { speaker, bark, position, left: seconds, repeat_in: repeat_time });
    }

    /// The place of the line that has gone unsaid for longest.
    pub fn pick(&mut self, lines: impl Iterator<Item = Id>) -> Option<usize> {
        let random = self.random.get_or_insert_with(|| fastrand::Rng::with_seed(1));
        let age = |line: Id| self.lines.iter().position(|said| *said == line);
        let (at, line) = lines.enumerate().min_by_key(|(_, line)| (age(*line), random.u32(..)))?;
        self.lines.retain(|said| *said != line);
        self.lines.drain(..(self.lines.len() + 1).saturating_sub(Self::MOST_LINES));
        self.lines.push(line);
        Some(at)
    }
}
