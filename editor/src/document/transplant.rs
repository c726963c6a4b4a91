//! Takes entities from one place to another: copy and paste, duplicate, and making a type. Links among them follow.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::*;
use weft_engine::tooling::{File, GAME_ID, Step, is_valid_id, print};

use super::model::stem;
use super::{Draft, Edited, Model, Scope, Subject, plain};

/// From each old id to the subject that took its place.
type Successors = BTreeMap<Name, Subject>;

impl Model {
    /// Entities of one scope, with all below them, as the text of a world.
    pub fn copy(&self, subjects: &[Subject]) -> String {
        let entries = self.entries(subjects, Some(Transform::default())).into_iter().map(Value::Record);
        print(&Value::Record(Record::from([("entities", Value::List(entries.collect()))])))
    }

    /// Each as an entry of a world, parents first. Given a `frame`, the topmost lose their parents and are placed in it.
    fn entries(&self, subjects: &[Subject], frame: Option<Transform>) -> Vec<Record> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Vec::new() };
        let specs = self.specs(scope);
        let topmost: BTreeSet<_> = specs.topmost(subjects).into_iter().map(|subject| &subject.id).collect();
        let mut family = specs.families(subjects);
        family.retain(|spec| topmost.contains(&spec.id) || !spec.id.contains('/'));
        family.sort_by_key(|spec| specs.lineage(&spec.id).count());
        let entry = |spec: &&std::sync::Arc<weft_engine::tooling::EntitySpec>| {
            let subject = scope.subject(&spec.id);
            let layers = self.layers(&subject);
            let start = Record::from([("id", Value::Text(spec.id.clone()))]);
            let mut entry = match subject.as_type() {
                Some(name) => plain::overlaid(&start, &Record::from([("type", Value::Text(name.clone()))])),
                None => layers.all[..layers.placed]
                    .iter()
                    .rev()
                    .fold(start, |below, layer| plain::overlaid(&below, &layer.record)),
            };
            entry.set("id", Value::Text(spec.id.clone()));
            entry.remove("parent");
            match frame.filter(|_| topmost.contains(&spec.id)) {
                Some(frame) => {
                    write_transform(&mut entry, specs.local(&spec.id), frame.child_for(&specs.global(&spec.id)))
                }
                None => spec.parent.iter().for_each(|parent| entry.set("parent", Value::Text(parent.clone()))),
            }
            entry
        };
        family.iter().map(entry).collect()
    }
}

fn write_transform(entry: &mut Record, before: Transform, after: Transform) {
    let names = Transform::schema().fields.into_iter().map(|field| field.name).enumerate();
    for (index, name) in names.filter(|(index, _)| before.field(*index) != after.field(*index)) {
        let written = plain::reach(plain::member(entry, "components"), &plain::steps([Transform::NAME, &name]));
        written.into_iter().for_each(|written| *written = after.field(index).to_plain());
    }
}

/// What took the place of `id`, or of the entity that it is a part of.
fn successor(successors: &Successors, id: &str) -> Option<Subject> {
    let ends = id.rmatch_indices('/').map(|(at, _)| at);
    std::iter::once(id.len())
        .chain(ends)
        .find_map(|end| successors.get(&id[..end]).map(|new| new.scope.subject(&format!("{}{}", new.id, &id[end..]))))
}

impl Draft {
    /// Adds the entities that a text holds, and returns the topmost.
    pub fn paste(&mut self, scope: &Scope, text: &str) -> Edited<Vec<Subject>> {
        let file = File::new("clipboard", text);
        let listed = file.root().map(|root| root.get("entities").unwrap_or(root));
        let entries = listed.map(|listed| listed.as_list().unwrap_or(std::slice::from_ref(listed))).unwrap_or_default();
        let is_entity = |entry: &&Record| ["id", "type", "components"].iter().any(|key| entry.get(key).is_some());
        let entries: Vec<_> = entries.iter().filter_map(Value::as_record).filter(is_entity).cloned().collect();
        if entries.is_empty() {
            Err("The clipboard holds no entities".into())
        } else {
            self.plant(scope, entries, &mut Successors::new())
        }
    }

    /// Returns the copies of the topmost in the same order, each under the same parent.
    pub fn duplicate(&mut self, subjects: &[Subject]) -> Edited<Vec<Subject>> {
        let Some(scope) = subjects.first().map(|first| &first.scope) else { return Ok(Vec::new()) };
        if let Some(root) = scope.root().filter(|root| subjects.contains(root)) {
            return Err(format!("`{root}` holds all else here; make a type that extends it instead"));
        }
        let (topmost, mut successors) = (self.model.specs(scope).topmost(subjects), Successors::new());
        self.plant(scope, self.model.entries(subjects, None), &mut successors)?;
        Ok(topmost.into_iter().filter_map(|subject| successors.remove(&subject.id)).collect())
    }

    fn plant(&mut self, scope: &Scope, entries: Vec<Record>, successors: &mut Successors) -> Edited<Vec<Subject>> {
        let (before, mut topmost) = (self.model.specs(scope), Vec::new());
        let text = |value: Option<Value>| value.as_ref().and_then(Name::from_value);
        // Those with no id are known by their places, which adding others would shift.
        let parents: Vec<_> = entries
            .iter()
            .filter_map(|entry| text(entry.get("parent").cloned()))
            .filter(|id| before.contains_key(id))
            .collect();
        parents.iter().try_for_each(|id| self.lasting(&scope.subject(id)).map(drop))?;
        for (place, mut entry) in entries.into_iter().enumerate() {
            let (old_id, old_parent) =
                (text(entry.remove("id")).unwrap_or_else(|| format!("@{place}").into()), text(entry.remove("parent")));
            let copied_parent = old_parent.as_ref().and_then(|id| successor(successors, id));
            let parent = copied_parent
                .clone()
                .or_else(|| old_parent.filter(|id| before.contains_key(id)).map(|id| scope.subject(&id)));
            let name =
                text(entry.get("type").cloned()).filter(|_| !old_id.contains('/')).unwrap_or_else(|| old_id.clone());
            // An id that is free stays, so that what is cut and pasted is the same entity to links and scripts.
            if scope.root().is_none()
                && is_valid_id(&old_id)
                && old_id != GAME_ID
                && !before.contains_key(&old_id)
                && !successors.contains_key(&old_id)
            {
                entry.set("id", Value::Text(old_id.clone()));
            }
            let new = self.add_entry(scope, parent.as_ref(), stem(&name), entry)?;
            topmost.extend(copied_parent.is_none().then(|| new.clone()));
            successors.insert(old_id, new);
        }
        self.refresh();
        let after = self.model.specs(scope);
        let planted: BTreeSet<_> = after
            .families(&successors.values().cloned().collect::<Vec<_>>())
            .iter()
            .map(|spec| spec.id.clone())
            .collect();
        let lasting = self.model.clone();
        let retarget = |target: &Name| match successor(successors, target) {
            _ if planted.contains(target) => None,
            Some(new) => Some(Some(new.id)),
            None => (!after.contains_key(target) && !lasting.game.entities.contains_key(target)).then_some(None),
        };
        self.relink(scope, |id| planted.contains(id), retarget)?;
        Ok(topmost)
    }

    /// Makes a type of entities of a world, and puts one instance in their place. Several become its children.
    pub fn make_type(&mut self, subjects: &[Subject], name: &str) -> Edited<Subject> {
        let world = subjects.first().map(|first| &first.scope).filter(|scope| scope.root().is_none());
        let world = world
            .filter(|_| subjects.iter().all(|subject| subject.as_part().is_none()))
            .ok_or("Select whole entities of a world first")?;
        let subjects = subjects.iter().map(|subject| self.lasting(subject)).collect::<Edited<Vec<_>>>()?;
        self.refresh();
        let (before, root) = (self.model.specs(world), Subject::of_type(name));
        let topmost = before.topmost(&subjects);
        let center = Rect::around(topmost.iter().map(|subject| before.global(&subject.id).position)).center().round();
        let (mut entries, mut successors) =
            (self.model.entries(&subjects, Some(Transform::at(center))), Successors::new());

        let (mut own, mut pose, mut parent) = (Record::default(), Transform::at(center), None);
        if let [only] = topmost[..] {
            own = self.model.entries(&subjects, None).swap_remove(0);
            entries.remove(0);
            (pose, parent) = (Transform::at(before.local(&only.id).position), before[&only.id].parent.clone());
            ["id", "parent", "name"].into_iter().for_each(|key| _ = own.remove(key));
            plain::rename_key(&mut own, "type", "extends");
            successors.insert(only.id.clone(), root.clone());
        }
        self.create_type_from(name, own)?;
        self.refresh();
        self.revert_field(&root, Transform::NAME, "position")?;
        self.plant(&root.scope, entries, &mut successors)?;

        let (_, first_place) = self.site(topmost[0], None)?;
        self.take_out(world, &subjects)?;
        let mut instance = self.place(world, Some(&name.into()), pose.position)?;
        self.set_key(&instance, "parent", parent.map(Value::Text))?;
        if let ((file, from), [list, Step::Index(to)]) = (self.site(&instance, None)?, &first_place[..])
            && let [_, Step::Index(from)] = from[..]
        {
            let entries = plain::items(self.at(&file, std::slice::from_ref(list))?);
            let entry = entries.remove(from);
            entries.insert(entries.len().min(*to), entry);
        }
        if let [only] = topmost[..] {
            self.set_key(&instance, "name", before[&only.id].name.clone().map(Value::Text))?;
            self.layer(&instance)?.set("id", Value::Text(only.id.clone()));
            instance = only.clone();
        }
        self.refresh();
        let in_world =
            |id: &Name| successor(&successors, id).map(|new| Name::from(format!("{}{}", instance.id, &new.id[1..])));
        self.relink(world, |id| id.split('/').next() != Some(&instance.id), |target| in_world(target).map(Some))?;
        // The type cannot know the world, so links that lead out of it become the instance's overrides.
        for spec in before.families(&subjects) {
            for (component, field, value) in spec
                .components
                .iter()
                .flat_map(|(name, record)| record.iter().map(move |(field, value)| (name, field, value)))
            {
                for (path, target) in
                    super::links_in(value).into_iter().filter(|(_, target)| in_world(target).is_none())
                {
                    let edit = super::FieldEdit { path, change: super::Change::Set(Value::Text(target.clone())) };
                    self.edit_field(&world.subject(&in_world(&spec.id).unwrap_or_default()), component, field, &edit)?;
                }
            }
        }
        Ok(instance)
    }
}
