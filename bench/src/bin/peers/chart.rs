//! Draws time against size.

use std::time::Duration;

use glslgen_bench::contest::Outcome;
use plotters::prelude::*;

/// A name, and each file's words and time.
pub type Line = (&'static str, Vec<(usize, Duration)>);

const GROUPS: usize = 10;
const COLORS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(120, 120, 120)];

pub fn draw(path: &str, lines: &[Line]) -> Outcome {
    let points = Vec::from_iter(lines.iter().map(|line| means(&line.1)));
    let range = |part: fn(&(f64, f64)) -> f64| {
        let all = || points.iter().flatten().map(part);
        (all().fold(f64::MAX, f64::min) / 1.3..all().fold(0.0, f64::max) * 1.3).log_scale()
    };
    let area = SVGBackend::new(path, (720, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption("SPIR-V to OpenGL text, for ten groups of files by size", ("sans-serif", 20))
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(range(|it| it.0), range(|it| it.1))?;
    let plain = |number: &f64| format!("{}", *number as f32);
    chart
        .configure_mesh()
        .label_style(("sans-serif", 16))
        .light_line_style(TRANSPARENT)
        .x_desc("words of SPIR-V")
        .y_desc("µs a shader")
        .x_label_formatter(&plain)
        .y_label_formatter(&plain)
        .draw()?;
    for ((line, points), color) in lines.iter().zip(&points).zip(COLORS) {
        let style = color.stroke_width(3);
        chart
            .draw_series(LineSeries::new(points.iter().copied(), style))?
            .label(line.0)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 16))
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}

/// Words and microseconds.
fn means(files: &[(usize, Duration)]) -> Vec<(f64, f64)> {
    let mut files = files.to_vec();
    files.sort();
    let mean = |group: &[(usize, Duration)]| {
        let words: usize = group.iter().map(|it| it.0).sum();
        let time: Duration = group.iter().map(|it| it.1).sum();
        (words as f64 / group.len() as f64, time.as_secs_f64() * 1e6 / group.len() as f64)
    };
    files.chunks(files.len().div_ceil(GROUPS).max(1)).map(mean).collect()
}
