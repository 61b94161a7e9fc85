//! The version of Vulkan that the text has to be compiled for.

use super::Scan;
use crate::error::{Result, error};
use crate::extension::Extension;
use crate::host::Host;
use crate::ir::Module;

/// Vulkan 1.2 has these as features, where 1.1 needs extensions that the source did not name.
const CORE_IN_1_2: [Extension; 4] =
    [Extension::BufferReference, Extension::NonUniform, Extension::ViewportLayer, Extension::Int8];

pub(super) fn vulkan_minor(m: &Module, host: &Host, scan: &Scan) -> Result<u32> {
    match scan.constants.iter().find(|&&constant| m.resizes_unsigned(constant)) {
        Some(&constant) if host.vulkan_minor == 1 => {
            let error = error!(
                Unsupported,
                "to resize an unsigned specialisation constant needs Vulkan 1.2, and the host has 1.1"
            );
            Err(m.blame(constant, error))
        }
        Some(_) => Ok(2),
        None => {
            let is_newer = m.source_vulkan_minor.min(host.vulkan_minor) >= 2
                && CORE_IN_1_2.iter().any(|&extension| scan.extensions.has(extension));
            Ok(1 + u32::from(is_newer))
        }
    }
}
