use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::{Aabb, Bounds, Scenery, TOUCH};

/// How many spots are tried for each prop that is asked for.
const TRIES: usize = 30;

/// Strews props over an area. The same settings and scenery give the same result.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    /// Props fall from its top, and are kept if they land within it.
    pub area: Aabb,
    pub count: usize,
    /// The least distance between two origins, seen from above.
    pub spacing: f32,
    pub seed: u64,
    /// The range of the random turn about Y, in degrees from edge to edge.
    pub turn: f32,
    pub min_scale: f32,
    pub max_scale: f32,
    pub to_slope: bool,
}

/// One scattered prop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// An index into the kinds.
    pub kind: usize,
    pub transform: Affine3A,
}

impl Scatter {
    /// Places up to `count` props, each a random one of `kinds`, and adds their boxes to the scenery. None overlaps
    /// the scenery or another, or stands on another, so a crowded area gets fewer.
    pub fn run(&self, kinds: &[Bounds], scenery: &mut Scenery) -> Vec<Placement> {
        const SCATTERED: usize = usize::MAX;
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut placed: Vec<Placement> = Vec::new();
        let tries = if kinds.is_empty() { 0 } else { self.count.saturating_mul(TRIES) };
        for _ in 0..tries {
            let kind = random.u32(..kinds.len() as u32) as usize;
            let prop = self.draw(&kinds[kind], &mut random);
            let crowds =
                |other: &Placement| other.transform.translation.xz().distance(prop.origin().xz()) < self.spacing;
            if placed.iter().any(crowds) {
                continue;
            }
            let Some(prop) = scenery.drop_one(&prop, self.to_slope, |owner| owner != SCATTERED) else { continue };
            // On a slope a box reaches lower than the spot that it stands on.
            let within = prop.centre().y >= self.area.mins.y - TOUCH;
            let free = prop.solid(SCATTERED).filter(|solid| within && !scenery.intersects(solid));
            let Some(solid) = free else { continue };
            scenery.add(solid);
            placed.push(Placement { kind, transform: prop.transform });
            if placed.len() == self.count {
                break;
            }
        }
        placed
    }

    /// A prop at a random spot, with its underside at the top of the area.
    fn draw(&self, kind: &Bounds, random: &mut fastrand::Rng) -> Bounds {
        let mut between = |low: f32, high: f32| low + (high - low) * random.f32();
        let (low, high) = (self.area.mins, self.area.maxs);
        let spot = Vec3::new(between(low.x, high.x), 0.0, between(low.z, high.z));
        let turn = Quat::from_rotation_y(between(-self.turn, self.turn).to_radians() / 2.0);
        let scale = Vec3::splat(between(self.min_scale, self.max_scale));
        let own = Affine3A { translation: Vec3::ZERO.into(), ..kind.transform };
        let prop = Bounds { transform: Affine3A::from_scale_rotation_translation(scale, turn, spot) * own, ..*kind };
        prop.shifted(Vec3::Y * (high.y - prop.aabb().mins.y))
    }
}
