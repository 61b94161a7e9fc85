//! `glslgen host`.

mod egl;
mod opengl;
mod vulkan;
mod vulkan_features;
mod vulkan_limits;

use glslgen::{Host, Profile};

use crate::arguments::{HostAction, Probe, Target, wrong_usage};
use crate::console::Console;
use crate::{Failure, setup};

/// A device that a driver offers.
struct Device {
    /// With the driver and its version.
    name: String,
    /// It may be too old.
    host: Result<Host, Failure>,
}

pub fn run(action: &HostAction, console: &Console) -> Result<(), Failure> {
    let text = match action {
        HostAction::List => Host::names().flat_map(|name| [name, "\n"]).collect(),
        HostAction::Show { host } => setup::find_host(host, glslgen::Target::default())?.to_toml(),
        HostAction::Probe(arguments) => probe(arguments)?,
    };
    console.print(text.as_bytes())
}

fn probe(arguments: &Probe) -> Result<String, Failure> {
    let api = glslgen::Target::from(arguments.target);
    let devices = match (arguments.target, arguments.compatibility) {
        (Target::Opengl, false) => opengl::devices(Profile::Core),
        (Target::Opengl, true) => opengl::devices(Profile::Compatibility),
        (Target::Vulkan, false) => vulkan::devices(),
        (Target::Vulkan, true) => wrong_usage("--compatibility needs --target opengl"),
    };
    let devices = devices.map_err(|cause| format!("there is no {api} driver: {cause}"))?;
    let names = Vec::from_iter(devices.iter().map(|device| format!("{:?}", device.name)));
    let wanted = arguments.device.as_deref().unwrap_or_default();
    let matching =
        devices.into_iter().filter(|it| it.name.to_lowercase().contains(&wanted.to_lowercase()));
    let Some(Device { name, host }) = matching.min_by_key(|device| device.host.is_err()) else {
        let names = names.join(", ");
        return Err(format!("no {api} device has {wanted:?} in its name; there are {names}").into());
    };
    let host = host.map_err(|cause| format!("{name}: {cause}"))?;
    Ok(format!("# {}\n{}", name.replace(char::is_control, " "), host.to_toml()))
}

/// The host with the workarounds of a built-in one, if its driver is known.
fn with_known_quirks(host: Host, built_in: Option<&str>) -> Result<Host, Failure> {
    Ok(match built_in {
        Some(name) => host.with_quirks_of(&Host::named(name)?),
        None => host,
    })
}
