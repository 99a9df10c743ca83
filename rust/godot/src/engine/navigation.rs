//! The navigation servers' calls, which 2D and 3D spell alike.

use godot::classes::*;
use godot::prelude::*;
use stealth_core::behavior::Corner;
use stealth_core::glam::Affine3A;
use stealth_core::host::{Link, Obstacle};
use stealth_core::{Id, Vec3};

use super::{Dim, Dim2, Dim3, Geometry};

/// A navigation map, with the objects that its path queries reuse.
pub struct Map {
    pub rid: Rid,
    parameters: Gd<RefCounted>,
    result: Gd<RefCounted>,
}

/// How an avoidance agent is set up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AgentSettings {
    pub radius: f32,
    pub layers: u32,
}

pub trait Navigator: Dim {
    fn map(rid: Rid) -> Map;
    fn map_exists(rid: Rid) -> bool;
    /// That of the world that the node is in.
    fn world_map(node: &Gd<Node>) -> Option<Rid>;
    fn map_of(node: &Gd<Node>) -> Option<Map> {
        Self::world_map(node).map(Self::map)
    }
    /// 0 until the map has been built once. Asking it anything before that is an engine error.
    fn map_version(map: &Map) -> u32;
    /// The widest gap between two regions that paths cross.
    fn seam(map: &Map) -> f32;
    fn find_path(map: &Map, layers: u32, from: Vec3, to: Vec3, path: &mut Vec<Corner>);
    fn closest_point(map: &Map, to: Vec3) -> Option<Vec3>;

    fn regions(map: &Map) -> Array<Rid>;
    fn region_owner(region: Rid) -> Id;
    /// 0 if it is disabled.
    fn region_layers(region: Rid) -> u32;
    /// Whether a way over it costs just its length.
    fn region_is_plain(region: Rid) -> bool;
    fn region_transform(region: Rid) -> Affine3A;
    fn region_bounds(region: Rid) -> [Vec3; 2];
    fn region_closest_point(region: u64, to: Vec3) -> Vec3;
    /// Appends the enabled links, and tells whether none is cheaper than its length.
    fn links(map: &Map, links: &mut Vec<Link>) -> bool;

    /// Visits the agents that take part in avoidance, but for `is_own`, each with the layers that it avoids. The radius
    /// of a `NavigationObstacle` is one.
    fn agents(map: &Map, is_own: &dyn Fn(Rid) -> bool, visit: &mut dyn FnMut(Obstacle, u32));
    /// Visits the outline and the layers of each obstacle that has one.
    fn outlines(map: &Map, visit: &mut dyn FnMut(&mut dyn Iterator<Item = Vec3>, u32));
    /// An agent that others avoid, and that avoids nobody.
    fn new_agent(map: &Map, settings: AgentSettings) -> Rid;
    /// Moves a link that leads both ways on every layer, or makes one.
    fn place_link(link: Option<Rid>, map: Rid, ends: [Vec3; 2]) -> Rid;
    /// Frees an agent or a link.
    fn free_rid(rid: Rid);
    fn set_agent_position(agent: Rid, position: Vec3);
    fn set_agent_velocity(agent: Rid, velocity: Vec3);
    fn set_agent_max_speed(agent: Rid, speed: f32);

    /// The number of points of a `Path3D` or `Path2D`. `None` for any other node.
    fn curve_count(node: &Gd<Node>) -> Option<usize>;
    /// In the world.
    fn curve_point(node: &Gd<Node>, index: usize) -> Option<Vec3>;
}

macro_rules! implement_navigator {
    ($dim:ty: $server:ty, $parameters:ty, $result:ty, $link:expr, $path:ty $(, $set_height:ident)?) => {
        impl Navigator for $dim {
            fn map(rid: Rid) -> Map {
                let mut parameters = <$parameters>::new_gd();
                parameters.set_map(rid);
                // From Godot 4.5 a search gives up after 4,096 polygons, and each tile is one. 4.4 ignores this.
                #[expect(clippy::disallowed_methods, reason = "it is our own object, with no script")]
                parameters.set("path_search_max_polygons", &0.to_variant());
                Map { rid, parameters: parameters.upcast(), result: <$result>::new_gd().upcast() }
            }

            fn map_exists(rid: Rid) -> bool {
                <$server>::singleton().get_maps().contains(rid)
            }

            fn world_map(node: &Gd<Node>) -> Option<Rid> {
                Some(Self::world_of(&node.get_viewport()?)?.get_navigation_map())
            }

            fn map_version(map: &Map) -> u32 {
                <$server>::singleton().map_get_iteration_id(map.rid)
            }

            fn seam(map: &Map) -> f32 {
                let server = <$server>::singleton();
                let margin = server.map_get_edge_connection_margin(map.rid);
                server.map_get_cell_size(map.rid).max(margin * f32::from(server.map_get_use_edge_connections(map.rid)))
            }

            fn find_path(map: &Map, layers: u32, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
                let mut parameters: Gd<$parameters> = map.parameters.clone().cast();
                let mut result: Gd<$result> = map.result.clone().cast();
                parameters.set_navigation_layers(layers);
                parameters.set_start_position(Self::from_core(from));
                parameters.set_target_position(Self::from_core(to));
                result.reset();
                <$server>::singleton().query_path(&parameters, &result);
                let (points, kinds, owners) = (result.get_path(), result.get_path_types(), result.get_path_rids());
                // A link's entry is marked as its own. Should its exit be too, the way on from there is no link.
                let is_entry = |at: usize| {
                    let is_exit = || at > 0 && owners.get(at - 1) == owners.get(at);
                    kinds.get(at) == Some($link.ord()) && !is_exit()
                };
                let crosses = |at: usize| at > 0 && is_entry(at - 1);
                let points = points.as_slice().iter().enumerate();
                path.extend(points.map(|(at, point)| Corner { position: Self::to_core(*point), link: crosses(at) }));
            }

            fn closest_point(map: &Map, to: Vec3) -> Option<Vec3> {
                let (server, to) = (<$server>::singleton(), Self::from_core(to));
                // An empty map answers with the origin.
                let point = Self::to_core(server.map_get_closest_point(map.rid, to));
                (point != Vec3::ZERO || server.map_get_closest_point_owner(map.rid, to).is_valid()).then_some(point)
            }

            fn regions(map: &Map) -> Array<Rid> {
                <$server>::singleton().map_get_regions(map.rid)
            }

            fn region_owner(region: Rid) -> Id {
                Id(<$server>::singleton().region_get_owner_id(region))
            }

            fn region_layers(region: Rid) -> u32 {
                let server = <$server>::singleton();
                if server.region_get_enabled(region) { server.region_get_navigation_layers(region) } else { 0 }
            }

            fn region_is_plain(region: Rid) -> bool {
                let server = <$server>::singleton();
                server.region_get_travel_cost(region) == 1.0 && server.region_get_enter_cost(region) == 0.0
            }

            fn region_transform(region: Rid) -> Affine3A {
                Self::affine(<$server>::singleton().region_get_transform(region))
            }

            fn region_bounds(region: Rid) -> [Vec3; 2] {
                let bounds = <$server>::singleton().region_get_bounds(region);
                [bounds.position, bounds.end()].map(Self::to_core)
            }

            fn region_closest_point(region: u64, to: Vec3) -> Vec3 {
                Self::to_core(<$server>::singleton().region_get_closest_point(Rid::new(region), Self::from_core(to)))
            }

            fn links(map: &Map, links: &mut Vec<Link>) -> bool {
                let (server, mut is_plain) = (<$server>::singleton(), true);
                for link in server.map_get_links(map.rid).iter_shared().filter(|link| server.link_get_enabled(*link)) {
                    let ends = [server.link_get_start_position(link), server.link_get_end_position(link)];
                    let ([entry, exit], layers) = (ends.map(Self::to_core), server.link_get_navigation_layers(link));
                    links.push(Link { entry, exit, layers });
                    links.extend(server.link_is_bidirectional(link).then_some(Link { entry: exit, exit: entry, layers }));
                    is_plain &= server.link_get_travel_cost(link) >= 1.0;
                }
                is_plain
            }

            fn agents(map: &Map, is_own: &dyn Fn(Rid) -> bool, visit: &mut dyn FnMut(Obstacle, u32)) {
                let server = <$server>::singleton();
                for agent in server.map_get_agents(map.rid).iter_shared().filter(|agent| !is_own(*agent)) {
                    if server.agent_get_avoidance_enabled(agent) && !server.agent_get_paused(agent) {
                        let body = Obstacle {
                            position: Self::to_core(server.agent_get_position(agent)),
                            velocity: Self::to_core(server.agent_get_velocity(agent)),
                            radius: server.agent_get_radius(agent),
                            layers: server.agent_get_avoidance_layers(agent),
                            id: Id::NONE,
                        };
                        visit(body, server.agent_get_avoidance_mask(agent));
                    }
                }
            }

            fn outlines(map: &Map, visit: &mut dyn FnMut(&mut dyn Iterator<Item = Vec3>, u32)) {
                let server = <$server>::singleton();
                for obstacle in server.map_get_obstacles(map.rid).iter_shared() {
                    if server.obstacle_get_avoidance_enabled(obstacle) && !server.obstacle_get_paused(obstacle) {
                        let origin = Self::to_core(server.obstacle_get_position(obstacle));
                        let outline = server.obstacle_get_vertices(obstacle);
                        let mut corners = outline.as_slice().iter().map(|at| origin + Self::to_core(*at).with_y(0.0));
                        visit(&mut corners, server.obstacle_get_avoidance_layers(obstacle));
                    }
                }
            }

            fn new_agent(map: &Map, settings: AgentSettings) -> Rid {
                let mut server = <$server>::singleton();
                let agent = server.agent_create();
                server.agent_set_radius(agent, settings.radius);
                $(server.$set_height(agent, 1.8);)?
                server.agent_set_max_neighbors(agent, 0);
                server.agent_set_avoidance_layers(agent, settings.layers);
                server.agent_set_avoidance_mask(agent, 0);
                server.agent_set_map(agent, map.rid);
                server.agent_set_avoidance_enabled(agent, true);
                agent
            }

            fn place_link(link: Option<Rid>, map: Rid, [start, end]: [Vec3; 2]) -> Rid {
                let mut server = <$server>::singleton();
                let link = link.unwrap_or_else(|| server.link_create());
                server.link_set_start_position(link, Self::from_core(start));
                server.link_set_end_position(link, Self::from_core(end));
                server.link_set_navigation_layers(link, u32::MAX);
                server.link_set_map(link, map);
                link
            }

            fn free_rid(rid: Rid) {
                <$server>::singleton().free_rid(rid);
            }

            fn set_agent_position(agent: Rid, position: Vec3) {
                <$server>::singleton().agent_set_position(agent, Self::from_core(position));
            }

            fn set_agent_velocity(agent: Rid, velocity: Vec3) {
                <$server>::singleton().agent_set_velocity(agent, Self::from_core(velocity));
            }

            fn set_agent_max_speed(agent: Rid, speed: f32) {
                <$server>::singleton().agent_set_max_speed(agent, speed);
            }

            fn curve_count(node: &Gd<Node>) -> Option<usize> {
                let path = node.clone().try_cast::<$path>().ok()?;
                Some(path.get_curve().map_or(0, |curve| curve.get_point_count() as usize))
            }

            fn curve_point(node: &Gd<Node>, index: usize) -> Option<Vec3> {
                let path = node.clone().try_cast::<$path>().ok()?;
                Some(Self::to_core(path.to_global(path.get_curve()?.get_point_position(index as i32))))
            }
        }
    };
}

implement_navigator!(Dim3: NavigationServer3D, NavigationPathQueryParameters3D, NavigationPathQueryResult3D,
    navigation_path_query_result_3d::PathSegmentType::LINK, Path3D, agent_set_height);
implement_navigator!(Dim2: NavigationServer2D, NavigationPathQueryParameters2D, NavigationPathQueryResult2D,
    navigation_path_query_result_2d::PathSegmentType::LINK, Path2D);
