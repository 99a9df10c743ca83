/// CSG, GridMap and TileMapLayer build their collision late, so a guard that looked sooner would see through them.
const WARM_UP_TICKS: u8 = 2;

/// When a guard looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Schedule {
    /// A look is owed. It stays so until the ray budget allows it.
    pub due: bool,
    pub warm_up: u8,
    /// Whether the next look is the one that sets the rhythm.
    pub first: bool,
    /// Seconds until the next look.
    pub wait: f32,
    /// Where in the interval its looks fall, above 0 and up to 1.
    pub phase: f32,
    /// Ticks for which the budget has put the look off.
    pub overdue: u32,
}

impl Default for Schedule {
    fn default() -> Self {
        Schedule { due: false, warm_up: WARM_UP_TICKS, first: true, wait: 0.0, phase: 1.0, overdue: 0 }
    }
}

impl Schedule {
    /// Steps of the golden ratio spread any run of guards evenly, however many there turn out to be.
    pub fn stagger(&mut self, serial: u32) {
        self.phase = 1.0 - (f64::from(serial) * 0.618_033_988_749_895).fract() as f32;
    }

    pub fn restart(&mut self) {
        *self = Schedule { phase: self.phase, ..Schedule::default() };
    }

    /// Looks at once, then takes up the rhythm anew.
    pub fn hurry(&mut self) {
        self.first = true;
        self.wait = 0.0;
    }

    #[inline]
    pub fn advance(&mut self, delta: f32, interval: f32) {
        if self.warm_up > 0 {
            self.warm_up -= 1;
            if self.warm_up > 0 {
                return;
            }
        }
        self.wait -= delta;
        // The margin keeps rounding from stretching an interval of whole ticks by one.
        if self.wait <= delta * 0.01 {
            self.due = true;
            self.wait = if self.first { interval * self.phase } else { (self.wait + interval).max(0.0) };
            self.first = false;
        }
    }
}
