//! Resolves components and fields, and checks the values that a script writes to them.

use glam::Vec2;
use weft_content::suggestion;
use weft_data::schema::{FieldSchema, FieldType, Name, Record, Schema, Value};

use super::flow::first_position;
use super::inference::Inference;
use super::inferred::{ByAddress, FieldHolder, FieldPlace, Inferred, IntFacts, TextOrigin};
use super::report::{NamePattern, ReferenceRole, ScriptName};
use crate::syntax::{Expr, ExprKind, Identifier, Literal, SourcePosition};
use crate::vm::{ENTITY_MEMBERS, ValueKind};

impl<'a> Inference<'a> {
    /// The component that `origin` names. With `is_certain`, an unknown one is a warning, unless `has` guards it.
    pub(super) fn component(
        &mut self,
        origin: &TextOrigin,
        role: ReferenceRole,
        is_certain: bool,
    ) -> Option<&'a Schema> {
        let name = origin.pattern.whole()?;
        let schemas = &self.content.schemas;
        let schema = schemas.get(name);
        if schema.is_some() || is_certain {
            self.refer(ScriptName::Component(schema.map_or(name, |schema| &schema.name).clone()), role, origin, None);
        }
        if schema.is_none() && is_certain && !self.is_guarded(name) {
            self.warn(origin.position, || {
                let members = ENTITY_MEMBERS.iter().map(|(member, ..)| *member).filter(|_| role == ReferenceRole::Use);
                let known = schemas.iter().map(|schema| schema.name.as_str()).chain(members);
                format!("there is no component `{name}`{}", suggestion(name, known))
            });
        }
        schema.map(|schema| &**schema)
    }

    /// Whether a test with `has` keeps this code from running with no such component. A caller's test counts too.
    fn is_guarded(&mut self, component: &Name) -> bool {
        let function = self.function.map(|index| &self.tree.functions[index]);
        let is_called = function
            .is_some_and(|function| self.survey.calls.contains(&(function.name.name.as_str(), function.params.len())));
        let is_tested = self.tested_components.get(component).is_some_and(|&is_loose| {
            is_loose || is_called || self.closure_depth > 0 || self.guards.contains(component)
        });
        let is_linked = self.is_shared() || self.survey.uses_shared_scripts;
        is_tested || is_linked && self.is_written_elsewhere(&[format!("has(\"{component}\")")])
    }

    pub(super) fn component_member(&mut self, key: &TextOrigin, holder: FieldHolder) -> Inferred<'a> {
        if let Some(name) = key.pattern.whole().filter(|name| self.content.schemas.get(name).is_none())
            && holder != FieldHolder::Guessed
            && let Some(fields) = self.fields_named(name)
            && !self.is_guarded(name)
        {
            self.warn(key.position, || format!("there is no component `{name}`; did you mean `{fields}`?"));
        }
        let schema = self.component(key, ReferenceRole::Use, holder != FieldHolder::Guessed);
        schema.map_or(Inferred::Unknown, |schema| Inferred::Component(ByAddress(schema), holder))
    }

    /// The paths of the fields with this name, as a hint lists them. The script's own component and the transform are
    /// the likeliest, so either stands alone.
    fn fields_named(&self, name: &Name) -> Option<String> {
        const MAX_LISTED: usize = 3;
        let own = self.file.path().rsplit('/').next().and_then(|file| file.strip_suffix(".rhai"));
        let owners = self.content.schemas.iter().filter(|schema| schema.field(name).is_some());
        let mut owners: Vec<_> = owners.map(|schema| schema.name.as_str()).collect();
        if let Some(likeliest) = own.into_iter().chain(["transform"]).find(|owner| owners.contains(owner)) {
            owners = vec![likeliest];
        }
        let paths: Vec<_> = owners.iter().take(MAX_LISTED).map(|owner| format!("{owner}.{name}")).collect();
        (!paths.is_empty()).then(|| paths.join("` or `"))
    }

    /// Warns of `entity_type("ogre").health.current` if an ogre has no health.
    pub(super) fn check_type_has(&mut self, owner: &Inferred<'a>, member: &Inferred<'a>, position: SourcePosition) {
        let (Inferred::TypeValues(Some(blueprint)), Inferred::Component(wanted, _)) = (owner, member) else { return };
        let schemas = &self.content.schemas;
        let written = blueprint.components.keys().filter_map(|name| schemas.get(name));
        let mut all = written.chain(schemas.missing_requirements(blueprint.components.keys()));
        if !all.any(|schema| schema.serves_as(&wanted.name)) && !self.tested_components.contains_key(&wanted.name) {
            self.warn(position, || format!("this type has no component `{}`", wanted.name));
        }
    }

    pub(super) fn field(
        &mut self,
        schema: &'a Schema,
        holder: FieldHolder,
        key: &TextOrigin,
    ) -> Option<FieldPlace<'a>> {
        let name = key.pattern.whole()?;
        // The entity may have a component that extends the one that is named.
        let derived =
            self.content.schemas.iter().map(|other| &**other).filter(|other| other.bases.contains(&schema.name));
        let found = std::iter::once(schema).chain(derived).find_map(|schema| Some((schema, schema.field(name)?.1)));
        let Some((owner, field)) = found else {
            if holder != FieldHolder::Guessed {
                let nearest = || suggestion(name, schema.fields.iter().map(|field| &field.name));
                self.warn(key.position, || format!("`{}` has no field `{name}`{}", schema.name, nearest()));
            }
            return None;
        };
        let is_renamable = std::ptr::eq(owner, schema);
        Some(self.refer_to_field(FieldPlace { is_renamable, ..FieldPlace::of_component(owner, field, holder) }, key))
    }

    /// A member of a record, or of some case of a variant.
    pub(super) fn field_member(
        &mut self,
        place: &FieldPlace<'a>,
        key: &TextOrigin,
        is_optional: bool,
    ) -> Option<FieldPlace<'a>> {
        let name = key.pattern.whole()?;
        let records: Vec<&'a [FieldSchema]> = match &place.field.0.ty {
            FieldType::Variant(_) if name == "kind" => {
                return Some(FieldPlace { is_variant_kind: true, ..place.clone() });
            }
            FieldType::Variant(cases) => cases.iter().map(|(_, members)| &members[..]).collect(),
            FieldType::Record(members) => vec![members],
            _ => return None,
        };
        let mut found = records.iter().filter_map(|members| Some((FieldSchema::find(members, name)?.1, *members)));
        let Some((field, siblings)) = found.next() else {
            if place.is_certain() && !is_optional {
                let nearest = || suggestion(name, records.iter().copied().flatten().map(|member| &member.name));
                self.warn(key.position, || format!("`{}` has no member `{name}`{}", place.label(), nearest()));
            }
            return None;
        };
        let do_cases_agree = found.all(|(other, _)| other.ty == field.ty && other.hint == field.hint);
        do_cases_agree.then(|| self.refer_to_field(place.member(field, siblings), key))
    }

    fn refer_to_field(&mut self, place: FieldPlace<'a>, key: &TextOrigin) -> FieldPlace<'a> {
        if place.is_renamable {
            self.refer(ScriptName::Field(place.path.clone()), ReferenceRole::Use, key, None);
        }
        place
    }

    /// A map that is written out. Under the name of a component, a map is taken for that component's fields.
    pub(super) fn map(&mut self, members: &'a [(Identifier, Expr)]) -> Inferred<'a> {
        for (key, value) in members {
            match (self.content.schemas.get(&key.name), &value.kind) {
                (Some(schema), ExprKind::Map(_)) => self.write_fields(schema, FieldHolder::Guessed, value),
                _ => self.infer(value),
            };
        }
        Inferred::Map
    }

    /// The map of components that `create` takes.
    pub(super) fn write_components(&mut self, expr: &'a Expr) -> Inferred<'a> {
        let ExprKind::Map(members) = &expr.kind else { return self.write_unseen(expr) };
        for (key, fields) in members {
            match self.component(&TextOrigin::written(&key.name, key.position), ReferenceRole::Gives, true) {
                Some(schema) => self.write_fields(schema, FieldHolder::Other, fields),
                None => self.infer(fields),
            };
        }
        Inferred::Map
    }

    pub(super) fn write_fields(&mut self, schema: &'a Schema, holder: FieldHolder, expr: &'a Expr) -> Inferred<'a> {
        let ExprKind::Map(members) = &expr.kind else {
            let value = self.write_unseen(expr);
            if let Some(kind) = value.describe().filter(|_| value.fits(ValueKind::Fields) == Some(false))
                && holder != FieldHolder::Guessed
            {
                self.warn(first_position(expr), || format!("`{}` takes a map of its fields, not {kind}", schema.name));
            }
            return value;
        };
        for (key, value) in members {
            match self.field(schema, holder, &TextOrigin::written(&key.name, key.position)) {
                Some(place) => self.write_field(&place, value),
                None => self.infer(value),
            };
        }
        Inferred::Map
    }

    /// Fields that are not written out here may name any message.
    pub(super) fn write_unseen(&mut self, expr: &'a Expr) -> Inferred<'a> {
        let value = self.infer(expr);
        if matches!(value.plain(), Inferred::Unknown | Inferred::Map) {
            self.findings.report.computed_messages.push(NamePattern::any());
        }
        value
    }

    pub(super) fn write_field(&mut self, place: &FieldPlace<'a>, expr: &'a Expr) -> Inferred<'a> {
        match (&expr.kind, place.item()) {
            (ExprKind::Array(items), Some(item)) => {
                for value in items {
                    self.write_field(&item, value);
                }
                Inferred::array_of(Inferred::Unknown)
            }
            (ExprKind::Map(_), Some(item)) => self.write_field(&item, expr),
            (ExprKind::Map(members), _) if place.has_members() => {
                for (key, value) in members {
                    match self.field_member(place, &TextOrigin::written(&key.name, key.position), false) {
                        Some(member) => self.write_field(&member, value),
                        None => self.infer(value),
                    };
                }
                Inferred::Map
            }
            _ => {
                let value = self.infer(expr);
                self.check_written(place, &value, expr);
                value
            }
        }
    }

    fn check_written(&mut self, place: &FieldPlace<'a>, value: &Inferred<'a>, expr: &Expr) {
        self.findings.sets_own_image |= place.holder == FieldHolder::Own && place.path == ["sprite", "image"];
        match (place.item(), value) {
            (Some(item), Inferred::Array(inner)) => self.check_texts_for(&item, &inner.without_texts(), true),
            (Some(item), Inferred::Text(_)) => self.check_texts_for(&item, value, true),
            _ => self.check_texts_for(place, value, true),
        }
        if !place.is_certain() || place.is_variant_kind {
            return;
        }
        if place.field.ty == FieldType::Float {
            self.use_as_float(value);
        }
        let (sample, is_exact) = match value.plain() {
            Inferred::Int(IntFacts { value: Some(number), .. }) => (Value::Int(number), true),
            Inferred::Float(Some(number)) => (Value::Float(number), true),
            Inferred::Unit if matches!(expr.kind, ExprKind::Literal(Literal::Unit)) => (Value::Null, true),
            Inferred::Int(_) | Inferred::Float(_) | Inferred::Number => (Value::Int(1), false),
            Inferred::Bool => (Value::Bool(true), false),
            Inferred::Vec2 => (Value::Vec2(Vec2::ONE), false),
            Inferred::Entity(_) => (Value::Link(Name::default()), false),
            Inferred::Array(_) if !may_take_list(&place.field.ty) => (Value::List(Default::default()), false),
            Inferred::Map if !may_take_map(&place.field.ty) => (Value::Record(Record::default()), false),
            _ => return,
        };
        if let Err(misfit) = place.field.fit(&sample) {
            self.warn(first_position(expr), || match value.describe() {
                Some(kind) if !is_exact => {
                    format!("`{}` is of type {}, so it cannot hold {kind}", place.label(), place.field.ty.name())
                }
                _ => format!("`{}` {misfit}", place.label()),
            });
        }
    }
}

fn may_take_list(ty: &FieldType) -> bool {
    matches!(ty, FieldType::List(_) | FieldType::Vec2 | FieldType::Any)
}

fn may_take_map(ty: &FieldType) -> bool {
    may_take_list(ty) || matches!(ty, FieldType::Record(_) | FieldType::Variant(_) | FieldType::Cells)
}
