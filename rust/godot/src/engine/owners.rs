use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stealth_core::Id;

/// Whose a collider is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ownership {
    /// The target that it is or lies under. It then blocks nobody's sight.
    pub target: Id,
    /// The guards' bodies that it is or lies under, nearest first. It does not block those guards' sight.
    pub bodies: SmallVec<[Id; 2]>,
    /// It belongs to a target and does not move, so it may be set flush into a wall.
    pub is_fixture: bool,
}

/// The colliders that belong to a target or to a guard's body.
#[derive(Default)]
pub struct Owners {
    table: FxHashMap<Id, Ownership>,
    /// The colliders whose entry has changed since the mirror's last upkeep.
    pub changed: Vec<Id>,
    version: u64,
}

impl Owners {
    pub fn get(&self, collider: Id) -> Option<&Ownership> {
        self.table.get(&collider)
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn set(&mut self, collider: Id, ownership: Ownership) {
        let before = if ownership == Ownership::default() {
            self.table.remove(&collider)
        } else {
            self.table.insert(collider, ownership.clone())
        };
        if before.unwrap_or_default() != ownership {
            self.changed.push(collider);
            self.version += 1;
        }
    }

    /// It is another after any change.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn parts_of_targets(&self) -> impl Iterator<Item = Id> {
        self.table.iter().filter(|(_, owned)| owned.target != Id::NONE).map(|(collider, _)| *collider)
    }

    pub fn is_part_of_target(&self, collider: Id) -> bool {
        self.get(collider).is_some_and(|owned| owned.target != Id::NONE)
    }

    /// Whether the guard with the body `viewer` sees through the collider.
    #[inline]
    pub fn is_transparent(&self, collider: Id, viewer: Id) -> bool {
        self.get(collider).is_some_and(|owned| owned.target != Id::NONE || owned.bodies.contains(&viewer))
    }
}
