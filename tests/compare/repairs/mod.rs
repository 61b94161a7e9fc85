//! Changes that each test one explanation of a difference: if the difference goes away with that
//! change, the explanation is right and no other fault hides behind it.

mod undefined;
mod vkd3d;

use crate::spirv::Module;

type Change = fn(&Module) -> Module;

pub struct Repair {
    pub cause: &'static str,
    /// For the reference.
    pub apply: Change,
    /// Where glslgen leaves the case undefined too, its source is repaired as well. That is allowed
    /// only if the case does occur: the reference must give another result with this change instead.
    pub contrast: Option<Change>,
}

const fn of_reference(cause: &'static str, apply: Change) -> Repair {
    Repair { cause, apply, contrast: None }
}

const UNWRITTEN: Repair =
    of_reference("it reads or outputs what it never wrote", undefined::zero_variables);

pub const OF_SPIRV: &[Repair] = &[
    UNWRITTEN,
    Repair {
        cause: "it indexes out of range",
        apply: |module| undefined::replace_indices(module, |length| length - 1),
        // The first element, or one past the end where that is the last too.
        contrast: Some(|module| {
            undefined::replace_indices(module, |length| u32::from(length == 1))
        }),
    },
    Repair {
        cause: "it takes a power, root or logarithm of a negative number",
        apply: undefined::drop_signs,
        contrast: Some(Module::clone),
    },
];

/// The sections are those of the Direct3D 11.3 functional specification.
pub const OF_VKD3D: &[Repair] = &[
    UNWRITTEN,
    of_reference("it indexes x# out of range (undefined, 7.3)", vkd3d::clamp_temporaries),
    of_reference(
        "it reads g# out of range (undefined, 22.4.10 to 22.4.12)",
        vkd3d::bound_shared_memory,
    ),
    of_reference("vkd3d does not clamp ftoi and ftou (22.13.3, 22.13.4)", vkd3d::clamp_conversions),
    of_reference("vkd3d rounds f32tof16 to the nearest (3.2.2)", vkd3d::truncate_halves),
    of_reference("vkd3d reads past the end of icb (7.5, 7.5.1)", vkd3d::bound_immediates),
];
