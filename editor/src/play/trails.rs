//! The paths that entities take through one world in a run.

use weft_engine::prelude::{Name, Vec2};
use weft_engine::tooling::Recording;

/// A move this long in one tick is a teleport, and breaks the line.
const LONGEST_STEP: f32 = 128.0;
/// A point nearer than this to the last adds nothing that can be seen.
const SHORTEST_STEP: f32 = 0.5;

/// Unbroken stretches of the paths.
pub type Trail = Vec<Vec<Vec2>>;

/// Plays the run from its start to its end, and follows the hero and `ids`. `None` if it was no longer wanted.
pub fn trace(run: &mut Recording, world: &Name, ids: &[Name], is_wanted: &dyn Fn() -> bool) -> Option<Trail> {
    let (mut trail, mut open) = (Trail::new(), vec![Vec::<Vec2>::new(); ids.len() + 1]);
    run.seek(0);
    loop {
        let (game, is_last) = (run.game(), !run.is_in_past());
        let entities = ids.iter().map(|id| game.world().find(id)).chain([super::hero(game.world())]);
        for (line, entity) in open.iter_mut().zip(entities).filter(|_| game.stack().last() == Some(&world)) {
            let point = entity.map(|entity| game.world().global_transform(entity).position);
            match line.last().zip(point).map(|(last, point)| last.distance(point)) {
                Some(..SHORTEST_STEP) => continue,
                Some(..LONGEST_STEP) => {}
                _ => trail.extend(Some(std::mem::take(line)).filter(|line| line.len() > 1)),
            }
            line.extend(point);
        }
        if is_last {
            trail.extend(open.into_iter().filter(|line| line.len() > 1));
            return Some(trail);
        }
        is_wanted().then(|| run.step())?;
        run.game_mut().take_outbox();
    }
}
