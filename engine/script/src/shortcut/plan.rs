//! Turns Rhai's tree of a handler into one whose names are all looked up, and whose functions are inlined.

use rhai::{AST, ASTFlags, ASTNode, BinaryExpr, Expr, FnCallExpr, Stmt};
use weft_content::GAME_ID;
use weft_data::ecs::{ComponentId, FieldId, World};
use weft_data::schema::Name;

use super::operators::{Formula, PlanOperator};
use super::value::PlanValue;

pub(super) const MAX_VARIABLES: usize = 16;
pub(super) const MAX_ARGUMENTS: usize = 3;
/// With no loops, these two keep a plan far within the limits that Rhai counts.
const MAX_NODES: usize = 2000;
const MAX_INLINE_DEPTH: usize = 4;

/// A handler, for the worlds of one program. `this` is its variable 0, and the message 1.
pub(crate) struct ShortcutPlan(pub(super) PlanNode);

pub(super) enum PlanNode {
    /// Code that the shortcut cannot run. A call that reaches it falls back to Rhai.
    Unknown,
    Literal(PlanValue),
    Variable(usize),
    Game,
    Path(Box<PlanNode>, Vec<PlanMember>),
    Operation(PlanOperator, Box<[PlanNode; 2]>),
    Call(PlanFunction, Vec<PlanNode>),
    /// `&&` stops at the first that is false, and `||` at the first that is true.
    ShortCircuit(bool, Vec<PlanNode>),
    If(Box<[PlanNode; 3]>),
    Block(Vec<PlanNode>),
    /// An inlined function's body, which a `Return` leaves.
    Inlined(Box<PlanNode>),
    Return(Box<PlanNode>),
    Assign(Box<PlanAssignment>),
}

pub(super) struct PlanAssignment {
    /// `None` for `game`.
    pub variable: Option<usize>,
    pub path: Vec<PlanMember>,
    pub operator: Option<PlanOperator>,
    pub value: PlanNode,
}

/// A `.name` or `["name"]`, with all that it may turn out to mean.
pub(super) struct PlanMember {
    pub name: Name,
    pub of_entity: Option<EntityMember>,
    pub fields: Vec<FieldId>,
    pub axis: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum EntityMember {
    Component(ComponentId),
    Parent,
    WorldPosition,
}

#[derive(Clone, Copy)]
pub(super) enum PlanFunction {
    Formula(Formula),
    Has,
    HasTag,
    Held,
    Pressed,
    Strength,
}

impl ShortcutPlan {
    pub fn new(ast: &AST, world: &World, function: &str, takes_message: bool) -> Self {
        let mut planner = Planner { ast, world, variables: vec![None; 2], frames: Vec::new(), nodes: 0, writes: 0 };
        Self(planner.body(function, 1..1 + usize::from(takes_message), Some(0)).unwrap_or(PlanNode::Unknown))
    }
}

/// Each method gives `None` for what the shortcut does not know.
struct Planner<'a> {
    ast: &'a AST,
    world: &'a World,
    /// The names of the variables in scope, by number.
    variables: Vec<Option<Name>>,
    frames: Vec<InlinedCall>,
    nodes: usize,
    writes: usize,
}

/// A function that is being inlined.
struct InlinedCall {
    first_variable: usize,
    this: Option<usize>,
}

impl Planner<'_> {
    fn body(&mut self, name: &str, parameters: std::ops::Range<usize>, this: Option<usize>) -> Option<PlanNode> {
        let mut alone = self.ast.clone_functions_only();
        alone.retain_functions(|_, _, own, count| own == name && count == parameters.len());
        let definition = alone.shared_lib().get_script_fn(name, parameters.len())?;
        if definition.this_type.is_some() || alone.iter_functions().count() > 1 || self.frames.len() == MAX_INLINE_DEPTH
        {
            return None;
        }
        // Rhai shows a function's statements only to a walk.
        let mut statements = Vec::new();
        alone.walk(&mut |path| {
            if let [ASTNode::Stmt(statement)] = path {
                statements.push(Stmt::clone(statement));
            }
            true
        });
        self.frames.push(InlinedCall { first_variable: parameters.start, this });
        for (index, name) in parameters.zip(&definition.params) {
            self.variables[index] = Some(name.as_str().into());
        }
        let body = self.block(&statements);
        self.frames.pop();
        Some(PlanNode::Inlined(Box::new(body)))
    }

    fn block(&mut self, statements: &[Stmt]) -> PlanNode {
        let outer = self.variables.len();
        let mut nodes: Vec<_> = statements.iter().map(|one| self.statement(one).unwrap_or(PlanNode::Unknown)).collect();
        self.variables.truncate(outer);
        if nodes.len() == 1 { nodes.remove(0) } else { PlanNode::Block(nodes) }
    }

    fn statement(&mut self, statement: &Stmt) -> Option<PlanNode> {
        self.count()?;
        Some(match statement {
            Stmt::Noop(_) => PlanNode::Literal(PlanValue::Unit),
            Stmt::Expr(expression) => self.expression(expression)?,
            Stmt::FnCall(call, _) => self.call(call, None)?,
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::If(flow, _) => {
                let condition = self.expression(&flow.expr)?;
                PlanNode::If(Box::new([
                    condition,
                    self.block(flow.body.statements()),
                    self.block(flow.branch.statements()),
                ]))
            }
            Stmt::Return(value, flags, _) if flags.is_empty() => PlanNode::Return(Box::new(match value {
                Some(value) => self.expression(value)?,
                None => PlanNode::Literal(PlanValue::Unit),
            })),
            Stmt::Var(variable, flags, _) if flags.is_empty() => {
                let value = self.expression(&variable.1)?;
                self.declare(Some(variable.0.as_str().into()), value)?
            }
            Stmt::Assignment(assignment) => {
                let (kind, BinaryExpr { lhs, rhs }) = &**assignment;
                let operator = match kind.get_op_assignment_info() {
                    Some((.., token, _)) => Some(PlanOperator::of(token)?),
                    None => None,
                };
                let (root, path) = match self.expression(lhs)? {
                    PlanNode::Path(root, path) => (*root, path),
                    root => (root, Vec::new()),
                };
                let variable = match root {
                    PlanNode::Variable(variable) => Some(variable),
                    PlanNode::Game if !path.is_empty() => None,
                    _ => return None,
                };
                self.writes += 1;
                PlanNode::Assign(Box::new(PlanAssignment { variable, path, operator, value: self.expression(rhs)? }))
            }
            _ => return None,
        })
    }

    fn declare(&mut self, name: Option<Name>, value: PlanNode) -> Option<PlanNode> {
        let variable = Some(Some(self.variables.len()).filter(|&number| number < MAX_VARIABLES)?);
        self.variables.push(name);
        Some(PlanNode::Assign(Box::new(PlanAssignment { variable, path: Vec::new(), operator: None, value })))
    }

    fn expression(&mut self, expression: &Expr) -> Option<PlanNode> {
        self.count()?;
        Some(match expression {
            Expr::Unit(_) => PlanNode::Literal(PlanValue::Unit),
            Expr::BoolConstant(value, _) => PlanNode::Literal(PlanValue::Bool(*value)),
            Expr::IntegerConstant(number, _) => PlanNode::Literal(PlanValue::Int(*number)),
            Expr::FloatConstant(number, _) => PlanNode::Literal(PlanValue::Float(**number)),
            Expr::StringConstant(text, _) => {
                PlanNode::Literal(PlanValue::from_value(&text.as_str().into(), self.world)?)
            }
            Expr::ThisPtr(_) => PlanNode::Variable(self.frames.last()?.this?),
            Expr::Variable(variable, ..) if variable.2.is_empty() => {
                let (name, mut visible) =
                    (variable.1.as_str(), self.frames.last()?.first_variable..self.variables.len());
                match visible.rfind(|&number| self.variables[number].as_deref() == Some(name)) {
                    Some(number) => PlanNode::Variable(number),
                    None => (name == GAME_ID).then_some(PlanNode::Game)?,
                }
            }
            Expr::Stmt(block) => self.block(block.statements()),
            Expr::FnCall(call, _) => self.call(call, None)?,
            Expr::And(terms, _) => PlanNode::ShortCircuit(false, self.expressions(terms)),
            Expr::Or(terms, _) => PlanNode::ShortCircuit(true, self.expressions(terms)),
            Expr::Dot(link, ..) | Expr::Index(link, ..) => {
                // Rhai works out a chain's arguments before its root.
                let root = self.without_writes(|planner| planner.expression(&link.lhs))?;
                self.chain(root, expression, self.writes)?
            }
            _ => return None,
        })
    }

    fn expressions(&mut self, expressions: &[Expr]) -> Vec<PlanNode> {
        expressions.iter().map(|expression| self.expression(expression).unwrap_or(PlanNode::Unknown)).collect()
    }

    /// Rhai nests a chain to the right: `a.b.c` is `a.(b.c)`.
    fn chain(&mut self, target: PlanNode, link: &Expr, writes_at_root: usize) -> Option<PlanNode> {
        let (Expr::Dot(sides, flags, _) | Expr::Index(sides, flags, _)) = link else { return None };
        let (step, rest) = match &sides.rhs {
            _ if flags.contains(ASTFlags::NEGATED) => return None,
            rest @ (Expr::Dot(next, ..) | Expr::Index(next, ..)) if !flags.contains(ASTFlags::BREAK) => {
                (&next.lhs, Some(rest))
            }
            step => (step, None),
        };
        let reached = match (link, step) {
            // Rhai has worked these arguments out before the earlier method wrote.
            (_, Expr::MethodCall(call, _)) if !call.args.is_empty() && self.writes > writes_at_root => return None,
            (Expr::Dot(..), Expr::MethodCall(call, _)) => self.call(call, Some(target))?,
            (Expr::Dot(..), Expr::Property(property, _)) => target.then(self.member(&property.2)),
            (Expr::Index(..), Expr::StringConstant(name, _)) => {
                target.then(PlanMember { axis: None, ..self.member(name) })
            }
            _ => return None,
        };
        match rest {
            Some(rest) => self.chain(reached, rest, writes_at_root),
            None => Some(reached),
        }
    }

    fn member(&self, name: &str) -> PlanMember {
        let of_entity = match name {
            "id" | "children" => None,
            "parent" => Some(EntityMember::Parent),
            "world_position" => Some(EntityMember::WorldPosition),
            _ => self.world.component_id(name).map(EntityMember::Component),
        };
        let axis = ["x", "y"].iter().position(|axis| *axis == name);
        PlanMember { name: name.into(), of_entity, fields: self.world.fields_named(name).collect(), axis }
    }

    fn call(&mut self, call: &FnCallExpr, receiver: Option<PlanNode>) -> Option<PlanNode> {
        let (name, count) = (call.name.as_str(), call.args.len());
        if !call.namespace.is_empty() || call.capture_parent_scope {
            return None;
        }
        if let (Some(token), 2) = (&call.op_token, count) {
            return Some(PlanNode::Operation(PlanOperator::of(token)?, self.expressions(&call.args).try_into().ok()?));
        }
        if self.ast.shared_lib().get_script_fn(name, count).is_some() {
            let first = self.variables.len();
            let inlined = self.inline(call, receiver);
            self.variables.truncate(first);
            return inlined;
        }
        let own = self.without_writes(|planner| Some(planner.expressions(&call.args)))?;
        let arguments: Vec<_> = receiver.into_iter().chain(own).collect();
        let function = match (name, arguments.len()) {
            ("has", 2) => PlanFunction::Has,
            ("has_tag", 2) => PlanFunction::HasTag,
            ("held", 1) => PlanFunction::Held,
            ("pressed", 1) => PlanFunction::Pressed,
            ("strength", 1) => PlanFunction::Strength,
            (_, count) => PlanFunction::Formula(Formula::called(name, count)?),
        };
        Some(PlanNode::Call(function, arguments))
    }

    fn inline(&mut self, call: &FnCallExpr, receiver: Option<PlanNode>) -> Option<PlanNode> {
        let this = match receiver {
            None => None,
            Some(PlanNode::Variable(variable)) => Some(variable),
            Some(_) => return None,
        };
        let (first, mut nodes) = (self.variables.len(), Vec::new());
        for argument in &call.args {
            let value = self.without_writes(|planner| planner.expression(argument))?;
            nodes.push(self.declare(None, value)?);
        }
        nodes.push(self.body(&call.name, first..self.variables.len(), this)?);
        Some(PlanNode::Block(nodes))
    }

    /// For where Rhai does not go from left to right, which only a write could show.
    fn without_writes<T>(&mut self, plan: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.writes;
        let planned = plan(self);
        if self.writes == before { planned } else { None }
    }

    fn count(&mut self) -> Option<()> {
        self.nodes += 1;
        (self.nodes <= MAX_NODES).then_some(())
    }
}

impl PlanNode {
    fn then(self, member: PlanMember) -> Self {
        match self {
            Self::Path(root, mut path) => {
                path.push(member);
                Self::Path(root, path)
            }
            root => Self::Path(Box::new(root), vec![member]),
        }
    }
}
