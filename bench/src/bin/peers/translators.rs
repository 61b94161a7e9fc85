//! The peers, each from SPIR-V to `#version 450` text for the first entry point.

use std::error::Error;
use std::hint::black_box;

use naga::back::{glsl, pipeline_constants};
use naga::valid::{Capabilities, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};
use spirv_cross2::compile::glsl::{CompilerOptions, GlslVersion};
use spirv_cross2::compile::{CompilableTarget, CompiledArtifact};
use spirv_cross2::targets::Glsl;

use glslgen::Target;
use glslgen_bench::contest::Translate;
use glslgen_bench::input::Input;

/// Validates nothing. A compiler serves one module, so only the options can be kept.
pub struct SpirvCross(CompilerOptions);

impl SpirvCross {
    pub fn new() -> Self {
        Self::for_target(Target::OpenGl)
    }

    /// With glslgen's `#version`.
    pub fn for_target(target: Target) -> Self {
        let mut options = Glsl::options();
        options.vulkan_semantics = target == Target::Vulkan;
        options.version =
            if options.vulkan_semantics { GlslVersion::Glsl460 } else { GlslVersion::Glsl450 };
        // A workaround for old drivers, which can cost a second pass over the module.
        options.enable_row_major_load_workaround = false;
        Self(options)
    }

    pub fn text(&self, input: &Input) -> Result<CompiledArtifact<Glsl>, Box<dyn Error>> {
        let module = spirv_cross2::Module::from_words(&input.words);
        let mut compiler = spirv_cross2::Compiler::<Glsl>::new(module)?;
        // OpenGL needs combined samplers. Building them walks the code twice, so other shaders
        // are spared it.
        if input.has_separate_textures && !self.0.vulkan_semantics {
            let dummy_sampler = compiler.create_dummy_sampler_for_combined_images()?;
            compiler.build_combined_image_samplers(dummy_sampler)?;
        }
        Ok(compiler.compile(&self.0)?)
    }
}

impl Translate for SpirvCross {
    fn translate(&mut self, input: &Input) -> Result<(), Box<dyn Error>> {
        black_box(self.text(input)?);
        Ok(())
    }
}

/// Keeps its validator and its output string between shaders.
pub struct Naga {
    reading: naga::front::spv::Options,
    validator: Validator,
    writing: glsl::Options,
    text: String,
}

impl Naga {
    pub fn new() -> Self {
        // The writer needs the validator's type analysis, but none of its optional checks.
        let mut validator = Validator::new(ValidationFlags::empty(), Capabilities::all());
        validator.subgroup_stages(ShaderStages::all());
        validator.subgroup_operations(SubgroupOperationSet::all());
        Self {
            // Like the others, it leaves coordinates and shared memory alone.
            reading: naga::front::spv::Options {
                adjust_coordinate_space: false,
                strict_capabilities: false,
                ..Default::default()
            },
            validator,
            writing: glsl::Options {
                version: glsl::Version::Desktop(450),
                writer_flags: glsl::WriterFlags::empty(),
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            text: String::new(),
        }
    }
}

impl Translate for Naga {
    fn translate(&mut self, input: &Input) -> Result<(), Box<dyn Error>> {
        let words = input.words.iter().copied();
        let module = naga::front::spv::Frontend::new(words, &self.reading).parse()?;
        let info = self.validator.validate(&module)?;
        let entry = module.entry_points.first().ok_or("no entry point")?;
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        // The writer refuses specialisation constants. Resolving them copies the module, so
        // other shaders are spared it.
        let resolved;
        let (module, info) = if module.overrides.is_empty() {
            (&module, &info)
        } else {
            let entry = Some((entry.stage, entry.name.as_str()));
            resolved =
                pipeline_constants::process_overrides(&module, &info, entry, &Default::default())?;
            (&*resolved.0, &*resolved.1)
        };

        self.text.clear();
        let no_bounds_checks = naga::proc::BoundsCheckPolicies::default();
        glsl::Writer::new(
            &mut self.text,
            module,
            info,
            &self.writing,
            &pipeline,
            no_bounds_checks,
        )?
        .write()?;
        black_box(&self.text);
        Ok(())
    }
}
