//! The server's settings, with their defaults in the project settings, and its counters.

use std::ops::RangeInclusive;
use std::sync::Once;

use godot::classes::{EngineDebugger, ProjectSettings};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use crate::engine::{Dim, one_way, report, tree, units_2d};

pub const MOST_THREADS: i64 = 64;
pub const LARGEST_SCALE: f64 = 100.0;
/// Pixels in a metre.
pub const METRE: RangeInclusive<f64> = 1.0..=4096.0;
pub const RECORDING_SECONDS: RangeInclusive<f64> = 1.0..=86_400.0;
pub const GROUND_SCALE_RULE: &str = "from (0.1, 0.1) to (10, 10)";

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
    pub see_through_one_way: bool,
    pub recording_seconds: f64,
}

impl Options {
    /// Declares the project settings, and reads them.
    pub(super) fn from_project() -> Options {
        let mask = |name, hint| declare(name, 0.to_variant(), hint, "").try_to_relaxed::<i64>().unwrap_or(0) as u32;
        let switch = |name, default: bool| declare(name, default.to_variant(), PropertyHint::NONE, "").booleanize();
        let recording_seconds =
            number("recording_seconds", 600.0.to_variant(), RECORDING_SECONDS, "1,3600,1,or_greater,suffix:s");
        let number = |name, default, most, range| number(name, default, 0.0..=most, range);
        read_units();
        let see_through_one_way = switch("see_through_one_way", false);
        one_way::set_transparent(see_through_one_way);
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
            see_through_one_way,
            recording_seconds,
        }
    }

    pub fn mirrored_layers_of<D: Dim>(&self) -> u32 {
        if D::IS_FLAT { self.mirrored_layers_2d } else { self.mirrored_layers }
    }
}

/// Declares the project setting that says when a game records, and tells whether this one is to.
pub(super) fn wants_recording() -> bool {
    let value = declare("recording", 0.to_variant(), PropertyHint::ENUM, "With the Debugger,Always,Never");
    let mode = value.try_to_relaxed::<i64>().ok().filter(|mode| (0..=2).contains(mode)).unwrap_or_else(|| {
        let rule = "0 (with the debugger), 1 (always) or 2 (never)";
        report::warning(format_args!("Project setting stealth_kit/recording is {value}, but must be {rule}. Using 0."));
        0
    });
    !tree::in_editor() && (mode == 1 || mode == 0 && report::is_debug_run() && EngineDebugger::singleton().is_active())
}

/// Declares the project settings that measure 2D worlds, and reads them the first time.
pub fn read_units() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let default = f64::from(units_2d::DEFAULT_METRE).to_variant();
        units_2d::set_metre(number("pixels_per_meter", default, METRE, "1,256,0.1,or_greater,suffix:px") as f32);
        let value = declare("ground_scale_2d", Vector2::ONE.to_variant(), PropertyHint::NONE, "");
        match value.try_to_relaxed().ok().filter(is_ground_scale) {
            Some(scale) => units_2d::set_ground_scale(scale),
            None => report::warning(format_args!(
                "Project setting stealth_kit/ground_scale_2d is {value}, but must be {GROUND_SCALE_RULE}. Using (1, 1)."
            )),
        }
        for path in ["stealth_kit/pixels_per_meter", "stealth_kit/ground_scale_2d"] {
            ProjectSettings::singleton().set_restart_if_changed(path, true);
        }
    });
}

pub fn is_ground_scale(scale: &Vector2) -> bool {
    scale.to_array().iter().all(|axis| (0.1..=10.0).contains(axis))
}

fn number(name: &str, default: Variant, limit: RangeInclusive<f64>, range: &str) -> f64 {
    let (value, (least, most)) = (declare(name, default.clone(), PropertyHint::RANGE, range), limit.into_inner());
    let fallback = default.try_to_relaxed::<f64>().unwrap_or_default();
    let read = value.try_to_relaxed::<f64>().ok().filter(|read| !read.is_nan());
    let used = read.map_or(fallback, |read| read.clamp(least, most));
    if read != Some(used) {
        let value = godot::global::var_to_str(&value);
        report::warning(format_args!(
            "Project setting stealth_kit/{name} is {value}, but must be from {least} to {most}. Using {used}."
        ));
    }
    used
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
