//! What an animator that names no animation picks from its sheet, and which of its fields can stand in for a name.

use weft_engine::content::EntitySpec;
use weft_engine::features::pose_names::{self, is_named, is_picked_by_name};
use weft_engine::prelude::*;

pub(super) const ANIMATOR: &str = "animator";

/// The components that ask for an animation, each with its name.
const POSES: [(&str, &[&str]); 3] = [("knockback", &["hurt"]), ("dash", &["dash"]), ("wall_jump", &["wall_slide"])];
const FACINGS: [Option<Facing>; 4] = [Some(Facing::Left), Some(Facing::Right), Some(Facing::Up), Some(Facing::Down)];

/// Something that an entity can be doing.
struct PickSituation {
    /// The names that show it, the best first, each with whether it is held on one frame.
    choices: Vec<(&'static [&'static str], bool)>,
    facings: &'static [Option<Facing>],
    /// What a state would ask, if a few conditions can tell the situation.
    conditions: Option<Vec<Value>>,
}

/// What a rename means for one animator.
pub(super) enum PickOutcome {
    Unchanged,
    /// It plays as before with this in `animation`.
    Named,
    /// It plays as before with a state for each of these lists of conditions.
    States(Vec<Vec<Value>>),
    Lost,
}

/// All that an entity's picks depend on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AnimationPicker {
    /// The sheet's animations before the rename, in alphabetical order.
    names: Vec<Name>,
    components: Vec<&'static str>,
    /// Whether the picks are mirrored by the way that the entity faces.
    pub is_mirrored: bool,
    /// Whether a rule or a script of the project asks for animations too.
    has_own_poses: bool,
}

impl AnimationPicker {
    /// The picker of an entity whose sheet has `names`.
    pub fn new(spec: &EntitySpec, schemas: &Schemas, names: Vec<Name>, has_own_poses: bool) -> Self {
        let all = ["platformer", "topdown", "walker", "motion", "body"].into_iter().chain(POSES.map(|(name, _)| name));
        let components: Vec<_> = all.filter(|name| spec.component_as(name, schemas).is_some()).collect();
        let mirrors = spec.component_as("walker", schemas).and_then(|walker| walker.get("mirrors"));
        let is_mirrored =
            matches!(components[..], ["platformer" | "topdown", ..]) || mirrors == Some(&Value::Bool(true));
        Self { names, components, is_mirrored, has_own_poses }
    }

    /// What becomes of the picks of `old` when it is called `new`.
    pub fn outcome(&self, old: &Name, new: &str) -> PickOutcome {
        let mut renamed: Vec<_> = self.names.iter().map(|name| if name == old { new } else { name.as_str() }).collect();
        renamed.sort_unstable();
        let names: Vec<_> = self.names.iter().map(Name::as_str).collect();
        let mut lost = Vec::new();
        let mut is_only_pick = true;
        for situation in self.situations() {
            let (before, after) = (situation.picks(&names), situation.picks(&renamed));
            // No field holds an animation on one frame, or mirrors one that is drawn for a direction.
            let is_plain = before.iter().all(|pick| *pick == Some((old.as_str(), "", false)));
            is_only_pick &= is_plain;
            let is_lost = |(before, after): (&Option<Pick<'_>>, &Option<Pick<'_>>)| {
                before.is_some_and(|(name, ..)| name == old.as_str()) && after.is_none_or(|(name, ..)| name != new)
            };
            if before.iter().zip(&after).any(is_lost) {
                lost.push(situation.conditions.filter(|_| is_plain));
            }
        }
        // A state would come before the animations that are asked for, so it has to leave them out.
        let is_asked_for = |name: &&Name| {
            let by_component = self.poses().any(|pose| is_named(name, pose[0], ""));
            *name != old && (by_component || self.has_own_poses && !is_picked_by_name(name))
        };
        let guards =
            self.names.iter().filter(is_asked_for).map(|name| unlike("animator.pose", Value::Text(name.clone())));
        let guards: Vec<_> = guards.collect();
        if lost.is_empty() {
            PickOutcome::Unchanged
        } else if is_only_pick && guards.is_empty() {
            PickOutcome::Named
        } else {
            let states = lost.into_iter().map(|conditions| Some([conditions?, guards.clone()].concat()));
            states.collect::<Option<_>>().map_or(PickOutcome::Lost, PickOutcome::States)
        }
    }

    fn poses(&self) -> impl Iterator<Item = &'static [&'static str]> {
        POSES.into_iter().filter(|(component, _)| self.components.contains(component)).map(|(_, pose)| pose)
    }

    fn situations(&self) -> Vec<PickSituation> {
        let has = |component: &str| self.components.contains(&component);
        let facings: &[_] = match self.is_mirrored {
            true if has("platformer") => &FACINGS[..2],
            true => &FACINGS,
            false => &[None],
        };
        let facing = |choices: &[_], conditions| PickSituation { choices: choices.to_vec(), facings, conditions };
        let plain = |choices: &[_], conditions| PickSituation { facings: &[None], ..facing(choices, conditions) };
        let mut all = if has("platformer") {
            let climbing = |is_on| like("platformer.climbing", Value::Bool(is_on));
            let on_ground =
                |steering| Some(vec![like("platformer.grounded", Value::Bool(true)), climbing(false), steering]);
            let (still, moving) = (|field| like(field, Value::Int(0)), |field| unlike(field, Value::Int(0)));
            let hang = vec![climbing(true), still("platformer.move"), still("platformer.climb")];
            vec![
                facing(pose_names::STANDING, on_ground(still("platformer.move"))),
                facing(pose_names::RUNNING, on_ground(moving("platformer.move"))),
                facing(pose_names::CLIMBING, Some(vec![climbing(true), moving("platformer.move")])),
                facing(pose_names::CLIMBING, Some(vec![climbing(true), moving("platformer.climb")])),
                facing(pose_names::HANGING, Some(hang)),
                facing(pose_names::SWIMMING, None),
                facing(pose_names::FALLING, None),
                facing(pose_names::JUMPING_AGAIN, None),
                facing(pose_names::JUMPING, None),
            ]
        } else if has("topdown") {
            let moving = |is_on| Some(vec![like("topdown.moving", Value::Bool(is_on))]);
            vec![facing(pose_names::WAITING, moving(false)), facing(pose_names::WALKING, moving(true))]
        } else {
            let moves = has("walker") || has("motion") || has("body");
            let mut all = vec![plain(pose_names::RESTING, (!moves).then(Vec::new))];
            all.extend(has("walker").then(|| facing(pose_names::WALKING, None)));
            all.extend((moves && !has("walker")).then(|| plain(pose_names::RUNNING, None)));
            all
        };
        let asked = |pose: &'static [&'static str]| {
            facing(&[(pose, false)], Some(vec![like("animator.pose", Value::Text(pose[0].into()))]))
        };
        let names: Vec<_> = self.names.iter().map(Name::as_str).collect();
        all.extend(self.poses().map(asked).filter(|pose| pose.picks(&names).iter().any(Option::is_some)));
        all
    }
}

/// An animation, the direction that it is drawn for, and whether it is held on one frame.
type Pick<'a> = (&'a str, &'static str, bool);

impl PickSituation {
    /// What is picked from `names` for each facing.
    fn picks<'a>(&self, names: &[&'a str]) -> Vec<Option<Pick<'a>>> {
        let pick = |facing: &Option<Facing>| {
            let mut actions =
                self.choices.iter().flat_map(|(actions, is_held)| actions.iter().map(|name| (name, *is_held)));
            actions.find_map(|(action, is_held)| {
                pose_names::directions(*facing).iter().find_map(|(direction, _)| {
                    Some((
                        *names.iter().find(|name| !name.is_empty() && is_named(name, action, direction))?,
                        *direction,
                        is_held,
                    ))
                })
            })
        };
        self.facings.iter().map(pick).collect()
    }
}

fn like(field: &str, value: Value) -> Value {
    Value::Record(Record::from([("field", Value::Text(field.into())), ("value", value)]))
}

fn unlike(field: &str, value: Value) -> Value {
    Value::Record(Record::from([
        ("field", Value::Text(field.into())),
        ("is", Value::Text("!=".into())),
        ("value", value),
    ]))
}
