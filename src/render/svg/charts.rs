//! Draws horizontal bar charts as SVG.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::builder::{Point, ROW_HEIGHT, SvgBuilder, TextAnchor};
use crate::document::{ChartBar, PercentagePoint, Text, text};

const MAX_BAR_WIDTH: f32 = 220.0;
const LABEL_GAP: f32 = 10.0;
const BAR_OPACITY: f32 = 0.75;
const TRACK_OPACITY: f32 = 0.12;

struct Bar<'a> {
    label: &'a Text,
    value: f32,
    caption: Text,
}

pub(super) fn draw_bar_chart(svg: &mut SvgBuilder, bars: &[ChartBar]) {
    let bars = bars.iter().map(|bar| Bar {
        label: &bar.label,
        value: bar.value.to_f32().unwrap_or(0.0),
        caption: Text::join([&Text::from(&bar.value), &bar.note], ", "),
    });
    draw_bars(svg, &bars.collect_vec(), None);
}

pub(super) fn draw_percentage_bars(svg: &mut SvgBuilder, points: &[PercentagePoint]) {
    let bars = points.iter().map(|point| Bar {
        label: &point.label,
        value: point.percent as f32,
        caption: Text::join([&text!("{}%", point.percent), &point.note], ", "),
    });
    draw_bars(svg, &bars.collect_vec(), Some(100.0));
}

/// Draws `bars` on one axis. With a `track_value`, each has a faint bar of that value behind it.
fn draw_bars(svg: &mut SvgBuilder, bars: &[Bar], track_value: Option<f32>) {
    let values = bars.iter().map(|bar| bar.value).chain(track_value);
    let min_value = values.clone().fold(0.0, f32::min);
    let max_value = values.fold(0.0, f32::max);
    let scale = if max_value > min_value {
        MAX_BAR_WIDTH / (max_value - min_value)
    } else {
        0.0
    };
    let axis_x = -min_value * scale;
    for (index, bar) in bars.iter().enumerate() {
        let y = index as f32 * ROW_HEIGHT * 0.8;
        svg.draw_text(Point::new(-LABEL_GAP, y), TextAnchor::End, bar.label);
        if track_value.is_some() {
            svg.draw_bar(0.0..MAX_BAR_WIDTH, y, TRACK_OPACITY);
        }
        let left = axis_x + bar.value.min(0.0) * scale;
        let right = axis_x + bar.value.max(0.0) * scale;
        svg.draw_bar(left..right, y, BAR_OPACITY);
        svg.draw_polyline(&[
            Point::new(axis_x, y - ROW_HEIGHT * 0.4),
            Point::new(axis_x, y + ROW_HEIGHT * 0.4),
        ]);
        let caption_position = Point::new(MAX_BAR_WIDTH + LABEL_GAP, y);
        svg.draw_text(caption_position, TextAnchor::Start, &bar.caption);
    }
}
