//! Changes the value at the end of a path such as `grid[y][x]` or `this.bag.items`, in place where it can.

use weft_data::schema::Name;

use super::access::{bit_field, checked_index, wrong_index};
use super::budget::{MEMBER_COST, TEXT_BYTES_PER_OPERATION};
use super::bytecode::{AssignTarget, BuiltinMember, ResolvedMember, TargetStep};
use super::error::{Failure, ScriptResult};
use super::kind::ValueKind;
use super::types::{AccessKey, Operands, ScriptCall, ValueChange};
use crate::value::ScriptValue;

impl ScriptCall<'_, '_> {
    #[inline]
    pub(super) fn change_place(
        &mut self,
        place: &AssignTarget,
        registers: &mut [ScriptValue],
        constants: &[ScriptValue],
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        let root = usize::from(place.root);
        if let (Some(field), &ScriptValue::Entity(entity)) = (&place.field, &registers[root])
            && let Some(before) = self.world().read_scalar(entity.get().index, field)
        {
            let operands = Operands { registers, constants };
            return self.change_scalar(entity.get().index, field, before, &place.steps[2..], operands, change);
        }
        if let Some(name) = &place.constant {
            return self.change_through_constant(name, place, Operands { registers, constants }, change);
        }
        // The value leaves its register or cell for the change, so that the indices can be read meanwhile.
        let mut value = if place.is_cell {
            self.cell(&registers[root])?.take().ok_or(Failure::VariableInUse)?
        } else {
            registers[root].take()
        };
        let result = self.change(&mut value, &place.steps, Operands { registers, constants }, change);
        if place.is_cell {
            *self.cell(&registers[root])? = Some(value);
        } else {
            registers[root].set(value);
        }
        result
    }

    /// A path may lead through a constant to an entity's field, but the constant itself must stay as it is.
    #[cold]
    fn change_through_constant(
        &mut self,
        name: &Name,
        place: &AssignTarget,
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        let before = self.root_of(place, operands)?;
        let mut value = before.clone();
        self.change(&mut value, &place.steps, operands, change)?;
        if self.equal(&value, &before)? { Ok(()) } else { Err(Failure::ChangedConstant(name.clone()).into()) }
    }

    /// A copy of the value that a place starts from.
    pub(super) fn root_of(&mut self, place: &AssignTarget, operands: Operands<'_>) -> ScriptResult {
        let root = operands.get(place.root);
        if place.is_cell { self.load_cell(root) } else { Ok(root.clone()) }
    }

    pub(crate) fn change(
        &mut self,
        mut whole: &mut ScriptValue,
        mut steps: &[TargetStep],
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        while let Some((step, rest)) = steps.split_first() {
            self.fuel -= 2;
            match (&*whole, self.key(step.key, operands)) {
                (ScriptValue::Array(_) | ScriptValue::List(_), AccessKey::Index(&ScriptValue::Int(index))) => {
                    let index = checked_index(whole, whole.item_count().unwrap_or(0), index)?;
                    whole = &mut self.items_mut(whole)?[index];
                }
                (ScriptValue::Unit, _) if step.is_optional => return Ok(()),
                (_, AccessKey::Member(member)) => return self.change_member(whole, member, rest, operands, change),
                (_, AccessKey::Index(index)) => return self.change_index(whole, index, rest, operands, change),
            }
            steps = rest;
        }
        self.apply_change(whole, change)
    }

    #[inline(always)]
    pub(crate) fn apply_change(&mut self, value: &mut ScriptValue, change: &mut ValueChange<'_>) -> ScriptResult<()> {
        match change {
            ValueChange::Set(new) => value.set(new.take()),
            ValueChange::Apply(op, right) => self.assign_op(*op, value, right.take())?,
            ValueChange::Call { callee, args, result } => {
                std::mem::swap(value, &mut args[0]);
                let outcome = self.call_method(callee, args);
                std::mem::swap(value, &mut args[0]);
                **result = outcome?;
            }
        }
        Ok(())
    }

    fn change_member(
        &mut self,
        whole: &mut ScriptValue,
        member: &ResolvedMember,
        rest: &[TargetStep],
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        match *whole {
            ScriptValue::Component(row) => return self.change_field(row.get(), member, rest, operands, change),
            ScriptValue::Map(_) | ScriptValue::Record(_) => {
                return self.change_map_member(whole, &member.name, rest, operands, change);
            }
            _ => {}
        }
        // Any other member is worked out, so a copy is changed and then written back.
        let mut part = self.member(whole, member)?;
        if let Some(next) = rest.first() {
            match part {
                ScriptValue::Entity(_) | ScriptValue::Component(..) => {
                    return self.change(&mut part, rest, operands, change);
                }
                ScriptValue::Unit if !next.is_optional => Self::require_component(whole, member)?,
                _ => {}
            }
        }
        let before = part.clone();
        self.change(&mut part, rest, operands, change)?;
        let is_method = matches!(change, ValueChange::Call { .. });
        match (whole, member.builtin) {
            (ScriptValue::Vec2(vector), Some(axis @ (BuiltinMember::X | BuiltinMember::Y))) => {
                let expected = ValueKind::Number.describe();
                let number = part.as_number().ok_or_else(|| Failure::Expected { expected, found: part.describe() })?;
                *vector =
                    if axis == BuiltinMember::X { vector.get().with_x(number) } else { vector.get().with_y(number) }
                        .into();
                Ok(())
            }
            (ScriptValue::Message, _) => self.set_message_member(&member.name, &before, &part),
            // `this.children.reverse()` and `this.children[0].sprite.frame = 1` leave the entity's children alone.
            (ScriptValue::Entity(_), Some(BuiltinMember::Children)) if is_method || rest.len() > 1 => Ok(()),
            (&mut ScriptValue::Entity(entity), _) => self.set_entity_member(entity.get(), member, &before, &part),
            _ if is_method => Ok(()),
            _ => Err(Failure::ReadOnly(member.name.clone()).into()),
        }
    }

    fn change_map_member(
        &mut self,
        map: &mut ScriptValue,
        name: &str,
        rest: &[TargetStep],
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        self.spend(MEMBER_COST / 2 + name.len() / TEXT_BYTES_PER_OPERATION)?;
        let members = self.members_mut(map)?;
        if let Some(member) = members.get_mut(name) {
            return self.change(member, rest, operands, change);
        }
        let mut new = ScriptValue::Unit;
        self.change(&mut new, rest, operands, change)?;
        if rest.is_empty() && !matches!(change, ValueChange::Call { .. }) {
            self.grow_members(members.len(), 1)?;
            members.insert(name.into(), new);
        }
        Ok(())
    }

    fn change_index(
        &mut self,
        whole: &mut ScriptValue,
        index: &ScriptValue,
        rest: &[TargetStep],
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        use ScriptValue::*;
        match (&*whole, index) {
            (Map(_) | Record(_), Text(name)) => return self.change_map_member(whole, name, rest, operands, change),
            (Entity(_) | Component(..) | Message | Type(_) | TypeComponent(..), Text(name)) => {
                return self
                    .with_member(name, |call, member| call.change_member(whole, member, rest, operands, change));
            }
            _ => {}
        }
        let mut part = self.part(whole, AccessKey::Index(index))?;
        let expected = part.describe();
        self.change(&mut part, rest, operands, change)?;
        *whole = match (&*whole, index, &part) {
            (Text(text), Int(_), Char(_)) | (Text(text), Range(_), _) => {
                let span = self.text_span(whole, text, index)?;
                let new = self.text_of(&part)?;
                self.pay_for(text.spliced(span, &new).into())?
            }
            (&Int(bits), &Int(index), &Bool(is_set)) => {
                let bit = checked_index(whole, 64, index)?;
                Int(bits & !(1 << bit) | i64::from(is_set.get()) << bit)
            }
            (&Int(bits), Range(_), &Int(field)) => {
                let (shift, mask) = bit_field(whole, index)?;
                Int(bits & !mask | field << shift & mask)
            }
            (Text(_) | Int(_), ..) => return Err(Failure::Expected { expected, found: part.describe() }.into()),
            _ => return Err(wrong_index(whole, index)),
        };
        Ok(())
    }
}
