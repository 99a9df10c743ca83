//! Works out the light on many targets.

use std::ops::Range;

use glam::Vec3;

use super::filter::DrawnPart;
use super::{Lighting, Receiver, brightness, sample_points};
use crate::grid::Grid;
use crate::occluders::Occluders;
use crate::{Id, Scale, Target};

struct Subject {
    target: Id,
    collider: Id,
    parts: Range<usize>,
    samples: Range<usize>,
}

struct Sample {
    subject: usize,
    point: Vec3,
    /// The light that has reached it so far.
    sum: f32,
}

/// The points at which targets' light is measured, so that each light tries only those in its reach.
#[derive(Default)]
pub struct LightSamples {
    subjects: Vec<Subject>,
    parts: Vec<DrawnPart>,
    samples: Vec<Sample>,
    grid: Grid,
}

impl LightSamples {
    pub fn clear(&mut self) {
        self.subjects.clear();
        self.parts.clear();
        self.samples.clear();
    }

    /// Only the lights that fall on one of its `parts` count for the target.
    pub fn add(&mut self, target: &Target, parts: &[DrawnPart]) {
        let (subject, first_part, first_sample) = (self.subjects.len(), self.parts.len(), self.samples.len());
        self.parts.extend_from_slice(parts);
        self.samples.extend(sample_points(target).map(|point| Sample { subject, point, sum: 0.0 }));
        let (parts, samples) = (first_part..self.parts.len(), first_sample..self.samples.len());
        self.subjects.push(Subject { target: target.id(), collider: target.collider, parts, samples });
    }

    /// What [`Lighting::level`] gives, for each target that was added.
    pub fn levels(
        &mut self,
        lighting: &Lighting,
        scale: Scale,
        occluders: &mut dyn Occluders,
    ) -> impl Iterator<Item = (Id, f32)> + use<'_> {
        let LightSamples { subjects, parts, samples, grid } = self;
        samples.iter_mut().for_each(|sample| sample.sum = lighting.ambient);
        grid.rebuild(samples.iter().enumerate().map(|(at, sample)| (at, sample.point, 0.0)), lighting.lights.len());
        let count = samples.len();
        // Each sample gets its lights in their order, which matters for those that replace earlier light.
        for light in &lighting.lights {
            let shine = |at: usize| {
                let Sample { subject, point, sum } = &mut samples[at];
                let subject = &subjects[*subject];
                let receiver = Receiver {
                    point: *point,
                    own: subject.collider,
                    target: subject.target,
                    parts: &parts[subject.parts.clone()],
                };
                *sum = light.added_to(*sum, &receiver, lighting.filter(light, &receiver), scale.metre, occluders);
            };
            match light.bounds() {
                Some((min, max)) => grid.in_box(min, max, shine),
                None => (0..count).for_each(shine),
            }
        }
        self.subjects.iter().map({
            let samples = &self.samples;
            move |subject| {
                let own = &samples[subject.samples.clone()];
                (
                    subject.target,
                    own.iter().map(|sample| brightness(sample.sum, &scale)).sum::<f32>() / own.len() as f32,
                )
            }
        })
    }
}
