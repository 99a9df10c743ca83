use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::level::{self, Scenery};

use crate::editor::base::parts::{Role, parts};

/// Two bodies that intersect, in tree order.
pub struct Overlap {
    pub a: Gd<Node>,
    pub b: Gd<Node>,
    pub depth: f32,
    pub region: level::Aabb,
}

/// The colliders at and below `root` that intersect, deepest first.
pub fn find(root: &Gd<Node>) -> Vec<Overlap> {
    let (mut bodies, mut owners, mut solids) = (Vec::<Gd<Node>>::new(), FxHashMap::default(), Vec::new());
    for part in parts(root).iter().filter(|part| part.role == Role::Collider) {
        let owner = owners.entry(part.node.instance_id()).or_insert_with(|| {
            bodies.push(part.node.clone().upcast());
            bodies.len() - 1
        });
        solids.extend(part.solid(*owner));
    }
    let named = |level::Overlap { owners: (a, b), depth, region }| Overlap {
        a: bodies[a].clone(),
        b: bodies[b].clone(),
        depth,
        region,
    };
    Scenery::new(solids).overlaps().into_iter().map(named).collect()
}
