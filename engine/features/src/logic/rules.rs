//! Logic without code: on a message, if some fields are so, do some things.

use std::error::Error;
use std::hash::Hash;
use std::sync::Arc;

use glam::Vec2;
use weft_content::Check;
use weft_data::components::Seat;
use weft_data::draw::Sound;
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, Name, Oversize, Record, SoundPath, TypeName, Value, WorldName};
use weft_derive::{Component, Field};
use weft_sim::{
    AssignError, Context, CutOff, FieldPath, Message, PathSubject, Registry, SaveRequest, TaggedAudience, WorldChange,
};

use super::condition::{
    Condition, FieldScope, check_conditions, check_message_name, check_path, check_sources, has_sources, other_has_tag,
    recipients, source_of,
};

/// Text that doubles each tick reaches this within a second, and no text for a player does.
const MAX_TEXT_BYTES: usize = 256 << 10;
/// The most that an action may put together from other values.
const MAX_BUILT_BYTES: usize = 16 << 20;

/// Logic without code: a logical component of priority 0.
#[derive(Component, Clone)]
#[component(group = "Logic")]
pub struct Rules {
    /// Each that fits a message runs, in order, until one cancels it.
    pub list: Arc<[Rule]>,
}

#[derive(Field, Clone)]
pub struct Rule {
    /// The message that it answers.
    #[field(hint = Handled)]
    on: Name,
    /// Only if the other party has this tag.
    #[field(hint = Tag)]
    by_tag: Name,
    /// Only if all of these hold.
    r#if: Vec<Condition>,
    /// What happens, in order.
    r#do: Vec<RuleAction>,
}

#[derive(Field, Clone)]
enum RuleAction {
    Set {
        #[field(hint = Field)]
        field: Name,
        #[field(hint = Operand)]
        value: Value,
    },
    Add {
        #[field(hint = Field)]
        field: Name,
        #[field(default = Value::Int(1), hint = Operand)]
        value: Value,
    },
    Send {
        #[field(hint = Message)]
        message: Name,
        data: Value,
        to: Option<Entity>,
        #[field(hint = Tag)]
        to_tag: Name,
    },
    Emit {
        #[field(hint = Message)]
        message: Name,
        data: Value,
        #[field(hint = Tag)]
        scope: Name,
    },
    Cancel,
    Spawn {
        r#type: TypeName,
        offset: Vec2,
    },
    Despawn,
    Sound {
        sound: SoundPath,
        #[field(default = 1.0, min = 0.0, max = 4.0)]
        volume: f32,
    },
    Goto {
        world: WorldName,
        #[field(hint = Id)]
        at: Name,
        data: Value,
    },
    Push {
        world: WorldName,
        data: Value,
    },
    Pop {
        result: Value,
    },
    Restart,
    NewGame,
    Save {
        #[field(default = Name::new_static("save"))]
        slot: Name,
        info: Value,
    },
    Load {
        #[field(default = Name::new_static("save"))]
        slot: Name,
    },
    DeleteSave {
        #[field(default = Name::new_static("save"))]
        slot: Name,
    },
}

/// Why an action did nothing. The text follows "its rule on `…` failed: ".
#[derive(Debug, thiserror::Error)]
enum ActionError {
    #[error("there is no `{0}` to read")]
    MissingSource(Name),
    #[error("there is no `{0}` to add to")]
    MissingSummand(Name),
    #[error("{} cannot be added to `{field}`", value.summary())]
    NotAddable { field: Name, value: Value },
    #[error("`{field}` {cause}")]
    NotWritable { field: Name, cause: AssignError },
    #[error("`{0}` would be longer than {limit} kB", limit = MAX_TEXT_BYTES >> 10)]
    TextTooLong(Name),
    #[error("the value that it puts together {0}")]
    Oversize(#[from] Oversize),
    #[error(transparent)]
    CutOff(CutOff),
    /// The action's world, type or sound is left empty.
    #[error("it names no {0}")]
    Unnamed(&'static str),
    /// The simulation refused a field path, a type or a save slot.
    #[error("{0}")]
    Refused(Box<dyn Error>),
}

impl ActionError {
    fn refused(cause: impl Into<Box<dyn Error>>) -> Self {
        Self::Refused(cause.into())
    }

    /// What two faults must share to count as one. It leaves out values, which may differ each time.
    fn key(&self) -> impl Hash {
        let field = match self {
            Self::MissingSource(field) | Self::MissingSummand(field) | Self::TextTooLong(field) => Some(field),
            Self::NotAddable { field, .. } | Self::NotWritable { field, .. } => Some(field),
            Self::Oversize(_) | Self::CutOff(_) | Self::Unnamed(_) | Self::Refused(_) => None,
        };
        (std::mem::discriminant(self), field)
    }
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Rules>().logic(0, run).narrow_audience(add_listeners).check(Rules::check);
}

/// Lists the entities with a rule on these messages, by required tag. Broadcasts and physics skip all others.
fn add_listeners(world: &World, messages: &[&str], audience: &mut TaggedAudience) {
    for (entity, rules) in world.iter::<&Rules>() {
        for rule in rules.list.iter().filter(|rule| messages.contains(&rule.on.as_str())) {
            audience.add(entity, &rule.by_tag);
        }
    }
}

fn run(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let Some(rules) = context.world.get::<Rules>(entity).filter(|rules| rules.handles(&message.name)).cloned() else {
        return;
    };
    let name = message.name.clone();
    for (index, rule) in rules.list.iter().enumerate().filter(|(_, rule)| rule.on == name) {
        let world = &*context.world;
        if !message.is_cancelled()
            && other_has_tag(world, message, &rule.by_tag)
            && (FieldScope { world, entity, message }).satisfies(&rule.r#if)
        {
            for (step, action) in rule.r#do.iter().enumerate() {
                if let Err(cause) = action.perform(context, entity, message) {
                    let path = ["list".into(), index.into(), "do".into(), step.into()];
                    context.report_in_component(entity, Rules::NAME, &path, (&rule.on, cause.key()), || {
                        format!("its rule on `{}` failed: {cause}", rule.on)
                    });
                }
            }
        }
    }
}

impl RuleAction {
    fn perform(&self, context: &mut Context<'_>, entity: Entity, message: &mut Message) -> Result<(), ActionError> {
        let scope = FieldScope { world: context.world, entity, message };
        let evaluate = |value: &Value| {
            let source = || ActionError::MissingSource(source_of(value).unwrap_or_default().into());
            evaluate_within_bounds(scope, value)?.ok_or_else(source)
        };
        let record = |data: &Value| -> Result<Record, ActionError> {
            Ok(evaluate_within_bounds(scope, data)?.as_ref().and_then(Value::as_record).cloned().unwrap_or_default())
        };
        let named =
            |name: &Name, data: &Value| record(data).map(|data| Message::new(name).from(entity).with_data(data));
        let world_name = |world: &WorldName| world.0.clone().ok_or(ActionError::Unnamed("world"));
        match self {
            Self::Set { field, value } => write(field, &evaluate(value)?, context, entity, message)?,
            Self::Add { field, value } => {
                let present = scope.read(field).ok_or_else(|| ActionError::MissingSummand(field.clone()))?;
                let more = evaluate(value)?;
                let sum = sum(&present, &more).ok_or(ActionError::NotAddable { field: field.clone(), value: more })?;
                if sum.as_text().is_some_and(|text| text.len() > MAX_TEXT_BYTES) {
                    return Err(ActionError::TextTooLong(field.clone()));
                }
                write(field, &sum, context, entity, message)?;
            }
            Self::Send { message: name, data, to, to_tag } => {
                let sent = named(name, data)?;
                for recipient in recipients(scope.world, *to, to_tag, message.other().or(Some(entity))) {
                    context.messages.send(recipient, sent.clone());
                }
            }
            Self::Emit { message: name, data, scope: tag } => context.messages.emit(named(name, data)?, tag),
            Self::Cancel => message.cancel(),
            Self::Spawn { r#type, offset } => {
                let position = scope.world.global_transform(entity).apply(*offset);
                let type_name = r#type.0.as_deref().ok_or(ActionError::Unnamed("type"))?;
                let made = context.create(type_name, position).map_err(ActionError::refused)?;
                // A rule has no other way to give a hero to the player who joined.
                if let Some(seat) = context.world.get_mut::<Seat>(made)
                    && message.name == "joined"
                    && let Some(number) = message.get::<i64>("seat")
                {
                    seat.number = number.clamp(0, u8::MAX.into());
                }
            }
            Self::Despawn => context.commands.despawn(entity),
            Self::Sound { sound, volume } => context.play(Sound::Effect {
                path: sound.0.clone().ok_or(ActionError::Unnamed("sound"))?,
                volume: *volume,
                pitch: 1.0,
            }),
            Self::Goto { world, at, data } => {
                let mut data = record(data)?;
                if !at.is_empty() {
                    data.set("at", Value::Text(at.clone()));
                }
                context.change_world(WorldChange::Goto { world: world_name(world)?, data });
            }
            Self::Push { world, data } => context.change_world(WorldChange::Push {
                world: world_name(world)?,
                data: record(data)?,
                by: Some(entity),
            }),
            Self::Pop { result } => context.change_world(WorldChange::Pop { result: evaluate(result)? }),
            Self::Restart => context.change_world(WorldChange::Restart),
            Self::NewGame => context.change_world(WorldChange::NewGame),
            Self::Save { slot, info } => {
                context.request(SaveRequest::SaveWithInfo(slot.clone(), record(info)?)).map_err(ActionError::refused)?
            }
            Self::Load { slot } => context.request(SaveRequest::Load(slot.clone())).map_err(ActionError::refused)?,
            Self::DeleteSave { slot } => {
                context.request(SaveRequest::Delete(slot.clone())).map_err(ActionError::refused)?
            }
        }
        context.messages.take_cut_off().map_or(Ok(()), |cause| Err(ActionError::CutOff(cause)))
    }

    fn check(&self, location: &str, check: &mut Check<'_>) {
        let at = |key: &str| format!("{location}.{key}");
        let missing = match self {
            Self::Set { field, value } | Self::Add { field, value } => {
                check_sources(value, &at("value"), check);
                let schema = check_path(field, &at("field"), check);
                if field.starts_with("other.") {
                    check.error(&at("field"), "`other.` is read only; send it a message instead");
                } else if let Some(schema) = schema.filter(|_| source_of(value).is_none()) {
                    if schema.convert(value).is_none() {
                        check.error(&at("value"), format!("{} does not fit `{field}`", value.to_json()));
                    } else if !has_sources(value)
                        && let Err(cause) = schema.fit(value)
                    {
                        check.warning(&at("value"), format!("this action will fail: `{field}` {cause}"));
                    }
                }
                None
            }
            Self::Send { message, data, .. } | Self::Emit { message, data, .. } => {
                check_message_name(message, &at("message"), check);
                check_sources(data, &at("data"), check);
                message.is_empty().then_some("message")
            }
            Self::Spawn { r#type, .. } => r#type.0.is_none().then_some("type"),
            Self::Sound { sound, .. } => sound.0.is_none().then_some("sound"),
            Self::Goto { world, .. } | Self::Push { world, .. } => world.0.is_none().then_some("world"),
            Self::Save { slot, .. } | Self::Load { slot } | Self::DeleteSave { slot } => {
                if let Self::Save { info, .. } = self {
                    check_sources(info, &at("info"), check);
                    if *info != Value::Null && info.as_record().is_none() {
                        check.error(&at("info"), "`info` needs named values, as in { \"level\": 3 }");
                    }
                }
                if let Err(cause) = SaveRequest::check_slot(slot) {
                    check.error(&at("slot"), cause);
                }
                None
            }
            Self::Cancel | Self::Despawn | Self::Pop { .. } | Self::Restart | Self::NewGame => None,
        };
        if let Some(key) = missing {
            check.error(location, format!("this action needs a `{key}`"));
        }
    }
}

impl Rules {
    fn handles(&self, message: &str) -> bool {
        self.list.iter().any(|rule| rule.on == message)
    }

    fn check(&self, check: &mut Check<'_>) {
        for (index, rule) in self.list.iter().enumerate() {
            if rule.on.is_empty() {
                check.warning(&format!("list.{index}"), "this rule never runs, because `on` names no message");
            }
            check_message_name(&rule.on, &format!("list.{index}.on"), check);
            check_conditions(&rule.r#if, &format!("list.{index}.if"), check);
            for (step, action) in rule.r#do.iter().enumerate() {
                action.check(&format!("list.{index}.do.{step}"), check);
            }
        }
    }
}

/// Evaluates an action's value. A record may wrap what it reads, and so grow each time that it is passed on.
fn evaluate_within_bounds(scope: FieldScope<'_>, value: &Value) -> Result<Option<Value>, Oversize> {
    let result = scope.evaluate(value);
    if let Some(built @ Value::Record(_)) = &result
        && source_of(value).is_none()
    {
        built.measure(MAX_BUILT_BYTES)?;
    }
    Ok(result)
}

/// Writes `value` to a field path.
fn write(
    field: &Name,
    value: &Value,
    context: &mut Context<'_>,
    entity: Entity,
    message: &mut Message,
) -> Result<(), ActionError> {
    let path = FieldPath::parse(field).map_err(ActionError::refused)?;
    let written = match path.subject {
        PathSubject::Other => Err(AssignError::Missing),
        PathSubject::Message => {
            let mut whole = message.data.get(path.field).cloned().unwrap_or_default();
            path.assign_part(&mut whole, value).map(|()| message.data.set(path.field, whole))
        }
        subject => FieldScope { world: context.world, entity, message }
            .entity_of(subject)
            .map_or(Err(AssignError::Missing), |target| path.assign(context.world, target, value)),
    };
    written.map_err(|cause| ActionError::NotWritable { field: field.clone(), cause })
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
