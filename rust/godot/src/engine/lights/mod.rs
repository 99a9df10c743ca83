//! Reads the scene's lights from their nodes, so that a headless server finds the same light as a player's screen.

mod flat;
mod solid;

use godot::prelude::*;
use stealth_core::light::{self, Lighting};

/// Lights in this group are left out.
const IGNORED_GROUP: &str = "stealth_ignore";

/// Reads a dimension's lights. Nodes must live and be in the tree.
pub trait Lights {
    /// A node that adds or takes away light.
    type Source;

    fn as_source(node: Gd<Node>) -> Option<Self::Source>;
    /// What a light must share with a node to shine on it: their world in 3D, their canvas in 2D.
    fn world_or_canvas_of(node: &Gd<Node>) -> Option<Rid>;
    /// The light that the node gets with no source.
    fn ambient(node: &Gd<Node>) -> f32;
    /// Adds the source as it is now. What is slow to read is read again only if `thorough`.
    fn shine(source: &mut Self::Source, ignored: &IgnoredGroup, thorough: bool, lighting: &mut Lighting);
}

pub struct IgnoredGroup(StringName);

impl Default for IgnoredGroup {
    fn default() -> Self {
        IgnoredGroup(IGNORED_GROUP.into())
    }
}

impl IgnoredGroup {
    fn has(&self, node: &Node) -> bool {
        node.is_in_group(&self.0)
    }
}

fn luminance(color: Color) -> f32 {
    light::luminance(color.r, color.g, color.b)
}
