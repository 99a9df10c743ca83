//! Checks what a script passes to `StealthLevelTools`.

use std::ops::RangeInclusive;

use godot::prelude::*;
use stealth_core::level::{Edge, Scatter};

use crate::editor::base::convert::from_aabb;

pub const MOST_SCATTERED: f64 = 10_000.0;

pub fn objects<T: GodotClass>(name: &str, array: &AnyArray) -> Result<Vec<Gd<T>>, String> {
    let object = |(index, value): (usize, Variant)| {
        value.try_to().map_err(|_| format!("{name}[{index}] is {value}, which is not a live {}.", T::class_id()))
    };
    array.iter_shared().enumerate().map(object).collect()
}

pub fn given<T>(name: &str, value: Option<T>) -> Result<T, String> {
    value.ok_or_else(|| format!("{name} is null. Pass one."))
}

pub fn axis(axis: i64) -> Result<usize, String> {
    let known = usize::try_from(axis).ok().filter(|axis| *axis < 3);
    known.ok_or_else(|| format!("axis is {axis}. Pass 0, 1 or 2, for X, Y or Z."))
}

pub fn edge(edge: i64) -> Result<Edge, String> {
    let known =
        usize::try_from(edge).ok().and_then(|edge| [Edge::Minimum, Edge::Centre, Edge::Maximum].get(edge).copied());
    known.ok_or_else(|| format!("edge is {edge}. Pass 0, 1 or 2, for the minimum, the centre or the maximum."))
}

/// A dictionary of optional settings. A key that nothing asks for is a slip of the pen, and is refused.
pub struct Options<'a> {
    values: &'a AnyDictionary,
    asked: Vec<&'static str>,
}

impl<'a> Options<'a> {
    pub fn new(values: &'a AnyDictionary) -> Self {
        Options { values, asked: Vec::new() }
    }

    pub fn number(&mut self, key: &'static str, default: f64, range: RangeInclusive<f64>) -> Result<f64, String> {
        self.asked.push(key);
        let Some(value) = self.values.get(key) else { return Ok(default) };
        let number = value.try_to_relaxed::<f64>().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("{key} is {value}. Pass a number from {} to {}.", range.start(), range.end()))
    }

    pub fn whole(&mut self, key: &'static str) -> Result<i64, String> {
        self.asked.push(key);
        let Some(value) = self.values.get(key) else { return Ok(0) };
        value.try_to_relaxed().map_err(|_| format!("{key} is {value}. Pass a whole number."))
    }

    pub fn flag(&mut self, key: &'static str) -> bool {
        self.asked.push(key);
        self.values.get(key).is_some_and(|value| value.booleanize())
    }

    pub fn finish<T>(self, settings: T) -> Result<T, String> {
        let keys = self.values.keys_array();
        match keys.iter_shared().map(|key| key.to_string()).find(|key| !self.asked.contains(&key.as_str())) {
            Some(key) => Err(format!("there is no option \"{key}\". Use {}.", self.asked.join(", "))),
            None => Ok(settings),
        }
    }
}

pub fn scatter(area: Aabb, options: &AnyDictionary) -> Result<Scatter, String> {
    if !area.is_finite() {
        return Err(format!("area is {area}. Pass a finite box."));
    }
    let mut options = Options::new(options);
    let min_scale = options.number("min_scale", 1.0, 0.01..=100.0)?;
    let settings = Scatter {
        area: from_aabb(area),
        count: options.number("count", 20.0, 1.0..=MOST_SCATTERED)? as usize,
        spacing: options.number("spacing", 1.0, 0.0..=1000.0)? as f32,
        seed: options.whole("seed")? as u64,
        turn: options.number("turn", 360.0, 0.0..=360.0)? as f32,
        min_scale: min_scale as f32,
        max_scale: options.number("max_scale", min_scale.max(1.0), min_scale..=100.0)? as f32,
        to_slope: options.flag("align_to_slope"),
    };
    options.finish(settings)
}
