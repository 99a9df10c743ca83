//! Rays in Godot's physics.
//!
//! `intersect_ray` builds a Dictionary for each ray; a `RayCast` node asks the same space state without one. Its
//! exceptions are copied for each cast, though, so rays step past what must not block them instead. Where that takes
//! too many steps, as in a crowd of targets on the obstacle layer, an [`ExcludingRay`] answers, which does allocate.

use godot::prelude::*;
use stealth_core::occluders::{Filter, Hit, Occluders, Ray};
use stealth_core::{Id, Vec3};

use super::convert::{id_of, object_of};
use super::excluding_ray::ExcludingRay;
use super::{Dim, Owners, callable, one_way, report, tree};

/// Past this many transparent surfaces on one ray, excluding them is the cheaper way.
const MOST_STEPS: usize = 12;
/// A tick may step past targets this often, and that much more for each ray. Its other rays then exclude targets.
const STEPS_PER_TICK: usize = 64;
const STEPS_PER_RAY: usize = 2;
const MOST_EXCEPTIONS: usize = 512;
const HOLDER: &str = "StealthRays";

/// The one `RayCast` node of a physics space, an internal child of a viewport that shows it.
pub struct RayCaster<D: Dim> {
    node: Option<Gd<D::Ray>>,
    is_guest: bool,
    has_warned: bool,
    /// What the node is set to, which saves setting it again.
    origin: Vec3,
    filter: Option<(u32, bool)>,
    hits_from_inside: bool,
    /// An eye that is inside a transparent collider, and the obstacle that it is buried in too, if any.
    covered: Option<(Vec3, Filter, Option<Hit>)>,
    /// The steps past targets that this tick may still take. `None` for a caster that is not told of ticks.
    steps_left: Option<usize>,
    excluding: Option<ExcludingRay<D>>,
    casts: usize,
}

impl<D: Dim> Default for RayCaster<D> {
    fn default() -> Self {
        RayCaster {
            node: None,
            is_guest: false,
            has_warned: false,
            origin: Vec3::ZERO,
            filter: None,
            hits_from_inside: false,
            covered: None,
            steps_left: None,
            excluding: None,
            casts: 0,
        }
    }
}

impl<D: Dim> RayCaster<D> {
    pub fn begin_tick(&mut self) {
        (self.steps_left, self.casts) = (Some(STEPS_PER_TICK), 0);
    }

    /// How often physics has been asked since the tick began. One ray may take several casts.
    pub fn casts(&self) -> usize {
        self.casts
    }

    /// Whether its node is alive and in that space.
    pub fn is_in(&self, space: Rid) -> bool {
        let node = self.node.as_ref().filter(|node| node.is_instance_valid());
        node.is_some_and(|node| D::space_of(&node.clone().upcast()) == Some(space))
    }

    /// Makes sure that it has a node in the space, by way of a node that is in there. A viewport refuses children
    /// while its first scene gets ready, and this then does nothing.
    pub fn ready(&mut self, space: Rid, member: &Gd<Node>) {
        if (self.is_guest || !self.is_in(space))
            && D::space_of(member) == Some(space)
            && let Some(viewport) = member.get_viewport().filter(|viewport| viewport.is_node_ready())
            && let Some(host) = host_at(viewport.upcast())
        {
            self.attach(host);
        }
    }

    /// As `ready`, but the member, which must not be bound, stands in for a viewport that is not ready.
    pub fn ready_at_once(&mut self, space: Rid, member: &Gd<Node>) {
        self.ready(space, member);
        if !self.is_in(space)
            && member.is_node_ready()
            && D::space_of(member) == Some(space)
            && let Some(host) = host_at(member.clone())
        {
            self.attach(host);
            self.is_guest = true;
        }
    }

    fn attach(&mut self, host: Gd<Node>) {
        self.release();
        let mut node: Gd<Node> = self.node.insert(D::new_ray()).clone().upcast();
        node.set_name(&format!("StealthProbe{}", D::NAME));
        tree::add_silently(&host, &node);
    }

    pub fn release(&mut self) {
        if let Some(node) = std::mem::take(self).node.filter(|node| node.is_instance_valid()) {
            node.upcast::<Node>().queue_free();
        }
    }

    /// With no node, every ray is blocked: a guard never sees through a wall for want of an answer.
    pub fn rays<'a>(&'a mut self, owners: &'a Owners) -> LiveRays<'a, D> {
        self.covered = None;
        self.node.take_if(|node| !node.is_instance_valid());
        LiveRays {
            caster: self,
            owners,
            is_recasting: false,
            passes_one_way: one_way::is_transparent::<D>(),
            space_state: None,
        }
    }
}

/// Where a ray's node can be added without running a script, whose `_notification` hears of each new child: the node,
/// or else its holder. If it has no holder yet, it gets one later in this frame.
fn host_at(node: Gd<Node>) -> Option<Gd<Node>> {
    if node.get_script().is_none() {
        return Some(node);
    }
    let id = id_of(&node);
    node.get_node_or_null(HOLDER).or_else(|| {
        callable::from_fn("add_stealth_holder", move |_| _ = object_of(id).inspect(add_holder)).call_deferred(&[]);
        None
    })
}

/// For a query that needs its rays at once. It may run scripts, so call it before taking the lock.
pub fn prepare_host(member: Id) {
    let Some(member) = object_of::<Node>(member) else { return };
    if let Some(viewport) = member.get_viewport() {
        add_holder(&if viewport.is_node_ready() { viewport.upcast() } else { member });
    }
}

fn add_holder(node: &Gd<Node>) {
    if node.get_script().is_some() && node.is_inside_tree() && node.is_node_ready() && !node.has_node(HOLDER) {
        let mut holder = Node::new_alloc();
        holder.set_name(HOLDER);
        tree::add_silently(node, &holder);
    }
}

/// [`Occluders`] over Godot's physics.
pub struct LiveRays<'a, D: Dim> {
    caster: &'a mut RayCaster<D>,
    owners: &'a Owners,
    /// Whether the ray in hand is being cast again with targets excluded.
    is_recasting: bool,
    passes_one_way: bool,
    /// Fetched for the first ray that excludes targets.
    space_state: Option<Gd<D::SpaceState>>,
}

impl<D: Dim> Occluders for LiveRays<'_, D> {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        if !self.can_shoot(ray) {
            let is_unanswered = self.caster.node.is_none() && ray.filter.mask != 0;
            return is_unanswered.then_some(Hit { position: ray.from, normal: Vec3::ZERO, collider: Id::NONE });
        }
        self.earn_steps();
        self.follow(ray)
    }

    /// As `cast`, but it spares asking where a plain obstacle was hit.
    fn blocks(&mut self, ray: &Ray) -> bool {
        let is_covered = self.caster.covered.is_some_and(|(eye, filter, _)| eye == ray.from && filter == ray.filter);
        if is_covered || self.passes_one_way || self.excludes_targets() || !self.can_shoot(ray) {
            return self.cast(ray).is_some();
        }
        self.earn_steps();
        let owners = self.owners;
        let Some(node) = self.shoot(ray.from, ray, true) else { return false };
        if owners.is_empty() || !owners.is_transparent(D::hit_collider(node), ray.filter.viewer) {
            return true;
        }
        let first = Self::read_hit(node, ray.from);
        self.go_on(first, ray).is_some()
    }
}

/// Rays that can also find what a body stands on.
pub trait SolidRays: Occluders {
    /// As `cast`, but one-way platforms stop it even if sight passes them.
    fn cast_solid(&mut self, ray: &Ray) -> Option<Hit>;
}

impl<D: Dim> SolidRays for LiveRays<'_, D> {
    fn cast_solid(&mut self, ray: &Ray) -> Option<Hit> {
        let passes_one_way = std::mem::take(&mut self.passes_one_way);
        let hit = self.cast(ray);
        self.passes_one_way = passes_one_way;
        hit
    }
}

impl<D: Dim> LiveRays<'_, D> {
    fn can_shoot(&self, ray: &Ray) -> bool {
        self.caster.node.is_some() && ray.filter.mask != 0 && (ray.to - ray.from).is_finite()
    }

    fn excludes_targets(&self) -> bool {
        (self.is_recasting || self.caster.steps_left == Some(0)) && !self.passes_one_way
    }

    fn earn_steps(&mut self) {
        self.caster.steps_left.iter_mut().filter(|left| **left > 0).for_each(|left| *left += STEPS_PER_RAY);
    }

    fn follow(&mut self, ray: &Ray) -> Option<Hit> {
        if let Some((_, _, buried)) =
            self.caster.covered.filter(|(eye, filter, _)| *eye == ray.from && *filter == ray.filter)
        {
            return buried.or_else(|| self.step_through(ray.from, ray));
        }
        let hit = self.first_hit(ray.from, ray, true)?;
        if self.passes(&hit, ray) { self.go_on(hit, ray) } else { Some(hit) }
    }

    /// Follows a ray whose first hit is transparent.
    fn go_on(&mut self, first: Hit, ray: &Ray) -> Option<Hit> {
        if self.is_fixture(&first) {
            return self.recast(ray);
        }
        if first.normal != Vec3::ZERO {
            let from = self.step_past(&first, ray)?;
            return self.step_through(from, ray);
        }
        let hit = self.step_through(ray.from, ray);
        let buried = self.burial(ray, hit);
        self.caster.covered = Some((ray.from, ray.filter, buried));
        buried.or(hit)
    }

    fn passes(&self, hit: &Hit, ray: &Ray) -> bool {
        !self.owners.is_empty() && self.owners.is_transparent(hit.collider, ray.filter.viewer)
    }

    /// A step past one could end inside the wall that it is set into, and so miss that wall.
    fn is_fixture(&self, hit: &Hit) -> bool {
        self.owners.get(hit.collider).is_some_and(|owned| owned.is_fixture)
    }

    fn step_length(ray: &Ray) -> f32 {
        (1e-3 * D::metre()).max(ray.from.abs().max(ray.to.abs()).max_element() * 1e-6)
    }

    /// A point just past the hit, unless the ray ends there.
    fn step_past(&mut self, hit: &Hit, ray: &Ray) -> Option<Vec3> {
        if self.owners.is_part_of_target(hit.collider) {
            self.caster.steps_left = self.caster.steps_left.map(|left| left.saturating_sub(1));
        }
        Some(hit.position.move_towards(ray.to, Self::step_length(ray))).filter(|point| *point != ray.to)
    }

    /// Relies on a ray ignoring the convex shapes that it starts in.
    fn step_through(&mut self, mut from: Vec3, ray: &Ray) -> Option<Hit> {
        for _ in 0..MOST_STEPS {
            let hit = self.first_hit(from, ray, false)?;
            if !self.passes(&hit, ray) {
                return Some(hit);
            }
            if self.is_fixture(&hit) {
                break;
            }
            from = self.step_past(&hit, ray)?;
        }
        self.recast(ray)
    }

    /// Starts again with a ray that steps cannot finish.
    fn recast(&mut self, ray: &Ray) -> Option<Hit> {
        if self.is_recasting {
            return self.with_exceptions(ray, |_| true);
        }
        self.is_recasting = true;
        let hit = self.follow(ray);
        self.is_recasting = false;
        hit
    }

    /// The obstacle that holds an eye which is also inside a transparent collider. A ray from there reports only one
    /// of the two, but a ray back to the eye meets the obstacle's surface.
    fn burial(&mut self, ray: &Ray, hit: Option<Hit>) -> Option<Hit> {
        let from = hit.map_or(ray.to, |hit| hit.position.move_towards(ray.from, 10.0 * Self::step_length(ray)));
        self.step_through(from, &Ray { from, to: ray.from, filter: ray.filter })?;
        let holds_eye = |hit: &Hit| hit.normal == Vec3::ZERO;
        self.with_exceptions(ray, holds_eye).filter(holds_eye)
    }

    /// Casts again past each transparent hit that `matters`.
    fn with_exceptions(&mut self, ray: &Ray, matters: impl Fn(&Hit) -> bool) -> Option<Hit> {
        let mut hit = self.node_hit(ray.from, ray, true);
        for _ in 0..MOST_EXCEPTIONS {
            if !hit.is_some_and(|hit| self.passes(&hit, ray) && matters(&hit)) {
                break;
            }
            D::except_hit(self.caster.node.as_mut()?);
            hit = self.node_hit(ray.from, ray, true);
        }
        D::clear_exceptions(self.caster.node.as_mut()?);
        if hit.is_some_and(|hit| self.passes(&hit, ray) && matters(&hit))
            && !std::mem::replace(&mut self.caster.has_warned, true)
        {
            report::warning(format_args!(
                "StealthServer: a line of sight passes through more than {MOST_EXCEPTIONS} colliders of targets and \
                 of the guard's own body, and the next one blocks it. Take their layer out of obstacle_mask."
            ));
        }
        hit
    }

    fn first_hit(&mut self, from: Vec3, ray: &Ray, from_inside: bool) -> Option<Hit> {
        if self.excludes_targets() {
            let RayCaster { node, excluding, casts, .. } = &mut *self.caster;
            self.space_state = self.space_state.take().or_else(|| D::space_state(&node.clone()?.upcast()));
            if let Some(state) = &mut self.space_state {
                return excluding.get_or_insert_default().cast(
                    state,
                    &Ray { from, ..*ray },
                    from_inside,
                    self.owners,
                    casts,
                );
            }
        }
        self.node_hit(from, ray, from_inside)
    }

    fn node_hit(&mut self, from: Vec3, ray: &Ray, from_inside: bool) -> Option<Hit> {
        let (mut from, mut from_inside, passes_one_way) = (from, from_inside, self.passes_one_way);
        for _ in 0..MOST_EXCEPTIONS {
            let node = self.shoot(from, ray, from_inside)?;
            let hit = Self::read_hit(node, from);
            if !(passes_one_way && one_way::is_hit(&hit, D::hit_shape(node))) {
                return Some(hit);
            }
            (from, from_inside) = (self.step_past(&hit, ray)?, false);
        }
        None
    }

    fn read_hit(node: &Gd<D::Ray>, from: Vec3) -> Hit {
        let (position, normal) = D::hit_surface(node);
        // For a ray that starts inside, some engine versions give the position in the shape's own frame.
        Hit { position: if normal == Vec3::ZERO { from } else { position }, normal, collider: D::hit_collider(node) }
    }

    /// The node, if it has hit something.
    #[inline]
    fn shoot(&mut self, from: Vec3, ray: &Ray, from_inside: bool) -> Option<&Gd<D::Ray>> {
        let caster = &mut *self.caster;
        let node = caster.node.as_mut()?;
        if caster.filter.replace((ray.filter.mask, ray.filter.areas)) != Some((ray.filter.mask, ray.filter.areas)) {
            D::set_ray_filter(node, ray.filter);
        }
        if std::mem::replace(&mut caster.hits_from_inside, from_inside) != from_inside {
            D::set_hit_from_inside(node, from_inside);
        }
        if std::mem::replace(&mut caster.origin, from) != from {
            D::set_ray_origin(node, from);
        }
        caster.casts += 1;
        D::shoot(node, ray.to - from).then_some(node)
    }
}
