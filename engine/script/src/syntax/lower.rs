//! Turns Rhai's tree into ours.

use std::collections::BTreeMap;

use rhai::{ASTFlags, Dynamic, FnCallExpr, FnPtr, Namespace, Position, RangeCase, Stmt, StmtBlock};
use weft_content::{Diagnostic, ProjectFile};
use weft_data::schema::Name;

use super::errors::error_at;
use super::tree::{
    BinaryOp, CasePattern, ChainStep, ChainStepKind, Expr, ExprKind, Identifier, Literal, SourcePosition, SwitchArm,
    SwitchCase, UnaryOp,
};

type Lowered<T> = Result<T, Diagnostic>;

/// A closure as the parser leaves it: a function whose first parameters are the names that it did not declare.
pub(super) struct ClosureSource {
    pub params: Vec<Name>,
    pub body: Vec<Stmt>,
}

pub(super) struct Lowering<'a> {
    pub file: &'a ProjectFile,
    pub closures: &'a BTreeMap<&'a str, ClosureSource>,
}

pub(super) fn position(position: Position) -> SourcePosition {
    SourcePosition { line: position.line().unwrap_or(1) as u32, column: position.position().unwrap_or(1) as u32 }
}

pub(super) fn identifier(ident: &rhai::Ident) -> Identifier {
    Identifier { name: ident.as_str().into(), position: position(ident.pos) }
}

impl Lowering<'_> {
    pub fn block(&self, statements: &[Stmt], start: Position) -> Lowered<Expr> {
        // A closure that captures is a block that shares the variables, and then curries the function with them.
        if let [Stmt::Share(shared), Stmt::Expr(curried)] = statements
            && let rhai::Expr::FnCall(curry, _) = &**curried
            && let Some(rhai::Expr::DynamicConstant(function, start)) = curry.args.first()
        {
            return self.closure(function, shared.len(), *start);
        }
        let statements = statements.iter().map(|statement| self.statement(statement)).collect::<Lowered<_>>()?;
        Ok(Expr { position: position(start), kind: ExprKind::Block(statements) })
    }

    fn boxed_block(&self, block: &StmtBlock) -> Lowered<Box<Expr>> {
        self.block(block.statements(), block.position()).map(Box::new)
    }

    fn boxed(&self, expr: &rhai::Expr) -> Lowered<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn all<'e>(&self, exprs: impl IntoIterator<Item = &'e rhai::Expr>) -> Lowered<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn unsupported(&self, start: Position) -> Diagnostic {
        error_at(self.file, position(start), "a script cannot do this")
    }

    fn statement(&self, statement: &Stmt) -> Lowered<Expr> {
        let optional = |value: &Option<Box<rhai::Expr>>| value.as_deref().map(|value| self.boxed(value)).transpose();
        let kind = match statement {
            Stmt::Expr(expr) => return self.expr(expr),
            Stmt::Block(block) => return self.block(block.statements(), block.position()),
            Stmt::Noop(_) => ExprKind::Literal(Literal::Unit),
            Stmt::FnCall(call, start) => self.call(call, *start)?,
            Stmt::Var(variable, flags, _) => ExprKind::Let {
                name: identifier(&variable.0),
                is_constant: flags.contains(ASTFlags::CONSTANT),
                value: self.boxed(&variable.1)?,
            },
            Stmt::Assignment(assignment) => ExprKind::Assign {
                target: self.boxed(&assignment.1.lhs)?,
                op: assignment.0.get_op_assignment_info().and_then(|(.., symbol)| binary_op(symbol)),
                value: self.boxed(&assignment.1.rhs)?,
            },
            Stmt::If(flow, _) => ExprKind::If {
                condition: self.boxed(&flow.expr)?,
                then: self.boxed_block(&flow.body)?,
                otherwise: if flow.branch.is_empty() { None } else { Some(self.boxed_block(&flow.branch)?) },
            },
            Stmt::Switch(switch, _) => self.switch(&switch.0, &switch.1)?,
            Stmt::While(flow, _) => ExprKind::While {
                condition: if flow.expr.is_unit() { None } else { Some(self.boxed(&flow.expr)?) },
                body: self.boxed_block(&flow.body)?,
            },
            Stmt::Do(flow, flags, _) => ExprKind::DoWhile {
                body: self.boxed_block(&flow.body)?,
                condition: self.boxed(&flow.expr)?,
                is_until: flags.contains(ASTFlags::NEGATED),
            },
            Stmt::For(parts, _) => ExprKind::For {
                item: identifier(&parts.0),
                counter: parts.1.as_ref().map(identifier),
                source: self.boxed(&parts.2.expr)?,
                body: self.boxed_block(&parts.2.body)?,
            },
            Stmt::BreakLoop(value, flags, _) if flags.contains(ASTFlags::BREAK) => ExprKind::Break(optional(value)?),
            Stmt::BreakLoop(..) => ExprKind::Continue,
            Stmt::Return(value, flags, _) if flags.contains(ASTFlags::BREAK) => ExprKind::Throw(optional(value)?),
            Stmt::Return(value, ..) => ExprKind::Return(optional(value)?),
            Stmt::TryCatch(flow, _) => ExprKind::Try {
                body: self.boxed_block(&flow.body)?,
                error: match &flow.expr {
                    rhai::Expr::Variable(variable, _, start) => {
                        Some(Identifier { name: variable.1.as_str().into(), position: position(*start) })
                    }
                    _ => None,
                },
                handler: self.boxed_block(&flow.branch)?,
            },
            _ => return Err(self.unsupported(statement.position())),
        };
        Ok(Expr { position: position(statement.position()), kind })
    }

    pub fn expr(&self, expr: &rhai::Expr) -> Lowered<Expr> {
        use rhai::Expr as Rhai;
        let kind = match expr {
            Rhai::Unit(_) => ExprKind::Literal(Literal::Unit),
            Rhai::BoolConstant(value, _) => ExprKind::Literal(Literal::Bool(*value)),
            Rhai::IntegerConstant(number, _) => ExprKind::Literal(Literal::Int(*number)),
            Rhai::FloatConstant(number, _) => ExprKind::Literal(Literal::Float(**number)),
            Rhai::CharConstant(letter, _) => ExprKind::Literal(Literal::Char(*letter)),
            Rhai::StringConstant(text, _) => ExprKind::Literal(Literal::Text(text.as_str().into())),
            Rhai::DynamicConstant(value, start) => return self.constant(value, *start),
            Rhai::InterpolatedString(parts, _) => ExprKind::Template(self.all(parts)?),
            Rhai::Array(items, _) => ExprKind::Array(self.all(items)?),
            Rhai::Map(map, _) => ExprKind::Map(
                map.0.iter().map(|(key, value)| Ok((identifier(key), self.expr(value)?))).collect::<Lowered<_>>()?,
            ),
            Rhai::ThisPtr(_) => ExprKind::This,
            Rhai::Variable(variable, ..) => {
                ExprKind::Variable { module: module(&variable.2), name: variable.1.as_str().into() }
            }
            Rhai::Stmt(block) => return self.block(block.statements(), block.position()),
            Rhai::FnCall(call, start) => self.call(call, *start)?,
            Rhai::Dot(chain, ..) | Rhai::Index(chain, ..) => {
                let root = self.boxed(&chain.lhs)?;
                return Ok(Expr { position: root.position, kind: ExprKind::Chain { root, steps: self.steps(expr)? } });
            }
            Rhai::And(parts, _) => ExprKind::And(self.all(parts.iter())?),
            Rhai::Or(parts, _) => ExprKind::Or(self.all(parts.iter())?),
            Rhai::Coalesce(parts, _) => ExprKind::Coalesce(self.all(parts.iter())?),
            _ => return Err(self.unsupported(expr.position())),
        };
        Ok(Expr { position: own_position(expr), kind })
    }

    /// Rhai nests a chain to the right. The flag `BREAK` marks an index that ends the chain, and is no part of it.
    fn steps(&self, mut link: &rhai::Expr) -> Lowered<Vec<ChainStep>> {
        let mut steps = Vec::new();
        while let rhai::Expr::Dot(pair, flags, _) | rhai::Expr::Index(pair, flags, _) = link {
            let (step, rest) = match &pair.rhs {
                rhai::Expr::Dot(next, ..) | rhai::Expr::Index(next, ..) if !flags.contains(ASTFlags::BREAK) => {
                    (&next.lhs, Some(&pair.rhs))
                }
                last => (last, None),
            };
            let kind = match step {
                _ if matches!(link, rhai::Expr::Index(..)) => ChainStepKind::Index(self.expr(step)?),
                rhai::Expr::Property(property, _) => ChainStepKind::Member(property.2.as_str().into()),
                rhai::Expr::MethodCall(call, _) => {
                    ChainStepKind::Method(call.name.as_str().into(), self.all(&call.args)?)
                }
                _ => return Err(self.unsupported(step.position())),
            };
            steps.push(ChainStep {
                position: own_position(step),
                is_optional: flags.contains(ASTFlags::NEGATED),
                kind,
            });
            let Some(rest) = rest else { break };
            link = rest;
        }
        Ok(steps)
    }

    fn call(&self, call: &FnCallExpr, start: Position) -> Lowered<ExprKind> {
        let name = call.name.as_str();
        Ok(match &call.args[..] {
            _ if !call.is_operator_call() || name == rhai::OP_CONTAINS => {
                ExprKind::Call { module: module(&call.namespace), name: name.into(), args: self.all(&call.args)? }
            }
            [operand] if name == "-" => ExprKind::Unary(UnaryOp::Negate, self.boxed(operand)?),
            [operand] if name == "+" => ExprKind::Unary(UnaryOp::Plus, self.boxed(operand)?),
            [operand] if name == "!" => ExprKind::Unary(UnaryOp::Not, self.boxed(operand)?),
            [left, right] if let Some(op) = binary_op(name) => {
                ExprKind::Binary(op, self.boxed(left)?, self.boxed(right)?)
            }
            _ => return Err(self.unsupported(start)),
        })
    }

    fn switch(&self, subject: &rhai::Expr, switch: &rhai::SwitchCasesCollection) -> Lowered<ExprKind> {
        let arm = |arm: &rhai::BinaryExpr| {
            let is_guarded = !matches!(arm.lhs, rhai::Expr::BoolConstant(true, _));
            Ok(SwitchArm {
                guard: if is_guarded { Some(self.expr(&arm.lhs)?) } else { None },
                body: self.expr(&arm.rhs)?,
            })
        };
        let mut values: Vec<_> =
            switch.cases.values().flat_map(|case| case.blocks.iter().map(|&arm| (arm, &case.value))).collect();
        // A range is listed among the values too.
        values.retain(|(_, value)| !value.is::<std::ops::Range<i64>>() && !value.is::<std::ops::RangeInclusive<i64>>());
        // Rhai keeps the values in a hash map, and their order decides how many operations a call takes.
        values.sort_by_cached_key(|(arm, value)| (*arm, format!("{value:?}")));
        let mut cases = Vec::new();
        for (arm, value) in values {
            let value = self.constant(value, switch.expressions[arm].rhs.start_position())?;
            cases.push(SwitchCase { pattern: CasePattern::Value(value), arm });
        }
        cases.extend(switch.ranges.iter().map(|range| match range {
            RangeCase::ExclusiveInt(range, arm) => {
                SwitchCase { pattern: CasePattern::Range(range.start, range.end, false), arm: *arm }
            }
            RangeCase::InclusiveInt(range, arm) => {
                SwitchCase { pattern: CasePattern::Range(*range.start(), *range.end(), true), arm: *arm }
            }
        }));
        let arms = switch.expressions.iter().map(arm).collect::<Lowered<_>>()?;
        Ok(ExprKind::Switch { subject: self.boxed(subject)?, cases, arms, default: switch.def_case })
    }

    /// A value that the parser has worked out: the case of a `switch`, or a closure that captures nothing.
    fn constant(&self, value: &Dynamic, start: Position) -> Lowered<Expr> {
        let kind = if value.is_unit() {
            ExprKind::Literal(Literal::Unit)
        } else if let Ok(value) = value.as_bool() {
            ExprKind::Literal(Literal::Bool(value))
        } else if let Ok(number) = value.as_int() {
            ExprKind::Literal(Literal::Int(number))
        } else if let Ok(number) = value.as_float() {
            ExprKind::Literal(Literal::Float(number))
        } else if let Ok(letter) = value.as_char() {
            ExprKind::Literal(Literal::Char(letter))
        } else if let Ok(text) = value.as_immutable_string_ref() {
            ExprKind::Literal(Literal::Text(text.as_str().into()))
        } else if let Ok(items) = value.as_array_ref() {
            ExprKind::Array(items.iter().map(|item| self.constant(item, start)).collect::<Lowered<_>>()?)
        } else if let Ok(members) = value.as_map_ref() {
            let member = |(name, value): (&rhai::Identifier, _)| {
                Ok((Identifier { name: name.as_str().into(), position: position(start) }, self.constant(value, start)?))
            };
            ExprKind::Map(members.iter().map(member).collect::<Lowered<_>>()?)
        } else {
            return self.closure(value, 0, start);
        };
        Ok(Expr { position: position(start), kind })
    }

    fn closure(&self, function: &Dynamic, capture_count: usize, start: Position) -> Lowered<Expr> {
        let source = function.read_lock::<FnPtr>().and_then(|function| self.closures.get(function.fn_name()));
        let source = source.ok_or_else(|| self.unsupported(start))?;
        let params = source.params.iter().skip(capture_count).cloned().collect();
        let body = Box::new(self.block(&source.body, start)?);
        Ok(Expr { position: position(start), kind: ExprKind::Closure { params, body } })
    }
}

/// Rhai's own position for a chain is that of its last dot.
fn own_position(expr: &rhai::Expr) -> SourcePosition {
    position(if matches!(expr, rhai::Expr::Dot(..) | rhai::Expr::Index(..)) {
        expr.start_position()
    } else {
        expr.position()
    })
}

fn binary_op(symbol: &str) -> Option<BinaryOp> {
    BinaryOp::SYMBOLS.iter().find(|(written, _)| *written == symbol).map(|(_, op)| *op)
}

/// `a::b::name` is in the module `a/b`.
fn module(namespace: &Namespace) -> Option<Identifier> {
    let first = namespace.path.first()?;
    let parts: Vec<_> = namespace.path.iter().map(rhai::Ident::as_str).collect();
    Some(Identifier { name: parts.join("/").into(), position: position(first.pos) })
}
