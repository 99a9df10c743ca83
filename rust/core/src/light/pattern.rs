use glam::Vec2;

const SIDE: usize = 64;

/// The brightness of a light's picture over the unit square.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern(
    /// Brightness in X, and opacity in Y.
    [Vec2; SIDE * SIDE],
);

impl Pattern {
    /// Samples `brightness` over the unit square.
    pub fn new(mut brightness: impl FnMut(Vec2) -> f32) -> Pattern {
        Pattern::from_texels(|point| Vec2::new(brightness(point), 1.0))
    }

    pub(crate) fn from_texels(mut texel: impl FnMut(Vec2) -> Vec2) -> Pattern {
        Pattern(std::array::from_fn(|at| texel(Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) / (SIDE - 1) as f32)))
    }

    /// 0 outside the square.
    pub fn at(&self, point: Vec2) -> f32 {
        self.texel(point).x
    }

    /// Brightness and opacity.
    pub(super) fn texel(&self, point: Vec2) -> Vec2 {
        if !(point.cmpge(Vec2::ZERO).all() && point.cmplt(Vec2::ONE).all()) {
            return Vec2::ZERO;
        }
        let scaled = point * (SIDE - 1) as f32;
        let (x, y) = ((scaled.x as usize).min(SIDE - 2), (scaled.y as usize).min(SIDE - 2));
        let mix = |a: Vec2, b: Vec2, share: f32| a + (b - a) * share;
        let row = |y: usize| mix(self.0[y * SIDE + x], self.0[y * SIDE + x + 1], scaled.x - x as f32);
        mix(row(y), row(y + 1), scaled.y - y as f32)
    }
}
