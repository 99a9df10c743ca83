//! Moves all that a behaviour remembers with the ground.

use super::Behavior;
use crate::behavior::values::level;
use crate::ground_motion::GroundMotion;

impl Behavior {
    pub(in crate::behavior) fn carry(&mut self, motion: GroundMotion) {
        let own = motion.at(self.position());
        let memory = &mut self.memory;
        memory.walker.carry(motion);
        memory.state.carry(motion, &|direction| level(own.transform_vector3(direction)));
        memory.call.carry(motion);
        memory.check.iter_mut().for_each(|check| check.carry(motion));
        memory.watch.iter_mut().for_each(|watch| watch.carry(motion));
        motion.carry_with(&mut memory.duty.post, &mut memory.duty.facing);
        memory.lead.iter_mut().for_each(|lead| motion.carry_with(&mut lead.position, &mut lead.heading));
        let glance = memory.glance.iter_mut().map(|glance| &mut glance.toward);
        let turn = memory.orders.turn.iter_mut().map(|turn| &mut turn.toward);
        glance.chain(turn).chain(&mut self.last_noise).for_each(|place| motion.carry(place));
    }
}
