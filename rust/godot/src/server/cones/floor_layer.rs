//! Draws 2D cones over the floor of a y-sorted scene, and under everything that stands on it.
//!
//! The renderer sorts a node together with its parent, so a cone would cover whatever is behind its guard. On the
//! renderer alone, the cone is given another parent: an item that is sorted just after the floor, with a child that
//! copies the place, colour and layers of the real parent.

use godot::classes::{CanvasItem, CollisionObject2D, Control, Polygon2D, RenderingServer, Sprite2D, TileMapLayer};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;

use crate::engine::convert::{id_of, object_of};
use crate::engine::{report, tree, units_2d};
use crate::server::Server;

/// A picture that is this many metres of ground in both directions is a floor.
const FLOOR_SIZE: f32 = 8.0;
/// With no floor among the sorted nodes, a cone is sorted this many pixels above itself.
const FAR_ABOVE: f32 = 16_384.0;
/// A scene's floors are sought again after so many ticks.
const READ_TICKS: u64 = 60;

/// The floors of the y-sorted scenes, by their roots.
#[derive(Default)]
pub(super) struct Floors {
    known: FxHashMap<Id, Floor>,
    has_warned: bool,
}

#[derive(Default)]
struct Floor {
    read_at: u64,
    /// The Y, in the root's frame, of the last floor to be drawn.
    y: Option<f32>,
    /// A floor whose tiles are sorted one by one. Nothing can lie over all of them and under all that stands.
    sorted_layer: Option<Id>,
}

#[derive(Clone, Copy, PartialEq)]
struct Look {
    root: Rid,
    y: f32,
    place: Transform2D,
    color: Color,
    layers: u32,
}

/// One cone's two items.
pub(super) struct FloorLayer {
    cone: Id,
    items: [Rid; 2],
    shown: Option<Look>,
}

impl FloorLayer {
    fn new(cone: &Gd<Node2D>) -> FloorLayer {
        let mut renderer = RenderingServer::singleton();
        let items = [(); 2].map(|()| renderer.canvas_item_create());
        renderer.canvas_item_set_draw_index(items[0], i32::MAX);
        renderer.canvas_item_set_interpolated(items[0], false);
        renderer.canvas_item_set_visibility_layer(items[0], u32::MAX);
        renderer.canvas_item_set_parent(items[1], items[0]);
        renderer.canvas_item_set_parent(cone.get_canvas_item(), items[1]);
        FloorLayer { cone: id_of(cone), items, shown: None }
    }

    fn show(&mut self, look: Look) {
        let before = self.shown.replace(look);
        if before == Some(look) {
            return;
        }
        let (mut renderer, [sorted, copy], down) = (RenderingServer::singleton(), self.items, Vector2::DOWN * look.y);
        renderer.canvas_item_set_transform(copy, look.place.translated(-down));
        if before.is_none_or(|before| (before.root, before.y) != (look.root, look.y)) {
            renderer.canvas_item_set_parent(sorted, look.root);
            renderer.canvas_item_set_transform(sorted, Transform2D::IDENTITY.translated(down));
            renderer.canvas_item_reset_physics_interpolation(copy);
        }
        if before.is_none_or(|before| (before.color, before.layers) != (look.color, look.layers)) {
            renderer.canvas_item_set_modulate(copy, look.color);
            renderer.canvas_item_set_visibility_layer(copy, look.layers);
        }
    }
}

impl Drop for FloorLayer {
    fn drop(&mut self) {
        let mut renderer = RenderingServer::singleton();
        // One that has left its canvas has no parent there, and is given one when it comes back.
        let cone = object_of::<CanvasItem>(self.cone).filter(|cone| cone.is_inside_tree());
        if let Some(cone) = cone {
            let parent = parent_item(&cone).map_or_else(|| cone.get_canvas(), |parent| parent.get_canvas_item());
            renderer.canvas_item_set_parent(cone.get_canvas_item(), parent);
        }
        self.items.into_iter().rev().for_each(|item| renderer.free_rid(item));
    }
}

fn parent_item(item: &Gd<CanvasItem>) -> Option<Gd<CanvasItem>> {
    item.get_parent().filter(|_| !item.is_set_as_top_level())?.try_cast().ok()
}

/// Runs after the cones have been updated, in each tick and each frame.
pub(super) fn update(server: &mut Server) {
    let (floors, is_isometric) = (&mut server.cones.floors, units_2d::is_isometric());
    floors.known.retain(|_, floor| server.ticks < floor.read_at + READ_TICKS);
    for link in &mut server.cones.two.links {
        let is_wanted = link.in_tree && link.spec.lies_on_floor.unwrap_or(is_isometric);
        match is_wanted.then(|| floors.look_of(&link.node, server.ticks)).flatten() {
            Some(look) => link.floor_layer.get_or_insert_with(|| Box::new(FloorLayer::new(&link.node))).show(look),
            None => link.floor_layer = None,
        }
    }
}

impl Floors {
    /// `None` if the cone is to stay with its parent.
    fn look_of(&mut self, cone: &Gd<Node2D>, tick: u64) -> Option<Look> {
        let above = || std::iter::successors(parent_item(&cone.clone().upcast()), parent_item);
        let root = above().filter(|item| item.is_y_sort_enabled()).last()?;
        let (mut place, mut color, mut layers) = (Transform2D::IDENTITY, Color::WHITE, u32::MAX);
        for item in above().take_while(|item| *item != root) {
            (place, color, layers) =
                (item.get_transform() * place, color * item.get_modulate(), layers & item.get_visibility_layer());
        }
        let floor = self.known.entry(id_of(&root)).or_insert_with(|| {
            let mut floor = Floor { read_at: tick, ..Floor::default() };
            floor.read(&root, Transform2D::IDENTITY, cone.get_global_position());
            floor
        });
        if let Some(map) = floor.sorted_layer.and_then(object_of::<Node>) {
            if report::is_debug_run() && !std::mem::replace(&mut self.has_warned, true) {
                let text = "a guard stands on its tiles, but they are y-sorted among the sprites, so view cones cannot \
                            lie between the two. If this is the floor, set its z_index to -1.";
                report::warn(&map, text);
            }
            return None;
        }
        let far_above = (place.origin.y / FAR_ABOVE - 1.0).floor() * FAR_ABOVE;
        Some(Look { root: root.get_canvas_item(), y: floor.y.map_or(far_above, |y| y + 0.01), place, color, layers })
    }
}

impl Floor {
    /// Looks through what the renderer sorts under a node, which has that transform in the root. A guard is at `eye`.
    fn read(&mut self, parent: &Gd<CanvasItem>, place: Transform2D, eye: Vector2) {
        if parent.clone().try_cast().is_ok_and(|map| is_walked_on(&map, eye)) {
            self.sorted_layer = Some(id_of(parent));
        }
        let items = tree::children(&parent.clone().upcast()).filter_map(|child| child.try_cast::<CanvasItem>().ok());
        for item in items.filter(|item| item.is_visible() && item.get_z_index() == 0 && !item.is_set_as_top_level()) {
            let place = place * item.get_transform();
            if item.is_y_sort_enabled() {
                self.read(&item, place, eye);
            } else if is_floor(&item) {
                self.y = Some(self.y.map_or(place.origin.y, |y| y.max(place.origin.y)));
            }
        }
    }
}

/// Whether the item, or one under it, is a layer of tiles or a large picture.
fn is_floor(item: &Gd<CanvasItem>) -> bool {
    let size = match_class! { item.clone(),
        _map @ TileMapLayer => return true,
        _body @ CollisionObject2D => return false,
        sprite @ Sprite2D => sprite.get_rect().size,
        control @ Control => control.get_size(),
        polygon @ Polygon2D => {
            let corners = polygon.get_polygon();
            corners.as_slice().iter().map(|at| Rect2::new(*at, Vector2::ZERO)).reduce(Rect2::merge).unwrap_or_default().size
        },
        _ => Vector2::ZERO,
    };
    let size = (size * item.get_global_transform().scale() / units_2d::ground_scale()).abs();
    size.x.min(size.y) >= FLOOR_SIZE * units_2d::metre()
        || tree::children(&item.clone().upcast())
            .filter_map(|child| child.try_cast().ok())
            .any(|child| is_floor(&child))
}

/// Whether most cells round a place have a tile with no collision.
fn is_walked_on(map: &Gd<TileMapLayer>, place: Vector2) -> bool {
    let layers = map.get_tile_set().map_or(0, |tiles| tiles.get_physics_layers_count());
    let is_open = |cell: &Vector2i| {
        map.get_cell_tile_data(*cell)
            .is_some_and(|data| (0..layers).all(|at| data.get_collision_polygons_count(at) == 0))
    };
    let around = || map.clone().get_surrounding_cells(map.local_to_map(map.to_local(place)));
    map.get_tile_set().is_some() && around().iter_shared().filter(is_open).count() >= 2
}
