//! Hands each validation message to the job that caused it.

use std::cell::RefCell;
use std::ffi::c_void;
use std::sync::Mutex;

use ash::vk;

thread_local! {
    /// The layer reports on the thread that made the call. `None` outside a job.
    static MESSAGES: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
    static TOLERATED: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// Messages from outside any job, which fail the next job to finish.
static STRAY_MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Fails if `job` does, or if the layer has anything to say but `tolerated` warnings.
pub fn watch<T>(
    tolerated: &[&'static str],
    job: impl FnOnce() -> Result<T, vk::Result>,
) -> Result<T, String> {
    MESSAGES.set(Some(Vec::new()));
    TOLERATED.set(tolerated.to_vec());
    let result = job();
    TOLERATED.take();
    let mut messages = MESSAGES.take().unwrap_or_default();
    messages.append(&mut STRAY_MESSAGES.lock().unwrap());
    if messages.is_empty() {
        result.map_err(|code| format!("{code:?}"))
    } else {
        Err(messages.join("\n"))
    }
}

/// Invalid work can crash a driver, and with it every other test, so it is never submitted.
pub fn stop_if_reported() -> Result<(), vk::Result> {
    if MESSAGES.with_borrow(|messages| messages.as_ref().is_none_or(Vec::is_empty)) {
        Ok(())
    } else {
        Err(vk::Result::ERROR_VALIDATION_FAILED_EXT)
    }
}

pub fn listen(entry: &ash::Entry, instance: &ash::Instance) -> Result<(), vk::Result> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    use vk::DebugUtilsMessageTypeFlagsEXT as Type;

    let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Type::GENERAL | Type::VALIDATION | Type::PERFORMANCE)
        .pfn_user_callback(Some(record));
    let debug_utils = ash::ext::debug_utils::Instance::new(entry, instance);
    unsafe { debug_utils.create_debug_utils_messenger(&info, None) }.map(drop)
}

unsafe extern "system" fn record(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    let message = unsafe { (*data).message_as_c_str() }.unwrap_or_default();
    let message = message.to_string_lossy().into_owned();
    let is_error = severity == vk::DebugUtilsMessageSeverityFlagsEXT::ERROR;
    if !is_error && TOLERATED.with_borrow(|texts| texts.iter().any(|text| message.contains(text))) {
        return vk::FALSE;
    }
    MESSAGES.with_borrow_mut(|messages| match messages {
        Some(messages) => messages.push(message),
        None => STRAY_MESSAGES.lock().unwrap().push(message),
    });
    // True keeps the faulty call from reaching the driver.
    is_error.into()
}
