//! Resolves the texts that name something: in arguments, in fields, and in comparisons.

use weft_content::{PSEUDO_LANGUAGE, TranslationCall, asset_path, suggestion, translation_calls};
use weft_data::schema::{AssetKind, Color, FieldType, Hint, Name, Tile, Value, is_valid_name};
use weft_sim::CoverStyle;

use super::inference::Inference;
use super::inferred::{FieldHolder, FieldPlace, Inferred, TextOrigin};
use super::report::{NamePattern, ReferenceRole, ScriptName};
use crate::vm::NamedKind;

/// The values that a text may have.
fn origins<'v>(value: &'v Inferred<'_>) -> &'v [TextOrigin] {
    if let Inferred::Text(origins) = value { origins } else { &[] }
}

/// The values of a text that are known in full. An empty text from a variable stands for "none", and is left out.
fn literals<'v>(value: &'v Inferred<'_>) -> impl Iterator<Item = (&'v Name, &'v TextOrigin)> {
    origins(value).iter().filter_map(|origin| Some((origin.pattern.whole().filter(|text| !text.is_empty())?, origin)))
}

impl<'a> Inference<'a> {
    /// Checks an argument that names something. Unless `is_certain`, the name is only listed.
    pub(super) fn check_name(&mut self, kind: NamedKind, value: &Inferred<'a>, is_certain: bool) {
        self.note_computed(kind, value);
        for (name, origin) in literals(value) {
            self.resolve_name(kind, name, origin, is_certain);
        }
    }

    fn resolve_name(&mut self, kind: NamedKind, name: &Name, origin: &TextOrigin, is_certain: bool) {
        let content = self.content;
        let (named, role) = match kind {
            NamedKind::Type => {
                let current = content.entity_type(name).and_then(|ty| ty.blueprint.type_name.as_ref());
                self.require(is_certain && current.is_none(), "type", origin, content.types.keys());
                (ScriptName::Type(current.unwrap_or(name).clone()), ReferenceRole::Use)
            }
            NamedKind::World => {
                let current = content.world(name).map(|(name, _)| name);
                self.require(is_certain && current.is_none(), "world", origin, content.worlds.keys());
                (ScriptName::World(current.unwrap_or(name).clone()), ReferenceRole::Use)
            }
            NamedKind::Action => {
                let actions = &content.game.actions;
                self.require(is_certain && !actions.contains_key(name), "action", origin, actions.keys());
                (ScriptName::Action(name.clone()), ReferenceRole::Use)
            }
            NamedKind::Message if !is_valid_name(name) => {
                if is_certain {
                    let rule = "use small letters, digits and `_`, and start with a letter";
                    self.warn(origin.position, || format!("`{name}` cannot be the name of a message; {rule}"));
                }
                return;
            }
            NamedKind::Message => (ScriptName::Message(name.clone()), ReferenceRole::Sends),
            NamedKind::Tag => (ScriptName::Tag(name.clone()), ReferenceRole::Seeks),
            NamedKind::GivenTag => (ScriptName::Tag(name.clone()), ReferenceRole::Gives),
            NamedKind::Key => (ScriptName::Key(name.clone()), ReferenceRole::Use),
            NamedKind::Animation => (ScriptName::Animation(name.clone(), true), ReferenceRole::Use),
            NamedKind::Sound => return self.resolve_asset(AssetKind::Sound, name, origin, is_certain),
            NamedKind::Transition => {
                let styles = CoverStyle::names();
                return self.require(is_certain && !styles.contains(name), "transition", origin, styles.iter());
            }
            NamedKind::Story => return self.resolve_asset(AssetKind::Story, name, origin, is_certain),
            NamedKind::Sequence => return self.resolve_asset(AssetKind::Sequence, name, origin, is_certain),
            NamedKind::TweenedField => return self.check_tweened_field(name, origin),
            NamedKind::Easing => return self.check_easing(name, origin),
            NamedKind::Id => return self.refer_to_id("", name, origin),
            NamedKind::OptionalComponent => return self.note_test(name, origin),
            _ => return,
        };
        self.refer(named, role, origin, None);
        if let Some(reference) = self.findings.report.references.last_mut() {
            reference.is_optional |= !is_certain;
        }
    }

    /// If `is_missing`, warns that the project has no such thing as `origin` names.
    pub(super) fn require<'n>(
        &mut self,
        is_missing: bool,
        what: &str,
        origin: &TextOrigin,
        known: impl Iterator<Item = &'n Name>,
    ) {
        if is_missing && let Some(name) = origin.pattern.whole() {
            self.warn_of_missing(origin.position, || format!("there is no {what} `{name}`{}", suggestion(name, known)));
        }
    }

    fn note_test(&mut self, component: &Name, origin: &TextOrigin) {
        let schema = self.content.schemas.get(component);
        let current = schema.map_or(component, |schema| &schema.name);
        self.refer(ScriptName::Component(current.clone()), ReferenceRole::Use, origin, None);
        if !self.tested_components.contains_key(current) {
            self.tested_components.insert(current.clone(), false);
            self.has_changed = true;
        }
        if schema.is_none() {
            self.findings.loose_tests.push(component.clone());
        }
    }

    /// Notes what is known of a message that is sent, a tag that is given or a key that is translated, if it is no literal.
    fn note_computed(&mut self, kind: NamedKind, value: &Inferred<'a>) {
        let patterns = match kind {
            NamedKind::Message => &mut self.findings.report.computed_messages,
            NamedKind::GivenTag => &mut self.findings.report.computed_tags,
            NamedKind::Key => &mut self.findings.report.computed_keys,
            _ => return,
        };
        match value {
            // Each value of such a field counts as sent where it is written.
            Inferred::Field(place) if kind == NamedKind::Message && place.hint == Some(Hint::Message) => {}
            Inferred::Field(place) if let FieldType::Enum(cases) = &place.field.ty => {
                patterns.extend(cases.iter().map(NamePattern::exactly));
            }
            Inferred::Text(all) if !all.is_empty() => {
                patterns
                    .extend(all.iter().map(|origin| &origin.pattern).filter(|text| text.whole().is_none()).cloned());
            }
            _ => patterns.push(NamePattern::any()),
        }
    }

    /// What follows a `/` is the name of a child.
    fn refer_to_id(&mut self, world: &str, text: &str, origin: &TextOrigin) {
        let id = text.split('/').next().unwrap_or(text);
        let world = self.content.world(world).map_or(world, |(name, _)| name);
        self.refer(ScriptName::Id(world.into(), id.into()), ReferenceRole::Use, origin, Some(0..id.len()));
    }

    /// Lists the ids that `value` may name in `world`.
    pub(super) fn refer_to_ids(&mut self, world: &str, value: &Inferred<'a>) {
        for (id, origin) in literals(value) {
            self.refer_to_id(world, id, origin);
        }
    }

    fn resolve_asset(&mut self, kind: AssetKind, path: &Name, origin: &TextOrigin, is_certain: bool) {
        self.refer(ScriptName::Asset(asset_path(path)), ReferenceRole::Use, origin, None);
        let content = self.content;
        let is_missing = content.asset(path).is_none();
        self.require(
            is_certain && is_missing,
            "asset",
            origin,
            content.assets().keys().filter(|path| kind.accepts(path)),
        );
        if is_certain && !is_missing && !kind.accepts(path) {
            let endings = kind.extensions().join(" or ");
            self.warn(origin.position, || {
                format!("`{path}` does not fit here; this takes a file that ends in {endings}")
            });
        }
    }

    /// Lists the animations that `value` may name.
    pub(super) fn refer_to_animations(&mut self, value: &Inferred<'a>, is_own: bool) {
        for (name, origin) in literals(value) {
            self.refer(ScriptName::Animation(name.clone(), is_own), ReferenceRole::Use, origin, None);
        }
    }

    /// Checks that some sheet has the animation. Which sheets the script's own entity can have depends on the worlds,
    /// so that is left to the caller.
    pub(super) fn check_animation(&mut self, value: &Inferred<'a>, holder: FieldHolder) {
        if self.checker.is_none() || holder == FieldHolder::Guessed {
            return;
        }
        let content = self.content;
        for (name, origin) in literals(value) {
            let mut known = Vec::new();
            for (path, file) in content.assets().iter().filter(|(_, file)| file.role().is_json()) {
                self.read_files.insert(file.path().clone(), file.clone());
                known.extend(content.sheet(path).into_iter().flat_map(|sheet| sheet.animations.keys()));
            }
            if !known.contains(&name) {
                self.warn_of_missing(origin.position, || {
                    format!("no sheet has an animation `{name}`{}", suggestion(name, known))
                });
            } else if holder == FieldHolder::Own {
                self.refer(ScriptName::OwnAnimation(name.clone()), ReferenceRole::Use, origin, None);
            }
        }
    }

    pub(super) fn check_color(&mut self, value: &Inferred<'a>) {
        for (text, origin) in literals(value).filter(|(text, _)| Color::parse(text).is_none()) {
            self.warn(origin.position, || format!("`{text}` is not a colour; write one such as \"#ff8800\""));
        }
    }

    pub(super) fn check_tile(&mut self, value: &Inferred<'a>) {
        for (text, origin) in literals(value).filter(|(text, _)| *text != ".") {
            if let Err(error) = Tile::parse(text) {
                self.warn(origin.position, || error.to_string());
            }
        }
    }

    /// Checks two values that are tested for equality.
    pub(super) fn compare(&mut self, one: &Inferred<'a>, other: &Inferred<'a>) {
        for (named, text) in [(one, other), (other, one)] {
            // A variable with several values may serve other ends too.
            if text.only_text().is_none() && !origins(text).iter().all(|origin| origin.is_renamable) {
                continue;
            }
            match named {
                Inferred::Field(place) => self.check_texts_for(place, text, false),
                Inferred::NameOf(kind, is_certain) => {
                    for (name, origin) in literals(text) {
                        self.resolve_name(*kind, name, origin, *is_certain);
                    }
                }
                _ => {}
            }
        }
    }

    /// Checks a text that is written to a field, or else compared with it.
    pub(super) fn check_texts_for(&mut self, place: &FieldPlace<'a>, value: &Inferred<'a>, is_written: bool) {
        let is_certain = place.is_certain();
        match (&place.field.0.ty, place.hint) {
            (FieldType::Enum(cases), _) => self.check_cases(place, &Vec::from_iter(cases), value, is_written),
            (FieldType::Variant(cases), _) if place.is_variant_kind => {
                self.check_cases(place, &Vec::from_iter(cases.iter().map(|(case, _)| case)), value, false);
            }
            (FieldType::Type, _) => self.check_name(NamedKind::Type, value, is_certain),
            (FieldType::World, _) => self.check_name(NamedKind::World, value, is_certain),
            (FieldType::Entity, _) | (FieldType::Text, Some(Hint::Id)) => self.refer_to_ids("", value),
            (FieldType::Text, Some(Hint::Action)) => self.check_name(NamedKind::Action, value, is_certain),
            (FieldType::Text, Some(Hint::Animation)) => {
                self.refer_to_animations(value, place.holder == FieldHolder::Own);
                self.check_animation(
                    value,
                    if is_written { place.holder } else { place.holder.max(FieldHolder::Other) },
                );
            }
            (FieldType::Text, Some(Hint::Message)) if is_written => {
                self.check_name(NamedKind::Message, value, is_certain)
            }
            (FieldType::Text, Some(Hint::Tag))
                if is_written && self.content.definition_file(&place.path[0]).is_none() =>
            {
                self.check_name(NamedKind::Tag, value, is_certain);
            }
            (FieldType::Color, _) if is_certain && !is_written => self.check_color(value),
            _ => {
                for (text, origin) in literals(value) {
                    self.check_literal_for(place, text, origin, is_written);
                }
            }
        }
    }

    fn check_literal_for(&mut self, place: &FieldPlace<'a>, text: &Name, origin: &TextOrigin, is_written: bool) {
        match (&place.field.ty, place.hint) {
            (FieldType::Asset(kind), _) => self.resolve_asset(*kind, text, origin, place.is_certain()),
            (FieldType::Text, Some(Hint::Tag)) => {
                self.refer(ScriptName::Tag(text.clone()), ReferenceRole::Use, origin, None)
            }
            (FieldType::Text, Some(hint @ (Hint::Bus | Hint::BusName))) if !text.is_empty() => {
                let role = match hint {
                    _ if !is_written || !place.is_certain() => ReferenceRole::Use,
                    Hint::Bus => ReferenceRole::Seeks,
                    _ => ReferenceRole::Gives,
                };
                self.refer(ScriptName::Bus(text.clone()), role, origin, None);
            }
            (FieldType::Text, Some(hint @ (Hint::Message | Hint::Handled | Hint::Awaited))) => {
                let role =
                    if hint == Hint::Handled && is_written { ReferenceRole::Handles } else { ReferenceRole::Use };
                self.refer(ScriptName::Message(text.clone()), role, origin, None);
            }
            (FieldType::Text, Some(Hint::Template)) => {
                for key in translation_calls(text).flat_map(|call| Vec::from_iter(call.keys())) {
                    if key.field.is_some() {
                        let pattern = NamePattern::exactly(&key.start.into()).followed_by(&NamePattern::any());
                        self.findings.report.computed_keys.push(pattern);
                    } else {
                        let part = TranslationCall::range_of(key.start, text);
                        self.refer(ScriptName::Key(key.start.into()), ReferenceRole::Use, origin, Some(part));
                    }
                }
            }
            (FieldType::Text, Some(Hint::Language)) if text != PSEUDO_LANGUAGE => {
                let translations = self.content.translations();
                let codes = translations.languages().iter().map(|language| &language.code);
                self.require(place.is_certain() && translations.closest(text).is_none(), "language", origin, codes);
            }
            _ if is_written && place.is_certain() => {
                if let Err(misfit) = place.field.fit(&Value::Text(text.clone())) {
                    self.warn(origin.position, || format!("`{}` {misfit}", place.label()));
                }
            }
            _ => {}
        }
    }

    fn check_cases(&mut self, place: &FieldPlace<'a>, cases: &[&Name], value: &Inferred<'a>, ignores_case: bool) {
        for (text, origin) in literals(value) {
            let exact = cases.iter().find(|case| **case == text);
            let alike = exact.or_else(|| cases.iter().find(|case| case.eq_ignore_ascii_case(text)));
            if let Some(&case) = alike.filter(|_| place.is_renamable) {
                self.refer(ScriptName::Case(place.path.clone(), case.clone()), ReferenceRole::Use, origin, None);
            }
            if place.is_certain() && if ignores_case { alike } else { exact }.is_none() {
                self.warn(origin.position, || {
                    format!("`{}` has no value `{text}`{}", place.label(), suggestion(text, cases))
                });
            }
        }
    }
}
