//! The rule of sight for one guard and one target.

use glam::Vec3;

use super::Reason;
use crate::occluders::{Filter, Hit, Ray};
use crate::suspicion::State;
use crate::target::EVIDENCE_SIZE;
use crate::{Guard, Target};

/// One bit for each of a target's sight points.
pub(super) type Points = u32;

/// Rays stop this many metres short, so that a point that lies on the floor is not hidden by it.
const CLEARANCE: f32 = 0.01;

/// The factors of a detection rate, for the best visible point and zone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Factors {
    /// Suspicion per second.
    pub rate: f32,
    /// The visible share of sight points.
    pub exposure: f32,
    /// Visibility times cover times the crouch multiplier, or 0 for a disguise that fools the guard.
    pub stealth: f32,
    pub light: f32,
    pub searching: f32,
    pub sensitivity: f32,
    pub distance: f32,
    pub angle: f32,
    /// Whether a visible point is within the close distance.
    pub close: bool,
}

pub(super) fn each(mut points: Points) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = points.trailing_zeros() as usize;
        points &= points.checked_sub(1)?;
        Some(index)
    })
}

/// Why the guard cannot see the target wherever it stands.
#[inline]
pub(super) fn refusal(guard: &Guard, target: &Target) -> Option<Reason> {
    let settings = &guard.settings;
    let on_mask = target.layers.is_none_or(|layers| {
        layers & settings.target_mask != 0 && !(target.is_static && layers & settings.obstacle_mask != 0)
    });
    let ignored = target.evidence.is_some() && !settings.finds_evidence;
    if !target.present || !on_mask || ignored || target.carriers.contains(&settings.body) {
        Some(Reason::NotATarget)
    } else if settings.team.is_allied_with(target.team) {
        Some(Reason::SameTeam)
    } else if target.invisible {
        Some(Reason::Invisible)
    } else if target.visibility * target.cover <= 0.0 {
        Some(Reason::Concealed)
    } else {
        None
    }
}

/// The share of a zone's distance at which a target is seen in its light.
#[inline]
pub(super) fn lit_range(target: &Target) -> f32 {
    target.light.clamp(0.0, 1.0).sqrt()
}

#[inline]
pub(super) fn points_in_view(guard: &Guard, target: &Target, range: f32) -> Points {
    (0..target.point_count())
        .filter(|&i| guard.view().contains_within(&guard.eye, target.point(i, guard.eye.origin), range))
        .fold(0, |points, i| points | 1 << i)
}

#[inline]
pub(super) fn ray_to(guard: &Guard, target: &Target, point: usize, metre: f32) -> Ray {
    let from = guard.eye.origin;
    ray_between(from, target.point(point, from), guard.settings.filter(target.crouching), metre)
}

#[inline]
pub(crate) fn ray_between(eye: Vec3, point: Vec3, filter: Filter, metre: f32) -> Ray {
    Ray { from: eye, to: point.move_towards(eye, CLEARANCE * metre), filter }
}

pub(super) fn hides(hit: &Hit, ray: &Ray, target: &Target, metre: f32) -> bool {
    target.collider.some() != Some(hit.collider) || hit.position.distance(ray.to) > EVIDENCE_SIZE * metre
}

pub(super) fn factors(guard: &Guard, target: &Target, visible: Points) -> Factors {
    let settings = &guard.settings;
    let searching = guard.is_wary
        || guard.is_alarmed
        || guard.meter.as_ref().is_some_and(|meter| meter.state() == State::Searching);
    let mut best = Factors {
        exposure: visible.count_ones() as f32 / target.point_count() as f32,
        stealth: target.visibility * target.cover * if target.crouching { settings.crouch_multiplier } else { 1.0 },
        light: target.light,
        searching: if searching { settings.searching_multiplier } else { 1.0 },
        ..Factors::default()
    };
    best.stealth *= f32::from(!guard.is_fooled_by(target));
    let range = lit_range(target);
    let mut best_product = -1.0;
    for point in each(visible) {
        let offset: Vec3 = target.point(point, guard.eye.origin) - guard.eye.origin;
        let length = offset.length();
        best.close |= length < guard.view().close_distance();
        for zone in guard.view().zones() {
            if length >= zone.distance() * range || !zone.faces(&guard.eye, offset, length) {
                continue;
            }
            let distance = falloff(length / zone.distance(), settings.distance_falloff);
            let angle = falloff(zone.off_centre(&guard.eye, offset, length), settings.angle_falloff);
            let product = zone.sensitivity() * distance * angle;
            if product > best_product {
                best_product = product;
                best = Factors { sensitivity: zone.sensitivity(), distance, angle, ..best };
            }
        }
    }
    let by_zone = best_product.max(0.0) * best.exposure * best.light * best.searching * settings.detection_rate;
    best.rate = best.stealth * if best.close { by_zone.max(settings.proximity_rate) } else { by_zone };
    best
}

#[inline]
fn falloff(share: f32, exponent: f32) -> f32 {
    match exponent {
        0.0 => 1.0,
        2.0 => 1.0 - share * share,
        _ => 1.0 - share.powf(exponent),
    }
}
