//! A cone's mesh, from its outline.

use glam::Vec2;

use super::{Cone, Scratch};
use crate::cone::bands::{self, Facet, Shadows, wedges};
use crate::cone::fan::Fan;
use crate::cone::floor::{Floors, Ground, LIFT, Survey};
use crate::cone::outline::HorizonQuery;
use crate::cone::surroundings::Surroundings;
use crate::cone::volume::Volume;
use crate::cone::{LowCover, Shape, penetration, simplify};
use crate::occluders::{Filter, Occluders, Ray};

impl Cone {
    /// Builds the mesh, if that was asked for, after [`Cone::trace`].
    pub(in crate::cone) fn build(
        &mut self,
        around: &mut Surroundings,
        floors: &Floors,
        survey: Survey,
        scratch: &mut Scratch,
    ) {
        if !self.work.builds_mesh() {
            return;
        }
        self.mesh.clear();
        match self.settings.shape {
            Shape::Fan => self.build_fan(around, floors, survey, scratch),
            Shape::Volume => {
                let cast = |to| {
                    let ray = Ray { from: self.eye.origin, to, filter: self.settings.filter };
                    let hit = around.cast(&ray);
                    around.or_target(hit, &ray, self.target_mask)
                };
                let Cone { ref eye, ref to_local, ref view, ref settings, .. } = *self;
                Volume { eye, to_local, view, settings, cast, mesh: &mut self.mesh, buffers: &mut scratch.volume }
                    .build();
            }
        }
        // A renderer takes the other side of each triangle for the front under a mirroring transform.
        if self.to_local.matrix3.determinant() < 0.0 {
            self.mesh.flip();
        }
    }

    fn build_fan(&mut self, around: &mut Surroundings, floors: &Floors, survey: Survey, scratch: &mut Scratch) {
        let Cone { frame, ref profile, ref settings, .. } = *self;
        let ground =
            Ground::new(self.feet.unwrap_or(frame.origin.y), floors, self.floor_area.filter(|_| !survey.is_level));
        let lift = if self.feet.is_some() { LIFT } else { 0.0 };
        let fan = Fan::new(frame, self.to_local, self.view.reach(), ground.level, lift);
        let low = match (settings.low_cover, self.feet) {
            (LowCover::Height(height), Some(feet)) => {
                Some((frame.at_height(feet + height), settings.filter, Some(height)))
            }
            (LowCover::Layers(mask @ 1..), _) => Some((frame, Filter { mask, ..settings.filter }, None)),
            _ => None,
        };
        let Scratch { finder, facets, triangles, rim, .. } = scratch;
        let rim = simplify::rim(&self.rim, rim);
        if self.wall_penetration > 0.0 && ground.is_level() {
            penetration::strips(rim, profile, self.wall_penetration, |corners| {
                fan.add_triangle(corners, &mut self.mesh)
            });
        }
        if low.is_none() && ground.is_level() {
            return fan.add_rim(rim, triangles, &mut self.mesh);
        }
        facets.clear();
        let whole = |hides_crouching| {
            wedges(rim).map(move |[left, right]| Facet { corners: [Vec2::ZERO, left, right], hides_crouching })
        };
        if let Some((low_frame, filter, height)) = low {
            let query = HorizonQuery { frame: low_frame, profile, settings, filter, target_mask: 0, aims: &self.aims };
            if finder.find(&query, around, &mut self.thin[1]) {
                let ground = &ground;
                let shadows = height.map(|crouch_height| Shadows {
                    frame,
                    filter,
                    crouch_height,
                    ground,
                    around,
                    stretch: f32::INFINITY,
                });
                bands::split(rim, &finder.horizon, shadows, settings.tolerance(), facets);
            } else {
                // An eye inside low cover of a flat world is blocked by it. One above a crate looks past it.
                facets.extend(whole(height.is_none()));
            }
        }
        if !(1..=bands::MOST_FACETS).contains(&facets.len()) {
            facets.clear();
            facets.extend(whole(false));
        }
        if !fan.add_facets(facets, &ground, &mut self.mesh) {
            simplify::join_wedges(rim, facets);
            fan.add_facets_coarsely(facets, &ground, &mut self.mesh);
        }
    }
}
