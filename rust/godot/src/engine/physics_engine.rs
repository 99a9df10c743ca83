//! Which physics engine the game runs on.

use std::sync::OnceLock;

use godot::classes::ProjectSettings;
use godot::prelude::*;

/// Godot chooses the engine once, as it starts.
pub fn is_godot_physics_3d() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER.get_or_init(|| {
        let engine = ProjectSettings::singleton().get_setting_with_override("physics/3d/physics_engine").to_string();
        matches!(engine.as_str(), "DEFAULT" | "GodotPhysics3D")
    })
}
