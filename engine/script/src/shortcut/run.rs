//! Evaluates a plan against the world.

use weft_content::GAME_ID;
use weft_data::ecs::{ComponentId, FieldId, FieldUndo};
use weft_data::schema::Entity;
use weft_sim::{Context, Input, Message};

use super::operators::PlanOperator;
use super::plan::{
    EntityMember, MAX_ARGUMENTS, MAX_VARIABLES, PlanAssignment, PlanFunction, PlanMember, PlanNode, ShortcutPlan,
};
use super::value::PlanValue;

impl ShortcutPlan {
    /// Returns whether the call ran to its end. If not, its writes are undone and Rhai must run it.
    pub fn run(&self, context: &mut Context<'_>, this: Entity, message: &Message) -> bool {
        let input = context.input_of(this);
        let mut run =
            PlanRun { context, this, message, input, variables: Default::default(), returned: None, undo: Vec::new() };
        run.variables[0] = PlanValue::Entity(this);
        run.variables[1] = PlanValue::Message;
        let is_done = run.evaluate(&self.0).is_some();
        if !is_done {
            for overwritten in run.undo.into_iter().rev() {
                run.context.world.undo_write(overwritten);
            }
        }
        is_done
    }
}

/// Each method gives `None` to stop: for a `return` if `returned` is set, and otherwise to leave the call to Rhai.
struct PlanRun<'a, 'world> {
    context: &'a mut Context<'world>,
    this: Entity,
    message: &'a Message,
    /// The input of the seat that `this` had when the call began.
    input: &'world Input,
    variables: [PlanValue; MAX_VARIABLES],
    returned: Option<PlanValue>,
    undo: Vec<FieldUndo>,
}

impl PlanRun<'_, '_> {
    /// Half of all nodes are leaves, which are not worth a call.
    #[inline(always)]
    fn evaluate(&mut self, node: &PlanNode) -> Option<PlanValue> {
        match node {
            PlanNode::Literal(item) => Some(*item),
            PlanNode::Variable(variable) => Some(self.variables[*variable]),
            _ => self.evaluate_branch(node),
        }
    }

    fn evaluate_branch(&mut self, node: &PlanNode) -> Option<PlanValue> {
        match node {
            PlanNode::Unknown | PlanNode::Literal(_) | PlanNode::Variable(_) => None,
            PlanNode::Game => Some(PlanValue::handle(self.context.game())),
            PlanNode::Path(root, path) => {
                let mut item = self.evaluate(root)?;
                for member in path {
                    item = self.get(&item, member)?;
                }
                Some(item)
            }
            PlanNode::Operation(operator, sides) => {
                operator.apply(&self.evaluate(&sides[0])?, &self.evaluate(&sides[1])?)
            }
            PlanNode::Call(function, arguments) => self.call(*function, arguments),
            PlanNode::ShortCircuit(last, terms) => {
                for term in terms {
                    if self.holds(term)? == *last {
                        return Some(PlanValue::Bool(*last));
                    }
                }
                Some(PlanValue::Bool(!last))
            }
            PlanNode::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                if self.holds(condition)? { self.evaluate(then) } else { self.evaluate(otherwise) }
            }
            PlanNode::Block(nodes) => nodes.iter().try_fold(PlanValue::Unit, |_, node| self.evaluate(node)),
            PlanNode::Inlined(body) => self.evaluate(body).or_else(|| self.returned.take()),
            PlanNode::Return(value) => {
                self.returned = Some(self.evaluate(value)?);
                None
            }
            PlanNode::Assign(assignment) => self.assign(assignment).map(|()| PlanValue::Unit),
        }
    }

    fn holds(&mut self, condition: &PlanNode) -> Option<bool> {
        if let PlanValue::Bool(value) = self.evaluate(condition)? { Some(value) } else { None }
    }

    #[inline(never)]
    fn call(&mut self, function: PlanFunction, nodes: &[PlanNode]) -> Option<PlanValue> {
        let mut arguments: [PlanValue; MAX_ARGUMENTS] = Default::default();
        for (argument, node) in arguments.iter_mut().zip(nodes) {
            *argument = self.evaluate(node)?;
        }
        let (world, content) = (&*self.context.world, self.context.content());
        let input = |action: &str| content.game.actions.contains_key(action).then_some(self.input);
        Some(match (function, &arguments[..nodes.len()]) {
            (PlanFunction::Formula(formula), arguments) => formula.apply(arguments)?,
            (PlanFunction::Has, [PlanValue::Entity(entity), PlanValue::Text(name)]) => PlanValue::Bool(
                content.schemas.get(name).is_some_and(|schema| world.has_component(*entity, &schema.name)),
            ),
            (PlanFunction::HasTag, [PlanValue::Entity(entity), PlanValue::Text(tag)]) => {
                PlanValue::Bool(world.has_tag(*entity, tag))
            }
            (PlanFunction::Held, [PlanValue::Text(action)]) => PlanValue::Bool(input(action)?.held(action)),
            (PlanFunction::Pressed, [PlanValue::Text(action)]) => PlanValue::Bool(input(action)?.pressed(action)),
            (PlanFunction::Strength, [PlanValue::Text(action)]) => PlanValue::Float(input(action)?.strength(action)),
            _ => return None,
        })
    }

    #[inline]
    fn get(&self, item: &PlanValue, member: &PlanMember) -> Option<PlanValue> {
        let world = &*self.context.world;
        match *item {
            PlanValue::Entity(entity) => Some(match member.of_entity? {
                EntityMember::Component(number) if world.has_component_id(entity, number) => {
                    PlanValue::Component(entity, number)
                }
                EntityMember::Component(_) => PlanValue::Unit,
                EntityMember::Parent => PlanValue::handle(world.parent(entity)),
                EntityMember::WorldPosition => PlanValue::Vec2(world.global_transform(entity).position),
            }),
            PlanValue::Component(entity, component) => {
                PlanValue::from_value(&world.read_field(entity, member.field_of(component)?)?, world)
            }
            PlanValue::Vec2(vector) => Some(PlanValue::Float(vector[member.axis?])),
            PlanValue::Message => PlanValue::from_value(self.message.data.get(&member.name)?, world),
            _ => None,
        }
    }

    #[inline(never)]
    fn assign(&mut self, assignment: &PlanAssignment) -> Option<()> {
        let value = self.evaluate(&assignment.value)?;
        let mut root = match assignment.variable {
            Some(variable) => self.variables[variable],
            None => PlanValue::handle(self.context.game()),
        };
        self.change(&mut root, &assignment.path, assignment.operator, value)?;
        if let Some(variable) = assignment.variable {
            self.variables[variable] = root;
        }
        Some(())
    }

    fn change(
        &mut self,
        target: &mut PlanValue,
        path: &[PlanMember],
        operator: Option<PlanOperator>,
        value: PlanValue,
    ) -> Option<()> {
        match (path, operator) {
            ([], None) => *target = value,
            ([], Some(operator)) => *target = operator.apply(target, &value)?,
            ([member], None) => self.set(target, member, value)?,
            ([member, rest @ ..], _) => {
                let mut part = self.get(target, member)?;
                self.change(&mut part, rest, operator, value)?;
                // Anything but a handle is a copy, and has to be written back.
                if rest.is_empty() || matches!(part, PlanValue::Vec2(_)) || matches!(target, PlanValue::Component(..)) {
                    self.set(target, member, part)?;
                }
            }
        }
        Some(())
    }

    fn set(&mut self, target: &mut PlanValue, member: &PlanMember, item: PlanValue) -> Option<()> {
        match target {
            PlanValue::Vec2(vector) => vector[member.axis?] = item.number()?,
            PlanValue::Component(entity, component) => {
                let (entity, field, world) = (*entity, member.field_of(*component)?, &mut *self.context.world);
                let is_changed = PlanValue::from_value(&world.read_field(entity, field)?, world) != Some(item);
                let value = item.into_value()?;
                if is_changed {
                    let is_own = world.lineage(entity).any(|above| above == self.this);
                    if !is_own && world.find(GAME_ID) != Some(entity) {
                        return None;
                    }
                    self.undo.push(world.write_field(entity, field, &value)?);
                }
            }
            _ => return None,
        }
        Some(())
    }
}

impl PlanMember {
    fn field_of(&self, component: ComponentId) -> Option<FieldId> {
        self.fields.iter().copied().find(|field| field.component == component)
    }
}
