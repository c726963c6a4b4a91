//! The paths that entities take through one world in a run.

use weft_engine::prelude::{Name, Vec2};
use weft_engine::sim::Recording;

use super::running_game::hero;

/// A move this long in one tick is a teleport, and breaks the line.
const MAX_STEP_PX: f32 = 128.0;
/// A point nearer than this to the previous point adds nothing that can be seen.
const MIN_STEP_PX: f32 = 0.5;

/// Unbroken stretches of the paths.
pub type Trail = Vec<Vec<Vec2>>;

/// Replays the whole run, and traces the hero and `ids` in `world`. `None` if `is_wanted` turns false.
pub fn trace(run: &mut Recording, world: &Name, ids: &[Name], is_wanted: &dyn Fn() -> bool) -> Option<Trail> {
    let mut trail = Trail::new();
    let mut open = vec![Vec::<Vec2>::new(); ids.len() + 1];
    run.seek(0);
    loop {
        let game = run.game();
        if game.stack().last() == Some(&world) {
            let entities = ids.iter().map(|id| game.world().find(id)).chain([hero(game.world())]);
            for (line, entity) in open.iter_mut().zip(entities) {
                let point = entity.map(|entity| game.world().global_transform(entity).position);
                match line.last().zip(point).map(|(last, point)| last.distance(point)) {
                    Some(..MIN_STEP_PX) => continue,
                    Some(..MAX_STEP_PX) => {}
                    _ if line.len() > 1 => trail.push(std::mem::take(line)),
                    _ => line.clear(),
                }
                line.extend(point);
            }
        }
        if !run.is_in_past() {
            trail.extend(open.into_iter().filter(|line| line.len() > 1));
            return Some(trail);
        }
        if !is_wanted() {
            return None;
        }
        run.step();
        run.game_mut().take_outbox();
    }
}
