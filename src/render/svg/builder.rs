//! SVG drawing primitives. The view box grows to contain everything that is drawn.

use std::ops::Range;

use itertools::Itertools;
use maud::{Html, html};
use unicode_width::UnicodeWidthChar;

use crate::document::{Text, TextRole};
use crate::render::math::{MathSpan, MathStyle, typeset_math};

const FONT_SIZE: f32 = 14.0;
/// The font size of subscripts and superscripts.
const SCRIPT_FONT_SIZE: i32 = 10;
const VIEW_BOX_MARGIN: f32 = 4.0;
const ARROWHEAD_LENGTH: f32 = 9.0;
/// The angle, in radians, between an arrow's shaft and each side of its head.
const ARROWHEAD_ANGLE: f32 = 0.4;
/// The vertical distance between lines of text that have an edge drawn between them.
pub(super) const ROW_HEIGHT: f32 = 30.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }
}

#[derive(Clone, Copy)]
pub(super) enum TextAnchor {
    Start,
    Middle,
    End,
}

/// Overestimates the width of `text`, because the viewer's font is unknown.
pub(super) fn estimate_text_width(text: &Text) -> f32 {
    let characters = text.spans().iter().flat_map(|span| span.text.chars());
    FONT_SIZE * characters.map(estimate_width_in_ems).sum::<f32>()
}

fn estimate_width_in_ems(character: char) -> f32 {
    match character {
        ' ' | 'i' | 'j' | 'l' | 't' | 'f' | 'r' => 0.36,
        '.' | ',' | ':' | ';' | '\'' | '(' | ')' | '|' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' => 0.92,
        'a'..='z' | '0'..='9' => 0.62,
        _ => 0.72 * character.width().unwrap_or(0) as f32,
    }
}

pub(super) fn max_text_width<'t>(texts: impl IntoIterator<Item = &'t Text>) -> f32 {
    texts
        .into_iter()
        .map(estimate_text_width)
        .fold(0.0, f32::max)
}

#[derive(Clone, Copy, Default)]
struct BoundingBox {
    min: Point,
    max: Point,
}

#[derive(Default)]
pub(super) struct SvgBuilder {
    /// The `d` attribute of the single `<path>` that holds every line and curve.
    path_data: String,
    shape_markup: String,
    bounding_box: Option<BoundingBox>,
}

impl SvgBuilder {
    fn extend_bounding_box(&mut self, points: &[Point]) {
        for &point in points {
            let BoundingBox { min, max } = self.bounding_box.get_or_insert(BoundingBox {
                min: point,
                max: point,
            });
            *min = Point::new(min.x.min(point.x), min.y.min(point.y));
            *max = Point::new(max.x.max(point.x), max.y.max(point.y));
        }
    }

    fn add_shape(&mut self, extreme_points: &[Point], shape: Html) {
        self.extend_bounding_box(extreme_points);
        self.shape_markup.push_str(&shape.into_string());
    }

    pub fn draw_polyline(&mut self, points: &[Point]) {
        self.extend_bounding_box(points);
        self.path_data += &format!("M{}", format_points(points));
    }

    /// Draws a cubic Bézier curve with an arrowhead at `end`.
    pub fn draw_curved_arrow(&mut self, start: Point, control_points: [Point; 2], end: Point) {
        let [first_control, second_control] = control_points;
        let apex_y = (start.y + 3.0 * first_control.y) / 4.0;
        self.extend_bounding_box(&[
            start,
            Point::new(first_control.x, apex_y),
            Point::new(second_control.x, end.y),
            end,
        ]);
        self.path_data += &format!(
            "M{}C{}",
            format_points(&[start]),
            format_points(&[first_control, second_control, end])
        );
        self.draw_arrowhead(second_control, end);
    }

    /// Draws an arrowhead at `tip` that points away from `tail`.
    pub fn draw_arrowhead(&mut self, tail: Point, tip: Point) {
        let shaft_angle = (tail.y - tip.y).atan2(tail.x - tip.x);
        let [left_corner, right_corner] = [ARROWHEAD_ANGLE, -ARROWHEAD_ANGLE].map(|offset| {
            Point::new(
                tip.x + ARROWHEAD_LENGTH * (shaft_angle + offset).cos(),
                tip.y + ARROWHEAD_LENGTH * (shaft_angle + offset).sin(),
            )
        });
        let points = format_points(&[tip, left_corner, right_corner]);
        self.add_shape(&[], html! { polygon points=(points) {} });
    }

    pub fn draw_dot(&mut self, centre: Point) {
        let circle = html! { circle cx=(centre.x.round()) cy=(centre.y.round()) r="3" {} };
        self.add_shape(&[centre], circle);
    }

    pub fn draw_rounded_rectangle(&mut self, top_left: Point, bottom_right: Point, radius: f32) {
        let width = (bottom_right.x - top_left.x).round();
        let height = (bottom_right.y - top_left.y).round();
        let rectangle = html! {
            rect x=(top_left.x.round()) y=(top_left.y.round()) width=(width) height=(height)
                rx=(radius) fill="none" stroke="currentColor" {}
        };
        self.add_shape(&[top_left, bottom_right], rectangle);
    }

    /// Draws a horizontal bar that is vertically centred on `y`.
    pub fn draw_bar(&mut self, x_range: Range<f32>, y: f32, opacity: f32) {
        let Range { start, end } = x_range;
        let bar = html! {
            rect.bar x=(start.round()) y=((y - 7.0).round()) width=((end - start).round())
                height="14" opacity=(opacity) {}
        };
        self.add_shape(&[Point::new(start, y), Point::new(end, y)], bar);
    }

    /// Draws one line of `text` that is vertically centred on `position`.
    pub fn draw_text(&mut self, position: Point, anchor: TextAnchor, text: &Text) {
        if text.is_empty() {
            return;
        }
        let Point { x, y } = position;
        let (anchor_attribute, fraction_left_of_anchor) = match anchor {
            TextAnchor::Start => (None, 0.0),
            TextAnchor::Middle => (Some("middle"), 0.5),
            TextAnchor::End => (Some("end"), 1.0),
        };
        let mut tspans = Vec::new();
        let mut previous_style = MathStyle::Upright;
        for span in typeset_math(text) {
            tspans.push(render_tspan(&span, previous_style));
            previous_style = span.style;
        }
        let element = html! {
            text x=(x.round()) y=((y + 5.0).round()) text-anchor=[anchor_attribute] {
                @for tspan in tspans { (tspan) }
            }
        };
        let width = estimate_text_width(text);
        let left = x - fraction_left_of_anchor * width;
        let top_left = Point::new(left, y - 9.0);
        let bottom_right = Point::new(left + width, y + 10.0);
        self.add_shape(&[top_left, bottom_right], element);
    }

    /// Returns the `<svg>` element. Screen readers announce `description` in its place.
    pub fn into_svg(self, description: &str) -> Html {
        let BoundingBox { min, max } = self.bounding_box.unwrap_or_default();
        let x = (min.x - VIEW_BOX_MARGIN).round();
        let y = (min.y - VIEW_BOX_MARGIN).round();
        let width = (max.x - min.x + 2.0 * VIEW_BOX_MARGIN).round();
        let height = (max.y - min.y + 2.0 * VIEW_BOX_MARGIN).round();
        html! {
            svg role="img" aria-label=(description)
                viewBox={ (x) " " (y) " " (width) " " (height) } width=(width) height=(height)
                font-family="sans-serif" font-size=(FONT_SIZE) fill="currentColor" {
                path d=(self.path_data) fill="none" stroke="currentColor" {}
                (Html::from_already_escaped(self.shape_markup))
            }
        }
    }
}

fn format_points(points: &[Point]) -> String {
    points
        .iter()
        .map(|point| format!("{},{}", point.x.round(), point.y.round()))
        .join(" ")
}

/// Renders `span`. It needs `previous_style` because `dy` is relative to the previous `<tspan>`.
fn render_tspan(span: &MathSpan, previous_style: MathStyle) -> Html {
    let baseline_offset = get_baseline_offset(span.style);
    let shift = baseline_offset - get_baseline_offset(previous_style);
    html! {
        tspan.name[span.role == TextRole::Identifier]
            dy=[(shift != 0).then_some(shift)]
            font-size=[(baseline_offset != 0).then_some(SCRIPT_FONT_SIZE)]
            font-style=[(span.style == MathStyle::Italic).then_some("italic")]
            font-weight=[(span.role == TextRole::Strong).then_some("bold")] { (span.text) }
    }
}

fn get_baseline_offset(style: MathStyle) -> i32 {
    match style {
        MathStyle::Upright | MathStyle::Italic => 0,
        MathStyle::Subscript => 4,
        MathStyle::Superscript => -6,
    }
}
