use serde::{Deserialize, Serialize};

use super::delay::Delay;
use super::scan::Scan;
use super::{Context, Outcome, TURN_PATIENCE};
use crate::behavior::navigation::Progress;
use crate::behavior::values::Timer;
use crate::guard::Cause;

/// The least that a guard stands, in seconds, before it walks over. A player needs to see that it has noticed.
const STARTLE_TIME: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    #[default]
    Turn,
    Walk,
    Look,
}

/// Stops and turns to the lead. Stares at a glimpse, and walks over to anything else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::behavior) struct Alert {
    phase: Phase,
    time: Timer,
    scan: Scan,
    #[serde(default)]
    delay: Delay,
}

impl Alert {
    pub(super) fn enter(&mut self, context: &mut Context) {
        match (self.phase, context.lead) {
            // Footsteps come faster than a guard can be startled by each.
            (Phase::Turn, _) => {}
            (Phase::Walk, Some(lead)) if lead.cause != Cause::Sight => context.nav.set_destination(lead.position),
            _ => {
                context.nav.stop();
                self.begin(Phase::Turn);
            }
        }
    }

    fn begin(&mut self, phase: Phase) {
        *self = Alert { phase, ..Alert::default() };
    }

    pub(super) fn tick(&mut self, context: &mut Context) -> Outcome {
        let time = self.time.run(context.delta);
        let Some(lead) = context.lead else {
            self.scan.look_around(context);
            return Outcome::done_if(time >= context.settings.investigate_time);
        };
        if context.senses.sees_focus {
            context.nav.stop();
            context.face(lead.position);
            self.begin(Phase::Look);
            return Outcome::Running;
        }
        match self.phase {
            Phase::Turn => {
                let ready = context.face(lead.position) && time >= STARTLE_TIME || time >= TURN_PATIENCE;
                if ready && lead.cause == Cause::Sight {
                    self.begin(Phase::Look);
                } else if ready {
                    context.nav.set_destination(lead.position);
                    self.begin(Phase::Walk);
                }
            }
            Phase::Walk if context.nav.progress() != Progress::Walking => self.begin(Phase::Look),
            Phase::Walk => {
                if self.delay.is_too_long(lead.position, context.settings.walk_speed, context) {
                    context.nav.stop();
                    self.begin(Phase::Look);
                }
            }
            // The way that was blocked has opened.
            Phase::Look if context.nav.progress() == Progress::Walking => self.begin(Phase::Walk),
            Phase::Look => {
                if context.nav.progress() == Progress::Arrived {
                    self.scan.look_around(context);
                } else {
                    context.face(lead.position);
                }
                return Outcome::done_if(time >= context.settings.investigate_time);
            }
        }
        Outcome::Running
    }
}
