//! Renders pictures of scenes. The editor has one only of a scene that was saved on this computer, from wherever its
//! camera happened to be.

use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::viewport::Msaa;
use godot::classes::{Camera3D, DirectionalLight3D, Engine, Environment, ImageTexture, SubViewport, Texture2D};
use godot::prelude::*;

use crate::editor::base::convert::to_vector3;
use crate::editor::base::parts::bounds;
use crate::editor::base::tree::cast;

pub struct ThumbnailViewport {
    viewport: Gd<SubViewport>,
    camera: Gd<Camera3D>,
    /// The instance, and the number of frames drawn when it came in.
    model: Option<(Gd<Node3D>, i32)>,
}

impl ThumbnailViewport {
    pub fn new(mut host: Gd<Node>, pixels: i32) -> ThumbnailViewport {
        let mut viewport = SubViewport::new_alloc();
        viewport.set_size(Vector2i::splat(pixels));
        viewport.set_use_own_world_3d(true);
        viewport.set_transparent_background(true);
        viewport.set_msaa_3d(Msaa::MSAA_4X);
        viewport.set_update_mode(UpdateMode::DISABLED);
        let mut environment = Environment::new_gd();
        environment.set_background(BgMode::CLEAR_COLOR);
        environment.set_ambient_source(AmbientSource::COLOR);
        environment.set_ambient_light_color(Color::from_rgb(0.45, 0.45, 0.5));
        let mut camera = Camera3D::new_alloc();
        camera.set_environment(&environment);
        camera.set_rotation_degrees(Vector3::new(-25.0, 145.0, 0.0));
        let mut light = DirectionalLight3D::new_alloc();
        light.set_rotation_degrees(Vector3::new(-55.0, 165.0, 0.0));
        viewport.add_child(&camera);
        viewport.add_child(&light);
        host.add_child(&viewport);
        ThumbnailViewport { viewport, camera, model: None }
    }

    pub fn is_busy(&self) -> bool {
        self.model.is_some()
    }

    /// Starts on a picture. False if the scene has nothing to show.
    pub fn begin(&mut self, scene: &Gd<PackedScene>) -> bool {
        self.cancel();
        let Some(node) = scene.can_instantiate().then(|| scene.instantiate()).flatten() else { return false };
        let framed = cast::<Node3D>(&node).and_then(|model| Some((bounds(&model)?.aabb(), model)));
        let Some((aabb, model)) = framed.filter(|(aabb, _)| aabb.extents().length().is_normal()) else {
            node.free();
            return false;
        };
        self.viewport.add_child(&model);
        let size = aabb.extents().length();
        let back = self.camera.get_basis().col_c();
        self.camera.set_position(to_vector3(aabb.center()) + back * size);
        self.camera.set_orthogonal(size, size * 0.01, size * 2.0);
        self.camera.make_current();
        self.viewport.set_update_mode(UpdateMode::ALWAYS);
        self.model = Some((model, Engine::singleton().get_frames_drawn()));
        true
    }

    /// The picture, once the scene has been drawn. CSG builds its mesh a frame late, so that takes two.
    pub fn finish(&mut self) -> Option<Gd<Texture2D>> {
        let since = self.model.as_ref()?.1;
        if Engine::singleton().get_frames_drawn() < since + 2 {
            // An idle editor draws nothing until something changes.
            self.camera.set_h_offset(0.0);
            return None;
        }
        let image = self.viewport.get_texture().and_then(|texture| texture.get_image());
        self.cancel();
        ImageTexture::create_from_image(&image?).map(Gd::upcast)
    }

    pub fn cancel(&mut self) {
        self.viewport.set_update_mode(UpdateMode::DISABLED);
        self.model.take().into_iter().filter(|model| model.0.is_instance_valid()).for_each(|model| model.0.free());
    }
}
