//! The server's settings, with their defaults in the project settings, and its counters.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use crate::engine::{Dim, report};

pub const MOST_THREADS: i64 = 64;
pub const LARGEST_SCALE: f64 = 100.0;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub mirrored_layers: u32,
    pub mirrored_layers_2d: u32,
    pub auto_mirror: bool,
    pub cull_cones: bool,
    /// 0 is no limit.
    pub max_rays_per_tick: usize,
    /// 0 is automatic.
    pub max_threads: usize,
    pub sight_scale: f64,
    pub hearing_scale: f64,
    pub debug_draw: bool,
}

impl Options {
    /// Declares the project settings, and reads them.
    pub(super) fn from_project() -> Options {
        let mask = |name, hint| declare(name, 0.to_variant(), hint, "").try_to_relaxed::<i64>().unwrap_or(0) as u32;
        let switch = |name, default: bool| declare(name, default.to_variant(), PropertyHint::NONE, "").booleanize();
        let number = |name: &str, default: Variant, most: f64, range: &str| {
            let value = declare(name, default.clone(), PropertyHint::RANGE, range);
            let fallback = default.try_to_relaxed::<f64>().unwrap_or_default();
            let read = value.try_to_relaxed::<f64>().ok().filter(|read| !read.is_nan());
            let used = read.map_or(fallback, |read| read.clamp(0.0, most));
            if read != Some(used) {
                report::warning(format_args!(
                    "Project setting stealth_kit/{name} is {value}, but must be from 0 to {most}. Using {used}."
                ));
            }
            used
        };
        Options {
            mirrored_layers: mask("mirrored_layers", PropertyHint::LAYERS_3D_PHYSICS),
            mirrored_layers_2d: mask("mirrored_layers_2d", PropertyHint::LAYERS_2D_PHYSICS),
            auto_mirror: switch("auto_mirror", true),
            cull_cones: switch("cull_cones", true),
            max_rays_per_tick: number("max_rays_per_tick", 0.to_variant(), 1e9, "0,10000,1,or_greater") as usize,
            max_threads: number("max_threads", 0.to_variant(), MOST_THREADS as f64, "0,64,1") as usize,
            sight_scale: number("sight_scale", 1.0.to_variant(), LARGEST_SCALE, "0,4,0.01,or_greater"),
            hearing_scale: number("hearing_scale", 1.0.to_variant(), LARGEST_SCALE, "0,4,0.01,or_greater"),
            debug_draw: switch("debug_draw", false),
        }
    }

    pub fn mirrored_layers_of<D: Dim>(&self) -> u32 {
        if D::IS_FLAT { self.mirrored_layers_2d } else { self.mirrored_layers }
    }
}

fn declare(name: &str, default: Variant, hint: PropertyHint, hint_string: &str) -> Variant {
    let mut project = ProjectSettings::singleton();
    let path = format!("stealth_kit/{name}");
    if !project.has_setting(&path) {
        project.set_setting(&path, &default);
    }
    project.set_initial_value(&path, &default);
    project.set_as_basic(&path, true);
    let kind = default.get_type().ord();
    let info: VarDictionary =
        vdict! { "name" => path.as_str(), "type" => kind, "hint" => hint.ord(), "hint_string" => hint_string };
    project.add_property_info(&info);
    project.get_setting_with_override(&path)
}

/// Counters of the latest tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// Rays from guards to sight points: what the budget limits.
    pub sight_rays: usize,
    /// Rays for cones, hearing and light.
    pub other_rays: usize,
    /// Navigation paths asked for.
    pub paths: usize,
    /// Cones whose mesh was built, and those that a mirror answered for alone, whether it was built or kept.
    pub cone_meshes: usize,
    pub mirrored_cones: usize,
    pub tick_usec: f64,
}
