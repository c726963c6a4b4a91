//! One physics tick: the order in which the other modules act on a [`Space`].

use weft_data::ecs::BitSet;
use weft_sim::Context;

use super::components::{Body, Collider, run_predicted};
use super::mover::isolated_characters;
use super::space::Space;
use super::state::TouchKey;
use super::swept_moves::SweptMoves;
use super::touches::send_deferred_touches;

/// Syncs the space before the first tick, so that handlers of `start` can cast rays.
pub(super) fn start(context: &mut Context<'_>) {
    context.with_resource(|context, space: &mut Space| {
        space.sync_components(context, &SweptMoves::default());
        // Only a damage sensor that appears during play hurts scenery, not one that the world starts with.
        space.damage_sensors = BitSet::default();
    });
}

/// Whether time may pass for a body or a collider. Mostly only menus ignore the clock, and those have none.
pub(super) fn is_any_body_due(context: &Context<'_>) -> bool {
    let (due, world) = (context.due(), &*context.world);
    let has_any =
        |entities: &BitSet| world.holders_of::<Body>().or(&world.holders_of::<Collider>()).and(entities).count() > 0;
    due.counts_game_time() || due.in_real_time().is_some_and(has_any)
}

pub(super) fn update(context: &mut Context<'_>) {
    if !is_any_body_due(context) {
        return;
    }
    let mut deferred_touches = Vec::new();
    run_predicted(context, |context, _| {
        context.with_resource(|context, swept_moves: &mut SweptMoves| {
            deferred_touches = context.with_resource(|context, space: &mut Space| space.advance(context, swept_moves));
            swept_moves.clear();
        });
    });
    // A guest handles no messages.
    if !context.is_replica {
        send_deferred_touches(context, deferred_touches);
    }
}

impl Space {
    /// Runs one step, and returns the touches that are left for [`send_deferred_touches`].
    fn advance(&mut self, context: &mut Context<'_>, swept_moves: &SweptMoves) -> Vec<TouchKey> {
        self.solver.configure(&context.settings(), context.dt);
        self.sync_components(context, swept_moves);
        let due = context.due();
        let pinned = self.pin_bodies(&due);
        self.drive_carriers();
        let trapped = self.free_embedded_bodies();
        let character_moves = self.plan_character_moves(context);
        let mut stepped = self.step(&isolated_characters(&character_moves));
        stepped.retain(|body| body.entity.is_none_or(|entity| due.contains(entity)));
        let fast = self.stop_fast_bodies(&mut stepped);
        self.confine_bodies(&stepped, &trapped);
        self.finish_character_moves(context, character_moves, &fast, &trapped);
        self.unpin_bodies(pinned);
        self.write_back(context.world, &stepped);
        self.report_touches(context, &stepped, swept_moves)
    }
}
