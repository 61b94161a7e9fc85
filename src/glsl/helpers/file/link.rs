//! Ties the names in a user's file to their definitions, orders those, and finds what each does.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::items::{Function, Item, Outline};
use super::words::{Role, Word};
use super::{Fault, glsl_function, is_glsl_name, is_number_type, numeric_types};
use crate::glsl::types::plain_name;
use crate::ir::{
    Definition, Effect, HelperExtension, HelperFile, HelperFunction, HelperSignature, Scalar, Type,
};
use crate::stage::Stages;

/// Functions of one name. Each call inside a helper is compared with all of them.
const MOST_OVERLOADS: usize = 64;

struct Linker<'a> {
    outline: &'a Outline<'a>,
    /// The items that declare each name, prototypes too.
    symbols: IndexMap<&'a str, Vec<usize>, FxBuildHasher>,
    outside_calls: IndexSet<&'a str, FxBuildHasher>,
}

/// Gives all of a file but its name and source.
pub(super) fn link(outline: &Outline<'_>) -> Result<HelperFile, Fault> {
    let mut linker =
        Linker { outline, symbols: IndexMap::default(), outside_calls: IndexSet::default() };
    (0..outline.items.len()).try_for_each(|item| linker.declare(item))?;
    let needs: Vec<_> =
        (0..outline.items.len()).map(|item| linker.needs(item)).collect::<Result<_, _>>()?;
    let order = linker.order(&needs)?;
    let mut numbers = vec![0; needs.len()];
    let mut definitions = Vec::new();
    for item in order {
        numbers[item] = definitions.len();
        let needs = needs[item].iter().map(|&(needed, _)| numbers[needed]).collect();
        definitions.push(linker.define(&outline.items[item], needs, &definitions)?);
    }
    let words = outline.items.iter().flat_map(|item| &item.words);
    let declared = words.filter(|word| word.role == Role::Declares);
    Ok(HelperFile {
        symbols: linker.symbols.keys().map(|&name| name.into()).collect(),
        outside_calls: linker.outside_calls.iter().map(|&name| name.into()).collect(),
        declared: declared.map(|word| word.text.into()).collect(),
        extensions: outline.extensions.clone(),
        definitions,
        ..HelperFile::default()
    })
}

fn same_params(a: &Function, b: &Function) -> bool {
    a.params.iter().map(|param| &param.0).eq(b.params.iter().map(|param| &param.0))
}

impl<'a> Linker<'a> {
    fn declare(&mut self, index: usize) -> Result<(), Fault> {
        let items = &self.outline.items;
        let item = &items[index];
        for name in &item.names {
            let word = item.words.iter().find(|word| word.text == name);
            let fault = |message| Fault::new(word.map_or(item.text.start, |it| it.at), message);
            if is_glsl_name(name) || name.starts_with("gl_") || name.starts_with("GL_") {
                return Err(fault(format!("GLSL keeps the name `{name}` for itself")));
            }
            let earlier = self.symbols.entry(name).or_default();
            let clashes = |&other: &usize| match (&item.function, &items[other].function) {
                // Arrays may differ in their lengths.
                (Some(own), _) if own.params.iter().any(|param| param.0.ends_with(']')) => false,
                (Some(own), Some(function)) => {
                    !item.is_prototype && !items[other].is_prototype && same_params(own, function)
                }
                _ => true,
            };
            if earlier.iter().any(clashes) {
                return Err(fault(format!("`{name}` is defined twice")));
            }
            if earlier.len() == MOST_OVERLOADS {
                return Err(fault(format!("`{name}` has over {MOST_OVERLOADS} overloads")));
            }
            earlier.push(index);
        }
        Ok(())
    }

    /// The definitions that an item's text needs, each with the place that does.
    fn needs(&mut self, index: usize) -> Result<Vec<(usize, usize)>, Fault> {
        let item = &self.outline.items[index];
        let (mut locals, mut needs) = (FxHashSet::default(), Vec::new());
        for word in &item.words {
            let name = word.text;
            match (word.role, self.symbols.get(name)) {
                (Role::Declares, _) => drop(locals.insert(name)),
                (Role::Calls(count), Some(items)) if self.function(items[0]).is_some() => {
                    let callees = self.callees(index, word, count, items)?;
                    needs.extend(callees.into_iter().map(|callee| (callee, word.at)));
                }
                (_, Some(items)) if items[0] < index && self.function(items[0]).is_none() => {
                    needs.push((items[0], word.at));
                }
                _ if locals.contains(name)
                    || name.starts_with("gl_")
                    || name.starts_with("GL_") => {}
                (_, None) if word.role == Role::Uses && is_number_type(name) => {}
                (Role::Calls(_), None) if is_glsl_name(name) || item.extensions > 0 => {
                    self.outside_calls.insert(name);
                }
                _ => {
                    let message = format!(
                        "`{name}` is not declared above: a helper sees only its own file and GLSL"
                    );
                    return Err(Fault::new(word.at, message));
                }
            }
        }
        Ok(needs)
    }

    fn function(&self, item: usize) -> Option<&'a Function> {
        self.outline.items[item].function.as_ref()
    }

    /// Expressions have no types here, so a call may mean any overload with as many parameters.
    fn callees(
        &self,
        caller: usize,
        call: &Word<'_>,
        count: usize,
        overloads: &[usize],
    ) -> Result<Vec<usize>, Fault> {
        let items = &self.outline.items;
        let functions = || overloads.iter().filter_map(|&item| Some((item, self.function(item)?)));
        let is_visible = |function| {
            functions().any(|(item, declared)| item <= caller && same_params(declared, function))
        };
        let mut callees: Vec<_> = functions()
            .filter(|&(item, it)| {
                !items[item].is_prototype
                    && it.params.len() == count
                    && (item <= caller || is_visible(it))
            })
            .map(|(item, _)| item)
            .collect();
        if callees.len() > 1 {
            callees.retain(|&callee| callee != caller);
        }
        if callees.is_empty() {
            let all: Vec<_> = functions().map(|(_, it)| format!("`{}`", it.declaration)).collect();
            let message = format!(
                "no `{}` with {count} parameters is defined and declared above; the file has {}",
                call.text,
                all.join(" and ")
            );
            return Err(Fault::new(call.at, message));
        }
        Ok(callees)
    }

    /// The file's order, but for what a prototype lets come later than its use.
    fn order(&self, needs: &[Vec<(usize, usize)>]) -> Result<Vec<usize>, Fault> {
        let items = &self.outline.items;
        let (mut order, mut stack) = (Vec::new(), Vec::new());
        let (mut is_started, mut is_done) = (vec![false; items.len()], vec![false; items.len()]);
        for root in (0..items.len()).filter(|&item| !items[item].is_prototype) {
            stack.extend((!is_done[root]).then_some((root, 0)));
            while let Some((item, next)) = stack.pop() {
                is_started[item] = true;
                let Some(&(needed, at)) = needs[item].get(next) else {
                    is_done[item] = true;
                    order.push(item);
                    continue;
                };
                stack.push((item, next + 1));
                if !is_started[needed] {
                    stack.push((needed, 0));
                } else if !is_done[needed] {
                    let name = &items[needed].names[0];
                    return Err(Fault::new(
                        at,
                        format!("`{name}` calls itself, which GLSL forbids"),
                    ));
                }
            }
        }
        Ok(order)
    }

    fn define(
        &self,
        item: &Item<'_>,
        needs: Vec<usize>,
        earlier: &[Definition],
    ) -> Result<Definition, Fault> {
        let needed = || needs.iter().map(|&index| &earlier[index]);
        let is_outside = |name: &str| !self.symbols.contains_key(name);
        let own = behaviour(item, &self.outline.extensions[..item.extensions], is_outside)?;
        let callees = needed().fold(Effect::None, |most, it| stronger(most, it.effect));
        if item.stated_effect.is_some_and(|stated| stronger(stated, callees) != stated) {
            let message = "the function calls a helper that does more than its pragma says";
            return Err(Fault::new(item.text.start, message));
        }
        let mention = |word: &Word<'_>| Some((word.range(), self.symbols.get_index_of(word.text)?));
        Ok(Definition {
            function: item.function.as_ref().map(|function| HelperFunction {
                name: item.names[0].clone(),
                declaration: function.declaration.clone(),
                signature: signature(function),
            }),
            comment: item.comment.clone(),
            text: item.text.clone(),
            mentions: item.words.iter().filter_map(mention).collect(),
            extensions: item.extensions,
            effect: stronger(own.0, callees),
            stages: needed().fold(own.1, |stages, it| stages.and(it.stages)),
            needs,
        })
    }
}

pub(in crate::glsl::helpers) fn stronger(a: Effect, b: Effect) -> Effect {
    [Effect::Orders, Effect::Converges]
        .into_iter()
        .find(|&effect| a == effect || b == effect)
        .unwrap_or(Effect::None)
}

/// What an item does through GLSL's own names, and in which stages it can. What the table of
/// operations does not know may do anything, unless a pragma says otherwise.
pub(in crate::glsl::helpers) fn behaviour(
    item: &Item<'_>,
    extensions: &[HelperExtension],
    is_outside: impl Fn(&str) -> bool,
) -> Result<(Effect, Stages), Fault> {
    let (mut effect, mut stages) = (item.stated_effect.unwrap_or(Effect::None), Stages::ALL);
    for word in item.words.iter().filter(|word| is_outside(word.text)) {
        let (name, is_call) = (word.text, matches!(word.role, Role::Calls(_)));
        let Some(row) = glsl_function(name).filter(|_| is_call) else {
            let is_unknown = name.starts_with("gl_") || is_call && !super::only_computes(name);
            if is_unknown && item.stated_effect.is_none() {
                effect = Effect::Orders;
            }
            continue;
        };
        if let Some(extension) = row.extension.map(|extension| extension.name())
            && extensions.is_empty()
        {
            let message = format!("`{name}` needs `#extension {extension} : require` above");
            return Err(Fault::new(word.at, message));
        }
        stages = stages.and(row.stages);
        effect = match row.effect {
            // These write only their arguments.
            Effect::None | Effect::Reads | Effect::Writes => effect,
            Effect::Converges => stronger(effect, Effect::Converges),
            _ => Effect::Orders,
        };
        if item.stated_effect.is_some_and(|stated| stated != effect) {
            return Err(Fault::new(word.at, format!("`{name}` does more than the pragma says")));
        }
    }
    Ok((effect, stages))
}

/// Types of under 32 bits are left out, since OpenGL's text has them widened.
fn signature(function: &Function) -> Option<HelperSignature> {
    let is_wide = |ty: &Type| ty.scalar().is_some_and(|scalar| scalar.bit() & Scalar::NARROW == 0);
    let find = |name: &str| {
        let square = ["2x2", "3x3", "4x4"].iter().any(|size| name.ends_with(size));
        let name = if square { &name[..name.len() - 2] } else { name };
        numeric_types().filter(is_wide).chain([Type::VOID]).find(|&ty| plain_name(ty) == name)
    };
    let params = function.params.iter().map(|(ty, passing)| Some((find(ty)?, *passing)));
    Some(HelperSignature {
        params: params.collect::<Option<_>>()?,
        result: find(&function.result)?,
    })
}
