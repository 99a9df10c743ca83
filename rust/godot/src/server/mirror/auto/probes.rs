//! Finds what physics has and the automatic mirror lacks: a body with no node, a shape that was added on the physics
//! server, or scenery that has been moved here from where nobody watched it.

use stealth_core::cone::Cone;
use stealth_core::host::probe_rays;
use stealth_core::occluders::{Filter, Hit, Mirror, Occluders, Ray};

use super::super::{MirrorSlot, Mirrored};
use crate::server::ServerDim;
use crate::server::targets::discovery::Discovery;

/// How far a hit may lie from the box of its copy, in metres. It is more than any engine's collision margin.
const TOLERANCE: f32 = 0.1;
const MOST_SUSPECTS: usize = 32;
/// The share of their spacing by which each probe's rays are shifted from the last. The golden ratio spreads them most
/// evenly.
const SHIFT: f64 = 0.381_966_011;

/// A ray that met something of which the mirror had no copy there.
pub struct Suspect {
    ray: Ray,
    hit: Hit,
}

impl<D: Mirrored> MirrorSlot<D> {
    /// Looks through a cone with live rays. If they meet what the mirror lacks, it answers no more in this tick.
    pub fn probe(&mut self, cone: &Cone, physics: &mut impl Occluders) {
        let (Some(upkeep), auto) = (&mut self.upkeep, &mut self.auto) else { return };
        let (Some(mirror), known) = (upkeep.mirror(), auto.suspects.len()) else { return };
        auto.probes = auto.probes.wrapping_add(1);
        probe_rays(cone, (f64::from(auto.probes) * SHIFT).fract() as f32, |ray| {
            let Some(hit) = lacking::<D>(&ray, mirror.layers(), mirror, physics) else { return };
            // Physics has a fast body a tick behind its node, so one that is watched is given the benefit of that.
            auto.answers &= upkeep.is_watching(hit.collider);
            let is_new = auto.suspects.iter().all(|suspect| suspect.hit.collider != hit.collider);
            if is_new && auto.suspects.len() < MOST_SUSPECTS {
                auto.suspects.push(Suspect { ray, hit });
            }
        });
        auto.suspects[known..].iter().for_each(|suspect| upkeep.doubt(suspect.hit.collider));
    }
}

/// Casts the suspects' rays again, once their nodes have been read anew, and gives the layers on which the mirror
/// still lacks something. Physics may hold a body that was removed, or its old place, for one more tick.
pub fn confirm<D: ServerDim>(
    suspects: &mut Vec<Suspect>,
    mirror: &Mirror,
    discovery: &Discovery<D>,
    physics: &mut impl Occluders,
) -> u32 {
    let mut layers = 0;
    for Suspect { ray, hit } in suspects.drain(..) {
        let is_confirmed = |again: Hit| {
            discovery.collider(again.collider).is_none()
                || again.position.distance(hit.position) < 0.1 * TOLERANCE * D::metre()
        };
        for layer in (0..32).map(|bit| mirror.layers() & 1 << bit) {
            if lacking::<D>(&ray, layer, mirror, physics).is_some_and(is_confirmed) {
                layers |= layer;
            }
        }
    }
    layers
}

/// The ray's first hit on some layers, if the mirror has no copy of it there.
fn lacking<D: Mirrored>(ray: &Ray, layers: u32, mirror: &Mirror, physics: &mut impl Occluders) -> Option<Hit> {
    let filter = Some(Filter { mask: ray.filter.mask & layers, ..ray.filter }).filter(|filter| filter.mask != 0)?;
    let hit = physics.cast(&Ray { filter, ..*ray })?;
    let (near, mut is_copied) = (TOLERANCE * D::metre(), false);
    mirror.for_each_near(hit.position - near, hit.position + near, |copy| is_copied |= copy.id == hit.collider);
    (!is_copied).then_some(hit)
}
