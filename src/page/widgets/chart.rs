//! Finds the marks of SVG charts, and what each is called: by its own name, or by the axis label that it lines up with.

use crate::page::{NodeId, Page, Rect, Tag};

/// A smaller picture, in pixels, is an icon.
const SMALLEST_CHART: f32 = 100.0;
/// A shape that covers more of its chart than this share is a background.
const LARGEST_MARK: f32 = 0.5;
/// Of a chart with more shapes or labels, the rest are passed over.
const MOST: usize = 300;

pub fn marks(page: &Page) -> Vec<(NodeId, NodeId)> {
    let mut marks = Vec::new();
    for &chart in page.with_tag(Tag::Svg).iter().filter(|&&chart| page.is_visible(chart)) {
        let area = page.rect(chart);
        if area.is_some_and(|area| area.width.min(area.height) < SMALLEST_CHART) {
            continue;
        }
        let tagged = |names: &'static [&str]| {
            page.descendants(chart)
                .filter(move |&id| names.contains(&page.tag_name(id)) && page.is_visible(id))
                .take(MOST)
        };
        let labels: Vec<(NodeId, Rect)> = tagged(&["text"]).filter_map(|id| Some((id, page.rect(id)?))).collect();
        for shape in tagged(&["rect", "circle", "path", "polygon", "ellipse"]) {
            let aligned = || aligned(page, page.rect(shape)?, area?, &labels);
            marks.extend((!page.name(shape).is_empty()).then_some(shape).or_else(aligned).map(|label| (shape, label)));
        }
    }
    marks.sort_unstable();
    marks.dedup_by_key(|&mut (shape, _)| shape);
    marks
}

/// The nearest label under the shape or to its left. One with words comes before a number, which is the other axis.
fn aligned(page: &Page, shape: Rect, chart: Rect, labels: &[(NodeId, Rect)]) -> Option<NodeId> {
    let lines_up = |label: Rect| {
        let (across, down) = label.middle();
        ((shape.x..=shape.x + shape.width).contains(&across) && down > shape.y + shape.height)
            || ((shape.y..=shape.y + shape.height).contains(&down) && across < shape.x)
    };
    let is_mark =
        shape.width * shape.height <= LARGEST_MARK * chart.width * chart.height && shape.width.min(shape.height) > 2.0;
    let merit = |&&(label, rect): &&(NodeId, Rect)| {
        (!page.text(label, 20).contains(char::is_alphabetic), shape.distance(rect) as u32)
    };
    labels.iter().filter(|&&(_, rect)| is_mark && lines_up(rect)).min_by_key(merit).map(|&(label, _)| label)
}
