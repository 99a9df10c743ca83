use godot::classes::Tree;
use godot::classes::text_server::AutowrapMode;
use godot::classes::tree::SelectMode;
use godot::prelude::*;
use stealth_core::glam::Affine3A;
use stealth_core::level::{Aabb, Bounds};

use super::{Page, Status};
use crate::editor::base::drawing::Drawing;
use crate::editor::base::selection::select;
use crate::editor::base::tree::label;
use crate::editor::base::widgets::Panel;
use crate::editor::base::{counted, editor_icon};
use crate::editor::tools::{audit, overlaps};

/// The editor's list crawls beyond this, and nobody reads so far.
const MOST_LISTED: usize = 500;
const MARK: Color = Color::from_rgb(1.0, 0.3, 0.3);

struct Check {
    list: Gd<Tree>,
    entries: Vec<Entry>,
    marks: Option<Drawing>,
}

struct Entry {
    title: String,
    detail: String,
    nodes: Vec<InstanceId>,
    region: Option<Aabb>,
}

pub fn build(panel: &Panel) -> Box<dyn Page> {
    let row = panel.row();
    row.button("Overlaps", "Overlaps", "CollisionShape3D", "List the colliders that intersect. Touching is fine.");
    row.button("Audit", "Audit", "NodeWarning", "List the nodes that cannot work as they are set up.");
    row.icon_button("ClearFindings", "Clear", "Clear the list and its marks in the 3D view.");
    let mut list = panel.fill("Findings", Tree::new_alloc(), 120.0);
    list.set_hide_root(true);
    list.set_hide_folding(true);
    list.set_select_mode(SelectMode::ROW);
    list.set_allow_reselect(true);
    list.set_h_scroll_enabled(false);
    panel.listen(&list, "item_selected", 0, "Findings");
    Box::new(Check { list, entries: Vec::new(), marks: None })
}

impl Page for Check {
    fn act(&mut self, event: &str, scene: &Gd<Node>) -> Option<Status> {
        match event {
            "Overlaps" => {
                let entry = |it: overlaps::Overlap| Entry {
                    title: format!("{} and {}", label(scene, &it.a), label(scene, &it.b)),
                    detail: format!("{:.3} m deep", it.depth),
                    nodes: vec![it.a.instance_id(), it.b.instance_id()],
                    region: Some(it.region),
                };
                Some(self.show(scene, "overlap", overlaps::find(scene).into_iter().map(entry).collect()))
            }
            "Audit" => {
                let entry = |audit::Finding { node, message }| Entry {
                    title: label(scene, &node),
                    detail: message,
                    nodes: vec![node.instance_id()],
                    region: None,
                };
                Some(self.show(scene, "problem", audit::run(scene).into_iter().map(entry).collect()))
            }
            "Findings" => self.pick(scene),
            _ => {
                self.leave_scene();
                Some(Status::info(""))
            }
        }
    }

    fn leave_scene(&mut self) {
        self.list.clear();
        (self.entries, self.marks) = (Vec::new(), None);
    }
}

impl Check {
    fn show(&mut self, scene: &Gd<Node>, noun: &str, entries: Vec<Entry>) -> Status {
        self.leave_scene();
        let root = self.list.create_item();
        let dim = self.list.get_theme_color("font_color").with_alpha(0.55);
        for entry in entries.iter().take(MOST_LISTED) {
            let Some(mut title) = self.list.create_item_ex().parent(root.as_ref()).done() else { continue };
            title.set_text(0, &entry.title);
            title.set_autowrap_mode(0, AutowrapMode::WORD_SMART);
            title.set_icon(0, editor_icon("NodeWarning").as_ref());
            let Some(mut detail) = title.create_child() else { continue };
            detail.set_text(0, &entry.detail);
            detail.set_autowrap_mode(0, AutowrapMode::WORD_SMART);
            detail.set_custom_color(0, dim);
        }
        self.marks = marks(scene, &entries);
        self.entries = entries;
        match self.entries.len() {
            0 => Status::info(format!("Found no {noun}s.")),
            all @ ..=MOST_LISTED => Status::warning(format!("Found {}. Click to select.", counted(all, noun))),
            all => Status::warning(format!("Found {}. The first {MOST_LISTED} are listed.", counted(all, noun))),
        }
    }

    fn pick(&mut self, scene: &Gd<Node>) -> Option<Status> {
        let item = self.list.get_selected()?;
        let title = item.get_parent().filter(|parent| parent.get_parent().is_some()).unwrap_or(item);
        let entry = self.entries.get(title.get_index() as usize)?;
        let nodes = entry.nodes.iter().filter_map(|id| Gd::<Node>::try_from_instance_id(*id).ok());
        let nodes: Vec<_> = nodes.filter(|node| node.is_inside_tree()).collect();
        self.marks = marks(scene, std::slice::from_ref(entry));
        select(&nodes);
        (nodes.len() < entry.nodes.len()).then(|| Status::warning("That node has left the scene. Run the check again."))
    }
}

fn marks(scene: &Gd<Node>, entries: &[Entry]) -> Option<Drawing> {
    let boxes = entries.iter().filter_map(|entry| Some(Bounds { local: entry.region?, transform: Affine3A::IDENTITY }));
    Drawing::lines(scene, boxes.flat_map(|bounds| bounds.edges()), MARK)
}
