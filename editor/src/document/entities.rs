//! Edits to which entities there are, and to the tree that they form.

use std::collections::BTreeSet;

use weft_engine::prelude::*;
use weft_engine::tooling::is_valid_id;

use super::model::{random_id, stem};
use super::{Change, Draft, Edited, FieldEdit, Scope, Subject, links_in, plain};

impl Draft {
    /// Adds an entity at a position in its parent's frame.
    pub fn place(&mut self, scope: &Scope, type_name: Option<&Name>, position: Vec2) -> Edited<Subject> {
        let transform = Record::from([("position", Value::Vec2(position).to_plain())]);
        let components =
            ("components".into(), Value::Record(Record::from([(Transform::NAME, Value::Record(transform))])));
        let entry = type_name.map(|name| ("type".into(), Value::Text(name.clone()))).into_iter().chain([components]);
        self.add_entry(scope, None, type_name.map_or("part", |name| stem(name)), entry.collect())
    }

    /// Adds an entity that only shows an image.
    pub fn place_picture(&mut self, scope: &Scope, image: &Name, position: Vec2) -> Edited<Subject> {
        let subject = self.place(scope, None, position)?;
        self.set_key(&subject, "name", stem(image).split('.').next().map(Value::from))?;
        self.refresh();
        self.set_field(&subject, Sprite::NAME, "image", Value::Text(image.clone())).map(|()| subject)
    }

    /// Writes an entity that has no `parent` yet, and in a world perhaps an `id`. Outside a world it is a child, named after `name`.
    pub(super) fn add_entry(
        &mut self,
        scope: &Scope,
        parent: Option<&Subject>,
        name: &str,
        entry: Record,
    ) -> Edited<Subject> {
        if let (Scope::Type(own), Some(used)) = (scope, entry.get("type").and_then(Value::as_text)) {
            self.refuse_circle(own, used)?;
        }
        if let Some(parent) = parent.cloned().filter(|_| scope.root().is_some()).or_else(|| scope.root()) {
            let (specs, name) = (self.model.specs(scope), if is_valid_id(name) { name } else { "part" });
            let children = plain::record(plain::member(self.layer(&parent)?, "children"));
            let mut names = (1..).map(|number| if number == 1 { name.to_owned() } else { format!("{name}{number}") });
            let name = names
                .find(|name| children.get(name).is_none() && !specs.contains_key(&parent.part(name).id))
                .unwrap_or_default();
            children.set(&name, Value::Record(entry));
            return Ok(parent.part(&name));
        }
        let id = entry.get("id").and_then(Name::from_value).unwrap_or_else(random_id);
        let parent = parent.map(|parent| self.lasting(parent)).transpose()?;
        let entry = plain::overlaid(&Record::from([("id", Value::Text(id.clone()))]), &entry);
        let entries = plain::items(self.at(&self.file_of(scope)?, &plain::steps(["entities"]))?);
        // A place that follows from the id keeps two branches from adding at the same line.
        let place = entries.partition_point(|other| other.get("id").and_then(Value::as_text) < Some(&id));
        entries.insert(place, Value::Record(entry));
        let subject = scope.subject(&id);
        self.set_key(&subject, "parent", parent.map(|parent| Value::Text(parent.id)))?;
        Ok(subject)
    }

    /// Refuses to let the type `own` extend or contain `used`, if that is built from `own`.
    fn refuse_circle(&self, own: &Name, used: &str) -> Edited {
        let specs = self.model.specs(&Scope::Type(used.into()));
        let mut inside = specs.values().flat_map(|spec| &spec.type_name).flat_map(|name| self.model.ancestry(name));
        if inside.any(|name| name == own) {
            Err(format!("`{used}` cannot be used here: `{own}` would contain or extend itself"))
        } else {
            Ok(())
        }
    }

    /// Deletes entities of one scope with all below them. Returns how many links to them became empty.
    pub fn delete(&mut self, subjects: &[Subject]) -> Edited<usize> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Ok(0) };
        let gone = self.take_out(scope, subjects)?;
        self.relink(scope, |_| true, |target| gone.contains(target).then_some(None))
    }

    /// Takes entities out and leaves the links to them, which pasting them back mends. Returns the ids of all that went.
    pub fn take_out(&mut self, scope: &Scope, subjects: &[Subject]) -> Edited<BTreeSet<Name>> {
        if let Some(root) = scope.root().filter(|root| subjects.contains(root)) {
            return Err(format!("`{root}` holds all else here, and cannot be taken out"));
        }
        let (model, specs) = (self.model.clone(), self.model.specs(scope));
        let gone: BTreeSet<Name> = specs.families(subjects).iter().map(|spec| spec.id.clone()).collect();
        let mut entries = BTreeSet::new();
        for subject in gone.iter().map(|id| scope.subject(id)) {
            match subject.as_part() {
                Some((parent, _)) if gone.contains(&parent.id) => {}
                Some((parent, name)) => {
                    let children = plain::record(plain::member(self.layer(&parent)?, "children"));
                    if model.layers(&subject).is_inherited_part() {
                        children.set(name, Value::Null)
                    } else {
                        _ = children.remove(name)
                    }
                    self.tidy(&parent)?;
                }
                None => {
                    let layers = model.layers(&subject);
                    entries.extend(
                        layers.all[..layers.placed].iter().map(|layer| (layer.file.clone(), layer.path.clone())),
                    );
                }
            }
        }
        // From the end, so that the places hold.
        for (file, path) in entries.iter().rev() {
            if let [list, weft_engine::tooling::Step::Index(place)] = &path[..] {
                plain::items(self.at(file, std::slice::from_ref(list))?).remove(*place);
            }
        }
        self.refresh();
        Ok(gone)
    }

    /// Brings back a child that the subject has from its type, and removes.
    pub fn restore_child(&mut self, subject: &Subject, name: &str) -> Edited {
        plain::record(plain::member(self.layer(subject)?, "children")).remove(name);
        self.tidy(subject)
    }

    /// Points the links of the chosen entities wherever `retarget` says: at an entity, at nothing, or as before.
    /// Returns how many became empty.
    pub(super) fn relink(
        &mut self,
        scope: &Scope,
        is_chosen: impl Fn(&Name) -> bool,
        retarget: impl Fn(&Name) -> Option<Option<Name>>,
    ) -> Edited<usize> {
        let mut emptied = 0;
        for spec in self.model.specs(scope).values().filter(|spec| is_chosen(&spec.id)) {
            for (component, record) in &spec.components {
                for (field, value) in record.iter() {
                    for (path, target) in links_in(value) {
                        if let Some(new) = retarget(target).filter(|new| new.as_ref() != Some(target)) {
                            emptied += usize::from(new.is_none());
                            let edit = FieldEdit { path, change: Change::Set(new.map_or(Value::Null, Value::Text)) };
                            self.edit_field(&scope.subject(&spec.id), component, field, &edit)?;
                        }
                    }
                }
            }
        }
        Ok(emptied)
    }

    /// Gives entities of one scope another parent, where they are. Returns them, since a type's child changes its id.
    pub fn reparent(&mut self, subjects: &[Subject], parent: Option<&Subject>) -> Edited<Vec<Subject>> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Ok(Vec::new()) };
        let (specs, parent) = (self.model.specs(scope), parent.cloned().or_else(|| scope.root()));
        let frame = parent.as_ref().map(|parent| specs.global(&parent.id)).unwrap_or_default();
        let mut moved = Vec::new();
        for subject in specs.topmost(subjects) {
            if parent.iter().flat_map(|parent| specs.lineage(&parent.id)).any(|above| above.id == subject.id) {
                return Err(format!("`{}` cannot lie below itself", self.model.label(subject)));
            }
            if specs
                .get(&subject.id)
                .is_some_and(|spec| spec.parent.as_ref() == parent.as_ref().map(|parent| &parent.id))
            {
                moved.push(subject.clone());
                continue;
            }
            self.set_transform(subject, frame.child_for(&specs.global(&subject.id)))?;
            moved.push(match (&parent, subject.as_part()) {
                (Some(parent), Some(_)) if scope.root().is_some() => self.move_part(subject, parent)?,
                (_, Some((whole, name))) => {
                    return Err(format!("`{name}` is written inside `{}`, and stays there", self.model.label(&whole)));
                }
                (_, None) => {
                    let id = parent
                        .as_ref()
                        .map(|parent| self.lasting(parent))
                        .transpose()?
                        .map(|parent| Value::Text(parent.id));
                    self.set_key(subject, "parent", id)?;
                    self.lasting(subject)?
                }
            });
        }
        Ok(moved)
    }

    fn move_part(&mut self, part: &Subject, parent: &Subject) -> Edited<Subject> {
        let model = self.model.clone();
        let heirs = model.heirs(part);
        let overrider = heirs.iter().find(|heir| heir.all.first().is_some_and(|top| top.owner == heir.subject));
        if let Some(other) = overrider
            .map(|heir| &heir.subject)
            .or(model.layers(part).parent_type().filter(|_| model.layers(part).is_inherited_part()))
        {
            return Err(format!(
                "`{part}` stays where it is, because `{other}` in `{}` is written for that place",
                other.scope
            ));
        }
        let entry = self.layer(part)?.clone();
        self.take_out(&part.scope, std::slice::from_ref(part))?;
        let moved = self.add_entry(&part.scope, Some(parent), stem(&part.id), entry)?;
        self.refresh();
        let retarget = |target: &Name| {
            let rest = target.strip_prefix(part.id.as_str()).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(Some(format!("{}{rest}", moved.id).into()))
        };
        self.relink(&part.scope, |_| true, retarget)?;
        Ok(moved)
    }

    /// Changes what an instance is made from, or what a type extends. Overrides stay.
    pub fn set_type(&mut self, subject: &Subject, type_name: Option<&Name>) -> Edited {
        if let (Scope::Type(own), Some(used)) = (&subject.scope, type_name) {
            self.refuse_circle(own, used)?;
        }
        self.set_key(
            subject,
            if subject.as_type().is_some() { "extends" } else { "type" },
            type_name.cloned().map(Value::Text),
        )
    }

    /// Draws entities over all others of their layer, or under them.
    pub fn stack(&mut self, subjects: &[Subject], on_top: bool) -> Edited {
        for subject in subjects {
            let specs = self.model.specs(&subject.scope);
            let orders = specs.values().map(|spec| spec.order);
            let order = if on_top { orders.fold(0.0, f32::max) + 1.0 } else { orders.fold(0.0, f32::min) - 1.0 };
            self.set_key(subject, "order", Some(Value::Float(order)))?;
        }
        Ok(())
    }
}
