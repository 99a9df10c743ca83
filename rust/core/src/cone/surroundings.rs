use crate::Vec3;
use crate::occluders::{Filter, Hit, Layered, Mirror, Occluders, Ray};

/// The host's physics, as cones need it.
pub trait Physics: Occluders {
    /// The first target along the ray, on the layers of its filter.
    fn cast_at_targets(&mut self, ray: &Ray) -> Option<Hit>;
}

/// Stands in for the host on other threads. What is worked out after asking it is thrown away.
pub(super) struct OutOfReach;

impl Occluders for OutOfReach {
    fn cast(&mut self, _ray: &Ray) -> Option<Hit> {
        None
    }
}

impl Physics for OutOfReach {
    fn cast_at_targets(&mut self, _ray: &Ray) -> Option<Hit> {
        None
    }
}

/// Passes rays on to the host, and notes that it did.
pub(super) struct Live<'a> {
    physics: &'a mut dyn Physics,
    asked: bool,
}

impl Occluders for Live<'_> {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        self.asked = true;
        self.physics.cast(ray)
    }

    fn blocks(&mut self, ray: &Ray) -> bool {
        self.asked = true;
        self.physics.blocks(ray)
    }
}

/// Everything that can cut a cone.
pub(super) struct Surroundings<'a> {
    pub mirror: Option<&'a Mirror>,
    live: Live<'a>,
}

impl<'a> Surroundings<'a> {
    pub fn new(mirror: Option<&'a Mirror>, physics: &'a mut dyn Physics) -> Self {
        Surroundings { mirror, live: Live { physics, asked: false } }
    }

    pub fn live(&mut self) -> &mut Live<'a> {
        &mut self.live
    }

    /// Whether the host has been asked anything.
    pub fn asked_host(&self) -> bool {
        self.live.asked
    }

    /// The ray's hit, or a target on `target_mask` in front of it. A target that the ray starts in does not count.
    #[inline]
    pub fn or_target(&mut self, hit: Option<Hit>, ray: &Ray, target_mask: u32) -> Option<Hit> {
        if target_mask == 0 {
            return hit;
        }
        self.live.asked = true;
        let to = hit.map_or(ray.to, |hit| hit.position);
        let rest = Ray { from: ray.from, to, filter: Filter { mask: target_mask, ..ray.filter } };
        self.live.physics.cast_at_targets(&rest).filter(|target| target.normal != Vec3::ZERO).or(hit)
    }
}

impl Occluders for Surroundings<'_> {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        Layered { mirror: self.mirror, live: &mut self.live }.cast(ray)
    }

    fn blocks(&mut self, ray: &Ray) -> bool {
        Layered { mirror: self.mirror, live: &mut self.live }.blocks(ray)
    }
}
