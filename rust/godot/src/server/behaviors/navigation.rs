//! The navigation servers' calls, which 2D and 3D spell alike.

use godot::classes::*;
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::behavior::Corner;

use crate::engine::{Dim, Dim2, Dim3, Geometry};

/// A world's navigation map, with the objects that its path queries reuse.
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
    fn map_of(node: &Gd<Node>) -> Option<Map>;
    /// 0 until the map has been built once. Asking it anything before that is an engine error.
    fn map_version(map: &Map) -> u32;
    fn has_regions(map: &Map) -> bool;
    fn find_path(map: &Map, layers: u32, from: Vec3, to: Vec3, path: &mut Vec<Corner>);
    fn closest_point(map: &Map, to: Vec3) -> Option<Vec3>;

    fn new_agent(map: &Map, settings: AgentSettings, callback: &Callable) -> Rid;
    fn free_agent(agent: Rid);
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
            fn map_of(node: &Gd<Node>) -> Option<Map> {
                let rid = Self::world_of(&node.get_viewport()?)?.get_navigation_map();
                let mut parameters = <$parameters>::new_gd();
                parameters.set_map(rid);
                Some(Map { rid, parameters: parameters.upcast(), result: <$result>::new_gd().upcast() })
            }

            fn map_version(map: &Map) -> u32 {
                <$server>::singleton().map_get_iteration_id(map.rid)
            }

            fn has_regions(map: &Map) -> bool {
                !<$server>::singleton().map_get_regions(map.rid).is_empty()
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

            fn new_agent(map: &Map, settings: AgentSettings, callback: &Callable) -> Rid {
                let mut server = <$server>::singleton();
                let agent = server.agent_create();
                server.agent_set_radius(agent, settings.radius);
                $(server.$set_height(agent, 1.8);)?
                server.agent_set_neighbor_distance(agent, 2.0 * settings.radius + 5.0 * Self::METRE);
                server.agent_set_max_neighbors(agent, 8);
                server.agent_set_time_horizon_agents(agent, 0.8);
                server.agent_set_time_horizon_obstacles(agent, 0.3);
                server.agent_set_avoidance_layers(agent, settings.layers);
                server.agent_set_avoidance_mask(agent, settings.layers);
                server.agent_set_avoidance_callback(agent, callback);
                server.agent_set_map(agent, map.rid);
                server.agent_set_avoidance_enabled(agent, true);
                agent
            }

            fn free_agent(agent: Rid) {
                <$server>::singleton().free_rid(agent);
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
