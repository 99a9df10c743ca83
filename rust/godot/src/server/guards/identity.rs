//! What can change about a guard's node with no notice: its multiplayer authority and its script.

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{MultiplayerApi, Script};
use godot::prelude::*;
use smallvec::SmallVec;
use stealth_core::Id;

use super::Role;
use crate::engine::convert::{id_of, object_of};
use crate::engine::{Direct, NodeClass, tree};
use crate::server::{ServerDim, with};

const SERVER_PEER: i32 = 1;

/// This peer's number in each `MultiplayerAPI` that guards are under. `None` while it has no peer at all.
#[derive(Default)]
pub struct Peers(Vec<(Id, Option<i32>)>);

impl Peers {
    /// An API that is new to it has no number until [`read_peers`].
    fn number(&mut self, api: Id) -> Option<i32> {
        let known = self.0.iter().find(|(known, _)| *known == api).copied();
        self.0.extend(known.is_none().then_some((api, None)));
        known?.1
    }
}

/// For a guard that is about to be registered, so that it is a client's from the start. It runs outside the lock.
pub fn read_new_peer<D: ServerDim>(node: &Gd<Node>) {
    let Some(api) = api_of(node).map(|api| id_of(&api)) else { return };
    if with(|server| D::state(server).peers.0.iter().all(|(known, _)| *known != api)) == Some(true) {
        let number = number_in(api);
        with(|server| D::state(server).peers.0.push((api, number)));
    }
}

/// Reads the numbers again, and tells whether any has changed. A peer may be a script, so it runs outside the lock.
pub fn read_peers<D: ServerDim>() -> bool {
    let mut has_changed = false;
    let known = with(|server| D::state(server).peers.0.iter().copied().collect::<SmallVec<[_; 4]>>());
    for (api, before) in known.unwrap_or_default() {
        let now = object_of::<Object>(api).map(|_| number_in(api));
        if now != Some(before) {
            has_changed = true;
            with(|server| {
                let peers = &mut D::state(server).peers.0;
                peers.retain(|(other, _)| *other != api);
                peers.extend(now.map(|number| (api, number)));
            });
        }
    }
    has_changed
}

/// As `get_multiplayer`, which would leave a copy of its whole path in every guard.
fn api_of(node: &Gd<Node>) -> Option<Gd<MultiplayerApi>> {
    let tree = node.get_tree();
    let root = tree.get_root()?;
    tree.get_multiplayer_ex().for_path(&format!("/{}/{}", root.get_name(), root.get_path_to(node))).done()
}

fn number_in(api: Id) -> Option<i32> {
    let peer = object_of::<MultiplayerApi>(api)?.get_multiplayer_peer()?;
    // Asking a closed peer for its number is an engine error. It is on its own, as an offline one is.
    Some(if peer.get_connection_status() == ConnectionStatus::DISCONNECTED {
        SERVER_PEER
    } else {
        peer.get_unique_id()
    })
}

/// Whether this peer is the node's authority. Unlike the engine's method, it is no error to have no peer, and it works
/// for a node whose ancestors have entered the tree before it, which is when a synchronizer gives its first values.
pub fn has_authority(node: &Gd<Node>) -> bool {
    let api = tree::lineage(node).find(|node| node.is_inside_tree()).and_then(|node| node.get_multiplayer());
    let own = api.and_then(|api| number_in(id_of(&api)));
    own.is_none_or(|own| own == node.get_multiplayer_authority())
}

pub struct Identity {
    api: Id,
    script: Id,
    follows_authority: bool,
    pub is_puppet: bool,
    pub modifies_rate: bool,
    pub modifies_noise: bool,
    /// A tick has passed with the guard out of the tree.
    pub was_away: bool,
}

impl Identity {
    pub fn new(role: Role) -> Identity {
        Identity {
            api: Id::NONE,
            script: Id::NONE,
            follows_authority: role == Role::Guard,
            is_puppet: false,
            modifies_rate: false,
            modifies_noise: false,
            was_away: true,
        }
    }

    /// Reads everything, for a node that is in the tree.
    pub fn join(&mut self, node: &Gd<Node>, peers: &mut Peers) {
        self.api = api_of(node).map_or(Id::NONE, |api| id_of(&api));
        self.read_authority(node, peers);
        self.read_script(node);
    }

    /// For a puppet, which is read on every tick and so is worth the engine's copy of its path.
    pub fn rejoin<T: NodeClass>(&mut self, node: &Gd<T>, peers: &mut Peers) {
        self.api = node.upcast_ref::<Node>().get_multiplayer().map_or(Id::NONE, |api| id_of(&api));
        self.read_authority(node, peers);
    }

    #[inline]
    pub fn read_authority<T: Inherits<Node>>(&mut self, node: &Gd<T>, peers: &mut Peers) {
        let is_others = |own: i32| i64::from(own) != Direct::of(node).get_multiplayer_authority();
        self.is_puppet = self.follows_authority && peers.number(self.api).is_some_and(is_others);
    }

    pub fn read_script(&mut self, node: &Node) {
        let script: Option<Gd<Script>> = node.get_script();
        let id = script.as_ref().map_or(Id::NONE, id_of);
        if std::mem::replace(&mut self.script, id) == id {
            return;
        }
        (self.modifies_rate, self.modifies_noise) = (false, false);
        for script in std::iter::successors(script, |script| script.get_base_script()) {
            for method in script.get_script_method_list().iter_shared() {
                let name = method.get("name").map(|name| name.to_string()).unwrap_or_default();
                self.modifies_rate |= name == "_modify_rate";
                self.modifies_noise |= name == "_modify_noise";
            }
        }
    }
}
