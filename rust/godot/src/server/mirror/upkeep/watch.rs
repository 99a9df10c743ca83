//! Keeps the automatic mirror true to within two ticks wherever a cone is drawn, with no move notifier.
//!
//! The sources near those cones are read every second tick, and so are all that could come near without notice: those
//! that are not at rest. The rest of the level is left to the audit.

use rustc_hash::FxHashMap;
use stealth_core::glam::{IVec2, Vec2, Vec3Swizzles};
use stealth_core::{Id, Vec3};

use super::super::Mirrored;
use super::super::reading::{MirrorWriter, WorkBudget};
use super::super::source::Source;
use super::Upkeep;

/// The side of the squares in which the level is watched, in metres.
const SQUARE: f32 = 16.0;
/// How far beyond its reach a cone has the level watched, so that it can walk on, in metres.
const MARGIN: f32 = 2.0;
/// A cone that is more squares across than this has the whole level watched.
const WIDEST: i32 = 8;
/// A square that no cone has asked for in this many ticks is dropped.
const KEPT_TICKS: u32 = 120;
/// When this many sources that were at rest change in one tick, the whole level may have moved.
const MOST_SURPRISES: usize = 16;
/// The audit of the rest takes at most one look for this many that watching may take.
const AUDIT_DIVISOR: usize = 8;

struct Square {
    /// The tick in which a cone last asked for it.
    wanted: u32,
    is_listed: bool,
}

struct Watched {
    id: Id,
    serial: u64,
    /// The tick in which it was last read, and the looks that this took.
    read: u32,
    looks: usize,
}

pub struct Watch {
    metre: f32,
    tick: u32,
    /// `None` stands for the whole level.
    squares: FxHashMap<Option<IVec2>, Square>,
    /// Whether the sources of some squares are still to be listed, and whether those of all are.
    has_unlisted: bool,
    lists_all: bool,
    sources: Vec<Watched>,
}

impl Watch {
    pub fn new(metre: f32) -> Watch {
        Watch {
            metre,
            tick: 0,
            squares: FxHashMap::default(),
            has_unlisted: false,
            lists_all: false,
            sources: Vec::new(),
        }
    }

    /// Asks for the level round an eye to be watched, and tells whether it has been.
    #[inline]
    pub fn cover(&mut self, eye: Vec3, reach: f32) -> bool {
        let square_of = |offset: f32| ((eye.xz() + offset) / (SQUARE * self.metre)).floor().as_ivec2();
        let wide = reach + MARGIN * self.metre;
        let [first, near_first, near_last, last] = [-wide, -reach, reach, wide].map(square_of);
        if last.saturating_sub(first).max_element() >= WIDEST {
            return self.want(None);
        }
        let mut is_covered = true;
        for y in first.y..=last.y {
            for square in (first.x..=last.x).map(|x| IVec2::new(x, y)) {
                is_covered &= self.want(Some(square)) || square.clamp(near_first, near_last) != square;
            }
        }
        is_covered
    }

    #[inline]
    fn want(&mut self, place: Option<IVec2>) -> bool {
        let square = self.squares.entry(place).or_insert(Square { wanted: 0, is_listed: false });
        square.wanted = self.tick;
        self.has_unlisted |= !square.is_listed;
        square.is_listed
    }

    /// A source may have come into a square.
    pub(super) fn look_again(&mut self) {
        (self.has_unlisted, self.lists_all) = (true, true);
    }

    pub(super) fn add<D: Mirrored>(&mut self, id: Id, source: &mut Source<D>) {
        if !std::mem::replace(&mut source.is_watched, true) {
            // What a map costs is known only once it has been compared.
            let looks = if source.has_cells() { 1 } else { source.weight.max(1) };
            self.sources.push(Watched { id, serial: source.serial, read: self.tick.wrapping_sub(2), looks });
        }
    }
}

impl<D: Mirrored> Upkeep<D> {
    /// Reads the watched sources that are due, and a little of the rest. Gives what is left of the budget, or `None`
    /// with nothing read if watching takes more than `most_looks` a tick.
    pub fn watch(&mut self, most_looks: usize, budget: WorkBudget) -> Option<WorkBudget> {
        self.watch.tick = self.watch.tick.wrapping_add(1);
        if self.watch.tick.is_multiple_of(KEPT_TICKS) {
            self.forget_squares();
        }
        self.list_squares();
        let looks = self.watch.sources.iter().map(|watched| watched.looks).sum::<usize>().div_ceil(2);
        if looks > most_looks {
            return None;
        }
        self.writer.budget = budget;
        self.read_watched();
        let is_done = self.catch_up().map(|()| self.audit((most_looks / AUDIT_DIVISOR) as f64)).is_some();
        self.is_ready = is_done && self.urgent.is_empty() && !self.doubts_all;
        self.writer.budget.spend(looks);
        Some(self.writer.budget)
    }

    pub fn is_watching(&self, source: Id) -> bool {
        self.sources.get(&source).is_some_and(|source| source.is_watched)
    }

    fn forget_squares(&mut self) {
        let tick = self.watch.tick;
        self.watch.squares.retain(|_, square| tick.wrapping_sub(square.wanted) <= KEPT_TICKS);
        self.watch.sources.retain(|watched| {
            let source = self.sources.get_mut(&watched.id).filter(|source| source.serial == watched.serial);
            source.is_some_and(|source| {
                source.unrest = source.unrest.saturating_sub(1);
                source.is_watched = !source.is_at_rest();
                source.is_watched
            })
        });
        self.watch.look_again();
    }

    /// Adds the sources in the squares that are new.
    fn list_squares(&mut self) {
        if !std::mem::take(&mut self.watch.has_unlisted) {
            return;
        }
        let side = SQUARE * self.watch.metre;
        let lists_all = std::mem::take(&mut self.watch.lists_all);
        let mut squares = std::mem::take(&mut self.watch.squares);
        for (place, square) in squares.iter_mut().filter(|(_, square)| lists_all || !square.is_listed) {
            let corners = place.map(|place| [place.as_vec2() * side, (place.as_vec2() + 1.0) * side]);
            let [min, max] = corners.unwrap_or([Vec2::MIN, Vec2::MAX]);
            let (min, max) = (Vec3::new(min.x, f32::MIN, min.y), Vec3::new(max.x, f32::MAX, max.y));
            self.writer.mirror.for_each_near(min, max, |collider| {
                if let Some(source) = self.sources.get_mut(&collider.id) {
                    self.watch.add(collider.id, source);
                }
            });
            square.is_listed = true;
        }
        self.watch.squares = squares;
    }

    fn read_watched(&mut self) {
        let (tick, mut surprises) = (self.watch.tick, 0);
        self.watch.sources.retain_mut(|watched| {
            let Some(source) = self.sources.get_mut(&watched.id).filter(|source| source.serial == watched.serial)
            else {
                return false;
            };
            let has_turn = (watched.serial as u32 ^ tick) & 1 == 0 || tick.wrapping_sub(watched.read) >= 2;
            let was_restless = source.unrest > 0;
            let is_true = if has_turn || source.is_late() {
                watched.read = tick;
                check(source, &mut watched.looks, &mut self.writer)
            } else {
                !was_restless || source.follow(&mut self.writer)
            };
            surprises += usize::from(source.unrest > 0 && !was_restless && source.is_fixed());
            if !is_true && !std::mem::replace(&mut source.is_urgent, true) {
                self.urgent.push_back(watched.id);
            }
            true
        });
        if surprises >= MOST_SURPRISES {
            self.doubt_all();
        }
    }
}

/// Brings a source's copy up to date, and notes the looks that this takes. False if there is more to do.
fn check<D: Mirrored>(source: &mut Source<D>, looks: &mut usize, writer: &mut MirrorWriter) -> bool {
    if let Some(comparison) = source.compare() {
        *looks = comparison.looks;
        if comparison.has_changed {
            source.restart();
        }
        return source.follow(writer) && !comparison.has_changed;
    }
    // Only what has to be copied uses up the budget. A pass that the audit began does not count as one.
    *looks = source.weight.max(1);
    (0..=usize::from(source.is_midway)).all(|_| {
        writer.budget.work += *looks as i64;
        source.read(writer).is_some()
    })
}
