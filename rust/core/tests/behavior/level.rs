use std::collections::{HashMap, VecDeque};

use stealth_core::Vec3;
use stealth_core::behavior::{Corner, Terrain};
use stealth_core::glam::IVec2;

/// Squares of one metre, centred on whole numbers, with rows along Z. `#` is a wall. `c` is a crate, which stops a
/// body and is unknown to navigation.
#[derive(Clone, Debug, Default)]
pub struct Level {
    rows: Vec<Vec<u8>>,
    pub paths_asked: usize,
}

pub fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn square(point: Vec3) -> IVec2 {
    IVec2::new(point.x.round() as i32, point.z.round() as i32)
}

fn centre(square: IVec2) -> Vec3 {
    at(square.x as f32, square.y as f32)
}

impl Level {
    pub fn new(picture: &str) -> Level {
        Level { rows: picture.split_whitespace().map(|row| row.bytes().collect()).collect(), paths_asked: 0 }
    }

    pub fn open(side: usize) -> Level {
        Level { rows: vec![vec![b'.'; side]; side], paths_asked: 0 }
    }

    pub fn put(&mut self, x: usize, z: usize, what: char) {
        self.rows[z][x] = what as u8;
    }

    fn get(&self, square: IVec2) -> u8 {
        *self.rows.get(square.y as usize).and_then(|row| row.get(square.x as usize)).unwrap_or(&b'#')
    }

    pub fn is_solid(&self, point: Vec3) -> bool {
        b"#c".contains(&self.get(square(point)))
    }

    fn crosses(&self, from: Vec3, to: Vec3, kinds: &[u8]) -> bool {
        let steps = (from.distance(to) * 10.0).clamp(1.0, 1000.0) as usize;
        (0..=steps).any(|step| kinds.contains(&self.get(square(from.lerp(to, step as f32 / steps as f32)))))
    }

    fn has_room(&self, from: Vec3, to: Vec3) -> bool {
        let aside = (to - from).normalize_or_zero().cross(Vec3::Y) * 0.25;
        [aside, -aside].iter().all(|&shift| !self.crosses(from + shift, to + shift, b"#"))
    }

    fn nearest(squares: impl Iterator<Item = IVec2>, to: Vec3) -> Option<Vec3> {
        let reach = at(0.4, 0.4);
        let points = squares.map(|square| to.clamp(centre(square) - reach, centre(square) + reach));
        points.min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)))
    }
}

impl Terrain for Level {
    fn find_path(&mut self, from: Vec3, to: Vec3, path: &mut Vec<Corner>) {
        self.paths_asked += 1;
        let Some(start) = self.closest_point(from) else { return };
        let mut parents = HashMap::from([(square(start), None)]);
        let mut queue = VecDeque::from([square(start)]);
        let mut reached = Vec::new();
        while let Some(here) = queue.pop_front() {
            reached.push(here);
            for next in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| here + step) {
                if self.get(next) != b'#' && !parents.contains_key(&next) {
                    parents.insert(next, Some(here));
                    queue.push_back(next);
                }
            }
        }
        let end = Self::nearest(reached.into_iter(), to).unwrap();
        let mut way = vec![end];
        way.extend(std::iter::successors(Some(square(end)), |here| parents[here]).map(centre));
        let mut here = start;
        path.push(start.into());
        while !way.is_empty() {
            let furthest = way.iter().position(|&point| self.has_room(here, point)).unwrap_or(way.len() - 1);
            here = way[furthest];
            way.truncate(furthest);
            path.push(here.into());
        }
    }

    fn closest_point(&mut self, to: Vec3) -> Option<Vec3> {
        if self.get(square(to)) != b'#' {
            return Some(to.with_y(0.0));
        }
        let all = self.rows.iter().zip(0..).flat_map(|(row, z)| (0..row.len() as i32).map(move |x| IVec2::new(x, z)));
        Self::nearest(all.filter(|&square| self.get(square) != b'#'), to)
    }

    fn version(&mut self) -> u64 {
        self.rows.len() as u64
    }

    fn is_passable(&mut self, from: Vec3, to: Vec3) -> bool {
        !self.crosses(from, to, b"#c")
    }

    fn is_visible(&mut self, from: Vec3, to: Vec3) -> bool {
        !self.crosses(from, to, b"#")
    }
}
