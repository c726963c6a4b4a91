//! Checks the paths, values and options that a script gives to tweens and sequences.

use weft_content::suggestion;
use weft_data::motion::Easing;
use weft_data::schema::{AssetKind, Field, FieldSchema, FieldType, Hint, Name, Value};
use weft_features::motion::{PlayOptions, TweenError, TweenOptions};

use crate::check::flow::first_position;
use crate::check::inference::Inference;
use crate::check::inferred::{Inferred, IntFacts, TextOrigin};
use crate::check::report::{ReferenceRole, ScriptName};
use crate::syntax::{Expr, Identifier, SourcePosition};
use crate::vm::NamedKind;

impl<'a> Inference<'a> {
    pub fn check_easing(&mut self, name: &Name, origin: &TextOrigin) {
        if Easing::from_name(name).is_none() {
            self.warn(origin.position, || format!("there is no easing `{name}`{}", suggestion(name, Easing::NAMES)));
        }
    }

    /// Lists each step of the path that a rename can change.
    pub fn check_tweened_field(&mut self, path: &Name, origin: &TextOrigin) {
        let schemas = &self.content.schemas;
        match TweenOptions::field(schemas, path) {
            Err(TweenError::Path(cause)) => self.warn_of_missing(origin.position, || cause.to_string()),
            Err(cause) => self.warn(origin.position, || cause.to_string()),
            Ok(_) => {}
        }
        let mut steps = path.split('.');
        let component = steps.next().unwrap_or_default();
        let Some(schema) = schemas.get(component) else { return };
        self.refer(ScriptName::Component(schema.name.clone()), ReferenceRole::Use, origin, Some(0..component.len()));
        let (mut names, mut members, mut start) = (vec![schema.name.clone()], &schema.fields[..], component.len() + 1);
        for step in steps {
            let range = start..start + step.len();
            start = range.end + 1;
            if step.parse::<usize>().is_ok() {
                continue;
            }
            let Some((_, field)) = FieldSchema::find(members, step) else { return };
            names.push(field.name.clone());
            self.refer(ScriptName::Field(names.clone()), ReferenceRole::Use, origin, Some(range));
            if field.hint == Some(Hint::ShaderParams) {
                return self.check_parameter(path.get(start..).unwrap_or_default(), origin);
            }
            members = members_of(field);
        }
    }

    /// Which shader the entity has is known only in play, so any shader's parameter passes.
    fn check_parameter(&mut self, path: &str, origin: &TextOrigin) {
        let (name, known) = (path.split('.').next().unwrap_or_default(), self.content.all_shader_params());
        for (_, file) in self.content.assets().iter().filter(|(path, _)| AssetKind::Shader.accepts(path)) {
            self.read_files.insert(file.path().clone(), file.clone());
        }
        if !known.iter().any(|param| param.name == name) {
            let near = suggestion(name, known.iter().map(|param| &param.name));
            self.warn_of_missing(origin.position, || format!("no shader has a parameter `{name}`{near}"));
        }
    }

    /// The map of options of the function `name`. `subject` is the argument before it.
    pub fn motion_options(
        &mut self,
        name: &str,
        subject: Option<&Name>,
        members: &'a [(Identifier, Expr)],
    ) -> Inferred<'a> {
        let is_tween = name == "tween";
        let schema =
            FieldSchema::new(name, if is_tween { TweenOptions::field_type() } else { PlayOptions::field_type() });
        let known = members_of(&schema);
        for (key, expr) in members {
            let value = self.infer(expr);
            match (key.name.as_str(), FieldSchema::find(known, &key.name)) {
                (_, None) => self.warn(key.position, || {
                    let near = suggestion(&key.name, known.iter().map(|option| &option.name));
                    format!("`{name}` has no option `{}`{near}", key.name)
                }),
                ("then", _) => self.check_name(NamedKind::Message, &value, true),
                ("ease", _) => self.check_name(NamedKind::Easing, &value, true),
                ("to", _) => self.check_tween_operand(subject, "to", &value, first_position(expr)),
                ("by", _) => self.check_tween_operand(subject, "by", &value, first_position(expr)),
                ("from", _) => self.check_tween_operand(subject, "from", &value, first_position(expr)),
                (_, Some((_, option))) => {
                    if let Some(Err(cause)) = known_value(&value).map(|value| option.fit(&value)) {
                        self.warn(first_position(expr), || format!("`{}` {cause}", key.name));
                    }
                }
            }
        }
        let goals = members.iter().filter(|(key, _)| key.name == "to" || key.name == "by").count();
        if let Some((first, _)) = members.first().filter(|_| is_tween && goals != 1) {
            self.warn(first.position, || TweenError::NoGoal.to_string());
        }
        Inferred::Map
    }

    /// Checks that a value which is known fits the field at `path`.
    pub fn check_tween_operand(
        &mut self,
        path: Option<&Name>,
        key: &'static str,
        value: &Inferred<'a>,
        position: SourcePosition,
    ) {
        let Some((field, path)) = path.and_then(|path| TweenOptions::field(&self.content.schemas, path).ok()) else {
            return;
        };
        if field.ty == FieldType::Float {
            self.use_as_float(value);
        }
        let Some(value) = known_value(value) else { return };
        if let Err(cause) = TweenOptions::operand(&field, &path, key, &value) {
            self.warn(position, || cause.to_string());
        } else if let Some(text) = TweenOptions::range_warning(&field, &path, key, &value) {
            self.warn(position, || text);
        }
    }
}

/// Those of a record, or of the records in a list.
fn members_of(field: &FieldSchema) -> &[FieldSchema] {
    match &field.ty {
        FieldType::Record(members) => members,
        FieldType::List(item) => members_of(item),
        _ => &[],
    }
}

fn known_value(value: &Inferred<'_>) -> Option<Value> {
    match value.plain() {
        Inferred::Int(IntFacts { value: Some(number), .. }) => Some(Value::Int(number)),
        Inferred::Float(Some(number)) => Some(Value::Float(number)),
        _ => value.only_text().map(|(text, _)| Value::Text(text.clone())),
    }
}
