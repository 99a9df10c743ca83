//! Keeps a copy of each navigation map that guards walk on.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use stealth_core::Id;
use stealth_core::glam::Affine3A;
use stealth_core::host::{Ground, Link, NavMesh, Surface};

use super::entry::Topic;
use super::game_agents::GameAgents;
use super::{Behaviors, Mover};
use crate::engine::convert::object_of;
use crate::engine::navigation::Map;
use crate::engine::tree;
use crate::server::Server;
use crate::server::hearing::MapCopies;

/// A map that keeps changing, as one with moving ground does, is read at most once in this many ticks.
const READ_EVERY: u64 = 12;
/// One with no more regions than this is read on each change, unless its ground is moving.
const FEW_REGIONS: usize = 64;
/// Ticks for which a copy is kept that only sound needs.
const KEPT_FOR_SOUND: u64 = 1800;

/// By the map's RID, and whether it is 2D.
pub(super) type Maps = FxHashMap<(Rid, bool), MapCopy>;

/// Where one of a copy's surfaces comes from.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// The node whose transform it has. Without one, `transform` is the region's as last read.
    pub owner: Id,
    pub transform: Affine3A,
    /// Its first region.
    region: Rid,
    fingerprint: u64,
}

pub struct MapCopy {
    pub map: Map,
    pub mesh: NavMesh,
    /// One for each surface.
    pub(super) sources: Vec<Source>,
    pub links: Vec<Link>,
    /// The map's iteration when it was read, or 0.
    pub version: u32,
    /// Whether every way costs just its length, so that a straight one is the best.
    pub is_plain: bool,
    /// Whether some region could not be read, and is asked instead.
    pub has_unread: bool,
    pub is_moving: bool,
    /// Whether a guard has had a tick on it since it got regions.
    pub has_had_guard: bool,
    pub(super) game_agents: GameAgents,
    regions: Array<Rid>,
    read_at: u64,
    /// The troops that walk on it in this tick, and whether any of them chose it.
    users: Vec<Option<Rid>>,
    is_chosen: bool,
    /// It is kept until this tick with nobody walking on it, since sound has needed it.
    heard_until: u64,
}

impl MapCopy {
    pub fn new<D: Mover>(rid: Rid) -> MapCopy {
        MapCopy {
            map: D::map(rid),
            mesh: NavMesh::new(D::metre(), Vec::new()),
            sources: Vec::new(),
            links: Vec::new(),
            version: 0,
            is_plain: true,
            has_unread: false,
            is_moving: false,
            has_had_guard: false,
            game_agents: GameAgents::default(),
            regions: Array::new(),
            read_at: 0,
            users: Vec::new(),
            is_chosen: false,
            heard_until: 0,
        }
    }

    pub fn has_regions(&self) -> bool {
        !self.regions.is_empty()
    }

    fn keep_up<D: Mover>(&mut self, tick: u64) {
        let is_cheap = self.regions.len() <= FEW_REGIONS && !self.is_moving;
        let is_due = D::map_version(&self.map) != self.version && (is_cheap || tick >= self.read_at + READ_EVERY);
        // Asking a region that has been freed is an engine error.
        if is_due || self.has_unread && D::regions(&self.map) != self.regions {
            self.read_at = tick;
            self.read::<D>();
        }
        for source in self.sources.iter_mut().filter(|source| source.owner == Id::NONE) {
            source.transform = D::region_transform(source.region);
        }
    }

    /// Reads the regions that have changed.
    pub fn read<D: Mover>(&mut self) {
        (self.version, self.regions) = (D::map_version(&self.map), D::regions(&self.map));
        let mut groups: Vec<(Id, Vec<Rid>)> = Vec::new();
        let mut places = FxHashMap::default();
        for region in self.regions.iter_shared().filter(|_| self.version > 0) {
            let owner = D::region_owner(region);
            let place = *places.entry(owner).or_insert_with(|| (groups.push((owner, Vec::new())), groups.len() - 1).1);
            groups[place].1.push(region);
        }
        let before = self.sources.iter().zip(self.mesh.surfaces());
        let mut reading =
            Reading { before: before.map(|it| ((it.0.region, it.0.fingerprint), it)).collect(), now: Vec::new() };
        self.links.clear();
        self.is_plain = D::links(&self.map, &mut self.links);
        for (owner, regions) in &groups {
            let node = object_of::<D::Node>(*owner).filter(|node| tree::in_tree(node).is_some());
            if node.as_ref().and_then(|node| reading.add_owner::<D>(node, *owner, regions)).is_none() {
                let owner = if node.is_some() { *owner } else { Id::NONE };
                regions.iter().for_each(|region| _ = reading.add_unread::<D>(node.as_ref(), owner, *region));
            }
            // The regions of one node all cost the same.
            self.is_plain &=
                regions.iter().take(if node.is_some() { 1 } else { usize::MAX }).all(|it| D::region_is_plain(*it));
        }
        let (sources, surfaces): (_, Vec<_>) = reading.now.into_iter().unzip();
        (self.sources, self.has_unread) = (sources, surfaces.iter().any(Surface::is_unread));
        self.mesh = NavMesh::new(D::metre(), surfaces);
        self.mesh.seam = D::seam(&self.map);
    }
}

struct Copies<'a, D>(&'a mut Maps, u64, PhantomData<D>);

impl<D: Mover> MapCopies for Copies<'_, D> {
    fn ground(&mut self, map: Rid) -> Option<Ground<'_>> {
        let Copies(maps, tick, _) = self;
        let copy = maps.entry((map, D::IS_FLAT)).or_insert_with(|| MapCopy::new::<D>(map));
        copy.heard_until = *tick + KEPT_FOR_SOUND;
        copy.keep_up::<D>(*tick);
        Some(Ground { mesh: &mut copy.mesh, links: &copy.links, unit: D::metre() })
    }
}

impl Behaviors {
    pub fn map_copies<D: Mover>(&mut self, tick: u64) -> impl MapCopies {
        Copies::<D>(&mut self.maps, tick, PhantomData)
    }
}

struct Reading<'a> {
    before: FxHashMap<(Rid, u64), (&'a Source, &'a Surface)>,
    now: Vec<(Source, Surface)>,
}

impl Reading<'_> {
    fn add(&mut self, owner: Id, region: Rid, print: impl Hash, read: impl FnOnce() -> Option<Surface>) -> Option<()> {
        let fingerprint = FxBuildHasher.hash_one(print);
        self.now.push(match self.before.get(&(region, fingerprint)) {
            Some(&(source, surface)) => (*source, surface.clone()),
            None => read().map(|it| (Source { owner, transform: it.transform(), region, fingerprint }, it))?,
        });
        Some(())
    }

    fn add_owner<D: Mover>(&mut self, node: &Gd<D::Node>, owner: Id, regions: &[Rid]) -> Option<()> {
        let print = (D::fingerprint(node)?, regions, D::region_layers(regions[0]));
        self.add(owner, regions[0], print, || D::surface(node, regions))
    }

    fn add_unread<D: Mover>(&mut self, node: Option<&Gd<D::Node>>, owner: Id, region: Rid) -> Option<()> {
        let (layers, corners) = (D::region_layers(region), D::region_bounds(region));
        let size = ((corners[1] - corners[0]) * 100.0 / D::metre()).round().as_ivec3();
        let transform = node.map_or_else(|| D::region_transform(region), D::transform);
        self.add(owner, region, (layers, size), || {
            let surface = Surface::unread(corners, layers, transform, region.to_u64(), D::region_closest_point);
            surface.filter(|_| layers != 0 && size.x > 0)
        })
    }
}

/// Brings the maps of the guards that are in the tree up to date, and drops the rest.
pub(super) fn update<D: Mover>(server: &mut Server) {
    let (state, common) = D::split(server);
    let Behaviors { entries, groups, maps, .. } = common.behaviors;
    let mut last = None;
    for entry in entries.values().filter(|entry| entry.is_flat == D::IS_FLAT && entry.in_tree) {
        if let Some(rid) = entry.map.filter(|rid| last.replace((*rid, entry.group)) != Some((*rid, entry.group))) {
            let copy = maps.entry((rid, D::IS_FLAT)).or_insert_with(|| MapCopy::new::<D>(rid));
            copy.users.extend((!copy.users.contains(&entry.group)).then_some(entry.group));
            copy.is_chosen |= entry.spec.map.is_some();
        }
    }
    maps.retain(|&(rid, is_flat), copy| {
        if is_flat != D::IS_FLAT {
            return true;
        }
        if copy.users.is_empty() && (common.ticks >= copy.heard_until || !D::map_exists(rid)) {
            return false;
        }
        if copy.is_chosen && !D::map_exists(rid) {
            *copy = MapCopy::new::<D>(rid);
            for entry in entries.values_mut().filter(|entry| entry.map == Some(rid) && entry.is_flat == is_flat) {
                let text = format_args!(
                    "set_navigation_map was given no {} navigation map, or one that has been freed, so it cannot \
                     walk. Give it another, or RID() for the world's.",
                    D::NAME
                );
                entry.warn_once(Topic::Map, text);
            }
            return true;
        }
        copy.keep_up::<D>(common.ticks);
        copy.game_agents.read::<D>(&copy.map, common.ticks);
        for group in copy.users.drain(..) {
            let obstacles = groups.get_mut(&group).map(|group| group.crowd.obstacles_mut());
            obstacles.into_iter().for_each(|obstacles| obstacles.extend(&copy.game_agents.obstacles));
        }
        true
    });
    let avoided = entries.values().filter(|entry| entry.is_avoided && entry.is_flat == D::IS_FLAT);
    state.sweeper.set_passed(avoided.filter_map(|entry| entry.measures.as_ref()?.rid));
}
