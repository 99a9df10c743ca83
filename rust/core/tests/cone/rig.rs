use std::f32::consts::TAU;

use stealth_core::cone::{Cone, Cones, Physics, Settings, Work};
use stealth_core::glam::{Affine3A, Quat, Vec2, Vec3Swizzles};
use stealth_core::occluders::mirror::{Collider, Shape, SurfaceBuilder};
use stealth_core::occluders::{Filter, Hit, Mirror, Occluders, Ray};
use stealth_core::sight::{View, Zone};
use stealth_core::{Id, Pose, Vec3, Workers};

pub const EYE: Vec3 = Vec3::new(0.0, 1.6, 0.0);
/// The layer that the host takes for targets.
pub const TARGETS: u32 = 1 << 8;

/// Plays the engine's physics, with a mirror of every layer.
pub struct Host {
    level: Mirror,
    pub rays: usize,
}

impl Occluders for Host {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        self.rays += 1;
        self.level.cast(ray).found
    }
}

impl Physics for Host {
    fn cast_at_targets(&mut self, ray: &Ray) -> Option<Hit> {
        self.cast(ray)
    }
}

/// One cone in a level.
pub struct Rig {
    pub host: Host,
    pub mirror: Option<Mirror>,
    pub cone: Cone,
    pub shared: Cones,
    pub eye: Pose,
    pub to_local: Affine3A,
    pub targets: Vec<Vec3>,
}

impl Rig {
    /// Mirrors the layers in `mirrored`.
    pub fn new(level: &[Collider], mirrored: u32, view: &View, settings: Settings) -> Rig {
        let mut cone = Cone::default();
        cone.configure(view, &settings);
        Rig {
            host: Host { level: mirror_of(level, !0), rays: 0 },
            mirror: (mirrored != 0).then(|| mirror_of(level, mirrored)),
            cone,
            shared: Cones::default(),
            eye: Pose::default(),
            to_local: Affine3A::IDENTITY,
            targets: Vec::new(),
        }
    }

    pub fn add(&mut self, collider: Collider) {
        self.host.level.insert(collider);
    }

    /// Runs one tick, and gives the number of rays that the host was asked.
    pub fn look(&mut self, eye: Pose) -> usize {
        self.work(Work::Mesh, eye)
    }

    /// The same for any kind of work.
    pub fn work(&mut self, work: Work, eye: Pose) -> usize {
        (self.eye, self.host.rays) = (eye, 0);
        self.cone.request(work, eye, self.to_local);
        self.targets.iter().for_each(|&target| self.cone.aim_at(target, TARGETS));
        let cones = std::slice::from_mut(&mut self.cone);
        self.shared.advance(cones, self.mirror.as_ref(), &mut self.host);
        self.shared.update(cones, self.mirror.as_ref(), &mut self.host, &mut Workers::new(1));
        self.host.rays
    }

    /// Runs enough ticks for the floor to be measured.
    pub fn settle(&mut self, eye: Pose) {
        (0..8).for_each(|_| _ = self.look(eye));
    }

    pub fn outline(&self) -> Vec<Vec2> {
        self.cone.outline().map(|point| point.xz()).collect()
    }

    /// The sight rule.
    pub fn sees(&self, point: Vec3) -> bool {
        let ray = Ray { from: self.eye.origin, to: point, filter: self.cone.settings().filter };
        self.cone.view().contains(&self.eye, point) && !self.host.level.blocks(&ray).found
    }

    /// The height and alpha of the highest triangle over a point.
    pub fn drawn_at(&self, point: Vec2) -> Option<(f32, u8)> {
        let vertices: Vec<_> = self.cone.mesh().vertices().collect();
        let over = vertices.chunks(3).filter_map(|triangle| {
            let [a, b, c] = [0, 1, 2].map(|corner| triangle[corner].position);
            let weights = Vec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p.xz() - point).perp_dot(q.xz() - point)));
            (weights.min_element() >= 0.0 && weights.element_sum() > 1e-9)
                .then(|| (weights.dot(Vec3::new(a.y, b.y, c.y)) / weights.element_sum(), triangle[0].alpha))
        });
        over.max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

pub fn mirror_of(level: &[Collider], layers: u32) -> Mirror {
    let mut mirror = Mirror::new(layers);
    for (index, collider) in level.iter().enumerate() {
        mirror.insert(Collider { id: Id(index as u64 + 1), ..collider.clone() });
    }
    mirror
}

pub fn plain_view() -> View {
    View::new([Zone::new(15.0, 90.0, 0.0, 1.0)], 0.0)
}

pub fn on_layers(mask: u32) -> Settings {
    Settings { filter: Filter { mask, ..Filter::default() }, ..Settings::default() }
}

pub fn facing(origin: Vec3, yaw: f32) -> Pose {
    turned(origin, Quat::from_rotation_y(yaw))
}

pub fn turned(origin: Vec3, rotation: Quat) -> Pose {
    Pose { origin, forward: rotation * Vec3::NEG_Z, up: rotation * Vec3::Y }
}

/// A box that stands on the ground.
pub fn block(x: f32, z: f32, size: [f32; 3]) -> Collider {
    Collider::cuboid(Vec3::new(x, size[1] / 2.0, z), size.into())
}

pub fn ground() -> Collider {
    Collider::cuboid(Vec3::NEG_Y * 0.5, Vec3::new(200.0, 1.0, 200.0))
}

/// Walls and pillars on the first two layers, some of them crossing.
pub fn scattered(random: &mut fastrand::Rng) -> Vec<Collider> {
    let piece = |index: u32| {
        let (x, z) = (random.f32() * 50.0 - 25.0, random.f32() * 50.0 - 25.0);
        let collider = if index.is_multiple_of(5) {
            Collider::new(Shape::cylinder(0.4 + random.f32(), 4.0), Affine3A::from_translation(Vec3::new(x, 2.0, z)))
        } else {
            block(x, z, [1.0 + 5.0 * random.f32(), 3.0, 0.4]).turned(random.f32() * TAU)
        };
        Collider { layers: 1 << (index % 2), ..collider }
    };
    (0..80).map(piece).collect()
}

/// The distance from a point to a polygon's edge: positive inside, negative outside.
pub fn depth_in(polygon: &[Vec2], point: Vec2) -> f32 {
    let (mut inside, mut nearest) = (false, f32::INFINITY);
    for (index, &a) in polygon.iter().enumerate() {
        let b = polygon[(index + 1) % polygon.len()];
        inside ^= (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y);
        let share = ((point - a).dot(b - a) / (b - a).length_squared().max(1e-20)).clamp(0.0, 1.0);
        nearest = nearest.min(point.distance(a.lerp(b, share)));
    }
    if inside { nearest } else { -nearest }
}

/// Rough hills on a heightmap that is `side` points across, with a hollow at the origin, where the height is 0.
pub fn hills(side: usize) -> Collider {
    let mut random = fastrand::Rng::with_seed(1);
    let height = |index: usize| {
        let at = Vec2::new((index % side) as f32, (index / side) as f32) - (side - 1) as f32 / 2.0;
        let hills = 0.8 * (at.x * 0.11).sin() * (at.y * 0.13).sin() + 0.2 * (random.f32() - 0.5);
        hills + 3.0 * at.length_squared() / (side * side / 4) as f32
    };
    let heights = (0..side * side).map(height).collect();
    Collider::new(SurfaceBuilder::heightmap(heights, side, false).finish(), Affine3A::IDENTITY)
}
