//! Turns a path into a velocity and a facing.

use glam::Vec3;

use super::turning::turned;
use super::{Allowance, Step, Walker};
use crate::behavior::values::level;
use crate::behavior::{Body, Corner, Settings, Space, Terrain};

/// In a crowd that has used up its probes, a guard gives way for this many metres before it checks the ground anyway.
const LEEWAY: f32 = 0.12;

impl Walker {
    /// The move for this tick. `speed` overrides walking and running.
    pub fn steer(
        &mut self,
        body: &Body,
        settings: &Settings,
        speed: Option<f32>,
        delta: f32,
        terrain: &mut dyn Terrain,
        allowance: &mut Allowance,
    ) -> Step {
        let running = std::mem::take(&mut self.live.running);
        let halted = std::mem::take(&mut self.live.halted);
        let speed = speed.unwrap_or(if running { settings.run_speed } else { settings.walk_speed });
        let mut step = Step::default();
        let mut heading = Vec3::ZERO;
        if let Some(corner) = self.path.last().copied().filter(|_| speed > 0.0) {
            if corner.link {
                step = self.cross(corner, body, speed, delta, settings);
                heading = step.velocity;
            } else if !halted {
                heading = self.aim(corner, body, settings, speed, delta, terrain);
                step = self.walk(heading, body, settings, speed, delta);
                if step.velocity != step.preferred {
                    self.live.leeway -= step.velocity.length() * delta;
                    if allowance.take_probe() || self.live.leeway <= 0.0 {
                        let kept = self.kept_on_ground(step.velocity, body, settings, terrain);
                        self.live.leeway =
                            if kept.abs_diff_eq(step.velocity, 0.01 * speed) { LEEWAY * settings.unit } else { 0.0 };
                        step.velocity = kept;
                    }
                }
                let ahead = corner.position + Vec3::Y * self.lift - self.position;
                let slope = ahead.y / level(ahead).length().max(0.01 * settings.unit);
                step.velocity.y = slope.clamp(-3.0, 3.0) * step.velocity.length();
            }
        }
        let (direction, rate) = match self.live.turn.take() {
            Some(turn) => (turn.toward - self.position, turn.speed),
            None => (heading, settings.turn_speed),
        };
        self.facing = turned(self.facing, direction, rate * delta, settings.space);
        Step { facing: self.facing, ..step }
    }

    /// Goes straight along a link, or up the wall or out over the ledge that is in the way.
    fn cross(&mut self, exit: Corner, body: &Body, speed: f32, delta: f32, settings: &Settings) -> Step {
        self.stall.run(delta, speed, settings.unit);
        let offset = exit.position + Vec3::Y * self.lift - self.position;
        let left_over = self.planned.is_none();
        if left_over && (offset.length() < 0.15 * settings.unit || self.stall.is_stuck()) {
            self.drop_path();
        }
        let (ahead, slack) = (level(offset).normalize_or_zero(), 0.5 * settings.unit);
        let velocity = if body.touching && offset.y > -slack {
            (Vec3::Y + 0.3 * ahead).normalize() * speed
        } else if offset.y < -slack && self.live.rise > -0.05 * speed * delta {
            (ahead - 0.1 * Vec3::Y).normalize() * speed
        } else {
            (offset / delta).clamp_length_max(speed)
        };
        Step { velocity, preferred: level(velocity), on_link: true, ..Step::default() }
    }

    /// The offset along the ground to where the body should go now: the corner, or a way round what it has run into.
    fn aim(
        &mut self,
        corner: Corner,
        body: &Body,
        settings: &Settings,
        speed: f32,
        delta: f32,
        terrain: &mut dyn Terrain,
    ) -> Vec3 {
        let ahead = level(corner.position - self.position);
        if self.stall.run(delta, speed, settings.unit) && settings.space != Space::Side {
            // Having been pushed aside, it may have a wall between it and the corner.
            self.live.outdated |= self.stall.is_stuck();
            let detour = body.touching.then(|| self.find_detour(ahead.normalize_or_zero(), body, settings, terrain));
            self.stall.detour = detour.flatten();
        }
        self.stall.detour.take_if(|detour| level(*detour - self.position).length() < 0.1 * settings.unit);
        self.stall.detour.map_or(ahead, |detour| level(detour - self.position))
    }

    /// The nearest point to the right or left from which the way ahead is open.
    fn find_detour(&self, ahead: Vec3, body: &Body, settings: &Settings, terrain: &mut dyn Terrain) -> Option<Vec3> {
        let ground = self.position - Vec3::Y * self.lift;
        let (knee, right) = (ground + settings.knee(), ahead.cross(Vec3::Y));
        let onward = ahead * (body.radius + settings.unit);
        let mut tries = [0.1, 0.5, 1.0].into_iter().flat_map(|gap| [(right, gap), (-right, gap)]);
        tries.find_map(|(side, gap)| {
            let inner_edge = knee + side * gap * settings.unit;
            let place = ground + side * (gap * settings.unit + body.radius);
            let open = terrain.is_passable(knee, inner_edge + side * 2.0 * body.radius)
                && [inner_edge, inner_edge + side * body.radius]
                    .into_iter()
                    .all(|from| terrain.is_passable(from, from + onward))
                && level(terrain.closest_point(place)? - place).length() <= 0.5 * body.radius;
            open.then_some(place)
        })
    }

    fn walk(&self, offset: Vec3, body: &Body, settings: &Settings, speed: f32, delta: f32) -> Step {
        let mut preferred = (offset / delta).clamp_length_max(speed);
        let avoidance = level(body.avoidance);
        if avoidance.length() < 0.01 * speed || settings.space == Space::Side {
            return Step { velocity: preferred, preferred, ..Step::default() };
        }
        // Avoidance alone only brakes two guards that meet exactly head on. Both keep right, unless they are already
        // passing on the left.
        let right = preferred.cross(Vec3::Y);
        let braking = (-avoidance.dot(preferred) / (speed * speed)).clamp(0.0, 0.5);
        let side = if avoidance.dot(right) < -0.3 * speed * speed { -1.0 } else { 1.0 };
        preferred = (preferred + right * side * 2.0 * braking).clamp_length_max(preferred.length());
        Step { velocity: (preferred + avoidance).clamp_length_max(speed), preferred, ..Step::default() }
    }

    /// Avoidance knows nothing of walls and ledges, so what it asks for is bent back onto walkable ground.
    fn kept_on_ground(&self, velocity: Vec3, body: &Body, settings: &Settings, terrain: &mut dyn Terrain) -> Vec3 {
        let reach = 0.25 * settings.unit;
        let probe = self.position - Vec3::Y * self.lift + velocity.normalize_or_zero() * reach;
        let Some(closest) = terrain.closest_point(probe) else { return velocity };
        let back = level(closest - probe);
        let excess = (back.length() - 0.5 * body.radius).max(0.0);
        let speed = velocity.length();
        (velocity + back.normalize_or_zero() * excess * speed / reach).clamp_length_max(speed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Walkable where x is not negative.
    struct Ledge;

    impl Terrain for Ledge {
        fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
            path.extend([from, to].map(Corner::from));
        }

        fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
            Some(to.with_x(to.x.max(0.0)))
        }
    }

    #[test]
    fn a_crowd_with_no_probes_left_pushes_nobody_off_a_ledge() {
        let (settings, delta) = (Settings::new(Space::Solid, 1.0), 1.0 / 60.0);
        let body = Body { avoidance: Vec3::NEG_X * 2.0, ..Body::new(Vec3::X, Vec3::Z, 0.4) };
        let mut walker = Walker::default();
        walker.place(&body);
        walker.path.push(Corner::from(Vec3::new(1.0, 0.0, 100.0)));
        for _ in 0..600 {
            let step = walker.steer(&body, &settings, None, delta, &mut Ledge, &mut Allowance::default());
            walker.position += step.velocity * delta;
            assert!(walker.position.x > -0.3, "at {}", walker.position);
        }
        assert!(walker.position.x < 0.1, "it does give way");
    }
}
