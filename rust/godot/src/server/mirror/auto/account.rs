//! Weighs what the automatic mirror costs against what it saves, in the steps of a [`WorkBudget`].

use super::super::reading::WorkBudget;

/// The copy must be able to pay for itself within this many ticks.
const PAYBACK_TICKS: f32 = 300.0;
/// The least work that a tick may do, so that a few spawned bodies do not hold the mirror up.
const LEAST_WORK: i64 = 256;
/// The ticks to wait after a copy that did not pay. Each further one doubles that.
const FIRST_WAIT: u32 = 600;
const LONGEST_WAIT: u32 = 7200;
/// A copy that has not been used for this many ticks is dropped.
const MOST_IDLE_TICKS: u32 = 3600;

#[derive(Default)]
pub struct Account {
    /// What the cones in view would cost live, in each tick: so far in this one, in the last, and at most of late.
    pub asked: f32,
    demand: f32,
    peak: f32,
    /// What has been spent and not yet saved.
    debt: f32,
    /// The large jobs begun since the mirror was last ready.
    begun: i64,
    idle_ticks: u32,
    /// After a copy that did not pay: the ticks still to wait, the whole wait, and the demand at the time.
    wait: u32,
    last_wait: u32,
    failed_demand: f32,
}

impl Account {
    /// Starts a tick, and gives the demand of the last.
    pub fn advance(&mut self) -> usize {
        self.demand = std::mem::take(&mut self.asked);
        self.peak = self.demand.max(self.peak * (1.0 - 1.0 / PAYBACK_TICKS));
        self.wait = self.wait.saturating_sub(1);
        self.demand as usize
    }

    /// The most that a new copy may be expected to cost, if it is time to try one.
    pub fn offer(&self) -> Option<usize> {
        let is_due = self.demand > 0.0 && (self.wait == 0 || self.demand > 2.0 * self.failed_demand);
        is_due.then_some((self.demand * PAYBACK_TICKS / 2.0) as usize)
    }

    pub fn budget(&self) -> WorkBudget {
        let work = (self.demand as i64).clamp(LEAST_WORK, WorkBudget::TICK.work);
        WorkBudget { work, allowance: (self.peak * PAYBACK_TICKS) as i64 - self.begun, ..WorkBudget::TICK }
    }

    /// Books what was taken from a budget.
    pub fn spend(&mut self, left: WorkBudget) {
        let given = self.budget();
        self.debt += (given.work - left.work).max(0) as f32;
        self.begun += given.allowance - left.allowance;
    }

    /// Ends a tick, and tells whether the copy is still worth keeping.
    pub fn settle(&mut self, is_ready: bool, answers: bool) -> bool {
        let is_too_large = self.begun > 0 && self.budget().allowance < 0;
        if is_ready {
            self.begun = 0;
        }
        self.idle_ticks = if answers { 0 } else { self.idle_ticks + 1 };
        if answers {
            self.debt = (self.debt - self.demand).max(0.0);
            self.last_wait = if self.debt == 0.0 { 0 } else { self.last_wait };
        }
        let is_in_debt = self.demand > 0.0 && !answers && self.debt > self.peak * PAYBACK_TICKS;
        !(is_too_large || is_in_debt || self.idle_ticks > MOST_IDLE_TICKS)
    }

    /// There is no copy, since it did not or would not pay.
    pub fn close(&mut self) {
        let wait = (2 * self.last_wait).clamp(FIRST_WAIT, LONGEST_WAIT);
        *self = Account { wait, last_wait: wait, failed_demand: self.demand, peak: self.peak, ..Account::default() };
    }
}
