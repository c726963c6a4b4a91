//! Notes the values of a traced call, which the editor shows beside the script's lines.

use weft_sim::LineValue;

use super::bytecode::{AssignTarget, WatchPoint, WatchSource};
use super::error::ScriptResult;
use super::format::TextStyle;
use super::types::{Operands, ScriptCall};
use crate::value::ScriptValue;

const MAX_SHOWN_BYTES: usize = 80;

impl ScriptCall<'_, '_> {
    #[cold]
    pub(super) fn watch(&mut self, point: &WatchPoint, operands: Operands<'_>) {
        let value = match &point.source {
            WatchSource::Value(operand) => operands.get(*operand).clone(),
            WatchSource::Condition => false.into(),
            WatchSource::ConditionHeld => true.into(),
            WatchSource::Place(place) => {
                // A replay must reach the limit where the recording did.
                let fuel = self.fuel;
                let value = self.read_place(place, operands);
                self.fuel = fuel;
                let Ok(value) = value else { return };
                value
            }
        };
        let value = self.preview(&self.expand(value), TextStyle::Debug, MAX_SHOWN_BYTES);
        let file = self.program.units[self.unit as usize].file.path();
        let entry =
            self.memory.watched.entry((self.unit, point.line, point.label.clone())).or_insert_with(|| LineValue {
                file: file.clone(),
                line: point.line as usize,
                label: point.label.clone(),
                value: String::new(),
                times: 0,
            });
        entry.value = value;
        entry.times += u32::from(!matches!(point.source, WatchSource::ConditionHeld));
    }

    /// A handle prints as its type, so it is shown as its data.
    fn expand(&self, value: ScriptValue) -> ScriptValue {
        match (&value, &self.game) {
            (ScriptValue::Message, Some(game)) => ScriptValue::Record(game.message.data.clone()),
            _ => self.component_record(&value).map_or(value, ScriptValue::Record),
        }
    }

    fn read_place(&mut self, place: &AssignTarget, operands: Operands<'_>) -> ScriptResult {
        let mut value = self.root_of(place, operands)?;
        for step in &place.steps {
            value = self.part(&value, self.key(step.key, operands))?;
        }
        Ok(value)
    }
}
