//! Reads `helpers-glsl/` with glsl-lang, and checks that `table.rs` says what is there.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use glsl_lang::ast;
use glsl_lang::parse::DefaultParse;
use glsl_lang::transpiler::glsl::{FormattingState, show_type_specifier};
use glsl_lang::visitor::{Host, Visit, Visitor};

use super::HELPERS;
use crate::ir::{Effect, Operand, ROWS, Spelling};

/// Makes the placeholders known as types, on the file's first line so that line numbers hold.
const PLACEHOLDERS: &str = "struct genType { int x; }; struct genVector { int x; }; \
    struct genBool { int x; }; struct genOtherSign { int x; }; ";

#[derive(Default)]
struct Body {
    calls: BTreeSet<String>,
    locals: BTreeSet<String>,
    uses_memory: bool,
}

impl Visitor for Body {
    fn visit_expr(&mut self, expression: &ast::Expr) -> Visit {
        match &expression.content {
            ast::ExprData::Variable(name) => self.uses_memory |= name.as_str() == "MEMORY",
            ast::ExprData::FunCall(callee, _) => {
                self.calls.extend(callee.as_ident().map(|name| name.to_string()))
            }
            _ => {}
        }
        Visit::Children
    }

    fn visit_single_declaration(&mut self, declaration: &ast::SingleDeclaration) -> Visit {
        self.locals.extend(declaration.name.as_ref().map(|name| name.to_string()));
        Visit::Children
    }
}

fn describe_function(file: &str, text: &str, function: &ast::FunctionDefinition) -> String {
    let mut body = Body::default();
    function.statement.visit(&mut body);
    let mut params = Vec::new();
    for param in &function.prototype.parameters {
        let ast::FunctionParameterDeclarationData::Named(_, declarator) = &param.content else {
            panic!("a parameter in {file} has no name");
        };
        let mut ty = String::new();
        show_type_specifier(&mut ty, &declarator.ty, &mut FormattingState::default()).unwrap();
        params.push(ty);
        body.locals.insert(declarator.ident.ident.to_string());
    }
    let span = function.span.unwrap();
    let line_at = |offset: usize| text[..offset].matches('\n').count();
    let lines = line_at(span.start().offset.into())..line_at(span.end().offset.into()) + 1;
    let above: Vec<&str> = text.lines().take(lines.start).collect();
    let comment = lines.start - above.iter().rev().take_while(|line| line.contains("//")).count()
        ..lines.start;
    let (calls, locals) = (Vec::from_iter(body.calls), Vec::from_iter(body.locals));
    format!(
        "    Helper {{\n        name: {:?},\n        file: {file},\n        comment: {comment:?},\n        lines: {lines:?},\n        \
         params: &{params:?},\n        calls: &{calls:?},\n        locals: &{locals:?},\n        is_pure: {},\n    }},\n",
        function.prototype.name.as_str(),
        !body.uses_memory,
    )
}

fn table(folder: &Path) -> String {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let (mut files, mut helpers) = (String::new(), String::new());
    for path in paths {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let constant = stem.to_uppercase();
        writeln!(
            files,
            "const {constant}: &str = include_str!(\"../../../helpers-glsl/{stem}.glsl\");"
        )
        .unwrap();
        let text = format!("{PLACEHOLDERS}{}", fs::read_to_string(&path).unwrap());
        let unit = ast::TranslationUnit::parse(text.as_str())
            .unwrap_or_else(|error| panic!("{stem}.glsl: {error}"));
        for declaration in &unit.0 {
            if let ast::ExternalDeclarationData::FunctionDefinition(function) = &declaration.content
            {
                helpers += &describe_function(&constant, &text, function);
            }
        }
    }
    format!(
        "//! Generated from `helpers-glsl/` by `scripts/refresh`. Do not edit.\n\nuse super::Helper;\n\n{files}\n\
         pub(in crate::glsl) static HELPERS: &[Helper] = &[\n{helpers}];\n"
    )
}

#[test]
fn table_matches_the_helper_files() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("helpers-glsl");
    crate::generated::check("src/glsl/helpers/table.rs", &table(&folder));
}

#[test]
fn every_helper_operation_has_a_function_that_fits() {
    for row in &ROWS {
        let Spelling::Helper(name) = row.spelling else { continue };
        let operands = row.signature.unwrap().operands;
        let overloads: Vec<_> = HELPERS.iter().filter(|helper| helper.name == name).collect();
        assert!(!overloads.is_empty(), "{name} is in no helper file");
        for helper in overloads {
            let places = usize::from(operands[0] == Operand::Atomic);
            assert_eq!(helper.params.len(), operands.len() - places, "the parameters of {name}");
            assert_eq!(helper.is_pure, row.effect == Effect::None, "the effect of {name}");
        }
    }
}
