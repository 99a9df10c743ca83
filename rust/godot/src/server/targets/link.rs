//! Reads one target's nodes into the core.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stealth_core::{Id, Target, Vec3};

use super::Mark;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{ColliderKind, report, tree};
use crate::server::{ServerDim, SpaceId};

/// Ties a core target to its nodes. It stays until the node is freed, so that guards keep their memory of it.
pub struct TargetLink<D: ServerDim> {
    pub node: Gd<D::Node>,
    pub space: SpaceId,
    pub mark: Option<Mark>,
    /// Whether it is in the tree and is a target.
    pub is_current: bool,
    /// Its kind, if its layers make it a target.
    pub plain: Option<ColliderKind>,
    /// The body whose shapes give the sight points.
    pub body: Option<Gd<D::Node>>,
    /// The node with the mark, which is the sight point when there is no other.
    holder: Option<Gd<D::Node>>,
    markers: SmallVec<[Gd<D::Node>; 1]>,
    shapes: SmallVec<[D::Shape; 1]>,
    pub has_stale_parts: bool,
    has_warned: bool,
}

impl<D: ServerDim> TargetLink<D> {
    pub fn new(node: Gd<D::Node>, space: SpaceId) -> TargetLink<D> {
        TargetLink {
            node,
            space,
            mark: None,
            is_current: true,
            plain: None,
            body: None,
            holder: None,
            markers: SmallVec::new(),
            shapes: SmallVec::new(),
            has_stale_parts: true,
            has_warned: false,
        }
    }

    pub fn is_static(&self) -> bool {
        self.plain == Some(ColliderKind::Static)
    }

    /// Returns whether it can be seen at all. Between ticks, its node may have left the tree unnoticed.
    pub fn update(&mut self, target: &mut Target, sources: &mut FxHashMap<Id, Id>) -> bool {
        if !self.is_current || tree::in_tree(&self.node).is_none() {
            return false;
        }
        if std::mem::take(&mut self.has_stale_parts) {
            self.find_parts(sources);
        }
        self.read(target)
    }

    fn find_parts(&mut self, sources: &mut FxHashMap<Id, Id>) {
        let node: Gd<Node> = self.node.clone().upcast();
        let holder = self.mark.and_then(|mark| object_of::<Node>(mark.node));
        self.holder = holder.clone().and_then(|holder| holder.try_cast().ok());
        let is_marker = |child: &Gd<Node>| child.clone().try_cast::<D::Marker>().is_ok();
        let markers = holder.iter().flat_map(tree::children).filter(is_marker);
        self.markers = markers.filter_map(|marker| marker.try_cast().ok()).collect();
        let (count, most) = (self.markers.len(), Target::MOST_POINTS);
        if count > most {
            self.markers.truncate(most);
            self.warn_once(format!("it has {count} sight points, but only the first {most} count."));
        }
        // Evidence on level geometry, such as a stain on the floor, is not as large as that.
        let is_evidence = self.mark.is_some_and(|mark| mark.evidence.is_some());
        let body = if is_evidence { node.get_parent() } else { Some(node.clone()) };
        let body = body.filter(|_| self.mark.is_none_or(|mark| mark.height.is_none()));
        let kind = body.as_ref().and_then(D::collider_kind);
        let has_shapes = kind.is_some_and(|kind| !(is_evidence && kind == ColliderKind::Static));
        self.shapes = body.iter().filter(|_| has_shapes).flat_map(tree::children).filter_map(D::as_shape).collect();
        sources.extend(
            holder.iter().chain(body.iter().filter(|_| is_evidence)).map(|source| (id_of(source), id_of(&node))),
        );
        self.body = body.filter(|_| kind.is_some()).and_then(|body| body.try_cast().ok());
    }

    fn read(&mut self, target: &mut Target) -> bool {
        let mark = self.mark.unwrap_or(Mark::new(Id::NONE));
        (target.team, target.crouching, target.invisible) = (mark.team, mark.crouching, mark.invisible);
        (target.visibility, target.evidence) = (mark.visibility, mark.evidence);
        (target.light, target.cover) = (mark.light_override.unwrap_or(1.0), 1.0);
        (target.is_body, target.is_hiding) = (mark.is_body, false);
        if self.mark.is_none() && self.has_left_physics() {
            return false;
        }
        let mut transform = D::transform(&self.node);
        if !transform.is_finite() {
            self.warn_once("its global transform is not finite, so no guard sees it until that is mended.".into());
            return false;
        }
        target.origin = transform.translation.into();
        target.girth = None;
        target.points.clear();
        let markers = self.markers.iter().filter(|marker| marker.is_instance_valid());
        target.points.extend(markers.map(D::position));
        target.collider = Id::NONE;
        if let Some(body) = self.body.as_ref().filter(|body| mark.evidence.is_some() && body.is_instance_valid()) {
            (target.collider, transform) = (id_of(body), D::transform(body));
        }
        if target.points.is_empty() {
            let Some(extent) = D::extent_of_all(&mut self.shapes) else {
                let lift = Vec3::Y * mark.height.filter(|_| !D::IS_FLAT).unwrap_or(0.0);
                target.points.extend(self.holder.as_ref().and_then(tree::in_tree).map(|it| D::position(it) + lift));
                return self.mark.is_some() && mark.active;
            };
            let half_axes = [0, 1, 2].map(|axis| Vec3::from(transform.matrix3.col(axis)) * extent.half()[axis]);
            target.fit_points(transform.transform_point3(extent.centre()), half_axes);
        }
        mark.active
    }

    /// By default a body whose processing is disabled, as in a pool, is taken out of its space.
    fn has_left_physics(&self) -> bool {
        let node: &Node = self.node.upcast_ref();
        let is_out =
            |body: Gd<D::Collider>| !D::presence(D::rid(&body), self.plain == Some(ColliderKind::Area)).0.is_valid();
        !node.can_process() && self.node.clone().upcast::<Node>().try_cast().is_ok_and(is_out)
    }

    fn warn_once(&mut self, text: String) {
        if !std::mem::replace(&mut self.has_warned, true) {
            report::warn(&self.node.clone().upcast(), text);
        }
    }
}
