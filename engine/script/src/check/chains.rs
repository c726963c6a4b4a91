//! Follows a chain such as `this.health.current` link by link, for reading and for assignment.

use weft_content::suggestion;
use weft_data::schema::Name;

use super::data_shape::DataShape;
use super::inference::{FlowSlot, Inference};
use super::inferred::{FieldHolder, Inferred, MessageFamily, TextOrigin};
use super::survey::{member_name, variable_name};
use crate::syntax::{BinaryOp, ChainStep, ChainStepKind, Expr, ExprKind, SourcePosition};
use crate::vm::{ENTITY_MEMBERS, MESSAGE_MEMBERS, NamedKind};

/// An unknown value under one of these names is taken for an entity.
const ENTITY_NAMES: [&str; 6] = ["this", "game", "other", "other_body", "sender", "parent"];

/// Where a chain has got to.
#[derive(Clone, Default)]
pub(super) struct ChainEnd<'a> {
    pub value: Inferred<'a>,
    /// The value before the last link.
    pub owner: Inferred<'a>,
    /// The variable that holds a copy of the value, and that a change to the value would change.
    pub variable: Option<FlowSlot>,
    /// Whether the value is that variable itself, and no part of it.
    pub is_whole_variable: bool,
    /// Whether a change to the value is written to a field.
    pub is_stored: bool,
}

impl<'a> Inference<'a> {
    pub(super) fn chain(&mut self, root: &'a Expr, steps: &'a [ChainStep], is_write: bool) -> ChainEnd<'a> {
        let (value, variable) = self.variable(root);
        let mut end = ChainEnd { value, variable, is_whole_variable: true, ..ChainEnd::default() };
        let mut last_name = variable_name(root);
        for (index, step) in steps.iter().enumerate() {
            let next = steps.get(index + 1);
            if end.value.clone().read() == Inferred::Unknown {
                end.value = self.guess(last_name, step, next);
            }
            last_name = member_name(step).map(Name::as_str);
            let mut is_int_index = false;
            let key = match &step.kind {
                ChainStepKind::Method(name, args) => {
                    end = ChainEnd { value: self.method(end, name, args, step.position), ..ChainEnd::default() };
                    continue;
                }
                ChainStepKind::Member(name) => Some(TextOrigin::written(name, step.position)),
                ChainStepKind::Index(index) => {
                    let value = self.infer(index);
                    self.check_index(&value, index);
                    is_int_index = matches!(value, Inferred::Int(_));
                    value.only_text().map(|(_, origin)| origin.clone())
                }
            };
            let owner = end.value.read();
            // A copy of a map may be given any member, and `?.` shows that a member may be missing.
            let is_optional = match next {
                Some(next) => next.is_optional,
                None if is_write => !end.is_stored,
                None => self.is_probing,
            };
            let value = match &key {
                Some(key) => self.member(&owner, key, is_optional),
                None if is_int_index && owner.is_text() => Inferred::Char,
                None => indexed(&owner),
            };
            if next.is_some() && !is_optional {
                self.check_type_has(&owner, &value, step.position);
            }
            let is_reference = matches!(owner, Inferred::Entity(_) | Inferred::Component(..) | Inferred::Message(_));
            end = ChainEnd {
                value,
                variable: end.variable.filter(|_| !is_reference),
                is_whole_variable: false,
                is_stored: end.is_stored || matches!(owner, Inferred::Component(..)),
                owner,
            };
        }
        end
    }

    /// What an unknown value seems to be, from its name and from the links after it.
    fn guess(&self, name: Option<&str>, step: &ChainStep, next: Option<&ChainStep>) -> Inferred<'a> {
        let schema = member_name(step).and_then(|component| self.content.schemas.get(component));
        let names_field =
            schema.zip(next.and_then(member_name)).is_some_and(|(schema, name)| schema.field(name).is_some());
        match name {
            Some("msg") => Inferred::Message(MessageFamily::Guessed),
            _ if names_field || name.is_some_and(|name| ENTITY_NAMES.contains(&name)) => {
                Inferred::Entity(FieldHolder::Guessed)
            }
            _ => Inferred::Unknown,
        }
    }

    /// With `is_optional`, a map need not have the member.
    fn member(&mut self, owner: &Inferred<'a>, key: &TextOrigin, is_optional: bool) -> Inferred<'a> {
        let Some(name) = key.pattern.whole() else { return Inferred::Unknown };
        let is_optional = is_optional || self.survey.tested_keys.contains(name.as_str());
        match owner {
            Inferred::Never => Inferred::Never,
            Inferred::Entity(holder) => self.entity_member(*holder, name, key),
            Inferred::TypeValues(_) if name == "type" => Inferred::NameOf(NamedKind::Type, true),
            Inferred::TypeValues(_) if name == "name" => Inferred::any_text(),
            Inferred::TypeValues(_) => self.component_member(key, FieldHolder::Other),
            Inferred::Component(schema, holder) => {
                self.field(schema.0, *holder, key).map_or(Inferred::Unknown, |place| Inferred::Field(place.into()))
            }
            Inferred::Field(place) if place.has_members() => self
                .field_member(place, key, is_optional)
                .map_or(Inferred::Unknown, |place| Inferred::Field(place.into())),
            Inferred::Message(family) => {
                if !is_optional {
                    self.check_message_member(*family, name, key.position);
                }
                message_member(*family, name)
            }
            Inferred::Data(shape) if let DataShape::Record { label, members, is_uniform, .. } = &**shape => {
                if !is_optional && !members.contains_key(name) {
                    // Rows with optional members may get one more, and a shared function may serve other tables too.
                    let is_closed = *is_uniform && !self.is_for_one_caller();
                    if is_closed || members.keys().any(|member| is_misspelling(name, member)) {
                        self.warn(key.position, || {
                            format!("{label} has no `{name}`{}", suggestion(name, members.keys()))
                        });
                    }
                }
                members.get(name).map_or(Inferred::Unknown, Inferred::of_shape)
            }
            Inferred::Vec2 if name == "x" || name == "y" => Inferred::Float(None),
            _ => match (owner.plain(), owner.describe()) {
                (Inferred::Map | Inferred::Unit, _) | (_, None) => Inferred::Unknown,
                (_, Some(kind)) => self.property(owner, name).unwrap_or_else(|| {
                    let library = self.library;
                    self.warn(key.position, || {
                        if means_len(owner, name) {
                            return format!("{kind} has no member `{name}`; did you mean `len`?");
                        }
                        let properties = library.iter().filter(|function| {
                            function.is_property
                                && function.params.first().is_some_and(|first| owner.fits(first.1) == Some(true))
                        });
                        let axes = if *owner == Inferred::Vec2 { &["x", "y"][..] } else { &[] };
                        let known = properties.map(|function| function.name).chain(axes.iter().copied());
                        format!("{kind} has no member `{name}`{}", suggestion(name, known))
                    });
                    Inferred::Unknown
                }),
            },
        }
    }

    /// Warns of data that one of the engine's messages lacks, unless some script may add it.
    fn check_message_member(&mut self, family: MessageFamily, name: &Name, position: SourcePosition) {
        let Some(data) = family.members() else { return };
        let known = data.iter().copied().chain(MESSAGE_MEMBERS.iter().map(|(member, ..)| *member));
        if !known.clone().any(|member| name == member)
            && !self.survey.keys.contains(name.as_str())
            && !self.is_written_elsewhere(&[format!(".{name} ="), format!("{name}:")])
        {
            self.warn(position, || {
                let nearest = suggestion(name, known);
                let hint = if nearest.is_empty() { format!("; it has `{}`", data.join("`, `")) } else { nearest };
                format!("this message has no `{name}`{hint}")
            });
        }
    }

    /// The result of a library function that is read as `owner.name`.
    fn property(&self, owner: &Inferred<'a>, name: &str) -> Option<Inferred<'a>> {
        let function = self.library.named(name).into_iter().find(|function| {
            function.is_property && function.params.first().is_some_and(|first| owner.fits(first.1) == Some(true))
        });
        Some(Inferred::of_kind(function?.returns))
    }

    fn entity_member(&mut self, holder: FieldHolder, name: &Name, key: &TextOrigin) -> Inferred<'a> {
        let is_certain = holder != FieldHolder::Guessed;
        let is_component = self.content.schemas.get(name).is_some();
        match (name.as_str(), ENTITY_MEMBERS.iter().find(|(member, ..)| name == member)) {
            ("id", _) => Inferred::NameOf(NamedKind::Id, is_certain),
            ("type", _) if !is_component => Inferred::NameOf(NamedKind::Type, is_certain),
            ("type", _) => self.component_member(key, holder),
            (_, Some((_, kind, _))) if is_certain => Inferred::of_kind(*kind),
            (_, Some(_)) => Inferred::Unknown,
            _ if !is_component && let Some(value) = self.property(&Inferred::Entity(holder), name) => value,
            _ => self.component_member(key, holder),
        }
    }

    pub(super) fn assign(&mut self, target: &'a Expr, op: Option<BinaryOp>, value: &'a Expr) {
        let (root, steps) = match &target.kind {
            ExprKind::Chain { root, steps } => (&**root, &steps[..]),
            _ => (target, &[][..]),
        };
        let end = self.chain(root, steps, true);
        let written = match (op, &end.value) {
            (None, Inferred::Field(place)) if !end.is_whole_variable => self.write_field(place, value),
            (None, Inferred::Component(schema, holder)) if !end.is_whole_variable => {
                self.write_fields(schema.0, *holder, value)
            }
            (None, _) => self.infer(value),
            (Some(op), current) => {
                let operand = self.infer(value);
                self.operate(op, &current.clone().read(), &operand, value.position)
            }
        };
        if end.owner == Inferred::Vec2 {
            return self.use_as_float(&written);
        }
        if let (Inferred::Entity(FieldHolder::Own | FieldHolder::Other), Some(step)) = (&end.owner, steps.last())
            && let Some(name) = member_name(step).filter(|name| self.content.schemas.get(name).is_none())
            && ENTITY_MEMBERS.iter().any(|(member, ..)| name == member)
        {
            self.warn(step.position, || format!("an entity's `{name}` can only be read"));
        }
        let Some(slot) = end.variable else { return };
        let changed = match (&end.value, &end.owner) {
            _ if end.is_whole_variable => written,
            (Inferred::Field(_), _) | (_, Inferred::Never) => return,
            (_, Inferred::Array(_)) if steps.len() == 1 => Inferred::array_of(written),
            (_, Inferred::Field(place)) if steps.len() == 1 && place.item().is_some() => Inferred::array_of(written),
            _ => Inferred::Unknown,
        };
        self.flow_into(slot, &changed);
    }
}

/// Whether `name` is what other languages call the `len` of this value.
pub(super) fn means_len(owner: &Inferred<'_>, name: &str) -> bool {
    matches!(owner.plain(), Inferred::Array(_) | Inferred::Text(_)) && matches!(name, "length" | "size" | "count")
}

/// Whether `written` is near `name`, and long enough for that to be no chance.
fn is_misspelling(written: &str, name: &str) -> bool {
    written.len() >= 3 && written.get(..1) == name.get(..1) && !suggestion(written, [name]).is_empty()
}

/// What an index gives that is no known text.
fn indexed<'a>(owner: &Inferred<'a>) -> Inferred<'a> {
    match owner {
        Inferred::Field(place) if let Some(item) = place.item() => Inferred::Field(item.into()),
        Inferred::Data(shape) if let DataShape::Record { any_member, .. } = &**shape => Inferred::of_shape(any_member),
        Inferred::Range => Inferred::Unknown,
        // Which of an array's literals the index picks is not known.
        _ => owner.item().without_texts(),
    }
}

fn message_member<'a>(family: MessageFamily, name: &str) -> Inferred<'a> {
    match (family, name) {
        (MessageFamily::Touch, "other" | "other_body") => Inferred::Entity(FieldHolder::Other),
        (MessageFamily::Touch, "normal") => Inferred::Vec2,
        (MessageFamily::Tick, "dt") => Inferred::Float(None),
        (_, "sender") if family != MessageFamily::Guessed => Inferred::Entity(FieldHolder::Other),
        // A script's own message may mean anything by these.
        (_, "by") => Inferred::Entity(FieldHolder::Guessed),
        (_, "action") => Inferred::NameOf(NamedKind::Action, family == MessageFamily::Input),
        (_, "animation") => Inferred::NameOf(NamedKind::Animation, false),
        (_, "at") => Inferred::NameOf(NamedKind::Id, false),
        _ => Inferred::Unknown,
    }
}
