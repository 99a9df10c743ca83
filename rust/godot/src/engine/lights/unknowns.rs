//! One warning for each thing whose light cannot be known.

use godot::prelude::*;

use crate::engine::report;

#[derive(Default)]
pub(super) struct Unknowns {
    resources: Vec<InstanceId>,
    classes: Vec<GString>,
}

impl Unknowns {
    /// True the first time that it is asked about this resource, however many nodes share it.
    pub fn is_new(&mut self, resource: InstanceId) -> bool {
        let is_new = !self.resources.contains(&resource);
        if is_new {
            self.resources.retain(|known| known.lookup_validity());
            self.resources.push(resource);
        }
        is_new
    }

    /// Warns of the first light of each class. Reading a class allocates, so each light keeps `is_reported`.
    pub fn report_class(&mut self, light: &Gd<Node>, is_reported: &mut bool) {
        if std::mem::replace(is_reported, true) {
            return;
        }
        let class = light.get_class();
        if !self.classes.contains(&class) {
            let text = format!(
                "Stealth Kit has no formula for {class}, so lights of that class are left out of light levels. Set \
                 light_override on the targets that they light, or put them in the group stealth_ignore."
            );
            report::warn(light, text);
            self.classes.push(class);
        }
    }
}
