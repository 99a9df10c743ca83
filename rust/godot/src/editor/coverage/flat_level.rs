//! A 2D level as the coverage map needs it.

use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::level::{Aabb, BoundingVolume, Stance, Tile, Walkable};
use stealth_core::occluders::Mirror;

use crate::editor::base::flat;
use crate::editor::base::tree::{lineage, world_nodes};
use crate::engine::{Dim2, Geometry, one_way};

pub struct FlatLevel {
    obstacles: Mirror,
    /// The navigation meshes. With none, or seen from the side, the map covers all open space.
    walkable: Option<Walkable>,
    /// Round the navigation meshes, as far as the guards can see.
    pub bounds: Option<Aabb>,
    /// The covers that hide altogether, by stance.
    covers: [Mirror; 2],
}

impl FlatLevel {
    /// `carriers` are the nodes that guards move, and `reach` is the box that they can see into.
    pub fn read(scene: &Gd<Node>, carriers: &[InstanceId], reach: Aabb, is_side_on: bool) -> FlatLevel {
        let nodes = world_nodes(scene);
        let stays =
            |node: &&Gd<Node>| !flat::is_mover(node) && !lineage(node).any(|it| carriers.contains(&it.instance_id()));
        let obstacles = flat::collision(nodes.iter().filter(stays), !one_way::is_transparent::<Dim2>());
        let hides =
            |node: &&Gd<Node>| node.is_class("StealthCover2D") && node.get("visibility").try_to().ok() == Some(0.0f64);
        let covers = [Stance::Standing, Stance::Crouching].map(|stance| {
            let counts = |node: &&Gd<Node>| stance == Stance::Crouching || !node.get("crouch_only").booleanize();
            flat::areas(nodes.iter().filter(hides).filter(counts))
        });
        let polygons = if is_side_on { Vec::new() } else { flat::navigation(&nodes) };
        let bounds = match polygons.iter().flatten().next() {
            Some(_) => Aabb::from_points(polygons.iter().flatten().copied()).loosened(1.0).intersection(&reach),
            None => Some(reach),
        };
        FlatLevel { obstacles, walkable: Walkable::new(polygons), bounds, covers }
    }

    /// The tiles of one row.
    pub fn floor(&self, row: &Aabb, side: f32) -> impl Iterator<Item = Tile> {
        let (columns, z) = ((row.mins.x / side).floor() as i32..=(row.maxs.x / side).floor() as i32, row.mins.z);
        let is_open = |centre: &Vec3| {
            self.walkable.as_ref().is_none_or(|it| it.nearest(*centre).distance(*centre) < 0.01 * Dim2::metre())
                && !flat::holds(&self.obstacles, *centre, false)
        };
        let centres = columns.map(move |column| Vec3::new((column as f32 + 0.5) * side, 0.0, z));
        centres.filter(is_open).map(|centre| Tile { centre, normal: Vec3::Y })
    }

    /// The obstacles, and what tells where cover hides.
    pub fn into_parts(self) -> (Mirror, impl Fn(Vec3, Stance) -> bool) {
        (self.obstacles, move |point, stance| flat::holds(&self.covers[stance as usize], point, true))
    }
}
