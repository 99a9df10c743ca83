//! Shadows as a 2D renderer draws them: behind the edges of polygons. Points are those of a canvas, with +Y down.

use glam::Vec2;

/// A ray is followed across no more half tiles than this.
const MOST_CROSSINGS: usize = 16_384;

/// The edges that cast shadows, by the way in which they run round the light on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Both,
    Clockwise,
    CounterClockwise,
}

/// Whether an edge lies between a point and a light.
pub fn shades(
    corners: impl Iterator<Item = Vec2> + Clone,
    is_closed: bool,
    sides: Sides,
    [point, light]: [Vec2; 2],
) -> bool {
    let next = corners.clone().skip(1).chain(corners.clone().take(usize::from(is_closed)));
    corners.zip(next).any(|(from, to)| {
        let side_of_edge = |place: Vec2| (to - from).perp_dot(place - from);
        let side_of_ray = |place: Vec2| (point - light).perp_dot(place - light);
        let counts = sides == Sides::Both || (side_of_edge(light) > 0.0) == (sides == Sides::Clockwise);
        counts && side_of_edge(point) * side_of_edge(light) < 0.0 && side_of_ray(from) * side_of_ray(to) <= 0.0
    })
}

/// Points of a line, within a box, with one in each tile of that size which it passes. Tiles may be rectangles or
/// diamonds, since a quarter of either is one piece or two triangles.
pub fn points_in_tiles([from, to]: [Vec2; 2], size: Vec2, [low, high]: [Vec2; 2]) -> impl Iterator<Item = Vec2> {
    let (way, half) = (to - from, 0.5 * size);
    let (to_low, to_high) = ((low - from) / way, (high - from) / way);
    let (mut share, end) = (to_low.min(to_high).max_element().max(0.0), to_low.max(to_high).min_element().min(1.0));
    let nudge = (1e-3 * half.min_element() / way.length()).max(1e-6);
    let parts = std::iter::from_fn(move || {
        let start = Some(share + nudge).filter(|start| *start < end)?;
        let cell = ((from + way * start) / half).floor();
        let border = (cell + Vec2::select(way.cmpgt(Vec2::ZERO), Vec2::ONE, Vec2::ZERO)) * half;
        let leaves = Vec2::select(way.cmpeq(Vec2::ZERO), Vec2::INFINITY, (border - from) / way);
        share = leaves.min_element().min(end).max(start);
        Some([start, (share - nudge).max(start)].map(|share| from + way * share))
    });
    parts.take(MOST_CROSSINGS).flatten()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    const SQUARE: [Vec2; 4] = [vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(2.0, 2.0), vec2(0.0, 2.0)];

    #[test]
    fn an_open_polygon_lacks_its_last_edge() {
        let ends = [vec2(1.0, 1.0), vec2(-5.0, 1.0)];
        assert!(shades(SQUARE.into_iter(), true, Sides::Both, ends));
        assert!(!shades(SQUARE.into_iter(), false, Sides::Both, ends));
    }

    #[test]
    fn a_polygon_that_casts_from_its_far_side_is_lit_inside() {
        let lit = |sides, x| !shades(SQUARE.into_iter(), true, sides, [vec2(x, 1.0), vec2(-5.0, 1.0)]);
        assert_eq!([1.0, 3.0].map(|x| lit(Sides::Clockwise, x)), [true, false]);
        assert_eq!([1.0, 3.0].map(|x| lit(Sides::CounterClockwise, x)), [false, false]);
    }

    #[test]
    fn every_tile_that_a_line_passes_gets_a_point() {
        let (size, mut random) = (vec2(32.0, 16.0), fastrand::Rng::with_seed(1));
        let square = |point: Vec2| (point / size).floor();
        let diamond = |point: Vec2| (Vec2::splat((point / size).y + 0.5) + vec2(1.0, -1.0) * (point / size).x).floor();
        for _ in 0..200 {
            let mut ends = [(); 2].map(|()| vec2(random.f32(), random.f32()) * 300.0 - 150.0);
            if random.u8(..4) == 0 {
                ends[1].y = ends[0].y;
            }
            for tile in [&square as &dyn Fn(Vec2) -> Vec2, &diamond] {
                let found: Vec<Vec2> =
                    points_in_tiles(ends, size, [Vec2::splat(-1e3), Vec2::splat(1e3)]).map(tile).collect();
                let dense: Vec<Vec2> = (0..=2000).map(|at| tile(ends[0].lerp(ends[1], at as f32 / 2000.0))).collect();
                assert!(dense.windows(2).all(|pair| pair[0] != pair[1] || found.contains(&pair[0])), "{ends:?}");
            }
        }
    }
}
