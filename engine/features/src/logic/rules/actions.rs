//! Carries out the actions that need nothing of the rule that they stand in.

use glam::Vec2;
use weft_content::suggestion;
use weft_data::components::Seat;
use weft_data::draw::Sound;
use weft_data::schema::{Computed, Entity, Name, TypeName, Value, WorldName, is_valid_name};
use weft_sim::{AssignError, FieldPath, Message, PathSubject, SaveRequest, Transition, WorldChange, record_to_add};

use super::error::{ActionError, MAX_TEXT_BYTES};
use super::format::{MAX_PITCH, MAX_VOLUME, MIN_PITCH, RuleAction, RumbleAudience};
use crate::logic::parties::recipients;
use crate::logic::scope::FieldScope;

type ActionResult<T = ()> = Result<T, ActionError>;

impl FieldScope<'_, '_> {
    pub(super) fn perform(&mut self, action: &RuleAction) -> ActionResult {
        let entity = self.entity;
        match action {
            RuleAction::Set { field, value } => {
                let value = self.evaluate(value)?;
                self.write(field, &value)?;
            }
            RuleAction::Add { field, value } => self.add(field, value)?,
            RuleAction::Send { message, data, to, to_tag } => {
                let sent = self.compose(message, data)?;
                let is_addressed = to.plain().is_none() || to_tag.plain().is_none();
                // A formula that names nobody must not turn into the default recipient.
                let fallback = if is_addressed { None } else { self.message.other().or(Some(entity)) };
                let (to, to_tag) = (self.typed("to", to)?, self.typed("to_tag", to_tag)?);
                for recipient in recipients(self.context.world, to, &to_tag, fallback) {
                    self.context.messages.send(recipient, sent.clone());
                }
            }
            RuleAction::Emit { message, data, scope } => {
                let (sent, scope) = (self.compose(message, data)?, self.typed("scope", scope)?);
                self.context.messages.emit(sent, &scope);
            }
            RuleAction::Cancel => self.message.cancel(),
            RuleAction::Spawn { r#type, offset } => self.spawn(r#type, offset)?,
            RuleAction::Despawn => self.context.commands.despawn(entity),
            RuleAction::Sound { sound, volume, pitch, range } => {
                let path = self.typed("sound", sound)?.0.ok_or(ActionError::Unnamed("sound"))?;
                let volume = self.typed("volume", volume)?.clamp(0.0, MAX_VOLUME);
                let pitch = self.typed("pitch", pitch)?.clamp(MIN_PITCH, MAX_PITCH);
                let range = Some(self.typed("range", range)?).filter(|range| *range > 0.0);
                self.context.play_from(entity, Sound::Effect { path, volume, pitch }, range);
            }
            RuleAction::Rumble { strength, seconds, felt_by } => {
                let (strength, seconds) = (self.typed("strength", strength)?, self.typed("seconds", seconds)?);
                let seat = if *felt_by == RumbleAudience::Everyone { None } else { self.seat_concerned() };
                self.context.play(Sound::rumble(seat, strength, seconds));
            }
            RuleAction::Goto { world, at, data } => {
                let (world, at, mut data) = (self.world_name(world)?, self.typed("at", at)?, self.record(data)?);
                if !at.is_empty() {
                    data.set("at", Value::Text(at));
                }
                self.context.change_world(WorldChange::Goto { world, data });
            }
            RuleAction::Push { world, data } => {
                let (world, data) = (self.world_name(world)?, self.record(data)?);
                self.context.change_world(WorldChange::Push { world, data, by: Some(entity) });
            }
            RuleAction::Pop { result } => {
                let result = self.evaluate(result)?;
                self.context.change_world(WorldChange::Pop { result });
            }
            RuleAction::Restart => self.context.change_world(WorldChange::Restart),
            RuleAction::NewGame { world } => {
                let world = self.typed("world", world)?.0;
                self.context.change_world(world.map_or(WorldChange::NewGame, |world| WorldChange::NewGameIn { world }));
            }
            RuleAction::Transition { style, seconds, color } => {
                let (style, color) = (self.typed("style", style)?, self.typed("color", color)?);
                let seconds = self.typed("seconds", seconds)?;
                self.context.choose_transition(Transition::new(style, color, seconds));
            }
            RuleAction::Freeze { seconds } => {
                let seconds = self.typed("seconds", seconds)?;
                self.context.freeze(seconds).map_err(ActionError::refused)?;
            }
            RuleAction::Save { slot, info } => {
                let info = self.record(info)?;
                self.request(slot, |slot| SaveRequest::SaveWithInfo(slot, info))?;
            }
            RuleAction::Load { slot } => self.request(slot, SaveRequest::Load)?,
            RuleAction::DeleteSave { slot } => self.request(slot, SaveRequest::Delete)?,
            RuleAction::Tween { .. }
            | RuleAction::StopTween { .. }
            | RuleAction::PlaySequence { .. }
            | RuleAction::StopSequence { .. }
            | RuleAction::SkipSequence { .. }
            | RuleAction::Say { .. }
            | RuleAction::Talk { .. } => self.perform_motion(action)?,
            RuleAction::AddComponent { component, values } => self.add_component(component, values)?,
            RuleAction::RemoveComponent { component } => {
                let schema = self.context.content().schemas.get(component);
                self.context.world.remove_component(entity, schema.map_or(component, |schema| &schema.name));
            }
            RuleAction::AddTag { tag } => {
                let tag = self.name("tag", tag)?;
                self.context.world.tag(entity, &tag);
            }
            RuleAction::RemoveTag { tag } => {
                let tag = self.name("tag", tag)?;
                self.context.world.untag(entity, &tag);
            }
            // The sequence that they stand in carries these out.
            RuleAction::Wait { .. } | RuleAction::Enter { .. } => {}
        }
        self.context.messages.take_cut_off().map_or(Ok(()), |cause| Err(ActionError::CutOff(cause)))
    }

    /// The member `key`, which must not be empty.
    pub(super) fn name(&mut self, key: &'static str, written: &Computed<Name>) -> ActionResult<Name> {
        Some(self.typed(key, written)?).filter(|name| !name.is_empty()).ok_or(ActionError::Unnamed(key))
    }

    /// The seat of this entity, or else of the other party, or else seat 0. `None` stands for every seat.
    fn seat_concerned(&self) -> Option<u8> {
        let world = &*self.context.world;
        match world.seat_above(self.entity).or_else(|| world.seat_above(self.message.other()?)) {
            Some(seat) => (!seat.everyone).then_some(seat.number as u8),
            None => Some(0),
        }
    }

    fn world_name(&mut self, written: &Computed<WorldName>) -> ActionResult<Name> {
        self.typed("world", written)?.0.ok_or(ActionError::Unnamed("world"))
    }

    fn compose(&mut self, name: &Computed<Name>, data: &Computed<Value>) -> ActionResult<Message> {
        let is_computed = name.plain().is_none();
        let name = self.typed("message", name)?;
        if is_computed && !is_valid_name(&name) {
            return Err(ActionError::refused(format!("`{name}` cannot name a message")));
        }
        Ok(Message::new(&name).from(self.entity).with_data(self.record(data)?))
    }

    fn request(&mut self, slot: &Computed<Name>, request: impl FnOnce(Name) -> SaveRequest) -> ActionResult {
        let slot = self.typed("slot", slot)?;
        self.context.request(request(slot)).map_err(ActionError::refused)
    }

    fn spawn(&mut self, r#type: &Computed<TypeName>, offset: &Computed<Vec2>) -> ActionResult {
        let type_name = self.typed("type", r#type)?.0.ok_or(ActionError::Unnamed("type"))?;
        let offset = self.typed("offset", offset)?;
        let position = self.context.world.global_transform(self.entity).apply(offset);
        let made = self.context.create(&type_name, position).map_err(ActionError::refused)?;
        // A rule has no other way to give a hero to the player who joined.
        if let Some(seat) = self.context.world.get_mut::<Seat>(made)
            && self.message.name == "joined"
            && let Some(number) = self.message.get::<i64>("seat")
        {
            seat.number = number.clamp(0, u8::MAX.into());
        }
        Ok(())
    }

    fn add(&mut self, field: &Name, value: &Computed<Value>) -> ActionResult {
        let more = self.evaluate(value)?;
        let present = self.read(field).ok_or_else(|| ActionError::MissingSummand(field.clone()))?;
        let sum = sum(&present, &more).ok_or_else(|| ActionError::NotAddable { field: field.clone(), value: more })?;
        if sum.as_text().is_some_and(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(ActionError::TextTooLong(field.clone()));
        }
        self.write(field, &sum)
    }

    fn add_component(&mut self, name: &str, values: &Computed<Value>) -> ActionResult {
        let (entity, schemas) = (self.entity, &self.context.content().schemas);
        let added = schemas.get(name).ok_or_else(|| {
            let near = suggestion(name, schemas.iter().map(|schema| &schema.name));
            ActionError::refused(format!("there is no component `{name}`{near}"))
        })?;
        let values = self.record(values)?;
        let world = &mut *self.context.world;
        if let Some(record) = record_to_add(world, entity, added, false).map_err(ActionError::refused)? {
            world.remove_component(entity, added.root_base());
            world.insert_component(entity, &added.name, &record);
            let present: Vec<_> = world.schemas_of(entity).map(|schema| schema.name.clone()).collect();
            for required in schemas.missing_requirements(&present) {
                self.context.world.insert_component(entity, &required.name, &required.defaults());
                self.context.start_component(entity, required, self.message);
            }
            self.context.start_component(entity, added, self.message);
        }
        values.iter().try_for_each(|(field, value)| self.write(&format!("{}.{field}", added.name), value))
    }

    /// Writes `value` to a field path.
    pub(super) fn write(&mut self, field: &str, value: &Value) -> ActionResult {
        let path = FieldPath::parse(field).map_err(ActionError::refused)?;
        let written = match path.subject {
            PathSubject::Message => {
                let mut whole = self.message.data.get(path.field).cloned().unwrap_or_default();
                path.assign_part(&mut whole, value).map(|()| self.message.data.set(path.field, whole))
            }
            subject => {
                let target: Option<Entity> = self.entity_of(subject).filter(|_| subject != PathSubject::Other);
                target.map_or(Err(AssignError::Missing), |target| path.assign(self.context.world, target, value))
            }
        };
        written.map_err(|cause| ActionError::NotWritable { field: field.into(), cause })
    }
}

/// Adds numbers or vectors, or appends to text. `None` if the types do not fit, or the sum is not finite.
fn sum(present: &Value, more: &Value) -> Option<Value> {
    let part = |name, index| Some(more.part(name).or_else(|| more.part(index))?.as_number()? as f32);
    Some(match (present, more) {
        (Value::Int(present), Value::Int(more)) => Value::Int(present.saturating_add(*more)),
        (Value::Vec2(present), _) => Value::Vec2(present + Vec2::new(part("x", "0")?, part("y", "1")?)),
        (Value::Text(present), _) => Value::Text(smol_str::format_smolstr!("{present}{more}")),
        _ => Value::Float(Some((present.as_number()? + more.as_number()?) as f32).filter(|sum| sum.is_finite())?),
    })
}
