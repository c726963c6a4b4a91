//! Changes any field over time: by a tween, or by a sequence of keyframes. The pure parts are in `weft_data::motion`.

mod awaiting;
mod bodies;
mod pose;
mod sequences;
mod slot;
mod time;
mod tweens;
mod writer;

use weft_data::components::InputHold;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, Registry};

use self::awaiting::MotionEnding;
pub(crate) use self::awaiting::{AWAITED_MESSAGE, MotionWaiter};
use self::bodies::SteeredBody;
pub use self::pose::{SequencePose, pose_sequence};
pub(crate) use self::sequences::MAX_SPEED;
pub use self::sequences::{
    Actor, PlayOptions, SequenceError, SequencePlay, Sequencer, is_playing, skip_sequence, stop_sequence, target_for,
    track_target,
};
use self::sequences::{Playbacks, TrackLoans};
pub(crate) use self::time::is_tweened_in_real_time;
pub(crate) use self::tweens::MAX_TWEEN_REPEATS;
use self::tweens::Tweens;
pub use self::tweens::{CheckedTween, TweenError, TweenOptions, is_tweening, stop_tween};
use self::writer::{MOTION_SYSTEM, MotionWriter};
use crate::physics::PHYSICS_PRIORITY;

/// The actions that would skip a sequence that is playing.
pub(crate) fn skipping_actions(world: &World) -> Vec<Name> {
    world.iter::<(&Sequencer, &Playbacks)>().map(|(_, (sequencer, _))| sequencer.skip_with.clone()).collect()
}

/// What the first system leaves for the second, within one update.
#[derive(Clone, Default)]
struct MotionInFlight {
    bodies: Vec<SteeredBody>,
    endings: Vec<MotionEnding>,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Sequencer>().on("start", |context, entity, _| sequences::autoplay(context, entity));
    registry.component::<Playbacks>();
    registry.component::<Tweens>();
    registry.component::<InputHold>();
    // After all steering, which it overrules.
    registry
        .system(MOTION_SYSTEM, advance)
        .run_in_real_time()
        .uses::<Sequencer>()
        .priority(PHYSICS_PRIORITY + 50)
        .saved_resource::<TrackLoans>()
        .on_stop(sequences::lift_holds);
    registry.on_leave(sequences::finish_for_carried);
    // After the animator, which shows a steered character as walking, and before the camera.
    registry.system("keyframes_end", finish).run_in_real_time().priority(PHYSICS_PRIORITY - 75);
}

/// Whether the tween or sequence that a rule waits for still runs.
pub(crate) fn is_awaited(world: &World, waiter: Entity, ticket: i64) -> bool {
    tweens::has_ticket(world, waiter, ticket) || sequences::has_ticket(world, waiter, ticket)
}

fn advance(context: &mut Context<'_>) {
    finish(context);
    sequences::follow_sequencers(context);
    let is_idle =
        context.world.iter::<&Playbacks>().next().is_none() && context.world.iter::<&Tweens>().next().is_none();
    if is_idle && !sequences::has_loans(context) {
        return;
    }
    let mut endings = Vec::new();
    let bodies = MotionWriter::run(context, |context, writer| {
        sequences::settle_loans(context, writer);
        sequences::advance(context, writer, &mut endings);
        sequences::note_loans(context);
        tweens::advance(context, writer, &mut endings);
    });
    context.with_resource(|_, in_flight: &mut MotionInFlight| *in_flight = MotionInFlight { bodies, endings });
}

/// An end is told only now, when physics has taken each body to its place.
fn finish(context: &mut Context<'_>) {
    let in_flight = context.resources().get::<MotionInFlight>();
    if in_flight.is_none_or(|in_flight| in_flight.bodies.is_empty() && in_flight.endings.is_empty()) {
        return;
    }
    let MotionInFlight { bodies, endings } = context.with_resource(|_, in_flight| std::mem::take(in_flight));
    for body in bodies {
        body.let_go(context.world);
    }
    for ending in endings {
        ending.tell(context);
    }
}
