//! The functions, constants, structs and directives at the top level of a file.

use std::ops::Range;

use glsl_lang::ast;
use glsl_lang::transpiler::glsl::{FormattingState, show_type_specifier_non_array};

use super::tokens::{self, Lexeme};
use super::words::{Word, words};
use super::{Fault, numeric_types};
use crate::glsl::types::plain_name;
use crate::ir::{Effect, HelperExtension, Passing};

pub(in crate::glsl::helpers) struct Item<'a> {
    /// A declaration of constants can have several.
    pub names: Vec<String>,
    pub function: Option<Function>,
    /// A function without its body.
    pub is_prototype: bool,
    pub comment: Range<usize>,
    pub text: Range<usize>,
    pub words: Vec<Word<'a>>,
    /// How many of the file's extensions come before it.
    pub extensions: usize,
    pub stated_effect: Option<Effect>,
}

pub(in crate::glsl::helpers) struct Function {
    pub result: String,
    pub params: Vec<(String, Passing)>,
    pub declaration: String,
}

#[derive(Default)]
pub(in crate::glsl::helpers) struct Outline<'a> {
    pub items: Vec<Item<'a>>,
    pub extensions: Vec<HelperExtension>,
}

/// `placeholders` are names to take for types.
pub(in crate::glsl::helpers) fn outline<'a>(
    source: &'a str,
    placeholders: &[&'static str],
) -> Result<Outline<'a>, Fault> {
    let types = numeric_types().map(plain_name).chain(placeholders.iter().copied());
    let parsed = tokens::parse(source, types)?;
    let mut outline = Outline::default();
    // A pragma that waits for its function, and where it starts.
    let mut stated: Option<(Effect, usize)> = None;
    for external in &parsed.unit.0 {
        let text: Range<usize> = external.span.map_or(0..0, |span| span.range().into());
        let fault = |message: &str| Fault::new(text.start, message);
        let (names, prototype, is_prototype) = match &external.content {
            ast::ExternalDeclarationData::Preprocessor(directive) => {
                let effect = outline.directive(directive).map_err(fault)?;
                stated = effect.map(|effect| (effect, text.start)).or(stated);
                continue;
            }
            ast::ExternalDeclarationData::FunctionDefinition(function) => {
                (vec![function.prototype.name.to_string()], Some(&function.prototype), false)
            }
            ast::ExternalDeclarationData::Declaration(declaration) => match &declaration.content {
                ast::DeclarationData::FunctionPrototype(prototype) => {
                    (vec![prototype.name.to_string()], Some(prototype), true)
                }
                ast::DeclarationData::Precision(..) => continue,
                other => (declared_names(other).ok_or_else(|| fault(NO_GLOBALS))?, None, false),
            },
        };
        if prototype.is_none() || is_prototype {
            stated.map_or(Ok(()), |(_, at)| Err(Fault::new(at, STRAY_PRAGMA)))?;
        }
        let above = |at| comment_above(source, &parsed.comments, at);
        let own = Some(above(text.start)).filter(|comment| !comment.is_empty());
        let first = parsed.lexemes.partition_point(|lexeme| lexeme.range.start < text.start);
        let end = parsed.lexemes.partition_point(|lexeme| lexeme.range.start < text.end);
        let lexemes = &parsed.lexemes[first..end];
        outline.items.push(Item {
            names,
            function: prototype.map(|prototype| function(source, lexemes, prototype)),
            is_prototype,
            comment: own.unwrap_or_else(|| above(stated.map_or(text.start, |(_, at)| at))),
            words: words(source, lexemes),
            text,
            extensions: outline.extensions.len(),
            stated_effect: stated.take().map(|(effect, _)| effect),
        });
    }
    stated.map_or(Ok(outline), |(_, at)| Err(Fault::new(at, STRAY_PRAGMA)))
}

const NO_GLOBALS: &str =
    "a helper file can only declare functions, constants and structs: pass this as an argument";
const STRAY_PRAGMA: &str = "no function's definition follows this pragma";

impl Outline<'_> {
    /// Returns the effect that it states, if any.
    fn directive(&mut self, directive: &ast::Preprocessor) -> Result<Option<Effect>, &'static str> {
        use ast::PreprocessorExtensionBehaviorData::{Enable, Require};
        match &directive.content {
            ast::PreprocessorData::Version(_) => Ok(None),
            ast::PreprocessorData::Extension(extension) => {
                let behavior = extension.behavior.as_ref().map(|behavior| &behavior.content);
                let (ast::PreprocessorExtensionNameData::Specific(name), Some(Require | Enable)) =
                    (&extension.name.content, behavior)
                else {
                    return Err("a helper file can only `require` or `enable` a named extension");
                };
                let is_required = behavior == Some(&Require);
                self.extensions.push(HelperExtension { name: name.to_string(), is_required });
                Ok(None)
            }
            ast::PreprocessorData::Pragma(pragma) => {
                match pragma.command.split_whitespace().collect::<Vec<_>>()[..] {
                    ["helper", "pure"] => Ok(Some(Effect::None)),
                    ["helper", "converges"] => Ok(Some(Effect::Converges)),
                    ["helper", "effects"] => Ok(Some(Effect::Orders)),
                    ["once"] => Ok(None),
                    _ => Err(
                        "the pragmas are `helper pure`, `helper converges` and `helper effects`",
                    ),
                }
            }
            ast::PreprocessorData::Define(_) | ast::PreprocessorData::Undef(_) => {
                Err("a macro would reach into the shader: write a `const` or a function")
            }
            _ => Err("outside a function, the directives are #version, #extension and #pragma"),
        }
    }
}

fn storage(qualifier: &Option<ast::TypeQualifier>, wanted: ast::StorageQualifierData) -> bool {
    qualifier.iter().flat_map(|qualifier| &qualifier.qualifiers).any(|spec| {
        matches!(&spec.content, ast::TypeQualifierSpecData::Storage(it) if it.content == wanted)
    })
}

/// `None` for anything but constants and structs.
fn declared_names(declaration: &ast::DeclarationData) -> Option<Vec<String>> {
    let ast::DeclarationData::InitDeclaratorList(list) = declaration else { return None };
    let mut names: Vec<_> = list.head.name.iter().map(ToString::to_string).collect();
    names.extend(list.tail.iter().map(|next| next.ident.ident.to_string()));
    if !names.is_empty() && !storage(&list.head.ty.qualifier, ast::StorageQualifierData::Const) {
        return None;
    }
    if let ast::TypeSpecifierNonArrayData::Struct(specifier) = &list.head.ty.ty.ty.content {
        names.extend(specifier.name.iter().map(|name| name.as_str().to_owned()));
    }
    (!names.is_empty()).then_some(names)
}

fn function(source: &str, lexemes: &[Lexeme], prototype: &ast::FunctionPrototype) -> Function {
    use ast::StorageQualifierData::{In, InOut, Out};
    let mut params = Vec::new();
    for param in &prototype.parameters {
        let (qualifier, ty) = match &param.content {
            ast::FunctionParameterDeclarationData::Named(qualifier, named) => {
                (qualifier, type_text(&named.ty, named.ident.array_spec.is_some()))
            }
            ast::FunctionParameterDeclarationData::Unnamed(qualifier, ty) => {
                (qualifier, type_text(ty, false))
            }
        };
        let passing = match [In, Out, InOut].map(|wanted| storage(qualifier, wanted)) {
            [_, _, true] | [true, true, _] => Passing::Reference,
            [_, true, _] => Passing::Out,
            _ => Passing::In,
        };
        params.extend((ty != "void").then_some((ty, passing)));
    }
    let mut declaration = String::new();
    let tokens = lexemes.iter().map(|lexeme| &source[lexeme.range.clone()]);
    for token in tokens.take_while(|&token| token != "{" && token != ";") {
        let is_joined = declaration.is_empty() || declaration.ends_with(['(', '[']);
        if !is_joined && !["(", ")", "[", "]", ","].contains(&token) {
            declaration.push(' ');
        }
        declaration.push_str(token);
    }
    Function { result: type_text(&prototype.ty.ty, false), params, declaration }
}

/// Enough to tell a type without printing an expression, which would need recursion.
fn type_text(ty: &ast::TypeSpecifier, is_array: bool) -> String {
    let mut text = String::new();
    if !matches!(ty.ty.content, ast::TypeSpecifierNonArrayData::Struct(_)) {
        let _ = show_type_specifier_non_array(&mut text, &ty.ty, &mut FormattingState::default());
    }
    text + if is_array || ty.array_specifier.is_some() { "[]" } else { "" }
}

/// The comments that stand on lines of their own right above a position.
fn comment_above(source: &str, comments: &[Range<usize>], at: usize) -> Range<usize> {
    let mut found = at..at;
    for comment in comments[..comments.partition_point(|it| it.end <= at)].iter().rev() {
        let gap = &source[comment.end..found.start];
        let line = source[..comment.start].trim_end_matches([' ', '\t']);
        let starts_line = line.is_empty() || line.ends_with('\n');
        if !starts_line || !gap.trim().is_empty() || gap.matches('\n').count() > 1 {
            break;
        }
        found = comment.start..if found.is_empty() { comment.end } else { found.end };
    }
    found
}
