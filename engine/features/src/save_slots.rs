//! The save slots and the play time as fields, so that rules and texts can read them.

use smol_str::format_smolstr;
use weft_data::schema::{Entity, Name, Value};
use weft_derive::Component;
use weft_sim::{Context, Message, Registry, SaveRequest};

/// After `lock` and before all other logic, so that rules and scripts read current values.
const PRIORITY: i64 = i64::MAX - 1;

/// Shows a slot to rules and texts without loading it, as for a Continue button.
#[derive(Component, Clone)]
#[component(group = "Worlds", sync = All)]
pub struct SaveSlot {
    /// The slot's name.
    #[field(default = Name::new_static("save"))]
    pub slot: Name,
    /// Whether it holds a saved game.
    #[field(runtime)]
    pub filled: bool,
    /// The `info` that it was saved with.
    #[field(runtime)]
    pub info: Value,
}

/// How long this game has been played, over all its saves and loads. `new_game` sets it back. Put it on `game`.
#[derive(Component, Clone)]
#[component(group = "Worlds", sync = All)]
pub struct PlayTime {
    /// The time played, in whole seconds.
    #[field(runtime, unit = "s")]
    pub seconds: i64,
    /// The time played as hours, minutes and seconds, such as 1:02:03.
    #[field(runtime, default = Name::new_static("0:00:00"))]
    pub clock: Name,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<SaveSlot>().logic(PRIORITY, read_slot).check(|shown, check| {
        if let Err(cause) = SaveRequest::check_slot(&shown.slot) {
            check.error("slot", cause);
        }
    });
    registry.component::<PlayTime>().logic(PRIORITY, read_clock);
}

fn read_slot(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    let Some(slot) = context.world.get::<SaveSlot>(entity).map(|shown| shown.slot.clone()) else { return };
    let info = context.save_info(&slot).cloned();
    context
        .world
        .insert(entity, SaveSlot { slot, filled: info.is_some(), info: info.map_or(Value::Null, Value::Record) });
}

fn read_clock(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    let seconds = context.real_play_time() as i64;
    if context.world.get::<PlayTime>(entity).is_some_and(|shown| shown.seconds != seconds) {
        let clock = format_smolstr!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        context.world.insert(entity, PlayTime { seconds, clock });
    }
}
