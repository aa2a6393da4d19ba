//! Shapes as SVG. Colours are attributes, since the pages' content security policy allows no inline style.

use crate::router::Router;
use leptos::attr::custom::CustomAttribute;
use leptos::either::Either;
use leptos::prelude::*;
use leptos::svg;
use logic::ink::Ink;
use logic::picture::{Anchor, Label, Mark, Rect, Shape};
use std::sync::Arc;

/// Holds a mark's place among the others.
pub const MARK: &str = "data-mark";

pub fn shapes(shapes: &[Shape]) -> impl IntoView + use<> {
    let draw = |shape: &Shape| match shape {
        Shape::Path { path, fill, stroke } => Either::Left(
            svg::path()
                .attr("d", path.clone())
                .attr("fill", fill.map_or("none".to_owned(), Ink::css))
                .attr("stroke", stroke.map(|stroke| stroke.ink.css()))
                .attr("stroke-width", stroke.map(|stroke| stroke.width))
                .attr("stroke-dasharray", stroke.filter(|stroke| stroke.is_dashed).map(|_| "3 3")),
        ),
        Shape::Label(Label { x, baseline, text, font, anchor }) => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let placed = svg::text().attr("x", *x).attr("y", *baseline).attr("text-anchor", anchor);
            let styled = placed.attr("font-size", font.size).attr("font-weight", font.is_bold.then_some("600"));
            Either::Right(styled.attr("fill", font.ink.css()).child(text.clone()))
        }
    };
    shapes.iter().map(draw).collect::<Vec<_>>()
}

pub fn marks(marks: &[Arc<Mark>], router: Router, id_of: &dyn Fn(usize) -> String) -> impl IntoView + use<> {
    let draw = |(place, mark): (usize, &Arc<Mark>)| {
        let described = mark.lines.iter().map(|line| line.spoken()).collect::<Vec<_>>().join(" ");
        svg::a()
            .attr("id", id_of(place))
            .attr(MARK, place)
            .attr("role", "option")
            .attr("tabindex", "-1")
            .attr("aria-label", mark.title.clone())
            .attr("aria-description", Some(described).filter(|text| !text.is_empty()))
            .attr("aria-selected", if mark.is_chosen { "true" } else { "false" })
            .attr("href", mark.to.as_ref().map(|(to, _)| router.href(to)))
            .attr("data-row", mark.value.as_ref().map(|(row, _)| row.clone()))
            .attr("data-value", mark.value.as_ref().map(|&(_, amount)| amount))
            .child((area(mark.area, "target"), shapes(&mark.shapes)))
    };
    marks.iter().enumerate().map(draw).collect::<Vec<_>>()
}

/// Around the active mark.
pub fn ring(around: Rect) -> impl IntoView {
    area(around, "active")
}

fn area(Rect { x, y, w, h }: Rect, class: &'static str) -> impl IntoView {
    svg::rect().attr("class", class).attr("x", x).attr("y", y).attr("width", w).attr("height", h)
}
