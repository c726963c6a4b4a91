//! Script functions for input, worlds, saves, queries, sound and chance.

use glam::Vec2;
use rhai::{Dynamic, Map, Module};
use weft_content::suggestion;
use weft_data::draw::{Rect, Sound};
use weft_data::schema::{AssetKind, Entity, Name, Value};
use weft_features::physics::Space;
use weft_features::viewpoint;
use weft_sim::{SaveRequest, SpatialIndex, WorldChange};

use crate::call::{Call, Outcome, function, with};
use crate::convert::{finite_number, finite_point, from_script, handles, record, to_script};

pub(crate) fn register(module: &mut Module) {
    input(module);
    worlds(module);
    saves(module);
    queries(module);
    sound(module);
    function(module, "random", || with(|call| Ok(call.random.unit())));
    function(module, "random", |low: Dynamic, high: Dynamic| {
        with(|call| Ok(call.random.between(finite_number(&low)?, finite_number(&high)?)))
    });
    function(module, "random_int", |low: i64, high: i64| {
        with(|call| {
            Ok((i128::from(low.min(high)) + i128::from(call.random.bits()) % (i128::from(low.abs_diff(high)) + 1))
                as i64)
        })
    });
    function(module, "log", |context: rhai::NativeCallContext<'_>, value: Dynamic| -> Outcome<()> {
        log(&context.call_fn::<rhai::ImmutableString>("to_string", (value,))?);
        Ok(())
    });
}

pub(crate) fn log(text: &str) {
    /// A bound for hosts that never look.
    const MOST_LINES: usize = 10_000;
    let text = text.to_owned();
    _ = with(|call| {
        call.later(move |context| context.outbox.log.extend((context.outbox.log.len() < MOST_LINES).then_some(text)));
        Ok(())
    });
}

fn input(module: &mut Module) {
    function(module, "held", |action: &str| with(|call| Ok(call.input.held(call.action(action)?))));
    function(module, "pressed", |action: &str| with(|call| Ok(call.input.pressed(call.action(action)?))));
    function(module, "strength", |action: &str| with(|call| Ok(call.input.strength(call.action(action)?))));
    function(module, "seats", || {
        with(|call| {
            Ok([0].iter().chain(&call.seats).map(|seat| Dynamic::from(i64::from(*seat))).collect::<rhai::Array>())
        })
    });
    function(module, "pointer_view", || with(|call| Ok(call.input.pointer())));
    function(module, "pointer_moved", || with(|call| Ok(call.input.pointer_moved())));
    function(module, "pointer", || {
        with(|call| {
            Ok(viewpoint(&call.world, call.program.game.view, call.world.seat_of(call.this))
                .to_world(call.input.pointer(), call.program.game.view))
        })
    });
}

fn worlds(module: &mut Module) {
    function(module, "goto_world", |name: &str| with(|call| call.enter(name, &Dynamic::UNIT, false)));
    function(module, "goto_world", |name: &str, data: Dynamic| with(|call| call.enter(name, &data, false)));
    function(module, "push_world", |name: &str| with(|call| call.enter(name, &Dynamic::UNIT, true)));
    function(module, "push_world", |name: &str, data: Dynamic| with(|call| call.enter(name, &data, true)));
    function(module, "pop_world", || with(|call| call.change(WorldChange::Pop { result: Value::Null })));
    function(module, "pop_world", |result: Dynamic| {
        with(|call| call.change(WorldChange::Pop { result: from_script(&result, &call.world)? }))
    });
    function(module, "restart_world", || with(|call| call.change(WorldChange::Restart)));
    function(module, "new_game", || with(|call| call.change(WorldChange::NewGame)));
    function(module, "world_name", || with(|call| Ok(call.world_name.to_string())));
}

fn saves(module: &mut Module) {
    function(module, "save", |slot: Dynamic| with(|call| call.request(&slot, SaveRequest::Save)));
    function(module, "save", |slot: Dynamic, info: Dynamic| {
        with(|call| {
            let info = record(&info, &call.world)?;
            call.request(&slot, |slot| SaveRequest::SaveWithInfo(slot, info))
        })
    });
    function(module, "load", |slot: Dynamic| with(|call| call.request(&slot, SaveRequest::Load)));
    function(module, "delete_save", |slot: Dynamic| with(|call| call.request(&slot, SaveRequest::Delete)));
    function(module, "has_save", |slot: Dynamic| {
        with(|call| Ok(call.saved_slots.contains_key(slot.to_string().as_str())))
    });
    function(module, "save_info", |slot: Dynamic| {
        with(|call| {
            let info = call.saved_slots.get(slot.to_string().as_str()).map(|slot| Value::Record(slot.info.clone()));
            Ok(to_script(&info.unwrap_or_default(), &call.world))
        })
    });
    function(module, "saves", || {
        with(|call| Ok(call.saved_slots.keys().map(|slot| slot.as_str().into()).collect::<rhai::Array>()))
    });
    function(module, "play_time", || with(|call| Ok(call.play_time as f32)));
}

fn queries(module: &mut Module) {
    function(module, "raycast", |from: Vec2, to: Vec2| with(|call| call.raycast(from, to, None)));
    function(module, "raycast", |from: Vec2, to: Vec2, tag: &str| with(|call| call.raycast(from, to, Some(tag))));
    function(module, "nearest", |tag: &str| {
        with(|call| {
            let position = |entity| call.world.global_transform(entity).position;
            let distance = |entity: &Entity| position(*entity).distance_squared(position(call.this));
            let others = call.world.tagged(tag).filter(|entity| *entity != call.this);
            Ok(others
                .min_by(|one, other| distance(one).total_cmp(&distance(other)))
                .map_or(Dynamic::UNIT, Dynamic::from))
        })
    });
    function(module, "in_box", |center: Vec2, size: Vec2| {
        with(|call| {
            let area = Rect::centered(finite_point(center)?, finite_point(size)?);
            Ok(handles(call.resources.get::<Space>().into_iter().flat_map(|space| space.in_box(&call.world, area))))
        })
    });
    function(module, "in_circle", |center: Vec2, radius: Dynamic| {
        with(|call| {
            let (center, radius) = (finite_point(center)?, finite_number(&radius)?);
            Ok(handles(
                call.resources
                    .get::<Space>()
                    .into_iter()
                    .flat_map(|space| space.in_circle(&call.world, center, radius)),
            ))
        })
    });
}

fn sound(module: &mut Module) {
    function(module, "play_sound", |path: &str| with(|call| call.effect(path, 1.0, 1.0)));
    function(module, "play_sound", |path: &str, volume: Dynamic| {
        with(|call| call.effect(path, finite_number(&volume)?, 1.0))
    });
    function(module, "play_sound", |path: &str, volume: Dynamic, pitch: Dynamic| {
        with(|call| call.effect(path, finite_number(&volume)?, finite_number(&pitch)?))
    });
    function(module, "play_note", |instrument: i64, key: i64, seconds: Dynamic| {
        with(|call| call.note(Some(instrument), key, finite_number(&seconds)?, 0.8))
    });
    function(module, "play_note", |instrument: i64, key: i64, seconds: Dynamic, volume: Dynamic| {
        with(|call| call.note(Some(instrument), key, finite_number(&seconds)?, finite_number(&volume)?))
    });
    function(module, "play_drum", |key: i64| with(|call| call.note(None, key, 0.5, 0.8)));
    function(module, "play_drum", |key: i64, volume: Dynamic| {
        with(|call| call.note(None, key, 0.5, finite_number(&volume)?))
    });
}

impl Call {
    fn action<'a>(&self, name: &'a str) -> Result<&'a str, String> {
        let actions = &self.program.game.actions;
        if actions.contains_key(name) {
            Ok(name)
        } else {
            Err(format!("there is no action `{name}`{}", suggestion(name, actions.keys())))
        }
    }

    fn change(&mut self, change: WorldChange) -> Result<(), String> {
        self.later(move |context| context.change_world(change));
        Ok(())
    }

    fn enter(&mut self, name: &str, data: &Dynamic, is_push: bool) -> Result<(), String> {
        let missing = || format!("there is no world `{name}`{}", suggestion(name, self.program.worlds.keys()));
        let (world, data) = (self.program.world(name).ok_or_else(missing)?.0.clone(), record(data, &self.world)?);
        self.change(if is_push {
            WorldChange::Push { world, data, by: Some(self.this) }
        } else {
            WorldChange::Goto { world, data }
        })
    }

    /// A slot may be a name or a number.
    fn request(&mut self, slot: &Dynamic, request: impl FnOnce(Name) -> SaveRequest) -> Result<(), String> {
        let slot = Name::from(slot.to_string());
        SaveRequest::check_slot(&slot)?;
        let request = request(slot);
        self.later(move |context| _ = context.request(request));
        Ok(())
    }

    fn raycast(&self, from: Vec2, to: Vec2, tag: Option<&str>) -> Result<Dynamic, String> {
        let (from, to) = (finite_point(from)?, finite_point(to)?);
        Ok(self.resources.get::<Space>().and_then(|space| space.raycast(&self.world, from, to, tag)).map_or(
            Dynamic::UNIT,
            |hit| {
                let members = [
                    ("entity", Dynamic::from(hit.entity)),
                    ("point", Dynamic::from(hit.point)),
                    ("normal", Dynamic::from(hit.normal)),
                    ("distance", hit.distance.into()),
                ];
                members.into_iter().map(|(name, value)| (name.into(), value)).collect::<Map>().into()
            },
        ))
    }

    fn effect(&mut self, path: &str, volume: f32, pitch: f32) -> Result<(), String> {
        let assets = self.program.assets();
        if self.program.asset(path).is_none() || !AssetKind::Sound.accepts(path) {
            return Err(format!(
                "there is no sound `{path}`{}",
                suggestion(path, assets.keys().filter(|path| AssetKind::Sound.accepts(path)))
            ));
        }
        let sound = Sound::effect(path, volume, pitch);
        self.later(move |context| context.play(sound));
        Ok(())
    }

    fn note(&mut self, instrument: Option<i64>, key: i64, seconds: f32, volume: f32) -> Result<(), String> {
        let midi = |number: i64| {
            u8::try_from(number)
                .ok()
                .filter(|number| *number < 128)
                .ok_or_else(|| format!("instruments and keys go from 0 to 127, not {number}"))
        };
        let sound = Sound::Note {
            instrument: instrument.map(midi).transpose()?,
            key: midi(key)?,
            volume: volume.clamp(0.0, 1.0),
            seconds: seconds.clamp(0.0, 60.0),
        };
        self.later(move |context| context.play(sound));
        Ok(())
    }
}
