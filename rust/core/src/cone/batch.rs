use super::floor::Floors;
use super::state::Scratch;
use super::surroundings::{OutOfReach, Surroundings};
use super::{Cone, Physics, Work};
use crate::Workers;
use crate::occluders::Mirror;

/// How many cones a thread takes at a time.
const CHUNK: usize = 16;
/// Roughly what a cone costs on mirrored layers, in microseconds.
const MICROS_PER_CONE: f32 = 3.0;
/// The rays that one tick may spend on floor that no cone has covered yet. Until its turn, that is taken as level.
const FLOOR_RAYS_PER_TICK: usize = 1500;
/// One tile of floor is checked again each tick for this many cones.
const CONES_PER_RECHECK: usize = 16;

/// Updates the cones of one world, and holds what they share.
#[derive(Default)]
pub struct Cones {
    floors: Floors,
    floor_rays: usize,
    next_recheck: usize,
    scratch: Scratch,
    chunk_scratch: Vec<Scratch>,
}

impl Cones {
    /// Starts a tick, after its requests: renews the budget for measuring the floor, and looks for changes in a little
    /// of the floor that is about to be drawn on.
    pub fn advance(&mut self, cones: &[Cone], mirror: Option<&Mirror>, physics: &mut dyn Physics) {
        self.floors.advance();
        self.floor_rays = FLOOR_RAYS_PER_TICK;
        let mut around = Surroundings::new(mirror, physics);
        for _ in 0..cones.len().div_ceil(CONES_PER_RECHECK) {
            let order = (1..=cones.len()).map(|step| (self.next_recheck + step) % cones.len());
            let mut drawn = order.filter(|&index| cones[index].work.builds_mesh());
            let Some((index, floor_area)) = drawn.find_map(|index| Some((index, cones[index].floor_area?))) else {
                break;
            };
            self.next_recheck = index;
            self.floors.recheck(&floor_area, &mut around);
        }
    }

    /// Does the work that each cone has been asked for. Those that the mirror can answer alone are shared out, and
    /// are left as they are while their eye is still and nothing changes within their reach.
    pub fn update(
        &mut self,
        cones: &mut [Cone],
        mirror: Option<&Mirror>,
        physics: &mut dyn Physics,
        workers: &mut Workers,
    ) {
        if let Some(mirror) = mirror {
            self.update_mirrored(cones, mirror, workers);
        }
        for cone in cones.iter_mut().filter(|cone| cone.work != Work::None) {
            let mut around = Surroundings::new(mirror, physics);
            cone.trace(&mut around, &mut self.scratch);
            if let Some(floor_area) = &cone.floor_area {
                cone.lacks_floor = !self.floors.explore(floor_area, &mut around, &mut self.floor_rays);
            }
            let survey = cone.survey(&self.floors);
            cone.build(&mut around, &self.floors, survey, &mut self.scratch);
            cone.finish(&around, &self.floors, survey);
        }
    }

    /// Lets the next update measure all the floor that it needs, for a cone that will not be updated again soon.
    pub fn lift_budget(&mut self) {
        self.floor_rays = usize::MAX;
    }

    fn update_mirrored(&mut self, cones: &mut [Cone], mirror: &Mirror, workers: &mut Workers) {
        let is_due = |cone: &Cone| cone.work != Work::None && !cone.needs_host;
        let mut micros = 0.0;
        for cone in cones.iter_mut().filter(|cone| is_due(cone)) {
            cone.keep_if_unchanged(mirror, &self.floors);
            micros += if is_due(cone) { MICROS_PER_CONE } else { 0.0 };
        }
        let chunks = cones.chunks_mut(CHUNK);
        if self.chunk_scratch.len() < chunks.len() {
            self.chunk_scratch.resize_with(chunks.len(), Scratch::default);
        }
        let floors = &self.floors;
        workers.for_each(chunks.zip(&mut self.chunk_scratch), micros, |(cones, scratch)| {
            for cone in cones.iter_mut().filter(|cone| is_due(cone)) {
                let mut host = OutOfReach;
                let mut around = Surroundings::new(Some(mirror), &mut host);
                cone.trace(&mut around, scratch);
                let survey = cone.survey(floors);
                if !around.asked_host() && survey.is_settled {
                    cone.build(&mut around, floors, survey, scratch);
                    if !around.asked_host() {
                        cone.lacks_floor = false;
                        cone.finish(&around, floors, survey);
                    }
                }
            }
        });
    }
}
