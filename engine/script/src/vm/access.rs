//! Reads `value.member` and `value[index]`.

use std::ops::Range;

use weft_data::ecs::{ComponentId, ComponentRow};
use weft_data::schema::{Entity, Field};
use weft_sim::Origin;

use super::budget::TEXT_BYTES_PER_OPERATION;
use super::bytecode::{BuiltinMember, ResolvedMember, StepKey};
use super::error::{Failure, ScriptError, ScriptResult};
use super::kind::{NamedKind, ValueKind};
use super::types::{AccessKey, Operands, ScriptCall};
use crate::value::{ScriptRange, ScriptText, ScriptValue};

/// The members that every entity has beside its components, each with its kind and help.
pub const ENTITY_MEMBERS: &[(&str, ValueKind, &str)] = &[
    ("id", ValueKind::Named(NamedKind::Id), "The entity's id."),
    ("type", ValueKind::Named(NamedKind::Type), "The type that the entity was made from, or `()`."),
    ("parent", ValueKind::OptionalEntity, "The entity's parent, or `()`."),
    ("children", ValueKind::Entities, "An array of the entity's children."),
    ("world_position", ValueKind::Vec2, "The entity's position with its ancestors' transforms applied."),
];

/// The members that every message has beside its data, each with its kind and help.
pub const MESSAGE_MEMBERS: &[(&str, ValueKind, &str)] = &[
    ("sender", ValueKind::OptionalEntity, "The entity that sent the message, or `()` if the engine did."),
    ("phase", ValueKind::Text, "How the message came: `\"direct\"`, `\"bubble\"` or `\"reflect\"`."),
];

/// Looking a name up among a map's members, or an entity's.
const LOOKUP_COST: usize = 6;

impl<'a> ScriptCall<'a, '_> {
    #[inline]
    pub(super) fn key<'k>(&self, key: StepKey, operands: Operands<'k>) -> AccessKey<'k>
    where
        'a: 'k,
    {
        match key {
            StepKey::Member(member) => AccessKey::Member(&self.program.members[member as usize]),
            StepKey::Index(index) => AccessKey::Index(operands.get(index)),
        }
    }

    pub(super) fn part(&mut self, whole: &ScriptValue, key: AccessKey<'_>) -> ScriptResult {
        match key {
            AccessKey::Member(member) => self.member(whole, member),
            AccessKey::Index(index) => self.index(whole, index),
        }
    }

    #[inline(always)]
    pub(super) fn member(&mut self, whole: &ScriptValue, member: &ResolvedMember) -> ScriptResult {
        match *whole {
            ScriptValue::Entity(entity) if let (None, Some(component)) = (member.builtin, member.component) => {
                Ok(self.component(entity.get(), component))
            }
            ScriptValue::Component(row) => self.field(row.get(), member),
            ScriptValue::Vec2(vector) if member.builtin == Some(BuiltinMember::X) => Ok(vector.get().x.into()),
            ScriptValue::Vec2(vector) if member.builtin == Some(BuiltinMember::Y) => Ok(vector.get().y.into()),
            _ => self.other_member(whole, member),
        }
    }

    /// An entity's component, or `()`.
    #[inline(always)]
    pub(super) fn component(&mut self, entity: Entity, component: ComponentId) -> ScriptValue {
        self.fuel -= 1;
        let row = ComponentRow { index: entity.index, component };
        // No entity that a script holds can have gone, since a despawn waits for the handler's end.
        if self.world().has_row(row) { row.into() } else { ScriptValue::Unit }
    }

    #[inline(never)]
    fn other_member(&mut self, whole: &ScriptValue, member: &ResolvedMember) -> ScriptResult {
        if let Some(property) = self.fitting_native(&member.properties, std::slice::from_ref(whole)) {
            return self.call_native(property, &mut [whole.clone()]);
        }
        match whole {
            ScriptValue::Map(_) | ScriptValue::Record(_) => Ok(self.map_member(whole, &member.name)?.into()),
            ScriptValue::Entity(entity) => self.builtin_member(entity.get(), member),
            ScriptValue::Message => self.message_member(&member.name),
            ScriptValue::Type(blueprint) => self.type_member(blueprint, member),
            ScriptValue::TypeComponent(part) => self.type_field(&part.0, part.1, member),
            _ => Err(Failure::UnknownMember { name: member.name.clone(), found: whole.describe() }.into()),
        }
    }

    /// Fails if `whole.member` is `()` because an entity lacks a component.
    #[cold]
    pub(super) fn require_component(whole: &ScriptValue, member: &ResolvedMember) -> ScriptResult<()> {
        match (whole, member.builtin) {
            (ScriptValue::Entity(_), None) => Err(Failure::MissingComponent(member.name.clone()).into()),
            _ => Ok(()),
        }
    }

    /// An item of an array, which must exist.
    pub(crate) fn item_at(&mut self, array: &ScriptValue, index: usize) -> ScriptResult {
        self.index(array, &index.into())
    }

    pub(crate) fn map_member(&mut self, map: &ScriptValue, name: &str) -> ScriptResult<Option<ScriptValue>> {
        self.spend(LOOKUP_COST + name.len() / TEXT_BYTES_PER_OPERATION)?;
        match map {
            ScriptValue::Record(record) => {
                // A record is searched from its start.
                self.spend(map.member_count().unwrap_or(0) / 4)?;
                record.get(name).map(|value| self.load_copy(value)).transpose()
            }
            _ => Ok(map.member(name, self.world())),
        }
    }

    fn builtin_member(&mut self, entity: Entity, member: &ResolvedMember) -> ScriptResult {
        self.spend(LOOKUP_COST)?;
        let world = self.world();
        let value = match member.builtin {
            Some(BuiltinMember::Id) => world.id(entity).unwrap_or_default().as_str().into(),
            Some(BuiltinMember::Parent) => world.parent(entity).into(),
            Some(BuiltinMember::Children) => {
                world.children(entity).iter().copied().filter(|&child| !world.is_generated(child)).collect()
            }
            Some(BuiltinMember::WorldPosition) => world.global_transform(entity).position.into(),
            Some(BuiltinMember::Type) => {
                world.get::<Origin>(entity).and_then(|origin| origin.type_name.as_ref()).into()
            }
            // A component may be called `x`.
            _ if let Some(component) = member.component => self.component(entity, component),
            _ => return Err(Failure::unknown(NamedKind::Component, &member.name)),
        };
        self.pay_for(value)
    }

    pub(super) fn message_member(&mut self, name: &str) -> ScriptResult {
        self.fuel -= 2;
        let message = &*self.handler()?.message;
        let value = match (message.data.get(name), name) {
            (Some(value), _) if let Some(scalar) = value.as_scalar() => return Ok(scalar.into()),
            (Some(value), _) => value.clone(),
            (None, "sender") => message.sender.to_value(),
            (None, "phase") => message.phase.to_value(),
            (None, _) => return Ok(ScriptValue::Unit),
        };
        self.load(value)
    }

    /// Calls `work` with what a name means as a member, for `entity["name"]` and the like.
    pub(crate) fn with_member<T>(
        &mut self,
        name: &str,
        work: impl FnOnce(&mut Self, &ResolvedMember) -> ScriptResult<T>,
    ) -> ScriptResult<T> {
        self.spend(LOOKUP_COST + name.len() / TEXT_BYTES_PER_OPERATION)?;
        match self.program.members.get(name) {
            Some(member) => work(self, member),
            None => work(self, &ResolvedMember { name: name.into(), ..ResolvedMember::default() }),
        }
    }

    fn index(&mut self, whole: &ScriptValue, index: &ScriptValue) -> ScriptResult {
        use ScriptValue::*;
        match (whole, index) {
            (Array(items), &Int(index)) => Ok(items[checked_index(whole, items.len(), index)?].clone()),
            (List(items), &Int(index)) => self.load_copy(&items[checked_index(whole, items.len(), index)?]),
            (Map(_) | Record(_), Text(name)) => Ok(self.map_member(whole, name)?.into()),
            (Entity(_) | Component(..) | Message | Type(_) | TypeComponent(..), Text(name)) => {
                self.with_member(name, |call, member| call.member(whole, member))
            }
            (Text(text), Int(_) | Range(_)) => {
                let part = text.slice(self.text_span(whole, text, index)?);
                if matches!(index, Int(_)) { Ok(part.chars().next().into()) } else { self.pay_for(part.into()) }
            }
            (&Int(bits), &Int(index)) => Ok((bits >> checked_index(whole, 64, index)? & 1 == 1).into()),
            (&Int(bits), Range(_)) => {
                let (shift, mask) = bit_field(whole, index)?;
                Ok(((bits & mask) >> shift).into())
            }
            _ => Err(wrong_index(whole, index)),
        }
    }

    /// Pays for finding a character by its index, which takes a search unless the text is ASCII.
    pub(crate) fn seek_in(&mut self, text: &ScriptText) -> ScriptResult<()> {
        self.spend(if text.is_one_byte_each() { 2 } else { 2 + text.len() / TEXT_BYTES_PER_OPERATION })
    }

    /// The characters that `text[index]` means. Both ends of a range count from the end if they are negative.
    pub(super) fn text_span(
        &mut self,
        whole: &ScriptValue,
        text: &ScriptText,
        index: &ScriptValue,
    ) -> ScriptResult<Range<usize>> {
        self.seek_in(text)?;
        let len = text.char_count();
        let bound = |index: i64| {
            if index < 0 && len > 0 {
                checked_index(whole, len, index)
            } else {
                Ok(index.clamp(0, len as i64) as usize)
            }
        };
        match index {
            ScriptValue::Int(index) => checked_index(whole, len, *index).map(|index| index..index + 1),
            ScriptValue::Range(range) if let ScriptRange::Ints { start, end, is_inclusive } = **range => {
                Ok(bound(start)?..bound(end).map_or(0, |end| end + usize::from(is_inclusive)))
            }
            _ => Err(wrong_index(whole, index)),
        }
    }
}

#[inline]
pub(super) fn checked_index(whole: &ScriptValue, len: usize, index: i64) -> ScriptResult<usize> {
    ScriptRange::index(len, index).ok_or_else(|| Failure::OutOfBounds { index, len, found: whole.describe() }.into())
}

pub(super) fn wrong_index(whole: &ScriptValue, index: &ScriptValue) -> ScriptError {
    Failure::WrongIndex { found: whole.describe(), index: index.describe() }.into()
}

/// The lowest bit and the mask of `bits[start..end]`.
pub(super) fn bit_field(whole: &ScriptValue, index: &ScriptValue) -> ScriptResult<(usize, i64)> {
    let span = if let ScriptValue::Range(range) = index { range.start_and_count() } else { None };
    let (start, count) = span.ok_or_else(|| wrong_index(whole, index))?;
    let shift = checked_index(whole, 64, start)?;
    Ok((shift, if count >= 64 { -1 << shift } else { !(-1 << count) << shift }))
}
