use godot::builtin::AnyArray;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use super::limits::{ANGLE, DISTANCE, FACTOR, Limit, Notes, VERTICAL_ANGLE};
use crate::engine::tree;
use crate::server::guards::zones::{self, ZoneValues};

/// A further region of a guard's view, such as wide but short peripheral vision.
///
/// Add it to a guard's `extra_zones`. Where zones overlap, the one that gives the highest rate counts. One resource
/// may serve many guards, and a change to it reaches them all at the next tick.
///
/// ```gdscript
/// var peripheral := StealthVisionZone.new()
/// peripheral.distance = 10.0
/// peripheral.angle = 180.0
/// peripheral.sensitivity = 0.5
/// $StealthGuard.extra_zones.append(peripheral)
/// ```
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct StealthVisionZone {
    /// How far it reaches, in world units: metres for a 3D guard, pixels for a 2D one.
    #[export(range = (0.0, 100.0, 0.1, or_greater))]
    #[var(set)]
    #[init(val = ZoneValues::DEFAULT.distance)]
    distance: f64,
    /// Degrees from edge to edge, 0 to 360.
    #[export(range = (0.0, 360.0, 0.1, degrees))]
    #[var(set)]
    #[init(val = ZoneValues::DEFAULT.angle)]
    angle: f64,
    /// Degrees from top to bottom, 0 to 180. At 0 the zone is a round cone; above 0, `angle` is horizontal.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[var(set)]
    #[init(val = ZoneValues::DEFAULT.vertical_angle)]
    vertical_angle: f64,
    /// Multiplies the guard's detection rate in this zone.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = ZoneValues::DEFAULT.sensitivity)]
    sensitivity: f64,
    notes: Notes,
    /// Its key in the server's table, once it has one.
    key: Option<InstanceId>,
    base: Base<Resource>,
}

impl Drop for StealthVisionZone {
    fn drop(&mut self) {
        self.key.into_iter().for_each(zones::remove);
    }
}

#[godot_api]
impl StealthVisionZone {
    #[func]
    fn set_distance(&mut self, value: f64) {
        self.assign(DISTANCE, "distance", value, |zone| &mut zone.distance);
    }

    #[func]
    fn set_angle(&mut self, value: f64) {
        self.assign(ANGLE, "angle", value, |zone| &mut zone.angle);
    }

    #[func]
    fn set_vertical_angle(&mut self, value: f64) {
        self.assign(VERTICAL_ANGLE, "vertical_angle", value, |zone| &mut zone.vertical_angle);
    }

    #[func]
    fn set_sensitivity(&mut self, value: f64) {
        self.assign(FACTOR, "sensitivity", value, |zone| &mut zone.sensitivity);
    }

    fn assign(&mut self, limit: Limit<f64>, name: &'static str, value: f64, field: fn(&mut Self) -> &mut f64) {
        let (current, path) = (*field(self), self.base().get_path());
        *field(self) = self.notes.admit(limit, name, value, current);
        self.notes.flush(|| format!("StealthVisionZone {path}").trim_end().to_string());
        let (Self { distance, angle, vertical_angle, sensitivity, .. }, key) = (&*self, self.base().instance_id());
        let values = ZoneValues {
            distance: *distance,
            angle: *angle,
            vertical_angle: *vertical_angle,
            sensitivity: *sensitivity,
        };
        zones::set(*self.key.insert(key), values);
        // Only the editor listens, to redraw gizmos. A game's handler could drop the resource while it is bound.
        if tree::in_editor() {
            self.base_mut().emit_changed();
        }
    }
}

/// An `Array[StealthVisionZone]` that, like the engine's own array properties, also takes an untyped array.
#[derive(Clone, Debug)]
pub struct ZoneList(pub AnyArray);

type Typed = Array<Option<Gd<StealthVisionZone>>>;

impl Default for ZoneList {
    fn default() -> Self {
        ZoneList(Typed::new().upcast_any_array())
    }
}

impl ZoneList {
    /// The same array if it is typed, else a typed copy. Also tells whether anything in it was not a zone.
    pub fn typed(self) -> (ZoneList, bool) {
        if self.0.to_variant().try_to::<Typed>().is_ok() {
            return (self, false);
        }
        let zones: Typed = self.0.iter_shared().filter_map(|zone| zone.try_to().ok()).collect();
        let has_strays = zones.len() != self.0.len();
        (ZoneList(zones.upcast_any_array()), has_strays)
    }
}

impl GodotConvert for ZoneList {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Typed::godot_shape()
    }
}

impl ToGodot for ZoneList {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone()
    }
}

impl FromGodot for ZoneList {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        Ok(ZoneList(array))
    }
}

impl SimpleVar for ZoneList {}
impl Export for ZoneList {}
