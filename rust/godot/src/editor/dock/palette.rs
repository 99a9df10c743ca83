//! The scenes of a folder, as thumbnails.

use godot::classes::item_list::{IconMode, SelectMode};
use godot::classes::{
    DisplayServer, EditorFileSystemDirectory, EditorInterface, FileAccess, ItemList, OptionButton, Texture2D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::thumbnails::ThumbnailViewport;
use crate::editor::base::editor_icon;
use crate::editor::base::widgets::{Panel, scaled};

const THUMBNAIL: f32 = 56.0;
/// Where the chosen folder is kept, among the editor's notes on the project.
const MEMO: (&str, &str) = ("stealth_kit", "palette_folder");

pub struct Palette {
    folder: Gd<OptionButton>,
    list: Gd<ItemList>,
    paths: Vec<GString>,
    pub is_stale: bool,
    /// By path and time of change. `None` for a scene with nothing to show.
    pictures: FxHashMap<(GString, u64), Option<Gd<Texture2D>>>,
    /// How many of the paths have their picture.
    pictured: usize,
    thumbnail_viewport: ThumbnailViewport,
}

impl Palette {
    pub fn new(panel: &Panel) -> Palette {
        let mut folder = panel.choice("Folder", &[]);
        folder.set_tooltip_text("The project's folders that hold scenes.");
        let mut list = panel.fill("Prefabs", ItemList::new_alloc(), 110.0);
        list.set_icon_mode(IconMode::TOP);
        list.set_select_mode(SelectMode::MULTI);
        list.set_max_columns(0);
        list.set_fixed_column_width(scaled(THUMBNAIL + 6.0) as i32);
        list.set_fixed_icon_size(Vector2i::splat(scaled(THUMBNAIL) as i32));
        panel.listen(&list, "multi_selected", 2, "Prefabs");
        panel.listen(&list, "item_activated", 1, "Activate");
        if let Some(files) = EditorInterface::singleton().get_resource_filesystem() {
            panel.listen(&files, "filesystem_changed", 0, "Files");
        }
        let thumbnail_viewport = ThumbnailViewport::new(list.clone().upcast(), scaled(2.0 * THUMBNAIL) as i32);
        Palette {
            folder,
            list,
            paths: Vec::new(),
            is_stale: true,
            pictures: FxHashMap::default(),
            pictured: 0,
            thumbnail_viewport,
        }
    }

    /// The scenes that are selected.
    pub fn picked(&self) -> Result<Vec<Gd<PackedScene>>, String> {
        let indices = self.list.get_selected_items();
        if indices.is_empty() {
            return Err("No prefab is picked. Click a thumbnail first.".into());
        }
        let paths = indices.as_slice().iter().filter_map(|index| self.paths.get(*index as usize));
        paths.map(|path| try_load(path).map_err(|_| format!("{path} does not load. Open it to see why."))).collect()
    }

    pub fn choose_folder(&mut self) {
        if let Some(mut settings) = EditorInterface::singleton().get_editor_settings() {
            settings.set_project_metadata(MEMO.0, MEMO.1, &self.folder.get_selected_metadata());
        }
        self.is_stale = true;
    }

    /// Does a frame's work, and none while the palette is out of sight.
    pub fn step(&mut self) {
        if !self.list.is_visible_in_tree() {
            return;
        }
        if std::mem::take(&mut self.is_stale) {
            self.fill();
        }
        if DisplayServer::singleton().get_name() != "headless" {
            self.picture_next();
        }
    }

    fn fill(&mut self) {
        let editor = EditorInterface::singleton();
        let mut folders = Vec::new();
        editor
            .get_resource_filesystem()
            .and_then(|files| files.get_filesystem())
            .inspect(|root| gather(root, &mut folders));
        let memo = editor
            .get_editor_settings()
            .map(|it| it.get_project_metadata_ex(MEMO.0, MEMO.1).default(&"".to_variant()).done());
        let chosen = folders.iter().position(|(path, _)| Some(path.to_variant()) == memo).unwrap_or(0);
        self.folder.clear();
        for (index, (path, _)) in (0..).zip(&folders) {
            self.folder.add_item(path);
            self.folder.set_item_metadata(index, &path.to_variant());
        }
        self.thumbnail_viewport.cancel();
        self.pictured = 0;
        let paths = folders.into_iter().nth(chosen).map(|folder| folder.1).unwrap_or_default();
        if !paths.is_empty() {
            self.folder.select(chosen as i32);
        }
        // Saving any file lands here, and must not cost the user the selection.
        if paths != self.paths {
            self.list.clear();
            for path in &paths {
                let index = self
                    .list
                    .add_item_ex(&path.get_file().get_basename())
                    .icon(editor_icon("FileBigThumb").as_ref())
                    .done();
                self.list.set_item_tooltip(index, path);
            }
            self.paths = paths;
        }
    }

    fn picture_next(&mut self) {
        while let Some(path) = self.paths.get(self.pictured) {
            let key = (path.clone(), FileAccess::get_modified_time(path));
            if !self.pictures.contains_key(&key) {
                if !self.thumbnail_viewport.is_busy()
                    && try_load(path).is_ok_and(|scene| self.thumbnail_viewport.begin(&scene))
                {
                    return;
                }
                let picture = self.thumbnail_viewport.finish();
                if self.thumbnail_viewport.is_busy() {
                    return;
                }
                self.pictures.retain(|known, _| known.0 != key.0);
                self.pictures.insert(key.clone(), picture);
            }
            self.pictures[&key].as_ref().inspect(|picture| self.list.set_item_icon(self.pictured as i32, *picture));
            self.pictured += 1;
        }
    }
}

/// Each folder that holds scenes, with their paths.
fn gather(folder: &Gd<EditorFileSystemDirectory>, found: &mut Vec<(GString, Vec<GString>)>) {
    let scenes = (0..folder.get_file_count()).filter(|index| folder.get_file_type(*index) == "PackedScene");
    let paths: Vec<GString> = scenes.map(|index| folder.get_file_path(index)).collect();
    if !paths.is_empty() {
        found.push((folder.get_path(), paths));
    }
    (0..folder.get_subdir_count()).filter_map(|index| folder.get_subdir(index)).for_each(|below| gather(&below, found));
}
