//! Declares library functions, and reads their arguments.

use std::sync::Arc;

use glam::Vec2;
use weft_data::schema::{Color, Entity};

use super::error::{Failure, ScriptResult};
use super::kind::ValueKind;
use super::types::{FunctionTable, ScriptArgs, ScriptCall, ScriptFunction};
use crate::value::{ScriptText, ScriptValue, ValueTypes};

impl FunctionTable {
    /// Sets the manual's heading for the functions that are added next.
    pub fn topic(&mut self, topic: &'static str) {
        self.topic = topic;
    }

    /// Adds a function that the manual writes as `name(a, b)`.
    pub fn function<R: Into<ScriptValue>>(
        &mut self,
        name: &'static str,
        params: &[(&'static str, ValueKind)],
        returns: ValueKind,
        help: &'static str,
        body: impl Fn(&mut ScriptCall<'_, '_>, ScriptArgs<'_>) -> ScriptResult<R> + Send + Sync + 'static,
    ) -> &mut ScriptFunction {
        self.by_name.entry(name.into()).or_default().push(self.functions.len() as u32);
        Arc::make_mut(self.functions.push_mut(Arc::new(ScriptFunction {
            name,
            topic: self.topic,
            params: params.to_vec(),
            required: params.len(),
            returns,
            help,
            is_method: false,
            is_property: false,
            changes_receiver: false,
            is_variadic: false,
            is_instant: false,
            types: params.iter().map(|(_, kind)| accepted_types(*kind)).collect(),
            body: Arc::new(move |call, args| body(call, args).map(Into::into)),
        })))
    }

    /// Adds a function that the manual writes as `a.name(b)`.
    pub fn method<R: Into<ScriptValue>>(
        &mut self,
        name: &'static str,
        params: &[(&'static str, ValueKind)],
        returns: ValueKind,
        help: &'static str,
        body: impl Fn(&mut ScriptCall<'_, '_>, ScriptArgs<'_>) -> ScriptResult<R> + Send + Sync + 'static,
    ) -> &mut ScriptFunction {
        let function = self.function(name, params, returns, help, body);
        function.is_method = !params.is_empty();
        function
    }

    /// All functions, in the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<ScriptFunction>> {
        self.functions.iter()
    }

    /// The functions with this name, in the order in which a call tries them.
    pub fn named(&self, name: &str) -> Vec<&Arc<ScriptFunction>> {
        self.indices(name).map(|index| self.at(index)).collect()
    }

    pub(crate) fn indices(&self, name: &str) -> impl Iterator<Item = u32> + use<'_> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    #[inline]
    pub(crate) fn at(&self, index: u32) -> &Arc<ScriptFunction> {
        &self.functions[index as usize]
    }
}

impl ScriptFunction {
    /// Lets a call leave out the last `count` arguments.
    pub fn optional(&mut self, count: usize) -> &mut Self {
        self.required = self.params.len().saturating_sub(count);
        self
    }

    /// Lets `a.name` call the function too.
    pub(crate) fn property(&mut self) -> &mut Self {
        self.is_property = true;
        self
    }

    pub(crate) fn changing(&mut self) -> &mut Self {
        self.changes_receiver = true;
        self
    }

    pub(crate) fn variadic(&mut self) -> &mut Self {
        self.is_variadic = true;
        self
    }

    /// Keeps the length of the function's text arguments from counting as operations.
    pub(crate) fn instant(&mut self) -> &mut Self {
        self.is_instant = true;
        self
    }

    /// Whether a call may have so many arguments, the receiver included.
    pub fn accepts_count(&self, count: usize) -> bool {
        count >= self.required && (count <= self.params.len() || self.is_variadic)
    }

    /// The index of the first argument that its parameter does not accept.
    #[inline]
    pub(crate) fn first_misfit(&self, args: &[ScriptValue]) -> Option<usize> {
        self.types.iter().zip(args).position(|(types, arg)| !types.includes(arg))
    }

    /// The function as the manual writes it, such as `entity.add(component, fields?)`.
    pub fn signature(&self) -> String {
        let written = |(index, (name, _)): (usize, &(&str, ValueKind))| {
            format!("{name}{}", if index < self.required { "" } else { "?" })
        };
        let mut params: Vec<_> = self.params.iter().enumerate().map(written).collect();
        if self.is_variadic {
            params.push("...".into());
        }
        match &params[..] {
            [receiver] if self.is_property && self.is_method => format!("{receiver}.{}", self.name),
            [receiver, rest @ ..] if self.is_method => format!("{receiver}.{}({})", self.name, rest.join(", ")),
            all => format!("{}({})", self.name, all.join(", ")),
        }
    }
}

fn accepted_types(kind: ValueKind) -> ValueTypes {
    use ValueKind::*;
    match kind {
        Any => ValueTypes::ALL,
        Unit => ValueTypes::UNIT,
        Bool => ValueTypes::BOOL,
        Int => ValueTypes::INT,
        Number => ValueTypes::INT.or(ValueTypes::FLOAT),
        Text | Color | Named(_) => ValueTypes::TEXT,
        Char => ValueTypes::CHAR,
        TextOrChar => ValueTypes::TEXT.or(ValueTypes::CHAR),
        Vec2 => ValueTypes::VEC2,
        Array | Entities | Names(_) => ValueTypes::ARRAY,
        Map => ValueTypes::MAP,
        Range => ValueTypes::RANGE,
        Function => ValueTypes::FUNCTION.or(ValueTypes::TEXT),
        Entity => ValueTypes::ENTITY,
        OptionalEntity => ValueTypes::ENTITY.or(ValueTypes::UNIT),
        Message => ValueTypes::MESSAGE,
        TypeValues => ValueTypes::TYPE,
        Data | StartData | Fields | Components => ValueTypes::MAP.or(ValueTypes::UNIT).or(ValueTypes::COMPONENT),
    }
}

/// Each reader fails if the argument is missing or of another kind than it reads.
impl ScriptArgs<'_> {
    /// Whether the call gave the argument.
    #[inline]
    pub fn has(&self, index: usize) -> bool {
        index < self.0.len()
    }

    /// An argument, or `()` if the call left it out.
    #[inline]
    pub fn value(&self, index: usize) -> &ScriptValue {
        self.0.get(index).unwrap_or(&ScriptValue::Unit)
    }

    /// A bool.
    pub fn bool(&self, index: usize) -> ScriptResult<bool> {
        if let ScriptValue::Bool(value) = self.value(index) { Ok(*value) } else { self.misfit(index, ValueKind::Bool) }
    }

    /// An int.
    #[inline]
    pub fn int(&self, index: usize) -> ScriptResult<i64> {
        if let ScriptValue::Int(number) = self.value(index) { Ok(*number) } else { self.misfit(index, ValueKind::Int) }
    }

    /// An int, or `default` if the call left it out.
    pub fn int_or(&self, index: usize, default: i64) -> ScriptResult<i64> {
        if self.has(index) { self.int(index) } else { Ok(default) }
    }

    /// An int or a float.
    #[inline]
    pub fn number(&self, index: usize) -> ScriptResult<f32> {
        self.value(index).as_number().map_or_else(|| self.misfit(index, ValueKind::Number), Ok)
    }

    /// An int or a float that is neither infinite nor NaN.
    pub fn finite(&self, index: usize) -> ScriptResult<f32> {
        let number = self.number(index)?;
        if number.is_finite() { Ok(number) } else { Err(Failure::NotFinite.into()) }
    }

    /// A finite number, or `default` if the call left it out.
    pub fn finite_or(&self, index: usize, default: f32) -> ScriptResult<f32> {
        if self.has(index) { self.finite(index) } else { Ok(default) }
    }

    /// A vector.
    #[inline]
    pub fn vec2(&self, index: usize) -> ScriptResult<Vec2> {
        if let ScriptValue::Vec2(vector) = self.value(index) {
            Ok(*vector)
        } else {
            self.misfit(index, ValueKind::Vec2)
        }
    }

    /// A vector whose parts are finite.
    pub fn point(&self, index: usize) -> ScriptResult<Vec2> {
        let point = self.vec2(index)?;
        if point.is_finite() { Ok(point) } else { Err(Failure::NotFinite.into()) }
    }

    /// Text.
    #[inline]
    pub fn text(&self, index: usize) -> ScriptResult<&ScriptText> {
        if let ScriptValue::Text(text) = self.value(index) { Ok(text) } else { self.misfit(index, ValueKind::Text) }
    }

    /// A colour, which a script writes as text.
    pub fn color(&self, index: usize) -> ScriptResult<Color> {
        let text = self.text(index)?;
        Color::parse(text).ok_or_else(|| Failure::InvalidColor(text.slice(0..40).into()).into())
    }

    /// An entity.
    #[inline]
    pub fn entity(&self, index: usize) -> ScriptResult<Entity> {
        self.optional_entity(index).map_or_else(|| self.misfit(index, ValueKind::Entity), Ok)
    }

    /// An entity, or `None` for anything else.
    #[inline]
    pub fn optional_entity(&self, index: usize) -> Option<Entity> {
        if let ScriptValue::Entity(entity) = self.value(index) { Some(*entity) } else { None }
    }

    /// The first argument, for a function that changes it.
    #[inline]
    pub(crate) fn receiver(&mut self) -> &mut ScriptValue {
        &mut self.0[0]
    }

    /// Takes an argument other than the first, which may be a variable of the script.
    #[inline]
    pub(crate) fn take(&mut self, index: usize) -> ScriptValue {
        self.0[index].take()
    }

    #[cold]
    pub(crate) fn misfit<T>(&self, index: usize, expected: ValueKind) -> ScriptResult<T> {
        Err(Failure::Expected { expected: expected.describe(), found: self.value(index).describe() }.into())
    }
}
