//! Expands the short form in which these tests write SPIR-V assembly.
//!
//! The text is the body of `main`, then any further functions. Statements end at a newline or `;`.
//! Declarations and decorations may stand anywhere. These names declare themselves:
//!
//! | name | meaning |
//! |---|---|
//! | `%i8`, `%f32x3`, `%f32x3x2` | a scalar, a vector, a matrix of two columns |
//! | `%f32_0p5`, `%i32x3_n7`, `%true` | 0.5, a vector of -7, true |
//! | `%Private_u32`, `%struct_f32_i32`, `%fn_void_u32` | pointer, struct and function types |
//! | `%private_u32` | a variable |
//!
//! `%x = Read %i` loads a word of binding 0, and `Write %i %x` stores one to binding 1. `%id` is the
//! invocation's global x.

use std::collections::HashSet;

use crate::support::Spirv;

const PRELUDE: &str = "
    OpCapability Shader
    OpDecorate %global_id BuiltIn GlobalInvocationId
    %global_id = OpVariable %Input_u32x3 Input
    OpDecorate %words ArrayStride 4; OpDecorate %Words Block; OpMemberDecorate %Words 0 Offset 0
    %words = OpTypeRuntimeArray %u32; %Words = OpTypeStruct %words
    OpDecorate %input DescriptorSet 0; OpDecorate %input Binding 0
    OpDecorate %output DescriptorSet 0; OpDecorate %output Binding 1
    %input = OpVariable %StorageBuffer_Words StorageBuffer
    %output = OpVariable %StorageBuffer_Words StorageBuffer
    %main = OpFunction %void None %fn_void; %main_entry = OpLabel";

/// A checked module of SPIR-V 1.5.
#[track_caller]
pub fn kernel(workgroup_size: u32, text: &str) -> Spirv {
    Spirv::assemble_for("vulkan1.2", &expand(workgroup_size, text))
}

pub fn expand(workgroup_size: u32, text: &str) -> String {
    let mut module = Sections::default();
    let mut is_in_main = true;
    statements(PRELUDE).for_each(|statement| module.add(statement));
    let after_variables = module.code.len();
    for statement in statements(text) {
        if statement.contains("= OpFunction ") && std::mem::take(&mut is_in_main) {
            module.add("OpReturn");
            module.add("OpFunctionEnd");
        }
        module.add(statement);
    }
    if is_in_main {
        module.add("OpReturn");
        module.add("OpFunctionEnd");
    }
    let variables = module.code[after_variables..].iter().take_while(|s| s.contains("OpVariable"));
    module.code.insert(
        after_variables + variables.count(),
        "%id3 = OpLoad %u32x3 %global_id\n%id = OpCompositeExtract %u32 %id3 0".into(),
    );
    let memory_model = match text.contains("PhysicalStorageBuffer") {
        true => "PhysicalStorageBuffer64",
        false => "Logical",
    };
    let entry = format!(
        "%glsl = OpExtInstImport \"GLSL.std.450\"
         OpMemoryModel {memory_model} GLSL450
         OpEntryPoint GLCompute %main \"main\" {}
         OpExecutionMode %main LocalSize {workgroup_size} 1 1",
        module.globals.join(" ")
    );
    let Sections { capabilities, extensions, decorations, declarations, code, .. } = module;
    [capabilities, extensions, vec![entry], decorations, declarations, code].concat().join("\n")
}

fn statements(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', ';']).map(str::trim).filter(|statement| !statement.is_empty())
}

#[derive(Default)]
struct Sections {
    capabilities: Vec<String>,
    extensions: Vec<String>,
    decorations: Vec<String>,
    declarations: Vec<String>,
    code: Vec<String>,
    globals: Vec<String>,
    seen: HashSet<String>,
}

impl Sections {
    fn add(&mut self, statement: &str) {
        let tokens = Vec::from_iter(statement.split_whitespace());
        let pointer = format!("%word{}", self.code.len());
        let word = |buffer, index| {
            format!("{pointer} = OpAccessChain %StorageBuffer_u32 {buffer} %u32_0 {index}")
        };
        let (result, op) = match tokens[..] {
            [result, "=", "Read", index] => {
                self.add(&word("%input", index));
                return self.add(&format!("{result} = OpLoad %u32 {pointer}"));
            }
            ["Write", index, value] => {
                self.add(&word("%output", index));
                return self.add(&format!("OpStore {pointer} {value}"));
            }
            [result, "=", op, ..] => (result, op),
            _ => ("", tokens[0]),
        };
        for name in tokens.iter().filter_map(|token| token.strip_prefix('%')) {
            if self.seen.insert(name.into())
                && let Some(definition) = implied_definition(name)
            {
                self.add(&format!("%{name} = {definition}"));
                if let Some(capability) = capability_of(name) {
                    self.add(&format!("OpCapability {capability}"));
                }
            }
        }
        let is_global = op == "OpVariable" && tokens[4] != "Function";
        if is_global {
            self.globals.push(result.into());
        }
        let declares = ["OpType", "OpConstant", "OpSpecConstant"].iter().any(|p| op.starts_with(p));
        let section = match op {
            "OpCapability" => &mut self.capabilities,
            "OpExtension" => &mut self.extensions,
            "OpDecorate" | "OpMemberDecorate" => &mut self.decorations,
            _ if is_global || declares => &mut self.declarations,
            _ => &mut self.code,
        };
        section.push(statement.into());
    }
}

fn capability_of(name: &str) -> Option<String> {
    match name {
        "u8" | "i8" | "u16" | "i16" | "u64" | "i64" => Some(format!("Int{}", &name[1..])),
        "f16" | "f64" => Some(format!("Float{}", &name[1..])),
        _ => None,
    }
}

fn implied_definition(name: &str) -> Option<String> {
    let Some((head, tail)) = name.split_once('_') else {
        return match name {
            "true" => Some("OpConstantTrue %bool".into()),
            "false" => Some("OpConstantFalse %bool".into()),
            _ => type_definition(name),
        };
    };
    let list = tail.replace('_', " %");
    Some(match head {
        "struct" => format!("OpTypeStruct %{list}"),
        "fn" => format!("OpTypeFunction %{list}"),
        "private" => format!("OpVariable %Private_{tail} Private"),
        "Function" | "Private" | "Workgroup" | "Input" | "Uniform" | "UniformConstant"
        | "StorageBuffer" | "PushConstant" | "Image" => format!("OpTypePointer {head} %{tail}"),
        _ => match type_definition(head).map(|_| head.rsplit_once('x'))? {
            Some((part, count)) => {
                let parts = format!(" %{part}_{tail}").repeat(count.parse().ok()?);
                format!("OpConstantComposite %{head}{parts}")
            }
            None => format!("OpConstant %{head} {}", tail.replace('n', "-").replace('p', ".")),
        },
    })
}

fn type_definition(name: &str) -> Option<String> {
    if let Some((part, count @ ("2" | "3" | "4"))) = name.rsplit_once('x') {
        let kind = if part.contains('x') { "Matrix" } else { "Vector" };
        return type_definition(part).map(|_| format!("OpType{kind} %{part} {count}"));
    }
    Some(match name {
        "void" => "OpTypeVoid".into(),
        "bool" => "OpTypeBool".into(),
        "u8" | "u16" | "u32" | "u64" => format!("OpTypeInt {} 0", &name[1..]),
        "i8" | "i16" | "i32" | "i64" => format!("OpTypeInt {} 1", &name[1..]),
        "f16" | "f32" | "f64" => format!("OpTypeFloat {}", &name[1..]),
        _ => return None,
    })
}
