//! The syntax tree that the compiler and the checker read. Unlike Rhai's, it has flat chains, closures in place, and
//! one kind of node: a statement is an expression whose value is `()`.

use weft_data::schema::Name;

/// A place in a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourcePosition {
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}

impl From<SourcePosition> for (usize, usize) {
    fn from(position: SourcePosition) -> Self {
        (position.line as usize, position.column as usize)
    }
}

/// A name with the place where it is written.
#[derive(Clone, Debug)]
pub struct Identifier {
    /// The name.
    pub name: Name,
    /// Its first character.
    pub position: SourcePosition,
}

/// One script file.
#[derive(Debug, Default)]
pub struct ScriptTree {
    /// The top-level constants, in the order of the text.
    pub constants: Vec<ConstantDef>,
    /// The named functions, in the order of the text.
    pub functions: Vec<FunctionDef>,
}

/// `const NAME = value;` at the top level.
#[derive(Debug)]
pub struct ConstantDef {
    /// The constant's name.
    pub name: Identifier,
    /// Worked out once, when the script loads.
    pub value: Expr,
}

/// `fn name(params) { body }`.
#[derive(Debug)]
pub struct FunctionDef {
    /// The function's name.
    pub name: Identifier,
    /// The parameters, without `this`.
    pub params: Vec<Name>,
    /// For `fn int.twice()`: what `type_of(this)` must be.
    pub this_type: Option<Name>,
    /// Whether only the function's own file may call it.
    pub is_private: bool,
    /// A block.
    pub body: Expr,
}

impl FunctionDef {
    /// The message that the function handles, if it is called `on_MESSAGE` and stands in a component's script.
    pub fn handled_message(&self) -> Option<&str> {
        self.name.name.strip_prefix("on_").filter(|_| self.this_type.is_none())
    }
}

/// An expression or a statement.
#[derive(Clone, Debug)]
pub struct Expr {
    /// Where an error is shown: at an operator, a called name, a text's opening quote, or the first word.
    pub position: SourcePosition,
    /// What the expression is.
    pub kind: ExprKind,
}

/// The forms of an expression. The fields of each are its parts in the order of the text.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each form's comment shows its fields")]
pub enum ExprKind {
    /// `1`, `"text"` or `()`.
    Literal(Literal),
    /// `` `text ${part}` ``.
    Template(Vec<Expr>),
    /// `[a, b]`.
    Array(Vec<Expr>),
    /// `#{ key: value }`.
    Map(Vec<(Identifier, Expr)>),
    /// `this`.
    This,
    /// `name` or `module::name`: a variable, a constant, `game`, or a function as a value.
    Variable { module: Option<Identifier>, name: Name },
    /// `root.member[index].method(args)`.
    Chain { root: Box<Expr>, steps: Vec<ChainStep> },
    /// `name(args)` or `module::name(args)`. `x in y` is `contains(y, x)`.
    Call { module: Option<Identifier>, name: Name, args: Vec<Expr> },
    /// `-x`.
    Unary(UnaryOp, Box<Expr>),
    /// `a + b`.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a && b`.
    And(Vec<Expr>),
    /// `a || b`.
    Or(Vec<Expr>),
    /// `a ?? b`.
    Coalesce(Vec<Expr>),
    /// `|params| body`.
    Closure { params: Vec<Name>, body: Box<Expr> },
    /// `{ a; b }`, whose value is that of its last statement.
    Block(Vec<Expr>),
    /// `let name = value` or `const name = value`.
    Let { name: Identifier, is_constant: bool, value: Box<Expr> },
    /// `target = value` or `target op= value`.
    Assign { target: Box<Expr>, op: Option<BinaryOp>, value: Box<Expr> },
    /// `if condition { then } else { otherwise }`.
    If { condition: Box<Expr>, then: Box<Expr>, otherwise: Option<Box<Expr>> },
    /// `switch subject { cases => arms, _ => default }`. The cases are tried in order, and `default` indexes `arms`.
    Switch { subject: Box<Expr>, cases: Vec<SwitchCase>, arms: Vec<SwitchArm>, default: Option<usize> },
    /// `while condition { body }`, or `loop { body }`.
    While { condition: Option<Box<Expr>>, body: Box<Expr> },
    /// `do { body } while condition`, or `until condition`.
    DoWhile { body: Box<Expr>, condition: Box<Expr>, is_until: bool },
    /// `for (item, counter) in source { body }`.
    For { item: Identifier, counter: Option<Identifier>, source: Box<Expr>, body: Box<Expr> },
    /// `break value`.
    Break(Option<Box<Expr>>),
    /// `continue`.
    Continue,
    /// `return value`.
    Return(Option<Box<Expr>>),
    /// `throw value`.
    Throw(Option<Box<Expr>>),
    /// `try { body } catch (error) { handler }`.
    Try { body: Box<Expr>, error: Option<Identifier>, handler: Box<Expr> },
}

/// A value that is written out.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `()`.
    Unit,
    /// `true`.
    Bool(bool),
    /// `1`.
    Int(i64),
    /// `1.5`.
    Float(f32),
    /// `'a'`.
    Char(char),
    /// `"text"`.
    Text(Name),
}

/// One link of a chain.
#[derive(Clone, Debug)]
pub struct ChainStep {
    /// The member's or method's name, or the index.
    pub position: SourcePosition,
    /// Whether it is written `?.` or `?[`, so that the whole chain is `()` if the value before it is.
    pub is_optional: bool,
    /// What the link does.
    pub kind: ChainStepKind,
}

/// The forms of a link.
#[derive(Clone, Debug)]
pub enum ChainStepKind {
    /// `.name`.
    Member(Name),
    /// `[index]`.
    Index(Expr),
    /// `.name(args)`.
    Method(Name, Vec<Expr>),
}

/// One value or range before a `=>`.
#[derive(Clone, Debug)]
pub struct SwitchCase {
    /// What the subject is compared with.
    pub pattern: CasePattern,
    /// The index of the arm that it leads to.
    pub arm: usize,
}

/// What a case matches.
#[derive(Clone, Debug)]
pub enum CasePattern {
    /// A literal, or an array or map of literals. Rhai keeps no position for it, so it has that of its arm.
    Value(Expr),
    /// The numbers from the first on, and up to the second: included, if the flag is set.
    Range(i64, i64, bool),
}

/// `if guard => body`.
#[derive(Clone, Debug)]
pub struct SwitchArm {
    /// A further condition.
    pub guard: Option<Expr>,
    /// The value of the `switch`.
    pub body: Expr,
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `-`.
    Negate,
    /// `+`.
    Plus,
    /// `!`.
    Not,
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`SYMBOLS` shows each")]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Range,
    RangeInclusive,
    Compare(CompareOp),
}

/// An operator that compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`BinaryOp::SYMBOLS` shows each")]
pub enum CompareOp {
    // One bit each for less, equal and greater, which says whether the comparison then holds.
    Less = 0b001,
    Equal = 0b010,
    Greater = 0b100,
    LessOrEqual = 0b011,
    GreaterOrEqual = 0b110,
    NotEqual = 0b101,
}

impl BinaryOp {
    /// Each operator as it is written.
    pub const SYMBOLS: [(&str, Self); 19] = [
        ("+", Self::Add),
        ("-", Self::Subtract),
        ("*", Self::Multiply),
        ("/", Self::Divide),
        ("%", Self::Remainder),
        ("**", Self::Power),
        ("&", Self::BitAnd),
        ("|", Self::BitOr),
        ("^", Self::BitXor),
        ("<<", Self::ShiftLeft),
        (">>", Self::ShiftRight),
        ("..", Self::Range),
        ("..=", Self::RangeInclusive),
        ("<", Self::Compare(CompareOp::Less)),
        ("==", Self::Compare(CompareOp::Equal)),
        (">", Self::Compare(CompareOp::Greater)),
        ("<=", Self::Compare(CompareOp::LessOrEqual)),
        (">=", Self::Compare(CompareOp::GreaterOrEqual)),
        ("!=", Self::Compare(CompareOp::NotEqual)),
    ];

    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS.iter().find(|(_, op)| *op == self).map_or("", |(symbol, _)| symbol)
    }
}

impl Expr {
    /// The text, if this is a text literal.
    pub fn as_text(&self) -> Option<&Name> {
        if let ExprKind::Literal(Literal::Text(text)) = &self.kind { Some(text) } else { None }
    }

    /// The name, if this is `this`, or a variable or constant with no module.
    pub fn variable_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::This => Some("this"),
            ExprKind::Variable { module: None, name } => Some(name),
            _ => None,
        }
    }

    /// The expressions directly inside this one, in the order of the text.
    pub fn children(&self) -> Vec<&Self> {
        use ExprKind::*;
        match &self.kind {
            Literal(_) | This | Variable { .. } | Continue => Vec::new(),
            Template(parts) | Array(parts) | And(parts) | Or(parts) | Coalesce(parts) | Block(parts) => {
                parts.iter().collect()
            }
            Call { args, .. } => args.iter().collect(),
            Map(members) => members.iter().map(|(_, value)| value).collect(),
            Chain { root, steps } => std::iter::once(&**root).chain(steps.iter().flat_map(ChainStep::args)).collect(),
            Unary(_, part) | Closure { body: part, .. } | Let { value: part, .. } => vec![part],
            Binary(_, first, second)
            | Assign { target: first, value: second, .. }
            | DoWhile { body: first, condition: second, .. }
            | For { source: first, body: second, .. }
            | Try { body: first, handler: second, .. } => vec![first, second],
            If { condition, then, otherwise } => [&**condition, then].into_iter().chain(otherwise.as_deref()).collect(),
            Switch { subject, arms, .. } => {
                let arms = arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.body]));
                std::iter::once(&**subject).chain(arms).collect()
            }
            While { condition, body } => condition.as_deref().into_iter().chain([&**body]).collect(),
            Break(value) | Return(value) | Throw(value) => value.as_deref().into_iter().collect(),
        }
    }

    /// Calls `visit` on this expression and on each inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }
}

impl ChainStep {
    /// The index, or the method's arguments.
    pub fn args(&self) -> &[Expr] {
        match &self.kind {
            ChainStepKind::Member(_) => &[],
            ChainStepKind::Index(index) => std::slice::from_ref(index),
            ChainStepKind::Method(_, args) => args,
        }
    }
}

impl ScriptTree {
    /// Calls `visit` on each expression of the script.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        let constants = self.constants.iter().map(|constant| &constant.value);
        for expr in constants.chain(self.functions.iter().map(|function| &function.body)) {
            expr.walk(visit);
        }
    }
}
