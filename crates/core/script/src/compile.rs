//! Compiles TypeScript to JavaScript. Types are stripped, not checked.

use std::ops::Range;
use std::path::Path;

use oxc::allocator::{Allocator, TakeIn, Vec as ArenaVec};
use oxc::ast::ast::{Argument, AwaitExpression, Expression, ImportDeclarationSpecifier, Statement};
use oxc::ast::builder::AstBuilder;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::diagnostics::OxcDiagnostic;
use oxc::parser::Parser;
use oxc::semantic::SemanticBuilder;
use oxc::span::SourceType;
use oxc::transformer::{TransformOptions, Transformer};

use crate::Usage;

pub const MAX_SCRIPT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// A map's script, whose runtime runs what follows each `await` as a transaction of its own.
    Room,
    Plain,
}

/// Turns `await x` into `await holmAwait(x)`, since QuickJS gives a runtime no other way to hear of an `await`.
struct MarkAwaits<'a>(AstBuilder<'a>);

impl<'a> VisitMut<'a> for MarkAwaits<'a> {
    fn visit_await_expression(&mut self, it: &mut AwaitExpression<'a>) {
        walk_mut::walk_await_expression(self, it);
        let callee = Expression::new_identifier(it.span, "holmAwait", &self.0);
        let arguments = ArenaVec::from_value_in(Argument::from(it.argument.take_in(&self.0)), &self.0);
        it.argument = Expression::new_call_expression(it.span, callee, None, arguments, false, &self.0);
    }
}

pub struct Compiled {
    pub code: String,
    pub usage: Usage,
    /// Whether it has any `import` or `export`.
    pub is_module: bool,
    /// Sorted pairs of a line and column in the code and in the source, all from zero.
    positions: Vec<([u32; 2], [u32; 2])>,
}

/// One `import` or `export … from` that is not only of types.
pub struct Import<'a> {
    pub specifier: &'a str,
    pub span: Range<usize>,
    /// The names that it takes. It is none if it takes them all, with `*`.
    pub names: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub cause: String,
    pub help: Option<String>,
    pub span: Range<usize>,
}

impl Compiled {
    /// The line of the loop that is the next statement after a line of the code, if it is one.
    ///
    /// QuickJS is interrupted on jumping back to a loop's start, and then names the statement before that.
    pub(crate) fn loop_after(&self, line: u32) -> Option<u32> {
        let indent = |text: &str| text.len() - text.trim_start().len();
        let is_loop = |text: &str| ["while (", "for (", "do "].iter().any(|start| text.trim_start().starts_with(start));
        let mut lines = (1..).zip(self.code.lines()).skip(line.checked_sub(1)? as usize);
        let own = lines.next().map(|(_, text)| text).filter(|text| !is_loop(text))?;
        // The line may open the loop's own block. A statement without brackets may have no position at all.
        [indent(own) + 1, indent(own)].into_iter().find_map(|level| {
            let mut block = lines.clone().take_while(|(_, text)| indent(text) >= level);
            let next = block.find(|(_, text)| indent(text) == level && (text.contains('(') || is_loop(text)));
            next.filter(|(_, text)| is_loop(text)).map(|(number, _)| number)
        })
    }

    /// The place in the source of a place in the code. Both count from one.
    pub(crate) fn source_position(&self, line: u32, column: u32) -> [u32; 2] {
        let wanted = [line, column].map(|number| number.saturating_sub(1));
        let after = self.positions.partition_point(|(code, _)| *code <= wanted);
        let on_line = |index: usize| self.positions.get(index).filter(|(code, _)| code[0] == wanted[0]);
        let found = on_line(after.wrapping_sub(1)).or(on_line(after)).or(self.positions.get(after.saturating_sub(1)));
        found.map_or([1, 1], |(_, source)| source.map(|number| number + 1))
    }
}

/// `resolve` is given each import, and says what to import instead.
///
/// It recurses as deeply as the text nests, so the caller must bound that or give it the stack.
pub fn compile(
    text: &str,
    target: Target,
    mut resolve: impl FnMut(Import) -> String,
) -> Result<Compiled, Vec<SyntaxError>> {
    let (allocator, path) = (Allocator::default(), Path::new("script.ts"));
    let parsed = Parser::new(&allocator, text, SourceType::ts().with_module(true)).parse();
    refuse(parsed.diagnostics)?;
    let (mut program, is_module) = (parsed.program, parsed.module_record.has_module_syntax);
    let checked = SemanticBuilder::new_compiler().with_enum_eval(true).build(&program);
    refuse(checked.diagnostics)?;
    let transformer = Transformer::new(&allocator, path, &TransformOptions::default());
    refuse(transformer.build_with_scoping(checked.semantic.into_scoping(), &mut program).diagnostics)?;
    let usage = Usage::of(&program, SemanticBuilder::new().build(&program).semantic.scoping());
    if target == Target::Room {
        MarkAwaits(AstBuilder::new(&allocator)).visit_program(&mut program);
    }

    for statement in &mut program.body {
        let (source, names) = match statement {
            Statement::ImportDeclaration(import) => {
                import.with_clause = None;
                let names = import.specifiers.iter().flatten().map(imported_name).collect();
                (&mut import.source, names)
            }
            Statement::ExportAllDeclaration(export) => (&mut export.source, None),
            Statement::ExportFromDeclaration(export) => {
                let names = export.specifiers.iter().map(|it| it.local.name().to_string()).collect();
                (&mut export.source, Some(names))
            }
            _ => continue,
        };
        let span = source.span.start as usize..source.span.end as usize;
        let resolved = resolve(Import { specifier: &source.value, span, names });
        (source.value, source.raw) = (allocator.alloc_str(&resolved).into(), None);
    }

    let options = CodegenOptions {
        source_map_path: Some(path.into()),
        comments: CommentOptions::disabled(),
        ..Default::default()
    };
    let generated = Codegen::new().with_options(options).build(&program);
    let tokens = generated.map.iter().flat_map(|map| map.get_tokens());
    let positions = tokens.map(|it| ([it.get_dst_line(), it.get_dst_col()], [it.get_src_line(), it.get_src_col()]));
    Ok(Compiled { positions: positions.collect(), code: generated.code, usage, is_module })
}

fn imported_name(specifier: &ImportDeclarationSpecifier) -> Option<String> {
    match specifier {
        ImportDeclarationSpecifier::ImportSpecifier(named) => Some(named.imported.name().to_string()),
        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default".into()),
        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
    }
}

fn refuse(diagnostics: impl IntoIterator<Item = OxcDiagnostic>) -> Result<(), Vec<SyntaxError>> {
    let errors = diagnostics.into_iter().filter(|it| it.severity == oxc::diagnostics::Severity::Error).map(|error| {
        let label = error.labels.iter().find(|label| label.primary()).or(error.labels.first());
        let span = label.map_or(0..0, |label| label.offset() as usize..(label.offset() + label.len()) as usize);
        SyntaxError { cause: error.message.to_string(), help: error.help.as_ref().map(|help| help.to_string()), span }
    });
    let errors: Vec<_> = errors.collect();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
