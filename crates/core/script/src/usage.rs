//! What a module takes from its surroundings, as far as its text shows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use oxc::ast::ast::{
    Argument, AssignmentExpression, CallExpression, Expression, IdentifierReference, Program, StaticMemberExpression,
    UnaryExpression, UnaryOperator,
};
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::Scoping;
use oxc::span::Span;

const LOCALE_METHODS: [(&str, usize); 6] = [
    ("toLocaleString", 0),
    ("toLocaleDateString", 0),
    ("toLocaleTimeString", 0),
    ("toLocaleLowerCase", 0),
    ("toLocaleUpperCase", 0),
    ("localeCompare", 1),
];

#[derive(Default)]
pub struct Usage {
    /// The global names that it uses, each with its first use. `crypto.subtle` counts as a name.
    pub globals: BTreeMap<String, Range<usize>>,
    /// The globals that it tests for with `typeof`, or sets.
    pub guarded: BTreeSet<String>,
    /// The locales that it writes out in calls such as `toLocaleString`.
    pub locales: Vec<(String, Range<usize>)>,
    /// What it passes to `require`.
    pub requires: Vec<(String, Range<usize>)>,
}

struct UsageVisitor<'a> {
    scoping: &'a Scoping,
    usage: Usage,
}

impl Usage {
    /// The program must have had its types stripped.
    pub(crate) fn of(program: &Program, scoping: &Scoping) -> Self {
        let mut visitor = UsageVisitor { scoping, usage: Self::default() };
        visitor.visit_program(program);
        visitor.usage
    }
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

impl UsageVisitor<'_> {
    fn is_global(&self, it: &IdentifierReference) -> bool {
        it.reference_id.get().is_some_and(|id| self.scoping.get_reference(id).symbol_id().is_none())
    }

    fn global_name<'e>(&self, expression: &'e Expression) -> Option<&'e str> {
        let Expression::Identifier(it) = expression.without_parentheses() else { return None };
        self.is_global(it).then(|| it.name.as_str())
    }
}

impl<'a> Visit<'a> for UsageVisitor<'_> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        if self.is_global(it) {
            self.usage.globals.entry(it.name.to_string()).or_insert(range(it.span));
        }
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        if self.global_name(&it.object) == Some("crypto") {
            self.usage.globals.entry(format!("crypto.{}", it.property.name)).or_insert(range(it.span));
        }
        walk::walk_static_member_expression(self, it);
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        if let Some(name) = self.global_name(&it.argument).filter(|_| it.operator == UnaryOperator::Typeof) {
            self.usage.guarded.insert(name.into());
        }
        walk::walk_unary_expression(self, it);
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        if let Some(member) = it.left.as_member_expression()
            && self.global_name(member.object()) == Some("globalThis")
        {
            self.usage.guarded.extend(member.static_property_name().map(|name| name.to_string()));
        }
        walk::walk_assignment_expression(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let text_at = |index: usize| match it.arguments.get(index)? {
            Argument::StringLiteral(text) => Some((text.value.to_string(), range(text.span))),
            _ => None,
        };
        if self.global_name(&it.callee) == Some("require") {
            self.usage.requires.extend(text_at(0));
        } else if let Expression::StaticMemberExpression(member) = &it.callee
            && let Some((_, index)) = LOCALE_METHODS.iter().find(|(name, _)| member.property.name == *name)
        {
            self.usage.locales.extend(text_at(*index));
        }
        walk::walk_call_expression(self, it);
    }
}
