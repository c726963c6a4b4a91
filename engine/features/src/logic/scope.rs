//! Reads the fields that rules and conditions name, and works out their formulas.

use smol_str::format_smolstr;
use weft_content::{Check, GAME_ID};
use weft_data::schema::{Computed, Entity, Field, FieldSchema, FitError, Formula, Name, Oversize, Record, Value};
use weft_sim::{Context, FieldPath, Message, PathSubject};

use crate::movement::heroes::hero_of_seat;

/// The most that may be put together from other values.
const MAX_BUILT_BYTES: usize = 16 << 20;

/// What a field path or a formula is resolved against: the entity that runs, and the message in hand.
pub(crate) struct FieldScope<'a, 'w> {
    pub context: &'a mut Context<'w>,
    pub entity: Entity,
    pub message: &'a mut Message,
}

/// Why a formula has no value. The text follows "its rule on `…` failed: ".
#[derive(Debug, thiserror::Error)]
pub(crate) enum FormulaError {
    #[error("there is no `{0}` to read")]
    MissingSource(Name),
    #[error("in `{expression}`, {cause}")]
    Expression { expression: Name, cause: String },
    #[error("`{expression}` gives {}, and a condition needs true or false", value.summary())]
    NotBool { expression: Name, value: Value },
    #[error("`{key}` {cause}")]
    Misfit { key: &'static str, cause: FitError },
    #[error("the value that it puts together {0}")]
    Oversize(#[from] Oversize),
}

impl FieldScope<'_, '_> {
    /// The entity that a path's prefix names.
    pub fn entity_of(&self, subject: PathSubject) -> Option<Entity> {
        match subject {
            PathSubject::This => Some(self.entity),
            PathSubject::Game => self.context.world.find(GAME_ID),
            PathSubject::Other => self.message.other(),
            PathSubject::Message => None,
        }
    }

    /// The value at a field path, if there is one.
    pub fn read(&self, path: &str) -> Option<Value> {
        let (path, world) = (FieldPath::parse(path).ok()?, &*self.context.world);
        if let Some(path) = path.of_hero(world.schema(FieldPath::HERO)) {
            return path.read(world, hero_of_seat(world, world.seat_of(self.entity))?);
        }
        match path.subject {
            PathSubject::Message => match (self.message.data.get(path.field), path.field) {
                (None, "phase") => Some(self.message.phase.to_value()),
                (None, "sender") => path.follow(world, Value::Entity(self.message.sender?)),
                (value, _) => path.follow(world, value?.clone()),
            },
            subject => path.read(world, self.entity_of(subject)?),
        }
    }

    /// A copy of what is `written`, with each formula replaced by its value.
    pub fn evaluate(&mut self, written: &Computed<Value>) -> Result<Value, FormulaError> {
        let (Computed::Plain(written) | Computed::Deferred(written)) = written;
        let value = self.work_out(written)?;
        // A record may wrap what it reads, and so grow each time that it is passed on.
        if matches!(written, Value::Record(_)) && Formula::of(written).is_none() {
            value.measure(MAX_BUILT_BYTES)?;
        }
        Ok(value)
    }

    /// Like [`FieldScope::evaluate`], for named values. Anything else counts as none.
    pub fn record(&mut self, written: &Computed<Value>) -> Result<Record, FormulaError> {
        match self.evaluate(written) {
            Ok(Value::Record(record)) => Ok(record),
            Ok(_) | Err(FormulaError::MissingSource(_)) => Ok(Record::default()),
            Err(cause) => Err(cause),
        }
    }

    /// The value of the member `key` of an action or a condition.
    pub fn typed<T: Field + Clone + Default>(
        &mut self,
        key: &'static str,
        written: &Computed<T>,
    ) -> Result<T, FormulaError> {
        let formula = match written {
            Computed::Plain(value) => return Ok(value.clone()),
            Computed::Deferred(formula) => formula,
        };
        let value = self.work_out(formula)?;
        let fitted = FieldSchema::new(key, T::field_type()).fit(&value);
        let mut fitted = fitted.map_err(|cause| FormulaError::Misfit { key, cause })?;
        self.bind(&mut fitted);
        Ok(T::from_value(&fitted).unwrap_or_default())
    }

    /// The value of an expression.
    pub fn expression(&mut self, text: &str) -> Result<Value, FormulaError> {
        let result = self.context.evaluate(text, self.entity, self.message);
        result.map_err(|cause| FormulaError::Expression { expression: text.into(), cause })
    }

    fn work_out(&mut self, written: &Value) -> Result<Value, FormulaError> {
        match (Formula::of(written), written) {
            (Some(Formula::From(path)), _) => self.read(path).ok_or_else(|| FormulaError::MissingSource(path.into())),
            (Some(Formula::Expr(text)), _) => self.expression(text),
            (None, Value::Record(record)) => {
                let members = record.iter().map(|(name, member)| match self.work_out(member) {
                    Err(FormulaError::MissingSource(_)) => Ok((name.clone(), Value::Null)),
                    result => Ok((name.clone(), result?)),
                });
                members.collect::<Result<_, _>>().map(Value::Record)
            }
            (None, Value::List(items)) if Formula::stands_in(written) => {
                let items = items
                    .iter()
                    .map(|item| if Formula::is_expression(item) { self.work_out(item) } else { Ok(item.clone()) });
                items.collect::<Result<_, _>>().map(Value::List)
            }
            _ => Ok(written.clone()),
        }
    }

    /// Resolves a link that no world has: one in a schema's rules, where `.` is the entity itself, or a computed id.
    pub fn bind(&self, value: &mut Value) {
        if let Value::Link(id) = value
            && let Some(rest) = id.strip_prefix('.')
        {
            *id = format_smolstr!("{}{rest}", self.context.world.id(self.entity).unwrap_or_default());
        }
        self.context.world.bind(value);
    }
}

/// Whether `value` is a formula, or has one among its parts.
pub(crate) fn has_formulas(value: &Value) -> bool {
    Formula::stands_in(value) || value.as_record().is_some_and(|record| record.values().any(has_formulas))
}

/// The schema of the field at `path`. A bad path is reported at `location`.
pub(crate) fn check_path(path: &str, location: &str, check: &mut Check<'_>) -> Option<FieldSchema> {
    let parsed = FieldPath::parse(path).map_err(|cause| check.error(location, cause)).ok()?;
    // An unknown component or field is only a warning, since it may belong to an add-on that is off.
    parsed.resolve(check.schemas()).map_err(|cause| check.warning(location, cause)).ok()?
}

/// Checks the path of each `{ "from": FIELD }` in `value`. Expressions are the script compiler's to check.
pub(crate) fn check_sources(value: &Value, location: &str, check: &mut Check<'_>) {
    if let Some(Formula::From(path)) = Formula::of(value) {
        check_path(path, &format!("{location}.from"), check);
    } else if let Some(record) = value.as_record() {
        for (name, value) in record.iter() {
            check_sources(value, &format!("{location}.{name}"), check);
        }
    }
}
