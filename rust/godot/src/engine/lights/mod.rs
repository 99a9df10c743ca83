//! Reads the scene's lights from their nodes, so that a headless server finds the same light as a player's screen.
//!
//! This runs under the server's lock, so it calls nothing that a script can override.

mod environment;
mod flat;
mod occluders;
mod parts;
mod renderer;
mod solid;
mod textures;
mod unknowns;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use godot::prelude::*;
use rustc_hash::FxHashMap;
use stealth_core::Id;
use stealth_core::host::DrawnPart;
use stealth_core::light::{self, Lighting};
use stealth_core::occluders::Occluders;

use occluders::LightOccluders;
pub use occluders::is_occluder;
pub use parts::Parts;
use renderer::Renderer;
use textures::Textures;
use unknowns::Unknowns;

/// Lights, meshes and sprites in this group are left out.
const IGNORED_GROUP: &str = "stealth_ignore";

/// A dimension's sources, in the order in which they entered the tree. The 2D renderer blends them in that order.
type Sources<S> = BTreeMap<u64, S>;

/// Reads a dimension's lights. Nodes must live and be in the tree.
pub trait Lights {
    /// A node that adds or takes away light.
    type Source;

    fn as_source(node: &Gd<Node>) -> Option<Self::Source>;
    /// Nodes that share this, their world in 3D or their canvas in 2D, have the same lights.
    fn world_or_canvas_of(node: &Gd<Node>) -> Option<Rid>;
    /// Sets the ambient light, and adds the lights, of the world or canvas that `node` is in.
    fn read_lights(node: &Gd<Node>, sources: &mut Sources<Self::Source>, reader: &mut Reader, lighting: &mut Lighting);
    /// Whether the node is a mesh or sprite and, if so, whether it is visible.
    fn part_visibility(node: &Gd<Node>) -> Option<bool>;
    /// How the node is drawn, or would be if it were a mesh or sprite.
    fn as_part(node: &Gd<Node>) -> DrawnPart;
}

/// What is kept from one reading of the lights to the next.
pub struct Reader {
    ignored: StringName,
    renderer: OnceCell<Renderer>,
    textures: Textures,
    unknowns: Unknowns,
}

impl Reader {
    fn ignores(&self, node: &Node) -> bool {
        node.is_in_group(&self.ignored)
    }

    fn renderer(&self) -> Renderer {
        *self.renderer.get_or_init(Renderer::current)
    }
}

/// The lights of one dimension that are in the tree.
pub struct SceneLights<D: Lights> {
    sources: Sources<D::Source>,
    /// Each node's key in `sources`.
    keys: FxHashMap<Id, u64>,
    reader: Reader,
    occluders: LightOccluders,
}

impl<D: Lights> Default for SceneLights<D> {
    fn default() -> Self {
        let (sources, keys, renderer, textures, unknowns, occluders) = Default::default();
        SceneLights {
            sources,
            keys,
            occluders,
            reader: Reader { ignored: IGNORED_GROUP.into(), renderer, textures, unknowns },
        }
    }
}

impl<D: Lights> SceneLights<D> {
    /// A node has entered the tree or, given `None`, left it.
    pub fn update_node(&mut self, id: Id, node: Option<&Gd<Node>>) {
        self.occluders.update_node(id, node);
        if let Some(key) = self.keys.remove(&id) {
            self.sources.remove(&key);
        }
        if let Some(source) = node.and_then(D::as_source) {
            let key = self.sources.last_key_value().map_or(0, |(last, _)| last + 1);
            self.sources.insert(key, source);
            self.keys.insert(id, key);
        }
    }

    /// Makes the next reading include what is slow to read.
    pub fn expire(&mut self) {
        self.reader.textures.expire();
        self.occluders.expire();
    }

    /// Fills `lighting` with the light, as it is now, of the world or canvas that `node` is in.
    pub fn read(&mut self, node: &Gd<Node>, lighting: &mut Lighting) {
        lighting.lights.clear();
        D::read_lights(node, &mut self.sources, &mut self.reader, lighting);
        if lighting.uses_occluders() {
            self.occluders.read(D::world_or_canvas_of(node), &self.reader);
        }
    }

    /// What casts the shadows of a lighting that it has just read.
    pub fn shadow_casters<'a>(
        &'a mut self,
        lighting: &Lighting,
        colliders: &'a mut dyn Occluders,
    ) -> &'a mut dyn Occluders {
        if lighting.uses_occluders() { &mut self.occluders } else { colliders }
    }

    /// Fills `parts` with how the meshes or sprites at and under `root` are drawn. There is always one at least.
    pub fn find_parts(&self, root: &Gd<Node>, parts: &mut Parts) {
        parts::find::<D>(root, &self.reader, parts);
    }
}

fn luminance(color: Color) -> f32 {
    light::luminance(color.r, color.g, color.b)
}

/// The luminance of an sRGB colour in linear light.
fn linear(color: Color) -> f32 {
    luminance(color.srgb_to_linear())
}
