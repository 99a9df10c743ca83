//! An outline from a fixed number of rays.

use glam::Vec2;

use super::rim::rounding;
use crate::cone::frame::bearing_of_angle;
use crate::cone::profile::Profile;

#[derive(Clone, Copy)]
struct Spoke {
    direction: Vec2,
    bearing: f32,
    /// The spans to its left and right, which differ on a zone's edge.
    spans: [usize; 2],
}

/// The directions of the rays: one on every zone's edge, and the rest evenly along the rim.
#[derive(Default)]
pub(in crate::cone) struct Spokes {
    spokes: Vec<Spoke>,
    /// The profile's revision that they were spread over.
    revision: u32,
}

impl Spokes {
    /// Appends the rim from left to right. `cast` gives the distance to the obstacle short of a point, if any.
    pub fn trace(
        &mut self,
        profile: &Profile,
        rays: u32,
        mut cast: impl FnMut(Vec2) -> Option<f32>,
        rim: &mut Vec<Vec2>,
    ) {
        if self.revision != profile.revision {
            self.spread(profile, rays as usize);
        }
        let (mut open_since, mut first) = (None, None);
        for (index, spoke) in self.spokes.iter().enumerate() {
            let [left, right] = spoke.spans.map(|span| &profile.spans[span]);
            let distance = match first {
                Some(distance)
                    if profile.all_round && index + 1 == self.spokes.len() && left.reach == profile.spans[0].reach =>
                {
                    distance
                }
                _ => cast(spoke.direction * left.reach.max(right.reach)).unwrap_or(f32::INFINITY),
            };
            first.get_or_insert(distance);
            // A short zone gets few rays, which would leave its rim with corners.
            if let Some(since) = open_since.filter(|_| profile.spans.len() > 1 && distance >= left.reach) {
                rim.extend(rounding(profile, left, since..spoke.bearing));
            }
            rim.push(spoke.direction * distance.min(left.reach));
            if distance.min(left.reach) != distance.min(right.reach) {
                rim.push(spoke.direction * distance.min(right.reach));
            }
            open_since = (distance >= right.reach).then_some(spoke.bearing);
        }
    }

    fn spread(&mut self, profile: &Profile, rays: usize) {
        self.revision = profile.revision;
        self.spokes.clear();
        let spans = &profile.spans;
        let length = |index: usize| (spans[index].angles.end - spans[index].angles.start) * spans[index].reach;
        let mut length_left: f32 = (0..spans.len()).map(length).sum();
        let mut spare = (rays + usize::from(profile.all_round)).saturating_sub(spans.len() + 1);
        let mut push = |angle: f32, spans: [usize; 2]| {
            self.spokes.push(Spoke { direction: Vec2::from_angle(angle), bearing: bearing_of_angle(angle), spans });
        };
        for (index, span) in spans.iter().enumerate() {
            let is_last = index + 1 == spans.len();
            let share = if is_last { 1.0 } else { (length(index) / length_left).min(1.0) };
            let inner = (spare as f32 * share).round() as usize;
            (spare, length_left) = (spare - inner, length_left - length(index));
            push(span.angles.start, [index.saturating_sub(1), index]);
            let step = (span.angles.end - span.angles.start) / (inner + 1) as f32;
            (1..=inner).for_each(|ray| push(span.angles.start + step * ray as f32, [index; 2]));
            if is_last {
                push(span.angles.end, [index; 2]);
            }
        }
    }
}
