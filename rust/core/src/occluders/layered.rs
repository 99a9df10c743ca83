use super::{Filter, Hit, Mirror, Occluders, Ray};

/// Asks the mirror first, and the host only about what the mirror does not hold.
pub struct Layered<'a> {
    pub mirror: Option<&'a Mirror>,
    pub live: &'a mut dyn Occluders,
}

impl Occluders for Layered<'_> {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        let Some(mirror) = self.mirror else { return self.live.cast(ray) };
        let answer = mirror.cast(ray);
        if answer.live_mask == 0 {
            return answer.found;
        }
        let to = answer.found.map_or(ray.to, |hit| hit.position);
        let rest = Ray { from: ray.from, to, filter: Filter { mask: answer.live_mask, ..ray.filter } };
        self.live.cast(&rest).or(answer.found)
    }

    fn blocks(&mut self, ray: &Ray) -> bool {
        let Some(mirror) = self.mirror else { return self.live.blocks(ray) };
        let answer = mirror.blocks(ray);
        let rest = Ray { filter: Filter { mask: answer.live_mask, ..ray.filter }, ..*ray };
        answer.found || (answer.live_mask != 0 && self.live.blocks(&rest))
    }
}
