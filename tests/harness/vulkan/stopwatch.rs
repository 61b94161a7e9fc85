//! The device's time between two commands.

use std::time::Duration;

use ash::vk;

use super::recording::Run;

pub struct Stopwatch(vk::QueryPool);

impl Stopwatch {
    pub fn start(run: &mut Run) -> Result<Self, vk::Result> {
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(2);
        let pool = unsafe { run.device.create_query_pool(&info, None)? };
        let stopwatch = Self(run.own(pool, ash::Device::destroy_query_pool));
        unsafe { run.device.cmd_reset_query_pool(run.commands, pool, 0, 2) };
        stopwatch.stamp(run, 0);
        Ok(stopwatch)
    }

    pub fn stop(&self, run: &Run) {
        self.stamp(run, 1);
    }

    fn stamp(&self, run: &Run, query: u32) {
        let after = vk::PipelineStageFlags2::ALL_COMMANDS;
        unsafe { run.device.cmd_write_timestamp2(run.commands, after, self.0, query) };
    }

    /// Once the run is submitted.
    pub fn read(&self, run: &Run) -> Result<Duration, vk::Result> {
        let (mut ticks, flags) =
            ([0u64; 2], vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        unsafe { run.device.get_query_pool_results(self.0, 0, &mut ticks, flags)? };
        Ok(Duration::from_nanos(ticks[1] - ticks[0]).mul_f32(run.device.nanoseconds_per_tick))
    }
}
