//! Turns Rhai's tree of a handler into one whose names are all looked up, and whose functions are inlined.

use rhai::{AST, ASTFlags, ASTNode, BinaryExpr, Expr, FnCallExpr, Stmt};
use weft_content::GAME_ID;
use weft_data::ecs::{ComponentId, FieldId, World};
use weft_data::schema::Name;

use super::item::Item;
use super::sums::{Formula, Operator};

pub(super) const MOST_VARIABLES: usize = 16;
pub(super) const MOST_ARGUMENTS: usize = 3;
/// With no loops, these two keep a plan far within the limits that Rhai counts.
const MOST_NODES: usize = 2000;
const DEEPEST_CALL: usize = 4;

/// A handler, for the worlds of one program. `this` is its variable 0, and the message 1.
pub(crate) struct Plan(pub(super) Node);

pub(super) enum Node {
    /// A call that gets here is Rhai's to run.
    Unknown,
    Literal(Item),
    Variable(usize),
    Game,
    Path(Box<Node>, Vec<Member>),
    Operation(Operator, Box<[Node; 2]>),
    Call(Function, Vec<Node>),
    /// `&&` stops at the first that is false, and `||` at the first that is true.
    Until(bool, Vec<Node>),
    If(Box<[Node; 3]>),
    Block(Vec<Node>),
    /// As far as a `Return` goes.
    Inlined(Box<Node>),
    Return(Box<Node>),
    Assign(Box<Assignment>),
}

pub(super) struct Assignment {
    /// `None` for `game`.
    pub variable: Option<usize>,
    pub path: Vec<Member>,
    pub operator: Option<Operator>,
    pub value: Node,
}

/// A `.name` or `["name"]`, with all that it may turn out to mean.
pub(super) struct Member {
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
pub(super) enum Function {
    Formula(Formula),
    Has,
    HasTag,
    Held,
    Pressed,
    Strength,
}

impl Plan {
    pub fn new(ast: &AST, world: &World, function: &str, takes_message: bool) -> Self {
        let mut planner = Planner { ast, world, variables: vec![None; 2], frames: Vec::new(), nodes: 0, writes: 0 };
        Self(planner.body(function, 1..1 + usize::from(takes_message), Some(0)).unwrap_or(Node::Unknown))
    }
}

/// Each method gives `None` for what the shortcut does not know.
struct Planner<'a> {
    ast: &'a AST,
    world: &'a World,
    /// A variable's place here is its number.
    variables: Vec<Option<Name>>,
    frames: Vec<Frame>,
    nodes: usize,
    writes: usize,
}

/// A function that is being inlined.
struct Frame {
    first_variable: usize,
    this: Option<usize>,
}

impl Planner<'_> {
    fn body(&mut self, name: &str, parameters: std::ops::Range<usize>, this: Option<usize>) -> Option<Node> {
        let mut alone = self.ast.clone_functions_only();
        alone.retain_functions(|_, _, own, count| own == name && count == parameters.len());
        let definition = alone.shared_lib().get_script_fn(name, parameters.len())?;
        if definition.this_type.is_some() || alone.iter_functions().count() > 1 || self.frames.len() == DEEPEST_CALL {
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
        self.frames.push(Frame { first_variable: parameters.start, this });
        parameters.zip(&definition.params).for_each(|(place, name)| self.variables[place] = Some(name.as_str().into()));
        let body = self.block(&statements);
        self.frames.pop();
        Some(Node::Inlined(Box::new(body)))
    }

    fn block(&mut self, statements: &[Stmt]) -> Node {
        let outer = self.variables.len();
        let mut nodes: Vec<_> = statements.iter().map(|one| self.statement(one).unwrap_or(Node::Unknown)).collect();
        self.variables.truncate(outer);
        if nodes.len() == 1 { nodes.remove(0) } else { Node::Block(nodes) }
    }

    fn statement(&mut self, statement: &Stmt) -> Option<Node> {
        self.count()?;
        Some(match statement {
            Stmt::Noop(_) => Node::Literal(Item::Unit),
            Stmt::Expr(expression) => self.expression(expression)?,
            Stmt::FnCall(call, _) => self.call(call, None)?,
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::If(flow, _) => {
                let condition = self.expression(&flow.expr)?;
                Node::If(Box::new([
                    condition,
                    self.block(flow.body.statements()),
                    self.block(flow.branch.statements()),
                ]))
            }
            Stmt::Return(value, flags, _) if flags.is_empty() => Node::Return(Box::new(match value {
                Some(value) => self.expression(value)?,
                None => Node::Literal(Item::Unit),
            })),
            Stmt::Var(variable, flags, _) if flags.is_empty() => {
                let value = self.expression(&variable.1)?;
                self.declare(Some(variable.0.as_str().into()), value)?
            }
            Stmt::Assignment(assignment) => {
                let (kind, BinaryExpr { lhs, rhs }) = &**assignment;
                let operator = match kind.get_op_assignment_info() {
                    Some((.., token, _)) => Some(Operator::of(token)?),
                    None => None,
                };
                let (root, path) = match self.expression(lhs)? {
                    Node::Path(root, path) => (*root, path),
                    root => (root, Vec::new()),
                };
                let variable = match root {
                    Node::Variable(variable) => Some(variable),
                    Node::Game if !path.is_empty() => None,
                    _ => return None,
                };
                self.writes += 1;
                Node::Assign(Box::new(Assignment { variable, path, operator, value: self.expression(rhs)? }))
            }
            _ => return None,
        })
    }

    fn declare(&mut self, name: Option<Name>, value: Node) -> Option<Node> {
        let variable = Some(Some(self.variables.len()).filter(|&number| number < MOST_VARIABLES)?);
        self.variables.push(name);
        Some(Node::Assign(Box::new(Assignment { variable, path: Vec::new(), operator: None, value })))
    }

    fn expression(&mut self, expression: &Expr) -> Option<Node> {
        self.count()?;
        Some(match expression {
            Expr::Unit(_) => Node::Literal(Item::Unit),
            Expr::BoolConstant(value, _) => Node::Literal(Item::Bool(*value)),
            Expr::IntegerConstant(number, _) => Node::Literal(Item::Int(*number)),
            Expr::FloatConstant(number, _) => Node::Literal(Item::Float(**number)),
            Expr::StringConstant(text, _) => Node::Literal(Item::from_value(&text.as_str().into(), self.world)?),
            Expr::ThisPtr(_) => Node::Variable(self.frames.last()?.this?),
            Expr::Variable(variable, ..) if variable.2.is_empty() => {
                let (name, mut visible) =
                    (variable.1.as_str(), self.frames.last()?.first_variable..self.variables.len());
                match visible.rfind(|&number| self.variables[number].as_deref() == Some(name)) {
                    Some(number) => Node::Variable(number),
                    None => (name == GAME_ID).then_some(Node::Game)?,
                }
            }
            Expr::Stmt(block) => self.block(block.statements()),
            Expr::FnCall(call, _) => self.call(call, None)?,
            Expr::And(terms, _) => Node::Until(false, self.expressions(terms)),
            Expr::Or(terms, _) => Node::Until(true, self.expressions(terms)),
            Expr::Dot(link, ..) | Expr::Index(link, ..) => {
                // Rhai works out a chain's arguments before its root.
                let root = self.without_writes(|planner| planner.expression(&link.lhs))?;
                self.chain(root, expression, self.writes)?
            }
            _ => return None,
        })
    }

    fn expressions(&mut self, expressions: &[Expr]) -> Vec<Node> {
        expressions.iter().map(|expression| self.expression(expression).unwrap_or(Node::Unknown)).collect()
    }

    /// Rhai nests a chain to the right: `a.b.c` is `a.(b.c)`.
    fn chain(&mut self, target: Node, link: &Expr, writes_at_root: usize) -> Option<Node> {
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
            (Expr::Index(..), Expr::StringConstant(name, _)) => target.then(Member { axis: None, ..self.member(name) }),
            _ => return None,
        };
        match rest {
            Some(rest) => self.chain(reached, rest, writes_at_root),
            None => Some(reached),
        }
    }

    fn member(&self, name: &str) -> Member {
        let of_entity = match name {
            "id" | "children" => None,
            "parent" => Some(EntityMember::Parent),
            "world_position" => Some(EntityMember::WorldPosition),
            _ => self.world.component_id(name).map(EntityMember::Component),
        };
        let axis = ["x", "y"].iter().position(|axis| *axis == name);
        Member { name: name.into(), of_entity, fields: self.world.fields_named(name).collect(), axis }
    }

    fn call(&mut self, call: &FnCallExpr, receiver: Option<Node>) -> Option<Node> {
        let (name, count) = (call.name.as_str(), call.args.len());
        if !call.namespace.is_empty() || call.capture_parent_scope {
            return None;
        }
        if let (Some(token), 2) = (&call.op_token, count) {
            return Some(Node::Operation(Operator::of(token)?, self.expressions(&call.args).try_into().ok()?));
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
            ("has", 2) => Function::Has,
            ("has_tag", 2) => Function::HasTag,
            ("held", 1) => Function::Held,
            ("pressed", 1) => Function::Pressed,
            ("strength", 1) => Function::Strength,
            (_, count) => Function::Formula(Formula::called(name, count)?),
        };
        Some(Node::Call(function, arguments))
    }

    fn inline(&mut self, call: &FnCallExpr, receiver: Option<Node>) -> Option<Node> {
        let this = match receiver {
            None => None,
            Some(Node::Variable(variable)) => Some(variable),
            Some(_) => return None,
        };
        let (first, mut nodes) = (self.variables.len(), Vec::new());
        for argument in &call.args {
            let value = self.without_writes(|planner| planner.expression(argument))?;
            nodes.push(self.declare(None, value)?);
        }
        nodes.push(self.body(&call.name, first..self.variables.len(), this)?);
        Some(Node::Block(nodes))
    }

    /// For where Rhai does not go from left to right, which only a write could show.
    fn without_writes<T>(&mut self, plan: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.writes;
        plan(self).filter(|_| self.writes == before)
    }

    fn count(&mut self) -> Option<()> {
        self.nodes += 1;
        (self.nodes <= MOST_NODES).then_some(())
    }
}

impl Node {
    fn then(self, member: Member) -> Self {
        match self {
            Self::Path(root, mut path) => {
                path.push(member);
                Self::Path(root, path)
            }
            root => Self::Path(Box::new(root), vec![member]),
        }
    }
}
