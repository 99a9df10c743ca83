//! `StealthServer.debug_draw`, and the highlight of the guard that is picked in the debugger.

use godot::classes::Viewport;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::sight::Reason;
use stealth_core::{Guard, GuardId, Id, Vec3};

use crate::engine::cameras::{Cameras, views_of};
use crate::engine::convert::id_of;
use crate::engine::overlay::{Overlay, Pen};
use crate::engine::{Dim2, Dim3, Owners};
use crate::server::behaviors::Behaviors;
use crate::server::guards::Role;
use crate::server::{DimensionState, Server, ServerDim, Space};

const NOISE_SECONDS: f32 = 0.8;
/// Targets further than this share of a guard's reach get no line.
const LINE_REACH: f32 = 1.25;
const NOISE: Color = Color::from_rgb(1.0, 0.85, 0.3);
const LAST_KNOWN: Color = Color::from_rgb(0.9, 0.5, 1.0);
const PICKED: Color = Color::from_rgb(0.3, 1.0, 1.0);
const PATH: Color = Color::from_rgb(0.4, 0.8, 1.0);

struct NoiseRing {
    space: Rid,
    position: Vec3,
    radius: f32,
    age: f32,
}

/// By physics space and viewport.
type Overlays = FxHashMap<(Rid, Id), Overlay>;

/// What is drawn. It is empty while debug drawing is off.
#[derive(Default)]
pub struct Drawing {
    overlays: Overlays,
    noise_rings: Vec<NoiseRing>,
    /// The node of the guard that is picked in the debugger.
    pub picked: Id,
}

impl Drawing {
    pub fn add_noise(&mut self, space: Rid, position: Vec3, radius: f32) {
        self.noise_rings.push(NoiseRing { space, position, radius, age: 0.0 });
    }
}

pub fn draw(server: &mut Server, delta: f32) {
    let mut drawing = std::mem::take(&mut server.drawing);
    if server.options.debug_draw || drawing.picked != Id::NONE {
        drawing.noise_rings.iter_mut().for_each(|ring| ring.age += delta);
        drawing.noise_rings.retain(|ring| ring.age < NOISE_SECONDS);
        let mut unused = std::mem::take(&mut drawing.overlays);
        draw_dimension::<Dim3>(server, &mut drawing, &mut unused);
        draw_dimension::<Dim2>(server, &mut drawing, &mut unused);
        server.drawing = drawing;
    }
}

/// The viewports that show a world. In a split screen the window has no camera, and lies under those that have.
fn viewports_of<D: Cameras>(all: &[Id], space: Rid) -> Vec<Gd<Viewport>> {
    let views: Vec<_> = views_of::<D>(all, space).collect();
    let is_split = views.iter().filter(|(_, view)| view.has_camera).count() > 1;
    views.into_iter().filter(|(_, view)| view.has_camera || !is_split).map(|(viewport, _)| viewport).collect()
}

fn draw_dimension<D: ServerDim + Cameras>(server: &mut Server, drawing: &mut Drawing, unused: &mut Overlays) {
    let (DimensionState { spaces, owners, places, viewports, .. }, common) = D::split(server);
    let (picked, draws_all) = (places.get(&drawing.picked), common.options.debug_draw);
    for (_, space) in spaces.iter_mut().filter(|(id, _)| draws_all || picked.is_some_and(|place| place.space == *id)) {
        let Some(member) = space.any_member() else { continue };
        let mut pen = Pen::new();
        for viewport in viewports_of::<D>(viewports, space.rid) {
            let key = (space.rid, id_of(&viewport));
            let overlay = unused.remove(&key).unwrap_or_else(|| Overlay::new(viewport));
            drawing.overlays.entry(key).or_insert(overlay).begin(&member, &mut pen);
        }
        for ring in drawing.noise_rings.iter().filter(|ring| ring.space == space.rid) {
            pen.ring(ring.position, ring.radius, NOISE.with_alpha(1.0 - ring.age / NOISE_SECONDS));
        }
        let is_shown = |id: &GuardId| {
            let link = &space.links[*id];
            link.role == Role::Guard && link.in_tree && (draws_all || id_of(&link.node) == drawing.picked)
        };
        let guards: Vec<GuardId> = space.world.guards().map(|(id, _)| id).filter(is_shown).collect();
        for id in guards {
            draw_sight(&mut pen, space, owners, id);
            let (guard, link) = (space.world.guard(id), &space.links[id]);
            let Some((guard, pose)) = guard.zip(link.pose()) else { continue };
            let text = label(guard, draw_behavior::<D>(&mut pen, common.behaviors, id_of(&link.node)));
            if id_of(&link.node) == drawing.picked {
                pen.frame(pose.origin, 44.0, PICKED);
                pen.text(pose.origin, &format!("{}: {text}", common.recording.names.of(drawing.picked)), PICKED);
            } else {
                pen.text(pose.origin, &text, Color::WHITE);
            }
        }
    }
}

fn draw_sight<D: ServerDim>(pen: &mut Pen, space: &mut Space<D>, owners: &Owners, id: GuardId) {
    space.with_occluders(owners, |world, occluders| {
        let Some(guard) = world.guard(id).filter(|guard| guard.is_active() && !guard.is_warming_up()) else { return };
        let eye = guard.eye().origin;
        for target in world.targets() {
            if let Some(position) =
                guard.last_known_position(target.id()).filter(|_| guard.track(target.id()).is_none())
            {
                pen.dot(position, 7.0, LAST_KNOWN);
                pen.text(position, "last seen", LAST_KNOWN);
            }
            if target.origin.distance(eye) <= guard.view().reach() * LINE_REACH {
                let explanation = world.explain(id, target.id(), Some(occluders));
                if let Some((end, color)) = explanation.end.zip(color_of(explanation.reason)) {
                    pen.line(eye, end, color);
                    pen.text(eye.midpoint(end), explanation.reason.name(), color);
                }
            }
        }
    });
}

fn color_of(reason: Reason) -> Option<Color> {
    Some(match reason {
        Reason::NotATarget | Reason::Disabled => return None,
        Reason::Visible => Color::from_rgb(0.2, 1.0, 0.3),
        Reason::Blocked => Color::from_rgb(1.0, 0.25, 0.2),
        Reason::TooDark => Color::from_rgb(0.35, 0.45, 1.0),
        Reason::Concealed | Reason::Invisible => Color::from_rgb(0.2, 0.8, 0.8),
        Reason::SameTeam => Color::WHITE,
        Reason::OutsideCone => Color::from_rgba(0.9, 0.75, 0.4, 0.6),
        _ => Color::from_rgba(0.7, 0.7, 0.7, 0.6),
    })
}

/// Returns the name of the behaviour's state.
fn draw_behavior<D: ServerDim>(pen: &mut Pen, behaviors: &Behaviors, guard: Id) -> Option<String> {
    let (crowd, key) = behaviors.of_guard(guard)?;
    let behavior = crowd.get(key)?;
    let plane = behavior.settings.space;
    for (cell, likelihood) in crowd.search_cells(key) {
        pen.dot(
            plane.outward(cell),
            2.0 + 5.0 * likelihood,
            Color::from_rgba(1.0, 0.55, 0.1, 0.25 + 0.75 * likelihood),
        );
    }
    for (from, to) in behavior.path().zip(behavior.path().skip(1)) {
        pen.line(plane.outward(from), plane.outward(to), PATH);
    }
    Some(behavior.state().as_str().to_string())
}

fn label(guard: &Guard, state: Option<String>) -> String {
    let meter = guard.meter().map(|meter| format!("{:?} {:.0}", meter.state(), meter.suspicion()).to_uppercase());
    let off = (!guard.is_active()).then(|| "off".to_string());
    [state, meter, off].into_iter().flatten().collect::<Vec<_>>().join(" | ")
}
