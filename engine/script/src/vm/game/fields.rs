//! Reads and writes the fields of components.

use weft_data::ecs::{ComponentId, ComponentRow, FieldId};
use weft_data::schema::{Entity, Scalar, Value};
use weft_data::template::guard_typed;

use super::convert::size;
use crate::syntax::BinaryOp;
use crate::value::ScriptValue;
use crate::vm::bytecode::{ResolvedMember, TargetStep};
use crate::vm::error::{Failure, ScriptError, ScriptResult};
use crate::vm::types::{Operands, ScriptCall, UndoEntry, ValueChange};

const READ_COST: i64 = 3;
const WRITE_COST: i64 = 14;

impl ScriptCall<'_, '_> {
    #[inline(always)]
    pub(crate) fn field_id<'m>(&self, component: ComponentId, member: &'m ResolvedMember) -> ScriptResult<&'m FieldId> {
        member
            .fields
            .iter()
            .find(|field| field.component == component)
            .ok_or_else(|| self.unknown_field(component, member))
    }

    #[cold]
    fn unknown_field(&self, component: ComponentId, member: &ResolvedMember) -> ScriptError {
        Failure::UnknownField { component: self.world().schema_of(component).clone(), field: member.name.clone() }
            .into()
    }

    /// `component.field`.
    #[inline(always)]
    pub(crate) fn field(&mut self, row: ComponentRow, member: &ResolvedMember) -> ScriptResult {
        self.fuel -= READ_COST;
        let field = self.field_id(row.component, member)?;
        match self.world().read_scalar(row.index, field) {
            Some(value) => Ok(value.into()),
            None => self.boxed_field(row.index, *field),
        }
    }

    fn boxed_field(&mut self, index: u32, field: FieldId) -> ScriptResult {
        let mut value = self.stored_field(self.owner(index, field)?, field)?;
        guard_typed(self.world().field_schema(field), &mut value);
        self.load(value)
    }

    fn owner(&self, index: u32, field: FieldId) -> ScriptResult<Entity> {
        self.world().entity_at(index).ok_or_else(|| self.missing_component(field))
    }

    /// A link to an entity that is gone stays a dead handle.
    pub(crate) fn stored_field(&mut self, entity: Entity, field: FieldId) -> ScriptResult<Value> {
        self.fuel -= 2 * READ_COST;
        let value = self.world().read_field(entity, field).ok_or_else(|| self.missing_component(field))?;
        // A component that is written in Rust converts its list for each read.
        if matches!(value, Value::List(_)) && self.world().is_rust_field(field) {
            self.spend(size(&value))?;
        }
        Ok(value)
    }

    #[cold]
    pub(super) fn missing_component(&self, field: FieldId) -> ScriptError {
        Failure::MissingComponent(self.world().schema_of(field.component).name.clone()).into()
    }

    /// Changes `component.field`, or the part of it that `steps` lead to.
    pub(crate) fn change_field(
        &mut self,
        row: ComponentRow,
        member: &ResolvedMember,
        steps: &[TargetStep],
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        let field = self.field_id(row.component, member)?;
        match self.world().read_scalar(row.index, field) {
            Some(before) => self.change_scalar(row.index, field, before, steps, operands, change),
            None => self.change_boxed_field(self.owner(row.index, *field)?, *field, steps, operands, change),
        }
    }

    /// Like [`Self::change_field`], for a field of the entity at an index that holds `before`.
    #[inline]
    pub(crate) fn change_scalar(
        &mut self,
        index: u32,
        field: &FieldId,
        before: Scalar,
        steps: &[TargetStep],
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        self.fuel -= WRITE_COST;
        let mut value = ScriptValue::from(before);
        if let (Scalar::Int(int), ValueChange::Apply(op, ScriptValue::Float(float)), []) = (before, &*change, steps)
            && let Some(exact) = large_int_with_float(*op, int, float.get())
        {
            value = exact.into();
        } else if steps.is_empty() {
            self.apply_change(&mut value, change)?;
        } else {
            self.change(&mut value, steps, operands, change)?;
        }
        let Some(fitted) = value.as_scalar().and_then(|value| self.world().field_schema(*field).fit_scalar(value))
        else {
            let value = self.stored_value(&value)?;
            return self.write_field(self.owner(index, *field)?, *field, before.into(), &value);
        };
        if fitted == before {
            return Ok(());
        }
        if index != self.this()?.index {
            self.check_writable(self.owner(index, *field)?)?;
        }
        self.context_mut()?.world.store_scalar(index, field, fitted).ok_or_else(|| self.missing_component(*field))?;
        self.memory.scalar_log.push((index, *field, before));
        Ok(())
    }

    #[inline(never)]
    fn change_boxed_field(
        &mut self,
        entity: Entity,
        field: FieldId,
        steps: &[TargetStep],
        operands: Operands<'_>,
        change: &mut ValueChange<'_>,
    ) -> ScriptResult<()> {
        let before = self.stored_field(entity, field)?;
        if matches!(before, Value::List(_) | Value::Record(_)) {
            return self.change_part(entity, field, before, steps, operands, change);
        }
        let mut value = self.load_copy(&before)?;
        self.change(&mut value, steps, operands, change)?;
        // What lies beyond a link is another entity's field.
        if matches!(before, Value::Entity(_)) && !steps.is_empty() {
            return Ok(());
        }
        let value = self.stored_value(&value)?;
        self.write_field(entity, field, before, &value)
    }

    /// Fits a value to a field that holds `before`, and writes it. A write that changes nothing needs no right to write.
    pub(super) fn write_field(
        &mut self,
        entity: Entity,
        field: FieldId,
        before: Value,
        value: &Value,
    ) -> ScriptResult<()> {
        let Some(value) = self.fit(self.world().field_schema(field), value, &before, field, &[])? else {
            return Ok(());
        };
        self.check_writable(entity)?;
        self.context_mut()?.world.store_field(entity, field, value).ok_or_else(|| self.missing_component(field))?;
        self.log_undo(UndoEntry::Field(entity, field, before))
    }
}

/// `int op float` for an int that a float cannot hold, rounded. Otherwise `gold += 1.0` would change gold's last digits.
fn large_int_with_float(op: BinaryOp, int: i64, float: f32) -> Option<i64> {
    let rounded = |number: f64| (number.abs() < 9e18).then(|| number.round() as i64);
    match op {
        _ if int.unsigned_abs() <= 1 << f32::MANTISSA_DIGITS => None,
        BinaryOp::Add => int.checked_add(rounded(float.into())?),
        BinaryOp::Subtract => int.checked_sub(rounded(float.into())?),
        BinaryOp::Multiply => rounded(int as f64 * Value::Float(float).as_number()?),
        BinaryOp::Divide => rounded(int as f64 / Value::Float(float).as_number()?),
        _ => None,
    }
}
