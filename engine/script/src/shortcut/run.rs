//! Carries a plan out.

use weft_content::GAME_ID;
use weft_data::ecs::{ComponentId, FieldId, FieldUndo};
use weft_data::schema::Entity;
use weft_sim::{Context, Input, Message};

use super::item::Item;
use super::plan::{Assignment, EntityMember, Function, MOST_ARGUMENTS, MOST_VARIABLES, Member, Node, Plan};
use super::sums::Operator;

impl Plan {
    /// Returns whether that was the whole call. If not, nothing has changed.
    pub fn run(&self, context: &mut Context<'_>, this: Entity, message: &Message) -> bool {
        let (input, variables) = (context.input_of(this), Default::default());
        let mut run = Run { context, this, message, input, variables, returned: None, undo: Vec::new() };
        (run.variables[0], run.variables[1]) = (Item::Entity(this), Item::Message);
        let is_done = run.evaluate(&self.0).is_some();
        if !is_done {
            run.undo.into_iter().rev().for_each(|overwritten| run.context.world.undo_write(overwritten));
        }
        is_done
    }
}

/// Each method gives `None` to stop: for a `return` if `returned` is set, and otherwise to leave the call to Rhai.
struct Run<'a, 'world> {
    context: &'a mut Context<'world>,
    this: Entity,
    message: &'a Message,
    /// As it was when the call began, though the handler may change its seat.
    input: &'world Input,
    variables: [Item; MOST_VARIABLES],
    returned: Option<Item>,
    undo: Vec<FieldUndo>,
}

impl Run<'_, '_> {
    /// Half of all nodes are leaves, which are not worth a call.
    #[inline(always)]
    fn evaluate(&mut self, node: &Node) -> Option<Item> {
        match node {
            Node::Literal(item) => Some(*item),
            Node::Variable(variable) => Some(self.variables[*variable]),
            _ => self.evaluate_branch(node),
        }
    }

    fn evaluate_branch(&mut self, node: &Node) -> Option<Item> {
        match node {
            Node::Unknown | Node::Literal(_) | Node::Variable(_) => None,
            Node::Game => Some(Item::handle(self.context.game())),
            Node::Path(root, path) => {
                let mut item = self.evaluate(root)?;
                for member in path {
                    item = self.get(&item, member)?;
                }
                Some(item)
            }
            Node::Operation(operator, sides) => operator.apply(&self.evaluate(&sides[0])?, &self.evaluate(&sides[1])?),
            Node::Call(function, arguments) => self.call(*function, arguments),
            Node::Until(last, terms) => {
                for term in terms {
                    if self.holds(term)? == *last {
                        return Some(Item::Bool(*last));
                    }
                }
                Some(Item::Bool(!last))
            }
            Node::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                if self.holds(condition)? { self.evaluate(then) } else { self.evaluate(otherwise) }
            }
            Node::Block(nodes) => nodes.iter().try_fold(Item::Unit, |_, node| self.evaluate(node)),
            Node::Inlined(body) => self.evaluate(body).or_else(|| self.returned.take()),
            Node::Return(value) => {
                self.returned = Some(self.evaluate(value)?);
                None
            }
            Node::Assign(assignment) => self.assign(assignment).map(|()| Item::Unit),
        }
    }

    fn holds(&mut self, condition: &Node) -> Option<bool> {
        if let Item::Bool(value) = self.evaluate(condition)? { Some(value) } else { None }
    }

    #[inline(never)]
    fn call(&mut self, function: Function, nodes: &[Node]) -> Option<Item> {
        let mut arguments: [Item; MOST_ARGUMENTS] = Default::default();
        for (argument, node) in arguments.iter_mut().zip(nodes) {
            *argument = self.evaluate(node)?;
        }
        let (world, content) = (&*self.context.world, self.context.content());
        let input = |action: &str| content.game.actions.contains_key(action).then_some(self.input);
        Some(match (function, &arguments[..nodes.len()]) {
            (Function::Formula(formula), arguments) => formula.apply(arguments)?,
            (Function::Has, [Item::Entity(entity), Item::Text(name)]) => {
                Item::Bool(content.schemas.get(name).is_some_and(|schema| world.has_component(*entity, &schema.name)))
            }
            (Function::HasTag, [Item::Entity(entity), Item::Text(tag)]) => Item::Bool(world.has_tag(*entity, tag)),
            (Function::Held, [Item::Text(action)]) => Item::Bool(input(action)?.held(action)),
            (Function::Pressed, [Item::Text(action)]) => Item::Bool(input(action)?.pressed(action)),
            (Function::Strength, [Item::Text(action)]) => Item::Float(input(action)?.strength(action)),
            _ => return None,
        })
    }

    #[inline]
    fn get(&self, item: &Item, member: &Member) -> Option<Item> {
        let world = &*self.context.world;
        match *item {
            Item::Entity(entity) => Some(match member.of_entity? {
                EntityMember::Component(number) if world.has_component_id(entity, number) => {
                    Item::Component(entity, number)
                }
                EntityMember::Component(_) => Item::Unit,
                EntityMember::Parent => Item::handle(world.parent(entity)),
                EntityMember::WorldPosition => Item::Vec2(world.global_transform(entity).position),
            }),
            Item::Component(entity, component) => {
                Item::from_value(&world.read_field(entity, member.field_of(component)?)?, world)
            }
            Item::Vec2(vector) => Some(Item::Float(vector[member.axis?])),
            Item::Message => Item::from_value(self.message.data.get(&member.name)?, world),
            _ => None,
        }
    }

    #[inline(never)]
    fn assign(&mut self, assignment: &Assignment) -> Option<()> {
        let value = self.evaluate(&assignment.value)?;
        let mut root = match assignment.variable {
            Some(variable) => self.variables[variable],
            None => Item::handle(self.context.game()),
        };
        self.change(&mut root, &assignment.path, assignment.operator, value)?;
        assignment.variable.into_iter().for_each(|variable| self.variables[variable] = root);
        Some(())
    }

    fn change(&mut self, target: &mut Item, path: &[Member], operator: Option<Operator>, value: Item) -> Option<()> {
        match (path, operator) {
            ([], None) => *target = value,
            ([], Some(operator)) => *target = operator.apply(target, &value)?,
            ([member], None) => self.set(target, member, value)?,
            ([member, rest @ ..], _) => {
                let mut part = self.get(target, member)?;
                self.change(&mut part, rest, operator, value)?;
                // Anything but a handle is a copy, and has to be written back.
                if rest.is_empty() || matches!(part, Item::Vec2(_)) || matches!(target, Item::Component(..)) {
                    self.set(target, member, part)?;
                }
            }
        }
        Some(())
    }

    fn set(&mut self, target: &mut Item, member: &Member, item: Item) -> Option<()> {
        match target {
            Item::Vec2(vector) => vector[member.axis?] = item.number()?,
            Item::Component(entity, component) => {
                let (entity, field, world) = (*entity, member.field_of(*component)?, &mut *self.context.world);
                let is_news = Item::from_value(&world.read_field(entity, field)?, world) != Some(item);
                let value = item.into_value()?;
                if is_news {
                    let is_own = world.lineage(entity).any(|above| above == self.this);
                    (is_own || world.find(GAME_ID) == Some(entity)).then_some(())?;
                    self.undo.push(world.write_field(entity, field, &value)?);
                }
            }
            _ => return None,
        }
        Some(())
    }
}

impl Member {
    fn field_of(&self, component: ComponentId) -> Option<FieldId> {
        self.fields.iter().copied().find(|field| field.component == component)
    }
}
