//! Runs doors: moves their leaves, shows them to the crowds, and does what the guards decide.

mod leaf;
mod link;

use std::collections::BTreeMap;

use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::glam::Affine3A;
use stealth_core::host::recording::{DoorState, Event};
use stealth_core::host::{Door, DoorFrame, DoorOrder, DoorSettings, SavedDoor};
use stealth_core::{Id, Vec3};

use super::targets::{self, Mark};
use super::{DimensionState, Server, ServerDim, mirror, with};
use crate::engine::convert::{id_of, object_of};
use crate::engine::{Direct, tree};
use leaf::Leaf;
use link::NavigationLink;

/// Guards look at an open doorway this many metres above the floor.
const SIGHT_HEIGHT: f32 = 1.0;
/// A target is taken to be this many metres in radius, for a leaf that would shut on it.
const TARGET_RADIUS: f32 = 0.35;

/// A door node's settings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DoorSpec {
    pub settings: DoorSettings,
    pub leaf: Id,
    /// Radians about the core's vertical.
    pub angle: f32,
    pub slide: Vec3,
    pub sound_loss: f32,
    pub suspicion: f64,
}

impl DoorSpec {
    /// Where the door of that node, which is in the tree, stands now.
    pub fn frame<D: ServerDim>(&self, node: &Gd<D::Node>) -> Option<DoorFrame> {
        let leaf = object_of::<D::Node>(self.leaf).filter(|_| self.slide == Vec3::ZERO);
        frame_of::<D>(D::transform(node), leaf.as_ref(), self.angle)
    }
}

fn frame_of<D: ServerDim>(transform: Affine3A, leaf: Option<&Gd<D::Node>>, angle: f32) -> Option<DoorFrame> {
    let axis = if D::IS_FLAT { transform.x_axis } else { transform.z_axis };
    let (position, across) = (Vec3::from(transform.translation), Vec3::from(axis).with_y(0.0).try_normalize()?);
    let leaf = leaf.and_then(tree::in_tree).map(D::transform);
    let swing = leaf.map(|leaf| (leaf.translation.into(), angle * leaf.matrix3.determinant().signum()));
    position.is_finite().then_some(DoorFrame { position, across, swing })
}

struct DoorLink<D: ServerDim> {
    /// Alive for as long as the link is kept.
    node: Gd<D::Node>,
    spec: DoorSpec,
    door: Door,
    /// Its physics space and navigation map. `None` outside the tree.
    world: Option<(Rid, Rid)>,
    /// Whether it has a frame on this tick.
    is_placed: bool,
    /// Until its first tick it takes its state at once.
    has_started: bool,
    leaf: Option<Leaf<D>>,
    /// The body, not a guard's, that has set the leaf moving. The leaf does not push it.
    user: Option<Id>,
    link: NavigationLink<D>,
    /// Somebody other than a guard has left it open, and no guard has noticed.
    is_evidence: bool,
    /// The suspicion that it is marked with.
    marked: Option<f64>,
}

impl<D: ServerDim> DoorLink<D> {
    fn set_user(&mut self, body: Option<Id>) {
        let last = std::mem::replace(&mut self.user, body);
        if let Some(leaf) = &mut self.leaf {
            last.into_iter().for_each(|last| leaf.let_pass(last, false));
            body.into_iter().for_each(|body| leaf.let_pass(body, true));
        }
    }
}

/// The doors of one dimension, by their nodes. One stays from its first entry into the tree until it is freed.
pub struct Doors<D: ServerDim> {
    links: BTreeMap<Id, DoorLink<D>>,
    /// What must be done outside the lock.
    moves: Vec<(Gd<D::Node>, Affine3A)>,
    orders: Vec<(Id, bool, Id)>,
    /// Whether the crowds have been given any.
    are_lent: bool,
}

impl<D: ServerDim> Default for Doors<D> {
    fn default() -> Self {
        Doors { links: BTreeMap::new(), moves: Vec::new(), orders: Vec::new(), are_lent: false }
    }
}

impl<D: ServerDim> Doors<D> {
    /// The ground's coordinates have been scaled.
    pub fn rescale(&mut self, change: Affine3A) {
        for link in self.links.values_mut() {
            link.spec.slide = change.transform_vector3(link.spec.slide);
            link.leaf.iter_mut().for_each(|leaf| leaf.rest = change * leaf.rest * change.inverse());
        }
    }
}

/// Takes over a door's settings. `is_guards` tells whether a change of `is_open` is a guard's doing.
pub fn configure<D: ServerDim>(state: &mut DimensionState<D>, id: Id, spec: DoorSpec, is_guards: bool) {
    let Some(node) = object_of::<D::Node>(id) else { return };
    let link = state.doors.links.entry(id).or_insert_with(|| DoorLink {
        node,
        spec,
        door: Door { id, ..Door::default() },
        world: None,
        is_placed: false,
        has_started: false,
        leaf: None,
        user: None,
        link: NavigationLink::default(),
        is_evidence: false,
        marked: None,
    });
    if link.door.settings.is_open != spec.settings.is_open {
        link.is_evidence = spec.settings.is_open && !is_guards;
    }
    if link.spec != spec {
        link.leaf.iter_mut().for_each(Leaf::outdate);
    }
    (link.spec, link.door.settings) = (spec, spec.settings);
}

/// That body has opened or shut the door.
pub fn set_user<D: ServerDim>(state: &mut DimensionState<D>, id: Id, body: Option<Id>) {
    if let Some(link) = state.doors.links.get_mut(&id) {
        link.set_user(body);
    }
}

/// The door has entered the tree, or left it.
pub fn set_in_tree<D: ServerDim>(state: &mut DimensionState<D>, id: Id, in_tree: bool) {
    let Some(link) = state.doors.links.get_mut(&id) else { return };
    let node = link.node.clone().upcast();
    link.world = in_tree.then(|| D::space_of(&node).zip(D::world_map(&node))).flatten();
    (link.link, link.is_placed) = (NavigationLink::default(), false);
    link.leaf.iter_mut().for_each(|leaf| leaf.release(&mut state.sound_losses));
    if link.marked.take().is_some() {
        targets::remove_mark(state, id, id);
    }
}

pub fn remove<D: ServerDim>(state: &mut DimensionState<D>, id: Id) {
    set_in_tree(state, id, false);
    state.doors.links.remove(&id);
}

/// From 0 to 1.
pub fn openness<D: ServerDim>(state: &DimensionState<D>, id: Id) -> Option<f32> {
    state.doors.links.get(&id).filter(|link| link.has_started).map(|link| link.door.openness.abs())
}

/// Each door that is in the level, as a recording has it.
pub fn states<D: ServerDim>(state: &DimensionState<D>) -> impl Iterator<Item = (Id, DoorState)> {
    state.doors.links.iter().filter(|(_, link)| link.is_placed).filter_map(|(id, DoorLink { door, world, .. })| {
        let half = Vec3::Y.cross(door.frame.across) * door.settings.width / 2.0;
        let ends = [door.frame.position - half, door.frame.position + half];
        Some((*id, DoorState { world: world.as_ref()?.0.to_u64(), ends, is_open: door.openness.abs() > 0.3 }))
    })
}

/// A guard has found the door open, or has come up to it.
pub fn notice<D: ServerDim>(state: &mut DimensionState<D>, id: Id, is_reached: bool) -> bool {
    let Some(link) = state.doors.links.get_mut(&id) else { return false };
    link.is_evidence = false;
    link.door.is_due_to_shut |= is_reached;
    true
}

pub fn save<D: ServerDim>(state: &DimensionState<D>, id: Id) -> Option<SavedDoor> {
    let DoorLink { door, is_evidence, has_started, .. } = state.doors.links.get(&id)?;
    let (DoorSettings { is_open, is_reversed, locked, .. }, is_due_to_shut) = (door.settings, door.is_due_to_shut);
    let openness = if *has_started { door.openness } else { door.goal() };
    Some(SavedDoor { is_open, is_reversed, locked, openness, is_due_to_shut, is_evidence: *is_evidence })
}

/// Comes after its node has been given its share of the save.
pub fn load<D: ServerDim>(state: &mut DimensionState<D>, id: Id, saved: &SavedDoor) {
    if let Some(link) = state.doors.links.get_mut(&id) {
        (link.door.openness, link.door.is_due_to_shut) = (saved.openness.clamp(-1.0, 1.0), saved.is_due_to_shut);
        (link.is_evidence, link.has_started) = (saved.is_evidence, true);
    }
}

/// Comes before the senses, outside the lock.
pub fn advance<D: ServerDim>(delta: f32) {
    move_leaves::<D>(delta, false);
}

/// The same for a turn of a paused game, whose physics takes in no move by itself.
pub fn advance_in_pause<D: ServerDim>(seconds: f32) {
    move_leaves::<D>(seconds, true);
    let colliders: Option<Vec<Id>> = with(|server| {
        let leaves = D::state(server).doors.links.values().filter_map(|link| link.leaf.as_ref());
        leaves.flat_map(|leaf| leaf.colliders.iter().copied()).collect()
    });
    for id in colliders.unwrap_or_default() {
        object_of::<D::Node>(id).as_ref().and_then(tree::in_tree).inspect(|node| D::place_in_physics(node));
        mirror::note_move::<D>(id);
    }
}

fn move_leaves<D: ServerDim>(delta: f32, is_turn: bool) {
    let moves = with(|server| {
        let state = D::state(server);
        (!state.doors.links.is_empty()).then(|| {
            advance_all(state, delta, is_turn);
            std::mem::take(&mut state.doors.moves)
        })
    });
    let Some(mut moves) = moves.flatten() else { return };
    for (mut leaf, transform) in moves.drain(..).filter(|(leaf, _)| leaf.is_instance_valid()) {
        D::set_local_transform(&mut leaf, transform);
    }
    with(|server| D::state(server).doors.moves = moves);
}

fn advance_all<D: ServerDim>(state: &mut DimensionState<D>, delta: f32, is_turn: bool) {
    let mut marks = SmallVec::<[_; 4]>::new();
    for (id, link) in state.doors.links.iter_mut().filter(|(_, link)| link.world.is_some()) {
        if !link.door.is_moving() {
            link.set_user(None);
        }
        let DoorLink { door, spec, leaf, .. } = link;
        door.is_frozen = !Direct::of(&link.node).can_process();
        if !std::mem::replace(&mut link.has_started, true) {
            door.openness = door.goal();
        }
        // A door that runs in the pause keeps its own time.
        door.advance(if door.is_frozen == is_turn { delta } else { 0.0 });
        if leaf.as_ref().map_or(Id::NONE, |leaf| id_of(&leaf.node)) != spec.leaf {
            leaf.iter_mut().for_each(|leaf| leaf.release(&mut state.sound_losses));
            *leaf = object_of(spec.leaf).map(Leaf::new);
        }
        if let Some(leaf) = leaf.as_mut().filter(|leaf| leaf.node.is_instance_valid()) {
            leaf.keep_up(door, spec, &mut state.sound_losses);
            state.doors.moves.extend(leaf.next_pose(door, spec).map(|pose| (leaf.node.clone(), pose)));
        }
        let hinged = leaf.as_ref().filter(|_| spec.slide == Vec3::ZERO).map(|leaf| &leaf.node);
        let frame = frame_of::<D>(D::transform(&link.node), hinged, spec.angle);
        (door.frame, link.is_placed) = (frame.unwrap_or_default(), frame.is_some());
        link.is_evidence &= !door.is_due_to_shut;
        let is_excused = || {
            let mut own = state.spaces.values().filter(|space| link.world.is_some_and(|(rid, _)| rid == space.rid));
            own.any(|space| door.is_excused(space.world.targets(), D::metre()))
        };
        let suspicion = (link.is_evidence && spec.settings.keep_closed && !is_excused()).then_some(spec.suspicion);
        marks.extend((std::mem::replace(&mut link.marked, suspicion) != suspicion).then_some((*id, suspicion)));
    }
    for (id, evidence) in marks {
        let mark = Mark { evidence, calls_squad: false, height: Some(SIGHT_HEIGHT), ..Mark::new(id) };
        if evidence.is_some() { targets::set_mark(state, id, mark) } else { targets::remove_mark(state, id, id) }
    }
}

/// Shows the crowds their doors, before their members' ticks.
pub fn lend<D: ServerDim>(server: &mut Server) {
    let (state, common) = D::split(server);
    let Doors { links, are_lent, .. } = &mut state.doors;
    if !std::mem::replace(are_lent, !links.is_empty()) && links.is_empty() {
        return;
    }
    for space in state.spaces.values() {
        let mut is_linking = false;
        for link in links.values_mut().filter(|link| link.is_placed) {
            let Some((_, map)) = link.world.filter(|(rid, _)| *rid == space.rid) else { continue };
            let copy = common.behaviors.map_copy(map, D::IS_FLAT);
            is_linking |= copy.is_some_and(|copy| link.link.keep_up(&link.door, copy, common.ticks));
        }
        let Some(crowd) = common.behaviors.crowd_mut(space.rid) else { continue };
        let own = links.values().filter(|link| link.is_placed && link.world.is_some_and(|(rid, _)| rid == space.rid));
        crowd.doorways_mut().fill(own.map(|link| link.door), space.links.len());
        crowd.doorways_mut().is_linking = is_linking;
    }
}

/// Opens and shuts doors for the guards, after their ticks and outside the lock.
pub fn act<D: ServerDim>() {
    let taken = with(|server| {
        decide::<D>(server);
        let orders = &mut D::state(server).doors.orders;
        (!orders.is_empty()).then(|| std::mem::take(orders)).map(|orders| (orders, server.nodes.work_door))
    });
    if let Some((mut orders, work_door)) = taken.flatten() {
        orders.drain(..).for_each(|(door, opens, guard)| work_door(door, opens, guard));
        with(|server| D::state(server).doors.orders = orders);
    }
}

fn decide<D: ServerDim>(server: &mut Server) {
    let (state, common) = D::split(server);
    let Doors { links, orders, are_lent, .. } = &mut state.doors;
    for space in state.spaces.values().filter(|_| *are_lent) {
        let Some(crowd) = common.behaviors.crowd_mut(space.rid) else { continue };
        let doorways = crowd.doorways_mut();
        doorways.visits.sort_unstable_by_key(|visit| (visit.door, visit.guard));
        let (mut rest, mut decided) = (&doorways.visits[..], SmallVec::<[_; 4]>::new());
        for (at, lent) in doorways.doors().iter().enumerate() {
            let visits;
            (visits, rest) = rest.split_at(rest.partition_point(|visit| visit.door == at));
            let Some(link) = links.get_mut(&lent.id).filter(|link| !link.door.is_frozen) else { continue };
            link.leaf.iter_mut().for_each(|leaf| leaf.let_through(&link.door, visits, link.user));
            let targets = space.world.targets().iter().filter(|it| it.present && it.evidence.is_none());
            let is_occupied = |door: &Door| {
                targets.into_iter().any(|it| door.would_hit(it.origin, TARGET_RADIUS * D::metre(), D::metre()))
            };
            decided.extend(link.door.decide(visits, D::metre(), is_occupied).map(|order| (lent.id, order)));
        }
        for (door, order) in decided {
            let (DoorOrder::Open(key) | DoorOrder::Shut(key)) = order;
            let Some(guard) = common.behaviors.guard_of(space.rid, key) else { continue };
            let opens = order == DoorOrder::Open(key);
            orders.push((door, opens, guard));
            common.recording.mark(guard, |names| Event::Door { door: names.of(door), opens });
        }
    }
}
