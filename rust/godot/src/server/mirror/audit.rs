//! The pace of the search for edits that give no notice.

use stealth_core::Id;

/// Goes round some sources for ever, at a rate that gives each a pass within its period.
pub struct Round {
    /// Seconds for one round, as long as that takes no more than `most_looks`. Beyond, it takes longer in proportion.
    period: f64,
    most_looks: usize,
    /// Each source with its serial. Those that have gone are dropped when their turn comes.
    order: Vec<(Id, u64)>,
    next: usize,
    /// The looks of one round.
    pub weight: usize,
    /// Looks that are owed or were taken in advance.
    credit: f64,
}

impl Round {
    /// An edit counts within 0.5 s for each 10,000 shapes.
    pub fn of_shapes() -> Round {
        Round::new(0.47, 10_000)
    }

    /// A map is copied only once it has been listed, so an edit can take two rounds.
    pub fn of_cells() -> Round {
        Round::new(0.23, 10_000)
    }

    fn new(period: f64, most_looks: usize) -> Round {
        Round { period, most_looks, order: Vec::new(), next: 0, weight: 0, credit: 0.0 }
    }

    pub fn join(&mut self, source: Id, serial: u64) {
        self.order.push((source, serial));
    }

    pub fn members(&self) -> impl Iterator<Item = Id> {
        self.order.iter().map(|member| member.0)
    }

    /// Takes the turns that fall into `seconds`. `visit` gets a source, its serial and the looks left, which it lowers.
    /// The round takes longer if it would need more than `most` looks.
    pub fn advance(&mut self, seconds: f64, most: f64, mut visit: impl FnMut(Id, u64, &mut i64) -> Turn) {
        let share = (self.weight.min(self.most_looks) as f64 * seconds / self.period).min(most);
        self.credit = self.credit.min(1.0) + share;
        let granted = self.credit.ceil() as i64;
        let mut looks = granted;
        for _ in 0..self.order.len() {
            if looks <= 0 {
                break;
            }
            self.next %= self.order.len();
            let (source, serial) = self.order[self.next];
            match visit(source, serial, &mut looks) {
                Turn::Done => self.next += 1,
                Turn::Gone => drop(self.order.swap_remove(self.next)),
                Turn::Unfinished => break,
            }
        }
        self.credit -= (granted - looks) as f64;
    }
}

/// How a source's turn ended.
pub enum Turn {
    Done,
    Unfinished,
    Gone,
}
