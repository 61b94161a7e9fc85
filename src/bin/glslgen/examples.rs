//! The ends of the help texts. A test runs each line that starts with `glslgen`.

macro_rules! examples {
    ($text:literal) => {
        concat!("\x1b[1m\x1b[4mExamples:\x1b[0m", $text)
    };
}

pub const GENERAL: &str = examples!(
    "
  glslgen translate lit.frag.spv                     Print GLSL for OpenGL
  glslgen translate shaders -o out --target vulkan   Translate a folder
  glslgen link skinned.vert.spv lit.frag.spv -o out  Translate a pipeline
  glslgen review lit.frag.spv -o lit.html            See why each line is there
  glslgen help translate                             Show more flags and examples

Exit status: 0 done, 1 an input was refused, 2 wrong usage."
);

pub const TRANSLATE: &str = examples!(
    "
  Print GLSL for OpenGL:
    glslgen translate lit.frag.spv
  Read standard input, and list what to bind:
    glslgen translate - --emit reflection < lit.frag.spv
  Compile a guest's state in, for one driver:
    glslgen translate lit.frag.spv --host opengl-4.5 --state guest.toml -o lit.frag
  Translate only what has changed since the last run:
    glslgen translate shaders -o out --cache cache
  Check in a build that a folder loses nothing:
    glslgen translate shaders -o out --strict --message-format json"
);

pub const LINK: &str = examples!(
    "
  Write out/vert.glsl and out/frag.glsl:
    glslgen link skinned.vert.spv lit.frag.spv -o out
  The same for Vulkan, with a guest's state:
    glslgen link skinned.vert.spv lit.frag.spv -o out --target vulkan --state guest.toml"
);

pub const REVIEW: &str = examples!(
    "
  One shader:
    glslgen review lit.frag.spv -o lit.html
  A pipeline, as it is linked for one driver and state:
    glslgen review skinned.vert.spv lit.frag.spv -o both.html --host opengl-4.5 --state guest.toml"
);

pub const HOST: &str = examples!(
    "
  Start a host file from a built-in host:
    glslgen host show opengl-4.5 > old.toml
  Translate for this machine's driver:
    glslgen host probe | glslgen translate lit.frag.spv --host -"
);

pub const EXPLAIN: &str = examples!(
    "
  glslgen explain
  glslgen explain binding-moved"
);

pub const COMPLETIONS: &str = examples!(
    "
  bash, in ~/.bashrc:      source <(glslgen completions bash)
  zsh, in ~/.zshrc:        source <(glslgen completions zsh)
  fish, in config.fish:    glslgen completions fish | source
  PowerShell, in $PROFILE: glslgen completions powershell | Out-String | Invoke-Expression"
);
