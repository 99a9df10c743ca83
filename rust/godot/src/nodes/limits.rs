//! The values that settings may take, and the one message for each that goes past them.

use godot::prelude::*;

use crate::engine::report;

/// A range that a setting is clamped to.
#[derive(Clone, Copy)]
pub struct Limit<T>(pub T, pub T);

pub const DISTANCE: Limit<f64> = Limit(0.0, 1e6);
pub const ANGLE: Limit<f64> = Limit(0.0, 360.0);
pub const VERTICAL_ANGLE: Limit<f64> = Limit(0.0, 180.0);
pub const SECONDS: Limit<f64> = Limit(0.0, 1e6);
pub const RATE: Limit<f64> = Limit(0.0, 1e6);
pub const FACTOR: Limit<f64> = Limit(0.0, 1e3);
pub const SHARE: Limit<f64> = Limit(0.0, 1.0);
pub const SUSPICION: Limit<f64> = Limit(0.0, 100.0);
/// 32 bits. Negative values come from `~` in scripts.
pub const MASK: Limit<i64> = Limit(-(1 << 32), u32::MAX as i64);

impl<T: PartialOrd + Copy + std::fmt::Display> Limit<T> {
    /// The value to use, and a message if that is not the one given. NaN leaves `current`.
    pub fn admit(self, name: &str, value: T, current: T) -> (T, Option<String>) {
        let Limit(least, most) = self;
        let used = match value {
            _ if (least..=most).contains(&value) => return (value, None),
            _ if value < least => least,
            _ if value > most => most,
            _ => current,
        };
        (used, Some(format!("{name} is {value}, but must be from {least} to {most}. Using {used}.")))
    }
}

/// A node's messages. While a scene loads, a node has no name or path yet, so they wait until it enters the tree.
#[derive(Default)]
pub struct Notes(Option<Box<Messages>>);

#[derive(Default)]
struct Messages {
    waiting: Vec<String>,
    given: Vec<&'static str>,
}

impl Notes {
    /// Clamps a value. A setting that is wrong again and again, as under an animation, gives one message.
    pub fn admit<T>(&mut self, limit: Limit<T>, name: &'static str, value: T, current: T) -> T
    where
        T: PartialOrd + Copy + std::fmt::Display,
    {
        let (used, message) = limit.admit(name, value, current);
        message.into_iter().for_each(|message| self.add(name, message));
        used
    }

    /// Adds a message, unless there has been one on this topic.
    pub fn add(&mut self, topic: &'static str, message: String) {
        let messages = self.0.get_or_insert_default();
        if !messages.given.contains(&topic) {
            messages.given.push(topic);
            messages.waiting.push(message);
        }
    }

    /// Gives the messages if the node is in the tree.
    pub fn flush_in_tree(&mut self, node: impl FnOnce() -> Gd<Node>) {
        let has_any = self.0.as_ref().is_some_and(|messages| !messages.waiting.is_empty());
        if let Some(node) = has_any.then(node).filter(|node| node.is_inside_tree()) {
            self.flush(|| report::name_of(&node));
        }
    }

    /// Gives the messages now.
    pub fn flush(&mut self, name: impl Fn() -> String) {
        for message in self.0.iter_mut().flat_map(|messages| messages.waiting.drain(..)) {
            report::warning(format_args!("{}: {message}", name()));
        }
    }
}
